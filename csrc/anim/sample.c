#include "anim/sample.h"

#include <float.h>
#include <math.h>

#include "anim/frame_time.h"
#include "base/vectors.h"

/* Each kernel is compiled once for floats and once for doubles. */
#define KERNEL static inline __attribute__((always_inline))

/* Two doubles fill a register of every platform's baseline: SSE2 and NEON. */
typedef double Pair __attribute__((vector_size(16)));
typedef float NarrowPair __attribute__((vector_size(8)));

KERNEL double load(const void *values, bool wide, size_t index) {
    return wide ? ((const double *)values)[index] : ((const float *)values)[index];
}

KERNEL Pair load_pair(const void *values, bool wide, size_t index) {
    return (Pair){load(values, wide, index), load(values, wide, index + 1)};
}

KERNEL void store(void *values, bool wide, size_t index, double value) {
    if (wide) {
        ((double *)values)[index] = value;
    } else {
        ((float *)values)[index] = (float)value;
    }
}

KERNEL void store_pair(void *values, bool wide, size_t index, Pair pair) {
    if (wide) {
        memcpy((double *)values + index, &pair, sizeof pair);
    } else {
        NarrowPair narrow = __builtin_convertvector(pair, NarrowPair);
        memcpy((float *)values + index, &narrow, sizeof narrow);
    }
}

/* A span is the samples from `first` on that lie between two keys. */
typedef struct {
    size_t key, first;
    double start, end;
} Span;

KERNEL bool holds(Span span, ObDoubles at, size_t sample) {
    return sample < at.count && at.at[sample] >= span.start && at.at[sample] < span.end;
}

KERNEL double reciprocal_length(Span span) {
    return 1 / OB_MAX(span.end - span.start, DBL_MIN);
}

/* Returns sin(x) / x within 1e-11 up to a quarter turn. Unlike sin, it needs no case for tiny
 * arcs. */
KERNEL Pair sinc(Pair x) {
    static const double terms[] = {
        -1 / 1307674368000.0, 1 / 6227020800.0, -1 / 39916800.0, 1 / 362880.0,
        -1 / 5040.0,          1 / 120.0,        -1 / 6.0,        1};
    Pair squared = x * x;
    Pair sum = {terms[0], terms[0]};
#pragma GCC unroll 8
    for (size_t i = 1; i < OB_COUNT(terms); i++) {
        sum = sum * squared + terms[i];
    }
    return sum;
}

typedef struct {
    Pair from[2], to[2];
    double angle; /* This lies between the quaternions, and is half that of the rotation. */
} Arc;

KERNEL double squared_length(Pair low, Pair high) {
    Pair sum = low * low + high * high;
    return sum[0] + sum[1];
}

KERNEL Arc shorter_arc(const void *from, const void *to, bool wide) {
    Arc arc = {{load_pair(from, wide, 0), load_pair(from, wide, 2)},
               {load_pair(to, wide, 0), load_pair(to, wide, 2)},
               0};
    double apart = squared_length(arc.from[0] - arc.to[0], arc.from[1] - arc.to[1]);
    double together = squared_length(arc.from[0] + arc.to[0], arc.from[1] + arc.to[1]);
    if (apart > together) {
        arc.to[0] = -arc.to[0];
        arc.to[1] = -arc.to[1];
    }
    /* acos of the dot product would lose half its digits on nearly equal keys. */
    arc.angle = 2 * atan(sqrt(OB_MIN(apart, together) / OB_MAX(apart, together)));
    return arc;
}

KERNEL void store_on_arc(const Arc *arc, double factor, void *samples, bool wide, size_t index) {
    Pair factors = {1 - factor, factor};
    Pair weights = factors * sinc(factors * arc->angle) / sinc((Pair){arc->angle, arc->angle});
    store_pair(samples, wide, index, arc->from[0] * weights[0] + arc->to[0] * weights[1]);
    store_pair(samples, wide, index + 2, arc->from[1] * weights[0] + arc->to[1] * weights[1]);
}

/* Each of these fills a span's samples and returns the first one after them. */

KERNEL size_t slerp_span(const ObKeys *keys, bool wide, Span span, ObDoubles at, void *samples) {
    size_t key_bytes = 4 * (wide ? sizeof(double) : sizeof(float));
    const char *from = (const char *)keys->values + span.key * key_bytes;
    Arc arc = shorter_arc(from, from + key_bytes, wide);
    double scale = reciprocal_length(span);
    size_t i = span.first;
    do {
        store_on_arc(&arc, (at.at[i] - span.start) * scale, samples, wide, 4 * i);
    } while (holds(span, at, ++i));
    return i;
}

