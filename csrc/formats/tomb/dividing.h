/* Divides the limbs that have more vertices than the classic engines draw. */
#pragma once

#include "formats/tomb/rig.h"

/* Gives each such limb further ones that move with it and share out its faces, if the tree has room
 * for them all. The first keeps the sphere of the whole. */
void tomb_divide_large_limbs(ObJob *job, TombRig *rig);
