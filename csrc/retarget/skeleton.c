#include "retarget/skeleton.h"

#include "anim/pose.h"
#include "retarget/symmetry.h"

versors ob_rotation_in(mat4 matrix) {
    mat3 axes;
    glm_mat4_pick3(matrix, axes);
    for (size_t axis = 0; axis < 3; axis++) {
        glm_vec3_normalize(axes[axis]);
    }
    float volume = glm_mat3_det(axes);
    if (!(fabsf(volume) > 0.1F)) {
        return ob_unrotated;
    }
    glm_mat3_scale(axes, volume < 0 ? -1 : 1);
    versors rotation;
    glm_mat3_quat(axes, rotation.raw);
    return glms_quat_normalize(rotation);
}

/* In a rig of Rigify's only the bones that carry the skin count, unless most would go. */
static void read_names(ObJob *job, ObSkeleton *skeleton) {
    const int32_t fewest_of_a_body = 12;
    int32_t deforming = 0;
    for (int32_t i = 0; i < skeleton->count; i++) {
        skeleton->names[i] = ob_read_bone_name(job, skeleton->model->nodes.at[i].name);
        deforming += skeleton->names[i].deforms;
    }
    for (int32_t i = 0; deforming >= fewest_of_a_body && i < skeleton->count; i++) {
        skeleton->names[i].is_helper |= !skeleton->names[i].deforms;
    }
}

ObSkeleton ob_skeleton_of(ObJob *job, const ObModel *model, int32_t facing) {
    size_t count = model->nodes.count;
    if (count > OB_MOST_RETARGETED_NODES) {
        ob_fail(job, OB_OVER_LIMIT, "\"%s\" has %zu nodes, but at most %d can be paired",
                model->name, count, OB_MOST_RETARGETED_NODES);
    }
    ObSkeleton skeleton = {model,
                           (int32_t)count,
                           ob_scratch(job, count, sizeof(ObBoneName)),
                           (mat4 *)ob_rest_matrices(job, model).at,
                           ob_scratch(job, count, sizeof(vec3s)),
                           .rotations = ob_scratch(job, count, sizeof(versors))};
    vec3s low = {0};
    vec3s high = {0};
    for (size_t i = 0; i < count; i++) {
        vec3s place = skeleton.places[i] = ob_vector_at(skeleton.matrices[i][3]);
        skeleton.rotations[i] = ob_rotation_in(skeleton.matrices[i]);
        low = i > 0 ? glms_vec3_minv(low, place) : place;
        high = i > 0 ? glms_vec3_maxv(high, place) : place;
        if (!isfinite(glms_vec3_norm2(place))) {
            ob_fail_on(job, OB_OVER_LIMIT, OB_CULPRIT(NODE, model->nodes.at[i].name),
                       "\"%s\" lies too far away to be measured", model->nodes.at[i].name);
        }
    }
    skeleton.size = glms_vec3_distance(low, high);
    read_names(job, &skeleton);
    ob_find_symmetry(job, &skeleton, facing);
    return skeleton;
}

int32_t ob_common_ancestor(const ObSkeleton *skeleton, int32_t a, int32_t b) {
    /* A parent comes before its children, so the later of the two can't be the answer. */
    while (a != b && a != OB_NONE && b != OB_NONE) {
        int32_t *later = a > b ? &a : &b;
        *later = ob_parent_of(skeleton, *later);
    }
    return a == b ? a : OB_NONE;
}

ObInts ob_branch_to(ObJob *job, const ObSkeleton *skeleton, int32_t last, int32_t other) {
    ObInts branch = {(int32_t *)ob_scratch_indices(job, (size_t)skeleton->count) + skeleton->count,
                     0};
    int32_t shared = ob_common_ancestor(skeleton, last, other);
    for (int32_t node = last; node != shared; node = ob_parent_of(skeleton, node)) {
        if (!skeleton->names[node].is_helper) {
            *--branch.at = node;
            branch.count++;
        }
    }
    return branch;
}
