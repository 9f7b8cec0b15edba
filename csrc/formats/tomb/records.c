#include "formats/tomb/records.h"

#include "base/numbers.h"
#include "base/vectors.h"

enum { CONDITION_SHIFT = 14, NUMBER_MASK = (1 << CONDITION_SHIFT) - 1 };

int32_t tomb_round(double value, int32_t least, int32_t most) {
    return (int32_t)round(value > least ? OB_MIN(value, most) : least);
}

void tomb_swap_axes(const float *from, float *to) {
    glm_vec3_copy((vec3){0 - from[0], 0 - from[2], 0 - from[1]}, to);
}

TombBox tomb_swapped_box(TombBox box) {
    TombBox swapped;
    tomb_swap_axes(box.high, swapped.low);
    tomb_swap_axes(box.low, swapped.high);
    return swapped;
}

TombBox tomb_box_around(ObFloats positions) {
    TombBox box = {0};
    for (size_t i = 0; i < positions.count; i += 3) {
        float *point = &positions.at[i];
        glm_vec3_minv(i == 0 ? point : box.low, point, box.low);
        glm_vec3_maxv(i == 0 ? point : box.high, point, box.high);
    }
    return box;
}

float tomb_in_reach(ObJob *job, double number) {
    if (!(fabs(number) <= TOMB_FARTHEST)) {
        ob_fail(job, OB_CANT_HOLD, "a position or speed of %g passes the limit of a billion units",
                number);
    }
    return (float)number;
}

void tomb_flip_point(float *point) {
    point[1] = -point[1];
}

void tomb_flip_angles(float *degrees) {
    degrees[0] = -degrees[0];
    degrees[2] = -degrees[2];
}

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

bool tomb_put_if_kept(ObBuffer *out, TombSource source) {
    ob_put(out, source.bytes.at, source.changed ? 0 : source.bytes.count);
    return tomb_is_kept(source);
}

void tomb_add_face(ObJob *job, TombMesh *mesh, TombFace face, size_t offset) {
    for (int32_t i = 0; i < face.count; i++) {
        if (!ob_in_range(face.vertices[i], mesh->positions.count / 3)) {
            ob_warn(job, "byte %zu: a face has a vertex that does not exist, and is not shown",
                    offset);
            return;
        }
    }
    OB_PUSH(job, mesh->faces, face);
}

void tomb_report_untextured(ObJob *job, const TombMesh *mesh, size_t offset) {
    size_t bare = 0;
    for (size_t i = 0; i < mesh->faces.count; i++) {
        bare += mesh->faces.at[i].image == OB_NONE;
    }
    if (bare > 0) {
        ob_warn(job, "byte %zu: %zu faces of a mesh have a texture that does not exist", offset,
                bare);
    }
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

void tomb_follow_operations(ObJob *job, TombObject *object) {
    int32_t *stack = ob_scratch(job, object->bones.count, sizeof *stack);
    size_t depth = 0;
    for (size_t i = 0; i < object->bones.count; i++) {
        TombBone *bone = &object->bones.at[i];
        bone->parent = (int32_t)i - 1;
        if (i > 0 && (bone->operation & TOMB_POP)) {
            if (depth == 0) {
                ob_warn(job,
                        "mesh %zu of moveable %d pops an empty stack, so it is shown on the root",
                        i, object->slot);
            }
            bone->parent = depth > 0 ? stack[--depth] : 0;
        }
        if (i > 0 && (bone->operation & TOMB_PUSH)) {
            stack[depth++] = bone->parent;
        }
    }
}

void tomb_find_operations(ObJob *job, TombObject *object) {
    bool *has_later_child = ob_scratch(job, object->bones.count, sizeof *has_later_child);
    for (size_t i = object->bones.count; i-- > 1;) {
        TombBone *bone = &object->bones.at[i];
        bone->operation = (bone->parent != (int32_t)i - 1 ? TOMB_POP : 0) |
                          (has_later_child[bone->parent] ? TOMB_PUSH : 0);
        has_later_child[bone->parent] = true;
    }
}

void tomb_key_magenta(ObImage *image) {
    for (uint8_t *pixel = image->pixels.at; pixel < image->pixels.at + image->pixels.count;
         pixel += 4) {
        pixel[3] = pixel[0] == 255 && pixel[1] == 0 && pixel[2] == 255 ? 0 : pixel[3];
    }
}

void tomb_note_extra(ObJob *job, TombWad *wad, const char *what) {
    for (size_t i = 0; i < wad->extras.count; i++) {
        if (strcmp(wad->extras.at[i], what) == 0) {
            return;
        }
    }
    OB_PUSH(job, wad->extras, what);
}

void tomb_add_standalone_animation(ObJob *job, TombWad *wad, TombAnimation animation) {
    TombObject object = {.slot = OB_NONE};
    size_t count = 1;
    for (size_t i = 0; i < animation.keys.count; i++) {
        count = OB_MAX(count, animation.keys.at[i].angles.count);
    }
    OB_NEW(job, object.bones, count);
    object.bones.at[0].parent = OB_NONE;
    OB_PUSH(job, object.animations, animation);
    OB_PUSH(job, wad->objects, object);
}
