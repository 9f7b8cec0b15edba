#include "anim/even_samples.h"

#include <math.h>

#include "anim/frame_time.h"
#include "anim/frames.h"
#include "base/numbers.h"

/* These are samples a second. No rate shows a jump truly, but the second shows it on each of
 * Blender's frames. Curves are measured at the third. */
enum { FINEST_RATE = 120, JUMP_RATE = 60, MEASURING_RATE = 2 * FINEST_RATE };

/* Measuring takes time for each moment and each spacing, so a long clip has fewer a second. */
enum { MOST_SPANS = 60 * FINEST_RATE };

typedef struct {
    ObJob *job;
    const ObMesh *mesh;
    int32_t mesh_index;
    ObTracks tracks; /* These are the mesh's own. */
    double seconds;
    ObDoubles keys; /* These lie within the clip, in order. */
    /* The motion is straight from each of these to the next. They include the clip's ends. */
    ObDoubles moments;
    bool jumps, curves;
} Motion;

static ObFrames shapes_at(const Motion *motion, ObDoubles times) {
    return ob_sample_frames_exactly(motion->job, motion->mesh, motion->mesh_index, motion->tracks,
                                    times);
}

/* Files round their times to six digits. */
static bool is_same_time(double a, double b) {
    return fabs(a - b) <= 1e-5 * (1 + fabs(a));
}

/* Returns the time between a lone track's frames if that is even, and else 0. The last gap may be
 * cut short by the clip's end. */
static double own_period(const Motion *motion) {
    const ObTrack *track = motion->tracks.at;
    if (motion->tracks.count != 1 || track->channel != OB_FRAME || track->times.count < 2 ||
        track->interpolation == OB_STEP) {
        return 0;
    }
    double period = track->times.at[1];
    for (size_t key = 0; key < track->times.count; key++) {
        double time = track->times.at[key];
        double even = (double)key * period;
        bool is_cut =
            key + 1 == track->times.count && time < even && is_same_time(time, motion->seconds);
        if (!is_same_time(time, even) && !is_cut) {
            return 0;
        }
    }
    return motion->seconds <= period * (double)OB_MAX(track->times.count, MOST_SPANS) ? period : 0;
}

/* Returns the values that lie `factor` times as far from the first as the second do. */
static ObFloats carried_on(ObJob *job, ObFloats from, ObFloats to, double factor) {
    OB_UNSHARE(job, to);
    for (size_t i = 0; i < to.count; i++) {
        double value = from.at[i] + ((double)to.at[i] - from.at[i]) * factor;
        to.at[i] = ob_to_float(value);
    }
    return to;
}

static ObEvenSamples at_period(const Motion *motion, double period) {
    ObJob *job = motion->job;
    double spans = ob_snap_frame(motion->seconds / period);
    ObDoubles times;
    OB_NEW(job, times, ob_key_count(job, ceil(spans) + 1));
    for (size_t i = 1, next = 0; i < times.count; i++) {
        times.at[i] = fmin((double)i, spans) * period;
        /* Rounding must not put a sample before the jump that it stands on. */
        for (;
             next < motion->moments.count && (motion->moments.at[next] < times.at[i] ||
                                              is_same_time(motion->moments.at[next], times.at[i]));
             next++) {
            times.at[i] = fmax(times.at[i], motion->moments.at[next]);
        }
    }
    ObFrames frames = shapes_at(motion, times);
    if (spans < ceil(spans)) {
        /* The last sample lies past the end, so it goes as far as makes the end right. */
        ObFrame *last = &frames.at[frames.count - 1];
        double factor = 1 / (spans - floor(spans));
        last->positions = carried_on(job, last[-1].positions, last->positions, factor);
        last->uvs = carried_on(job, ob_uvs_shown(motion->mesh, last - 1),
                               ob_uvs_shown(motion->mesh, last), factor);
    }
    return (ObEvenSamples){period, frames};
}

/* Sorts the times, and keeps the last of those that are the same. */
static ObDoubles without_repeats(ObDoubles times) {
    ob_sort_times(times);
    size_t count = 0;
    for (size_t i = 0; i < times.count; i++) {
        count += count == 0 || !is_same_time(times.at[i], times.at[count - 1]);
        times.at[count - 1] = times.at[i];
    }
    return (ObDoubles){times.at, count};
}

static void add_within(const Motion *motion, ObDoubles *times, double time) {
    if (time > 0 && time < motion->seconds) {
        OB_PUSH(motion->job, *times, time);
    }
}

static void note_track(Motion *motion, const ObTrack *track) {
    const float *values = track->values.at;
    size_t size = ob_key_size(track);
    bool is_curved = track->interpolation == OB_BEZIER;
    for (size_t key = 1; key < track->times.count; key++) {
        double start = track->times.at[key - 1];
        double end = track->times.at[key];
        bool has_handles =
            is_curved && (values[size * key - 1] != 0 || values[size * key + 1] != 0);
        if (values[size * key] == values[size * (key - 1)] && !has_handles) {
            continue;
        }
        bool jumps = track->interpolation == OB_STEP || is_same_time(start, end);
        add_within(motion, &motion->keys, jumps ? end : start);
        add_within(motion, &motion->keys, end);
        add_within(motion, &motion->moments, jumps ? end - 1.0 / MEASURING_RATE : start);
        add_within(motion, &motion->moments, end);
        motion->jumps |= jumps && end > 0 && start < motion->seconds;
        motion->curves |= is_curved && !jumps;
    }
}

