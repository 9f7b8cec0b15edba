/* Chooses boxes for an MD2's new frames, so that still parts stay still.
 *
 * With a tight box for each frame, a vertex that does not move is rounded differently in each. So
 * frames share the size of a step, and each box starts on a multiple of it. */
#pragma once

#include "formats/quake/quantize.h"

/* Returns three sizes of step for each frame. The whole model has the same, but a clip that is much
 * smaller than the largest gets finer ones. */
float *quake_steps(const QuakePrepared *prepared);

QuakeBox quake_box_on_grid(ObJob *job, QuakeExtent extent, const float *steps);
