#include "base/numbers.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/from_document.h"
#include "formats/tomb/to_document.h"
#include "formats/tomb/tomb.h"
#include "image/pixels.h"
#include "mesh/creases.h"
#include "mesh/triangles.h"

typedef struct {
    TombDraft *draft;
    const ObMesh *mesh;
    const ObMesh *old_mesh; /* Both are NULL if the mesh is new. */
    const TombMesh *old;
    TombMesh out;
    bool moved, same;
} MeshDraft;

static void export_positions(MeshDraft *draft) {
    ObJob *job = draft->draft->job;
    size_t count = ob_vertex_count(draft->mesh);
    size_t old_count = draft->old ? ob_vertex_count(draft->old_mesh) : 0;
    OB_NEW(job, draft->out.positions, 3 * count);
    OB_NEW(job, draft->out.vertex_origins, count);
    draft->moved = count != old_count;
    for (size_t i = 0; i < count; i++) {
        int32_t origin = ob_origin_of(draft->mesh->vertex_origins, i, old_count);
        float *position = &draft->out.positions.at[3 * i];
        float *old = origin == OB_NONE ? NULL : &draft->old->positions.at[3 * (size_t)origin];
        tomb_swap_axes(&draft->mesh->positions.at[3 * i], position);
        bool unmoved =
            old && glm_vec3_distance(position, old) <= 1e-3F + 1e-6F * glm_vec3_norm(old);
        if (unmoved) {
            glm_vec3_copy(old, position);
        }
        draft->out.vertex_origins.at[i] = origin;
        draft->moved |= !unmoved;
        draft->same &= origin == (int32_t)i;
    }
    draft->same &= !draft->moved;
}

/* The format has one normal a vertex. */
static void export_normals(MeshDraft *draft) {
    ObJob *job = draft->draft->job;
    const ObMesh *mesh = draft->mesh;
    ObFloats given = ob_layer_floats(mesh, "normal", OB_PER_CORNER, 3);
    ObFloats old = draft->old ? draft->old->normals : (ObFloats){0};
    if (given.count == 0 && draft->old && !draft->moved && draft->same &&
        (old.count == 0 || draft->old->shaded || mesh->corners.count == 0)) {
        draft->out.normals = old;
        return;
    }
    vec3 *sums = ob_scratch(job, ob_vertex_count(mesh), sizeof *sums);
    vec3 *of_faces = ob_scratch(job, ob_vertex_count(mesh), sizeof *of_faces);
    bool *differs = ob_scratch(job, ob_vertex_count(mesh), sizeof *differs);
    ob_sum_normals(ob_triangulate(job, mesh), mesh->positions, (float *)of_faces);
    for (size_t corner = 0; 3 * corner < given.count; corner++) {
        size_t vertex = (size_t)mesh->corners.at[corner];
        int32_t origin = draft->out.vertex_origins.at[vertex];
        vec3 before = {NAN};
        if (origin != OB_NONE && old.count > 0) {
            tomb_unit_normal(&old.at[3 * (size_t)origin], before);
        }
        differs[vertex] |= !(glm_vec3_distance(before, &given.at[3 * corner]) < 1e-5F);
        glm_vec3_add(sums[vertex], &given.at[3 * corner], sums[vertex]);
    }
    OB_NEW(job, draft->out.normals, mesh->positions.count);
    for (size_t i = 0; i < ob_vertex_count(mesh); i++) {
        int32_t origin = draft->out.vertex_origins.at[i];
        float *normal = &draft->out.normals.at[3 * i];
        if (given.count > 0 && old.count > 0 && origin != OB_NONE && !differs[i]) {
            glm_vec3_copy(&old.at[3 * (size_t)origin], normal);
        } else {
            tomb_unit_normal(glm_vec3_norm2(sums[i]) > 1e-6F ? sums[i] : of_faces[i], normal);
            glm_vec3_scale(normal, TOMB_NORMAL_LENGTH, normal);
            draft->same = false;
        }
    }
}