KERNEL size_t vector_span(const ObKeys *keys, bool wide, Span span, ObDoubles at, void *samples) {
    Pair xy = load_pair(keys->values, wide, 3 * span.key);
    Pair xy_change = load_pair(keys->values, wide, 3 * span.key + 3) - xy;
    double z = load(keys->values, wide, 3 * span.key + 2);
    double z_change = load(keys->values, wide, 3 * span.key + 5) - z;
    double scale = reciprocal_length(span);
    size_t i = span.first;
    do {
        double factor = (at.at[i] - span.start) * scale;
        store_pair(samples, wide, 3 * i, xy + xy_change * factor);
        store(samples, wide, 3 * i + 2, z + z_change * factor);
    } while (holds(span, at, ++i));
    return i;
}

KERNEL size_t linear_span(const ObKeys *keys, bool wide, Span span, ObDoubles at, void *samples) {
    size_t width = keys->width;
    const void *values = keys->values;
    double scale = reciprocal_length(span);
    size_t i = span.first;
    do {
        double factor = (at.at[i] - span.start) * scale;
        for (size_t c = 0; c < width; c++) {
            double from = load(values, wide, span.key * width + c);
            double to = load(values, wide, (span.key + 1) * width + c);
            store(samples, wide, i * width + c, from + (to - from) * factor);
        }
    } while (holds(span, at, ++i));
    return i;
}

KERNEL size_t bezier_span(const ObKeys *keys, bool wide, Span span, ObDoubles at, void *samples) {
    size_t width = keys->width;
    double scale = reciprocal_length(span);
    size_t i = span.first;
    do {
        double t = (at.at[i] - span.start) * scale;
        double s = 1 - t;
        for (size_t c = 0; c < width; c++) {
            size_t index = 3 * width * span.key + c;
            double from = load(keys->values, wide, index);
            double out = load(keys->values, wide, index + 2 * width);
            double change = load(keys->values, wide, index + 3 * width) - from;
            double in = load(keys->values, wide, index + 4 * width);
            store(samples, wide, i * width + c,
                  from + 3 * s * t * (s * out + t * (change + in)) + t * t * t * change);
        }
    } while (holds(span, at, ++i));
    return i;
}

static size_t key_size(const ObKeys *keys) {
    return keys->width * (keys->interpolation == OB_BEZIER ? 3 : 1);
}

KERNEL size_t held_span(const ObKeys *keys, bool wide, Span span, ObDoubles at, void *samples) {
    size_t size = wide ? sizeof(double) : sizeof(float);
    const char *value = (const char *)keys->values + span.key * key_size(keys) * size;
    size_t i = span.first;
    do {
        memcpy((char *)samples + i * keys->width * size, value, keys->width * size);
    } while (holds(span, at, ++i));
    return i;
}

/* Returns how many keys stand at or before `time`. */
static size_t keys_until(ObDoubles times, double time) {
    size_t low = 0;
    size_t high = times.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (times.at[middle] <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Returns the same, starting from the previous answer. It walks a few keys on before it
 * searches. */
KERNEL size_t move_cursor(ObDoubles times, size_t cursor, double time) {
    enum { WALK = 16 };
    if (cursor == 0 || times.at[cursor - 1] <= time) {
        for (int step = 0; step < WALK; step++, cursor++) {
            if (cursor == times.count || times.at[cursor] > time) {
                return cursor;
            }
        }
    }
    return keys_until(times, time);
}

KERNEL void sample(const ObKeys *keys, bool wide, ObDoubles at, void *samples) {
    ObDoubles times = keys->times;
    size_t cursor = 0;
    for (size_t i = 0; i < at.count;) {
        cursor = move_cursor(times, cursor, at.at[i]);
        bool before = cursor == 0;
        bool after = cursor == times.count;
        Span span = {before ? 0 : cursor - 1, i, before ? -HUGE_VAL : times.at[cursor - 1],
                     after ? HUGE_VAL : times.at[cursor]};
        if (before || after || keys->interpolation == OB_STEP) {
            i = held_span(keys, wide, span, at, samples);
        } else if (keys->interpolation == OB_SLERP) {
            i = slerp_span(keys, wide, span, at, samples);
        } else if (keys->interpolation == OB_BEZIER) {
            i = bezier_span(keys, wide, span, at, samples);
        } else if (keys->width == 3) {
            i = vector_span(keys, wide, span, at, samples);
        } else {
            i = linear_span(keys, wide, span, at, samples);
        }
    }
}

void ob_sample(const ObKeys *keys, ObDoubles at, void *samples) {
    if (keys->wide) {
        sample(keys, true, at, samples);
    } else {
        sample(keys, false, at, samples);
    }
}

void ob_sample_track(const ObTrack *track, ObDoubles at, float *samples) {
    ObKeys keys = {track->times, track->values.at, false, (size_t)track->width,
                   (ObInterpolation)track->interpolation};
    ob_sample(&keys, at, samples);
    for (size_t i = 0;
         track->channel == OB_ROTATION && keys.interpolation == OB_BEZIER && i < at.count; i++) {
        glm_quat_normalize(&samples[4 * i]);
    }
}

ObKeySpan ob_locate(ObDoubles times, double time) {
    size_t next = keys_until(times, time);
    if (next == 0 || next == times.count) {
        size_t held = next == 0 ? 0 : next - 1;
        return (ObKeySpan){held, held, 0};
    }
    double start = times.at[next - 1];
    return (ObKeySpan){next - 1, next, (time - start) / (times.at[next] - start)};
}

void ob_slerp(const float *from, const float *to, double factor, float *result) {
    Arc arc = shorter_arc(from, to, false);
    store_on_arc(&arc, factor, result, false, 0);
}

double ob_angle_between(const float *a, const float *b) {
    return 2 * shorter_arc(a, b, false).angle;
}

void ob_align_signs(float *rotations, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (glm_vec4_dot(&rotations[4 * i - 4], &rotations[4 * i]) < 0) {
            glm_vec4_negate(&rotations[4 * i]);
        }
    }
}

/* Infinity and NaN times zero give NaN, which no sum hides. */
KERNEL void require_finite(ObJob *job, const void *values, bool wide, size_t count,
                           const char *what) {
    Pair sums[4] = {0};
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
#pragma GCC unroll 4
        for (size_t lane = 0; lane < 4; lane++) {
            sums[lane] += load_pair(values, wide, i + 2 * lane) * 0;
        }
    }
    Pair sum = sums[0] + sums[1] + sums[2] + sums[3];
    for (i = sum[0] + sum[1] == 0 ? i : 0; i < count; i++) {
        if (!isfinite(load(values, wide, i))) {
            ob_fail(job, OB_BAD_ARGUMENT, "number %zu of %s is not finite", i, what);
        }
    }
}

