/* A file's vertex has one normal and one UV a set, so corners that differ get one each. */
#include "base/text.h"
#include "formats/cal3d/attributes.h"
#include "formats/cal3d/first_face.h"
#include "formats/cal3d/from_document.h"
#include "mesh/shading.h"
#include "mesh/triangles.h"
#include "mesh/variants.h"

typedef struct {
    const CalExporter *exporter;
    ObJob *job;
    const ObMesh *mesh;
    ObVariants variants;
    CalSubmesh submesh;
} Work;

static ObFloats corner_normals(ObJob *job, const ObMesh *mesh) {
    ObFloats normals = ob_layer_floats(mesh, "normal", OB_PER_CORNER, 3);
    if (normals.count > 0 || mesh->corners.count == 0) {
        return normals;
    }
    ObInts masks = ob_layer_values(mesh, "smoothing", OB_PER_FACE);
    /* OB_NONE has every bit set, so with no groups all is smooth. */
    return ob_smooth_normals(job, mesh->positions, mesh->corners,
                             masks.count > 0 ? masks.at
                                             : ob_scratch_indices(job, ob_face_count(mesh)));
}

static void keep_heaviest(CalVertex *vertex, size_t most) {
    CalInfluence *all = vertex->influences.at;
    float kept = 0;
    for (size_t i = 0; i < most; i++) {
        for (size_t k = i + 1; k < vertex->influences.count; k++) {
            if (all[k].weight > all[i].weight) {
                CalInfluence lighter = all[i];
                all[i] = all[k];
                all[k] = lighter;
            }
        }
        kept += all[i].weight;
    }
    for (size_t i = 0; kept > 0 && i < most; i++) {
        all[i].weight /= kept;
    }
    vertex->influences.count = most;
}

/* Gives a vertex its weights, and returns whether it had too many. */
static bool add_influences(const Work *work, size_t index, CalVertex *vertex) {
    const ObSkin *skin = &work->mesh->skin;
    const int32_t *ids = work->exporter->ids;
    if (skin->nodes.count > 0) {
        for (int32_t i = skin->starts.at[index]; i < skin->starts.at[index + 1]; i++) {
            OB_PUSH(work->job, vertex->influences,
                    (CalInfluence){ids[skin->nodes.at[skin->slots.at[i]]], skin->weights.at[i]});
        }
    }
    if (vertex->influences.count == 0 && work->mesh->node != OB_NONE) {
        OB_PUSH(work->job, vertex->influences, (CalInfluence){ids[work->mesh->node], 1});
    }
    size_t most = (size_t)work->exporter->options.most_weights;
    bool too_many = most > 0 && vertex->influences.count > most;
    if (too_many) {
        keep_heaviest(vertex, most);
    }
    return too_many;
}

static void put_uv(ObFloats uvs, int32_t corner, float *uv) {
    if (corner != OB_NONE && uvs.count > 0) {
        uv[0] = uvs.at[2 * (size_t)corner];
        uv[1] = 1 - uvs.at[2 * (size_t)corner + 1];
    }
}

static void add_vertices(Work *work, ObFloats normals) {
    const ObMesh *mesh = work->mesh;
    ObFloats colours = ob_layer_floats(mesh, "colour", OB_PER_VERTEX, 4);
    size_t limited = 0;
    OB_NEW(work->job, work->submesh.vertices, work->variants.vertices.count);
    for (size_t i = 0; i < work->submesh.vertices.count; i++) {
        CalVertex *vertex = &work->submesh.vertices.at[i];
        size_t index = (size_t)work->variants.vertices.at[i];
        int32_t corner = work->variants.first_corners.at[i];
        *vertex = (CalVertex){.normal = {0, 0, 1}, .colour = {1, 1, 1}, .collapse = {OB_NONE, 0}};
        glm_vec3_copy(&mesh->positions.at[3 * index], vertex->position);
        if (corner != OB_NONE) {
            glm_vec3_copy(&normals.at[3 * (size_t)corner], vertex->normal);
        }
        if (colours.count > 0) {
            glm_vec3_copy(&colours.at[4 * index], vertex->colour);
        }
        vertex->uvs = ob_alloc(work->job, work->submesh.uv_sets, 2 * sizeof(float));
        for (size_t set = 0; set < work->submesh.uv_sets; set++) {
            put_uv(mesh->uv_sets.at[set].uvs, corner, &vertex->uvs[2 * set]);
        }
        limited += add_influences(work, index, vertex);
    }
    if (limited > 0) {
        ob_warn_on(work->job, "weights-dropped", OB_CULPRIT(MESH, mesh->name),
                   "%zu vertices of \"%s\" keep only their %d heaviest weights", limited,
                   mesh->name, work->exporter->options.most_weights);
    }
}

