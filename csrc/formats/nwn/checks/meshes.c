/* Checks the size, the edges, the UVs and the material of each mesh. */
#include "formats/nwn/checks/subject.h"

/* A mesh has room for 32,767 indices in the original game, and for 65,535 since. */
enum { PERIOD_LIMIT = 60 };

static void check_size(const NwnSubject *subject, const ObMesh *mesh) {
    size_t count = ob_triangle_count(mesh);
    if (count > NWN_OLD_MOST_TRIANGLES) {
        ob_add_finding(subject->checker, count > NWN_MOST_TRIANGLES ? OB_ERROR : OB_WARNING,
                       "triangles", nwn_of_mesh(subject->model, mesh),
                       "\"%s\" has %zu triangles: the game crashes beyond 10,922 in a mesh, or "
                       "21,845 in the Enhanced Edition; split or decimate it",
                       mesh->name, count);
    }
}

/* Counts the edges that more than two faces have. Each edge is listed under its lower vertex. */
static size_t count_crowded_edges(ObJob *job, const ObMesh *mesh) {
    ObArena mark = job->scratch;
    size_t vertex_count = ob_vertex_count(mesh);
    int32_t *first = ob_scratch_indices(job, vertex_count);
    int32_t *next = ob_scratch(job, mesh->corners.count, sizeof *next);
    int32_t *higher = ob_scratch(job, mesh->corners.count, sizeof *higher);
    int32_t *uses = ob_scratch(job, vertex_count, sizeof *uses);
    for (size_t face = 0; face < ob_face_count(mesh); face++) {
        int32_t end = mesh->face_starts.at[face + 1];
        for (int32_t i = mesh->face_starts.at[face], last = end - 1; i < end; last = i++) {
            int32_t low = OB_MIN(mesh->corners.at[i], mesh->corners.at[last]);
            higher[i] = OB_MAX(mesh->corners.at[i], mesh->corners.at[last]);
            next[i] = first[low];
            first[low] = i;
        }
    }
    size_t crowded = 0;
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        for (int32_t i = first[vertex]; i != OB_NONE; i = next[i]) {
            crowded += ++uses[higher[i]] == 3 && higher[i] != (int32_t)vertex;
        }
        for (int32_t i = first[vertex]; i != OB_NONE; i = next[i]) {
            uses[higher[i]] = 0;
        }
    }
    ob_arena_rewind(&job->scratch, mark);
    return crowded;
}

static void check_shadow(const NwnSubject *subject, const ObMesh *mesh) {
    size_t crowded = count_crowded_edges(subject->job, mesh);
    if (crowded > 0) {
        ob_add_finding(subject->checker, OB_HINT, "shadow-edges", nwn_of_mesh(subject->model, mesh),
                       "\"%s\" has edges that more than two faces share, which tear its shadow; "
                       "split those edges, or turn its shadow off",
                       mesh->name);
    }
}

static void check_uvs(const NwnSubject *subject, const ObMesh *mesh) {
    /* From here on a float has no fraction, which is all that a texture goes by. */
    const float too_large = 1 << 24;
    bool is_junk = false;
    for (size_t set = 0; set < mesh->uv_sets.count; set++) {
        ObFloats uvs = mesh->uv_sets.at[set].uvs;
        for (size_t i = 0; i < uvs.count; i++) {
            is_junk |= fabsf(uvs.at[i]) >= too_large;
        }
    }
    if (is_junk) {
        ob_add_finding(subject->checker, OB_WARNING, "uv-range", nwn_of_mesh(subject->model, mesh),
                       "\"%s\" has UVs too large to mean a place in the texture, so faces "
                       "flicker; unwrap them again",
                       mesh->name);
    }
}

static bool is_black(ObDoubles colour) {
    return colour.count == 3 && colour.at[0] <= 0 && colour.at[1] <= 0 && colour.at[2] <= 0;
}

