#include "base/name_map.h"
#include "base/text.h"
#include "convert/axes.h"
#include "convert/picks.h"
#include "formats/cal3d/attributes.h"
#include "formats/cal3d/cal3d.h"
#include "formats/cal3d/character.h"
#include "formats/cal3d/config.h"
#include "formats/cal3d/from_document.h"
#include "formats/cal3d/space.h"
#include "formats/companions.h"
#include "formats/renumbering.h"
#include "image/tga.h"

/* Returns the kind of the part that was read by itself, if it is saved under an extension like its
 * own, and else OB_NONE. */
static int32_t own_kind(const ObWriteRequest *request) {
    const CalParts *read = ob_base_encoding(request, &ob_cal3d_format);
    if (!read || read->count == 0 ||
        OB_FIND_ATTRIBUTE(request->base->models.at->attributes, CAL_ATTR_CONFIG)) {
        return OB_NONE;
    }
    const char *own = strrchr(ob_get_text(request->options, OB_OPT_SOURCE, ".cfg"), '.');
    const char *wanted = strrchr(request->name, '.');
    bool is_alike = own && wanted ? ob_same_name(own, wanted) : own == wanted;
    return is_alike && !ob_same_name(wanted ? wanted : "", ".cfg")
               ? (int32_t)read->at[read->count - 1].kind
               : OB_NONE;
}

static CalOptions options_of(ObJob *job, const ObWriteRequest *request, int32_t xml) {
    CalOptions options = {xml, ob_get_int(request->options, CAL_OPT_VERSION, 0),
                          OB_MAX(ob_get_int(request->options, CAL_OPT_MOST_WEIGHTS, 0), 0),
                          own_kind(request)};
    int32_t version = options.version;
    if (version && !cal_is_imvu(version) &&
        !strstr(" 700 900 910 1000 1100 1200 1300 1301 ", ob_print(job, " %d ", version))) {
        ob_fail(job, OB_BAD_ARGUMENT,
                "Cal3D has no version %d; use 700, 900, 910 to 919, 1000, 1100, 1200, 1300 or 1301",
                version);
    }
    const char *dot = strrchr(request->name, '.');
    for (int32_t i = 0; dot && i < 2 * CAL_KIND_COUNT; i++) {
        if (ob_same_name(dot, ob_print(job, ".%c%cF", i % 2 ? 'X' : 'C', CAL_LETTERS[i / 2]))) {
            options.only_kind = i / 2;
            /* IMVU ships binary data under XML's names, and such a file stays as it is. */
            const char *source = strrchr(ob_get_text(request->options, OB_OPT_SOURCE, ""), '.');
            options.xml = xml != OB_NONE || (source && ob_same_name(source, dot)) ? xml : i % 2;
        }
    }
    return options;
}

/* Returns the path of the material's map of that number from the .cfg's folder, or NULL past the
 * last. */
static const char *map_of(ObJob *job, const ObMaterial *material, size_t number) {
    if (number == 0) {
        return material->texture;
    }
    const char *map =
        ob_get_text(material->attributes, OB_NUMBERED(job, CAL_ATTR_MAP, number), NULL);
    return map ? ob_print(job, "%s%s", ob_get_text(material->attributes, CAL_ATTR_FOLDER, ""), map)
               : NULL;
}

ObTexts cal_texture_names(ObJob *job, const ObDocument *document) {
    ObTexts names = {0};
    for (size_t i = 0; document->models.count > 0 && i < document->models.at[0].materials.count;
         i++) {
        const ObMaterial *material = &document->models.at[0].materials.at[i];
        const char *map = NULL;
        for (size_t number = 0; (map = map_of(job, material, number)); number++) {
            OB_PUSH(job, names, map);
        }
    }
    return names;
}

static void copy_map(ObJob *job, const ObWriteRequest *request, ObMaterial *material, size_t number,
                     ObCompanions *files) {
    const char *map = map_of(job, material, number);
    ObCompanion *copy = ob_add_copy(job, request, files, map);
    if (!copy) {
        return;
    }
    copy->reference = copy->is_renamed ? copy->name : cal_map_as_written(material, map);
    if (copy->is_renamed && number == 0) {
        material->texture = copy->name;
    } else if (copy->is_renamed) {
        ob_set_text(job, &material->attributes, OB_NUMBERED(job, CAL_ATTR_MAP, number), copy->name);
    }
}

