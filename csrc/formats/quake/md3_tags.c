#include "formats/quake/md3_tags.h"

#include "anim/edit.h"
#include "base/text.h"

/* An axis that is this close to a length of 1, or to where it was, has only been rounded. */
static const float axis_slack = 1e-3F;
static const float place_slack = 2e-3F;
static const float largest_number = 1e6F;

void md3_place_node(const Md3Tag *tag, ObNode *node) {
    mat3 axes;
    bool is_sound = true;
    for (size_t i = 0; i < 3; i++) {
        node->translation[i] = fabsf(tag->origin[i]) <= largest_number ? tag->origin[i] : 0;
        memcpy(axes[i], tag->axes[i], sizeof axes[i]);
        float length = glm_vec3_norm(axes[i]);
        is_sound = is_sound && length >= axis_slack && length <= largest_number;
        node->scale[i] = fabsf(length - 1) <= axis_slack ? 1 : length;
        glm_vec3_normalize(axes[i]);
    }
    if (is_sound && glm_mat3_det(axes) < 0) {
        glm_vec3_negate(axes[2]);
        node->scale[2] *= -1;
    }
    if (!is_sound) {
        glm_mat3_identity(axes);
        glm_vec3_one(node->scale);
    }
    glm_mat3_quat(axes, node->rotation);
    glm_quat_normalize(node->rotation);
}

static void key_tag(ObJob *job, const Md3File *file, size_t tag, const ObTrack *frames,
                    ObClip *clip) {
    int32_t node = file->tag_nodes.at[tag];
    ObTrack tracks[] = {ob_empty_track(OB_TRANSLATION, node), ob_empty_track(OB_ROTATION, node),
                        ob_empty_track(OB_SCALE, node)};
    for (size_t i = 0; i < OB_COUNT(tracks); i++) {
        tracks[i].times = frames->times;
        OB_NEW(job, tracks[i].values, frames->times.count * (size_t)tracks[i].width);
    }
    bool is_scaled = false;
    for (size_t key = 0; key < frames->times.count; key++) {
        Md3Tag stored = md3_tag(file, (size_t)frames->values.at[key], tag);
        ObNode placed;
        md3_place_node(&stored, &placed);
        float *rotation = &tracks[OB_ROTATION].values.at[4 * key];
        bool flips = key > 0 && glm_vec4_dot(rotation - 4, placed.rotation) < 0;
        glm_vec4_scale(placed.rotation, flips ? -1 : 1, rotation);
        glm_vec3_copy(placed.translation, &tracks[OB_TRANSLATION].values.at[3 * key]);
        glm_vec3_copy(placed.scale, &tracks[OB_SCALE].values.at[3 * key]);
        is_scaled = is_scaled || !glm_vec3_eq(placed.scale, 1);
    }
    for (size_t i = 0; i < (is_scaled ? 3U : 2U); i++) {
        OB_PUSH(job, clip->tracks, tracks[i]);
    }
}

void md3_key_tags(ObJob *job, const Md3File *file, const ObTrack *frames, ObClip *clip) {
    for (size_t tag = 0; tag < file->tag_nodes.count; tag++) {
        if (file->tag_nodes.at[tag] != OB_NONE) {
            key_tag(job, file, tag, frames, clip);
        }
    }
}

const char *md3_tag_name(ObJob *job, const ObNode *node) {
    if (node->origin != OB_NONE) {
        return node->name;
    }
    if (!ob_starts_ignoring_case(node->name, "tag_")) {
        return NULL;
    }
    /* Blender numbers an object whose name another model's has already. */
    const char *dot = strrchr(node->name, '.');
    bool is_numbered = dot && strlen(dot) == 4 && strspn(dot + 1, "0123456789") == 3;
    return is_numbered ? ob_cut_text(job, node->name, (size_t)(dot - node->name)) : node->name;
}

