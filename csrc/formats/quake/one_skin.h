/* Quake draws all faces of a model with one skin at a time. */
#pragma once

#include "formats/format.h"

/* Draws the materials of the model's one mesh into one skin, unless they are that already. If a
 * face shows a variant, each of the variants gives a skin. New images are added to `images`. */
void quake_give_one_skin(ObJob *job, const ObWriteRequest *request, bool is_md2, ObImages *images,
                         ObModel *model);
