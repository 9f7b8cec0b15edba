#include <stdlib.h>

#include "anim/edit.h"
#include "anim/fcurves/evaluate.h"
#include "anim/frame_time.h"
#include "anim/sample.h"
#include "base/vectors.h"

/* The error can peak between probes, so they are held to a little less than the tolerance. */
static const double probe_allowance = 0.995;
static const double shortest_span = 1.0 / 256;

enum { FEWEST_PROBES = 24, MOST_PROBES = 4096 };

/* A knot is a frame where some curve has a key. */
typedef struct {
    double frame;
    bool required;
} Knot;

typedef OB_ARRAY(Knot) Knots;

typedef struct {
    ObJob *job;
    const ObCurveSet *set;
    double limit;
    bool straight; /* Between knots its curves are lines, of an offset or a quaternion. */
    ObTrack track; /* It is timed in frames. */
} Fit;

static int compare_knots(const void *a, const void *b) {
    double gap = ((const Knot *)a)->frame - ((const Knot *)b)->frame;
    return (gap > 0) - (gap < 0);
}

/* Returns the frames at which some curve has a key. Keys outside the range count as keys at its
 * ends. */
static Knots find_knots(ObJob *job, const ObCurveSet *set, double start, double end) {
    Knots all = {0};
    for (size_t i = 0; i < (size_t)set->width; i++) {
        const ObCurve *curve = &set->curves[i];
        for (size_t key = 0; key < curve->kinds.count; key++) {
            double frame = curve->points.at[2 * key];
            bool jumps = key > 0 && curve->interpolations.at[key - 1] == OB_CURVE_CONSTANT;
            /* A single generated key only stands in for a curve that is missing. */
            bool placed = curve->kinds.count > 1 || curve->kinds.at[key] != OB_KEY_GENERATED;
            if (placed) {
                OB_PUSH(job, all,
                        (Knot){fmin(fmax(frame, start), end),
                               jumps || curve->kinds.at[key] != OB_KEY_GENERATED});
            }
        }
    }
    if (all.count == 0) {
        OB_PUSH(job, all, (Knot){start, true});
    }
    qsort(all.at, all.count, sizeof *all.at, compare_knots);
    Knots knots = {all.at, 1};
    for (size_t i = 1; i < all.count; i++) {
        Knot *last = &knots.at[knots.count - 1];
        if (all.at[i].frame == last->frame) {
            last->required = last->required || all.at[i].required;
        } else {
            knots.at[knots.count++] = all.at[i];
        }
    }
    return knots;
}

typedef struct {
    double start, end;
    float from[4], to[4];
} Chord;

static bool strays(const Fit *fit, const Chord *chord, double frame, double limit) {
    double factor = (frame - chord->start) / (chord->end - chord->start);
    vec4 actual = {0};
    vec4 blended;
    ob_evaluate_curves(fit->set, frame, false, actual);
    if (fit->set->channel == OB_ROTATION) {
        ob_slerp(chord->from, chord->to, factor, blended);
        return ob_angle_between(blended, actual) > limit;
    }
    glm_vec4_lerp((float *)chord->from, (float *)chord->to, (float)factor, blended);
    /* No number of keys would beat the precision of a float. */
    return glm_vec4_distance(blended, actual) >
           fmax(limit, 8 * FLT_EPSILON * glm_vec4_norm(actual));
}

/* A line of quaternions parts from slerp by a cubic, which three probes bound. */
static bool is_surely_close(const Fit *fit, const Chord *chord) {
    static const double factors[] = {0.5, 0.2, 0.8};
    for (size_t i = 0; fit->set->channel == OB_ROTATION && i < OB_COUNT(factors); i++) {
        double frame = chord->start + (chord->end - chord->start) * factors[i];
        if (strays(fit, chord, frame, fit->limit / 2)) {
            return false;
        }
    }
    return true;
}

static bool follows(const Fit *fit, const Chord *chord, Knots inner) {
    if (fit->straight && inner.count == 0 && is_surely_close(fit, chord)) {
        return true;
    }
    double length = chord->end - chord->start;
    size_t probes = (size_t)fmin(MOST_PROBES, FEWEST_PROBES + 2 * length);
    for (size_t i = 0; i < inner.count; i++) {
        if (strays(fit, chord, inner.at[i].frame, fit->limit)) {
            return false;
        }
    }
    for (size_t i = 0; length > shortest_span && i < probes; i++) {
        if (strays(fit, chord, chord->start + length * ((double)i + 0.5) / (double)probes,
                   fit->limit)) {
            return false;
        }
    }
    return true;
}

