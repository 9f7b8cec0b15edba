/* Makes a file's meshes. An unedited vertex keeps its weights' lines, and an edited one takes their
 * place if no other needs them. */
#include "anim/pose.h"
#include "formats/quake/attributes.h"
#include "formats/quake/md5/rig.h"
#include "mesh/picking.h"
#include "mesh/variants.h"

typedef struct {
    const Md5Rig *rig;
    mat4 *matrices; /* These are the nodes' at rest. */
    bool is_reshaped;
    /* The next fields describe the mesh that is being written, which has only triangles. */
    ObMesh mesh;
    mat4 *movers;
    const Md5Mesh *old; /* This is an empty one for a new mesh. */
    const ObMesh *base;
    Md5Mesh block;
    bool *is_claimed; /* A vertex has that one of the base's weights. */
    Md5Weights own;   /* These are the weights of the vertex that is being written. */
} Meshing;

static void add_own(Meshing *work, int32_t node, double bias) {
    work->own.at[work->own.count++] =
        (Md5Weight){node == OB_NONE ? 0 : work->rig->joints_of[node], .bias = bias};
}

/* Lists a vertex's joints and biases as `own`, and computes where it rests. */
static void weigh(Meshing *work, size_t vertex, double *point) {
    const ObSkin *skin = &work->mesh.skin;
    float *position = &work->mesh.positions.at[3 * vertex];
    double total = 0;
    double sum[3] = {0};
    work->own.count = 0;
    for (int32_t i = skin->nodes.count > 0 ? skin->starts.at[vertex] : 0;
         skin->nodes.count > 0 && i < skin->starts.at[vertex + 1]; i++) {
        ObFour moved = ob_moved_point(work->movers[skin->slots.at[i]], position);
        add_own(work, skin->nodes.at[skin->slots.at[i]], skin->weights.at[i]);
        total += skin->weights.at[i];
        for (size_t axis = 0; axis < 3; axis++) {
            sum[axis] += (double)skin->weights.at[i] * moved[axis];
        }
    }
    int32_t node = work->mesh.node;
    ObFour rigid =
        ob_moved_point(node == OB_NONE ? GLM_MAT4_IDENTITY : work->matrices[node], position);
    double gap[3];
    for (size_t axis = 0; axis < 3; axis++) {
        point[axis] = fabs(total) > 1e-6 ? sum[axis] / total : rigid[axis];
        gap[axis] = point[axis] - position[axis];
    }
    /* The way there and back through the joints has only rounded it. */
    bool is_in_place = ob_length(gap) < 1e-3 + 1e-5 * ob_length(point);
    for (size_t axis = 0; axis < 3; axis++) {
        point[axis] = is_in_place ? position[axis] : point[axis];
    }
}

static double bias_of(Md5Weights weights, int32_t joint) {
    double bias = 0;
    for (size_t i = 0; i < weights.count; i++) {
        bias += weights.at[i].joint == joint ? weights.at[i].bias : 0;
    }
    return bias;
}

static Md5Weights weights_of(const Md5Mesh *block, const Md5Vertex *vertex) {
    return vertex->count > 0
               ? (Md5Weights){&block->weights.at[vertex->first], (size_t)vertex->count}
               : (Md5Weights){0};
}

static bool is_unedited(const Meshing *work, int32_t origin, const double *point) {
    const Md5Rig *rig = work->rig;
    Md5Weights old = weights_of(work->old, &work->old->vertices.at[origin]);
    const float *position = &work->base->positions.at[3 * (size_t)origin];
    bool is_same = work->own.count <= old.count && (old.count == 0) == (work->own.count == 0);
    bool is_in_order = work->own.count == old.count;
    for (size_t axis = 0; axis < 3; axis++) {
        is_same = is_same && md5_is_near(position[axis], point[axis], ob_length(point));
    }
    for (size_t i = 0; is_same && i < old.count; i++) {
        int32_t joint = rig->heirs[old.at[i].joint];
        is_same = joint != OB_NONE && rig->is_unmoved[joint];
        is_in_order = is_in_order && work->own.at[i].joint == joint &&
                      work->own.at[i].bias == (float)old.at[i].bias;
    }
    /* An editor may have sorted the weights, and made them add up to 1 exactly. */
    for (size_t i = 0; is_same && !is_in_order && i < old.count; i++) {
        int32_t joint = old.at[i].joint;
        is_same = fabs(bias_of(work->own, rig->heirs[joint]) - bias_of(old, joint)) < 1e-5;
    }
    return is_same;
}

