#include "anim/fcurves/curves.h"
#include "base/vectors.h"

/* A rotation changes space as before * rotation * after. */
typedef struct {
    ObBone bone;
    versor before, after;
    bool back;
} Change;

static Change change_for(ObBone bone, bool back) {
    Change change = {.bone = bone, .back = back};
    glm_quat_mul(bone.rotation, bone.twist, change.before);
    glm_quat_copy(bone.twist, change.after);
    float *inverted = back ? change.after : change.before;
    glm_quat_conjugate(inverted, inverted);
    return change;
}

static void move_offset(Change *change, float *offset, bool is_handle) {
    vec3 origin;
    glm_vec3_scale(change->bone.translation, is_handle ? 0 : 1, origin);
    if (change->back) {
        glm_quat_rotatev(change->before, offset, offset);
        glm_vec3_divs(offset, change->bone.unit, offset);
        glm_vec3_add(offset, origin, offset);
    } else {
        glm_vec3_sub(offset, origin, offset);
        glm_vec3_scale(offset, change->bone.unit, offset);
        glm_quat_rotatev(change->before, offset, offset);
    }
}

ObTrack ob_track_for_bone(ObJob *job, const ObTrack *track, const ObBoneSpaces *spaces, bool back) {
    ObTrack moved = *track;
    if (track->channel > OB_SCALE) {
        return moved;
    }
    if (!ob_in_range(track->target, spaces->bones.count)) {
        ob_fail(job, OB_BAD_ARGUMENT, "node %d has no bone", track->target);
    }
    ObBone bone = spaces->bones.at[track->target];
    Change change = change_for(bone, back);
    OB_UNSHARE(job, moved.values);
    for (size_t i = 0; i < moved.values.count; i += (size_t)track->width) {
        float *value = &moved.values.at[i];
        if (track->channel == OB_TRANSLATION) {
            move_offset(&change, value, i % ob_key_size(track) != 0);
        } else if (track->channel == OB_SCALE) {
            glm_vec3_scale(value, back ? bone.scale : 1 / bone.scale, value);
        } else {
            versor rotated;
            glm_quat_mul(change.before, value, rotated);
            glm_quat_mul(rotated, change.after, value);
        }
    }
    return moved;
}
