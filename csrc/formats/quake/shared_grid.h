/* Boxes for an MD2's new frames that keep still parts still.
 *
 * With a tight box for each frame, a vertex that does not move is rounded differently in each.
 * So frames share the size of a step, and each box starts on a multiple of it. */
#pragma once

#include "formats/quake/quantize.h"

/* Three sizes of step for each frame: one for the whole model, but a finer one for a clip that is
 * much smaller than the largest. */
float *quake_steps(const QuakePrepared *prepared);

QuakeBox quake_box_on_grid(ObJob *job, QuakeExtent extent, const float *steps);
