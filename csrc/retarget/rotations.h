/* Gives retargeting cglm's vectors and quaternions as values, and the few operations it lacks. */
#pragma once

#include "anim/sample.h"
#include "base/vectors.h"

#include <cglm/struct.h>

static const versors ob_unrotated = {.raw = {0, 0, 0, 1}};

static inline vec3s ob_vector(float x, float y, float z) {
    return (vec3s){.raw = {x, y, z}};
}

static inline vec3s ob_vector_at(const float *numbers) {
    return ob_vector(numbers[0], numbers[1], numbers[2]);
}

static inline versors ob_rotation_at(const float *numbers) {
    return (versors){.raw = {numbers[0], numbers[1], numbers[2], numbers[3]}};
}

/* Returns the vector without its height. */
static inline vec3s ob_level(vec3s vector) {
    return ob_vector(vector.x, vector.y, 0);
}

/* Returns `from` plus so many times `step`. */
static inline vec3s ob_along(vec3s from, vec3s step, float times) {
    return glms_vec3_add(from, glms_vec3_scale(step, times));
}

/* Returns the rotation that leads from `first` to `then`, when it is applied after `first`. */
static inline versors ob_rotation_from(versors first, versors then) {
    return glms_quat_mul(then, glms_quat_conjugate(first));
}

/* Returns the shortest rotation that makes one vector point as the other does. */
static inline versors ob_swing(vec3s from, vec3s to) {
    from = glms_vec3_normalize(from);
    to = glms_vec3_normalize(to);
    float cosine = glms_vec3_dot(from, to);
    /* cglm takes a quarter of a degree for no rotation, which would let a foot slide. */
    vec3s axis = glms_vec3_cross(from, to);
    return cosine < 0 ? glms_quat_from_vecs(from, to)
                      : glms_quat_normalize(glms_quat_init(axis.x, axis.y, axis.z, 1 + cosine));
}

/* Returns the rotation about Z that makes one vector head as the other does. */
static inline versors ob_yaw(vec3s from, vec3s to) {
    double angle =
        atan2((double)glms_vec3_cross(from, to).z, (double)glms_vec3_dot(ob_level(from), to));
    return glms_quatv((float)angle, GLMS_ZUP);
}

static inline versors ob_blended(versors from, versors to, float factor) {
    versors result;
    ob_slerp(from.raw, to.raw, factor, result.raw);
    return result;
}

/* Returns whether the angle between two vectors is less than so many degrees. */
static inline bool ob_within_degrees(vec3s a, vec3s b, float degrees) {
    return glms_vec3_dot(a, b) > cosf(glm_rad(degrees)) * glms_vec3_norm(a) * glms_vec3_norm(b);
}

/* Returns the axis of space that a vector lies nearest to, with its sign. */
static inline vec3s ob_nearest_axis(vec3s vector) {
    size_t longest = 0;
    for (size_t axis = 1; axis < 3; axis++) {
        longest = fabsf(vector.raw[axis]) > fabsf(vector.raw[longest]) ? axis : longest;
    }
    vec3s found = {0};
    found.raw[longest] = vector.raw[longest] < 0 ? -1 : 1;
    return found;
}
