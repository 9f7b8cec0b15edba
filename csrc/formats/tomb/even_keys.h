/* Fits a clip's motion to keys that lie a whole number of ticks apart, which is its Frame Rate. */
#pragma once

#include "formats/tomb/records.h"

enum { TOMB_LONGEST_CLIP = 65535, TOMB_SLOWEST_RATE = 255 };

int32_t tomb_rate_of(const ObClip *clip);

/* Returns how many keys it takes to reach a clip's last frame. */
static inline size_t tomb_keys_to_reach(int32_t last_frame, int32_t rate) {
    return ((size_t)last_frame + (size_t)rate - 1) / (size_t)rate + 1;
}

/* Returns the slowest rate up to `rate` at which the classic engines blend evenly. */
static inline int32_t tomb_even_rate(double rate) {
    return rate >= 4 ? 4 : rate >= 2 ? 2 : 1;
}

/* Returns `rate` if keys so far apart show the clip's pose on every tick, and else the next finer
 * even rate that does. A `slack` of 1 allows only for rounding. */
int32_t tomb_rate_to_hold(ObJob *job, const ObClip *clip, int32_t rate, double slack);

/* Warns if the clip needs a finer rate than the one that was chosen for it. */
void tomb_report_lost_keys(ObJob *job, const ObClip *clip, int32_t rate, double slack);

/* Gives the clip the keys that a file has at that rate. */
void tomb_resample(ObClipEdit edit, int32_t rate, bool smooth);
