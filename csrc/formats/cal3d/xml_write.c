/* The library reads child elements by their position, so their order here is fixed. */
#include "base/numbers.h"
#include "base/text.h"
#include "base/vectors.h"
#include "base/xml.h"
#include "formats/cal3d/records.h"

static const char *const roots[] = {"SKELETON", "MESH", "ANIMATION", "MATERIAL", "ANIMATION"};

static void put_three(ObBuffer *out, const char *first, const char *second, const char *third) {
    ob_put_text(out, first);
    ob_put_text(out, second);
    ob_put_text(out, third);
}

static void put_floats(ObBuffer *out, const float *floats, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ob_put(out, " ", i > 0);
        ob_put_float_text(out, floats[i]);
    }
}

static void whole(ObBuffer *out, const char *name, int64_t value) {
    put_three(out, " ", name, "=\"");
    ob_put_int_text(out, value);
    ob_put_u8(out, '"');
}

static void count_of(ObBuffer *out, const char *name, size_t count) {
    whole(out, name, (int64_t)count);
}

static void numbers(ObBuffer *out, const char *name, const float *floats, size_t count) {
    put_three(out, " ", name, "=\"");
    put_floats(out, floats, count);
    ob_put_u8(out, '"');
}

static void text(ObBuffer *out, const char *name, const char *value) {
    put_three(out, " ", name, "=\"");
    ob_put_xml_text(out, value);
    ob_put_u8(out, '"');
}

static void line(ObBuffer *out, size_t depth, const char *start) {
    ob_put(out, "\n          ", 1 + 2 * depth);
    ob_put_text(out, start);
}

static void element(ObBuffer *out, size_t depth, const char *name, const float *floats,
                    size_t count) {
    line(out, depth, "<");
    put_three(out, name, ">", "");
    put_floats(out, floats, count);
    put_three(out, "</", name, ">");
}

static void whole_element(ObBuffer *out, size_t depth, const char *name, int32_t value) {
    line(out, depth, "<");
    put_three(out, name, ">", "");
    ob_put_int_text(out, value);
    put_three(out, "</", name, ">");
}

static void vertex_ids(ObBuffer *out, const int32_t *ids, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ob_put_text(out, i > 0 ? " " : " VERTEXID=\"");
        ob_put_int_text(out, ids[i]);
    }
    ob_put_u8(out, '"');
}

static void put_material(ObBuffer *out, const CalPart *part) {
    static const char *const names[] = {"AMBIENT", "DIFFUSE", "SPECULAR"};
    for (size_t i = 0; i < OB_COUNT(names); i++) {
        const uint8_t *colour = part->colours[i];
        element(out, 1, names[i], (float[]){colour[0], colour[1], colour[2], colour[3]}, 4);
    }
    element(out, 1, "SHININESS", &part->shininess, 1);
    for (size_t i = 0; i < part->maps.count; i++) {
        line(out, 1, "<MAP");
        if (part->layout.morphs && *part->maps.at[i].type) {
            text(out, "TYPE", part->maps.at[i].type);
        }
        ob_put_u8(out, '>');
        ob_put_xml_text(out, part->maps.at[i].file);
        ob_put_text(out, "</MAP>");
    }
}

void cal_put_xml_head(ObBuffer *out, const CalPart *part, size_t count) {
    static const char *const counts[] = {"NUMBONES", "NUMSUBMESH", "NUMTRACKS", "NUMMAPS",
                                         "NUMTRACKS"};
    ob_put_text(out, ob_print(out->job, "<HEADER MAGIC=\"X%cF\" VERSION=\"%d\" />\n<%s",
                              CAL_LETTERS[part->kind], part->layout.version, roots[part->kind]));
    if (part->kind == CAL_ANIMATION || part->kind == CAL_MORPH_ANIMATION) {
        numbers(out, "DURATION", &part->duration, 1);
    }
    count_of(out, counts[part->kind], part->kind == CAL_MATERIAL ? part->maps.count : count);
    if (part->kind == CAL_SKELETON && part->layout.lit) {
        numbers(out, "SCENEAMBIENTCOLOR", part->ambient, 3);
    }
    ob_put_u8(out, '>');
    if (part->kind == CAL_MATERIAL) {
        put_material(out, part);
    }
}