/* Pixels that the document holds become a TGA. Images that it only names are copied. */
static void add_textures(ObJob *job, const ObWriteRequest *request, ObModel *model,
                         ObCompanions *files) {
    OB_UNSHARE(job, model->materials);
    for (size_t i = 0; i < model->materials.count; i++) {
        ObMaterial *material = &model->materials.at[i];
        for (size_t number = material->images.count > 0; map_of(job, material, number); number++) {
            copy_map(job, request, material, number, files);
        }
        if (material->images.count > 0) {
            const ObImage *image = &request->document->images.at[material->images.at[0]];
            const char *stem =
                ob_new_stem(job, *material->texture ? material->texture : image->name);
            ObCompanion wanted = {ob_print(job, "%s.tga", *stem ? stem : "texture"),
                                  ob_write_tga(job, image, NULL), .naming = OB_FREE_NAME};
            material->texture = ob_add_companion(job, request, files, wanted)->name;
        }
    }
}

/* A part keeps the prefix that the .cfg gave its file before. */
static const char *listed_name(ObJob *job, CalEntries before, const ObNameMap *firsts,
                               const char *config, const char *file) {
    int32_t first = ob_value_named(firsts, file);
    for (size_t i = first == OB_NONE ? before.count : (size_t)first; i < before.count; i++) {
        const char *name = ob_file_name(before.at[i].file);
        if (strcmp(ob_without_prefix(job, name, config), file) == 0) {
            return name;
        }
    }
    return file;
}

/* Parts go in the base's order whatever the scene's was, and its materials all keep their ids. */
static void order_like(ObJob *job, ObModel *model, const ObModel *base) {
    ObModel old = *model;
    size_t count = base->materials.count;
    int32_t *indices = ob_scratch(job, old.materials.count, sizeof *indices);
    bool *taken = ob_scratch(job, count, sizeof *taken);
    model->materials.at = ob_alloc(job, count + old.materials.count, sizeof(ObMaterial));
    model->materials.count = count;
    ob_copy_bytes(model->materials.at, base->materials.at, count * sizeof(ObMaterial));
    for (size_t i = 0; i < old.materials.count; i++) {
        int32_t origin = old.materials.at[i].origin;
        bool own = ob_in_range(origin, count) && !taken[origin];
        indices[i] = own ? origin : (int32_t)model->materials.count++;
        model->materials.at[indices[i]] = old.materials.at[i];
        if (own) {
            taken[origin] = true;
        }
    }
    ObInts picks = {0};
    for (size_t rank = 0; rank <= base->meshes.count; rank++) {
        for (size_t i = 0; i < old.meshes.count; i++) {
            if (OB_MIN((size_t)old.meshes.at[i].origin, base->meshes.count) == rank) {
                OB_PUSH(job, picks, (int32_t)i);
            }
        }
    }
    *model = ob_pick_meshes(job, model, picks);
    for (size_t i = 0; old.materials.count > 0 && i < model->meshes.count; i++) {
        ObMesh *mesh = &model->meshes.at[i];
        ObMesh before = *mesh;
        OB_NEW(job, mesh->face_materials, ob_face_count(&before));
        for (size_t face = 0; face < mesh->face_materials.count; face++) {
            mesh->face_materials.at[face] = indices[ob_material_of(&before, face)];
        }
    }
}

typedef struct {
    CalParts read, exported;
} Base;

static Base base_of(ObJob *job, const ObWriteRequest *request, CalOptions options) {
    const CalParts *read = ob_base_encoding(request, &ob_cal3d_format);
    if (!read) {
        return (Base){0};
    }
    job->quiet = true;
    options.most_weights = 0;
    ObModel model = ob_with_file_axes(job, request->base->models.at, OB_Z_UP);
    Base base = {*read, cal_from_document(job, &model, request->name, options)};
    job->quiet = false;
    return base;
}

