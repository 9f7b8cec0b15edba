#include "formats/tomb/wad2_contents.h"

#include "base/map.h"
#include "base/numbers.h"
#include "base/text.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/wad2_textures.h"

enum { SPRITE_ROW = 6, FRAME_ROW = 10, DATE_PARTS = 6, SETTINGS = 5 };

static const struct {
    const char *id;
    bool is_real;
} settings[SETTINGS] = {{"W2AnimatedTextureSetType", false},
                        {"W2AnimatedTextureSetFps", true},
                        {"W2AnimatedTextureSetUvRotate", false},
                        {"W2AnimatedTextureSetTenUvRotateDirection", true},
                        {"W2AnimatedTextureSetTenUvRotateSpeed", true}};

typedef struct {
    const char *name;
    ObDoubles settings, frames;
} AnimatedTexture;

typedef OB_ARRAY(AnimatedTexture) AnimatedTextures;

static AnimatedTextures animated_textures(ObJob *job, ObAttributes contents) {
    AnimatedTextures sets = {0};
    for (;;) {
        AnimatedTexture set = {
            ob_get_text(contents, OB_NUMBERED(job, TOMB_ATTR_SET_NAME, sets.count), ""),
            ob_get_floats(contents, OB_NUMBERED(job, TOMB_ATTR_SET_SETTINGS, sets.count)),
            ob_get_floats(contents, OB_NUMBERED(job, TOMB_ATTR_SET_FRAMES, sets.count))};
        if (set.settings.count != SETTINGS) {
            return sets;
        }
        set.frames.count -= set.frames.count % FRAME_ROW;
        OB_PUSH(job, sets, set);
    }
}

static void add_animated_texture(ObJob *job, ObAttributes *contents, size_t number,
                                 AnimatedTexture set) {
    ob_set_text(job, contents, OB_NUMBERED(job, TOMB_ATTR_SET_NAME, number), set.name);
    ob_set_floats(job, contents, OB_NUMBERED(job, TOMB_ATTR_SET_SETTINGS, number), set.settings);
    ob_set_floats(job, contents, OB_NUMBERED(job, TOMB_ATTR_SET_FRAMES, number), set.frames);
}

static ObDoubles read_frames(ObCursor list, size_t textures) {
    ObDoubles frames = {0};
    for (Chunk chunk; chunk_next(&list, &chunk);) {
        int32_t image =
            chunk_is(&chunk, "W2Frame") ? chunk_take_int(&chunk.body, "a frame") : OB_NONE;
        if (ob_in_range(image, textures)) {
            float corners[FRAME_ROW - 2];
            chunk_take_floats(&chunk.body, corners, OB_COUNT(corners), "a frame's UVs");
            int32_t repeats = chunk_take_int(&chunk.body, "a frame");
            OB_PUSH(list.job, frames, image);
            for (size_t i = 0; i < OB_COUNT(corners); i++) {
                OB_PUSH(list.job, frames, corners[i]);
            }
            OB_PUSH(list.job, frames, repeats);
        }
    }
    return frames;
}

static void read_animated_textures(TombWad *wad, ObCursor list) {
    enum { MOST = 256 };
    size_t count = 0;
    for (Chunk chunk; chunk_next(&list, &chunk);) {
        if (!chunk_is(&chunk, "W2AnimatedTextureSet")) {
            continue;
        }
        if (count == MOST) {
            tomb_note_extra(list.job, wad, "animated textures beyond the first 256");
            return;
        }
        Chunk name = chunk_find(chunk.body, "W2AnimatedTextureSetName");
        AnimatedTexture set = {
            .name = chunk_take_text(&name.body),
            .frames = read_frames(chunk_find(chunk.body, "W2Frames").body, wad->images.count)};
        OB_NEW(list.job, set.settings, SETTINGS);
        for (size_t i = 0; i < SETTINGS; i++) {
            Chunk part = chunk_find(chunk.body, settings[i].id);
            if (part.id.count > 0) {
                set.settings.at[i] = settings[i].is_real
                                         ? (double)chunk_take_real(&part.body, "a setting")
                                         : chunk_take_int(&part.body, "a setting");
            }
        }
        add_animated_texture(list.job, &wad->contents, count++, set);
    }
}

