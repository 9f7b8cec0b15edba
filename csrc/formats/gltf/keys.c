#include "formats/gltf/keys.h"

#include <stdlib.h>

#include "anim/frame_time.h"
#include "anim/sample.h"
#include "base/numbers.h"
#include "base/vectors.h"

/* glTF's keys can't share a time, so a jump takes this many seconds. */
static const double jump = 1e-4;
/* A key this near to its clip's end is at that end. */
static const double slack = 1e-5;
/* Many engines, and Blender, blend rotations along the chord. Over this many radians that strays
 * from the arc by 0.03 degrees, so a wider turn gets further keys on its arc. */
static const double widest_turn = 0.5;
/* Where weights blend in several ways, a curve gets so many keys between each two of its own. */
enum { CURVE_STEPS = 8 };

/* Computes a bezier track's slope just after a time, or just before it. */
static void slope_at(const ObTrack *track, double time, bool is_before, float *slope) {
    size_t width = (size_t)track->width;
    ObKeySpan span = ob_locate(track->times, is_before ? nextafter(time, -HUGE_VAL) : time);
    const float *from = &track->values.at[3 * width * span.from];
    const float *to = &track->values.at[3 * width * span.to];
    double length = track->times.at[span.to] - track->times.at[span.from];
    double t = span.factor;
    for (size_t i = 0; length > 0 && i < width; i++) {
        double out = from[2 * width + i];
        double in = to[width + i];
        double middle = ((double)to[i] + in) - ((double)from[i] + out);
        slope[i] =
            ob_to_float(3 * ((1 - t) * ((1 - t) * out + 2 * t * middle) - t * t * in) / length);
    }
}

/* Returns into how many steps the way to a key is divided. */
static int steps_before(const ObTrack *track, size_t key, bool as_lines) {
    if (track->interpolation == OB_SLERP) {
        float *to = &track->values.at[4 * key];
        /* Most turns are narrow, which the dot product tells at once. */
        bool is_narrow = fabsf(glm_vec4_dot(to - 4, to)) > 1 - widest_turn * widest_turn / 8;
        return is_narrow ? 1 : (int)ceil((float)ob_angle_between(to - 4, to) / widest_turn);
    }
    return as_lines && track->interpolation == OB_BEZIER ? CURVE_STEPS : 1;
}

/* Adds the times at which a track needs a key. `as_lines` says that the keys will blend straight,
 * however the track's do. */
static void add_times(ObJob *job, const ObTrack *track, bool as_lines, ObDoubles *times) {
    const double *own = track->times.at;
    for (size_t i = 0; i < track->times.count; i++) {
        bool jumps = i > 0 && (track->interpolation == OB_STEP ? as_lines : own[i] == own[i - 1]);
        if (jumps) {
            OB_PUSH(job, *times, own[i] - jump);
        }
        int steps = i > 0 && !jumps ? steps_before(track, i, as_lines) : 1;
        for (int step = 1; step < steps; step++) {
            OB_PUSH(job, *times, own[i - 1] + (own[i] - own[i - 1]) * step / steps);
        }
        OB_PUSH(job, *times, own[i]);
    }
}

/* Brings the times into the clip and into order, keeps the last of those that are one in single
 * precision, and returns them so. */
static ObFloats settle_times(ObJob *job, ObDoubles *times, double seconds) {
    for (size_t i = 0; i < times->count; i++) {
        times->at[i] = times->at[i] > seconds - slack ? seconds : OB_MAX(times->at[i], 0);
    }
    ObFloats narrow;
    OB_NEW(job, narrow, times->count);
    narrow.count = 0;
    for (size_t i = 1; i < times->count; i++) {
        if (times->at[i] < times->at[i - 1]) {
            ob_sort_times(*times);
        }
    }
    for (size_t i = 0; i < times->count; i++) {
        float time = ob_to_float(times->at[i]);
        narrow.count -= narrow.count > 0 && narrow.at[narrow.count - 1] == time;
        times->at[narrow.count] = times->at[i];
        narrow.at[narrow.count++] = time;
    }
    times->count = narrow.count;
    return narrow;
}

static bool is_near(const float *a, const float *b, size_t width, bool is_rotation) {
    bool near = true;
    float sign = is_rotation && glm_vec4_dot((float *)a, (float *)b) < 0 ? -1 : 1;
    for (size_t i = 0; i < width; i++) {
        near = near && fabsf(a[i] - sign * b[i]) <= 1e-6F * OB_MAX(fabsf(a[i]), 1);
    }
    return near;
}

static ObFloats with_slopes(ObJob *job, const ObTrack *track, ObDoubles times, ObFloats values,
                            bool *has_slopes) {
    size_t width = (size_t)track->width;
    ObFloats keys;
    OB_NEW(job, keys, 3 * values.count);
    for (size_t i = 0; i < times.count; i++) {
        float *key = &keys.at[3 * width * i];
        slope_at(track, times.at[i], true, key);
        memcpy(key + width, &values.at[width * i], width * sizeof *key);
        slope_at(track, times.at[i], false, key + 2 * width);
        for (size_t k = 0; k < width; k++) {
            *has_slopes = *has_slopes || key[k] != 0 || key[2 * width + k] != 0;
        }
    }
    return keys;
}

