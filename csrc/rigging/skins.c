#include "rigging/skins.h"

#include "anim/pose.h"
#include "mesh/triangles.h"

ObInts ob_triangles_of_model(ObJob *job, const ObModel *model) {
    ObInts all = {0};
    for (size_t i = 0, first = 0; i < model->meshes.count; i++) {
        ObTriangles own = ob_triangulate(job, &model->meshes.at[i]);
        for (size_t corner = 0; corner < 3 * own.count; corner++) {
            OB_PUSH(job, all, (int32_t)first + own.vertices[corner]);
        }
        first += ob_vertex_count(&model->meshes.at[i]);
    }
    return all;
}

ObSkin ob_skin_of(ObJob *job, const ObModel *model, const ObWeights *weights, size_t count) {
    ObSkin skin = {0};
    int32_t *slot_of = ob_scratch_indices(job, model->nodes.count);
    for (const ObWeights *own = weights; own < weights + count; own++) {
        for (size_t k = 0; k < OB_MOST_WEIGHTS && own->weights[k] > 0; k++) {
            slot_of[own->bones[k]] = 0;
        }
    }
    for (size_t node = 0; node < model->nodes.count; node++) {
        if (slot_of[node] != OB_NONE) {
            slot_of[node] = (int32_t)skin.nodes.count;
            OB_PUSH(job, skin.nodes, (int32_t)node);
        }
    }
    mat4 *matrices = (mat4 *)ob_rest_matrices(job, model).at;
    OB_NEW(job, skin.inverse_binds, 16 * skin.nodes.count);
    for (size_t slot = 0; slot < skin.nodes.count; slot++) {
        glm_mat4_inv(matrices[skin.nodes.at[slot]], (vec4 *)&skin.inverse_binds.at[16 * slot]);
        skin.inverse_binds.at[16 * slot + 15] = 1;
    }
    OB_NEW(job, skin.starts, skin.nodes.count > 0 ? count + 1 : 0);
    for (size_t vertex = 0; vertex + 1 < skin.starts.count; vertex++) {
        for (size_t k = 0; k < OB_MOST_WEIGHTS && weights[vertex].weights[k] > 0; k++) {
            OB_PUSH(job, skin.slots, slot_of[weights[vertex].bones[k]]);
            OB_PUSH(job, skin.weights, weights[vertex].weights[k]);
        }
        skin.starts.at[vertex + 1] = (int32_t)skin.slots.count;
    }
    return skin;
}
