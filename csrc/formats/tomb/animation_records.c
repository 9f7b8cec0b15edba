#include "formats/tomb/animation_records.h"

#include <math.h>

#include "base/numbers.h"

enum { CONDITION_SHIFT = 14, NUMBER_MASK = (1 << CONDITION_SHIFT) - 1 };

void tomb_stored_angles(const TombAngle *angle, float *degrees) {
    memcpy(degrees, angle->degrees, sizeof angle->degrees);
    tomb_flip_angles(degrees);
    for (size_t axis = 0; axis < 3; axis++) {
        degrees[axis] += degrees[axis] < 0 ? 360 : 0;
    }
}

static const float straight_curve[TOMB_CURVE_NUMBERS] = {0, 0, 1, 1, 0, 0, 1, 1};

const float *tomb_curve_of(const TombBlend *blend) {
    return blend->curved ? blend->points : straight_curve;
}

static bool same_curve(const float *a, const float *b) {
    bool same = true;
    for (size_t i = 0; i < TOMB_CURVE_NUMBERS; i++) {
        same = same && a[i] == b[i];
    }
    return same;
}

void tomb_set_curve_point(TombBlend *blend, size_t index, const float *point) {
    memmove(blend->points, tomb_curve_of(blend), sizeof blend->points);
    memcpy(&blend->points[2 * index], point, 2 * sizeof *point);
    blend->curved = !same_curve(blend->points, straight_curve);
}

bool tomb_same_blend(const TombBlend *a, const TombBlend *b) {
    return a->frames == b->frames && same_curve(tomb_curve_of(a), tomb_curve_of(b));
}

bool tomb_keeps_keys(const TombAnimation *animation) {
    const TombAnimation *before = animation->before;
    bool same = before && before->keys.count == animation->keys.count;
    for (size_t i = 0; same && i < animation->keys.count; i++) {
        same = tomb_is_kept_as(animation->keys.at[i].source, before->keys.at[i].source);
    }
    return same;
}

void tomb_unpack_condition(TombCommand *command) {
    int32_t bits = (uint16_t)command->operands[1] >> CONDITION_SHIFT;
    if (tomb_has_condition(command->operation) && command->operands[2] == 0) {
        command->operands[1] &= NUMBER_MASK;
        command->operands[2] = bits == 3 ? TOMB_BOTH_BITS : bits;
    }
}

void tomb_pack_condition(ObJob *job, TombCommand *command) {
    int32_t number = command->operands[1];
    int32_t condition = command->operands[2];
    if (!ob_in_range(number, NUMBER_MASK + 1)) {
        ob_fail(job, OB_CANT_HOLD, "a command has the number %d, but the format holds 0 to %d",
                number, NUMBER_MASK);
    }
    if (condition != TOMB_BOTH_BITS && !ob_in_range(condition, 3)) {
        ob_warn(job, "sound-condition-lost",
                "the format lacks the condition of sound %d, which now always plays", number);
        condition = 0;
    }
    command->operands[2] = 0;
    command->operands[1] =
        (int16_t)(number | (condition == TOMB_BOTH_BITS ? 3 : condition) << CONDITION_SHIFT);
}

static double ticks_of_keys(const TombAnimation *animation) {
    return fmax((double)animation->keys.count - 1, 1) * OB_MAX(animation->rate, 1);
}

void tomb_set_velocities(TombAnimation *animation, const float *velocities) {
    for (size_t i = 0; i < TOMB_MOTIONS; i += 2) {
        bool sound = isfinite(velocities[i]) && isfinite(velocities[i + 1]);
        animation->motion[i] = sound ? velocities[i] : 0;
        animation->motion[i + 1] =
            sound ? ((double)velocities[i + 1] - velocities[i]) / ticks_of_keys(animation) : 0;
    }
}

void tomb_get_velocities(const TombAnimation *animation, float *velocities) {
    const double *motion = animation->motion;
    for (size_t i = 0; i < TOMB_MOTIONS; i += 2) {
        velocities[i] = ob_to_float(motion[i]);
        velocities[i + 1] = ob_to_float(motion[i] + motion[i + 1] * ticks_of_keys(animation));
    }
}

bool tomb_keeps_velocities(const TombAnimation *animation) {
    const TombAnimation *before = animation->before;
    return before && ticks_of_keys(animation) == ticks_of_keys(before) &&
           ob_same_bytes(animation->motion, before->motion, sizeof before->motion);
}
