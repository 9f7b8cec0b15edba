#include "anim/pose.h"

#include "anim/frames.h"
#include "anim/sample.h"
#include "base/vectors.h"

static void pose_nodes(ObJob *job, const ObModel *model, ObTracks tracks, double seconds,
                       mat4 *matrices) {
    ObNode *nodes = ob_clone(job, model->nodes.at, model->nodes.count, sizeof *nodes);
    for (size_t i = 0; i < tracks.count; i++) {
        const ObTrack *track = &tracks.at[i];
        if (track->channel <= OB_SCALE) {
            ObNode *node = &nodes[track->target];
            float *values[] = {node->translation, node->rotation, node->scale};
            ob_sample_track(track, (ObDoubles){&seconds, 1}, values[track->channel]);
        }
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        glm_quat_normalize(nodes[i].rotation);
        glm_quat_mat4(nodes[i].rotation, matrices[i]);
        glm_scale(matrices[i], nodes[i].scale);
        glm_vec3_copy(nodes[i].translation, matrices[i][3]);
        if (nodes[i].parent != OB_NONE) {
            glm_mat4_mul(matrices[nodes[i].parent], matrices[i], matrices[i]);
        }
    }
}

/* Moves a vertex by the blend of its bones' rotations and offsets, as dual quaternions. */
static void blend_rigidly(const ObSkin *skin, size_t vertex, mat4 *movers, float *position) {
    versor real = {0};
    versor dual = {0};
    for (int32_t i = skin->starts.at[vertex]; i < skin->starts.at[vertex + 1]; i++) {
        vec4 *mover = movers[skin->slots.at[i]];
        versor rotation;
        versor offset;
        glm_mat4_quat(mover, rotation);
        glm_quat_mul((versor){mover[3][0], mover[3][1], mover[3][2], 0}, rotation, offset);
        float weight = skin->weights.at[i] * (glm_vec4_dot(real, rotation) < 0 ? -1.0F : 1.0F);
        glm_vec4_muladds(rotation, weight, real);
        glm_vec4_muladds(offset, weight, dual);
    }
    float square = glm_vec4_norm2(real);
    if (isnormal(square)) {
        versor back;
        versor offset;
        glm_quat_conjugate(real, back);
        glm_quat_mul(dual, back, offset);
        glm_quat_rotatev(real, position, position);
        glm_vec3_muladds(offset, 1 / square, position);
    }
}

static void blend_linearly(const ObSkin *skin, size_t vertex, mat4 *movers, float *position) {
    ObFour sum = {0};
    for (int32_t i = skin->starts.at[vertex]; i < skin->starts.at[vertex + 1]; i++) {
        sum += ob_moved_point(movers[skin->slots.at[i]], position) * skin->weights.at[i];
    }
    ob_store_point(sum, position);
}

static void pose_vertices(ObJob *job, const ObMesh *mesh, mat4 *matrices, float *positions) {
    const ObSkin *skin = &mesh->skin;
    if (skin->nodes.count == 0 && mesh->node == OB_NONE) {
        return;
    }
    mat4 *movers = ob_scratch(job, skin->nodes.count, sizeof *movers);
    for (size_t slot = 0; slot < skin->nodes.count; slot++) {
        glm_mat4_mul(matrices[skin->nodes.at[slot]], (vec4 *)&skin->inverse_binds.at[16 * slot],
                     movers[slot]);
    }
    bool keeps_volume =
        skin->nodes.count > 0 && ob_get_int(mesh->attributes, OB_ATTR_KEEPS_VOLUME, 0);
    for (size_t vertex = 0; vertex < ob_vertex_count(mesh); vertex++) {
        float *position = &positions[3 * vertex];
        if (keeps_volume && skin->starts.at[vertex] + 1 < skin->starts.at[vertex + 1]) {
            blend_rigidly(skin, vertex, movers, position);
        } else if (skin->nodes.count > 0 && skin->starts.at[vertex] < skin->starts.at[vertex + 1]) {
            blend_linearly(skin, vertex, movers, position);
        } else if (mesh->node != OB_NONE) {
            ob_store_point(ob_moved_point(matrices[mesh->node], position), position);
        }
    }
}

static ObFloats new_positions(ObJob *job, const ObModel *model) {
    size_t total = 0;
    for (size_t i = 0; i < model->meshes.count; i++) {
        total += model->meshes.at[i].positions.count;
    }
    ObFloats positions;
    OB_NEW(job, positions, total);
    return positions;
}

/* Fills in the positions, and returns the nodes' matrices. */
static ObFloats pose_all(ObJob *job, const ObModel *model, const ObClip *clip, double seconds,
                         float *positions) {
    if (!isfinite(seconds)) {
        ob_fail(job, OB_BAD_ARGUMENT, "the time of a pose must be finite, not %g", seconds);
    }
    ObTracks tracks = {0};
    for (size_t i = 0; clip && i < clip->tracks.count; i++) {
        OB_PUSH(job, tracks, ob_played_track(job, model, clip, &clip->tracks.at[i]));
    }
    if (clip && clip->loop && clip->seconds > 0 && (seconds < 0 || seconds > clip->seconds)) {
        seconds -= floor(seconds / clip->seconds) * clip->seconds;
    }
    ObFloats matrices;
    OB_NEW(job, matrices, 16 * model->nodes.count);
    pose_nodes(job, model, tracks, seconds, (mat4 *)matrices.at);
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        ob_shape_at(mesh, (int32_t)i, tracks, seconds, positions);
        pose_vertices(job, mesh, (mat4 *)matrices.at, positions);
        positions += mesh->positions.count;
    }
    return matrices;
}

ObFloats ob_posed_positions(ObJob *job, const ObModel *model, const ObClip *clip, double seconds) {
    ObFloats positions = new_positions(job, model);
    ObJobMark mark = ob_mark(job);
    pose_all(job, model, clip, seconds, positions.at);
    ob_rewind(job, mark);
    return positions;
}

ObPose ob_pose(ObJob *job, const ObModel *model, const ObClip *clip, double seconds) {
    ObPose pose = {.positions = new_positions(job, model)};
    pose.matrices = pose_all(job, model, clip, seconds, pose.positions.at);
    float *positions = pose.positions.at;
    vec3 low = {INFINITY, INFINITY, INFINITY};
    vec3 high = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        for (size_t corner = 0; corner < mesh->corners.count; corner++) {
            float *point = &positions[3 * (size_t)mesh->corners.at[corner]];
            glm_vec3_minv(low, point, low);
            glm_vec3_maxv(high, point, high);
        }
        positions += mesh->positions.count;
    }
    if (low[0] != INFINITY) {
        glm_vec3_copy(low, pose.low);
        glm_vec3_copy(high, pose.high);
    }
    return pose;
}

ObFloats ob_rest_matrices(ObJob *job, const ObModel *model) {
    return ob_pose(job, &(ObModel){.nodes = model->nodes}, NULL, 0).matrices;
}
