#include "mesh/picking.h"

#include "mesh/triangles.h"

ObFloats ob_pick_rows(ObJob *job, ObFloats rows, size_t width, ObInts picks) {
    ObFloats picked = {0};
    OB_NEW(job, picked, rows.count > 0 ? width * picks.count : 0);
    for (size_t i = 0; rows.count > 0 && i < picks.count; i++) {
        const float *row = &rows.at[width * (size_t)picks.at[i]];
        /* A size that the compiler knows saves a call for each vertex of each frame. */
        if (width == 3) {
            memcpy(&picked.at[3 * i], row, 3 * sizeof(float));
        } else {
            memcpy(&picked.at[width * i], row, width * sizeof(float));
        }
    }
    return picked;
}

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

static ObSkin pick_weights(ObJob *job, const ObSkin *skin, ObInts picks) {
    ObSkin picked = {.nodes = skin->nodes, .inverse_binds = skin->inverse_binds};
    OB_NEW(job, picked.starts, picks.count + 1);
    for (size_t i = 0; i < picks.count; i++) {
        for (int32_t entry = skin->starts.at[picks.at[i]]; entry < skin->starts.at[picks.at[i] + 1];
             entry++) {
            OB_PUSH(job, picked.slots, skin->slots.at[entry]);
            OB_PUSH(job, picked.weights, skin->weights.at[entry]);
        }
        picked.starts.at[i + 1] = (int32_t)picked.slots.count;
    }
    return picked;
}

void ob_pick_vertices(ObJob *job, ObMesh *mesh, ObInts picks) {
    mesh->positions = ob_pick_rows(job, mesh->positions, 3, picks);
    OB_UNSHARE(job, mesh->frames);
    for (size_t i = 0; i < mesh->frames.count; i++) {
        mesh->frames.at[i].positions = ob_pick_rows(job, mesh->frames.at[i].positions, 3, picks);
        mesh->frames.at[i].normals = ob_pick_rows(job, mesh->frames.at[i].normals, 3, picks);
    }
    pick_layers(job, mesh, OB_PER_VERTEX, picks);
    if (mesh->skin.nodes.count > 0) {
        mesh->skin = pick_weights(job, &mesh->skin, picks);
    }
}

void ob_pick_corners(ObJob *job, ObMesh *mesh, ObInts picks) {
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
    ob_pick_corners(job, &cut, (ObInts){triangles.corners, 3 * triangles.count});
    pick_face_values(job, &cut, (ObInts){triangles.faces, triangles.count});
    return cut;
}

ObMesh ob_keep_faces(ObJob *job, const ObMesh *mesh, ObInts faces) {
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
    ob_pick_corners(job, &part, corners);
    pick_face_values(job, &part, faces);
    return part;
}

ObMesh ob_pick_faces(ObJob *job, const ObMesh *mesh, ObInts faces) {
    ObMesh part = ob_keep_faces(job, mesh, faces);
    int32_t *numbers = ob_scratch_indices(job, ob_vertex_count(mesh));
    ObInts vertices = {0};
    for (int32_t *vertex = part.corners.at; vertex < part.corners.at + part.corners.count;
         vertex++) {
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