/* Adds the sprites' images, and returns a row for each, with its number in place of a slot. */
static ObInts read_sprites(TombWad *wad, ObCursor list) {
    ObInts rows = {0};
    int32_t number = 0;
    for (Chunk chunk; chunk_next(&list, &chunk);) {
        if (!chunk_is(&chunk, "W2Spr")) {
            continue;
        }
        ObImage *image = wad2_read_image(wad, &chunk);
        Chunk index = chunk_find(chunk.body, "W2Index");
        Chunk sides = chunk_find(chunk.body, "W2SprSides");
        number = index.id.count > 0 ? chunk_take_int(&index.body, "a sprite's number") : number;
        image->name =
            ob_print(list.job, "%s sprite %d", ob_file_stem(list.job, wad->file.name), number);
        OB_PUSH(list.job, rows, number);
        OB_PUSH(list.job, rows, image->origin);
        for (size_t i = 2; i < SPRITE_ROW; i++) {
            int32_t side = sides.id.count > 0 ? ob_take_i32(&sides.body, "a sprite's sides") : 0;
            OB_PUSH(list.job, rows, side);
        }
        number += number < INT32_MAX;
    }
    return rows;
}

static void add_row(ObJob *job, ObInts *rows, int32_t slot, const int32_t *sprite) {
    OB_PUSH(job, *rows, slot);
    for (size_t i = 1; i < SPRITE_ROW; i++) {
        OB_PUSH(job, *rows, sprite[i]);
    }
}

static ObInts read_sequences(ObCursor list, ObInts sprites) {
    ObMap by_number =
        ob_map_new(list.job, sprites.count + (list.bytes.count - list.offset) / 8 + 1);
    for (size_t row = 0; row < sprites.count; row += SPRITE_ROW) {
        *ob_map_slot(&by_number, (ObKey){{sprites.at[row]}}) = (int32_t)row;
    }
    ObInts rows = {0};
    for (Chunk chunk; chunk_next(&list, &chunk);) {
        if (!chunk_is(&chunk, "W2SpriteSeq")) {
            continue;
        }
        int32_t slot = chunk_take_int(&chunk.body, "a slot");
        size_t before = rows.count;
        for (Chunk part; chunk_next(&chunk.body, &part);) {
            ObKey key = {{chunk_is(&part, "W2SpritePtr") ? chunk_take_int(&part.body, "a sprite")
                                                         : OB_NONE}};
            int32_t row = *ob_map_slot(&by_number, key);
            if (ob_in_range(row, sprites.count)) {
                add_row(list.job, &rows, slot, &sprites.at[row]);
            }
        }
        if (rows.count == before) {
            add_row(list.job, &rows, slot, (int32_t[SPRITE_ROW]){0, OB_NONE});
        }
    }
    return rows;
}

void wad2_read_contents(TombWad *wad, ObCursor top) {
    ObJob *job = top.job;
    read_animated_textures(wad, chunk_find(top, "W2AnimatedTextureSets").body);
    ObInts sprites = read_sprites(wad, chunk_find(top, "W2Sprites").body);
    sprites = read_sequences(chunk_find(top, "W2SpriteSequences").body, sprites);
    if (sprites.count > 0) {
        ob_set_ints(job, &wad->contents, TOMB_ATTR_SPRITES, sprites);
    }
    ObCursor metadata = chunk_find(top, "W2Metadata").body;
    Chunk date = chunk_find(metadata, "W2Timestamp");
    Chunk notes = chunk_find(metadata, "W2UserNotes");
    ObInts saved;
    OB_NEW(job, saved, date.id.count > 0 ? DATE_PARTS : 0);
    for (size_t i = 0; i < saved.count; i++) {
        saved.at[i] = chunk_take_int(&date.body, "the date");
    }
    if (saved.count > 0) {
        ob_set_ints(job, &wad->contents, TOMB_ATTR_SAVED, saved);
    }
    if (notes.id.count > 0) {
        ob_set_text(job, &wad->contents, TOMB_ATTR_NOTES, chunk_take_text(&notes.body));
    }
    wad->stored_contents = wad->contents;
}

