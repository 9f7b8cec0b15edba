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
        ob_warn(job, "the format lacks the condition of sound %d, which now always plays", number);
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
