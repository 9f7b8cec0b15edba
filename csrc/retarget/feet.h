/* Keeps the target's feet where the source's are planted, although their legs differ. */
#pragma once

#include "retarget/motion.h"
#include "retarget/transfer.h"

/* Changes the legs and the height of the hips in `stances`, which are the target's for the motion.
 * The floor moves by `slip` over the whole clip, where a game can't give a loop its exact speed. */
void ob_plant_feet(ObJob *job, const ObTransfer *transfer, const ObMotion *motion, double seconds,
                   vec3s slip, ObStance *stances);