/* Only a .wad2 can light a mesh by colours that it does not have. */
static bool is_shaded(const TombDraft *draft, const ObMesh *mesh) {
    bool has_colours = ob_layer_floats(mesh, "colour", OB_PER_VERTEX, 4).count > 0;
    return ob_get_int(mesh->attributes, TOMB_ATTR_SHADED, has_colours) &&
           (has_colours || draft->exporter->wad.format != &ob_wad_format);
}

static void export_colours(MeshDraft *draft) {
    ObFloats colours = ob_layer_floats(draft->mesh, "colour", OB_PER_VERTEX, 4);
    OB_NEW(draft->draft->job, draft->out.colours, colours.count / 4 * 3);
    for (size_t i = 0; 4 * i < colours.count; i++) {
        glm_vec3_copy(&colours.at[4 * i], &draft->out.colours.at[3 * i]);
    }
    draft->out.shaded = is_shaded(draft->draft, draft->mesh);
    /* One whose colours were deleted is lit by its normals again. */
    draft->out.shaded &= colours.count > 0 || !draft->old || draft->old->colours.count == 0;
    /* The classic compiler warns of a mesh that is lit by normals and has none. */
    draft->out.shaded |= !draft->old && ob_vertex_count(draft->mesh) == 0;
    draft->same = draft->same && OB_SAME(draft->out.colours, draft->old->colours) &&
                  draft->out.shaded == draft->old->shaded;
}

static void export_effects(MeshDraft *draft) {
    const ObInts layers[] = {ob_layer_values(draft->mesh, "glow", OB_PER_VERTEX),
                             ob_layer_values(draft->mesh, "move", OB_PER_VERTEX)};
    ObInts *effects = &draft->out.effects;
    OB_NEW(draft->draft->job, *effects, 2 * OB_MAX(layers[0].count, layers[1].count));
    bool any = false;
    for (size_t i = 0; i < effects->count; i++) {
        effects->at[i] = layers[i % 2].count > 0 ? layers[i % 2].at[i / 2] : 0;
        any = any || effects->at[i] != 0;
    }
    if (any && draft->draft->exporter->wad.format == &ob_wad_format) {
        ob_warn_on(draft->draft->job, "vertex-effects-lost", OB_CULPRIT(MESH, draft->mesh->name),
                   "%s: a .wad holds neither the glow nor the move of vertices", draft->mesh->name);
    }
    draft->same = draft->same && OB_SAME(*effects, draft->old->effects);
}

static bool play_alike(const TombWeight *a, const TombWeight *b) {
    size_t matches = 0;
    for (size_t i = 0; i < TOMB_WEIGHTS; i++) {
        bool found = a[i].weight == 0 && b[i].weight == 0;
        for (size_t k = 0; !found && k < TOMB_WEIGHTS; k++) {
            found = a[i].bone == b[k].bone && a[i].weight == b[k].weight;
        }
        matches += found;
    }
    return matches == TOMB_WEIGHTS;
}

/* A vertex keeps its stored entries, with their order and their junk, while they mean the same. */
static void export_weights(MeshDraft *draft, bool is_skin) {
    ObFloats bones = ob_layer_floats(draft->mesh, "bones", OB_PER_VERTEX, TOMB_WEIGHTS);
    ObFloats weights = ob_layer_floats(draft->mesh, "weights", OB_PER_VERTEX, TOMB_WEIGHTS);
    const TombMesh *old = draft->old;
    size_t limbs = draft->draft->rig.limbs.count;
    OB_NEW(draft->draft->job, draft->out.weights, OB_MIN(bones.count, weights.count));
    bool same = old && (is_skin || old->weights.count == draft->out.weights.count);
    for (size_t i = 0; i < draft->out.weights.count; i += TOMB_WEIGHTS) {
        TombWeight *own = &draft->out.weights.at[i];
        for (size_t k = 0; k < TOMB_WEIGHTS; k++) {
            own[k] = (TombWeight){ob_to_int(bones.at[i + k]), weights.at[i + k]};
        }
        int32_t origin = draft->out.vertex_origins.at[i / TOMB_WEIGHTS];
        const TombWeight *stored = old && origin != OB_NONE && old->weights.count > 0
                                       ? &old->weights.at[TOMB_WEIGHTS * (size_t)origin]
                                       : NULL;
        TombWeight now[TOMB_WEIGHTS];
        TombWeight before[TOMB_WEIGHTS];
        tomb_played_weights(own, limbs, 0, now);
        tomb_played_weights(stored, limbs, 0, before);
        bool alike = play_alike(now, before);
        ob_copy_bytes(own, stored, stored && alike ? sizeof now : 0);
        same = same && alike;
    }
    draft->same = draft->same && same;
}

