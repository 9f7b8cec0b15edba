/* Recognises a figure that stands on two legs, and gives its bones a humanoid's tree and names. */
#pragma once

#include "rigging/joints.h"

/* Returns whether the tree is a biped's. If so, its main bones get names and aims, the hips are
 * its root with their head set, and all other bones hang on main ones without lying between any. */
bool ob_rig_biped(ObArmature *armature);
