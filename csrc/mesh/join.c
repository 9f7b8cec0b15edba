#include "mesh/join.h"

#include "base/vectors.h"
#include "mesh/picking.h"
#include "mesh/triangles.h"

static ObInts pick_ints(ObJob *job, ObInts values, ObInts picks) {
    ObInts picked;
    OB_NEW(job, picked, values.count > 0 ? picks.count : 0);
    for (size_t i = 0; i < picked.count; i++) {
        picked.at[i] = values.at[picks.at[i]];
    }
    return picked;
}

static void pick_layers(ObJob *job, ObMesh *mesh, ObDomain domain, ObInts picks) {
    OB_UNSHARE(job, mesh->layers);
    for (size_t i = 0; i < mesh->layers.count; i++) {
        ObLayer *layer = &mesh->layers.at[i];
        if (layer->domain == (int32_t)domain) {
            layer->values = pick_ints(job, layer->values, picks);
            layer->floats = ob_pick_rows(job, layer->floats, (size_t)layer->width, picks);
        }
    }
}

static void pick_corners(ObJob *job, ObMesh *mesh, ObInts picks) {
    mesh->corners = pick_ints(job, mesh->corners, picks);
    pick_layers(job, mesh, OB_PER_CORNER, picks);
    OB_UNSHARE(job, mesh->uv_sets);
    for (size_t i = 0; i < mesh->uv_sets.count; i++) {
        mesh->uv_sets.at[i].uvs = ob_pick_rows(job, mesh->uv_sets.at[i].uvs, 2, picks);
    }
    OB_UNSHARE(job, mesh->frames);
    for (size_t i = 0; i < mesh->frames.count; i++) {
        mesh->frames.at[i].uvs = ob_pick_rows(job, mesh->frames.at[i].uvs, 2, picks);
    }
}

static void turn_faces_over(ObJob *job, ObMesh *mesh) {
    ObInts picks;
    OB_NEW(job, picks, mesh->corners.count);
    for (size_t face = 0; face < ob_face_count(mesh); face++) {
        int32_t first = mesh->face_starts.at[face];
        int32_t count = mesh->face_starts.at[face + 1] - first;
        for (int32_t corner = 0; corner < count; corner++) {
            picks.at[first + corner] = first + (count - corner) % count;
        }
    }
    pick_corners(job, mesh, picks);
}

static void move_rows(ObJob *job, ObFloats *rows, mat4 matrix, bool are_normals) {
    OB_UNSHARE(job, *rows);
    for (float *row = rows->at; row < rows->at + rows->count; row += 3) {
        glm_mat4_mulv3(matrix, row, are_normals ? 0 : 1, row);
        if (are_normals) {
            glm_vec3_normalize(row);
        }
    }
}

ObMesh ob_moved_mesh(ObJob *job, const ObMesh *mesh, const float *matrix) {
    mat4 places;
    mat4 normals = GLM_MAT4_IDENTITY_INIT;
    memcpy(places, matrix, sizeof places);
    bool still = true;
    for (size_t column = 0; column < 4; column++) {
        still = still && glm_vec4_eqv(places[column], normals[column]);
    }
    ObMesh moved = *mesh;
    if (still) {
        return moved;
    }
    bool mirrors = glm_mat4_det(places) < 0;
    for (size_t axis = 0; axis < 3; axis++) {
        glm_vec3_cross(places[(axis + 1 + mirrors) % 3], places[(axis + 2 - mirrors) % 3],
                       normals[axis]);
    }
    move_rows(job, &moved.positions, places, false);
    OB_UNSHARE(job, moved.frames);
    for (size_t i = 0; i < moved.frames.count; i++) {
        move_rows(job, &moved.frames.at[i].positions, places, false);
        move_rows(job, &moved.frames.at[i].normals, normals, true);
    }
    moved.layers.count = 0;
    for (size_t i = 0; i < mesh->layers.count; i++) {
        ObLayer layer = mesh->layers.at[i];
        if (layer.width == 3 && strcmp(layer.name, "normal") == 0) {
            move_rows(job, &layer.floats, normals, true);
        }
        if (strcmp(layer.name, "tangent") != 0) {
            OB_PUSH(job, moved.layers, layer);
        }
    }
    if (mirrors) {
        turn_faces_over(job, &moved);
    }
    return moved;
}