void cal_put_xml_tail(ObBuffer *out, const CalPart *part) {
    put_three(out, "\n</", roots[part->kind], ">\n");
}

static void put_bone(ObBuffer *out, CalLayout layout, const CalPiece *piece) {
    const CalBone *bone = &piece->bone;
    ob_put_text(out, "<BONE");
    whole(out, "ID", piece->id);
    text(out, "NAME", piece->name);
    count_of(out, "NUMCHILDS", bone->children.count);
    if (layout.lit && bone->light) {
        whole(out, "LIGHTTYPE", bone->light);
        numbers(out, "LIGHTCOLOR", bone->light_colour, 3);
    }
    ob_put_u8(out, '>');
    element(out, 2, "TRANSLATION", bone->local.translation, 3);
    element(out, 2, "ROTATION", bone->local.rotation, 4);
    element(out, 2, "LOCALTRANSLATION", bone->space.translation, 3);
    element(out, 2, "LOCALROTATION", bone->space.rotation, 4);
    whole_element(out, 2, "PARENTID", bone->parent);
    for (size_t i = 0; i < bone->children.count; i++) {
        whole_element(out, 2, "CHILDID", bone->children.at[i]);
    }
    line(out, 1, "</BONE>");
}

static void put_vertex(ObBuffer *out, CalLayout layout, const CalSubmesh *submesh, size_t id) {
    const CalVertex *vertex = &submesh->vertices.at[id];
    line(out, 2, "<VERTEX");
    count_of(out, "ID", id);
    count_of(out, "NUMINFLUENCES", vertex->influences.count);
    ob_put_u8(out, '>');
    element(out, 3, "POS", vertex->position, 3);
    element(out, 3, "NORM", vertex->normal, 3);
    if (layout.lit) {
        element(out, 3, "COLOR", vertex->colour, 3);
    }
    /* The library refuses a vertex that has no further element. */
    bool is_bare = submesh->uv_sets == 0 && vertex->influences.count == 0;
    if (vertex->collapse[0] != OB_NONE || vertex->collapse[1] != 0 || is_bare) {
        whole_element(out, 3, "COLLAPSEID", vertex->collapse[0]);
        whole_element(out, 3, "COLLAPSECOUNT", vertex->collapse[1]);
    }
    for (size_t set = 0; set < submesh->uv_sets; set++) {
        element(out, 3, "TEXCOORD", &vertex->uvs[2 * set], 2);
    }
    for (size_t i = 0; i < vertex->influences.count; i++) {
        line(out, 3, "<INFLUENCE");
        whole(out, "ID", vertex->influences.at[i].bone);
        ob_put_u8(out, '>');
        ob_put_float_text(out, vertex->influences.at[i].weight);
        ob_put_text(out, "</INFLUENCE>");
    }
    if (submesh->springs.count > 0) {
        element(out, 3, "PHYSIQUE", &vertex->mass, 1);
    }
    line(out, 2, "</VERTEX>");
}

static void put_morph(ObBuffer *out, CalLayout layout, const CalSubmesh *submesh, size_t id) {
    const CalMorph *morph = &submesh->morphs.at[id];
    line(out, 2, "<MORPH");
    text(out, "NAME", morph->name);
    count_of(out, "NUMBLENDVERTS", morph->blends.count);
    count_of(out, "MORPHID", id);
    ob_put_u8(out, '>');
    for (size_t i = 0; i < morph->blends.count; i++) {
        CalBlend blend = cal_stored_blend(out->job, layout, submesh, morph, i);
        float way = glm_vec3_distance(morph->blends.at[i].position,
                                      submesh->vertices.at[blend.vertex].position);
        line(out, 3, "<BLENDVERTEX");
        vertex_ids(out, &blend.vertex, 1);
        numbers(out, "POSDIFF", &way, 1);
        ob_put_u8(out, '>');
        element(out, 4, "POSITION", blend.position, 3);
        element(out, 4, "NORMAL", blend.normal, 3);
        for (size_t set = 0; set < submesh->uv_sets; set++) {
            element(out, 4, "TEXCOORD", &blend.uvs[2 * set], 2);
        }
        line(out, 3, "</BLENDVERTEX>");
    }
    line(out, 2, "</MORPH>");
}

