#include "base/text.h"
#include "formats/cal3d/records.h"

bool cal_is_binary(ObBytes bytes) {
    return bytes.count >= 4 && bytes.at[0] == 'C' && bytes.at[1] &&
           strchr(CAL_LETTERS, bytes.at[1]) && bytes.at[2] == 'F' && bytes.at[3] == 0;
}

static void take_words(ObCursor *cursor, void *words, size_t count, const char *what) {
    ob_copy_bytes(words, ob_take(cursor, (int64_t)count, 4, what).at, 4 * count);
}

static void *take_rows(ObCursor *cursor, size_t count, size_t size, const char *what) {
    return ob_clone(cursor->job, ob_take(cursor, (int64_t)count, size, what).at, count, size);
}

/* Takes a count of items that need at least `size` bytes each. */
static size_t take_count(ObCursor *cursor, size_t size, const char *what) {
    int32_t count = ob_take_i32(cursor, what);
    ObCursor ahead = *cursor;
    ob_take(&ahead, count, size, what);
    return (size_t)count;
}

static size_t take_key_count(ObCursor *cursor, size_t size) {
    ObCursor ahead = *cursor;
    ob_limit_keys(cursor->job, ob_take_i32(&ahead, "keys"), cursor->offset);
    return take_count(cursor, size, "keys");
}

static const char *take_text(ObCursor *cursor, const char *what) {
    ObBytes text = ob_take(cursor, ob_take_i32(cursor, what), 1, what);
    return ob_text_from_field(cursor->job, text.at, text.count);
}

static void take_bone(ObCursor *cursor, CalLayout layout, CalPiece *piece) {
    CalBone *bone = &piece->bone;
    piece->name = take_text(cursor, "a bone's name");
    take_words(cursor, &bone->local, 7, "a bone's place");
    take_words(cursor, &bone->space, 7, "a bone's space");
    bone->parent = ob_take_i32(cursor, "a bone's parent");
    if (layout.lit) {
        bone->light = ob_take_i32(cursor, "a bone's light");
        take_words(cursor, bone->light_colour, 3, "a light's colour");
    }
    bone->children.count = take_count(cursor, 4, "children");
    bone->children.at = take_rows(cursor, bone->children.count, 4, "children");
}

static void take_vertex(ObCursor *cursor, CalLayout layout, const CalSubmesh *submesh,
                        CalVertex *vertex) {
    take_words(cursor, vertex->position, 3, "a position");
    take_words(cursor, vertex->normal, 3, "a normal");
    take_words(cursor, vertex->colour, layout.lit ? 3 : 0, "a colour");
    take_words(cursor, vertex->collapse, 2, "levels of detail");
    vertex->uvs = take_rows(cursor, submesh->uv_sets, 8, "UVs");
    vertex->influences.count = take_count(cursor, 8, "influences");
    vertex->influences.at = take_rows(cursor, vertex->influences.count, 8, "influences");
    take_words(cursor, &vertex->mass, submesh->springs.count > 0, "a mass");
}

static void take_morph(ObCursor *cursor, CalLayout layout, const CalSubmesh *submesh,
                       CalMorph *morph) {
    morph->name = take_text(cursor, "a morph's name");
    size_t count = layout.offsets ? take_count(cursor, 28, "a morph's vertices") : SIZE_MAX;
    while (morph->blends.count < count) {
        CalBlend blend = {.vertex = ob_take_i32(cursor, "a morph's vertex")};
        if (!ob_in_range(blend.vertex, submesh->vertices.count)) {
            if (layout.offsets || blend.vertex < 0) {
                ob_fail(cursor->job, OB_DAMAGED,
                        "byte %zu: a morph moves vertex %d, which does not exist",
                        cursor->offset - 4, blend.vertex);
            }
            return;
        }
        take_words(cursor, blend.position, 3, "a position");
        take_words(cursor, blend.normal, 3, "a normal");
        blend.uvs = take_rows(cursor, submesh->uv_sets, 8, "UVs");
        if (layout.offsets) {
            cal_add_vertex(submesh, 1, &blend);
        }
        OB_PUSH(cursor->job, morph->blends, blend);
    }
}

static void take_submesh(ObCursor *cursor, CalLayout layout, CalSubmesh *submesh) {
    submesh->material = ob_take_i32(cursor, "a material");
    OB_NEW(cursor->job, submesh->vertices, take_count(cursor, 36, "vertices"));
    submesh->corners.count = 3 * take_count(cursor, 12, "faces");
    submesh->lod_steps = ob_take_i32(cursor, "levels of detail");
    submesh->springs.count = take_count(cursor, 16, "springs");
    submesh->uv_sets = take_count(cursor, 0, "UV sets");
    OB_NEW(cursor->job, submesh->morphs, layout.morphs ? take_count(cursor, 8, "morphs") : 0);
    for (size_t i = 0; i < submesh->vertices.count; i++) {
        take_vertex(cursor, layout, submesh, &submesh->vertices.at[i]);
    }
    submesh->springs.at = take_rows(cursor, submesh->springs.count, 16, "springs");
    for (size_t i = 0; i < submesh->morphs.count; i++) {
        take_morph(cursor, layout, submesh, &submesh->morphs.at[i]);
    }
    submesh->corners.at = take_rows(cursor, submesh->corners.count / 3, 12, "faces");
}

