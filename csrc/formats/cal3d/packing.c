/* Reads and writes the two compressed forms of a track: IMVU's bit fields, and version 1200's
 * quantised keys. */
#include <math.h>

#include "formats/cal3d/records.h"

enum { HAS_TRANSLATION = 0x8000, LONG_RANGE = 0x4000, VARIES = 0x2000, BONE_MASK = 0x1FFF };
enum { PACKED_RATE = 30, LAST_FRAME = 1023 };

static const double quantised_unit = 32767 * 1.41421;
static const unsigned quantised_bits[] = {11, 11, 10};

typedef struct {
    uint8_t *bytes;
    size_t position;
} Bits;

static uint32_t take_bits(Bits *bits, unsigned count) {
    uint32_t value = 0;
    for (unsigned i = 0; i < count; i++, bits->position++) {
        value |= (uint32_t)(bits->bytes[bits->position / 8] >> bits->position % 8 & 1) << i;
    }
    return value;
}

static void put_bits(Bits *bits, unsigned count, double wanted) {
    uint32_t value = (uint32_t)fmin(fmax(round(wanted), 0), (1U << count) - 1);
    for (unsigned i = 0; i < count; i++, bits->position++) {
        bits->bytes[bits->position / 8] |= (uint8_t)((value >> i & 1) << bits->position % 8);
    }
}

static void restore_rotation(const float *three, size_t omitted, float *rotation) {
    float rest = 1 - three[0] * three[0] - three[1] * three[1] - three[2] * three[2];
    for (size_t k = 0; k < 4; k++) {
        rotation[k] = k == omitted ? sqrtf(fmaxf(rest, 0)) : three[k - (k > omitted)];
    }
}

/* Returns the largest component, which is left out as positive. */
static size_t shorten_rotation(const float *rotation, float *three) {
    size_t omitted = 0;
    for (size_t k = 1; k < 4; k++) {
        omitted = fabsf(rotation[k]) > fabsf(rotation[omitted]) ? k : omitted;
    }
    for (size_t k = 0; k < 3; k++) {
        three[k] = rotation[k + (k >= omitted)] * (rotation[omitted] < 0 ? -1.0F : 1.0F);
    }
    return omitted;
}

static double translation_step(bool is_long) {
    return is_long ? 8388608.0 / 33554431 : 128.0 / 511;
}

static void take_packed_key(ObCursor *cursor, int32_t version, unsigned header, CalKey *key) {
    bool moves = header & HAS_TRANSLATION;
    bool is_long = header & LONG_RANGE;
    Bits bits = {ob_take(cursor, moves, is_long ? 10 : 4, "a key").at, 0};
    for (size_t k = 0; moves && k < 3; k++) {
        double size = take_bits(&bits, is_long ? 25 : 9) * translation_step(is_long);
        key->transform.translation[k] = (float)(take_bits(&bits, 1) ? -size : size);
    }
    bits = (Bits){ob_take(cursor, 1, 6, "a key").at, 0};
    size_t omitted = take_bits(&bits, 2);
    float three[3];
    for (size_t k = 0; k < 3; k++) {
        float sign = take_bits(&bits, 1) ? -1.0F : 1.0F;
        three[k] = sign * (float)take_bits(&bits, 11) / 2047;
    }
    restore_rotation(three, omitted, key->transform.rotation);
    key->time = (float)take_bits(&bits, 10) / PACKED_RATE;
    if (version == 917 && moves) {
        memcpy(key->transform.translation, ob_take(cursor, 1, 12, "a key").at, 12);
    }
    if (version == 916 || version == 917) {
        memcpy(key->transform.rotation, ob_take(cursor, 1, 16, "a key").at, 16);
    }
}

void cal_take_packed(ObCursor *cursor, int32_t version, CalPiece *track) {
    const uint8_t *head = ob_take(cursor, 1, 4, "a track").at;
    unsigned header = ob_load_u16(head);
    track->id = (int32_t)(header & BONE_MASK);
    CalKey key = {.transform.translation = {CAL_AT_REST, CAL_AT_REST, CAL_AT_REST}};
    for (size_t i = 0; i < ob_load_u16(head + 2); i++) {
        take_packed_key(cursor, version, i == 0 || header & VARIES ? header : 0, &key);
        OB_PUSH(cursor->job, track->keys, key);
    }
}

