#include "formats/nwn/keys.h"

#include <stdlib.h>

#include "anim/edit.h"
#include "anim/sample.h"
#include "base/numbers.h"
#include "base/vectors.h"
#include "formats/nwn/to_document.h"

/* Rows with one time keep their order. */
static int compare_rows(const void *a, const void *b) {
    const double *first = *(const double *const *)a;
    const double *second = *(const double *const *)b;
    return *first != *second ? (*first > *second) - (*first < *second)
                             : (first > second) - (first < second);
}

static const double **sorted_rows(ObJob *job, const NwnStatement *statement,
                                  const char *node_name) {
    size_t count = nwn_row_count(statement);
    const double **rows = ob_scratch(job, count, sizeof *rows);
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        rows[i] = &statement->numbers.at[i * statement->width];
        sorted = sorted && (i == 0 || *rows[i - 1] <= *rows[i]);
    }
    if (!sorted) {
        ob_warn_on(job, "keys-out-of-order", OB_CULPRIT(NODE, node_name),
                   "the %s keys of node \"%s\" are out of order, and are shown sorted",
                   statement->keyword->name, node_name);
        qsort(rows, count, sizeof *rows, compare_rows);
    }
    return rows;
}

/* No source says what an orientation's handles mean. We take each as a further rotation from its
 * key. */
static void read_rotation(const double *numbers, size_t parts, float *key) {
    nwn_unit_rotation(numbers, key);
    for (size_t part = 1; part < parts; part++) {
        versor rotation;
        nwn_unit_rotation(&numbers[4 * part], rotation);
        glm_quat_mul(key, rotation, &key[4 * part]);
        glm_vec4_sub(&key[4 * part], key, &key[4 * part]);
    }
}

ObTrack nwn_track_of(ObJob *job, const NwnStatement *statement, const char *node_name) {
    const NwnKeyword *keyword = statement->keyword;
    ptrdiff_t channel = keyword - &nwn_keywords[NWN_POSITION];
    ObTrack track = ob_empty_track(channel <= OB_SCALE ? (ObChannel)channel : OB_PROPERTY, 0);
    track.property = track.channel == OB_PROPERTY ? keyword->name : "";
    track.width = track.channel == OB_SCALE ? 3 : OB_MAX(keyword->width, 1);
    track.interpolation = statement->keying == NWN_BEZIER ? OB_BEZIER : track.interpolation;
    track.interpolation = keyword->width == 0 ? OB_STEP : track.interpolation;
    bool keyed = statement->keying != NWN_PLAIN;
    size_t size = ob_key_size(&track);
    const double **rows = sorted_rows(job, statement, node_name);
    OB_NEW(job, track.times, nwn_row_count(statement));
    OB_NEW(job, track.values, size * track.times.count);
    for (size_t key = 0; key < track.times.count; key++) {
        float *value = &track.values.at[size * key];
        track.times.at[key] = keyed ? rows[key][0] : 0;
        if (track.channel == OB_ROTATION) {
            read_rotation(rows[key] + keyed, size / 4, value);
        }
        for (size_t i = 0; track.channel != OB_ROTATION && i < size; i++) {
            value[i] =
                keyword->width == 0
                    ? 1
                    : ob_to_float(rows[key][keyed + (track.channel == OB_SCALE ? i / 3 : i)]);
        }
    }
    return track;
}

const NwnKeyword *nwn_controller_of(const ObTrack *track) {
    if (track->channel != OB_PROPERTY) {
        return track->channel <= OB_SCALE ? &nwn_keywords[NWN_POSITION + track->channel] : NULL;
    }
    const NwnKeyword *keyword = nwn_find_controller(track->property);
    return keyword && OB_MAX(keyword->width, 1) == track->width ? keyword : NULL;
}

/* The game has no steps, but two keys at one time are a jump. */
static ObTrack with_jumps(ObJob *job, const ObTrack *steps) {
    ObTrack jumps = {.interpolation = OB_LINEAR, .width = steps->width};
    for (size_t key = 0; key < steps->times.count; key++) {
        for (size_t shown = key > 0 ? key - 1 : 0; shown <= key; shown++) {
            ob_append_key(job, &jumps, steps->times.at[key],
                          &steps->values.at[shown * (size_t)steps->width]);
        }
    }
    return jumps;
}

static void write_rotation_handles(float *key, double *numbers) {
    for (size_t part = 1; part < 3; part++) {
        versor back;
        versor handle;
        versor rotation;
        glm_quat_conjugate(key, back);
        glm_vec4_add(key, &key[4 * part], handle);
        glm_quat_mul(back, handle, rotation);
        glm_quat_normalize(rotation);
        for (size_t i = 0; i < 4; i++) {
            numbers[4 * part + i] = rotation[i];
        }
    }
}

NwnStatement nwn_keys_of(ObJob *job, const ObTrack *track, const char *node_name) {
    const NwnKeyword *keyword = nwn_controller_of(track);
    ObTrack keys =
        track->interpolation == OB_STEP && keyword->width > 0 ? with_jumps(job, track) : *track;
    bool bezier = keys.interpolation == OB_BEZIER && keyword->width > 0;
    bool uniform = true;
    NwnStatement statement = {.keyword = keyword,
                              .keying = bezier ? NWN_BEZIER : NWN_KEYED,
                              .width = 1 + (size_t)keyword->width * (bezier ? 3 : 1)};
    OB_NEW(job, statement.numbers, statement.width * keys.times.count);
    for (size_t key = 0; key < keys.times.count; key++) {
        double *row = &statement.numbers.at[statement.width * key];
        float *value = &keys.values.at[ob_key_size(&keys) * key];
        row[0] = keys.times.at[key];
        for (size_t i = 1; i < statement.width; i++) {
            row[i] = value[track->channel == OB_SCALE ? 3 * (i - 1) : i - 1];
        }
        if (bezier && track->channel == OB_ROTATION) {
            write_rotation_handles(value, row + 1);
        }
        uniform = uniform && (track->channel != OB_SCALE || nwn_is_uniform(value));
    }
    if (!uniform) {
        ob_warn_on(job, "uneven-scale", OB_CULPRIT(NODE, node_name),
                   "the game scales a node alike on all axes, so \"%s\" is keyed with its X scale",
                   node_name);
    }
    return statement;
}

NwnStatement nwn_straightened(ObJob *job, const NwnStatement *statement, const char *node_name) {
    /* A compiled node has room for some 13,000 keys in all. */
    enum { MOST_STEPS = 128, MOST_KEYS = 4096 };
    ObTrack curve = nwn_track_of(job, statement, node_name);
    size_t steps = OB_MAX(OB_MIN(MOST_KEYS / (curve.times.count + 1), MOST_STEPS), 1);
    ObTrack lines = curve;
    lines.interpolation = OB_LINEAR;
    OB_NEW(job, lines.times, (curve.times.count - 1) * steps + 1);
    for (size_t i = 0; i < lines.times.count; i++) {
        const double *start = &curve.times.at[i / steps];
        double fraction = (double)(i % steps) / (double)steps;
        lines.times.at[i] = fraction > 0 ? *start + fraction * (start[1] - *start) : *start;
    }
    OB_NEW(job, lines.values, lines.times.count * (size_t)lines.width);
    ob_sample_track(&curve, lines.times, lines.values.at);
    return nwn_keys_of(job, &lines, node_name);
}
