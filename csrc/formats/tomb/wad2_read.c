#include "base/compression.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/tomb/wad2.h"

typedef OB_ARRAY(TombMesh) Meshes;

bool wad2_sniff(ObBytes bytes) {
    /* Quake's WAD2 has its number of lumps in place of the flags. */
    return ob_has_magic(bytes, "WAD2") &&
           (bytes.count < WAD2_HEADER_BYTES || (ob_load_u32(&bytes.at[4]) & ~WAD2_COMPRESSED) == 0);
}

void wad2_note_chunk(TombWad *wad, const Chunk *chunk, const char *harmless) {
    static const char *const known[][2] = {
        {" W2Sprites W2SpriteSequences ", "sprites"},
        {" W2WaveSamples W2Sounds2 W2FixedSounds W2AdditionalSoundInfos ", "sounds"},
        {" W2MovSkin W2VrtWghts ", "skinning"},
        {" W2VrtAttr ", "glow and sway of vertices"},
        {" W2MeshVisible ", "hidden meshes"},
        {" W2AniRM ", "root motion flags"},
        {" W2AnimatedTextureSets ", "animated textures"},
        {" W2StaticLight W2StaticAmbientLight ", "the lights of statics"},
        {" W2StaticShatter W2StaticShatterSound ", "the shatter settings of statics"},
        {" W2Metadata ", "its date and notes"}};
    ObJob *job = chunk->body.job;
    ObBytes payload = {&chunk->body.bytes.at[chunk->body.offset],
                       chunk->body.bytes.count - chunk->body.offset};
    if (payload.count == 0 || (payload.count == 1 && *payload.at == 0)) {
        return;
    }
    const char *id = ob_print(job, " %.*s ", (int)OB_MIN(chunk->id.count, 40), chunk->id.at);
    const char *what =
        strstr(harmless, id) ? NULL : ob_print(job, "chunks named%.*s", (int)strlen(id) - 1, id);
    for (size_t i = 0; what && i < OB_COUNT(known); i++) {
        what = strstr(known[i][0], id) ? known[i][1] : what;
    }
    if (what && wad->extras.count < OB_MAX_WARNINGS) {
        tomb_note_extra(job, wad, what);
    }
}

static void read_texture(TombWad *wad, Chunk chunk) {
    ObJob *job = chunk.body.job;
    size_t start = chunk.body.offset;
    ObImage image = {.origin = (int32_t)wad->images.count,
                     .width = chunk_take_int(&chunk.body, "a texture")};
    image.height = chunk_take_int(&chunk.body, "a texture");
    Chunk name = chunk_find(chunk.body, "W2TxtName");
    Chunk data = chunk_find(chunk.body, "W2TxtData");
    image.name = ob_file_stem(job, chunk_take_text(&name.body));
    if (!*image.name) {
        image.name =
            ob_print(job, "%s texture %d", ob_file_stem(job, wad->file.name), image.origin);
    }
    if (image.width <= 0 || image.height <= 0 || data.id.count == 0) {
        ob_fail(job, OB_DAMAGED, "byte %zu: expected a texture with pixels; it is damaged", start);
    }
    image.pixels = ob_take(&data.body, (int64_t)ob_pixel_count(&image), 4, "a texture's pixels");
    OB_UNSHARE(job, image.pixels);
    for (uint8_t *pixel = image.pixels.at; pixel < image.pixels.at + image.pixels.count;
         pixel += 4) {
        uint8_t blue = pixel[0];
        pixel[0] = pixel[2];
        pixel[2] = blue;
    }
    tomb_key_magenta(&image);
    OB_PUSH(job, wad->images, image);
}

/* The oldest bones are nested in their parents. */
static void read_bone(Chunk chunk, Meshes meshes, int32_t parent, size_t depth,
                      TombObject *object) {
    ObJob *job = chunk.body.job;
    if (depth > OB_MAX_DEPTH) {
        ob_fail(job, OB_OVER_LIMIT, "byte %zu: it passes the limit of 1,024 levels of nesting",
                chunk.body.offset);
    }
    TombBone bone = {.parent = parent, .mesh_number = OB_NONE, .source = {chunk.whole, false}};
    if (chunk_is(&chunk, "W2Bone2")) {
        bone.operation = chunk_take_int(&chunk.body, "a bone");
        ObBytes name = ob_take(&chunk.body, ob_take_i32(&chunk.body, "a bone"), 1, "a bone's name");
        bone.name = ob_text_from_field(job, name.at, name.count);
    }
    size_t index = object->bones.count;
    OB_PUSH(job, object->bones, bone);
    for (Chunk part; chunk_next(&chunk.body, &part);) {
        TombBone *own = &object->bones.at[index];
        if (chunk_is(&part, "W2BoneTrans")) {
            wad2_take_point(&part.body, own->offset);
        } else if (chunk_is(&part, "W2BoneName")) {
            own->name = chunk_take_text(&part.body);
        } else if (chunk_is(&part, "W2Bone")) {
            read_bone(part, meshes, (int32_t)index, depth + 1, object);
        } else if (chunk_is(&part, "W2BoneMesh")) {
            int32_t number = chunk_take_int(&part.body, "a mesh's number");
            if (!meshes.at || !ob_in_range(number, meshes.count)) {
                ob_fail(job, OB_DAMAGED,
                        "byte %zu: a bone has mesh %d, but there are %zu; it is damaged",
                        part.body.offset, number, meshes.count);
            }
            own->mesh = meshes.at[number];
            own->mesh_number = number;
        }
    }
}

