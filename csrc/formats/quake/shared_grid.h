/* Chooses boxes for an MD2's new frames, so that still parts stay still.
 *
 * With a tight box for each frame, a vertex that does not move is rounded differently in each. So
 * frames share the size of a step, and each box starts on a multiple of it. */
#pragma once

#include "formats/quake/quantize.h"

/* Returns three sizes of step for each frame. All parts of the figure have the same, and so have
 * all clips but those that are much smaller than the largest, which get finer ones. */
float *quake_steps(QuakeFigure figure);

QuakeBox quake_box_on_grid(ObJob *job, QuakeExtent extent, const float *steps);