/* Every face needs a texture, so one whose material has none gets a patch of its colour. */
static void paint_plain(TombDraft *draft, int32_t material, TombFace *face) {
    enum { SIZE = 4 };
    static const float corners[2][4][2] = {{{0, 0}, {SIZE, 0}, {0, SIZE}},
                                           {{0, 0}, {SIZE, 0}, {SIZE, SIZE}, {0, SIZE}}};
    int32_t *image = &draft->plain_image[material + 1];
    if (*image == OB_NONE) {
        const ObMaterial *own = material == OB_NONE ? NULL : &draft->model->materials.at[material];
        *image = (int32_t)draft->exporter->wad.images.count;
        ObImage plain = ob_plain_image(draft->job, own, SIZE);
        OB_PUSH(draft->job, draft->exporter->wad.images, plain);
        if (own && !OB_FIND_ATTRIBUTE(own->attributes, OB_ATTR_COLOUR)) {
            ob_warn_on(draft->job, "no-texture", OB_CULPRIT(MATERIAL, own->name),
                       "%s: the material \"%s\" has no texture, so its faces are plain",
                       draft->model->name, own->name);
        }
    }
    face->image = *image;
    memcpy(face->uvs, corners[face->count == 4], sizeof face->uvs);
}

static bool keeps_uvs(const MeshDraft *draft, size_t face, size_t origin) {
    const int32_t *start = &draft->mesh->face_starts.at[face];
    const int32_t *old_start = &draft->old_mesh->face_starts.at[origin];
    return start[1] - start[0] == old_start[1] - old_start[0] &&
           ob_same_bytes(&draft->mesh->uv_sets.at[0].uvs.at[2 * (size_t)*start],
                         &draft->old_mesh->uv_sets.at[0].uvs.at[2 * (size_t)*old_start],
                         2 * (size_t)(start[1] - start[0]) * sizeof(float));
}

/* Returns a UV in pixels, without the noise that would take it past an edge of its image. */
static float in_pixels(float uv, int32_t size) {
    float pixels = glm_clamp(uv, -1e4F, 1e4F) * (float)size;
    return fabsf(pixels - roundf(pixels)) < 1e-3F ? roundf(pixels) + 0.0F : pixels;
}

/* The compilers take a face's texture from its area, so one that no longer holds it must go. */
static void give_area(const float *area, const ObImage *image, TombFace *face) {
    bool holds = image && area[2] <= (float)image->width && area[3] <= (float)image->height;
    for (int32_t i = 0; i < 2 * face->count; i++) {
        float uv = face->uvs[i / 2][i % 2];
        holds = holds && uv >= area[i % 2] && uv <= area[2 + i % 2];
    }
    ob_copy_bytes(face->area, area, holds || face->is_clamped ? sizeof face->area : 0);
}

