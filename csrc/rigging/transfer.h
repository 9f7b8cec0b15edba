/* Lets a new mesh take over a model's motion. */
#pragma once

#include "model/document.h"

/* Returns the model with that mesh in place of its own, which it must lie on at rest. It gets the
 * weights of a model that has a skin or no frames, and else frames of the same names and numbers.
 * Its parts that are shrunk away, as in the first frame, come to rest at their full size.
 */
ObModel ob_replace_mesh(ObJob *job, const ObModel *model, const ObMesh *mesh);
