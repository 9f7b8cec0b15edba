#include "base/compression.h"
#include "formats/tomb/wad2.h"
#include "formats/tomb/wad2_contents.h"
#include "formats/tomb/wad2_textures.h"

typedef struct {
    ObJob *job;
    const TombWad *wad;
    ObCursor old; /* These are the file's chunks. */
    bool legacy;
    int32_t *textures; /* Each image has one. */
} Writer;

static void put_bone(ObBuffer *out, const TombBone *bone, size_t index) {
    Chunk old = chunk_reopen(out->job, bone->source.bytes, 0);
    if (chunk_is(&old, "W2Bone2")) {
        chunk_take_int(&old.body, "a bone");
        ob_take(&old.body, ob_take_i32(&old.body, "a bone"), 1, "a bone's name");
    }
    ObBuffer parts = {.job = out->job};
    wad2_put_point(&parts, "W2BoneTrans", bone->offset);
    chunk_put_number(&parts, "W2BoneMesh", (int64_t)index);
    const char *name = bone->name ? bone->name : "";
    size_t opened = chunk_open(out, "W2Bone2", NULL);
    chunk_put_int(out, bone->operation);
    ob_put_i32(out, (int32_t)strlen(name));
    ob_put_text(out, name);
    chunk_put_merged(out, old.body, parts.bytes, " W2Bone W2BoneName ");
    chunk_close(out, opened);
}

/* Returns which bone has each old mesh, if the bones can stay as they are. */
static int32_t *mesh_owners(const Writer *writer, const TombObject *object) {
    if (!object->before || !object->same_tree) {
        return NULL;
    }
    /* A mesh's chunk has more than eight bytes. */
    int32_t *owners = ob_scratch_indices(writer->job, object->source.bytes.count / 8);
    for (size_t i = 0; i < object->bones.count; i++) {
        const TombBone *bone = &object->bones.at[i];
        const TombBone *old = &object->before->bones.at[i];
        bool as_it_was = tomb_is_kept_as(bone->mesh.source, old->mesh.source);
        bool had_mesh = old->mesh_number != OB_NONE;
        if (bone->source.changed || (!had_mesh && bone->mesh.positions.count > 0)) {
            return NULL;
        }
        if (!had_mesh) {
            continue;
        }
        int32_t *owner = &owners[old->mesh_number];
        if (*owner != OB_NONE &&
            (!as_it_was ||
             !tomb_is_kept_as(object->bones.at[*owner].mesh.source, old->mesh.source))) {
            return NULL;
        }
        *owner = (int32_t)i;
    }
    return owners;
}

/* Writes the number that an old chunk has next with its old bytes, if it is still the same. */
static void put_number_over(ObBuffer *out, Chunk *old, int32_t number) {
    size_t start = old->body.offset;
    if (old->id.count > 0 && chunk_take_int(&old->body, "a number") == number) {
        ob_put(out, &old->body.bytes.at[start], old->body.offset - start);
    } else {
        chunk_put_int(out, (uint32_t)number);
    }
}

static void put_moveable(const Writer *writer, const TombObject *object, ObBuffer *out) {
    Chunk old = chunk_reopen(writer->job, object->source.bytes, 1);
    ObBuffer parts = {.job = writer->job};
    const int32_t *owners = mesh_owners(writer, object);
    const int32_t *owner = owners;
    Chunk chunk;
    for (ObCursor list = old.body; owners && chunk_next(&list, &chunk);) {
        if (chunk_is(&chunk, "W2Mesh")) {
            TombMesh unused = {.source = {chunk.whole, false}};
            wad2_put_mesh(&parts, *owner == OB_NONE ? &unused : &object->bones.at[*owner].mesh,
                          writer->textures);
            owner++;
        }
    }
    for (size_t i = 0; !owners && i < object->bones.count; i++) {
        wad2_put_mesh(&parts, &object->bones.at[i].mesh, writer->textures);
    }
    if (object->skin) {
        Chunk old_skin = chunk_find(old.body, "W2MovSkin");
        size_t skin = chunk_open(&parts, "W2MovSkin", &old_skin);
        ObBuffer mesh = {.job = writer->job};
        wad2_put_mesh(&mesh, object->skin, writer->textures);
        chunk_put_merged(&parts, old_skin.body, mesh.bytes, "");
        chunk_close(&parts, skin);
    }
    for (size_t i = 0; !owners && i < object->bones.count; i++) {
        put_bone(&parts, &object->bones.at[i], i);
    }
    for (size_t i = 0; i < object->animations.count; i++) {
        ObCulprit outer = ob_work_on(writer->job, object->animations.at[i].culprit);
        wad2_put_animation(&parts, &object->animations.at[i], writer->legacy);
        ob_work_on(writer->job, outer);
    }
    size_t opened = chunk_open(out, "W2Moveable", &old);
    Chunk head = chunk_reopen(writer->job, object->source.bytes, 0);
    put_number_over(out, &head, object->slot);
    bool lost_skin = object->before && object->before->skin;
    chunk_put_merged(out, old.body, parts.bytes, lost_skin ? " W2Ani W2MovSkin " : " W2Ani ");
    chunk_close(out, opened);
}

/* Writes those settings that differ from the old ones. Returns whether the lights are among them.
 */
