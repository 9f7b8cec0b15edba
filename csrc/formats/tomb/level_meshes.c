#include "formats/tomb/level_meshes.h"

#include "formats/tomb/level_patches.h"

enum { TWO_SIDED = 0x8000 };

typedef struct {
    const LevelLooks *looks;
    LevelPatches *patches;
} Context;

static void read_faces(ObCursor *cursor, const Context *context, int32_t corners, bool is_coloured,
                       TombMesh *mesh) {
    bool has_effects = context->looks->game >= TOMB_TR4;
    size_t size = 2 * ((size_t)corners + 1 + has_effects);
    ObBytes faces = ob_take(cursor, ob_load_u16(ob_take(cursor, 1, 2, "faces").at), size, "faces");
    for (size_t at = 0; at < faces.count; at += size) {
        TombFace face = {.count = corners};
        uint16_t words[6];
        WAD_LOAD(words, ((ObBytes){&faces.at[at], size}));
        for (int32_t i = 0; i < corners; i++) {
            face.vertices[i] = words[i];
        }
        if (is_coloured) {
            level_colour_face(context->patches, words[corners], &face);
        } else {
            face.two_sided = words[corners] & TWO_SIDED;
            level_texture_face(context->patches, words[corners] % TWO_SIDED, &face);
        }
        wad_load_effects((uint8_t)words[corners + 1], &face);
        tomb_add_face(cursor->job, mesh, face, cursor->offset - faces.count + at);
    }
}

static TombMesh read_mesh(ObJob *job, const TombWad *wad, uint32_t offset, const void *data) {
    const Context *context = data;
    ObCursor cursor = wad_cursor_at_mesh(job, wad, offset);
    size_t start = cursor.offset;
    TombMesh mesh = wad_take_vertices(&cursor);
    for (int kind = 0; kind < (context->looks->game < TOMB_TR4 ? 4 : 2); kind++) {
        read_faces(&cursor, context, 4 - kind % 2, kind >= 2, &mesh);
    }
    tomb_report_untextured(job, &mesh, start);
    mesh.is_placeholder = offset == 0;
    return mesh;
}

/* The compiler writes a pointer of 0 where a moveable has no mesh, but that also leads to the
 * level's first mesh. So it is meant in a static, as the root of a figure that has all its other
 * meshes, and in the first moveable if that has no others. */
static void settle_placeholders(TombObject *object, bool is_first) {
    bool is_meant = object->bones.count > 1 || is_first || object->is_static;
    for (size_t i = 1; i < object->bones.count; i++) {
        is_meant &= !object->bones.at[i].mesh.is_placeholder;
    }
    if (is_meant && object->bones.count > 0) {
        object->bones.at[0].mesh.is_placeholder = false;
    }
}

void level_read_objects(ObJob *job, TombWad *wad, const LevelLooks *looks, WadDialect dialect) {
    Context context = {looks, level_begin_patches(job, looks)};
    dialect.read_mesh = read_mesh;
    dialect.context = &context;
    wad_read_objects(job, wad, &dialect);
    for (size_t i = 0; i < wad->objects.count; i++) {
        settle_placeholders(&wad->objects.at[i], i == 0);
    }
    level_finish_patches(context.patches, wad);
}