GltfKeys gltf_node_keys(ObJob *job, const ObTrack *track, const ObNode *node, double seconds) {
    bool rotates = track->channel == OB_ROTATION;
    ObDoubles times = {0};
    add_times(job, track, false, &times);
    GltfKeys keys = {track->interpolation, (size_t)track->width,
                     .times = settle_times(job, &times, seconds)};
    OB_NEW(job, keys.values, keys.width * times.count);
    ob_sample_track(track, times, keys.values.at);
    bool changes = false;
    for (size_t i = 0; i < times.count; i++) {
        float *value = &keys.values.at[keys.width * i];
        if (rotates) {
            glm_quat_normalize(value);
        }
        changes = changes || !is_near(keys.values.at, value, keys.width, rotates);
    }
    ObFloats plain = keys.values;
    if (track->interpolation == OB_BEZIER && times.count > 1) {
        keys.values = with_slopes(job, track, times, plain, &changes);
    } else if (rotates) {
        ob_align_signs(plain.at, times.count);
    }
    if (!changes) {
        const float *rest[] = {node->translation, node->rotation, node->scale};
        keys.times.count = !is_near(plain.at, rest[track->channel], keys.width, rotates);
        keys.times.at[0] = 0;
        keys.values = (ObFloats){plain.at, keys.width};
        keys.interpolation = OB_LINEAR;
    }
    return keys;
}

GltfKeys gltf_keys_to_ends(ObJob *job, GltfKeys keys, double seconds) {
    GltfKeys result = {keys.interpolation, .width = keys.width};
    size_t last = keys.times.count - 1;
    for (size_t step = keys.times.at[0] > 0 ? 0 : 1;
         step <= keys.times.count + (keys.times.at[last] < ob_to_float(seconds)); step++) {
        size_t key = OB_MIN(step > 0 ? step - 1 : 0, last);
        float time = step > keys.times.count ? ob_to_float(seconds) : keys.times.at[key];
        OB_PUSH(job, result.times, step > 0 ? time : 0);
        for (size_t i = 0; i < keys.width; i++) {
            OB_PUSH(job, result.values, keys.values.at[keys.width * key + i]);
        }
    }
    return result;
}

typedef struct {
    int32_t place;
    float weight;
} Entry;

typedef OB_ARRAY(Entry) Entries;

static int by_place(const void *a, const void *b) {
    const Entry *one = a;
    const Entry *other = b;
    return one->place != other->place
               ? one->place - other->place
               : (one->weight > other->weight) - (one->weight < other->weight);
}

static void add_entry(ObJob *job, Entries *entries, size_t place, double weight) {
    if (fabs(weight) > 1e-6) {
        OB_PUSH(job, *entries, (Entry){(int32_t)place, ob_to_float(weight)});
    }
}

static void add_weights(ObJob *job, const ObTrack *track, ObDoubles times, size_t frames,
                        Entries *entries) {
    for (size_t key = 0; key < times.count; key++) {
        if (track->channel == OB_WEIGHT) {
            float weight = 0;
            ob_sample_track(track, (ObDoubles){&times.at[key], 1}, &weight);
            add_entry(job, entries, key * frames + (size_t)track->frame, weight);
            continue;
        }
        ObKeySpan span = ob_locate(track->times, times.at[key]);
        double factor = track->interpolation == OB_STEP ? 0 : span.factor;
        add_entry(job, entries, key * frames + (size_t)track->values.at[span.from], 1 - factor);
        add_entry(job, entries, key * frames + (size_t)track->values.at[span.to], factor);
    }
}

GltfKeys gltf_weight_keys(ObJob *job, const ObMesh *mesh, ObTracks tracks, double seconds) {
    bool blends = false;
    for (size_t i = 0; i < tracks.count; i++) {
        blends = blends || (tracks.at[i].interpolation != OB_STEP && tracks.at[i].times.count > 1);
    }
    ObDoubles times = {0};
    OB_PUSH(job, times, 0);
    for (size_t i = 0; i < tracks.count; i++) {
        add_times(job, &tracks.at[i], blends, &times);
    }
    OB_PUSH(job, times, seconds);
    GltfKeys keys = {blends ? OB_LINEAR : OB_STEP, mesh->frames.count,
                     .times = settle_times(job, &times, seconds)};
    if ((double)times.count * (double)keys.width > INT32_MAX) {
        ob_fail(job, OB_OVER_LIMIT, "%zu keys of %zu morph targets are more than glTF can count",
                times.count, keys.width);
    }
    Entries entries = {0};
    for (size_t i = 0; i < tracks.count; i++) {
        add_weights(job, &tracks.at[i], times, keys.width, &entries);
    }
    if (entries.count == 0) {
        return (GltfKeys){0};
    }
    qsort(entries.at, entries.count, sizeof(Entry), by_place);
    for (size_t i = 0; i < entries.count; i++) {
        if (i == 0 || entries.at[i].place != entries.at[i - 1].place) {
            OB_PUSH(job, keys.places, entries.at[i].place);
            OB_PUSH(job, keys.values, 0);
        }
        keys.values.at[keys.values.count - 1] += entries.at[i].weight;
    }
    return keys;
}
