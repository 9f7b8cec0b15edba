#include "formats/quake/vertices.h"

#include "base/vectors.h"
#include "mesh/creases.h"

/* Without a chosen engine the aim is what all but GLQuake load. */
enum { USUAL_VERTICES = 2000, MOST_VERTICES = 32767 };

static const int smoothed_degrees[] = {0, 10, 20, 30, 45, 60, 80, 100, 180};

/* An MDL needs a further vertex for each further UV. */
static size_t count_in_file(ObJob *job, const ObMesh *mesh, QuakeTrait file_type) {
    return file_type == QUAKE_LOADS_MDL ? ob_count_with_uvs(job, mesh) : ob_vertex_count(mesh);
}

static size_t count_smoothed(ObJob *job, const ObMesh *mesh, ObCreasing *creasing, int degrees,
                             QuakeTrait file_type) {
    creasing->least_cosine = degrees == 180 ? -1 : cosf(glm_rad((float)degrees));
    ObJobMark mark = ob_mark(job);
    ObMesh at_rest = *mesh;
    at_rest.frames.count = 0;
    at_rest = ob_creased_mesh(job, &at_rest, *creasing);
    size_t count = count_in_file(job, &at_rest, file_type);
    ob_rewind(job, mark);
    return count;
}

/* Returns the creasing that smooths the fewest edges, among those that fit the limit. */
static ObCreasing smoothed_to_fit(ObJob *job, const ObMesh *mesh, ObCreasing creasing, size_t most,
                                  QuakeTrait file_type) {
    size_t sharp = count_smoothed(job, mesh, &creasing, 0, file_type);
    if (sharp <= most) {
        return creasing;
    }
    size_t fewest = count_smoothed(job, mesh, &creasing, 180, file_type);
    most = fewest <= most ? most : OB_MAX(MOST_VERTICES, fewest);
    const int *degrees = smoothed_degrees;
    creasing.least_cosine = 1;
    for (size_t count = sharp; count > most;) {
        count = count_smoothed(job, mesh, &creasing, *++degrees, file_type);
    }
    if (*degrees > 0) {
        ob_warn_on(job, "edges-smoothed", OB_CULPRIT(MESH, mesh->name),
                   "the sharp edges of \"%s\" need %zu vertices, but the limit is %zu, so those of "
                   "under %d degrees are smoothed",
                   mesh->name, sharp, most, *degrees);
    }
    return creasing;
}

/* Marks the vertices that came from the game, and those of them that no face used there either,
 * such as Egoboo's grips. Returns whether all came from it, and none has become loose. */
static bool find_old_vertices(ObJob *job, const ObWriteRequest *request, const ObMesh *mesh,
                              bool *is_old, bool *kept) {
    const ObMesh *base = request->base && request->base->models.count > 0 &&
                                 request->base->models.at[0].meshes.count > 0
                             ? request->base->models.at[0].meshes.at
                             : &(ObMesh){0};
    bool *was_used = ob_scratch(job, ob_vertex_count(base), sizeof *was_used);
    for (size_t i = 0; i < base->corners.count; i++) {
        was_used[base->corners.at[i]] = true;
    }
    for (size_t i = 0; i < mesh->corners.count; i++) {
        kept[mesh->corners.at[i]] = true;
    }
    bool is_settled = true;
    for (size_t vertex = 0; vertex < ob_vertex_count(mesh); vertex++) {
        int32_t origin =
            ob_origin_of(mesh->vertex_origins, vertex, request->is_converted ? 0 : INT32_MAX);
        bool was_loose =
            origin != OB_NONE && !(ob_in_range(origin, ob_vertex_count(base)) && was_used[origin]);
        is_old[vertex] = origin != OB_NONE;
        is_settled = is_settled && is_old[vertex] && (kept[vertex] || was_loose);
        kept[vertex] = was_loose;
    }
    return is_settled;
}

ObMesh quake_settle_vertices(ObJob *job, const ObWriteRequest *request, QuakeTrait file_type,
                             const ObMesh *mesh) {
    bool *is_old = ob_scratch(job, ob_vertex_count(mesh), sizeof *is_old);
    bool *kept = ob_scratch(job, ob_vertex_count(mesh), sizeof *kept);
    if (find_old_vertices(job, request, mesh, is_old, kept) &&
        ob_corner_normals(job, mesh).count == 0) {
        return *mesh;
    }
    QuakeEngines engines = quake_engines(job, file_type, request->options);
    size_t most = (size_t)(engines.count > 1
                               ? USUAL_VERTICES
                               : quake_lowest_limit(engines, QUAKE_MOST_VERTICES, MOST_VERTICES));
    ObCreasing creasing = {1, ob_find_places(job, mesh, is_old), kept};
    return ob_creased_mesh(job, mesh, smoothed_to_fit(job, mesh, creasing, most, file_type));
}
