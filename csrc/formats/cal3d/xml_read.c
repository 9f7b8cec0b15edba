/* Elements are found by name and counted, because the NUM attributes of real files can be wrong. */
#include <math.h>

#include "base/numbers.h"
#include "base/scanner.h"
#include "base/text.h"
#include "base/vectors.h"
#include "base/xml.h"
#include "formats/cal3d/records.h"

#define EACH(child, parent, name)                                                                  \
    for (const ObElement *(child) = ob_child(parent, name); (child);                               \
         (child) = ob_next_named((child)->next, name))

static const char *const roots[] = {"SKELETON", "MESH", "ANIMATION", "MATERIAL"};

typedef struct {
    ObJob *job;
    CalPart *part;
} Reader;

bool cal_is_xml(ObBytes bytes) {
    return ob_is_xml_of(bytes,
                        (const char *[]){"HEADER", roots[0], roots[1], roots[2], roots[3], NULL});
}

static _Noreturn void refuse(Reader reader, const ObElement *element, const char *expected) {
    ob_fail(reader.job, OB_DAMAGED, "line %zu: expected %s in <%.*s>",
            ob_line_of(reader.part->bytes, element->whole.at), expected,
            (int)OB_MIN(element->name.count, 40), element->name.at);
}

static void parse(Reader reader, const ObElement *element, ObBytes text, const char *what,
                  double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (text.count == 0 || !ob_parse_number(ob_next_word(&text), &numbers[i])) {
            refuse(reader, element,
                   ob_print(reader.job, "%zu number%s as %s", count, count > 1 ? "s" : "", what));
        }
    }
}

static void parse_floats(Reader reader, const ObElement *element, ObBytes text, const char *what,
                         float *floats, size_t count) {
    double numbers[4];
    parse(reader, element, text, what, numbers, count);
    for (size_t i = 0; i < count; i++) {
        floats[i] = ob_to_float(numbers[i]);
    }
}

/* Leaves the floats as they are, and returns false, if there is no such child. */
static bool optional(Reader reader, const ObElement *parent, const char *name, float *floats,
                     size_t count) {
    const ObElement *child = ob_child(parent, name);
    if (child) {
        parse_floats(reader, child, child->inner, "the text", floats, count);
    }
    return child;
}

static void required(Reader reader, const ObElement *parent, const char *name, float *floats,
                     size_t count) {
    if (!optional(reader, parent, name, floats, count)) {
        refuse(reader, parent, ob_print(reader.job, "<%s>", name));
    }
}

static double number(Reader reader, const ObElement *element, const char *name) {
    double value = 0;
    parse(reader, element, ob_xml_attribute(element, name), name, &value, 1);
    return value;
}

static int32_t whole(Reader reader, const ObElement *element, const char *name, int32_t fallback) {
    return ob_xml_attribute(element, name).at ? ob_to_int(number(reader, element, name)) : fallback;
}

static int32_t inner_whole(Reader reader, const ObElement *element, int32_t fallback) {
    double value = fallback;
    if (element) {
        parse(reader, element, element->inner, "the text", &value, 1);
    }
    return ob_to_int(value);
}

static void light_colour(Reader reader, const ObElement *element, const char *name, float *colour) {
    ObBytes text = ob_xml_attribute(element, name);
    if (text.at) {
        parse_floats(reader, element, text, name, colour, 3);
        reader.part->layout.lit = true;
    }
}

static void read_bone(Reader reader, const ObElement *element, CalPiece *piece) {
    CalBone *bone = &piece->bone;
    piece->name = ob_xml_text(reader.job, ob_xml_attribute(element, "NAME"));
    required(reader, element, "TRANSLATION", bone->local.translation, 3);
    required(reader, element, "ROTATION", bone->local.rotation, 4);
    required(reader, element, "LOCALTRANSLATION", bone->space.translation, 3);
    required(reader, element, "LOCALROTATION", bone->space.rotation, 4);
    bone->parent = inner_whole(reader, ob_child(element, "PARENTID"), OB_NONE);
    bone->light = whole(reader, element, "LIGHTTYPE", 0);
    light_colour(reader, element, "LIGHTCOLOR", bone->light_colour);
    EACH(child, element, "CHILDID") {
        OB_PUSH(reader.job, bone->children, inner_whole(reader, child, 0));
    }
}

static float *read_uvs(Reader reader, const ObElement *parent, size_t sets, const float *usual) {
    float *uvs = ob_alloc(reader.job, sets, 2 * sizeof *uvs);
    ob_copy_bytes(uvs, usual, usual ? 2 * sets * sizeof *uvs : 0);
    size_t set = 0;
    EACH(child, parent, "TEXCOORD") {
        if (set < sets) {
            parse_floats(reader, child, child->inner, "the text", &uvs[2 * set++], 2);
        }
    }
    return uvs;
}

