#include "formats/quake/figure.h"

#include "base/buffer.h"
#include "base/text.h"
#include "formats/quake/attributes.h"
#include "formats/quake/one_skin.h"
#include "mesh/picking.h"

static const char *file_of(ObAttributes attributes) {
    return ob_get_text(attributes, QUAKE_ATTR_FILE, "");
}

/* Returns the stem of the file that a mesh asks for, or "" if that is the model's own. */
static const char *wanted_stem(ObJob *job, const ObWriteRequest *request, const ObMesh *mesh) {
    const char *stem = ob_safe_stem(job, file_of(mesh->attributes));
    return ob_same_name(stem, ob_file_stem(job, request->name)) ? "" : stem;
}

static void mark_mesh(ObJob *job, ObModel *model, ObMesh *mesh, const char *stem) {
    int32_t *copies = ob_scratch_indices(job, model->materials.count);
    ObInts materials;
    OB_NEW(job, materials, ob_face_count(mesh));
    for (size_t face = 0; face < materials.count; face++) {
        int32_t *copy = &copies[ob_material_of(mesh, face)];
        if (*copy == OB_NONE) {
            ObMaterial material = model->materials.at[ob_material_of(mesh, face)];
            material.origin = OB_NONE;
            ob_set_text(job, &material.attributes, QUAKE_ATTR_FILE, stem);
            *copy = (int32_t)model->materials.count;
            OB_APPEND(job, model->materials, material);
        }
        materials.at[face] = *copy;
    }
    mesh->face_materials = materials;
}

ObModel quake_mark_parts(ObJob *job, const ObWriteRequest *request, const ObModel *model) {
    ObModel marked = *model;
    bool has_own_faces = false;
    for (const ObMesh *mesh = model->meshes.at; mesh < model->meshes.at + model->meshes.count;
         mesh++) {
        has_own_faces |= ob_face_count(mesh) > 0 && !*wanted_stem(job, request, mesh);
    }
    OB_UNSHARE(job, marked.meshes);
    for (size_t i = 0; has_own_faces && model->materials.count > 0 && i < model->meshes.count;
         i++) {
        const char *stem = wanted_stem(job, request, &model->meshes.at[i]);
        if (*stem) {
            mark_mesh(job, &marked, &marked.meshes.at[i], stem);
        }
    }
    return marked;
}

ObTexts quake_part_names(ObJob *job, const ObModel *model) {
    ObTexts names = {0};
    OB_PUSH(job, names, "");
    for (size_t i = 0; i < model->materials.count; i++) {
        const char *name = file_of(model->materials.at[i].attributes);
        size_t known = 0;
        while (known < names.count && !ob_same_name(names.at[known], name)) {
            known++;
        }
        if (known == names.count) {
            OB_PUSH(job, names, name);
        }
    }
    return names;
}

ObInts quake_faces_of_part(ObJob *job, const ObModel *model, const char *name) {
    bool *belongs = ob_scratch(job, model->materials.count + 1, sizeof *belongs);
    belongs[0] = true;
    for (size_t i = 0; i < model->materials.count; i++) {
        belongs[i] = ob_same_name(file_of(model->materials.at[i].attributes), name);
    }
    ObInts faces = {0};
    for (size_t face = 0; face < ob_face_count(model->meshes.at); face++) {
        if (belongs[ob_material_of(model->meshes.at, face)]) {
            OB_PUSH(job, faces, (int32_t)face);
        }
    }
    return faces;
}

ObModel quake_part(ObJob *job, const ObModel *model, const char *name) {
    ObModel part = *model;
    OB_NEW(job, part.meshes, 1);
    ObMesh *mesh = part.meshes.at;
    *mesh = ob_keep_faces(job, model->meshes.at, quake_faces_of_part(job, model, name));
    int32_t *numbers = ob_scratch(job, model->materials.count, sizeof *numbers);
    part.materials.count = 0;
    for (size_t i = 0; i < model->materials.count; i++) {
        if (ob_same_name(file_of(model->materials.at[i].attributes), name)) {
            numbers[i] = (int32_t)part.materials.count;
            OB_PUSH(job, part.materials, model->materials.at[i]);
        }
    }
    for (size_t face = 0; face < mesh->face_materials.count; face++) {
        mesh->face_materials.at[face] = numbers[mesh->face_materials.at[face]];
    }
    if (*name) {
        part.name = mesh->name = name;
        part.origin = OB_NONE;
        ob_set_ints(job, &part.attributes, QUAKE_ATTR_SKIN_SIZE,
                    ob_get_ints(part.materials.at[0].attributes, QUAKE_ATTR_SKIN_SIZE));
    }
    return part;
}

