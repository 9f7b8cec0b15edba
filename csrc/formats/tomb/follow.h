/* Finds a pose again in an animation whose length has changed. */
#pragma once

#include "formats/tomb/records.h"

/* Returns the frame of `now` that shows what `before` showed at `frame`. That is `frame` itself at
 * the start, or if the pose is still there, or nowhere. */
int32_t tomb_follow_pose(ObJob *job, const TombAnimation *before, const TombAnimation *now,
                         int32_t frame);
