#include "formats/cal3d/records.h"

static void put_count(ObBuffer *out, size_t count) {
    ob_put_i32(out, (int32_t)count);
}

static void put_words(ObBuffer *out, const void *words, size_t count) {
    ob_put(out, words, 4 * count);
}

static void put_text(ObBuffer *out, const char *text) {
    put_count(out, strlen(text) + 1);
    ob_put(out, text, strlen(text) + 1);
}

void cal_put_binary_head(ObBuffer *out, const CalPart *part, size_t count) {
    CalLayout layout = part->layout;
    ob_put(out, (char[]){'C', CAL_LETTERS[part->kind], 'F', 0}, 4);
    ob_put_i32(out, layout.version);
    if (part->kind == CAL_MATERIAL) {
        put_words(out, part->colours, 3);
        ob_put_f32(out, part->shininess);
        put_count(out, part->maps.count);
        for (size_t i = 0; i < part->maps.count; i++) {
            put_text(out, part->maps.at[i].file);
            if (layout.morphs) {
                put_text(out, part->maps.at[i].type);
            }
        }
        return;
    }
    bool is_animation = part->kind == CAL_ANIMATION;
    put_words(out, &layout.packed, is_animation && cal_has_packing_word(layout));
    put_words(out, &part->duration, is_animation || part->kind == CAL_MORPH_ANIMATION);
    put_count(out, count);
    put_words(out, &layout.flags, is_animation && cal_has_flags(layout));
    put_words(out, part->ambient, part->kind == CAL_SKELETON && layout.lit ? 3 : 0);
}

static void put_bone(ObBuffer *out, CalLayout layout, const CalPiece *piece) {
    const CalBone *bone = &piece->bone;
    put_text(out, piece->name);
    put_words(out, &bone->local, 7);
    put_words(out, &bone->space, 7);
    ob_put_i32(out, bone->parent);
    if (layout.lit) {
        ob_put_i32(out, bone->light);
        put_words(out, bone->light_colour, 3);
    }
    put_count(out, bone->children.count);
    put_words(out, bone->children.at, bone->children.count);
}

static void put_morph(ObBuffer *out, CalLayout layout, const CalSubmesh *submesh,
                      const CalMorph *morph) {
    put_text(out, morph->name);
    if (layout.offsets) {
        put_count(out, OB_MAX(morph->blends.count, 1));
    }
    /* The library reads one vertex even of a morph that has none. */
    if (layout.offsets && morph->blends.count == 0) {
        memset(ob_extend(out, 28), 0, 28);
        put_words(out, submesh->vertices.at[0].uvs, 2 * submesh->uv_sets);
    }
    for (size_t i = 0; i < morph->blends.count; i++) {
        CalBlend blend = cal_stored_blend(out->job, layout, submesh, morph, i);
        ob_put_i32(out, blend.vertex);
        put_words(out, blend.position, 3);
        put_words(out, blend.normal, 3);
        put_words(out, blend.uvs, 2 * submesh->uv_sets);
    }
    if (!layout.offsets) {
        put_count(out, submesh->vertices.count + 1);
    }
}

static void put_submesh(ObBuffer *out, CalLayout layout, const CalSubmesh *submesh) {
    ob_put_i32(out, submesh->material);
    put_count(out, submesh->vertices.count);
    put_count(out, submesh->corners.count / 3);
    ob_put_i32(out, submesh->lod_steps);
    put_count(out, submesh->springs.count);
    put_count(out, submesh->uv_sets);
    size_t morphs = layout.morphs && submesh->vertices.count > 0 ? submesh->morphs.count : 0;
    if (layout.morphs) {
        put_count(out, morphs);
    }
    for (size_t i = 0; i < submesh->vertices.count; i++) {
        const CalVertex *vertex = &submesh->vertices.at[i];
        put_words(out, vertex->position, 3);
        put_words(out, vertex->normal, 3);
        put_words(out, vertex->colour, layout.lit ? 3 : 0);
        put_words(out, vertex->collapse, 2);
        put_words(out, vertex->uvs, 2 * submesh->uv_sets);
        put_count(out, vertex->influences.count);
        put_words(out, vertex->influences.at, 2 * vertex->influences.count);
        put_words(out, &vertex->mass, submesh->springs.count > 0);
    }
    put_words(out, submesh->springs.at, 4 * submesh->springs.count);
    for (size_t i = 0; i < morphs; i++) {
        put_morph(out, layout, submesh, &submesh->morphs.at[i]);
    }
    put_words(out, submesh->corners.at, submesh->corners.count);
}

static void put_track(ObBuffer *out, const CalPart *part, const CalPiece *track) {
    bool of_bone = part->kind == CAL_ANIMATION;
    if (of_bone || part->layout.offsets) {
        ob_put_i32(out, track->id);
    } else {
        put_text(out, track->name);
    }
    put_count(out, track->keys.count);
    if (of_bone && cal_is_quantised(part->layout)) {
        cal_put_quantised(out, part->duration, track);
        return;
    }
    for (size_t i = 0; i < track->keys.count; i++) {
        const CalKey *key = &track->keys.at[i];
        ob_put_f32(out, key->time);
        put_words(out, &key->transform, of_bone ? 7 : 0);
        put_words(out, &key->weight, !of_bone);
    }
}

void cal_put_binary_piece(ObBuffer *out, const CalPart *part, const CalPiece *piece) {
    if (part->kind == CAL_SKELETON) {
        put_bone(out, part->layout, piece);
    } else if (part->kind == CAL_MESH) {
        put_submesh(out, part->layout, &piece->submesh);
    } else if (part->kind == CAL_ANIMATION && part->layout.packed) {
        cal_put_packed(out, part, piece);
    } else {
        put_track(out, part, piece);
    }
}
