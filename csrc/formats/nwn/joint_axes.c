#include "anim/pose.h"
#include "anim/sample.h"
#include "base/text.h"
#include "base/vectors.h"
#include "formats/nwn/faces.h"
#include "formats/nwn/joints.h"
#include "formats/nwn/kinds.h"
#include "mesh/moving.h"

/* An arm that is no further than this from the supermodel's, in radians, hangs as it should. The
 * game's own creatures differ by about half as much. */
static const float hanging = 0.35F;

/* Returns each node's rotation at rest, in the model's space. */
static versor *rest_axes(ObJob *job, const ObModel *model) {
    versor *axes = ob_scratch(job, model->nodes.count, sizeof *axes);
    for (size_t i = 0; i < model->nodes.count; i++) {
        ObNode node = model->nodes.at[i];
        glm_quat_mul(node.parent == OB_NONE ? GLM_QUAT_IDENTITY : axes[node.parent], node.rotation,
                     axes[i]);
    }
    return axes;
}

/* Computes the direction from an arm's joint to the next, and returns whether there is one. */
static bool arm_direction(ObJob *job, const ObModel *model, int32_t node, vec3 direction) {
    static const ObTextPair bones[] = {{"bicep_g", "forearm_g"}, {"forearm_g", "hand_g"}};
    const char *name = model->nodes.at[node].name;
    for (size_t i = 0; *name && i < OB_COUNT(bones); i++) {
        int32_t end = ob_same_name(name + 1, bones[i].key)
                          ? nwn_node_named(model, ob_print(job, "%c%s", *name, bones[i].value))
                          : OB_NONE;
        if (end != OB_NONE) {
            ObFloats rest = ob_rest_matrices(job, model);
            glm_vec3_sub(&rest.at[16 * (size_t)end + 12], &rest.at[16 * (size_t)node + 12],
                         direction);
            glm_vec3_normalize(direction);
            return glm_vec3_norm2(direction) > 0;
        }
    }
    return false;
}

/* Adds to `swing` the rotation that raises the supermodel's arm to the model's. */
static void raise_arm(ObJob *job, const ObModel *model, int32_t node, const ObModel *supermodel,
                      int32_t namesake, versor swing) {
    vec3 own;
    vec3 theirs;
    if (!arm_direction(job, model, node, own) ||
        !arm_direction(job, supermodel, namesake, theirs)) {
        return;
    }
    glm_quat_rotatev(swing, theirs, theirs);
    if (swing[3] < 1 || glm_vec3_dot(own, theirs) < cosf(hanging)) {
        versor further;
        versor both;
        glm_quat_from_vecs(theirs, own, further);
        glm_quat_mul(further, swing, both);
        glm_quat_copy(both, swing);
    }
}

/* Returns the axes that each node is to have, in the model's space. */
static versor *wanted_axes(ObJob *job, const ObModel *model, const ObModel *supermodel) {
    versor *axes = rest_axes(job, model);
    versor *theirs = rest_axes(job, supermodel);
    versor *swings = ob_scratch(job, model->nodes.count, sizeof *swings);
    for (int32_t i = 0; i < (int32_t)model->nodes.count; i++) {
        const ObNode *node = &model->nodes.at[i];
        glm_quat_copy(node->parent == OB_NONE ? GLM_QUAT_IDENTITY : swings[node->parent],
                      swings[i]);
        if (!nwn_is_bone(node) || node->parent == OB_NONE) {
            continue;
        }
        int32_t namesake = nwn_node_named(supermodel, node->name);
        if (namesake != OB_NONE) {
            raise_arm(job, model, i, supermodel, namesake, swings[i]);
            glm_quat_mul(swings[i], theirs[namesake], axes[i]);
        } else {
            glm_quat_copy(axes[node->parent], axes[i]);
        }
    }
    return axes;
}

/* Computes inverse(before) * rotation * after, in place. */
static void reframe(versor before, float *rotation, versor after) {
    versor back;
    versor half;
    glm_quat_conjugate(before, back);
    glm_quat_mul(back, rotation, half);
    glm_quat_mul(half, after, rotation);
}

static void rotate_back(versor rotation, float *offset) {
    versor back;
    glm_quat_conjugate(rotation, back);
    glm_quat_rotatev(back, offset, offset);
}

/* `turns` has the rotation from each node's old axes to its new ones, or NULL if they stay. */
static void turn_tracks(ObJob *job, const ObModel *model, ObClip *clip, float **turns) {
    OB_UNSHARE(job, clip->tracks);
    for (ObTrack *track = clip->tracks.at; track < clip->tracks.at + clip->tracks.count; track++) {
        int32_t parent =
            track->channel < OB_SCALE ? model->nodes.at[track->target].parent : OB_NONE;
        if (parent == OB_NONE || !(turns[parent] || turns[track->target])) {
            continue;
        }
        float *above = turns[parent] ? turns[parent] : GLM_QUAT_IDENTITY;
        float *own = turns[track->target] ? turns[track->target] : GLM_QUAT_IDENTITY;
        OB_UNSHARE(job, track->values);
        for (size_t i = 0; i < track->values.count; i += (size_t)track->width) {
            if (track->channel == OB_ROTATION) {
                reframe(above, &track->values.at[i], own);
            } else {
                rotate_back(above, &track->values.at[i]);
            }
        }
    }
}

