#include "formats/tomb/attributes.h"
#include "formats/tomb/from_document.h"
#include "formats/tomb/to_document.h"
#include "image/pixels.h"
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

static void export_colours(MeshDraft *draft) {
    ObFloats colours = ob_layer_floats(draft->mesh, "colour", OB_PER_VERTEX, 4);
    OB_NEW(draft->draft->job, draft->out.colours, colours.count / 4 * 3);
    for (size_t i = 0; 4 * i < colours.count; i++) {
        glm_vec3_copy(&colours.at[4 * i], &draft->out.colours.at[3 * i]);
    }
    draft->same = draft->same && OB_SAME(draft->out.colours, draft->old->colours);
    draft->out.shaded =
        draft->same ? draft->old->shaded
                    : colours.count > 0 && ob_get_int(draft->mesh->attributes, TOMB_ATTR_SHADED, 1);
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
            ob_warn(draft->job, "%s: the material \"%s\" has no texture, so its faces are plain",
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

static TombFace export_face(MeshDraft *draft, size_t index, ObInts shines) {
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
        face.uvs[k][0] = image ? glm_clamp(uv[0], -1e4F, 1e4F) * (float)image->width : 0;
        face.uvs[k][1] = image ? glm_clamp(1 - uv[1], -1e4F, 1e4F) * (float)image->height : 0;
    }
    int32_t origin =
        ob_origin_of(mesh->face_origins, index, draft->old ? draft->old->faces.count : 0);
    const TombFace *old = origin == OB_NONE ? NULL : &draft->old->faces.at[origin];
    face.remapped = !(old && exporter->keeps_bytes && face.image == old->image &&
                      keeps_uvs(draft, index, (size_t)origin));
    if (!face.remapped) {
        memcpy(face.uvs, old->uvs, sizeof face.uvs);
    } else if (!image) {
        paint_plain(draft->draft, number, &face);
    }
    bool same = !face.remapped && face.blend == old->blend && face.shine == old->shine &&
                face.two_sided == old->two_sided &&
                ob_same_bytes(face.vertices, old->vertices, sizeof face.vertices);
    face.source = tomb_source_from(draft->draft, old ? &old->source : NULL, same);
    draft->same = draft->same && same && origin == (int32_t)index;
    return face;
}

/* A sphere of no size was made so, to let things pass through. */
static void fit_sphere(MeshDraft *draft) {
    TombMesh *out = &draft->out;
    if (draft->old && (!draft->moved || (draft->old->radius == 0 && draft->old->faces.count > 0))) {
        glm_vec3_copy((float *)draft->old->centre, out->centre);
        out->radius = draft->old->radius;
        return;
    }
    TombBox box = tomb_box_around(out->positions);
    glm_vec3_center(box.low, box.high, out->centre);
    for (size_t i = 0; i < out->positions.count; i += 3) {
        out->radius = fmaxf(out->radius, glm_vec3_distance(out->centre, &out->positions.at[i]));
    }
}

TombMesh tomb_mesh_from_document(TombDraft *model, const ObMesh *mesh) {
    MeshDraft draft = {.draft = model, .mesh = mesh};
    if (model->old && ob_in_range(mesh->origin, model->old_model->meshes.count)) {
        draft.old_mesh = &model->old_model->meshes.at[mesh->origin];
        draft.old = &model->old->bones.at[mesh->origin].mesh;
    }
    const TombMesh *old = draft.old;
    draft.out.culprit = OB_CULPRIT(MESH, mesh->name);
    draft.out.name = tomb_stored_name(model, mesh->name, old ? draft.old_mesh->name : NULL,
                                      old ? old->name : NULL);
    draft.same = old && old->faces.count == ob_face_count(mesh);
    export_positions(&draft);
    export_colours(&draft);
    export_normals(&draft);
    fit_sphere(&draft);
    ObInts shines = ob_layer_values(mesh, "shine", OB_PER_FACE);
    OB_NEW(model->job, draft.out.faces, ob_face_count(mesh));
    for (size_t i = 0; i < draft.out.faces.count; i++) {
        draft.out.faces.at[i] = export_face(&draft, i, shines);
    }
    draft.out.source =
        tomb_source_from(model, old ? &old->source : NULL,
                         old && draft.same && (!draft.out.name || draft.out.name == old->name));
    model->reshaped |= draft.moved;
    return draft.out;
}