static void put_submesh(ObBuffer *out, CalLayout layout, const CalSubmesh *submesh) {
    ob_put_text(out, "<SUBMESH");
    count_of(out, "NUMVERTICES", submesh->vertices.count);
    count_of(out, "NUMFACES", submesh->corners.count / 3);
    whole(out, "MATERIAL", submesh->material);
    whole(out, "NUMLODSTEPS", submesh->lod_steps);
    count_of(out, "NUMSPRINGS", submesh->springs.count);
    count_of(out, "NUMTEXCOORDS", submesh->uv_sets);
    if (layout.morphs) {
        count_of(out, "NUMMORPHS", submesh->morphs.count);
    }
    ob_put_u8(out, '>');
    for (size_t i = 0; i < submesh->vertices.count; i++) {
        put_vertex(out, layout, submesh, i);
    }
    for (size_t i = 0; i < submesh->springs.count; i++) {
        line(out, 2, "<SPRING");
        vertex_ids(out, submesh->springs.at[i].ends, 2);
        numbers(out, "COEF", &submesh->springs.at[i].stiffness, 1);
        numbers(out, "LENGTH", &submesh->springs.at[i].length, 1);
        ob_put_text(out, " />");
    }
    for (size_t i = 0; layout.morphs && i < submesh->morphs.count; i++) {
        put_morph(out, layout, submesh, i);
    }
    for (size_t i = 0; i < submesh->corners.count; i += 3) {
        line(out, 2, "<FACE");
        vertex_ids(out, &submesh->corners.at[i], 3);
        ob_put_text(out, " />");
    }
    line(out, 1, "</SUBMESH>");
}

static void put_track(ObBuffer *out, bool of_bone, const CalPiece *track) {
    ob_put_text(out, "<TRACK");
    if (*track->name) {
        text(out, "MORPHNAME", track->name);
    } else {
        whole(out, of_bone ? "BONEID" : "MORPHID", track->id);
    }
    if (!of_bone && !*track->name) {
        whole(out, "MESHID", track->mesh);
        count_of(out, "NUMSUBTARGET", track->submeshes.count);
    }
    count_of(out, "NUMKEYFRAMES", track->keys.count);
    ob_put_u8(out, '>');
    for (size_t i = 0; i < track->submeshes.count; i++) {
        line(out, 2, "<SUBMESH");
        whole(out, "ID", track->submeshes.at[i]);
        ob_put_text(out, " />");
    }
    for (size_t i = 0; i < track->keys.count; i++) {
        const CalKey *key = &track->keys.at[i];
        line(out, 2, "<KEYFRAME");
        numbers(out, "TIME", &key->time, 1);
        ob_put_u8(out, '>');
        if (of_bone) {
            element(out, 3, "TRANSLATION", key->transform.translation, 3);
            element(out, 3, "ROTATION", key->transform.rotation, 4);
        } else {
            element(out, 3, "WEIGHT", &key->weight, 1);
        }
        line(out, 2, "</KEYFRAME>");
    }
    line(out, 1, "</TRACK>");
}

void cal_put_xml_piece(ObBuffer *out, const CalPart *part, const CalPiece *piece) {
    if (part->kind == CAL_SKELETON) {
        put_bone(out, part->layout, piece);
    } else if (part->kind == CAL_MESH) {
        put_submesh(out, part->layout, &piece->submesh);
    } else {
        put_track(out, part->kind == CAL_ANIMATION, piece);
    }
}