#define IS_KEPT(wad, name)                                                                         \
    ob_same_attribute(OB_FIND_ATTRIBUTE((wad)->contents, name),                                    \
                      OB_FIND_ATTRIBUTE((wad)->stored_contents, name))

static void put_sprites(ObBuffer *out, const TombWad *wad) {
    ObInts rows = ob_get_ints(wad->contents, TOMB_ATTR_SPRITES);
    bool same = IS_KEPT(wad, TOMB_ATTR_SPRITES);
    for (size_t i = 1; same && i < rows.count; i += SPRITE_ROW) {
        same = rows.at[i] == OB_NONE ||
               OB_SAME(wad->images.at[rows.at[i]].pixels, wad->stored_images.at[rows.at[i]].pixels);
    }
    if (same) {
        return;
    }
    size_t list = chunk_open(out, "W2Sprites", NULL);
    for (const int32_t *row = rows.at; row < rows.at + rows.count; row += SPRITE_ROW) {
        if (row[1] != OB_NONE) {
            size_t opened = chunk_open(out, "W2Spr", NULL);
            chunk_put_int(out, wad->images.at[row[1]].width);
            chunk_put_int(out, wad->images.at[row[1]].height);
            wad2_put_pixels(out, &wad->images.at[row[1]]);
            chunk_put(out, "W2SprSides", &row[2], (SPRITE_ROW - 2) * sizeof *row);
            chunk_close(out, opened);
        }
    }
    chunk_close(out, list);
    list = chunk_open(out, "W2SpriteSequences", NULL);
    for (size_t i = 0, number = 0; i < rows.count;) {
        size_t opened = chunk_open(out, "W2SpriteSeq", NULL);
        int32_t slot = rows.at[i];
        chunk_put_int(out, (uint32_t)slot);
        for (; i < rows.count && rows.at[i] == slot; i += SPRITE_ROW) {
            if (rows.at[i + 1] != OB_NONE) {
                chunk_put_number(out, "W2SpritePtr", (int64_t)number++);
            }
        }
        chunk_close(out, opened);
    }
    chunk_close(out, list);
}

static void put_metadata(ObBuffer *out, const TombWad *wad) {
    if (IS_KEPT(wad, TOMB_ATTR_NOTES) && IS_KEPT(wad, TOMB_ATTR_SAVED)) {
        return;
    }
    ObInts saved = ob_get_ints(wad->contents, TOMB_ATTR_SAVED);
    size_t list = chunk_open(out, "W2Metadata", NULL);
    if (saved.count == DATE_PARTS) {
        size_t opened = chunk_open(out, "W2Timestamp", NULL);
        for (size_t i = 0; i < DATE_PARTS; i++) {
            chunk_put_int(out, saved.at[i]);
        }
        chunk_close(out, opened);
    }
    chunk_put_text(out, "W2UserNotes", ob_get_text(wad->contents, TOMB_ATTR_NOTES, ""));
    chunk_close(out, list);
}

static void put_animated_texture(ObBuffer *out, AnimatedTexture set, const int32_t *textures) {
    size_t opened = chunk_open(out, "W2AnimatedTextureSet", NULL);
    chunk_put_text(out, "W2AnimatedTextureSetName", set.name);
    for (size_t i = 0; i < SETTINGS; i++) {
        if (settings[i].is_real) {
            chunk_put_real(out, settings[i].id, set.settings.at[i]);
        } else {
            chunk_put_number(out, settings[i].id, ob_to_int(set.settings.at[i]));
        }
    }
    size_t frames = chunk_open(out, "W2Frames", NULL);
    for (const double *row = set.frames.at; row < set.frames.at + set.frames.count;
         row += FRAME_ROW) {
        ObBuffer frame = {.job = out->job};
        chunk_put_int(&frame, textures[(size_t)row[0]]);
        for (size_t i = 1; i + 1 < FRAME_ROW; i++) {
            ob_put_f32(&frame, tomb_in_reach(out->job, row[i]));
        }
        chunk_put_int(&frame, ob_to_int(row[FRAME_ROW - 1]));
        chunk_put(out, "W2Frame", frame.bytes.at, frame.bytes.count);
    }
    chunk_close(out, frames);
    chunk_close(out, opened);
}

