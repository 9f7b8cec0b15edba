/* Makes an armature of a skin's bones: a tree with heads, tails and names. */
#pragma once

#include "rigging/joints.h"

/* Returns the usual facing, in quarter turns from +X, unless the cloud's two sides tell of another.
 */
int32_t ob_facing_of(const ObCloud *cloud, int32_t usual);

/* The model faces so many quarter turns from +X. The result is in scratch memory, but its names are
 * in the job's result. */
ObArmature ob_armature_of(ObJob *job, const ObSkinning *skinning, int32_t facing);
