#include "formats/gltf/skins.h"

#include <stdlib.h>

#include "anim/pose.h"
#include "base/vectors.h"
#include "convert/picks.h"
#include "mesh/creases.h"
#include "mesh/join.h"
#include "mesh/moving.h"

/* This is the skin that meshes share. Each node has the slot of its own number. */
typedef struct {
    ObJob *job;
    mat4 *rest, *binds;
    bool *is_bound; /* A mesh relies on the node's inverse bind. */
    ObSkin skin;
} Skeleton;

/* A matrix that flattens space has no inverse, and gets the identity in its place. */
static bool invert(mat4 matrix, mat4 inverse) {
    bool is_finite = isnormal(glm_mat4_det(matrix));
    glm_mat4_inv(is_finite ? matrix : GLM_MAT4_IDENTITY, inverse);
    for (size_t i = 0; i < 16; i++) {
        is_finite = is_finite && isfinite(inverse[i / 4][i % 4]);
    }
    if (!is_finite) {
        glm_mat4_identity(inverse);
    }
    inverse[0][3] = inverse[1][3] = inverse[2][3] = 0;
    inverse[3][3] = 1;
    return is_finite;
}

static Skeleton skeleton_of(ObJob *job, const ObModel *model) {
    size_t count = model->nodes.count;
    Skeleton skeleton = {job, (mat4 *)ob_rest_matrices(job, model).at,
                         .is_bound = ob_scratch(job, count, sizeof(bool))};
    OB_NEW(job, skeleton.skin.nodes, count);
    OB_NEW(job, skeleton.skin.inverse_binds, 16 * count);
    skeleton.binds = (mat4 *)skeleton.skin.inverse_binds.at;
    for (size_t i = 0; i < count; i++) {
        skeleton.skin.nodes.at[i] = (int32_t)i;
        invert(skeleton.rest[i], skeleton.binds[i]);
    }
    return skeleton;
}

static bool are_close(mat4 a, mat4 b) {
    bool close = true;
    for (size_t column = 0; column < 4; column++) {
        float size = glm_vec4_norm(a[column]);
        close = close && glm_vec4_distance(a[column], b[column]) <= 2e-5F * size;
    }
    return close;
}

typedef struct {
    int32_t slot;
    float weight;
} Influence;

static int heaviest_first(const void *a, const void *b) {
    const Influence *one = a;
    const Influence *other = b;
    int lighter = (one->weight < other->weight) - (one->weight > other->weight);
    return lighter != 0 ? lighter : one->slot - other->slot;
}

/* Returns the weights of `count` vertices by node. One without any follows `fallback`. */
static ObSkin by_node(ObJob *job, const ObSkin *old, size_t count, size_t node_count,
                      int32_t fallback) {
    ObSkin skin = {0};
    float *sums = ob_scratch(job, node_count, sizeof *sums);
    Influence *own = ob_scratch(job, node_count, sizeof *own);
    OB_NEW(job, skin.starts, count + 1);
    for (size_t vertex = 0; vertex < count; vertex++) {
        size_t found = 0;
        double total = 0;
        for (int32_t i = old->nodes.count > 0 ? old->starts.at[vertex] : 0;
             old->nodes.count > 0 && i < old->starts.at[vertex + 1]; i++) {
            int32_t node = old->nodes.at[old->slots.at[i]];
            float weight = fminf(old->weights.at[i], 1e6F);
            if (weight > 1e-6F) {
                if (sums[node] == 0) {
                    own[found++].slot = node;
                }
                sums[node] += weight;
                total += weight;
            }
        }
        for (size_t i = 0; i < found; i++) {
            own[i].weight = (float)(sums[own[i].slot] / total);
            sums[own[i].slot] = 0;
        }
        qsort(own, found, sizeof *own, heaviest_first);
        for (size_t i = 0; i < OB_MAX(found, 1); i++) {
            OB_PUSH(job, skin.slots, found > 0 ? own[i].slot : fallback);
            OB_PUSH(job, skin.weights, found > 0 ? own[i].weight : 1);
        }
        skin.starts.at[vertex + 1] = (int32_t)skin.slots.count;
    }
    return skin;
}