static void find_moments(Motion *motion) {
    for (size_t i = 0; i < motion->tracks.count; i++) {
        note_track(motion, &motion->tracks.at[i]);
    }
    size_t steps =
        motion->curves ? (size_t)fmin(ceil(motion->seconds * MEASURING_RATE), 2.0 * MOST_SPANS) : 1;
    for (size_t i = 0; i <= steps; i++) {
        OB_PUSH(motion->job, motion->moments, motion->seconds * (double)i / (double)steps);
    }
    motion->keys = without_repeats(motion->keys);
    motion->moments = without_repeats(motion->moments);
}

static size_t spans_at_rate(const Motion *motion, double rate) {
    return (size_t)fmax(1, fmin(ceil(ob_snap_frame(motion->seconds * rate)), MOST_SPANS));
}

/* Returns the fewest spans that have a sample on every key, or 0 if that takes more than `most`. */
static size_t spans_meeting_keys(const Motion *motion, size_t most) {
    for (size_t spans = 1; spans <= most; spans++) {
        double period = motion->seconds / (double)spans;
        size_t met = 0;
        while (met < motion->keys.count &&
               is_same_time(motion->keys.at[met], round(motion->keys.at[met] / period) * period)) {
            met++;
        }
        if (met == motion->keys.count) {
            return spans;
        }
    }
    return 0;
}

/* Returns the most that any point's velocity changes at the second of three times. */
static double sharpest_bend(const ObFloats *points, size_t width, const double *times) {
    double sharpest = 0;
    for (size_t point = 0; point < points->count; point += width) {
        double squared = 0;
        for (size_t i = point; i < point + width; i++) {
            double change = ((double)points[2].at[i] - points[1].at[i]) / (times[2] - times[1]) -
                            ((double)points[1].at[i] - points[0].at[i]) / (times[1] - times[0]);
            squared += change * change;
        }
        sharpest = OB_MAX(sharpest, squared);
    }
    return sqrt(sharpest);
}

static const double *measure_bends(const Motion *motion) {
    double *bends = ob_scratch(motion->job, motion->moments.count, sizeof *bends);
    for (size_t i = 1; i + 1 < motion->moments.count; i++) {
        ObJobMark mark = ob_mark(motion->job);
        ObDoubles times = {&motion->moments.at[i - 1], 3};
        ObFrames shapes = shapes_at(motion, times);
        ObFloats positions[3];
        ObFloats uvs[3];
        for (size_t k = 0; k < 3; k++) {
            positions[k] = shapes.at[k].positions;
            uvs[k] = ob_uvs_shown(motion->mesh, &shapes.at[k]);
        }
        bends[i] = fmax(sharpest_bend(positions, 3, times.at), sharpest_bend(uvs, 2, times.at));
        ob_rewind(motion->job, mark);
    }
    return bends;
}

/* Returns a bound on how far so many spans stray from the motion, or stops once it is `enough`.
 * A span cuts the corner of each bend that lies within it. */
static double stray_of(const Motion *motion, const double *bends, size_t spans, double enough) {
    double period = motion->seconds / (double)spans;
    double worst = 0;
    double sum = 0;
    double span = 0;
    for (size_t i = 0; i < motion->moments.count && worst < enough; i++) {
        double place = motion->moments.at[i] / period;
        sum = floor(place) == span ? sum : 0;
        span = floor(place);
        sum += bends[i] * period * (place - span) * (span + 1 - place);
        worst = fmax(worst, sum);
    }
    return worst;
}

static size_t choose_spans(Motion *motion, double tolerance) {
    find_moments(motion);
    size_t most = OB_MAX(spans_at_rate(motion, FINEST_RATE), motion->keys.count + 1);
    size_t meeting = spans_meeting_keys(motion, most);
    if (meeting > 0 && motion->jumps && !motion->curves) {
        return (spans_at_rate(motion, JUMP_RATE) + meeting - 1) / meeting * meeting;
    }
    if (meeting > 0 && !motion->curves) {
        return meeting;
    }
    const double *bends = measure_bends(motion);
    size_t step = OB_MAX(meeting, 1);
    size_t best = most / step * step;
    double least = fmax(stray_of(motion, bends, best, HUGE_VAL), tolerance);
    for (size_t spans = step; spans <= most; spans += step) {
        double stray = stray_of(motion, bends, spans, least);
        if (stray < tolerance) {
            return spans;
        }
        best = stray < least ? spans : best;
        least = fmin(least, stray);
    }
    return best;
}

ObEvenSamples ob_even_samples(ObJob *job, const ObMesh *mesh, int32_t mesh_index,
                              const ObClip *clip, double tolerance) {
    Motion motion = {job, mesh, mesh_index, .seconds = fmax(clip->seconds, 0)};
    bool is_keyed = false;
    for (const ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count;
         track++) {
        if (ob_moves_vertices(track) && track->target == mesh_index) {
            OB_PUSH(job, motion.tracks, *track);
            is_keyed = is_keyed || track->times.count > 1;
        }
    }
    if (!is_keyed || is_same_time(motion.seconds, 0)) {
        return (ObEvenSamples){clip->seconds, shapes_at(&motion, (ObDoubles){&(double){0}, 1})};
    }
    double period = own_period(&motion);
    return at_period(
        &motion, period > 0 ? period : motion.seconds / (double)choose_spans(&motion, tolerance));
}