static void take_track(ObCursor *cursor, const CalPart *part, CalPiece *track) {
    if (part->layout.packed) {
        cal_take_packed(cursor, part->layout.version, track);
        return;
    }
    track->id = ob_take_i32(cursor, "a track's bone");
    bool quantised = cal_is_quantised(part->layout);
    OB_NEW(cursor->job, track->keys, take_key_count(cursor, quantised ? 12 : 32));
    if (quantised) {
        cal_take_quantised(cursor, part->duration, track);
    }
    for (size_t i = 0; !quantised && i < track->keys.count; i++) {
        take_words(cursor, &track->keys.at[i].time, 1, "a key");
        take_words(cursor, &track->keys.at[i].transform, 7, "a key");
    }
}

static void take_morph_track(ObCursor *cursor, CalLayout layout, CalPiece *track) {
    track->mesh = OB_NONE;
    track->id = layout.offsets ? ob_take_i32(cursor, "a track's morph") : OB_NONE;
    track->name = layout.offsets ? "" : take_text(cursor, "a morph's name");
    OB_NEW(cursor->job, track->keys, take_key_count(cursor, 8));
    for (size_t i = 0; i < track->keys.count; i++) {
        take_words(cursor, &track->keys.at[i].time, 1, "a key");
        take_words(cursor, &track->keys.at[i].weight, 1, "a key");
    }
}

static void take_material(ObCursor *cursor, CalPart *part) {
    take_words(cursor, part->colours, 3, "colours");
    take_words(cursor, &part->shininess, 1, "the shininess");
    OB_NEW(cursor->job, part->maps, take_count(cursor, 4, "maps"));
    for (size_t i = 0; i < part->maps.count; i++) {
        part->maps.at[i].file = take_text(cursor, "a map's file");
        part->maps.at[i].type = part->layout.morphs ? take_text(cursor, "a map's type") : "";
    }
}

static void take_pieces(ObCursor *cursor, CalPart *part) {
    CalLayout *layout = &part->layout;
    bool is_animation = part->kind == CAL_ANIMATION;
    if (is_animation && cal_has_packing_word(*layout)) {
        layout->packed = ob_take_i32(cursor, "the compression");
    }
    take_words(cursor, &part->duration, is_animation || part->kind == CAL_MORPH_ANIMATION,
               "the duration");
    size_t count = take_count(cursor, 4, "bones, submeshes or tracks");
    take_words(cursor, &layout->flags, is_animation && cal_has_flags(*layout), "flags");
    take_words(cursor, part->ambient, part->kind == CAL_SKELETON && layout->lit ? 3 : 0, "light");
    for (size_t i = 0; i < count; i++) {
        CalPiece piece = {(int32_t)i, "", .source = {cursor->bytes.at + cursor->offset, 0}};
        if (part->kind == CAL_SKELETON) {
            take_bone(cursor, *layout, &piece);
        } else if (part->kind == CAL_MESH) {
            take_submesh(cursor, *layout, &piece.submesh);
        } else if (is_animation) {
            take_track(cursor, part, &piece);
        } else {
            take_morph_track(cursor, *layout, &piece);
        }
        piece.source.count = (size_t)(cursor->bytes.at + cursor->offset - piece.source.at);
        OB_PUSH(cursor->job, part->pieces, piece);
    }
}

typedef struct {
    CalPart part;
    size_t left;
} Reading;

static void take_all(ObJob *job, void *data) {
    Reading *reading = data;
    ObCursor cursor = {job, reading->part.bytes, 8};
    (reading->part.kind == CAL_MATERIAL ? take_material : take_pieces)(&cursor, &reading->part);
    reading->left = cursor.bytes.count - cursor.offset;
}

/* The id 0 of a morph track has the same bytes as a name without a length. */
static bool has_only_ids(const CalPart *part) {
    bool are_ids = part->kind == CAL_MORPH_ANIMATION;
    for (size_t i = 0; are_ids && i < part->pieces.count; i++) {
        are_ids = memcmp(part->pieces.at[i].source.at, &(int32_t){0}, sizeof(int32_t)) == 0;
    }
    return are_ids;
}

void cal_read_binary(ObJob *job, CalPart *part) {
    int32_t version = ob_take_i32(&(ObCursor){job, part->bytes, 4}, "the version");
    if (version < 699 || version > 1301) {
        ob_fail(job, OB_UNKNOWN_FORMAT, "byte 4: expected a Cal3D version from 699 to 1301, not %d",
                version);
    }
    part->kind = (CalKind)(strchr(CAL_LETTERS, part->bytes.at[1]) - CAL_LETTERS);
    /* No field tells the layouts of 1300 apart, but only one ends with the file. */
    part->layout = cal_layout(false, version, true);
    Reading reading = {*part, 0};
    bool refused = version == 1300 && !ob_attempt(job, take_all, &reading);
    if (refused && job->error.kind == OB_OUT_OF_MEMORY) {
        ob_fail(job, OB_OUT_OF_MEMORY, "out of memory");
    }
    if (version != 1300 || refused || reading.left > 0 || has_only_ids(&reading.part)) {
        part->layout = cal_layout(false, version, false);
        reading = (Reading){*part, 0};
        take_all(job, &reading);
    }
    if (reading.left > 0) {
        ob_warn(job, "trailing-bytes", "the last %zu bytes of %s mean nothing to Cal3D",
                reading.left, part->file);
    }
    *part = reading.part;
}