/* Gives the vertex's weights their offsets, and makes them add up to 1. */
static void finish_weights(Meshing *work, const double *point) {
    Md5Weights given = work->own;
    double total = 0;
    work->own.count = 0;
    for (size_t i = 0; i < given.count; i++) {
        if (given.at[i].bias > 0) {
            total += given.at[i].bias;
            work->own.at[work->own.count++] = given.at[i];
        }
    }
    if (work->own.count == 0) {
        add_own(work, work->mesh.node, total = 1);
    }
    for (size_t i = 0; i < work->own.count; i++) {
        Md5Weight *weight = &work->own.at[i];
        weight->bias = (float)(fabs(total - 1) < 1e-6 ? weight->bias : weight->bias / total);
        md5_point_within(&work->rig->poses[weight->joint], point, weight->offset);
        for (size_t axis = 0; axis < 3; axis++) {
            weight->offset[axis] = ob_to_float(weight->offset[axis]);
        }
    }
}

static bool same_weights(Md5Weights a, Md5Weights b) {
    bool is_same = a.count == b.count;
    for (size_t i = 0; is_same && i < a.count; i++) {
        is_same = a.at[i].joint == b.at[i].joint && fabs(a.at[i].bias - b.at[i].bias) < 1e-6;
        for (size_t axis = 0; axis < 3; axis++) {
            is_same = is_same && md5_is_near(a.at[i].offset[axis], b.at[i].offset[axis], 1);
        }
    }
    return is_same;
}

static void replace_weight(Md5Weight *old, Md5Weight weight) {
    old->joint = weight.joint;
    old->bias = fabs(old->bias - weight.bias) < 1e-6 ? old->bias : weight.bias;
    for (size_t axis = 0; axis < 3; axis++) {
        if (!md5_is_near(old->offset[axis], weight.offset[axis], ob_length(weight.offset))) {
            old->offset[axis] = weight.offset[axis];
        }
    }
}

static void claim(Meshing *work, const Md5Vertex *vertex) {
    for (int32_t i = 0; i < vertex->count; i++) {
        work->is_claimed[vertex->first + i] = true;
    }
}

/* The vertex comes with the range of its origin's weights, or with none. */
static void store_weights(Meshing *work, Md5Vertex *vertex) {
    Md5Weights there = weights_of(&work->block, vertex);
    bool is_free = there.count >= work->own.count;
    for (size_t i = 0; is_free && i < work->own.count; i++) {
        is_free = !work->is_claimed[(size_t)vertex->first + i];
    }
    vertex->count = (int32_t)work->own.count;
    if (is_free) {
        for (size_t i = 0; i < work->own.count; i++) {
            replace_weight(&there.at[i], work->own.at[i]);
        }
        claim(work, vertex);
    } else if (!same_weights(there, work->own)) {
        vertex->first = (int32_t)work->block.weights.count;
        for (size_t i = 0; i < work->own.count; i++) {
            OB_PUSH(work->rig->job, work->block.weights, work->own.at[i]);
        }
    }
}

/* Lines that no vertex uses now stay, so that the others keep their numbers, unless they are many.
 */
static void drop_unused_weights(Meshing *work) {
    Md5Mesh *block = &work->block;
    int32_t *numbers = ob_scratch(work->rig->job, block->weights.count + 1, sizeof *numbers);
    size_t unused = 0;
    bool must_drop = block->vertices.count < work->old->vertices.count;
    for (size_t i = 0; i < work->old->weights.count; i++) {
        unused += !work->is_claimed[i];
        must_drop = must_drop || block->weights.at[i].joint == OB_NONE;
    }
    if (!must_drop && (!work->is_reshaped || 4 * unused <= block->weights.count)) {
        return;
    }
    size_t count = 0;
    for (size_t i = 0; i < block->weights.count; i++) {
        numbers[i] = (int32_t)count;
        if (i >= work->old->weights.count || work->is_claimed[i]) {
            block->weights.at[count++] = block->weights.at[i];
        }
    }
    block->weights.count = count;
    for (size_t i = 0; i < block->vertices.count; i++) {
        Md5Vertex *vertex = &block->vertices.at[i];
        vertex->first = vertex->count > 0 ? numbers[vertex->first] : 0;
    }
}

