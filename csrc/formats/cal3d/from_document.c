#include "formats/cal3d/from_document.h"

#include <stdlib.h>

#include "anim/pose.h"
#include "base/numbers.h"
#include "base/text.h"
#include "formats/cal3d/attributes.h"

/* XML may state any version, but no library reads one after the last. */
enum { IMVU_VERSION = 919, LAST_VERSION = 1301 };

/* Tracks go by name for IMVU's library and the early 1300. For any other mesh only the current
 * library plays them, which needs ids. No library loads a binary one by its file's name. */
static CalLayout morph_layout(const CalExporter *exporter, bool xml, const CalLayout *own) {
    CalOptions options = exporter->options;
    bool is_alone = own != NULL; /* No mesh has a morph, so the tracks stay as they are. */
    for (size_t i = 0; i < exporter->model->meshes.count; i++) {
        is_alone = is_alone && exporter->model->meshes.at[i].frames.count == 0;
    }
    bool by_id = is_alone ? own->offsets : !exporter->names_morphs;
    /* The user has named a binary file, which is of use only with names. */
    if (options.only_kind != OB_NONE && !xml && !is_alone) {
        by_id = options.version >= 1300;
    }
    xml = xml || options.only_kind == OB_NONE;
    int32_t version = options.version ? options.version : own ? own->version : 0;
    if (by_id) {
        return cal_layout(xml, version > 1300 ? LAST_VERSION : 1300, false);
    }
    return cal_layout(xml, cal_is_imvu(version) ? version : IMVU_VERSION, false);
}

static CalLayout layout_for(const CalExporter *exporter, CalKind kind, const CalLayout *own) {
    CalOptions options = exporter->options;
    bool xml = options.xml == OB_NONE ? own && own->xml : options.xml;
    bool stays = own && xml == own->xml && (!options.version || options.version == own->version);
    if (kind == CAL_MORPH_ANIMATION) {
        /* Asking for a version also mends a file that its library can't load. */
        CalLayout wanted = morph_layout(exporter, xml, own);
        bool is_sound = own && wanted.xml == own->xml && wanted.offsets == own->offsets;
        return stays && (is_sound || !options.version) ? *own : wanted;
    }
    if (stays) {
        return *own;
    }
    int32_t version = xml ? CAL_USUAL_XML_VERSION : CAL_USUAL_VERSION;
    if (own && (own->lit || own->morphs)) {
        version = own->version >= 1300 ? OB_MIN(own->version, LAST_VERSION) : IMVU_VERSION;
    }
    version = options.version ? options.version : version;
    if (kind == CAL_ANIMATION && !xml && version == 1200 && cal_wants(exporter, kind)) {
        ob_warn(exporter->job, "version-1200",
                "only library 1200 reads binary animations of version 1200; for "
                "any other, choose 1100");
    }
    return cal_layout(xml, version, own && own->lit && own->version == 1300);
}

CalPart cal_new_part(const CalExporter *exporter, CalKind kind, ObAttributes attributes,
                     CalFileNote note, const char *stem) {
    ObJob *job = exporter->job;
    ObInts noted = ob_get_ints(attributes, note.layout);
    const char *file = ob_file_name(ob_get_text(attributes, note.file, ""));
    CalLayout own = {0};
    bool known = noted.count == 1 + sizeof own / sizeof(int32_t);
    if (known) {
        memcpy(&own, &noted.at[1], sizeof own);
    }
    CalPart part = {kind, layout_for(exporter, kind, known ? &own : NULL), file,
                    .origin = known ? noted.at[0] : OB_NONE};
    if (!known || own.xml != part.layout.xml || !*stem ||
        strcmp(ob_file_stem(job, file), stem) != 0) {
        char *safe = (char *)ob_print(job, "%s.", *stem ? stem : "part");
        for (char *letter = strpbrk(safe, "/\\:"); letter; letter = strpbrk(safe, "/\\:")) {
            *letter = '_';
        }
        part.file = ob_print(job, "%s.%c%cf", ob_new_stem(job, safe), part.layout.xml ? 'x' : 'c',
                             ob_lower(CAL_LETTERS[kind]));
    }
    return part;
}