static TombFace export_face(MeshDraft *draft, size_t index, ObInts shines, ObFloats areas) {
    const ObMesh *mesh = draft->mesh;
    const ObModel *model = draft->draft->model;
    const TombExporter *exporter = draft->draft->exporter;
    int32_t number = model->materials.count > 0 ? ob_material_of(mesh, index) : OB_NONE;
    ObMaterial material = number == OB_NONE ? (ObMaterial){0} : model->materials.at[number];
    TombFace face = {.count = mesh->face_starts.at[index + 1] - mesh->face_starts.at[index],
                     .image = material.images.count > 0 ? exporter->image_of[material.images.at[0]]
                                                        : OB_NONE,
                     .blend = ob_get_int(material.attributes, TOMB_ATTR_BLEND_MODE, TOMB_OPAQUE),
                     .shine = shines.count > 0 ? shines.at[index] : 0,
                     .two_sided = ob_get_int(material.attributes, TOMB_ATTR_TWO_SIDED, 0)};
    const ObImage *image = face.image == OB_NONE ? NULL : &exporter->wad.images.at[face.image];
    for (int32_t k = 0; k < face.count; k++) {
        size_t corner =
            (size_t)mesh->face_starts.at[index] + (size_t)tomb_other_winding(k, face.count);
        const float *uv = &mesh->uv_sets.at[0].uvs.at[2 * corner];
        face.vertices[k] = mesh->corners.at[corner];
        face.uvs[k][0] = image ? in_pixels(uv[0], image->width) : 0;
        face.uvs[k][1] = image ? in_pixels(1 - uv[1], image->height) : 0;
    }
    int32_t origin =
        ob_origin_of(mesh->face_origins, index, draft->old ? draft->old->faces.count : 0);
    const TombFace *old = origin == OB_NONE ? NULL : &draft->old->faces.at[origin];
    face.is_clamped = old && keeps_uvs(draft, index, (size_t)origin) &&
                      (image ? material.images.at[0] : OB_NONE) == old->image;
    face.remapped = !(old && exporter->keeps_bytes && face.image == old->image &&
                      keeps_uvs(draft, index, (size_t)origin));
    if (areas.count > 0) {
        give_area(&areas.at[4 * index], image, &face);
    }
    if (old && !face.remapped) {
        memcpy(face.uvs, old->uvs, sizeof face.uvs);
        memcpy(face.area, old->area, sizeof face.area);
    } else if (!image) {
        paint_plain(draft->draft, number, &face);
    }
    bool same = old && !face.remapped && face.blend == old->blend && face.shine == old->shine &&
                face.two_sided == old->two_sided &&
                ob_same_bytes(face.vertices, old->vertices, sizeof face.vertices);
    face.source = tomb_source_from(draft->draft, old ? &old->source : NULL, same);
    draft->same = draft->same && same && origin == (int32_t)index;
    return face;
}

/* The formats have one normal a vertex, so a sharp edge needs vertices of its own. */
static ObMesh with_sharp_edges(const TombDraft *draft, const ObMesh *mesh) {
    static const float cosines[] = {1, 0.94F, 0.77F, 0.5F, 0.17F, -0.34F, -1};
    bool classic = draft->exporter->wad.game != TOMB_ENGINE;
    bool is_marked = !OB_FIND_ATTRIBUTE(mesh->attributes, TOMB_ATTR_SPHERE); /* No wad had it. */
    if (!(is_marked || ob_get_int(mesh->attributes, TOMB_ATTR_SHARP, 0)) ||
        is_shaded(draft, mesh) || draft->exporter->wad.format->is_only_clip) {
        return *mesh;
    }
    bool *all = ob_scratch(draft->job, ob_vertex_count(mesh), sizeof *all);
    memset(all, true, ob_vertex_count(mesh) * sizeof *all);
    bool can_fit = classic && ob_vertex_count(mesh) <= TOMB_MOST_VERTICES;
    for (size_t i = 0;; i++) {
        ObMesh creased = ob_creased_mesh(
            draft->job, mesh, (ObCreasing){cosines[i], ob_find_places(draft->job, mesh, all), all});
        if (can_fit && ob_vertex_count(&creased) > TOMB_MOST_VERTICES &&
            i + 1 < OB_COUNT(cosines)) {
            continue;
        }
        if (i > 0) {
            ob_warn_on(
                draft->job, "edges-smoothed", OB_CULPRIT(MESH, mesh->name),
                "the gentlest sharp edges of \"%s\" are smoothed, to stay within 255 vertices",
                mesh->name);
        }
        return creased;
    }
}

static void take_point(const double *numbers, float *point) {
    tomb_swap_axes(
        (vec3){ob_to_float(numbers[0]), ob_to_float(numbers[1]), ob_to_float(numbers[2])}, point);
}

/* A sphere moves and grows as the box of its mesh does. So one that was tuned stays so, and one of
 * no size still lets things pass through. Returns false if the mesh has no sphere to start from. */
