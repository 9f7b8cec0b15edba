#include "formats/nwn/splitting.h"

#include "convert/picks.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/pieces.h"
#include "formats/nwn/weights.h"
#include "mesh/picking.h"

typedef struct {
    size_t triangles, vertices, bones;
} Size;

static const Size game_limits = {NWN_OLD_MOST_TRIANGLES, UINT16_MAX, NWN_MOST_BONES};
static const Size compiled_limits = {NWN_MOST_TRIANGLES, UINT16_MAX, NWN_MOST_BONES};

static ObPieces by_material(ObJob *job, const ObModel *model, const ObMesh *mesh) {
    ObInts *faces = ob_scratch(job, model->materials.count + 1, sizeof *faces);
    for (size_t face = 0; face < ob_face_count(mesh); face++) {
        OB_PUSH(job, faces[ob_material_of(mesh, face)], (int32_t)face);
    }
    ObPieces pieces = {0};
    for (size_t material = 0; material <= model->materials.count; material++) {
        if (faces[material].count > 0) {
            OB_PUSH(job, pieces, faces[material]);
        }
    }
    return pieces;
}

static bool has_only_triangles(const ObMesh *mesh) {
    return mesh->corners.count == 3 * ob_face_count(mesh);
}

ObModel nwn_split_meshes(ObJob *job, const ObModel *model) {
    ObInts kept = {0};
    for (size_t i = 0; i < model->meshes.count; i++) {
        if (model->meshes.at[i].origin != OB_NONE || ob_face_count(&model->meshes.at[i]) > 0) {
            OB_PUSH(job, kept, (int32_t)i);
        }
    }
    ObModel whole = ob_pick_meshes(job, model, kept);
    ObPieces *pieces = ob_scratch(job, whole.meshes.count, sizeof *pieces);
    for (size_t i = 0; i < whole.meshes.count; i++) {
        ObMesh *mesh = &whole.meshes.at[i];
        if (mesh->origin == OB_NONE || !has_only_triangles(mesh)) {
            *mesh = ob_triangulated_mesh(job, mesh);
        }
        ObPieces found = by_material(job, model, mesh);
        if (found.count > 1 && nwn_type_of_mesh(&whole, i) != NWN_AABB) {
            pieces[i] = found;
        }
    }
    return nwn_in_pieces(job, &whole, pieces);
}

static size_t most_bones(const ObModel *model) {
    return ob_get_int(model->attributes, NWN_ATTR_FOR_ORIGINAL_GAME, 0) ? NWN_OLD_MOST_BONES
                                                                        : game_limits.bones;
}

/* Lists the bones that each vertex is written with. One without weights stays with its skin's own
 * node, which counts as one more bone. */
static ObPieceLimits limits_for(ObJob *job, const ObModel *model, const ObMesh *mesh) {
    const ObSkin *skin = &mesh->skin;
    ObPieceLimits limits = {.most_triangles = game_limits.triangles,
                            .most_bones = most_bones(model)};
    if (skin->nodes.count < limits.most_bones) {
        return limits;
    }
    int32_t *bones = ob_scratch_indices(job, NWN_MOST_WEIGHTS * ob_vertex_count(mesh));
    for (size_t vertex = 0; vertex < ob_vertex_count(mesh); vertex++) {
        NwnWeights row = {0};
        for (int32_t i = skin->starts.at[vertex]; i < skin->starts.at[vertex + 1]; i++) {
            int32_t node = skin->nodes.at[skin->slots.at[i]];
            size_t place = nwn_add_weight(&row, model->nodes.at[node].name, skin->weights.at[i]);
            if (place < NWN_MOST_WEIGHTS) {
                bones[NWN_MOST_WEIGHTS * vertex + place] = node;
            }
        }
        if (row.count == 0) {
            bones[NWN_MOST_WEIGHTS * vertex] = (int32_t)model->nodes.count;
        }
    }
    limits.bones = bones;
    limits.width = NWN_MOST_WEIGHTS;
    limits.bone_count = model->nodes.count + 1;
    return limits;
}

static size_t count_different(ObJob *job, const int32_t *indices, size_t count, size_t range) {
    bool *seen = ob_scratch(job, range, sizeof *seen);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (indices[i] != OB_NONE && !seen[indices[i]]) {
            seen[indices[i]] = true;
            found++;
        }
    }
    return found;
}

/* A skin with too few bones to matter counts as having none. A compiler makes at most a vertex of
 * each corner, and may keep those that no face has. */
static Size size_of(ObJob *job, const ObModel *model, const ObMesh *mesh) {
    ObArena mark = job->scratch;
    ObPieceLimits limits = limits_for(job, model, mesh);
    size_t count = ob_vertex_count(mesh);
    size_t loose = count - count_different(job, mesh->corners.at, mesh->corners.count, count);
    Size size = {ob_face_count(mesh), mesh->corners.count + loose,
                 count_different(job, limits.bones, limits.width * count, limits.bone_count)};
    ob_arena_rewind(&job->scratch, mark);
    return size;
}

static bool passes(Size size, Size limits, Size before) {
    return size.triangles > OB_MAX(limits.triangles, before.triangles) ||
           size.vertices > OB_MAX(limits.vertices, before.vertices) ||
           size.bones > OB_MAX(limits.bones, before.bones);
}

static bool is_too_large(ObJob *job, const ObModel *model, const ObMesh *mesh,
                         const ObModel *before, bool is_first_compiled) {
    Size size = size_of(job, model, mesh);
    if (most_bones(model) < game_limits.bones && size.bones > most_bones(model)) {
        return true;
    }
    if (!passes(size, game_limits, (Size){0})) {
        return false;
    }
    /* A copy of a mesh, and a piece that was split off one, have its origin but not its node. */
    bool is_new = mesh->origin == OB_NONE || mesh->node == OB_NONE ||
                  model->nodes.at[mesh->node].origin == OB_NONE;
    if (is_new || (is_first_compiled && passes(size, compiled_limits, (Size){0}))) {
        return true;
    }
    return before && ob_in_range(mesh->origin, before->meshes.count) &&
           passes(size, game_limits, size_of(job, before, &before->meshes.at[mesh->origin]));
}

ObModel nwn_split_large_meshes(ObJob *job, const ObModel *model, const ObModel *before,
                               bool is_first_compiled) {
    ObPieces *pieces = ob_scratch(job, model->meshes.count, sizeof *pieces);
    for (size_t i = 0; i < model->meshes.count; i++) {
        const ObMesh *mesh = &model->meshes.at[i];
        if (!has_only_triangles(mesh) ||
            !is_too_large(job, model, mesh, before, is_first_compiled) ||
            nwn_type_of_mesh(model, i) == NWN_AABB) {
            continue;
        }
        pieces[i] = ob_divide_triangles(job, mesh, limits_for(job, model, mesh));
        if (pieces[i].count > 1 && most_bones(model) == game_limits.bones) {
            ob_note(job, "mesh-split", OB_CULPRIT(MESH, mesh->name),
                    "a mesh holds 10,922 triangles and 64 bones, so \"%s\" is split into %zu that "
                    "look the same",
                    mesh->name, pieces[i].count);
        }
    }
    return nwn_in_pieces(job, model, pieces);
}