int32_t md3_find_tag(ObJob *job, const ObModel *model, const char *name) {
    for (size_t i = 0; i < model->nodes.count; i++) {
        const char *own = md3_tag_name(job, &model->nodes.at[i]);
        if (own && strcmp(own, name) == 0) {
            return (int32_t)i;
        }
    }
    return OB_NONE;
}

/* The scale of a node that came from elsewhere is only that of its rig. */
static void matrix_of(const Md3Part *part, ObFloats matrices, int32_t node, mat4 matrix) {
    memcpy(matrix, &matrices.at[16 * (size_t)node], sizeof(mat4));
    for (size_t i = 0; part->model.nodes.at[node].origin == OB_NONE && i < 3; i++) {
        glm_vec3_normalize(matrix[i]);
    }
}

void md3_into_part(const Md3Part *part, ObFloats matrices, mat4 into) {
    if (part->joint == OB_NONE) {
        glm_translate_make(into, (float *)part->offset);
        return;
    }
    mat4 joint;
    matrix_of(part, matrices, part->joint, joint);
    glm_mat4_inv(joint, into);
}

static bool is_still(const Md3Tag *old, mat4 matrix) {
    ObNode node;
    md3_place_node(old, &node);
    mat4 before;
    glm_quat_mat4(node.rotation, before);
    glm_scale(before, node.scale);
    bool same = glm_vec3_distance(node.translation, matrix[3]) <=
                place_slack + 1e-5F * glm_vec3_norm(matrix[3]);
    for (size_t i = 0; i < 3; i++) {
        same = same && glm_vec3_distance(before[i], matrix[i]) <= axis_slack * fabsf(node.scale[i]);
    }
    return same;
}

/* Returns the number of the base's tag that the node stands for, or OB_NONE. */
static int32_t tag_in_base(const Md3Part *part, int32_t node, const char *name) {
    int32_t origin = node == part->joint ? OB_NONE : part->model.nodes.at[node].origin;
    for (size_t i = 0; part->base && i < part->base->tag_nodes.count; i++) {
        if (part->base->tag_nodes.at[i] == origin &&
            (origin != OB_NONE ||
             strncmp(md3_tag(part->base, 0, i).name, name, MD3_NAME_SIZE) == 0)) {
            return (int32_t)i;
        }
    }
    return OB_NONE;
}

void md3_pose_tags(ObJob *job, const Md3Part *part, ObFloats matrices, int32_t frame, bool is_keyed,
                   Md3Tag *tags) {
    mat4 into;
    md3_into_part(part, matrices, into);
    for (size_t i = 0; i < part->tags.count; i++) {
        int32_t node = part->tags.at[i];
        const char *name = md3_tag_name(job, &part->model.nodes.at[node]);
        mat4 matrix;
        matrix_of(part, matrices, node, matrix);
        glm_mat4_mul(into, matrix, matrix);
        if (node == part->joint) {
            glm_mat4_identity(matrix);
        }
        Md3Tag *tag = &tags[i];
        int32_t old = tag_in_base(part, node, name);
        bool has_base = old != OB_NONE && frame != OB_NONE;
        *tag = has_base ? md3_tag(part->base, (size_t)frame, (size_t)old) : (Md3Tag){0};
        if (!has_base ||
            strncmp(md3_tag(part->base, 0, (size_t)old).name, name, MD3_NAME_SIZE) != 0) {
            if (strlen(name) >= MD3_NAME_SIZE) {
                ob_fail_on(job, OB_CANT_HOLD, OB_CULPRIT(NODE, name),
                           "the tag's name \"%s\" has %zu bytes, but MD3 holds 63; shorten it",
                           name, strlen(name));
            }
            memset(tag->name, 0, sizeof tag->name);
            memcpy(tag->name, name, strlen(name));
        }
        if (!has_base || (is_keyed && node != part->joint && !is_still(tag, matrix))) {
            glm_vec3_copy(matrix[3], tag->origin);
            for (size_t axis = 0; axis < 3; axis++) {
                glm_vec3_copy(matrix[axis], tag->axes[axis]);
            }
        }
    }
}
