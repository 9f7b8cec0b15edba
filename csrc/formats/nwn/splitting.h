/* Splits meshes into those that the game can hold. The pieces look as the whole did, and each has
 * its node's settings. A walkmesh is never split, since the game takes only one. */
#pragma once

#include "model/document.h"

/* Returns the model with triangles, and one material a mesh. */
ObModel nwn_split_meshes(ObJob *job, const ObModel *model);

/* Returns the model with each mesh split that is past a limit of the game, if it is new or has
 * grown since `before`, which may be NULL. With `is_first_compiled` so is any other mesh that a
 * compiled model can't hold. */
ObModel nwn_split_large_meshes(ObJob *job, const ObModel *model, const ObModel *before,
                               bool is_first_compiled);
