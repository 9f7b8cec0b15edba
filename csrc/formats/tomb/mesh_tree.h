/* Rebuilds any rig as a mesh tree: at most 32 bones, of which only the root moves. */
#pragma once

#include "formats/tomb/records.h"

/* Returns the model with other parents for the bones that its clips move on their own, such as
 * Rigify's, and without those that matter least if there are too many. Their meshes and weights go
 * to their parents. A model that needs neither is returned as it is. */
ObModel tomb_as_mesh_tree(ObJob *job, const ObModel *given);