/* A rigid mesh is put where its node's inverse bind expects it. */
static void bind(Skeleton *skeleton, ObMesh *mesh) {
    ObJob *job = skeleton->job;
    size_t count = skeleton->skin.nodes.count;
    int32_t node = OB_MAX(mesh->node, 0);
    ObSkin old = mesh->skin;
    mat4 forth;
    mat4 back;
    invert(skeleton->binds[node], forth);
    invert(forth, back);
    /* Only a mesh that can't share the skeleton's inverse binds keeps these. */
    mat4 *binds = ob_clone(job, skeleton->binds, count, sizeof(mat4));
    for (size_t slot = 0; slot < old.nodes.count; slot++) {
        glm_mat4_mul(((mat4 *)old.inverse_binds.at)[slot], back, binds[old.nodes.at[slot]]);
    }
    ObSkin skin = by_node(job, &old, ob_vertex_count(mesh), count, node);
    bool agrees = true;
    for (const int32_t *slot = skin.slots.at; slot < skin.slots.at + skin.slots.count; slot++) {
        agrees = agrees &&
                 (!skeleton->is_bound[*slot] || are_close(binds[*slot], skeleton->binds[*slot]));
    }
    for (size_t i = 0; agrees && i < skin.slots.count; i++) {
        if (!skeleton->is_bound[skin.slots.at[i]]) {
            glm_mat4_copy(binds[skin.slots.at[i]], skeleton->binds[skin.slots.at[i]]);
            skeleton->is_bound[skin.slots.at[i]] = true;
        }
    }
    skin.nodes = skeleton->skin.nodes;
    skin.inverse_binds = (ObFloats){agrees ? **skeleton->binds : **binds, 16 * count};
    *mesh = ob_moved_mesh(job, mesh, forth[0]);
    mesh->skin = skin;
    mesh->node = OB_NONE;
}

static bool can_join(const ObMesh *mesh) {
    return mesh->frames.count == 0 && mesh->uv_sets.count <= 1 && ob_face_count(mesh) > 0;
}

static ObModel joined(const Skeleton *skeleton, const ObModel *model) {
    ObJob *job = skeleton->job;
    OB_ARRAY(ObMesh) parts = {0};
    ObInts others = {0};
    ObSkin skin = skeleton->skin;
    OB_PUSH(job, skin.starts, 0);
    for (size_t i = 0; i < model->meshes.count; i++) {
        ObMesh part = model->meshes.at[i];
        if (!can_join(&part) || part.skin.inverse_binds.at != skin.inverse_binds.at) {
            OB_PUSH(job, others, (int32_t)i);
            continue;
        }
        for (size_t vertex = 1; vertex < part.skin.starts.count; vertex++) {
            OB_PUSH(job, skin.starts, (int32_t)skin.slots.count + part.skin.starts.at[vertex]);
        }
        for (size_t k = 0; k < part.skin.slots.count; k++) {
            OB_PUSH(job, skin.slots, part.skin.slots.at[k]);
            OB_PUSH(job, skin.weights, part.skin.weights.at[k]);
        }
        ob_give_corners_normals(job, &part);
        OB_PUSH(job, parts, part);
    }
    ObModel result = ob_pick_meshes(job, model, others);
    ObMesh whole = ob_join_meshes(job, parts.at, parts.count);
    whole.name = model->name;
    whole.skin = skin;
    OB_APPEND(job, result.meshes, whole);
    return result;
}

ObModel gltf_with_shared_skins(ObJob *job, const ObModel *model, bool joins) {
    ObModel result = *model;
    Skeleton skeleton = skeleton_of(job, model);
    joins = joins && model->nodes.count > 1;
    OB_UNSHARE(job, result.meshes);
    /* The skins come first, since only they have inverse binds of their own. */
    for (int is_rigid = 0; is_rigid <= joins; is_rigid++) {
        for (size_t i = 0; i < result.meshes.count; i++) {
            ObMesh *mesh = &result.meshes.at[i];
            if (is_rigid ? mesh->skin.nodes.count == 0 && can_join(mesh)
                         : mesh->skin.nodes.count > 0) {
                bind(&skeleton, mesh);
            }
        }
    }
    return joins ? joined(&skeleton, &result) : result;
}