static CalVertex read_vertex(Reader reader, const ObElement *element, size_t uv_sets) {
    CalVertex vertex = {.colour = {1, 1, 1}, .uvs = read_uvs(reader, element, uv_sets, NULL)};
    required(reader, element, "POS", vertex.position, 3);
    required(reader, element, "NORM", vertex.normal, 3);
    reader.part->layout.lit |= optional(reader, element, "COLOR", vertex.colour, 3);
    vertex.collapse[0] = inner_whole(reader, ob_child(element, "COLLAPSEID"), OB_NONE);
    vertex.collapse[1] = inner_whole(reader, ob_child(element, "COLLAPSECOUNT"), 0);
    optional(reader, element, "PHYSIQUE", &vertex.mass, 1);
    EACH(child, element, "INFLUENCE") {
        CalInfluence influence = {ob_to_int(number(reader, child, "ID")), 0};
        parse_floats(reader, child, child->inner, "the text", &influence.weight, 1);
        OB_PUSH(reader.job, vertex.influences, influence);
    }
    return vertex;
}

static CalMorph read_morph(Reader reader, const ObElement *element, const CalSubmesh *submesh) {
    CalMorph morph = {ob_xml_text(reader.job, ob_xml_attribute(element, "NAME")), {0}};
    reader.part->layout.morphs = true;
    EACH(child, element, "BLENDVERTEX") {
        CalBlend blend = {.vertex = whole(reader, child, "VERTEXID", OB_NONE)};
        if (!ob_in_range(blend.vertex, submesh->vertices.count)) {
            refuse(reader, child, "the VERTEXID of a vertex that exists");
        }
        required(reader, child, "POSITION", blend.position, 3);
        required(reader, child, "NORMAL", blend.normal, 3);
        blend.uvs =
            read_uvs(reader, child, submesh->uv_sets, submesh->vertices.at[blend.vertex].uvs);
        OB_PUSH(reader.job, morph.blends, blend);
    }
    return morph;
}

static void read_submesh(Reader reader, const ObElement *element, CalSubmesh *submesh) {
    submesh->material = whole(reader, element, "MATERIAL", OB_NONE);
    submesh->lod_steps = whole(reader, element, "NUMLODSTEPS", 0);
    submesh->uv_sets = (size_t)whole(reader, element, "NUMTEXCOORDS", 0);
    if (submesh->uv_sets > CAL_MOST_UV_SETS) {
        refuse(reader, element, "a NUMTEXCOORDS from 0 to 8");
    }
    EACH(child, element, "VERTEX") {
        OB_PUSH(reader.job, submesh->vertices, read_vertex(reader, child, submesh->uv_sets));
    }
    double ids[3];
    EACH(child, element, "SPRING") {
        parse(reader, child, ob_xml_attribute(child, "VERTEXID"), "VERTEXID", ids, 2);
        CalSpring spring = {{ob_to_int(ids[0]), ob_to_int(ids[1])},
                            ob_to_float(number(reader, child, "COEF")),
                            ob_to_float(number(reader, child, "LENGTH"))};
        OB_PUSH(reader.job, submesh->springs, spring);
    }
    EACH(child, element, "MORPH") {
        OB_PUSH(reader.job, submesh->morphs, read_morph(reader, child, submesh));
    }
    EACH(child, element, "FACE") {
        parse(reader, child, ob_xml_attribute(child, "VERTEXID"), "VERTEXID", ids, 3);
        for (size_t k = 0; k < 3; k++) {
            OB_PUSH(reader.job, submesh->corners, ob_to_int(ids[k]));
        }
    }
}

static void read_track(Reader reader, const ObElement *element, CalPiece *track) {
    track->id = ob_to_int(number(reader, element, "BONEID"));
    bool holds = whole(reader, element, "TRANSLATIONREQUIRED", 1) &&
                 !whole(reader, element, "TRANSLATIONISDYNAMIC", 1);
    const CalKey resting = {.transform.translation = {CAL_AT_REST, CAL_AT_REST, CAL_AT_REST}};
    CalKey key = resting;
    EACH(child, element, "KEYFRAME") {
        key = holds ? key : resting;
        key.time = ob_to_float(number(reader, child, "TIME"));
        optional(reader, child, "TRANSLATION", key.transform.translation, 3);
        required(reader, child, "ROTATION", key.transform.rotation, 4);
        OB_PUSH(reader.job, track->keys, key);
    }
}

static void read_morph_track(Reader reader, const ObElement *element, CalPiece *track) {
    track->name = ob_xml_text(reader.job, ob_xml_attribute(element, "MORPHNAME"));
    track->id = *track->name ? OB_NONE : ob_to_int(number(reader, element, "MORPHID"));
    track->mesh = whole(reader, element, "MESHID", OB_NONE);
    reader.part->layout.offsets = !*track->name;
    EACH(child, element, "SUBMESH") {
        OB_PUSH(reader.job, track->submeshes, whole(reader, child, "ID", 0));
    }
    EACH(child, element, "KEYFRAME") {
        CalKey key = {.time = ob_to_float(number(reader, child, "TIME"))};
        required(reader, child, "WEIGHT", &key.weight, 1);
        OB_PUSH(reader.job, track->keys, key);
    }
}

