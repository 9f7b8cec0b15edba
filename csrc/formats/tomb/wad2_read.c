#include "base/compression.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/tomb/slots.h"
#include "formats/tomb/wad2.h"
#include "formats/tomb/wad2_contents.h"
#include "formats/tomb/wad2_textures.h"

typedef OB_ARRAY(TombMesh) Meshes;

bool wad2_sniff(ObBytes bytes) {
    /* Quake's WAD2 has its number of lumps in place of the flags. */
    return ob_has_magic(bytes, "WAD2") &&
           (bytes.count < WAD2_HEADER_BYTES || (ob_load_u32(&bytes.at[4]) & ~WAD2_COMPRESSED) == 0);
}

void wad2_note_chunk(TombWad *wad, const Chunk *chunk, const char *harmless) {
    ObJob *job = chunk->body.job;
    ObBytes payload = {&chunk->body.bytes.at[chunk->body.offset],
                       chunk->body.bytes.count - chunk->body.offset};
    if (payload.count == 0 || (payload.count == 1 && *payload.at == 0)) {
        return;
    }
    const char *id = ob_print(job, " %.*s ", (int)OB_MIN(chunk->id.count, 40), chunk->id.at);
    if (!strstr(harmless, id) && wad->extras.count < OB_MAX_WARNINGS) {
        bool is_sound =
            strstr(" W2WaveSamples W2Sounds2 W2FixedSounds W2AdditionalSoundInfos ", id);
        tomb_note_extra(job, wad,
                        is_sound ? "sounds"
                                 : ob_print(job, "chunks named%.*s", (int)strlen(id) - 1, id));
    }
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

static void read_skin(TombWad *wad, ObCursor list, TombObject *object) {
    for (Chunk chunk; chunk_next(&list, &chunk);) {
        if (chunk_is(&chunk, "W2Mesh") && !object->skin) {
            TombMesh mesh = wad2_read_mesh(wad, chunk);
            object->skin = ob_clone(list.job, &mesh, 1, sizeof mesh);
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
        } else if (chunk_is(&part, "W2MovSkin")) {
            read_skin(wad, part.body, &object);
        } else if (wad2_read_animation(wad, part, &animation)) {
            OB_PUSH(job, object.animations, animation);
        } else {
            wad2_note_chunk(wad, &part, "");
        }
    }
    (nested ? tomb_find_operations : tomb_follow_operations)(job, &object);
    OB_PUSH(job, wad->objects, object);
}

static TombLight read_light(ObCursor list) {
    TombLight light = {.radius = 1, .intensity = 0.5F};
    for (Chunk chunk; chunk_next(&list, &chunk);) {
        if (chunk_is(&chunk, "W2StaticLightPos")) {
            wad2_take_point(&chunk.body, light.position);
        } else if (chunk_is(&chunk, "W2StaticLightR")) {
            light.radius = chunk_take_real(&chunk.body, "a light's radius");
        } else if (chunk_is(&chunk, "W2StaticLightI")) {
            light.intensity = chunk_take_real(&chunk.body, "a light's intensity");
        }
    }
    return light;
}

static void read_setting(TombWad *wad, Chunk chunk, TombStaticSettings *settings) {
    if (chunk_is(&chunk, "W2StaticAmbientLight")) {
        settings->ambient_light = chunk_take_int(&chunk.body, "a static's ambient light");
    } else if (chunk_is(&chunk, "W2StaticShatter")) {
        settings->shatter = chunk_take_bool(&chunk.body, "whether a static shatters");
    } else if (chunk_is(&chunk, "W2StaticShatterSound")) {
        settings->shatter_sound = chunk_take_int(&chunk.body, "a static's sound");
    } else if (chunk_is(&chunk, "W2StaticLight")) {
        TombLight light = read_light(chunk.body);
        OB_PUSH(chunk.body.job, settings->lights, light);
    } else {
        wad2_note_chunk(wad, &chunk, "");
    }
}

static void read_static(TombWad *wad, Chunk chunk) {
    TombObject object = {.slot = chunk_take_int(&chunk.body, "a slot"),
                         .is_static = true,
                         .settings = {OB_NONE, OB_NONE, OB_NONE, {0}},
                         .source = {chunk.whole, false}};
    object.flags = chunk_take_int(&chunk.body, "a static's flags");
    /* The older chunk has its mesh's kind of lighting. */
    int32_t lighting =
        chunk_is(&chunk, "W2Static") ? chunk_take_int(&chunk.body, "a static's lighting") : OB_NONE;
    OB_PUSH(chunk.body.job, object.bones, (TombBone){.parent = OB_NONE});
    for (Chunk part; chunk_next(&chunk.body, &part);) {
        if (chunk_is(&part, "W2Mesh")) {
            object.bones.at[0].mesh = wad2_read_mesh(wad, part);
        } else if (chunk_is(&part, "W2StaticVB")) {
            object.visibility = wad2_read_box(part.body);
        } else if (chunk_is(&part, "W2StaticCB")) {
            object.collision = wad2_read_box(part.body);
        } else {
            read_setting(wad, part, &object.settings);
        }
    }
    if (lighting != OB_NONE) {
        object.bones.at[0].mesh.shaded = lighting == 1;
    }
    OB_PUSH(chunk.body.job, wad->objects, object);
}

static void name_object(const TombSlots *slots, bool is_static, Chunk chunk) {
    int32_t slot = chunk_take_int(&chunk.body, "a slot");
    slots->job->current_model = tomb_slot_name(slots, is_static, slot);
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
            wad2_note_chunk(wad, &chunk,
                            " W2SoundSystem W2Textures W2Moveables W2Statics W2Sprites "
                            "W2SpriteSequences W2Metadata W2AnimatedTextureSets ");
        }
    }
    wad2_read_textures(wad, top);
    TombSlots slots = tomb_slots_of(job, wad->game);
    for (ObCursor list = chunk_find(top, "W2Moveables").body; chunk_next(&list, &chunk);) {
        if (chunk_is(&chunk, "W2Moveable")) {
            name_object(&slots, false, chunk);
            read_moveable(wad, chunk);
        }
    }
    for (ObCursor list = chunk_find(top, "W2Statics").body; chunk_next(&list, &chunk);) {
        if (chunk_is(&chunk, "W2Static") || chunk_is(&chunk, "W2Static2")) {
            name_object(&slots, true, chunk);
            read_static(wad, chunk);
        }
    }
    job->current_model = NULL;
    wad2_read_contents(wad, top);
}