void wad2_put_contents(ObBuffer *out, const TombWad *wad, const int32_t *textures) {
    put_sprites(out, wad);
    put_metadata(out, wad);
    AnimatedTextures sets = animated_textures(out->job, wad->contents);
    AnimatedTextures old = animated_textures(out->job, wad->stored_contents);
    bool same = sets.count == old.count;
    for (size_t i = 0; same && i < sets.count; i++) {
        same = strcmp(sets.at[i].name, old.at[i].name) == 0 &&
               OB_SAME(sets.at[i].settings, old.at[i].settings) &&
               OB_SAME(sets.at[i].frames, old.at[i].frames);
    }
    if (!same) {
        size_t list = chunk_open(out, "W2AnimatedTextureSets", NULL);
        for (size_t i = 0; i < sets.count; i++) {
            put_animated_texture(out, sets.at[i], textures);
        }
        chunk_close(out, list);
    }
}

void wad2_mark_animated_images(ObJob *job, const TombWad *wad, bool *used) {
    AnimatedTextures sets = animated_textures(job, wad->contents);
    for (const AnimatedTexture *set = sets.at; set < sets.at + sets.count; set++) {
        for (size_t i = 0; i < set->frames.count; i += FRAME_ROW) {
            used[(size_t)set->frames.at[i]] = true;
        }
    }
}

static int32_t image_in_wad(ObJob *job, const ObDocument *document, const int32_t *image_of,
                            double image) {
    if (!(image >= 0 && image < (double)document->images.count)) {
        ob_fail(job, OB_BAD_ARGUMENT,
                "a sprite or an animated texture has image %g, but there are %zu", image,
                document->images.count);
    }
    return image_of[(size_t)image];
}

/* Returns whether two animated textures play the same, though their images are two copies. */
static bool play_alike(const TombWad *wad, AnimatedTexture a, AnimatedTexture b) {
    bool same = OB_SAME(a.settings, b.settings) && a.frames.count == b.frames.count;
    for (size_t i = 0; same && i < a.frames.count; i++) {
        same = i % FRAME_ROW > 0 ? a.frames.at[i] == b.frames.at[i]
                                 : OB_SAME(wad->images.at[(size_t)a.frames.at[i]].pixels,
                                           wad->images.at[(size_t)b.frames.at[i]].pixels);
    }
    return same;
}

static void take_whole(ObJob *job, const ObDocument *document, const int32_t *image_of,
                       TombWad *wad) {
    wad->contents = document->attributes;
    ObInts rows = ob_get_ints(wad->contents, TOMB_ATTR_SPRITES);
    OB_UNSHARE(job, rows);
    rows.count -= rows.count % SPRITE_ROW;
    for (size_t i = 1; i < rows.count; i += SPRITE_ROW) {
        rows.at[i] =
            rows.at[i] == OB_NONE ? OB_NONE : image_in_wad(job, document, image_of, rows.at[i]);
    }
    if (OB_FIND_ATTRIBUTE(wad->contents, TOMB_ATTR_SPRITES)) {
        ob_set_ints(job, &wad->contents, TOMB_ATTR_SPRITES, rows);
    }
}

void wad2_take_contents(ObJob *job, const ObDocument *document, const int32_t *image_of, bool whole,
                        TombObjects objects, TombWad *wad) {
    AnimatedTextures own = whole ? (AnimatedTextures){0} : animated_textures(job, wad->contents);
    if (whole) {
        take_whole(job, document, image_of, wad);
    }
    const bool *used = tomb_used_images(job, objects, wad->images.count);
    AnimatedTextures sets = animated_textures(job, document->attributes);
    size_t count = own.count;
    for (AnimatedTexture *set = sets.at; set < sets.at + sets.count; set++) {
        bool is_wanted = whole;
        OB_UNSHARE(job, set->frames);
        for (size_t i = 0; i < set->frames.count; i += FRAME_ROW) {
            int32_t image = image_in_wad(job, document, image_of, set->frames.at[i]);
            set->frames.at[i] = image;
            is_wanted = is_wanted || used[image];
        }
        for (size_t i = 0; is_wanted && i < own.count; i++) {
            is_wanted = !play_alike(wad, own.at[i], *set);
        }
        if (is_wanted) {
            add_animated_texture(job, &wad->contents, count++, *set);
        }
    }
}
