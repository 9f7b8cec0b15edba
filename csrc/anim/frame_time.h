/* Converts between frames and seconds. */
#pragma once

#include "base/job.h"

/* A time this close to a whole frame is that frame. Blender merges keys at the same distance. */
#define OB_FRAME_SLACK 0.01

double ob_snap_frame(double frames);
double ob_seconds_to_frames(double seconds, double fps);
double ob_frames_to_seconds(double frames, double fps);

/* Fails unless `value` is positive and finite. `what` names it in the error. */
void ob_require_positive(ObJob *job, double value, const char *what);
void ob_require_frame_count(ObJob *job, double frames);

/* Returns a number of keys as an integer, or fails if a track may not have so many. */
size_t ob_key_count(ObJob *job, double count);

void ob_sort_times(ObDoubles times);
