#include "mesh/split.h"

#include "base/map.h"
#include "mesh/picking.h"

/* Records the face, unless it repeats a vertex or an earlier face's vertices. */
static bool claim(ObMap *faces, ObInts vertices) {
    ObKey key = {{OB_NONE, OB_NONE, OB_NONE, OB_NONE}};
    for (size_t i = 0; i < vertices.count; i++) {
        size_t index = i;
        for (; index > 0 && key.parts[index - 1] >= vertices.at[i]; index--) {
            if (key.parts[index - 1] == vertices.at[i]) {
                return false;
            }
            key.parts[index] = key.parts[index - 1];
        }
        key.parts[index] = vertices.at[i];
    }
    int32_t *seen = ob_map_slot(faces, key);
    bool first = *seen == OB_NONE;
    *seen = 0;
    return first;
}

/* A face's first try at copies shares them with other such faces, so that the back of a two-sided
 * sheet stays in one piece. */
static void give_copies(ObJob *job, ObMap *faces, ObInts vertices, int32_t *shared, ObInts *picks) {
    size_t first_new = picks->count;
    for (size_t i = 0; i < vertices.count; i++) {
        int32_t *copy = &shared[vertices.at[i]];
        if (*copy == OB_NONE) {
            *copy = (int32_t)picks->count;
            OB_PUSH(job, *picks, vertices.at[i]);
        }
        vertices.at[i] = *copy;
    }
    for (size_t i = vertices.count; i-- > 0 && !claim(faces, vertices);) {
        int32_t original = picks->at[vertices.at[i]];
        bool repeated = (size_t)vertices.at[i] < first_new;
        for (size_t other = 0; other < i; other++) {
            repeated = repeated || vertices.at[other] == vertices.at[i];
        }
        if (repeated) {
            vertices.at[i] = (int32_t)picks->count;
            OB_PUSH(job, *picks, original);
        }
    }
}

ObMesh ob_split_mesh(ObJob *job, const ObMesh *mesh) {
    size_t count = ob_vertex_count(mesh);
    ObMesh split = *mesh;
    OB_UNSHARE(job, split.corners);
    ObInts picks = {0};
    for (size_t vertex = 0; vertex < count; vertex++) {
        OB_PUSH(job, picks, (int32_t)vertex);
    }
    ObMap faces = ob_map_new(job, ob_face_count(mesh));
    int32_t *shared = ob_scratch_indices(job, count);
    for (size_t face = 0; face < ob_face_count(mesh); face++) {
        const int32_t *start = &mesh->face_starts.at[face];
        ObInts vertices = {&split.corners.at[*start], (size_t)(start[1] - *start)};
        if (!claim(&faces, vertices)) {
            give_copies(job, &faces, vertices, shared, &picks);
        }
    }
    if (picks.count > count) {
        ob_pick_vertices(job, &split, picks);
    }
    for (size_t copy = count; copy < picks.count; copy++) {
        picks.at[copy] = ob_copy_origin(picks.at[copy]);
    }
    split.vertex_origins = picks;
    return split;
}

static bool coincide(const ObMesh *mesh, size_t a, size_t b) {
    for (size_t shape = 0; shape <= mesh->frames.count; shape++) {
        const float *positions =
            (shape == 0 ? mesh->positions : mesh->frames.at[shape - 1].positions).at;
        for (size_t axis = 0; axis < 3; axis++) {
            if (positions[3 * a + axis] != positions[3 * b + axis]) {
                return false;
            }
        }
    }
    return true;
}

ObMesh ob_weld_mesh(ObJob *job, const ObMesh *mesh) {
    size_t count = mesh->vertex_origins.count;
    ObMesh welded = *mesh;
    if (count == 0) {
        return welded;
    }
    ObMap keepers = ob_map_new(job, count);
    int32_t *numbers = ob_scratch(job, count, sizeof *numbers);
    ObInts picks = {0};
    welded.vertex_origins = (ObInts){0};
    /* Originals are found first, since Blender may have sorted a copy before its own. */
    for (size_t vertex = count; vertex-- > 0;) {
        *ob_map_slot(&keepers, (ObKey){{mesh->vertex_origins.at[vertex]}}) = (int32_t)vertex;
    }
    int32_t *targets = ob_scratch_indices(job, count);
    for (size_t vertex = 0; vertex < count; vertex++) {
        int32_t origin = mesh->vertex_origins.at[vertex];
        if (origin < OB_NONE) {
            origin = ob_copy_origin(origin);
            int32_t keeper = *ob_map_slot(&keepers, (ObKey){{origin}});
            if (keeper != OB_NONE && coincide(mesh, vertex, (size_t)keeper)) {
                targets[vertex] = keeper;
                continue;
            }
        }
        numbers[vertex] = (int32_t)picks.count;
        OB_PUSH(job, picks, (int32_t)vertex);
        OB_PUSH(job, welded.vertex_origins, origin);
    }
    if (picks.count < count) {
        OB_UNSHARE(job, welded.corners);
        for (size_t i = 0; i < welded.corners.count; i++) {
            int32_t vertex = welded.corners.at[i];
            welded.corners.at[i] = numbers[targets[vertex] == OB_NONE ? vertex : targets[vertex]];
        }
        ob_pick_vertices(job, &welded, picks);
    }
    return welded;
}
