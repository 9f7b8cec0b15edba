/* Finds a pose again in another version of an animation. */
#pragma once

#include "formats/tomb/records.h"

/* Returns the frame of `now` that shows what `before` showed at `frame`. That is `frame` itself at
 * the start, or if the pose is still there, or nowhere. */
int32_t tomb_follow_pose(ObJob *job, const TombAnimation *before, const TombAnimation *now,
                         int32_t frame);

/* Returns, for each key of `now`, the frame of `before` that shows its pose, or OB_NONE if it is
 * further from all of them than they are from each other. */
int32_t *tomb_find_poses(ObJob *job, const TombAnimation *before, const TombAnimation *now);

/* Returns, for each key of `now`, the frame of `before` whose very pose it has, or OB_NONE. That is
 * its own frame, or one with a key that lies as far from the end. */
int32_t *tomb_find_kept_poses(ObJob *job, const TombAnimation *before, const TombAnimation *now);