/* Copies a vertex's row of what the reader kept, if it has one. */
static bool recall(const Work *work, ObBytes kept, size_t index, float *row, size_t width) {
    size_t size = width * sizeof *row;
    size_t vertex = (size_t)work->variants.vertices.at[index];
    int32_t origin = ob_origin_of(work->mesh->vertex_origins, vertex, kept.count / size);
    if (origin != OB_NONE) {
        memcpy(row, kept.at + size * (size_t)origin, size);
    }
    return origin != OB_NONE;
}

static void restore_uvs_and_normals(const Work *work) {
    const int32_t *corners = work->variants.first_corners.at;
    for (size_t set = 0; set < work->submesh.uv_sets; set++) {
        ObBytes kept =
            ob_get_bytes(work->mesh->attributes, OB_NUMBERED(work->job, CAL_ATTR_UVS, set));
        for (size_t i = 0; i < work->submesh.vertices.count; i++) {
            float *uv = &work->submesh.vertices.at[i].uvs[2 * set];
            float before[2];
            if (corners[i] == OB_NONE) {
                recall(work, kept, i, uv, 2);
            } else if (recall(work, kept, i, before, 2) && 1 - (1 - before[1]) == uv[1]) {
                uv[1] = before[1];
            }
        }
    }
    ObBytes normals = ob_get_bytes(work->mesh->attributes, CAL_ATTR_NORMALS);
    for (size_t i = 0; i < work->submesh.vertices.count; i++) {
        if (corners[i] == OB_NONE) {
            recall(work, normals, i, work->submesh.vertices.at[i].normal, 3);
        }
    }
}

static void add_springs(Work *work) {
    const ObMesh *mesh = work->mesh;
    ObBytes masses = ob_get_bytes(mesh->attributes, CAL_ATTR_MASSES);
    ObBytes springs = ob_get_bytes(mesh->attributes, CAL_ATTR_SPRINGS);
    size_t count = masses.count / sizeof(float);
    int32_t *indices = ob_scratch_indices(work->job, count);
    for (size_t i = 0; i < ob_vertex_count(mesh); i++) {
        int32_t origin = ob_origin_of(mesh->vertex_origins, i, count);
        if (origin != OB_NONE && indices[origin] == OB_NONE) {
            indices[origin] = (int32_t)i;
            work->submesh.vertices.at[i].mass = ob_load_f32(masses.at + 4 * (size_t)origin);
        }
    }
    size_t total = springs.count / sizeof(CalSpring);
    for (size_t i = 0; i < total; i++) {
        CalSpring spring;
        memcpy(&spring, springs.at + i * sizeof spring, sizeof spring);
        for (size_t k = 0; k < 2; k++) {
            spring.ends[k] = ob_in_range(spring.ends[k], count) ? indices[spring.ends[k]] : OB_NONE;
        }
        if (spring.ends[0] != OB_NONE && spring.ends[1] != OB_NONE) {
            OB_PUSH(work->job, work->submesh.springs, spring);
        }
    }
    if (work->submesh.springs.count < total) {
        ob_warn_on(work->job, "springs-lost", OB_CULPRIT(MESH, mesh->name),
                   "%zu springs of \"%s\" are left out with their vertices",
                   total - work->submesh.springs.count, mesh->name);
    }
}

static void add_levels_of_detail(Work *work) {
    ObBytes collapses = ob_get_bytes(work->mesh->attributes, CAL_ATTR_COLLAPSES);
    ObBytes corners = ob_get_bytes(work->mesh->attributes, CAL_ATTR_LOD_CORNERS);
    CalSubmesh *submesh = &work->submesh;
    if (collapses.count == 8 * submesh->vertices.count &&
        corners.count == 4 * submesh->corners.count &&
        ob_same_bytes(corners.at, submesh->corners.at, corners.count)) {
        submesh->lod_steps = ob_get_int(work->mesh->attributes, CAL_ATTR_LOD_STEPS, 0);
        for (size_t i = 0; i < submesh->vertices.count; i++) {
            memcpy(submesh->vertices.at[i].collapse, collapses.at + 8 * i, 8);
        }
    } else if (collapses.count > 0) {
        ob_warn_on(work->job, "detail-levels-lost", OB_CULPRIT(MESH, work->mesh->name),
                   "the faces of \"%s\" changed, so its levels of detail are left out",
                   work->mesh->name);
    }
}

