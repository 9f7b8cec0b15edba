#include "anim/decompose.h"

#include "anim/sample.h"
#include "base/vectors.h"

/* Splits a matrix into translation, rotation and scale. Returns whether it also shears, which no
 * node can. */
static bool decompose(mat4 matrix, float *translation, float *rotation, float *scale) {
    glm_vec3_copy(matrix[3], translation);
    float sign = glm_mat4_det(matrix) < 0 ? -1 : 1;
    mat3 axes;
    bool sound = true;
    for (size_t axis = 0; axis < 3; axis++) {
        scale[axis] = sign * glm_vec3_norm(matrix[axis]);
        sound = sound && fabsf(scale[axis]) > 1e-6F;
        glm_vec3_scale(matrix[axis], sound ? 1 / scale[axis] : 0, axes[axis]);
    }
    glm_mat3_quat(sound ? axes : GLM_MAT3_IDENTITY, rotation);
    glm_quat_normalize(rotation);
    return fabsf(glm_vec3_dot(axes[0], axes[1])) + fabsf(glm_vec3_dot(axes[1], axes[2])) +
               fabsf(glm_vec3_dot(axes[2], axes[0])) >
           0.01F;
}

static bool stays_at(const ObTrack *track, const float *value, float slack) {
    for (float *key = track->values.at; key < track->values.at + track->values.count;
         key += track->width) {
        double gap = track->channel == OB_ROTATION ? ob_angle_between(key, value)
                                                   : glm_vec3_distance(key, (float *)value);
        if (gap > slack) {
            return false;
        }
    }
    return true;
}

ObTracks ob_tracks_of_poses(ObJob *job, const ObNode *node, int32_t index, ObDoubles times,
                            ObFloats matrices) {
    if (times.count == 0 || matrices.count != 32 * times.count) {
        ob_fail(job, OB_BAD_ARGUMENT, "expected two matrices for each time");
    }
    ObTrack all[OB_SCALE + 1];
    for (int32_t channel = 0; channel <= OB_SCALE; channel++) {
        all[channel] = ob_empty_track((ObChannel)channel, index);
        all[channel].times = times;
        OB_NEW(job, all[channel].values, (size_t)all[channel].width * times.count);
    }
    bool shears = false;
    float reach = 0;
    for (size_t i = 0; i < times.count; i++) {
        mat4 *pair = &((mat4 *)matrices.at)[2 * i];
        mat4 local = GLM_MAT4_IDENTITY_INIT;
        /* Nothing shows below a parent that is scaled away. */
        if (fabsf(glm_mat4_det(pair[1])) > 1e-18F) {
            glm_mat4_inv(pair[1], local);
            glm_mat4_mul(local, pair[0], local);
        }
        reach = fmaxf(reach, glm_vec3_norm(pair[0][3]) + glm_vec3_norm(local[3]));
        shears |= decompose(local, &all[OB_TRANSLATION].values.at[3 * i],
                            &all[OB_ROTATION].values.at[4 * i], &all[OB_SCALE].values.at[3 * i]);
    }
    if (shears) {
        ob_warn_on(job, "shear-lost", OB_CULPRIT(NODE, node->name),
                   "\"%s\" is sheared by an uneven scale above it, which no joint can show",
                   node->name);
    }
    ob_align_signs(all[OB_ROTATION].values.at, times.count);
    const float *rest[] = {node->translation, node->rotation, node->scale};
    const float noise = 2e-5F;
    ObTracks tracks = {0};
    for (ObTrack *track = all; track <= &all[OB_SCALE]; track++) {
        float slack = noise * (track->channel == OB_TRANSLATION ? reach : 5);
        ob_validate_track(job, track, node->name);
        if (stays_at(track, track->values.at, slack)) {
            track->times.count = 1;
            track->values.count = (size_t)track->width;
        }
        if (!stays_at(track, rest[track->channel], slack)) {
            OB_PUSH(job, tracks, *track);
        }
    }
    return tracks;
}