static int by_value(const void *a, const void *b) {
    int64_t first = *(const int64_t *)a;
    int64_t second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

/* Bones keep their order, so that files which are not written with them still fit. */
static void number_bones(CalExporter *exporter) {
    size_t count = exporter->model->nodes.count;
    int64_t *ranks = ob_scratch(exporter->job, count, sizeof *ranks);
    for (size_t i = 0; i < count; i++) {
        CalStored stored = {.id = INT32_MAX};
        cal_stored_in(&exporter->model->nodes.at[i], &stored);
        ranks[i] = (int64_t)OB_MAX(stored.id, 0) << 32 | (int64_t)i;
    }
    qsort(ranks, count, sizeof *ranks, by_value);
    exporter->ids = ob_scratch(exporter->job, count, sizeof *exporter->ids);
    for (size_t id = 0; id < count; id++) {
        exporter->ids[ranks[id] & INT32_MAX] = (int32_t)id;
    }
}

typedef struct {
    CalTransform world;
    int32_t stored_id;
    bool unmoved; /* Neither it nor any bone above it has moved. */
} Joint;

/* Bones have no scale, so that of the nodes above goes into the offset. */
static CalBone bone_of(const CalExporter *exporter, Joint *joints, size_t index) {
    const ObNode *node = &exporter->model->nodes.at[index];
    bool is_root = node->parent == OB_NONE;
    Joint above = is_root ? (Joint){{.rotation[3] = 1}, OB_NONE, true} : joints[node->parent];
    float *size = is_root ? (vec3){1, 1, 1} : exporter->sizes[node->parent];
    CalTransform transform = cal_transform_of(node);
    glm_vec3_mul(transform.translation, size, transform.translation);
    glm_vec3_mul((float *)node->scale, size, exporter->sizes[index]);
    CalStored stored = {.id = INT32_MAX};
    bool same = cal_stored_in(node, &stored) && stored.parent == above.stored_id &&
                ob_same_bytes(&transform, &stored.built, sizeof transform);
    joints[index] = (Joint){cal_within(above.world, transform), stored.id, same && above.unmoved};
    CalBone bone = {.local = same ? stored.local : cal_conjugated(transform),
                    .space = joints[index].unmoved
                                 ? stored.space
                                 : cal_conjugated(cal_inverse(joints[index].world)),
                    .parent = is_root ? OB_NONE : exporter->ids[node->parent]};
    if (!joints[index].unmoved) {
        cal_require_in_reach(exporter->job, bone.space, node);
    }
    ObDoubles light = ob_get_floats(node->attributes, CAL_ATTR_BONE_LIGHT);
    for (size_t k = 0; light.count == 4 && k < 3; k++) {
        bone.light = ob_to_int(light.at[0]);
        bone.light_colour[k] = ob_to_float(light.at[k + 1]);
    }
    exporter->rests[index] = bone.local;
    return bone;
}

static void export_skeleton(CalExporter *exporter, const char *name) {
    ObJob *job = exporter->job;
    const ObModel *model = exporter->model;
    const char *stem = ob_file_stem(job, ob_get_text(model->attributes, CAL_ATTR_FILE, name));
    CalPart part = cal_new_part(exporter, CAL_SKELETON, model->attributes, CAL_OWN_FILE, stem);
    Joint *joints = ob_scratch(job, model->nodes.count, sizeof *joints);
    exporter->rests = ob_scratch(job, model->nodes.count, sizeof *exporter->rests);
    exporter->sizes = ob_scratch(job, model->nodes.count, sizeof *exporter->sizes);
    OB_NEW(job, part.pieces, model->nodes.count);
    bool lights = false;
    for (size_t i = 0; i < model->nodes.count; i++) {
        int32_t id = exporter->ids[i];
        CalBone bone = bone_of(exporter, joints, i);
        part.pieces.at[id] = (CalPiece){id, model->nodes.at[i].name, .bone = bone};
        if (bone.parent != OB_NONE) {
            OB_PUSH(job, part.pieces.at[bone.parent].bone.children, id);
        }
        lights = lights || bone.light;
    }
    ObDoubles light = ob_get_floats(model->attributes, CAL_ATTR_SCENE_LIGHT);
    for (size_t k = 0; light.count == 3 && k < 3; k++) {
        part.ambient[k] = ob_to_float(light.at[k]);
        lights = lights || light.at[k] != 0;
    }
    if (cal_wants(exporter, CAL_SKELETON)) {
        if (lights && !part.layout.lit) {
            ob_warn(job, "lights-lost", "version %d has no lights, so they are left out",
                    part.layout.version);
        }
        OB_PUSH(job, exporter->parts, part);
    }
}

const char *cal_map_as_written(const ObMaterial *material, const char *path) {
    const char *folder = ob_get_text(material->attributes, CAL_ATTR_FOLDER, "");
    return strncmp(path, folder, strlen(folder)) == 0 ? path + strlen(folder) : path;
}

static void export_maps(ObJob *job, const ObMaterial *material, CalPart *part) {
    ObAttributes attributes = material->attributes;
    const char *first = cal_map_as_written(material, material->texture);
    for (size_t i = 0;; i++) {
        const char *file = ob_get_text(attributes, OB_NUMBERED(job, CAL_ATTR_MAP, i), NULL);
        if (i == 0 &&
            (*first || OB_FIND_ATTRIBUTE(attributes, OB_NUMBERED(job, CAL_ATTR_MAP, 1)))) {
            file = first;
        } else if (i == 0 || !file) {
            return;
        }
        const char *type = ob_get_text(attributes, OB_NUMBERED(job, CAL_ATTR_MAP_TYPE, i), "");
        OB_PUSH(job, part->maps, (CalMap){file, type});
    }
}

static CalPart material_part(const CalExporter *exporter, const ObMaterial *material) {
    static const uint8_t usual[3][4] = {{255, 255, 255, 255}, {255, 255, 255, 255}, {0, 0, 0, 255}};
    ObAttributes attributes = material->attributes;
    CalPart part = cal_new_part(exporter, CAL_MATERIAL, attributes, CAL_OWN_FILE, material->name);
    ObInts alphas = ob_get_ints(attributes, CAL_ATTR_ALPHAS);
    memcpy(part.colours, usual, sizeof usual);
    for (size_t i = 0; i < 3; i++) {
        ObDoubles colour = ob_get_floats(attributes, *cal_colour_names[i]);
        colour = colour.count == 3 || i == 2 ? colour : ob_get_floats(attributes, OB_ATTR_COLOUR);
        for (size_t k = 0; colour.count == 3 && k < 3; k++) {
            part.colours[i][k] = (uint8_t)round(255 * fmin(fmax(colour.at[k], 0), 1));
        }
        part.colours[i][3] = alphas.count == 3 ? (uint8_t)alphas.at[i] : UINT8_MAX;
    }
    ObDoubles power = ob_get_floats(attributes, CAL_ATTR_SPECULAR_POWER);
    part.shininess = power.count == 1 ? ob_to_float(power.at[0]) : 0;
    export_maps(exporter->job, material, &part);
    return part;
}

/* A material's id is its index in the .cfg. */
static void export_materials(CalExporter *exporter) {
    const ObModel *model = exporter->model;
    exporter->threads = ob_scratch(exporter->job, model->materials.count, sizeof(int32_t));
    bool *used = ob_scratch(exporter->job, model->materials.count + 1, sizeof *used);
    for (size_t i = 0; i < model->meshes.count; i++) {
        for (size_t face = 0; face < ob_face_count(&model->meshes.at[i]); face++) {
            used[ob_material_of(&model->meshes.at[i], face)] = true;
        }
    }
    int32_t count = 0;
    for (size_t i = 0; i < model->materials.count; i++) {
        const ObMaterial *material = &model->materials.at[i];
        bool blank =
            OB_FIND_ATTRIBUTE(material->attributes, CAL_ATTR_THREAD) && !*material->texture;
        exporter->threads[i] = ob_get_int(material->attributes, CAL_ATTR_THREAD, OB_NONE);
        if (!blank && (used[i] || material->origin != OB_NONE)) {
            exporter->threads[i] = count++;
            if (cal_wants(exporter, CAL_MATERIAL)) {
                OB_PUSH(exporter->job, exporter->parts, material_part(exporter, material));
            }
        }
    }
}

CalParts cal_from_document(ObJob *job, const ObModel *model, const char *name, CalOptions options) {
    CalExporter exporter = {.job = job, .model = model, .options = options};
    exporter.matrices = ob_rest_matrices(job, model);
    number_bones(&exporter);
    export_skeleton(&exporter, name);
    export_materials(&exporter);
    cal_meshes_from_document(&exporter);
    cal_clips_from_document(&exporter);
    return exporter.parts;
}
