/* Works on the poses of joints in double precision, since a file has up to ten decimals. */
#pragma once

#include "anim/rotations.h"
#include "base/numbers.h"
#include "base/vectors.h"
#include "formats/quake/md5/records.h"

typedef struct {
    double position[3], rotation[4];
} Md5Pose;

#define MD5_NO_POSE ((Md5Pose){.rotation = {0, 0, 0, 1}})

static inline void md5_normalise(double *rotation) {
    double length = sqrt(rotation[0] * rotation[0] + rotation[1] * rotation[1] +
                         rotation[2] * rotation[2] + rotation[3] * rotation[3]);
    for (size_t i = 0; i < 4; i++) {
        rotation[i] = length > 0 ? rotation[i] / length : i == 3;
    }
}

static inline Md5Pose md5_pose_of(const float *position, const float *rotation) {
    Md5Pose pose = {{position[0], position[1], position[2]},
                    {rotation[0], rotation[1], rotation[2], rotation[3]}};
    md5_normalise(pose.rotation);
    return pose;
}

/* Returns the pose that a file's six numbers stand for. The quaternion's w is not below 0. */
static inline Md5Pose md5_unpacked(const double *numbers) {
    const double *part = numbers + 3;
    double square = part[0] * part[0] + part[1] * part[1] + part[2] * part[2];
    Md5Pose pose = {{numbers[0], numbers[1], numbers[2]},
                    {0 - part[0], 0 - part[1], 0 - part[2], sqrt(fmax(0, 1 - square))}};
    md5_normalise(pose.rotation);
    return pose;
}

/* Computes the numbers to write. Near a half turn w depends on more digits than a float has. */
static inline void md5_pack(Md5Pose pose, double *numbers) {
    const double small_w = 0.25;
    for (size_t i = 0; i < 3; i++) {
        double part = pose.rotation[3] > 0 ? 0 - pose.rotation[i] : pose.rotation[i];
        numbers[i] = ob_to_float(pose.position[i]);
        numbers[3 + i] = fabs(pose.rotation[3]) < small_w ? part : (float)part;
    }
}

/* Rotates a vector, or rotates it back if `sign` is -1. */
static inline void md5_rotate(const double *rotation, double sign, const double *vector,
                              double *result) {
    double twice[3];
    for (size_t i = 0; i < 3; i++) {
        size_t j = (i + 1) % 3;
        size_t k = (i + 2) % 3;
        twice[i] = 2 * sign * (rotation[j] * vector[k] - rotation[k] * vector[j]);
    }
    for (size_t i = 0; i < 3; i++) {
        size_t j = (i + 1) % 3;
        size_t k = (i + 2) % 3;
        result[i] = vector[i] + rotation[3] * twice[i] +
                    sign * (rotation[j] * twice[k] - rotation[k] * twice[j]);
    }
}

/* These take a point out of a pose's space, and into it. */
static inline void md5_place_point(const Md5Pose *pose, const double *point, double *result) {
    md5_rotate(pose->rotation, 1, point, result);
    for (size_t i = 0; i < 3; i++) {
        result[i] += pose->position[i];
    }
}

static inline void md5_point_within(const Md5Pose *pose, const double *point, double *result) {
    for (size_t i = 0; i < 3; i++) {
        result[i] = point[i] - pose->position[i];
    }
    md5_rotate(pose->rotation, -1, result, result);
}

/* These do the same with a child's pose. */
static inline Md5Pose md5_placed(const Md5Pose *parent, Md5Pose child) {
    Md5Pose pose;
    md5_place_point(parent, child.position, pose.position);
    ob_compose(parent->rotation, 1, child.rotation, pose.rotation);
    return pose;
}

static inline Md5Pose md5_within(const Md5Pose *parent, Md5Pose child) {
    Md5Pose pose;
    md5_point_within(parent, child.position, pose.position);
    ob_compose(parent->rotation, -1, child.rotation, pose.rotation);
    return pose;
}

static inline void md5_store_floats(const double *numbers, size_t count, float *floats) {
    for (size_t i = 0; i < count; i++) {
        floats[i] = ob_to_float(numbers[i]);
    }
}

/* These return whether two values differ by no more than an editor's rounding. A number is rounded
 * in proportion to `size`. */
static inline bool md5_is_near(double a, double b, double size) {
    return fabs(a - b) <= 1e-6 * fmax(size, 1);
}

static inline bool md5_same_rotation(const double *a, const double *b) {
    double step[4];
    ob_compose(a, -1, b, step);
    return ob_length(step) <= 2e-6;
}

/* Replaces those of a file's six numbers that no longer give the pose. Returns a flag for each. */
static inline int32_t md5_update_pose(double *numbers, Md5Pose pose) {
    Md5Pose old = md5_unpacked(numbers);
    double packed[MD5_POSE];
    md5_pack(pose, packed);
    int32_t changed = md5_same_rotation(old.rotation, pose.rotation) ? 0 : MD5_ROTATES;
    for (int32_t i = 0; i < MD5_POSE; i++) {
        if (i < 3 && !md5_is_near(old.position[i], pose.position[i], ob_length(old.position))) {
            changed |= 1 << i;
        }
        changed &= ~((numbers[i] == packed[i]) << i);
        numbers[i] = changed >> i & 1 ? packed[i] : numbers[i];
    }
    return changed;
}