static void prepare_rotations(ObJob *job, ObKeys *keys) {
    bool wide = keys->wide;
    void *units = ob_scratch(job, 4 * keys->times.count, wide ? sizeof(double) : sizeof(float));
    double rounding = 4 * (wide ? DBL_EPSILON : FLT_EPSILON);
    Pair previous[2] = {0};
    for (size_t key = 0; key < keys->times.count; key++) {
        Pair low = load_pair(keys->values, wide, 4 * key);
        Pair high = load_pair(keys->values, wide, 4 * key + 2);
        double length = sqrt(squared_length(low, high));
        if (!isnormal(length)) {
            ob_fail(job, OB_BAD_ARGUMENT, "values[%zu] has length %g, so it is no rotation", key,
                    length);
        }
        Pair dot = low * previous[0] + high * previous[1];
        double scale =
            copysign(fabs(length - 1) <= rounding ? 1 : 1 / length, dot[0] + dot[1] < 0 ? -1 : 1);
        previous[0] = low * scale;
        previous[1] = high * scale;
        store_pair(units, wide, 4 * key, previous[0]);
        store_pair(units, wide, 4 * key + 2, previous[1]);
    }
    keys->values = units;
}

void ob_prepare_keys(ObJob *job, ObKeys *keys, ObDoubles at) {
    ObDoubles times = keys->times;
    if (ob_key_count(job, (double)times.count) == 0) {
        ob_fail(job, OB_BAD_ARGUMENT, "there must be at least one key");
    }
    require_finite(job, times.at, true, times.count, "times");
    require_finite(job, at.at, true, at.count, "at");
    require_finite(job, keys->values, keys->wide, times.count * key_size(keys), "values");
    for (size_t key = 1; key < times.count; key++) {
        if (times.at[key] < times.at[key - 1]) {
            ob_fail(job, OB_BAD_ARGUMENT,
                    "times must be sorted, but times[%zu] is %g and the one before is %g", key,
                    times.at[key], times.at[key - 1]);
        }
    }
    if (keys->interpolation == OB_SLERP) {
        prepare_rotations(job, keys);
    }
}

ObTrack ob_closed_track(ObJob *job, const ObTrack *track, double seconds) {
    size_t count = track->times.count;
    size_t size = ob_key_size(track);
    ObTrack closed = *track;
    if (track->times.at[count - 1] < seconds) {
        OB_NEW(job, closed.times, count + 1);
        OB_NEW(job, closed.values, (count + 1) * size);
        memcpy(closed.times.at, track->times.at, count * sizeof(double));
        memcpy(closed.values.at, track->values.at, count * size * sizeof(float));
        closed.times.at[count] = seconds;
        memcpy(&closed.values.at[count * size], track->values.at, size * sizeof(float));
    }
    return closed;
}

ObTrack ob_played_track(ObJob *job, const ObModel *model, const ObClip *clip,
                        const ObTrack *track) {
    return model->wraps && clip->loop ? ob_closed_track(job, track, clip->seconds) : *track;
}