static void pick_face_values(ObJob *job, ObMesh *mesh, ObInts faces) {
    pick_layers(job, mesh, OB_PER_FACE, faces);
    mesh->face_materials = pick_ints(job, mesh->face_materials, faces);
    mesh->face_origins =
        mesh->face_origins.count > 0
            ? pick_ints(job, mesh->face_origins, faces)
            : (ObInts){ob_clone(job, faces.at, faces.count, sizeof *faces.at), faces.count};
}

ObMesh ob_triangulated_mesh(ObJob *job, const ObMesh *mesh) {
    ObTriangles triangles = ob_triangulate(job, mesh);
    ObMesh cut = *mesh;
    OB_NEW(job, cut.face_starts, triangles.count + 1);
    for (size_t i = 0; i <= triangles.count; i++) {
        cut.face_starts.at[i] = 3 * (int32_t)i;
    }
    pick_corners(job, &cut, (ObInts){triangles.corners, 3 * triangles.count});
    pick_face_values(job, &cut, (ObInts){triangles.faces, triangles.count});
    return cut;
}

ObMesh ob_pick_faces(ObJob *job, const ObMesh *mesh, ObInts faces) {
    ObMesh part = *mesh;
    ObInts corners = {0};
    OB_NEW(job, part.face_starts, faces.count + 1);
    for (size_t i = 0; i < faces.count; i++) {
        const int32_t *start = &mesh->face_starts.at[faces.at[i]];
        for (int32_t corner = start[0]; corner < start[1]; corner++) {
            OB_PUSH(job, corners, corner);
        }
        part.face_starts.at[i + 1] = (int32_t)corners.count;
    }
    pick_corners(job, &part, corners);
    pick_face_values(job, &part, faces);
    int32_t *numbers = ob_scratch_indices(job, ob_vertex_count(mesh));
    ObInts vertices = {0};
    for (int32_t *vertex = part.corners.at; vertex < part.corners.at + corners.count; vertex++) {
        if (numbers[*vertex] == OB_NONE) {
            numbers[*vertex] = (int32_t)vertices.count;
            OB_PUSH(job, vertices, *vertex);
        }
        *vertex = numbers[*vertex];
    }
    ob_pick_vertices(job, &part, vertices);
    part.vertex_origins =
        mesh->vertex_origins.count > 0 ? pick_ints(job, mesh->vertex_origins, vertices) : vertices;
    return part;
}

/* The joined mesh's layer of that kind, which starts as zeros, or as white. */
static ObLayer *layer_like(ObJob *job, ObMesh *joined, const ObLayer *layer) {
    for (size_t i = 0; i < joined->layers.count; i++) {
        ObLayer *own = &joined->layers.at[i];
        if (own->domain == layer->domain && own->width == layer->width &&
            strcmp(own->name, layer->name) == 0) {
            return own;
        }
    }
    const size_t sizes[] = {ob_vertex_count(joined), ob_face_count(joined), joined->corners.count};
    ObLayer added = {.name = layer->name, .domain = layer->domain, .width = layer->width};
    OB_NEW(job, added.values, layer->width > 0 ? 0 : sizes[layer->domain]);
    OB_NEW(job, added.floats, (size_t)layer->width * sizes[layer->domain]);
    for (size_t i = 0; strcmp(layer->name, "colour") == 0 && i < added.floats.count; i++) {
        added.floats.at[i] = 1;
    }
    OB_PUSH(job, joined->layers, added);
    return &joined->layers.at[joined->layers.count - 1];
}