const ObWriteRequest *quake_request_for_part(ObJob *job, const ObWriteRequest *request,
                                             const char *name, bool is_md2) {
    if (!*name) {
        return request;
    }
    ObWriteRequest *own = ob_clone(job, request, 1, sizeof *request);
    own->name = ob_print(job, "%s.%s", name, is_md2 ? "md2" : "mdl");
    own->base = NULL;
    own->copies.count = 0;
    own->is_converted = true;
    ob_set_text(job, &own->options, QUAKE_OPT_KIND, "");
    ob_set_text(job, &own->options, QUAKE_OPT_ORDER, "");
    ob_set_text(job, &own->options, QUAKE_OPT_FIGURE, request->name);
    return own;
}

/* Puts a part's UVs and skins into the figure. */
static void take_skins(ObJob *job, const ObModel *part, const char *name, ObInts faces,
                       ObModel *figure) {
    ObMesh *mesh = figure->meshes.at;
    const float *uv = part->meshes.at[0].uv_sets.at[0].uvs.at;
    for (size_t i = 0; i < faces.count; i++) {
        const int32_t *start = &mesh->face_starts.at[faces.at[i]];
        size_t count = 2 * (size_t)(start[1] - start[0]);
        memcpy(&mesh->uv_sets.at[0].uvs.at[2 * (size_t)start[0]], uv, count * sizeof *uv);
        uv += count;
        mesh->face_materials.at[faces.at[i]] = (int32_t)figure->materials.count;
    }
    for (size_t i = 0; i < part->materials.count; i++) {
        ObMaterial skin = part->materials.at[i];
        if (*name) {
            ob_set_text(job, &skin.attributes, QUAKE_ATTR_FILE, name);
            ob_set_ints(job, &skin.attributes, QUAKE_ATTR_SKIN_SIZE,
                        ob_get_ints(part->attributes, QUAKE_ATTR_SKIN_SIZE));
        }
        OB_PUSH(job, figure->materials, skin);
    }
    figure->attributes = *name ? figure->attributes : part->attributes;
}

void quake_give_parts_skins(ObJob *job, const ObWriteRequest *request, bool is_md2,
                            ObImages *images, ObModel *model) {
    ObTexts names = quake_part_names(job, model);
    if (names.count == 1) {
        quake_give_one_skin(job, request, is_md2, images, model);
        return;
    }
    ObModel given = *model;
    OB_UNSHARE(job, model->meshes);
    ObMesh *mesh = model->meshes.at;
    OB_UNSHARE(job, mesh->uv_sets);
    OB_UNSHARE(job, mesh->uv_sets.at[0].uvs);
    OB_NEW(job, mesh->face_materials, ob_face_count(mesh));
    model->materials.count = 0;
    for (const char **name = names.at; name < names.at + names.count; name++) {
        ObModel part = quake_part(job, &given, *name);
        quake_give_one_skin(job, quake_request_for_part(job, request, *name, is_md2), is_md2,
                            images, &part);
        take_skins(job, &part, *name, quake_faces_of_part(job, &given, *name), model);
    }
}

ObCompanion quake_part_file(ObJob *job, const ObWriteRequest *figure, const char *file_name,
                            ObBytes bytes) {
    const char *note =
        ob_print(job, "oldbones %s", ob_identifier(job, ob_file_stem(job, figure->name)));
    ObBuffer out = {.job = job};
    ob_put(&out, bytes.at, bytes.count);
    ob_put_text(&out, note);
    return (ObCompanion){file_name, out.bytes, OB_FIXED_NAME, .name = file_name,
                         .own_pattern = ob_print(job, ".*%s", note)};
}
