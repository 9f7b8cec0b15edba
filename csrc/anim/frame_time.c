#include "anim/frame_time.h"

#include <math.h>
#include <stdlib.h>

#include "base/limits.h"

double ob_snap_frame(double frames) {
    const double rounding = 1e-9; /* This lets 1.01 count, whose nearest double is a little more. */
    double whole = round(frames);
    return fabs(frames - whole) <= OB_FRAME_SLACK + rounding ? whole : frames;
}

double ob_seconds_to_frames(double seconds, double fps) {
    double frames = seconds * fps;
    /* The product can miss by a bit. Prefer a round count that divides back to the same time. */
    double tidy = round(frames * 1e6) / 1e6;
    return ob_snap_frame(tidy / fps == seconds ? tidy : frames);
}

double ob_frames_to_seconds(double frames, double fps) {
    return ob_snap_frame(frames) / fps;
}

void ob_require_positive(ObJob *job, double value, const char *what) {
    if (!(value > 0 && isfinite(value))) {
        ob_fail(job, OB_BAD_ARGUMENT, "%s must be positive and finite, not %g", what, value);
    }
}

void ob_require_frame_count(ObJob *job, double frames) {
    ob_require_positive(job, frames, "the number of frames");
    if (frames != floor(frames)) {
        ob_fail(job, OB_BAD_ARGUMENT, "the number of frames must be whole, not %g", frames);
    }
}

size_t ob_key_count(ObJob *job, double count) {
    if (!(count <= OB_MAX_KEYS)) {
        ob_fail(job, OB_OVER_LIMIT, "%.0f keys would pass the limit of 16 million keys a track",
                count);
    }
    return (size_t)count;
}

static int by_time(const void *a, const void *b) {
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

void ob_sort_times(ObDoubles times) {
    if (times.count > 1) {
        qsort(times.at, times.count, sizeof *times.at, by_time);
    }
}