static void check_material(const NwnSubject *subject, size_t index, bool is_lit) {
    const ObMaterial *material = &subject->model->materials.at[index];
    ObPartIndex culprit = {OB_OF_MATERIAL, index};
    const char *hint = nwn_word_setting(material->attributes, "renderhint");
    const char *normal_map = nwn_word_setting(material->attributes, NWN_ATTR_TEXTURE1.name);
    bool has_mtr = *nwn_word_setting(material->attributes, NWN_ATTR_MATERIALNAME.name);
    if (*normal_map && !has_mtr && !nwn_is_one_of(hint, "NormalAndSpecMapped NormalTangents")) {
        ob_add_finding(subject->checker, OB_HINT, "render-hint", culprit,
                       "the normal map \"%s\" has no render hint, so the game lights it wrongly; "
                       "set renderhint to NormalAndSpecMapped",
                       normal_map);
    }
    /* BioWare's shadows and voids have a texture named black. */
    if (is_lit && *material->texture && !ob_holds_ignoring_case(material->texture, "black") &&
        is_black(ob_get_floats(material->attributes, NWN_ATTR_DIFFUSE))) {
        ob_add_finding(subject->checker, OB_HINT, "black", culprit,
                       "the texture \"%s\" has a black diffuse colour, so no lamp lights it; make "
                       "diffuse and ambient white",
                       material->texture);
    }
}

static void check_dangly(const NwnSubject *subject, const ObMesh *mesh) {
    double period = nwn_setting(subject, mesh->node, "period");
    ObFloats constraints = ob_layer_floats(mesh, "constraints", OB_PER_VERTEX, 1);
    bool is_loose = false;
    for (size_t i = 0; i < constraints.count; i++) {
        is_loose |= constraints.at[i] > 0;
    }
    if (period >= PERIOD_LIMIT) {
        ob_add_finding(subject->checker, OB_WARNING, "dangly", nwn_of_node((size_t)mesh->node),
                       "the danglymesh \"%s\" has a period of %g, which flings it about; keep that "
                       "below 60",
                       mesh->name, period);
    } else if (period <= 0 || nwn_setting(subject, mesh->node, "displacement") <= 0) {
        ob_add_finding(subject->checker, OB_HINT, "dangly", nwn_of_node((size_t)mesh->node),
                       "the danglymesh \"%s\" has no period or no displacement, so it stays stiff; "
                       "raise both above 0",
                       mesh->name);
    }
    if (!is_loose) {
        ob_add_finding(subject->checker, OB_HINT, "constraints", nwn_of_mesh(subject->model, mesh),
                       "no vertex of the danglymesh \"%s\" is free to move; paint its vertex group "
                       "constraints",
                       mesh->name);
    }
}

void nwn_check_meshes(const NwnSubject *subject) {
    const ObModel *model = subject->model;
    bool *is_drawn = ob_scratch(subject->job, model->materials.count, sizeof *is_drawn);
    bool *is_lit = ob_scratch(subject->job, model->materials.count, sizeof *is_lit);
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         mesh++) {
        NwnType type = nwn_node_type_of(subject, mesh);
        check_size(subject, mesh);
        if (type == NWN_AABB || ob_face_count(mesh) == 0) {
            continue;
        }
        if (type != NWN_SKIN && nwn_setting(subject, mesh->node, "shadow") > 0) {
            check_shadow(subject, mesh);
        }
        if (type == NWN_DANGLY) {
            check_dangly(subject, mesh);
        }
        if (nwn_setting(subject, mesh->node, "render") > 0 && model->materials.count > 0) {
            check_uvs(subject, mesh);
            is_drawn[ob_material_of(mesh, 0)] = true;
            is_lit[ob_material_of(mesh, 0)] |=
                !nwn_may_be_positive(subject, mesh->node, "selfillumcolor");
        }
    }
    for (size_t i = 0; i < model->materials.count; i++) {
        if (is_drawn[i]) {
            check_material(subject, i, is_lit[i]);
        }
    }
}
