/* Converts the records that a .wad and a .trw share. */
#include <math.h>

#include "formats/tomb/wad.h"

_Static_assert(sizeof(WadSample) == 8 && sizeof(WadAnimation) == 40 && sizeof(WadMoveable) == 18 &&
                   sizeof(WadStatic) == 32,
               "records are copied as they are stored");

const uint8_t wad_item_sizes[TOMB_SECTIONS] = {8, 1, 4, 2, 40, 6, 8, 2, 4, 2, 18, 32};

const char *const wad_section_names[TOMB_SECTIONS] = {
    "texture samples", "texture pixels", "mesh pointers", "mesh data",
    "animations",      "state changes",  "dispatches",    "commands",
    "mesh trees",      "keys",           "moveables",     "statics"};

size_t wad_item_size(const WadDialect *dialect, WadSection section) {
    size_t size = wad_item_sizes[section];
    if (section == WAD_ANIMATIONS && dialect->has_short_animations) {
        return size - 2 * sizeof(int32_t);
    }
    return section == WAD_MOVEABLES && dialect->has_padded_moveables ? size + 2 : size;
}

int16_t wad_short(ObJob *job, double value, const char *what, const char *name) {
    if (!(round(value) >= INT16_MIN && round(value) <= INT16_MAX)) {
        ob_fail(job, OB_CANT_HOLD,
                "%s of %s is %g, but the format holds -32768 to 32767; check the units", what, name,
                value);
    }
    return (int16_t)round(value);
}

TombBox wad_load_box(const uint8_t *bytes) {
    TombBox box;
    for (size_t axis = 0; axis < 3; axis++) {
        box.low[axis] = ob_load_i16(&bytes[4 * axis]);
        box.high[axis] = ob_load_i16(&bytes[4 * axis + 2]);
    }
    return box;
}

void wad_store_box(TombBox box, int16_t *numbers) {
    for (size_t axis = 0; axis < 3; axis++) {
        numbers[2 * axis] = (int16_t)tomb_round(box.low[axis], INT16_MIN, INT16_MAX);
        numbers[2 * axis + 1] = (int16_t)tomb_round(box.high[axis], INT16_MIN, INT16_MAX);
    }
}

void wad_load_key_head(const uint8_t *bytes, TombKey *key) {
    key->box = wad_load_box(bytes);
    for (size_t axis = 0; axis < 3; axis++) {
        key->offset[axis] = ob_load_i16(&bytes[2 * (6 + axis)]);
    }
}

void wad_put_key_head(ObBuffer *out, const TombKey *key, const char *name) {
    int16_t numbers[WAD_KEY_HEAD_WORDS];
    wad_store_box(key->box, numbers);
    for (size_t axis = 0; axis < 3; axis++) {
        numbers[6 + axis] =
            wad_short(out->job, key->offset[axis], "the root's offset in a key", name);
    }
    ob_put(out, numbers, sizeof numbers);
}

void wad_load_animation(const WadAnimation *record, TombAnimation *animation) {
    animation->rate = record->rate;
    animation->state = record->state;
    animation->last_frame = (int16_t)(uint16_t)(record->last_frame - record->first_frame);
    for (size_t i = 0; i < TOMB_MOTIONS; i++) {
        animation->motion[i] = record->motion[i] / (double)TOMB_FIXED_ONE;
    }
}

void wad_store_animation(const TombAnimation *animation, WadAnimation *record) {
    record->rate = (uint8_t)animation->rate;
    record->state = (uint16_t)animation->state;
    record->last_frame = (uint16_t)(record->first_frame + animation->last_frame);
    for (size_t i = 0; i < TOMB_MOTIONS; i++) {
        record->motion[i] = tomb_round(animation->motion[i] * TOMB_FIXED_ONE, INT32_MIN, INT32_MAX);
    }
}