static void turn_node(ObNode *node, float *above, float *own) {
    if (above) {
        rotate_back(above, node->translation);
    }
    reframe(above ? above : GLM_QUAT_IDENTITY, node->rotation, own ? own : GLM_QUAT_IDENTITY);
    /* What is left of two rotations that cancel is only rounding. */
    if (ob_angle_between(node->rotation, GLM_QUAT_IDENTITY) < 1e-5) {
        glm_quat_identity(node->rotation);
    }
}

static void bind_again(ObJob *job, ObModel *model) {
    ObFloats rest = ob_rest_matrices(job, model);
    for (ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count; mesh++) {
        OB_UNSHARE(job, mesh->skin.inverse_binds);
        for (size_t slot = 0; slot < mesh->skin.nodes.count; slot++) {
            nwn_bind_matrix(&rest.at[16 * (size_t)mesh->skin.nodes.at[slot]],
                            &rest.at[16 * (size_t)OB_MAX(mesh->node, 0)],
                            &mesh->skin.inverse_binds.at[16 * slot]);
        }
    }
}

void nwn_match_axes(ObJob *job, ObModel *model, const ObModel *supermodel) {
    versor *old = rest_axes(job, model);
    versor *axes = wanted_axes(job, model, supermodel);
    float **turns = (float **)ob_scratch(job, model->nodes.count, sizeof *turns);
    OB_UNSHARE(job, model->nodes);
    for (size_t i = 0; i < model->nodes.count; i++) {
        ObNode *node = &model->nodes.at[i];
        if (nwn_is_bone(node) && node->parent != OB_NONE) {
            turns[i] = axes[i];
            reframe(old[i], turns[i], GLM_QUAT_IDENTITY);
        }
        if (node->parent != OB_NONE && (turns[i] || turns[node->parent])) {
            turn_node(node, turns[node->parent], turns[i]);
        }
    }
    OB_UNSHARE(job, model->meshes);
    for (ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count; mesh++) {
        if (mesh->node != OB_NONE && turns[mesh->node]) {
            mat4 back;
            glm_quat_mat4t(turns[mesh->node], back);
            *mesh = ob_moved_mesh(job, mesh, (float *)back);
        }
    }
    bind_again(job, model);
    OB_UNSHARE(job, model->clips);
    for (size_t i = 0; i < model->clips.count; i++) {
        turn_tracks(job, model, &model->clips.at[i], turns);
    }
}

/* Takes a skin's vertices from a pose of the model, and turns its normals as far as their bones. */
static void keep_pose(ObJob *job, ObMesh *mesh, const float *positions, ObFloats matrices) {
    mat4 inward;
    glm_mat4_inv((vec4 *)&matrices.at[16 * (size_t)OB_MAX(mesh->node, 0)], inward);
    OB_UNSHARE(job, mesh->positions);
    for (size_t i = 0; i < mesh->positions.count; i += 3) {
        glm_mat4_mulv3(inward, (float *)&positions[i], 1, &mesh->positions.at[i]);
    }
    OB_UNSHARE(job, mesh->layers);
    for (ObLayer *layer = mesh->layers.at; layer < mesh->layers.at + mesh->layers.count; layer++) {
        if (strcmp(layer->name, "normal") != 0) {
            continue;
        }
        OB_UNSHARE(job, layer->floats);
        for (size_t corner = 0; corner < mesh->corners.count; corner++) {
            const int32_t *range = &mesh->skin.starts.at[mesh->corners.at[corner]];
            float *normal = &layer->floats.at[3 * corner];
            vec3 sum = {0};
            for (int32_t i = range[0]; i < range[1]; i++) {
                size_t slot = (size_t)mesh->skin.slots.at[i];
                vec3 moved;
                glm_mat4_mulv3((vec4 *)&mesh->skin.inverse_binds.at[16 * slot], normal, 0, moved);
                glm_mat4_mulv3((vec4 *)&matrices.at[16 * (size_t)mesh->skin.nodes.at[slot]], moved,
                               0, moved);
                glm_vec3_muladds(moved, mesh->skin.weights.at[i], sum);
            }
            if (range[0] < range[1]) {
                glm_mat4_mulv3(inward, sum, 0, normal);
                glm_vec3_normalize(normal);
            }
        }
    }
}

void nwn_lower_sleeves(ObJob *job, ObModel *model) {
    int32_t torso = nwn_node_named(model, "torso_g");
    bool is_raised = false;
    OB_UNSHARE(job, model->nodes);
    for (ObNode *node = model->nodes.at; node < model->nodes.at + model->nodes.count; node++) {
        if (torso != OB_NONE && node->parent == torso && nwn_is_bone(node)) {
            is_raised = is_raised || fabsf(node->rotation[3]) < 1;
            glm_quat_identity(node->rotation);
        }
    }
    if (!is_raised) {
        return;
    }
    ObPose pose = ob_pose(job, model, NULL, 0);
    const float *positions = pose.positions.at;
    OB_UNSHARE(job, model->meshes);
    for (ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count; mesh++) {
        if (mesh->skin.nodes.count > 0) {
            keep_pose(job, mesh, positions, pose.matrices);
        }
        positions += mesh->positions.count;
    }
    bind_again(job, model);
}