static void read_material(Reader reader, const ObElement *root) {
    static const char *const names[] = {"AMBIENT", "DIFFUSE", "SPECULAR"};
    for (size_t i = 0; i < OB_COUNT(names); i++) {
        float colour[4];
        required(reader, root, names[i], colour, 4);
        for (size_t k = 0; k < 4; k++) {
            reader.part->colours[i][k] = (uint8_t)fminf(fmaxf(colour[k], 0), UINT8_MAX);
        }
    }
    required(reader, root, "SHININESS", &reader.part->shininess, 1);
    EACH(child, root, "MAP") {
        CalMap map = {ob_xml_text(reader.job, ob_trimmed(child->inner)),
                      ob_xml_text(reader.job, ob_xml_attribute(child, "TYPE"))};
        reader.part->layout.morphs |= *map.type != 0;
        OB_PUSH(reader.job, reader.part->maps, map);
    }
}

static void read_pieces(Reader reader, const ObElement *root) {
    static const char *const names[] = {"BONE", "SUBMESH", "TRACK", "", "TRACK"};
    CalPart *part = reader.part;
    EACH(child, root, names[part->kind]) {
        CalPiece piece = {(int32_t)part->pieces.count, "", .source = child->whole};
        if (part->kind == CAL_SKELETON) {
            read_bone(reader, child, &piece);
        } else if (part->kind == CAL_MESH) {
            read_submesh(reader, child, &piece.submesh);
        } else {
            (part->kind == CAL_ANIMATION ? read_track : read_morph_track)(reader, child, &piece);
        }
        OB_PUSH(reader.job, part->pieces, piece);
    }
}

static bool has_whole_normals(const CalSubmesh *submesh, bool *has_blends) {
    for (size_t i = 0; i < submesh->morphs.count; i++) {
        const CalMorph *morph = &submesh->morphs.at[i];
        for (size_t k = 0; k < morph->blends.count; k++) {
            *has_blends = true;
            if (fabsf(glm_vec3_norm(morph->blends.at[k].normal) - 1) > 0.02F) {
                return false;
            }
        }
    }
    return true;
}

/* From version 1300 on the morphs are offsets, except in the early layout, which has colours. Some
 * programs write positions all the same, and then every normal has its full length. */
static bool holds_offsets(const CalPart *part) {
    bool are_whole = true;
    bool has_blends = false;
    for (size_t i = 0; i < part->pieces.count; i++) {
        are_whole = are_whole && has_whole_normals(&part->pieces.at[i].submesh, &has_blends);
    }
    return part->layout.version >= 1300 && !part->layout.lit && !(are_whole && has_blends);
}

static void add_vertices_to_morphs(const CalSubmesh *submesh) {
    for (size_t i = 0; i < submesh->morphs.count; i++) {
        for (size_t k = 0; k < submesh->morphs.at[i].blends.count; k++) {
            cal_add_vertex(submesh, 1, &submesh->morphs.at[i].blends.at[k]);
        }
    }
}

void cal_read_xml(ObJob *job, CalPart *part) {
    Reader reader = {job, part};
    part->bytes = ob_text_of(job, part->bytes);
    const ObElement *first = ob_parse_xml(job, part->bytes);
    const ObElement *root = NULL;
    for (size_t i = 0; !root && i < OB_COUNT(roots); i++) {
        root = ob_next_named(first, roots[i]);
        part->kind = (CalKind)i;
    }
    if (!root) {
        ob_fail(job, OB_UNKNOWN_FORMAT,
                "line %zu: expected <SKELETON>, <MESH>, <ANIMATION> or <MATERIAL>",
                ob_line_of(part->bytes, part->bytes.at + part->bytes.count));
    }
    int32_t version = whole(reader, first, "VERSION", CAL_USUAL_XML_VERSION);
    part->layout = (CalLayout){.xml = true, .version = version};
    if (part->kind == CAL_ANIMATION) {
        part->duration = ob_to_float(number(reader, root, "DURATION"));
        bool morphs = ob_child(ob_child(ob_child(root, "TRACK"), "KEYFRAME"), "WEIGHT") ||
                      ob_same_name(ob_xml_text(job, ob_xml_attribute(first, "MAGIC")), "XPF");
        part->kind = morphs ? CAL_MORPH_ANIMATION : CAL_ANIMATION;
    }
    light_colour(reader, root, "SCENEAMBIENTCOLOR", part->ambient);
    (part->kind == CAL_MATERIAL ? read_material : read_pieces)(reader, root);
    if (part->kind == CAL_MESH && holds_offsets(part)) {
        part->layout.offsets = part->layout.morphs = true;
        for (size_t i = 0; i < part->pieces.count; i++) {
            add_vertices_to_morphs(&part->pieces.at[i].submesh);
        }
    }
}
