#include "anim/smooth.h"

#include "anim/frames.h"
#include "anim/rotations.h"

/* Files round their times by about so many seconds. */
static const double time_slack = 1e-4;

/* This stands for a span where the value is held, and for one that is not there. */
static const size_t held = SIZE_MAX - 1, no_span = SIZE_MAX;

/* Span i leads from key i to the next. */
typedef struct {
    const ObKeys *keys;
    size_t before_first, after_last;
    size_t width;   /* A change has so many numbers. */
    double *speeds; /* Each span has its change in a second. */
} Spans;

static double number(const ObKeys *keys, size_t index) {
    return keys->wide ? ((const double *)keys->values)[index]
                      : ((const float *)keys->values)[index];
}

static void set_number(void *values, bool wide, size_t index, double value) {
    if (wide) {
        ((double *)values)[index] = value;
    } else {
        ((float *)values)[index] = (float)value;
    }
}

static void read_rotation(const ObKeys *keys, size_t key, double *rotation) {
    for (size_t i = 0; i < 4; i++) {
        rotation[i] = number(keys, 4 * key + i);
    }
}

static double length_of(const Spans *spans, size_t span) {
    return spans->keys->times.at[span + 1] - spans->keys->times.at[span];
}

static void measure(Spans *spans) {
    const ObKeys *keys = spans->keys;
    for (size_t span = 0; span + 1 < keys->times.count; span++) {
        double *speed = &spans->speeds[span * spans->width];
        if (keys->interpolation == OB_SLERP) {
            double ends[2][4];
            read_rotation(keys, span, ends[0]);
            read_rotation(keys, span + 1, ends[1]);
            ob_turn_between(ends[0], ends[1], speed);
        }
        for (size_t i = 0; i < spans->width; i++) {
            size_t index = span * keys->width + i;
            double change = keys->interpolation == OB_SLERP
                                ? speed[i]
                                : number(keys, index + keys->width) - number(keys, index);
            speed[i] = length_of(spans, span) > 0 ? change / length_of(spans, span) : 0;
        }
    }
}

/* Returns the span before or after one. No curve reaches across a jump. */
static size_t beside(const Spans *spans, size_t span, bool later) {
    if (span >= held) {
        return no_span;
    }
    size_t next = span > 0 ? span - 1 : spans->before_first;
    if (later) {
        next = span + 2 < spans->keys->times.count ? span + 1 : spans->after_last;
    }
    return next < held && length_of(spans, next) <= time_slack ? no_span : next;
}

/* A cubic whose slopes are at most three times its mean one never turns back (Fritsch, Carlson). */
static double limited(double slope, double speed) {
    return slope * speed > 0 ? copysign(fmin(fabs(slope), 3 * fabs(speed)), speed) : 0;
}

/* Returns one number's slope at the start or end of a span. It is that of the parabola through the
 * three nearest keys, as far as both spans there allow. */
static double slope_of(const Spans *spans, size_t span, bool at_end, size_t index) {
    double own = spans->speeds[span * spans->width + index];
    size_t near = beside(spans, span, at_end);
    size_t other = near == no_span ? beside(spans, span, !at_end) : near;
    if (other >= held) {
        return near == held ? 0 : own;
    }
    double speed = spans->speeds[other * spans->width + index];
    double share = length_of(spans, span) / (length_of(spans, span) + length_of(spans, other));
    if (near == no_span) {
        return limited(own - (speed - own) * share, own);
    }
    return limited(limited(own + (speed - own) * share, own), speed);
}

/* Writes the handle at one end of a span into the bezier keys. */
static void set_handle(const Spans *spans, size_t span, bool at_end, void *curve) {
    const ObKeys *keys = spans->keys;
    size_t key = span + at_end;
    size_t place = (3 * key + (at_end ? 1 : 2)) * keys->width;
    double third = length_of(spans, span) / (at_end ? -3 : 3);
    if (keys->interpolation != OB_SLERP) {
        for (size_t i = 0; i < keys->width; i++) {
            set_number(curve, keys->wide, place + i, third * slope_of(spans, span, at_end, i));
        }
        return;
    }
    /* A cubic follows an arc best with handles that are a little longer than a third of it. */
    double arc = ob_length(&spans->speeds[3 * span]) * length_of(spans, span) / 2;
    double turn[4] = {0};
    for (size_t i = 0; i < 3; i++) {
        turn[i] = third * (1 + arc * arc / 48) * slope_of(spans, span, at_end, i) / 2;
    }
    double rotation[4];
    double handle[4];
    read_rotation(&(ObKeys){.values = curve, .wide = keys->wide}, 3 * key, rotation);
    ob_compose(rotation, 1, turn, handle);
    for (size_t i = 0; i < 4; i++) {
        set_number(curve, keys->wide, place + i, handle[i]);
    }
}

static void copy_values(const ObKeys *keys, void *curve) {
    double sign = 1;
    for (size_t key = 0; key < keys->times.count; key++) {
        double dot = 0;
        for (size_t i = 0; keys->interpolation == OB_SLERP && key > 0 && i < 4; i++) {
            dot += number(keys, 4 * key + i) * number(keys, 4 * key - 4 + i);
        }
        sign = dot < 0 ? -sign : sign;
        for (size_t i = 0; i < keys->width; i++) {
            set_number(curve, keys->wide, 3 * key * keys->width + i,
                       sign * number(keys, key * keys->width + i));
        }
    }
}