static float *smooth_normals(const Work *work, ObFloats positions) {
    float *normals = ob_scratch(work->job, positions.count, sizeof *normals);
    ob_sum_normals(ob_triangulate(work->job, work->mesh), positions, normals);
    for (size_t i = 0; i < positions.count; i += 3) {
        glm_vec3_normalize(&normals[i]);
    }
    return normals;
}

/* A frame with no normals rotates the vertices' own as it rotates the surface. */
static CalMorph morph_of(const Work *work, const ObFrame *frame, float *resting) {
    CalMorph morph = {frame->name, {0}};
    float *rotated = smooth_normals(work, frame->positions);
    size_t uv_size = 2 * work->submesh.uv_sets * sizeof(float);
    for (size_t i = 0; i < work->submesh.vertices.count; i++) {
        CalVertex *vertex = &work->submesh.vertices.at[i];
        size_t row = 3 * (size_t)work->variants.vertices.at[i];
        CalBlend blend = {(int32_t)i, .uvs = vertex->uvs};
        glm_vec3_copy(&frame->positions.at[row], blend.position);
        glm_vec3_copy(frame->normals.count > 0 ? &frame->normals.at[row] : vertex->normal,
                      blend.normal);
        if (frame->normals.count == 0 && !glm_vec3_eqv(&rotated[row], &resting[row])) {
            glm_vec3_subadd(&rotated[row], &resting[row], blend.normal);
            glm_vec3_normalize(blend.normal);
        }
        if (uv_size > 0 && frame->uvs.count > 0) {
            blend.uvs = ob_clone(work->job, vertex->uvs, uv_size, 1);
            put_uv(frame->uvs, work->variants.first_corners.at[i], blend.uvs);
        }
        if (!glm_vec3_eqv(blend.position, vertex->position) ||
            !glm_vec3_eqv(blend.normal, vertex->normal) ||
            !ob_same_bytes(blend.uvs, vertex->uvs, uv_size)) {
            OB_PUSH(work->job, morph.blends, blend);
        }
    }
    return morph;
}

CalSubmesh cal_submesh_from_document(const CalExporter *exporter, const ObMesh *mesh,
                                     CalLayout layout) {
    ObJob *job = exporter->job;
    Work work = {exporter, job, mesh,
                 .submesh.uv_sets = OB_MIN(mesh->uv_sets.count, CAL_MOST_UV_SETS)};
    ObFloats normals = corner_normals(job, mesh);
    int32_t *kinds = ob_scratch(job, mesh->corners.count, sizeof *kinds);
    ob_refine_kinds(job, kinds, normals, 3);
    for (size_t set = 0; set < work.submesh.uv_sets; set++) {
        ob_refine_kinds(job, kinds, mesh->uv_sets.at[set].uvs, 2);
    }
    work.variants = ob_find_variants(job, mesh->corners, ob_vertex_count(mesh), kinds);
    work.submesh.corners = work.variants.corners;
    add_vertices(&work, normals);
    restore_uvs_and_normals(&work);
    add_springs(&work);
    add_levels_of_detail(&work);
    float *resting = mesh->frames.count > 0 ? smooth_normals(&work, mesh->positions) : NULL;
    for (size_t i = 0; i < mesh->frames.count; i++) {
        OB_PUSH(job, work.submesh.morphs, morph_of(&work, &mesh->frames.at[i], resting));
    }
    if (!layout.xml) {
        cal_lead_with_a_true_face(job, &work.submesh, mesh->name);
    }
    if (!layout.lit && ob_layer_floats(mesh, "colour", OB_PER_VERTEX, 4).count > 0) {
        ob_warn_on(job, "vertex-colours-lost", OB_CULPRIT(MESH, mesh->name),
                   "version %d has no vertex colours, so those of \"%s\" are left out",
                   layout.version, mesh->name);
    }
    return work.submesh;
}