static ObBytes bytes_of(ObJob *job, Base base, const CalPart *part) {
    for (size_t i = 0; ob_in_range(part->origin, base.read.count) && i < base.exported.count; i++) {
        const CalPart *was = &base.exported.at[i];
        const CalPart *read = &base.read.at[part->origin];
        /* Morph tracks that went by name have no counterparts among those that go by id. */
        bool is_comparable =
            part->kind != CAL_MORPH_ANIMATION || part->layout.offsets == read->layout.offsets;
        if (was->origin == part->origin && was->kind == part->kind && is_comparable) {
            return cal_encode(job, part, was, read);
        }
    }
    return cal_encode(job, part, NULL, NULL);
}

static ObBytes write_standalone(ObJob *job, const ObWriteRequest *request, Base base,
                                CalParts parts) {
    if (parts.count != 1) {
        ob_fail(job, OB_CANT_HOLD,
                "such a file holds one part, but the model has %zu of that kind; choose one, or "
                "write a .cfg",
                parts.count);
    }
    const ObModel *model = request->document->models.at;
    CalKind kind = parts.at[0].kind;
    if ((kind != CAL_MESH && model->meshes.count > 0) ||
        (kind != CAL_ANIMATION && kind != CAL_MORPH_ANIMATION && model->clips.count > 0)) {
        ob_warn(job, "one-part-only",
                "only this one part is written; a .cfg takes the whole character");
    }
    return bytes_of(job, base, parts.at);
}

/* Returns the .cfg that the model was read from, or the start of a new one. */
static ObBytes config_of(ObJob *job, const ObWriteRequest *request) {
    ObAttributes attributes = request->document->models.at->attributes;
    ObBytes config = ob_get_bytes(attributes, CAL_ATTR_CONFIG);
    ObDoubles unit = ob_get_floats(request->options, CAL_OPT_UNIT);
    CalSpace space = {unit.count > 0 ? unit.at[0] : request->document->metres_per_unit,
                      ob_get_int(attributes, OB_ATTR_AXES, OB_Z_UP)};
    return config.count > 0 ? config : cal_config_head(job, space);
}

ObBytes cal_write(ObJob *job, const ObWriteRequest *request, ObCompanions *companions,
                  int32_t xml) {
    if (request->document->models.count != 1) {
        ob_fail(job, OB_CANT_HOLD, "Cal3D holds one model, but there are %zu",
                request->document->models.count);
    }
    ObModel model = ob_with_file_axes(job, request->document->models.at, OB_Z_UP);
    CalOptions options = options_of(job, request, xml);
    if (ob_get_int(model.attributes, OB_ATTR_NEEDS_RIG, 0) && options.only_kind <= CAL_SKELETON) {
        ob_fail(job, OB_CANT_HOLD, "its skeleton was not found; put that beside it");
    }
    Base base = base_of(job, request, options);
    if (base.read.count > 0) {
        order_like(job, &model, request->base->models.at);
    }
    if (options.only_kind == OB_NONE || options.only_kind == CAL_MATERIAL) {
        add_textures(job, request, &model, companions);
    }
    CalParts parts = cal_from_document(job, &model, request->name, options);
    if (options.only_kind != OB_NONE) {
        return write_standalone(job, request, base, parts);
    }
    ob_report_moved_clips(job, request, request->document->models.at,
                          "game code that knows them by their order in the .cfg must follow");
    ObBytes config = config_of(job, request);
    CalEntries before = cal_entries(job, config);
    ObNameMap firsts = {0};
    for (size_t i = 0; i < before.count; i++) {
        const char *name = ob_file_name(before.at[i].file);
        ob_add_name(job, &firsts, ob_without_prefix(job, name, request->name), (int32_t)i);
    }
    CalEntries entries = {0};
    for (const CalPart *part = parts.at; part < parts.at + parts.count; part++) {
        const char *wanted = listed_name(job, before, &firsts, request->name, part->file);
        const ObCompanion *file = ob_add_companion(
            job, request, companions,
            (ObCompanion){wanted, bytes_of(job, base, part), .naming = OB_PART_NAME});
        if (!ob_same_name(file->wanted, wanted)) {
            ob_note(job, "part-renamed", OB_NO_CULPRIT, "two parts are named %s, so one becomes %s",
                    wanted, file->wanted);
        }
        OB_PUSH(job, entries, (CalEntry){part->kind, part->is_target, "", file->name, 0});
    }
    return cal_write_config(job, config, entries);
}