ObKeys ob_smooth_keys(ObJob *job, const ObKeys *keys, double start, double end, bool loop) {
    size_t count = keys->times.count;
    if (count < 3 || keys->interpolation == OB_STEP || keys->interpolation == OB_BEZIER) {
        return *keys;
    }
    bool starts_late = keys->times.at[0] > start + time_slack;
    bool ends_early = keys->times.at[count - 1] < end - time_slack;
    Spans spans = {keys, loop ? count - 2 : no_span, loop ? 0 : no_span,
                   keys->interpolation == OB_SLERP ? 3 : keys->width, NULL};
    spans.before_first = starts_late || (loop && ends_early) ? held : spans.before_first;
    spans.after_last = ends_early || (loop && starts_late) ? held : spans.after_last;
    spans.speeds = ob_scratch(job, count, spans.width * sizeof(double));
    measure(&spans);
    void *curve =
        ob_scratch(job, 3 * count, keys->width * (keys->wide ? sizeof(double) : sizeof(float)));
    copy_values(keys, curve);
    for (size_t span = 0; span + 1 < count; span++) {
        if (length_of(&spans, span) > 0) {
            set_handle(&spans, span, false, curve);
            set_handle(&spans, span, true, curve);
        }
    }
    return (ObKeys){keys->times, curve, keys->wide, keys->width, OB_BEZIER};
}

void ob_normalise_samples(const ObKeys *keys, size_t count, void *samples) {
    for (size_t sample = 0; sample < count; sample++) {
        double rotation[4];
        read_rotation(&(ObKeys){.values = samples, .wide = keys->wide}, sample, rotation);
        double length = sqrt(rotation[0] * rotation[0] + rotation[1] * rotation[1] +
                             rotation[2] * rotation[2] + rotation[3] * rotation[3]);
        for (size_t i = 0; i < 4; i++) {
            set_number(samples, keys->wide, 4 * sample + i, rotation[i] / length);
        }
    }
}

static ObTrack smooth_track(ObJob *job, const ObClip *clip, ObTrack track) {
    ObKeys keys = {track.times, track.values.at, false, (size_t)track.width,
                   (ObInterpolation)track.interpolation};
    ObKeys curve = ob_smooth_keys(job, &keys, 0, clip->seconds, clip->loop);
    track.interpolation = (int32_t)curve.interpolation;
    track.values = (ObFloats){(float *)curve.values, track.times.count * ob_key_size(&track)};
    return track;
}

/* Returns whether a mesh's weights show three or more shapes in turn, each by itself. */
static bool is_flip_book(ObJob *job, ObTracks tracks, int32_t mesh) {
    ObTracks weights = {0};
    for (size_t i = 0; i < tracks.count; i++) {
        const ObTrack *track = &tracks.at[i];
        if (track->channel == OB_WEIGHT && track->target == mesh && track->times.count > 1) {
            OB_PUSH(job, weights, *track);
        }
    }
    for (const ObTrack *track = weights.at; track < weights.at + weights.count; track++) {
        for (size_t key = 0; key < track->times.count; key++) {
            float weight = track->values.at[key];
            if (track->interpolation != OB_LINEAR || (weight != 0 && weight != 1)) {
                return false;
            }
        }
    }
    for (size_t key = 0; weights.count > 0 && key < weights.at->times.count; key++) {
        float sum = 0;
        for (size_t i = 0; i < weights.count; i++) {
            float weight = 0;
            ob_sample_track(&weights.at[i], (ObDoubles){&weights.at->times.at[key], 1}, &weight);
            sum += weight;
        }
        if (fabsf(sum - 1) > 0.01F) {
            return false;
        }
    }
    return weights.count > 2;
}

ObTracks ob_smooth_tracks(ObJob *job, const ObClip *clip, ObTracks tracks) {
    ObTracks curves = tracks;
    OB_UNSHARE(job, curves);
    int32_t mesh = OB_NONE;
    bool flips = false;
    for (ObTrack *track = curves.at; track < curves.at + curves.count; track++) {
        /* Curves through such weights would bring the mesh to a stop at every shape. */
        if (track->channel == OB_WEIGHT && track->target != mesh) {
            mesh = track->target;
            flips = is_flip_book(job, tracks, mesh);
            if (flips) {
                ob_warn_on(job, "not-smoothed", OB_CULPRIT(CLIP, clip->name),
                           "clip \"%s\" shows shape keys in turn, and they still blend straight",
                           clip->name);
            }
        }
        if (track->channel != OB_FRAME && !(track->channel == OB_WEIGHT && flips)) {
            *track = smooth_track(job, clip, *track);
        }
    }
    return curves;
}

void ob_smooth_frames(ObJob *job, const ObClip *clip, const ObMesh *mesh, const ObTrack *track,
                      ObDoubles at, ObFrames frames) {
    ObJobMark mark = ob_mark(job);
    ObFrames shown = ob_frames_of(job, mesh, track);
    size_t width = mesh->positions.count;
    float *values = ob_scratch(job, shown.count, width * sizeof *values);
    for (size_t key = 0; key < shown.count; key++) {
        ob_copy_bytes(&values[key * width], shown.at[key].positions.at, width * sizeof *values);
    }
    ObKeys keys = {track->times, values, false, width, (ObInterpolation)track->interpolation};
    ObKeys curve = ob_smooth_keys(job, &keys, 0, clip->seconds, clip->loop);
    for (size_t i = 0; i < at.count; i++) {
        ObKeySpan span = ob_locate(track->times, at.at[i]);
        float *positions = frames.at[i].positions.at;
        if (positions != shown.at[span.from].positions.at &&
            positions != shown.at[span.to].positions.at) {
            ob_sample(&curve, (ObDoubles){&at.at[i], 1}, positions);
        }
    }
    ob_rewind(job, mark);
}
