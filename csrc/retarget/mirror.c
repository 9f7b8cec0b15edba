#include "retarget/mirror.h"

#include "retarget/symmetry.h"

/* The mirror image of a node's twin differs from the node by the way that its axes were laid. That
 * *offset* is applied after the mirrored rotation, and is none in most games' skeletons. */
typedef struct {
    const ObSkeleton *skeleton;
    versors *offsets;
} Mirror;

static versors mirrored_rotation(versors rotation, vec3s left) {
    vec3s axis = glms_vec3_negate(ob_mirrored(ob_vector_at(rotation.raw), left));
    return (versors){.raw = {axis.x, axis.y, axis.z, rotation.w}};
}

/* Returns the way from a node to its only child that has a twin, in the model's space. */
static vec3s bone_of(const ObSkeleton *skeleton, int32_t node) {
    vec3s way = {0};
    int32_t count = 0;
    for (int32_t i = node + 1; i < skeleton->count; i++) {
        if (ob_parent_of(skeleton, i) == node && skeleton->twins[i] != OB_NONE) {
            way = glms_vec3_sub(skeleton->places[i], skeleton->places[node]);
            count++;
        }
    }
    return count == 1 ? way : GLMS_VEC3_ZERO;
}

/* Where the two sides rest in different poses, a bone is first swung to its twin's. */
static versors offset_of(const ObSkeleton *skeleton, int32_t node) {
    int32_t twin = skeleton->twins[node];
    vec3s own = bone_of(skeleton, node);
    vec3s other = ob_mirrored(bone_of(skeleton, twin), skeleton->left);
    bool is_posed = twin != node && !ob_within_degrees(own, other, 10);
    versors rest =
        glms_quat_mul(is_posed ? ob_swing(own, other) : ob_unrotated, skeleton->rotations[node]);
    versors image = mirrored_rotation(skeleton->rotations[twin], skeleton->left);
    versors offset = glms_quat_mul(glms_quat_conjugate(image), rest);
    return ob_angle_between(offset.raw, ob_unrotated.raw) < 1e-5 ? ob_unrotated : offset;
}

static versors back_from_parent(const Mirror *mirror, int32_t node) {
    int32_t parent = ob_parent_of(mirror->skeleton, node);
    return parent == OB_NONE ? ob_unrotated : glms_quat_conjugate(mirror->offsets[parent]);
}

static void mirror_rotations(const Mirror *mirror, ObTrack *track) {
    versors before = back_from_parent(mirror, track->target);
    for (size_t i = 0; i < track->values.count; i += 4) {
        float *key = &track->values.at[i];
        versors image = mirrored_rotation(ob_rotation_at(key), mirror->skeleton->left);
        versors rotation =
            glms_quat_mul(glms_quat_mul(before, image), mirror->offsets[track->target]);
        glm_vec4_adds(rotation.raw, 0, key); /* Adding 0 takes the sign off a zero. */
    }
}

/* A node keeps its own place at rest, so that limbs of different lengths stay so. */
static void mirror_translations(const Mirror *mirror, ObTrack *track) {
    const ObSkeleton *skeleton = mirror->skeleton;
    const ObNode *nodes = skeleton->model->nodes.at;
    versors before = back_from_parent(mirror, track->target);
    vec3s twins_rest = ob_vector_at(nodes[skeleton->twins[track->target]].translation);
    vec3s rest = ob_vector_at(nodes[track->target].translation);
    vec3s shift =
        glms_vec3_sub(rest, glms_quat_rotatev(before, ob_mirrored(twins_rest, skeleton->left)));
    /* Without so small a shift, mirroring twice rounds nothing. */
    shift = glms_vec3_norm(shift) < 2e-3F * glms_vec3_norm(rest) ? GLMS_VEC3_ZERO : shift;
    for (size_t i = 0; i < track->values.count; i += 3) {
        float *key = &track->values.at[i];
        vec3s image = glms_quat_rotatev(before, ob_mirrored(ob_vector_at(key), skeleton->left));
        bool is_handle = i % ob_key_size(track) != 0;
        glm_vec3_add(image.raw, (is_handle ? GLMS_VEC3_ZERO : shift).raw, key);
    }
}

/* A scale goes to those of the node's axes that lie along its twin's. */
static void mirror_scales(const Mirror *mirror, ObTrack *track) {
    for (size_t i = 0; i < track->values.count; i += 3) {
        vec3s old = ob_vector_at(&track->values.at[i]);
        for (size_t axis = 0; axis < 3; axis++) {
            vec3s own = {0};
            own.raw[axis] = 1;
            vec3s theirs = ob_mirrored(glms_quat_rotatev(mirror->offsets[track->target], own),
                                       mirror->skeleton->left);
            track->values.at[i + axis] = glms_vec3_dot(old, glms_vec3_abs(ob_nearest_axis(theirs)));
        }
    }
}

/* Returns the morph target whose name has the other side, or else the track's own. */
static int32_t other_frame(ObJob *job, const ObModel *model, const ObTrack *track) {
    ObFrames frames = model->meshes.at[track->target].frames;
    const char *wanted = ob_other_side(job, frames.at[track->frame].name);
    bool has_side = strcmp(wanted, frames.at[track->frame].name) != 0;
    for (size_t i = 0; has_side && i < frames.count; i++) {
        if (strcmp(frames.at[i].name, wanted) == 0) {
            return (int32_t)i;
        }
    }
    return track->frame;
}

ObClip ob_mirrored_clip(ObJob *job, const ObSkeleton *skeleton, const ObClip *clip) {
    Mirror mirror = {skeleton, ob_scratch(job, (size_t)skeleton->count, sizeof(versors))};
    for (int32_t i = 0; i < skeleton->count; i++) {
        mirror.offsets[i] = skeleton->twins[i] == OB_NONE ? ob_unrotated : offset_of(skeleton, i);
    }
    ObClip image = *clip;
    image.inherited = "";
    OB_UNSHARE(job, image.tracks);
    for (size_t i = 0; i < image.tracks.count; i++) {
        static void (*const by_channel[])(const Mirror *, ObTrack *) = {
            mirror_translations, mirror_rotations, mirror_scales};
        ObTrack *track = &image.tracks.at[i];
        if (track->channel == OB_WEIGHT) {
            track->frame = other_frame(job, skeleton->model, track);
        } else if (track->channel <= OB_SCALE && skeleton->twins[track->target] != OB_NONE) {
            track->target = skeleton->twins[track->target];
            OB_UNSHARE(job, track->values);
            by_channel[track->channel](&mirror, track);
        }
    }
    OB_UNSHARE(job, image.events);
    for (size_t i = 0; i < image.events.count; i++) {
        image.events.at[i].name = ob_other_side(job, image.events.at[i].name);
    }
    return image;
}
