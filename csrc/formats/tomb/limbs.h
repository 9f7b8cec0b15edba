/* Shares a model's meshes out among the limbs of its tree, and TombEngine's skinned mesh. */
#pragma once

#include "formats/tomb/rig.h"

/* Gives each limb its mesh, and the rig its skin. `at_rest` has the vertices of all the model's
 * meshes, and `limb_of` the limb of each node. */
void tomb_fill_limbs(ObJob *job, TombRig *rig, ObFloats at_rest, const int32_t *limb_of,
                     TombSkinning skinning);