/* Adds the keys after `start` up to `end`, halving the span until a straight blend follows it. */
static void fit_span(Fit *fit, double start, double end, Knots inner) {
    Chord chord = {start, end, {0}, {0}};
    ob_evaluate_curves(fit->set, start, false, chord.from);
    ob_evaluate_curves(fit->set, end, true, chord.to);
    if (follows(fit, &chord, inner)) {
        ob_key_count(fit->job, (double)fit->track.times.count + 1);
        ob_append_key(fit->job, &fit->track, end, chord.to);
        return;
    }
    size_t half = inner.count / 2;
    double middle = (start + end) / 2;
    middle = end - start >= 2 ? round(middle) : middle;
    middle = inner.count > 0 ? inner.at[half].frame : middle;
    size_t after = OB_MIN(half + 1, inner.count);
    fit_span(fit, start, middle, (Knots){inner.at, half});
    fit_span(fit, middle, end, (Knots){inner.at + after, inner.count - after});
}

/* Adds the value from `frame` on, unless the last key has it already. */
static void add_leaving_key(Fit *fit, double frame) {
    ObTrack *track = &fit->track;
    size_t width = (size_t)track->width;
    float value[4] = {0};
    ob_evaluate_curves(fit->set, frame, false, value);
    if (track->times.count == 0 || track->interpolation == OB_STEP ||
        !ob_same_bytes(value, &track->values.at[track->values.count - width],
                       width * sizeof(float))) {
        ob_append_key(fit->job, track, frame, value);
    }
}

static bool only_steps(const ObCurveSet *set) {
    bool steps = false;
    for (size_t i = 0; i < (size_t)set->width; i++) {
        ObBytes interpolations = set->curves[i].interpolations;
        for (size_t key = 0; key + 1 < interpolations.count; key++) {
            if (interpolations.at[key] != OB_CURVE_CONSTANT) {
                return false;
            }
            steps = true;
        }
    }
    return steps;
}

static bool is_straight(const ObCurveSet *set) {
    bool straight = set->channel != OB_ROTATION || strcmp(set->rotation_mode, "QUATERNION") == 0;
    for (size_t i = 0; straight && i < (size_t)set->width; i++) {
        ObBytes interpolations = set->curves[i].interpolations;
        straight = !memchr(interpolations.at, OB_CURVE_BEZIER, interpolations.count);
    }
    return straight;
}

ObTrack ob_track_of_curves(ObJob *job, const ObCurveSet *set, const ObBoneSpaces *spaces,
                           double start, double end, double tolerance) {
    ob_require_positive(job, spaces->fps, "the frame rate");
    ob_require_positive(job, tolerance, "the tolerance");
    if (!(start <= end && isfinite(end - start))) {
        ob_fail(job, OB_BAD_ARGUMENT, "frames %g to %g are no range", start, end);
    }
    bool rotates = set->channel == OB_ROTATION;
    Fit fit = {job,
               set,
               probe_allowance * (rotates ? OB_CURVE_DEGREES * GLM_PI / 180 : tolerance),
               false,
               {.channel = set->channel,
                .target = set->target,
                .frame = set->frame,
                .property = set->property,
                .interpolation = rotates ? OB_SLERP : OB_LINEAR,
                .width = ob_validate_curves(job, set)}};
    fit.track.interpolation = only_steps(set) ? OB_STEP : fit.track.interpolation;
    fit.straight = is_straight(set);
    Knots knots = find_knots(job, set, start, end);
    add_leaving_key(&fit, knots.at[0].frame);
    for (size_t from = 0, to = 1; to < knots.count; to++) {
        if (knots.at[to].required || to + 1 == knots.count) {
            if (fit.track.interpolation != OB_STEP) {
                fit_span(&fit, knots.at[from].frame, knots.at[to].frame,
                         (Knots){&knots.at[from + 1], to - from - 1});
            }
            add_leaving_key(&fit, knots.at[to].frame);
            from = to;
        }
    }
    for (size_t key = 0; key < fit.track.times.count; key++) {
        fit.track.times.at[key] = (fit.track.times.at[key] - start) / spaces->fps;
    }
    if (rotates) {
        ob_align_signs(fit.track.values.at, fit.track.times.count);
    }
    ob_validate_track(job, &fit.track, "being exported");
    return ob_track_for_bone(job, &fit.track, spaces, true);
}
