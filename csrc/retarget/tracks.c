#include "retarget/tracks.h"

/* Returns a node's rotation in the model's space. */
static versors rotation_in_model(const ObBody *body, ObStance stance, int32_t node) {
    if (node == OB_NONE) {
        return ob_unrotated;
    }
    versors at_rest = glms_quat_mul(body->frame, body->skeleton->rotations[node]);
    return glms_quat_mul(glms_quat_conjugate(body->frame),
                         glms_quat_mul(stance.rotations[node], at_rest));
}

static ObTrack new_track(ObJob *job, ObChannel channel, int32_t node, ObDoubles times) {
    ObTrack track = ob_empty_track(channel, node);
    track.times = times;
    OB_NEW(job, track.values, times.count * (size_t)track.width);
    return track;
}

static ObTrack rotations_of(ObJob *job, const ObBody *body, const ObStance *stances,
                            ObDoubles times, int32_t node) {
    ObTrack track = new_track(job, OB_ROTATION, node, times);
    bool stays = true;
    for (size_t i = 0; i < times.count; i++) {
        versors above = rotation_in_model(body, stances[i], ob_parent_of(body->skeleton, node));
        versors own = rotation_in_model(body, stances[i], node);
        versors local = glms_quat_normalize(glms_quat_mul(glms_quat_conjugate(above), own));
        glm_quat_copy(local.raw, &track.values.at[4 * i]);
        stays = stays && ob_angle_between(local.raw, track.values.at) < 1e-4;
    }
    ob_align_signs(track.values.at, times.count);
    if (stays) {
        track.times.count = 1;
        track.values.count = 4;
    }
    return track;
}

/* What the node hangs on stays at rest. */
static ObTrack translations_of(ObJob *job, const ObBody *body, const ObStance *stances,
                               ObDoubles times, int32_t node, vec3s taken) {
    ObTrack track = new_track(job, OB_TRANSLATION, node, times);
    int32_t parent = ob_parent_of(body->skeleton, node);
    mat4 to_parent = GLM_MAT4_IDENTITY_INIT;
    if (parent != OB_NONE && isnormal(glm_mat4_det(body->skeleton->matrices[parent]))) {
        glm_mat4_inv(body->skeleton->matrices[parent], to_parent);
    }
    for (size_t i = 0; i < times.count; i++) {
        vec3s place =
            ob_along(stances[i].places[node], taken, -(float)i / (float)(times.count - 1));
        place = glms_quat_rotatev(glms_quat_conjugate(body->frame), place);
        ob_store_point(ob_moved_point(to_parent, place.raw), &track.values.at[3 * i]);
    }
    return track;
}

ObTracks ob_tracks_of_stances(ObJob *job, const ObTransfer *transfer, const ObStance *stances,
                              ObDoubles times, vec3s taken) {
    const ObBody *body = transfer->target;
    ObTracks tracks = {0};
    for (int32_t i = 0; i < body->skeleton->count; i++) {
        if (transfer->followers[i].moves) {
            OB_PUSH(job, tracks, translations_of(job, body, stances, times, i, taken));
        }
        if (transfer->followers[i].is_keyed) {
            OB_PUSH(job, tracks, rotations_of(job, body, stances, times, i));
        }
    }
    return tracks;
}