static bool put_settings(ObBuffer *out, const TombStaticSettings *now,
                         const TombStaticSettings *old) {
    if (now->ambient_light != old->ambient_light && now->ambient_light != OB_NONE) {
        chunk_put_number(out, "W2StaticAmbientLight", now->ambient_light);
    }
    if (now->shatter != old->shatter && now->shatter != OB_NONE) {
        chunk_put(out, "W2StaticShatter", &(uint8_t){now->shatter != 0}, 1);
    }
    if (now->shatter_sound != old->shatter_sound) {
        chunk_put_number(out, "W2StaticShatterSound", now->shatter_sound);
    }
    bool differ = !OB_SAME(now->lights, old->lights);
    for (size_t i = 0; differ && i < now->lights.count; i++) {
        size_t opened = chunk_open(out, "W2StaticLight", NULL);
        wad2_put_point(out, "W2StaticLightPos", now->lights.at[i].position);
        chunk_put_real(out, "W2StaticLightR", now->lights.at[i].radius);
        chunk_put_real(out, "W2StaticLightI", now->lights.at[i].intensity);
        chunk_close(out, opened);
    }
    return differ;
}

static void put_static(const Writer *writer, const TombObject *object, ObBuffer *out) {
    const TombObject *before = object->before;
    Chunk old = chunk_reopen(writer->job, object->source.bytes, 2);
    ObBuffer parts = {.job = writer->job};
    const TombMesh *mesh = &object->bones.at[0].mesh;
    if (!before || before->bones.at[0].mesh.source.bytes.count > 0 || mesh->positions.count > 0) {
        wad2_put_mesh(&parts, mesh, writer->textures);
    }
    const TombStaticSettings none = {OB_NONE, OB_NONE, OB_NONE, {0}};
    bool has_lights = put_settings(&parts, &object->settings, before ? &before->settings : &none);
    if (!before || !ob_same_bytes(&before->visibility, &object->visibility, sizeof(TombBox))) {
        wad2_put_box(&parts, "W2StaticVB", object->visibility);
    }
    if (!before || !ob_same_bytes(&before->collision, &object->collision, sizeof(TombBox))) {
        wad2_put_box(&parts, "W2StaticCB", object->collision);
    }
    bool legacy = before ? chunk_is(&old, "W2Static") : writer->legacy;
    size_t opened = chunk_open(out, legacy ? "W2Static" : "W2Static2", &old);
    Chunk head = chunk_reopen(writer->job, object->source.bytes, 0);
    put_number_over(out, &head, object->slot);
    chunk_put_int(out, object->flags);
    if (legacy) {
        int32_t lighting = before ? chunk_take_int(&old.body, "a static's lighting") : OB_NONE;
        bool same = before && before->bones.at[0].mesh.shaded == mesh->shaded;
        chunk_put_int(out, same ? lighting : mesh->shaded);
    }
    chunk_put_merged(out, old.body, parts.bytes, has_lights ? " W2StaticLight " : "");
    chunk_close(out, opened);
}

static void put_list(const Writer *writer, ObBuffer *out, const char *id, const char *kind,
                     ObBytes items) {
    Chunk old = chunk_find(writer->old, id);
    if (old.id.count > 0 || items.count > 0) {
        size_t opened = chunk_open(out, id, &old);
        chunk_put_merged(out, old.body, items, kind);
        chunk_close(out, opened);
    }
}

static ObBytes blank_file(ObJob *job, int32_t game) {
    static const char *const lists[] = {"W2Textures", "W2Sprites", "W2SpriteSequences",
                                        "W2Moveables", "W2Statics"};
    ObBuffer out = {.job = job};
    chunk_put_number(&out, "W2SuggestedGameVersion", game);
    chunk_put_number(&out, "W2SoundSystem", 1);
    for (size_t i = 0; i < OB_COUNT(lists); i++) {
        chunk_close(&out, chunk_open(&out, lists[i], NULL));
    }
    ob_put_u8(&out, 0);
    return out.bytes;
}

static ObBytes with_header(ObJob *job, const TombWad *wad, ObBytes body) {
    bool compressed = wad->file.bytes.count > 0 && ob_load_u32(&wad->file.bytes.at[4]) != 0;
    /* Another compressor would not give the same stream. */
    if (compressed && OB_SAME(body, wad->body)) {
        return wad->file.bytes;
    }
    ObBuffer out = {.job = job};
    ob_put_text(&out, "WAD2");
    ob_put_i32(&out, compressed ? (int32_t)WAD2_COMPRESSED : 0);
    if (compressed) {
        body = ob_deflate(job, body);
        ob_put_i32(&out, (int32_t)body.count);
    }
    ob_put(&out, body.at, body.count);
    return out.bytes;
}

ObBytes wad2_write(ObJob *job, const TombWad *wad) {
    ObCursor old = {job, wad->body.count > 0 ? wad->body : blank_file(job, wad->game), 0};
    Writer writer = {job, wad, old, chunk_find(old, "W2SoundSystem").id.count == 0,
                     ob_scratch_indices(job, wad->images.count)};
    ObBuffer lists = {.job = job};
    put_list(&writer, &lists, "W2Textures", " W2Txt ",
             wad2_texture_chunks(job, wad, old, writer.textures));
    ObBuffer objects[] = {{.job = job}, {.job = job}};
    for (const TombObject *each = wad->objects.at; each < wad->objects.at + wad->objects.count;
         each++) {
        (each->is_static ? put_static : put_moveable)(&writer, each, &objects[each->is_static]);
    }
    put_list(&writer, &lists, "W2Moveables", " W2Moveable ", objects[0].bytes);
    put_list(&writer, &lists, "W2Statics", " W2Static ", objects[1].bytes);
    wad2_put_contents(&lists, wad, writer.textures);
    ObBuffer body = {.job = job};
    chunk_put_merged(&body, old, lists.bytes, "");
    ob_put_u8(&body, 0);
    for (Chunk chunk; chunk_next(&old, &chunk);) {
    }
    ObBytes trailer = ob_take_rest(&old);
    ob_put(&body, trailer.at, trailer.count);
    return with_header(job, wad, body.bytes);
}
