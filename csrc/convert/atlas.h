/* Gathers what a mesh's faces show of their materials into one image. */
#pragma once

#include "model/document.h"

/* Returns the atlas, and rewrites the mesh's first UV set to show it. Textures that repeat are
 * drawn out, and a material with no image is a patch of its colour. Detail is lost only if it would
 * not fit the largest size. */
ObImage ob_make_atlas(ObJob *job, ObImages images, const ObModel *model, ObMesh *mesh,
                      int32_t widest, int32_t tallest);