static void read_moveable(TombWad *wad, Chunk chunk) {
    ObJob *job = chunk.body.job;
    TombObject object = {.slot = chunk_take_int(&chunk.body, "a slot"),
                         .source = {chunk.whole, false}};
    Meshes meshes = {0};
    bool nested = false;
    for (Chunk part; chunk_next(&chunk.body, &part);) {
        TombAnimation animation;
        if (chunk_is(&part, "W2Mesh")) {
            TombMesh mesh = wad2_read_mesh(wad, part);
            OB_PUSH(job, meshes, mesh);
        } else if (chunk_is(&part, "W2Bone2") ||
                   (chunk_is(&part, "W2Bone") && object.bones.count == 0)) {
            nested = chunk_is(&part, "W2Bone");
            read_bone(part, meshes, OB_NONE, 0, &object);
        } else if (wad2_read_animation(wad, part, &animation)) {
            OB_PUSH(job, object.animations, animation);
        } else {
            wad2_note_chunk(wad, &part, "");
        }
        if (chunk_is(&part, "W2MovSkin")) {
            ob_warn(job, "the skinned mesh of moveable %d is kept, but not shown", object.slot);
        }
    }
    (nested ? tomb_find_operations : tomb_follow_operations)(job, &object);
    OB_PUSH(job, wad->objects, object);
}

static void read_static(TombWad *wad, Chunk chunk) {
    TombObject object = {.slot = chunk_take_int(&chunk.body, "a slot"),
                         .is_static = true,
                         .source = {chunk.whole, false}};
    object.flags = chunk_take_int(&chunk.body, "a static's flags");
    if (chunk_is(&chunk, "W2Static")) {
        chunk_take_int(&chunk.body, "a static's lighting");
    }
    OB_PUSH(chunk.body.job, object.bones, (TombBone){.parent = OB_NONE});
    for (Chunk part; chunk_next(&chunk.body, &part);) {
        if (chunk_is(&part, "W2Mesh")) {
            object.bones.at[0].mesh = wad2_read_mesh(wad, part);
        } else if (chunk_is(&part, "W2StaticVB")) {
            object.visibility = wad2_read_box(part.body);
        } else if (chunk_is(&part, "W2StaticCB")) {
            object.collision = wad2_read_box(part.body);
        } else {
            wad2_note_chunk(wad, &part, "");
        }
    }
    OB_PUSH(chunk.body.job, wad->objects, object);
}

static ObCursor open_body(ObJob *job, TombWad *wad) {
    ObCursor cursor = {job, wad->file.bytes, 4};
    if (ob_take_i32(&cursor, "the flags") != 0) {
        ObBytes packed = ob_take(&cursor, ob_take_i32(&cursor, "the size"), 1, "compressed chunks");
        cursor = (ObCursor){job, ob_inflate(job, packed, cursor.offset - packed.count), 0};
    }
    wad->body = (ObBytes){&cursor.bytes.at[cursor.offset], cursor.bytes.count - cursor.offset};
    return cursor;
}

void wad2_read(ObJob *job, TombWad *wad) {
    ObCursor top = open_body(job, wad);
    Chunk chunk;
    wad->game = TOMB_TR4;
    for (ObCursor list = top; chunk_next(&list, &chunk);) {
        if (chunk_is(&chunk, "W2SuggestedGameVersion")) {
            wad->game = chunk_take_int(&chunk.body, "the game");
        } else {
            wad2_note_chunk(wad, &chunk, " W2SoundSystem W2Textures W2Moveables W2Statics ");
        }
    }
    for (ObCursor list = chunk_find(top, "W2Textures").body; chunk_next(&list, &chunk);) {
        if (chunk_is(&chunk, "W2Txt")) {
            read_texture(wad, chunk);
        }
    }
    for (ObCursor list = chunk_find(top, "W2Moveables").body; chunk_next(&list, &chunk);) {
        if (chunk_is(&chunk, "W2Moveable")) {
            read_moveable(wad, chunk);
        }
    }
    for (ObCursor list = chunk_find(top, "W2Statics").body; chunk_next(&list, &chunk);) {
        if (chunk_is(&chunk, "W2Static") || chunk_is(&chunk, "W2Static2")) {
            read_static(wad, chunk);
        }
    }
}