static bool follow_sphere(ObAttributes attributes, TombMesh *mesh) {
    ObDoubles sphere = ob_get_floats(attributes, TOMB_ATTR_SPHERE);
    ObDoubles corners = ob_get_floats(attributes, TOMB_ATTR_SPHERE_BOX);
    if (sphere.count != 4 || corners.count != 6) {
        return false;
    }
    TombBox old;
    TombBox box = tomb_box_around(mesh->positions);
    take_point(&corners.at[3], old.low);
    take_point(corners.at, old.high);
    float size = glm_vec3_distance(old.low, old.high);
    bool stayed =
        glm_vec3_distance(old.low, box.low) + glm_vec3_distance(old.high, box.high) < 0.01F;
    if (size == 0 && !stayed) {
        return false;
    }
    take_point(sphere.at, mesh->centre);
    mesh->radius = ob_to_float(sphere.at[3]);
    float growth = stayed ? 1 : glm_vec3_distance(box.low, box.high) / size;
    for (size_t axis = 0; !stayed && axis < 3; axis++) {
        float off_centre = mesh->centre[axis] - (old.low[axis] + old.high[axis]) / 2;
        mesh->centre[axis] = (box.low[axis] + box.high[axis]) / 2 + growth * off_centre;
    }
    mesh->radius *= growth;
    return true;
}

static void export_sphere(MeshDraft *draft, const TombLimb *limb) {
    TombMesh *out = &draft->out;
    bool fits = ob_get_int(draft->draft->exporter->request->options, TOMB_OPT_FIT_SPHERES, 0);
    if (limb->has_sphere && !fits) {
        tomb_swap_axes(limb->centre, out->centre);
        out->radius = limb->radius;
    } else if (fits || !follow_sphere(draft->mesh->attributes, out)) {
        out->radius = tomb_sphere_around(out->positions, out->centre);
    }
    draft->same = draft->same && out->radius == draft->old->radius &&
                  glm_vec3_eqv(out->centre, (float *)draft->old->centre);
}

TombMesh tomb_mesh_from_document(TombDraft *model, const TombLimb *limb, bool is_skin) {
    ObMesh creased = with_sharp_edges(model, &limb->mesh);
    const ObMesh *mesh = &creased;
    MeshDraft draft = {.draft = model, .mesh = mesh};
    if (model->old && ob_in_range(mesh->origin, model->old_model->meshes.count)) {
        draft.old_mesh = &model->old_model->meshes.at[mesh->origin];
        draft.old = ob_in_range(mesh->origin, model->old->bones.count)
                        ? &model->old->bones.at[mesh->origin].mesh
                        : model->old->skin;
    }
    const TombMesh *old = draft.old;
    draft.out.culprit = OB_CULPRIT(MESH, mesh->name);
    draft.out.name = tomb_stored_name(model, mesh->name, old ? draft.old_mesh->name : NULL,
                                      old ? old->name : NULL);
    draft.out.original = old;
    draft.out.hidden = limb->hidden || ob_get_int(mesh->attributes, TOMB_ATTR_HIDDEN, 0);
    draft.same = old && old->faces.count == ob_face_count(mesh) && old->hidden == draft.out.hidden;
    export_positions(&draft);
    export_colours(&draft);
    export_normals(&draft);
    export_effects(&draft);
    export_weights(&draft, is_skin);
    export_sphere(&draft, limb);
    ObFloats areas = ob_layer_floats(mesh, "area", OB_PER_FACE, 4);
    ObInts shines = ob_layer_values(mesh, "shine", OB_PER_FACE);
    OB_NEW(model->job, draft.out.faces, ob_face_count(mesh));
    for (size_t i = 0; i < draft.out.faces.count; i++) {
        draft.out.faces.at[i] = export_face(&draft, i, shines, areas);
    }
    draft.out.source =
        tomb_source_from(model, old ? &old->source : NULL,
                         old && draft.same && (!draft.out.name || draft.out.name == old->name));
    model->reshaped |= draft.moved;
    return draft.out;
}