void cal_put_packed(ObBuffer *out, const CalPart *part, const CalPiece *track) {
    CalKeys keys = track->keys;
    if (track->id > BONE_MASK || keys.count > UINT16_MAX ||
        (keys.count > 0 && keys.at[keys.count - 1].time * PACKED_RATE > LAST_FRAME + 0.5)) {
        ob_fail(out->job, OB_CANT_HOLD,
                "%s: packed tracks hold 34 seconds and 8,192 bones; use version 700", part->file);
    }
    ob_warn(out->job, "keys-rounded", "%s: packing rounds the keys of bone %d to 1/30 s%s",
            part->file, track->id, part->layout.version == 917 ? "" : " and a quarter of a unit");
    ob_put_u16(out, (uint16_t)(track->id | HAS_TRANSLATION | LONG_RANGE | VARIES));
    ob_put_u16(out, (uint16_t)keys.count);
    for (const CalKey *key = keys.at; key < keys.at + keys.count; key++) {
        Bits bits = {ob_extend(out, 16), 0};
        for (size_t k = 0; k < 3; k++) {
            put_bits(&bits, 25, fabsf(key->transform.translation[k]) / translation_step(true));
            put_bits(&bits, 1, key->transform.translation[k] < 0);
        }
        float three[3];
        bits.position = 80;
        put_bits(&bits, 2, (double)shorten_rotation(key->transform.rotation, three));
        for (size_t k = 0; k < 3; k++) {
            put_bits(&bits, 1, three[k] < 0);
            put_bits(&bits, 11, fabsf(three[k]) * 2047);
        }
        put_bits(&bits, 10, key->time * PACKED_RATE);
        int32_t version = part->layout.version;
        ob_put(out, key->transform.translation, version == 917 ? 12 : 0);
        ob_put(out, key->transform.rotation, version == 916 || version == 917 ? 16 : 0);
    }
}

void cal_take_quantised(ObCursor *cursor, float duration, CalPiece *track) {
    float range[2][3];
    memcpy(range, ob_take(cursor, 1, sizeof range, "a track's range").at, sizeof range);
    for (CalKey *key = track->keys.at; key < track->keys.at + track->keys.count; key++) {
        Bits bits = {ob_take(cursor, 1, 12, "a key").at, 0};
        key->time = (float)take_bits(&bits, 16) / UINT16_MAX * duration;
        float three[3];
        size_t omitted = 0;
        for (size_t k = 0; k < 3; k++) {
            key->transform.translation[k] =
                range[0][k] + (float)take_bits(&bits, quantised_bits[k]) * range[1][k];
            int value = ob_load_i16(bits.bytes + 6 + 2 * k);
            int low = k > 0 ? value & 1 : 0;
            omitted = 2 * omitted + (size_t)low;
            three[k] = (float)((value - low) / quantised_unit);
        }
        restore_rotation(three, omitted, key->transform.rotation);
    }
}

void cal_put_quantised(ObBuffer *out, float duration, const CalPiece *track) {
    float range[2][3] = {0};
    for (size_t k = 0; track->keys.count > 0 && k < 3; k++) {
        float low = INFINITY;
        float high = -INFINITY;
        for (size_t i = 0; i < track->keys.count; i++) {
            low = fminf(low, track->keys.at[i].transform.translation[k]);
            high = fmaxf(high, track->keys.at[i].transform.translation[k]);
        }
        range[0][k] = low;
        range[1][k] = (high - low) / (float)((1U << quantised_bits[k]) - 1);
    }
    ob_put(out, range, sizeof range);
    for (const CalKey *key = track->keys.at; key < track->keys.at + track->keys.count; key++) {
        Bits bits = {ob_extend(out, 6), 0};
        put_bits(&bits, 16, key->time / duration * UINT16_MAX);
        for (size_t k = 0; k < 3; k++) {
            float offset = key->transform.translation[k] - range[0][k];
            put_bits(&bits, quantised_bits[k], range[1][k] > 0 ? offset / range[1][k] : 0);
        }
        float three[3];
        size_t omitted = shorten_rotation(key->transform.rotation, three);
        for (size_t k = 0; k < 3; k++) {
            int value = (int)fmin(fmax(round(three[k] * quantised_unit), -32767), 32767);
            ob_put_u16(out,
                       (uint16_t)(k > 0 ? (value & ~1) | (int)(omitted >> (2 - k) & 1) : value));
        }
    }
}