/* Returns the base's vertex that this one was, or NULL. */
static const Md5Vertex *old_vertex(const Meshing *work, size_t vertex) {
    int32_t origin = ob_origin_of(work->mesh.vertex_origins, vertex, work->old->vertices.count);
    return origin == OB_NONE ? NULL : work->old->vertices.at + origin;
}

/* Gives each of the mesh's own vertices its weights. The unedited ones come first. */
static void write_weights(Meshing *work) {
    ObJob *job = work->rig->job;
    size_t count = ob_vertex_count(&work->mesh);
    work->is_claimed = ob_scratch(job, work->old->weights.count, sizeof *work->is_claimed);
    work->own.at = ob_scratch(job, work->mesh.skin.slots.count + 1, sizeof *work->own.at);
    work->block.weights = (Md5Weights){0};
    for (size_t i = 0; i < work->old->weights.count; i++) {
        Md5Weight weight = work->old->weights.at[i];
        weight.joint = work->rig->heirs[weight.joint];
        OB_PUSH(job, work->block.weights, weight);
    }
    bool *is_kept = ob_scratch(job, count, sizeof *is_kept);
    double point[3];
    for (size_t i = 0; i < count; i++) {
        const Md5Vertex *old = old_vertex(work, i);
        if (old) {
            work->block.vertices.at[i] = *old;
            weigh(work, i, point);
            is_kept[i] = is_unedited(work, (int32_t)(old - work->old->vertices.at), point);
        }
        if (is_kept[i]) {
            claim(work, &work->block.vertices.at[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!is_kept[i]) {
            weigh(work, i, point);
            finish_weights(work, point);
            store_weights(work, &work->block.vertices.at[i]);
            work->is_reshaped = true;
        }
    }
}

static void give_uv(Md5Vertex *vertex, const float *uv) {
    double wanted[] = {uv[0], (float)(1 - (double)uv[1])};
    for (size_t i = 0; i < 2; i++) {
        bool is_same =
            vertex->place && fabs(vertex->uv[i] - wanted[i]) <= 2e-7 * fmax(1, fabs(wanted[i]));
        vertex->uv[i] = is_same ? vertex->uv[i] : wanted[i];
    }
}

/* Returns the vertices that the UVs need. Of those on one vertex, the base's keeps its number. */
static ObVariants split_by_uvs(const Meshing *work, ObFloats uvs) {
    ObJob *job = work->rig->job;
    ObInts corners = work->mesh.corners;
    size_t count = ob_vertex_count(&work->mesh);
    int32_t *kinds = ob_scratch(job, corners.count, sizeof *kinds);
    ob_refine_kinds(job, kinds, uvs, 2);
    ObVariants variants = ob_find_variants(job, corners, count, kinds);
    int32_t *numbers = ob_scratch_indices(job, variants.vertices.count);
    for (size_t i = count; uvs.count > 0 && i < variants.vertices.count; i++) {
        int32_t own = variants.vertices.at[i];
        const Md5Vertex *old = old_vertex(work, (size_t)own);
        const float *uv = &uvs.at[2 * (size_t)variants.first_corners.at[i]];
        if (old && numbers[own] == OB_NONE && uv[0] == (float)old->uv[0] &&
            uv[1] == (float)(1 - old->uv[1])) {
            int32_t corner = variants.first_corners.at[i];
            variants.first_corners.at[i] = variants.first_corners.at[own];
            variants.first_corners.at[own] = corner;
            numbers[own] = (int32_t)i;
            numbers[i] = own;
        }
    }
    for (size_t i = 0; i < corners.count; i++) {
        int32_t *vertex = &variants.corners.at[i];
        *vertex = numbers[*vertex] == OB_NONE ? *vertex : numbers[*vertex];
    }
    return variants;
}

static void write_block(Meshing *work) {
    ObJob *job = work->rig->job;
    const ObMesh *mesh = &work->mesh;
    Md5Mesh *block = &work->block;
    ObFloats uvs = mesh->uv_sets.count > 0 ? mesh->uv_sets.at[0].uvs : (ObFloats){0};
    ObVariants variants = split_by_uvs(work, uvs);
    OB_NEW(job, block->vertices, variants.vertices.count);
    write_weights(work);
    for (size_t i = ob_vertex_count(mesh); i < block->vertices.count; i++) {
        block->vertices.at[i] = block->vertices.at[variants.vertices.at[i]];
        block->vertices.at[i].place = 0;
    }
    for (size_t i = 0; uvs.count > 0 && i < block->vertices.count; i++) {
        if (variants.first_corners.at[i] != OB_NONE) {
            give_uv(&block->vertices.at[i], &uvs.at[2 * (size_t)variants.first_corners.at[i]]);
        }
    }
    drop_unused_weights(work);
    OB_NEW(job, block->triangles, ob_face_count(mesh));
    for (size_t i = 0; i < block->triangles.count; i++) {
        int32_t origin = ob_origin_of(mesh->face_origins, i, work->old->triangles.count);
        block->triangles.at[i].place =
            origin == OB_NONE ? 0 : work->old->triangles.at[origin].place;
        for (size_t k = 0; k < 3; k++) {
            block->triangles.at[i].vertices[k] = variants.corners.at[3 * i + 2 - k];
        }
    }
}

/* Returns the shader of a piece. Meshes that share a material may each spell theirs otherwise. */
static const char *shader_of(const Meshing *work, ObTexts shaders, int32_t material) {
    const Md5Rig *rig = work->rig;
    if (ob_face_count(&work->mesh) == 0 && work->base) {
        return work->old->shader;
    }
    if (work->base && ob_face_count(work->base) > 0) {
        int32_t old = ob_material_of(work->base, 0);
        const ObMaterial *before = &rig->base->materials.at[old];
        const char *usual = ob_get_text(before->attributes, QUAKE_ATTR_MD5_SHADER, before->texture);
        return strcmp(usual, shaders.at[material]) == 0 ? work->old->shader : shaders.at[material];
    }
    return shaders.at[material];
}

/* Adds the faces of one material. Only a mesh's first piece follows the base's. */
static void add_piece(Meshing *work, ObTexts shaders, int32_t material, size_t piece,
                      Md5MeshFile *file) {
    const Md5Rig *rig = work->rig;
    ObJob *job = rig->job;
    static const Md5Mesh nothing = {0};
    int32_t origin = work->mesh.origin;
    bool is_known = rig->source && piece == 0 && ob_in_range(origin, rig->base->meshes.count);
    work->old = is_known ? &rig->source->mesh.meshes.at[origin] : &nothing;
    work->base = is_known ? &rig->base->meshes.at[origin] : NULL;
    work->block = *work->old;
    work->block.shader = shader_of(work, shaders, material);
    if (!is_known || strcmp(work->base->name, work->mesh.name) != 0) {
        const char *name = md5_quotable(job, OB_CULPRIT(MESH, work->mesh.name));
        work->block.names = (ObTexts){0};
        OB_PUSH(job, work->block.names,
                piece == 0 ? name : ob_print(job, "%s_%zu", name, piece + 1));
    }
    write_block(work);
    OB_PUSH(job, file->meshes, work->block);
}

/* Some readers crash on a vertex that no triangle uses. The others keep their order. */
static void drop_loose_vertices(ObJob *job, ObMesh *mesh) {
    int32_t *numbers = ob_scratch_indices(job, ob_vertex_count(mesh));
    for (size_t i = 0; i < mesh->corners.count; i++) {
        numbers[mesh->corners.at[i]] = 0;
    }
    ObInts used = {0};
    for (size_t i = 0; i < ob_vertex_count(mesh); i++) {
        if (numbers[i] != OB_NONE) {
            numbers[i] = (int32_t)used.count;
            OB_PUSH(job, used, (int32_t)i);
        }
    }
    if (used.count == 0 || used.count == ob_vertex_count(mesh)) {
        return;
    }
    ob_pick_vertices(job, mesh, used);
    OB_UNSHARE(job, mesh->corners);
    for (size_t i = 0; i < mesh->corners.count; i++) {
        mesh->corners.at[i] = numbers[mesh->corners.at[i]];
    }
}

static void add_mesh(Meshing *work, const ObMesh *given, ObTexts shaders, Md5MeshFile *file) {
    ObJob *job = work->rig->job;
    ObMesh mesh = ob_triangulated_mesh(job, given);
    if (mesh.origin == OB_NONE) {
        drop_loose_vertices(job, &mesh);
    }
    work->movers = ob_scratch(job, mesh.skin.nodes.count, sizeof *work->movers);
    /* An MD5's own vertices stay where they are when a joint moves at rest, as they do in Blender.
     */
    bool stays = mesh.origin != OB_NONE && mesh.node == OB_NONE;
    for (size_t i = 0; i < mesh.skin.nodes.count; i++) {
        glm_mat4_mul(work->matrices[mesh.skin.nodes.at[i]],
                     (vec4 *)&mesh.skin.inverse_binds.at[16 * i], work->movers[i]);
        if (stays) {
            glm_mat4_identity(work->movers[i]);
        }
    }
    /* The last shader is for a model without materials. */
    ObInts used = {0};
    int32_t *places = ob_scratch_indices(job, shaders.count);
    ObInts *faces = ob_scratch(job, OB_MIN(shaders.count, ob_face_count(&mesh)), sizeof *faces);
    for (size_t face = 0; face < ob_face_count(&mesh); face++) {
        int32_t material = ob_material_of(&mesh, face);
        if (places[material] == OB_NONE) {
            places[material] = (int32_t)used.count;
            OB_PUSH(job, used, material);
        }
        OB_PUSH(job, faces[places[material]], (int32_t)face);
    }
    for (size_t i = 0; i < OB_MAX(used.count, 1); i++) {
        work->mesh = used.count > 1 ? ob_pick_faces(job, &mesh, faces[i]) : mesh;
        add_piece(work, shaders, used.count > 0 ? used.at[i] : 0, i, file);
    }
}

static void append_block(ObJob *job, Md5Mesh *whole, const Md5Mesh *part) {
    int32_t first_vertex = (int32_t)whole->vertices.count;
    int32_t first_weight = (int32_t)whole->weights.count;
    for (size_t i = 0; i < part->vertices.count; i++) {
        Md5Vertex vertex = part->vertices.at[i];
        vertex.first += first_weight;
        OB_PUSH(job, whole->vertices, vertex);
    }
    for (size_t i = 0; i < part->triangles.count; i++) {
        const int32_t *own = part->triangles.at[i].vertices;
        OB_PUSH(job, whole->triangles,
                (Md5Triangle){.vertices = {first_vertex + own[0], first_vertex + own[1],
                                           first_vertex + own[2]}});
    }
    for (size_t i = 0; i < part->weights.count; i++) {
        OB_PUSH(job, whole->weights, part->weights.at[i]);
    }
}

static bool has_room(const Md5Mesh *whole, const Md5Mesh *part) {
    return whole->vertices.count + part->vertices.count <= MD5_Q2PRO_VERTICES &&
           whole->triangles.count + part->triangles.count <= MD5_Q2PRO_VERTICES &&
           whole->weights.count + part->weights.count <= MD5_Q2PRO_WEIGHTS;
}

/* Quake's own models are one mesh each, and its engines take only so many. */
static void join_blocks(ObJob *job, Md5MeshFile *file) {
    Md5MeshFile parts = *file;
    file->meshes.at = NULL;
    file->meshes.count = 0;
    for (size_t i = 0; i < parts.meshes.count; i++) {
        const Md5Mesh *part = &parts.meshes.at[i];
        size_t place = 0;
        while (place < file->meshes.count &&
               !(strcmp(file->meshes.at[place].shader, part->shader) == 0 &&
                 has_room(&file->meshes.at[place], part))) {
            place++;
        }
        if (place == file->meshes.count) {
            OB_PUSH(job, file->meshes, (Md5Mesh){part->names, .shader = part->shader});
        }
        append_block(job, &file->meshes.at[place], part);
    }
}

bool md5_write_meshes(const Md5Rig *rig, ObTexts shaders, Md5MeshFile *file) {
    Meshing work = {rig, .matrices = (mat4 *)ob_rest_matrices(rig->job, rig->model).at};
    for (size_t i = 0; i < rig->model->meshes.count; i++) {
        add_mesh(&work, &rig->model->meshes.at[i], shaders, file);
    }
    if (rig->request->is_converted && md5_is_for_quake(rig->job, rig->request)) {
        join_blocks(rig->job, file);
    }
    return work.is_reshaped;
}
