#include "retarget/usual_pose.h"

#include "anim/edit.h"
#include "retarget/skeleton.h"

enum { CHANNELS = OB_SCALE + 1 };

/* Each channel of each node has the first key of every clip that keys it. */
typedef struct {
    const float *keys[OB_TELLING_CLIPS];
    size_t count;
} Starts;

static size_t telling_count(const ObModel *model) {
    return OB_MIN(model->clips.count, OB_TELLING_CLIPS);
}

static Starts *starts_of(ObJob *job, const ObModel *model) {
    Starts *all = ob_scratch(job, model->nodes.count, CHANNELS * sizeof *all);
    for (size_t i = 0; i < telling_count(model); i++) {
        ObTracks tracks = model->clips.at[i].tracks;
        for (size_t k = 0; k < tracks.count; k++) {
            const ObTrack *track = &tracks.at[k];
            Starts *own =
                track->channel <= OB_SCALE ? &all[CHANNELS * track->target + track->channel] : NULL;
            if (own && own->count < OB_TELLING_CLIPS) {
                own->keys[own->count++] = track->values.at;
            }
        }
    }
    return all;
}

/* Returns the nearest rotation that takes axes to axes. */
static versors in_quarters(versors rotation) {
    mat4 axes = GLM_MAT4_IDENTITY_INIT;
    for (size_t axis = 0; axis < 3; axis++) {
        vec3s turned = ob_nearest_axis(glms_quat_rotatev(rotation, ob_vector_at(axes[axis])));
        glm_vec3_copy(turned.raw, axes[axis]);
    }
    return ob_rotation_in(axes);
}

/* Returns whether it has changed the node. */
static bool settle_rotation(ObNode *node, const Starts *starts, size_t clip_count) {
    versors rest = glms_quat_normalize(ob_rotation_at(node->rotation));
    for (size_t i = 0; i < starts->count; i++) {
        versors turn = in_quarters(ob_rotation_from(rest, ob_rotation_at(starts->keys[i])));
        versors guess = glms_quat_mul(turn, rest);
        size_t votes = 0;
        for (size_t k = 0; k < starts->count; k++) {
            votes += ob_angle_between(guess.raw, starts->keys[k]) < glm_rad(44);
        }
        if (votes >= 2 && 5 * votes > 3 * clip_count && fabsf(turn.w) < 0.9F) {
            glm_quat_copy(guess.raw, node->rotation);
            return true;
        }
    }
    return false;
}

ObModel ob_as_usually_shown(ObJob *job, const ObModel *model, bool trusts_rest) {
    ObModel usual = *model;
    OB_UNSHARE(job, usual.nodes);
    const Starts *starts = starts_of(job, model);
    for (size_t i = 0; i < usual.nodes.count; i++) {
        ObNode *node = &usual.nodes.at[i];
        bool is_turned =
            settle_rotation(node, &starts[CHANNELS * i + OB_ROTATION], telling_count(model));
        trusts_rest &= !is_turned || node->parent != OB_NONE;
    }
    return trusts_rest ? *model : usual;
}

static const float *middle_scale(const Starts *starts) {
    for (size_t i = 0; i < starts->count; i++) {
        size_t smaller = 0;
        size_t larger = 0;
        for (size_t k = 0; k < starts->count; k++) {
            smaller += *starts->keys[k] < *starts->keys[i];
            larger += *starts->keys[k] > *starts->keys[i];
        }
        if (2 * OB_MAX(smaller, larger) <= starts->count) {
            return starts->keys[i];
        }
    }
    return starts->keys[0];
}

void ob_hold_usual_pose(ObJob *job, const ObModel *usual, ObClip *clip) {
    Starts *starts = starts_of(job, usual);
    for (size_t i = 0; i < clip->tracks.count; i++) {
        starts[CHANNELS * clip->tracks.at[i].target + clip->tracks.at[i].channel].count = 0;
    }
    size_t keyed = 0;
    for (size_t i = 0; i < telling_count(usual); i++) {
        keyed += usual->clips.at[i].tracks.count > 0;
    }
    for (size_t i = 0; i < CHANNELS * usual->nodes.count; i++) {
        if (2 * starts[i].count > keyed) {
            const ObNode *node = &usual->nodes.at[i / CHANNELS];
            const float *values[] = {node->translation, node->rotation, middle_scale(&starts[i])};
            ObTrack track = ob_empty_track((ObChannel)(i % CHANNELS), (int32_t)(i / CHANNELS));
            ob_append_key(job, &track, 0, values[i % CHANNELS]);
            OB_PUSH(job, clip->tracks, track);
        }
    }
}