/* `firsts` is where its vertices, faces and corners go. */
static void add_mesh(ObJob *job, ObMesh *joined, const ObMesh *mesh, const size_t *firsts,
                     bool leads) {
    ob_copy_bytes(&joined->positions.at[3 * firsts[OB_PER_VERTEX]], mesh->positions.at,
                  mesh->positions.count * sizeof(float));
    for (size_t i = 0; i < ob_vertex_count(mesh); i++) {
        joined->vertex_origins.at[firsts[OB_PER_VERTEX] + i] =
            ob_origin_of(mesh->vertex_origins, i, leads ? INT32_MAX : 0);
    }
    for (size_t i = 0, face = firsts[OB_PER_FACE]; i < ob_face_count(mesh); i++, face++) {
        joined->face_starts.at[face + 1] =
            (int32_t)firsts[OB_PER_CORNER] + mesh->face_starts.at[i + 1];
        joined->face_origins.at[face] = ob_origin_of(mesh->face_origins, i, leads ? INT32_MAX : 0);
        if (joined->face_materials.count > 0) {
            joined->face_materials.at[face] = ob_material_of(mesh, i);
        }
    }
    for (size_t i = 0; i < mesh->corners.count; i++) {
        joined->corners.at[firsts[OB_PER_CORNER] + i] =
            (int32_t)firsts[OB_PER_VERTEX] + mesh->corners.at[i];
    }
    if (mesh->uv_sets.count > 0) {
        ob_copy_bytes(&joined->uv_sets.at[0].uvs.at[2 * firsts[OB_PER_CORNER]],
                      mesh->uv_sets.at[0].uvs.at, 2 * mesh->corners.count * sizeof(float));
    }
    for (size_t i = 0; i < mesh->layers.count; i++) {
        const ObLayer *layer = &mesh->layers.at[i];
        ObLayer *own = layer_like(job, joined, layer);
        size_t first = firsts[layer->domain];
        ob_copy_bytes(&own->values.at[layer->width > 0 ? 0 : first], layer->values.at,
                      layer->values.count * sizeof(int32_t));
        ob_copy_bytes(&own->floats.at[(size_t)layer->width * first], layer->floats.at,
                      layer->floats.count * sizeof(float));
    }
}

static void count_elements(const ObMesh *mesh, size_t *totals) {
    totals[OB_PER_VERTEX] += ob_vertex_count(mesh);
    totals[OB_PER_FACE] += ob_face_count(mesh);
    totals[OB_PER_CORNER] += mesh->corners.count;
}

ObMesh ob_join_meshes(ObJob *job, const ObMesh *meshes, size_t count) {
    ObMesh joined = {.name = count > 0 ? meshes->name : "", .origin = OB_NONE, .node = OB_NONE};
    size_t totals[OB_DOMAIN_COUNT] = {0};
    size_t leader = count;
    bool has_materials = false;
    for (size_t i = 0; i < count; i++) {
        count_elements(&meshes[i], totals);
        has_materials = has_materials || meshes[i].face_materials.count > 0;
        if (leader == count && meshes[i].origin != OB_NONE) {
            leader = i;
            joined.name = meshes[i].name;
            joined.origin = meshes[i].origin;
            joined.attributes = meshes[i].attributes;
        }
    }
    OB_NEW(job, joined.positions, 3 * totals[OB_PER_VERTEX]);
    OB_NEW(job, joined.vertex_origins, totals[OB_PER_VERTEX]);
    OB_NEW(job, joined.face_starts, totals[OB_PER_FACE] + 1);
    OB_NEW(job, joined.face_origins, totals[OB_PER_FACE]);
    OB_NEW(job, joined.face_materials, has_materials ? totals[OB_PER_FACE] : 0);
    OB_NEW(job, joined.corners, totals[OB_PER_CORNER]);
    OB_NEW(job, joined.uv_sets, 1);
    joined.uv_sets.at[0].name = "UVMap";
    OB_NEW(job, joined.uv_sets.at[0].uvs, 2 * totals[OB_PER_CORNER]);
    size_t firsts[OB_DOMAIN_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        add_mesh(job, &joined, &meshes[i], firsts, i == leader);
        count_elements(&meshes[i], firsts);
    }
    return joined;
}
