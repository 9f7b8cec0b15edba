/* Reads and writes a .wad's meshes. */
#include <stdlib.h>

#include "base/vectors.h"
#include "formats/tomb/pages.h"

enum { ADDITIVE_BIT = 1, SHINE_BIT = 2, SHINE_SHIFT = 2, SHINIEST = 31, SPHERE_BYTES = 10 };

static int32_t take_short(ObCursor *cursor, const char *what) {
    return ob_load_i16(ob_take(cursor, 1, 2, what).at);
}

static ObFloats take_vectors(ObCursor *cursor, int64_t count, const char *what) {
    ObBytes bytes = ob_take(cursor, count, 6, what);
    ObFloats floats;
    OB_NEW(cursor->job, floats, bytes.count / 2);
    for (size_t i = 0; i < floats.count; i++) {
        floats.at[i] = ob_load_i16(&bytes.at[2 * i]);
    }
    return floats;
}

static void read_lighting(ObCursor *cursor, TombMesh *mesh) {
    int32_t count = take_short(cursor, "the number of normals");
    if (count > 0) {
        mesh->normals = take_vectors(cursor, count, "normals");
    } else {
        ObBytes shades = ob_take(cursor, -count, 2, "shades");
        OB_NEW(cursor->job, mesh->colours, 3 * (size_t)-count);
        for (size_t i = 0; i < mesh->colours.count; i++) {
            mesh->colours.at[i] = 1 - (float)ob_load_i16(&shades.at[i / 3 * 2]) / TOMB_DARKEST;
        }
    }
    if (3 * (size_t)abs(count) != mesh->positions.count) {
        mesh->normals = mesh->colours = (ObFloats){0};
    }
    mesh->shaded = mesh->colours.count > 0;
}

static void map_face(const TombWad *wad, uint16_t word, TombFace *face) {
    bool mirrored = word & WAD_MIRRORED;
    size_t index = face->count == 4 ? (size_t)abs((int16_t)word) : word % WAD_TRIANGLE_SAMPLES;
    WadSample sample = {0};
    face->image = OB_NONE;
    if (index < wad->sections[WAD_SAMPLES].count / sizeof sample) {
        memcpy(&sample, &wad->sections[WAD_SAMPLES].at[index * sizeof sample], sizeof sample);
        face->image = sample.page < wad->images.count ? sample.page : OB_NONE;
    }
    for (int32_t i = 0; i < face->count; i++) {
        int32_t corner = wad_sample_corner(i, face->count, word >> WAD_CORNER_SHIFT & 3, mirrored);
        face->uvs[i][0] = (float)(sample.x + (corner == 1 || corner == 2 ? sample.last_x + 1 : 0));
        face->uvs[i][1] = (float)(sample.y + (corner >= 2 ? sample.last_y + 1 : 0));
    }
}

void wad_load_effects(uint8_t bits, TombFace *face) {
    face->blend = bits & ADDITIVE_BIT ? TOMB_ADDITIVE : face->blend;
    face->shine = bits >> SHINE_SHIFT & SHINIEST;
}

/* Reads a face, and returns its number of corners. */
static int32_t read_face(ObCursor *cursor, const TombWad *wad, TombMesh *mesh) {
    size_t start = cursor->offset;
    int32_t shape = take_short(cursor, "a face");
    if (shape != WAD_TRIANGLE && shape != WAD_QUAD) {
        ob_fail(cursor->job, OB_DAMAGED,
                "byte %zu: expected a face's shape, 8 or 9, not %d; it is damaged", start, shape);
    }
    TombFace face = {.count = shape == WAD_QUAD ? 4 : 3};
    const uint8_t *words = ob_take(cursor, face.count + 2, 2, "a face").at;
    face.source.bytes = (ObBytes){&cursor->bytes.at[start], cursor->offset - start};
    for (size_t i = 0; i < (size_t)face.count; i++) {
        face.vertices[i] = ob_load_u16(&words[2 * i]);
    }
    map_face(wad, ob_load_u16(&words[2 * (size_t)face.count]), &face);
    wad_load_effects(words[2 * (size_t)face.count + 2], &face);
    tomb_add_face(cursor->job, mesh, face, start);
    return face.count;
}

ObCursor wad_cursor_at_mesh(ObJob *job, const TombWad *wad, uint32_t offset) {
    ObBytes section = wad->sections[WAD_MESHES];
    size_t first = (size_t)(section.at - wad->file.bytes.at);
    ObCursor cursor = {job, {wad->file.bytes.at, first + section.count}, 0};
    ob_seek(&cursor, (int64_t)first + offset, "a mesh");
    return cursor;
}

TombMesh wad_take_vertices(ObCursor *cursor) {
    TombMesh mesh = {0};
    const uint8_t *sphere = ob_take(cursor, 1, SPHERE_BYTES, "a mesh").at;
    for (size_t axis = 0; axis < 3; axis++) {
        mesh.centre[axis] = ob_load_i16(&sphere[2 * axis]);
    }
    mesh.radius = ob_load_i16(&sphere[6]);
    mesh.positions = take_vectors(cursor, (uint16_t)take_short(cursor, "a mesh"), "vertices");
    read_lighting(cursor, &mesh);
    return mesh;
}

TombMesh wad_read_mesh(ObJob *job, const TombWad *wad, uint32_t offset, const void *context) {
    (void)context;
    ObCursor cursor = wad_cursor_at_mesh(job, wad, offset);
    size_t start = cursor.offset;
    TombMesh mesh = wad_take_vertices(&cursor);
    size_t quads = 0;
    for (size_t left = (uint16_t)take_short(&cursor, "the number of faces"); left > 0; left--) {
        quads += read_face(&cursor, wad, &mesh) == 4;
    }
    size_t end = OB_MIN(cursor.offset + 2 * (quads % 2), cursor.bytes.count);
    mesh.source.bytes = (ObBytes){&cursor.bytes.at[start], end - start};
    tomb_report_untextured(job, &mesh, start);
    return mesh;
}

static void put_short(ObBuffer *out, double value, const char *what, const char *name) {
    ob_put_u16(out, (uint16_t)wad_short(out->job, value, what, name));
}

static void put_lighting(ObBuffer *out, const TombMesh *mesh, const char *name) {
    size_t count = (mesh->shaded ? mesh->colours : mesh->normals).count / 3;
    put_short(out, mesh->shaded ? -(double)count : (double)count, "the number of vertices", name);
    bool tinted = false;
    for (size_t i = 0; i < mesh->colours.count; i += 3) {
        float *colour = &mesh->colours.at[i];
        float grey = (colour[0] + colour[1] + colour[2]) / 3;
        tinted |=
            glm_vec3_max(colour) - glm_vec3_min(colour) > 0.01F || (!mesh->shaded && grey < 0.99F);
        if (mesh->shaded) {
            ob_put_u16(out,
                       (uint16_t)tomb_round((1.0 - grey) * TOMB_DARKEST, INT16_MIN, INT16_MAX));
        }
    }
    for (size_t i = 0; !mesh->shaded && i < mesh->normals.count; i += 3) {
        float *normal = &mesh->normals.at[i];
        /* A .wad2's may be of unit length. */
        float factor = glm_vec3_norm(normal) < 2 ? TOMB_NORMAL_LENGTH : 1;
        for (size_t axis = 0; axis < 3; axis++) {
            ob_put_u16(out, (uint16_t)tomb_round(normal[axis] * factor, INT16_MIN, INT16_MAX));
        }
    }
    if (tinted) {
        ob_warn_on(out->job, "vertex-colours-lost", OB_CULPRIT(MESH, name),
                   "%s: a .wad holds normals or grey shades, so vertex colours are lost", name);
    }
}

static void put_face(ObBuffer *out, TombFace face, WadPages *pages, const char *name,
                     size_t index) {
    const uint8_t *old = face.source.bytes.count > 0
                             ? &face.source.bytes.at[face.source.bytes.count - 4]
                             : (const uint8_t[4]){0};
    uint16_t word = face.source.bytes.count > 0 && !face.remapped
                        ? ob_load_u16(old)
                        : wad_texture_word(pages, &face, name, index);
    int32_t shine = OB_MIN(OB_MAX(face.shine, 0), SHINIEST);
    int32_t attributes = shine == (old[2] >> SHINE_SHIFT & SHINIEST)
                             ? old[2] & ~ADDITIVE_BIT
                             : shine << SHINE_SHIFT | (shine > 0 ? SHINE_BIT : 0);
    ob_put_u16(out, face.count == 4 ? WAD_QUAD : WAD_TRIANGLE);
    for (int32_t i = 0; i < face.count; i++) {
        ob_put_u16(out, (uint16_t)face.vertices[i]);
    }
    ob_put_u16(out, word);
    ob_put_u8(out, (uint8_t)(attributes | (face.blend == TOMB_ADDITIVE)));
    ob_put_u8(out, old[3]);
}

static TombFace back_of(const TombFace *face) {
    TombFace back = *face;
    back.remapped = true;
    for (int32_t i = 0; i < face->count; i++) {
        back.vertices[i] = face->vertices[tomb_other_winding(i, face->count)];
        memcpy(back.uvs[i], face->uvs[tomb_other_winding(i, face->count)], sizeof back.uvs[i]);
    }
    return back;
}

static void put_faces(ObBuffer *out, const TombMesh *mesh, WadPages *pages, const char *name) {
    size_t backs = 0;
    size_t quads = 0;
    bool blends = false;
    for (const TombFace *face = mesh->faces.at; face < mesh->faces.at + mesh->faces.count; face++) {
        backs += face->two_sided;
        quads += face->count == 4 && !face->two_sided;
        blends = blends || (face->blend != TOMB_OPAQUE && face->blend != TOMB_ADDITIVE);
    }
    put_short(out, (double)(mesh->faces.count + backs), "the number of faces", name);
    for (size_t i = 0; i < mesh->faces.count; i++) {
        put_face(out, mesh->faces.at[i], pages, name, i);
        if (mesh->faces.at[i].two_sided) {
            put_face(out, back_of(&mesh->faces.at[i]), pages, name, i);
        }
    }
    ob_extend(out, 2 * (quads % 2));
    if (backs > 0) {
        ob_note(out->job, "faces-doubled", OB_CULPRIT(MESH, name),
                "%s: a .wad's faces have one side, so %zu are written twice", name, backs);
    }
    if (blends) {
        ob_warn_on(out->job, "blend-modes-lost", OB_CULPRIT(MESH, name),
                   "%s: a .wad's faces are opaque or additive; other blend modes are lost", name);
    }
}

ObBytes wad_write_mesh(ObJob *job, const TombMesh *mesh, WadPages *pages, const char *name) {
    if (tomb_is_kept(mesh->source)) {
        return mesh->source.bytes;
    }
    ObCulprit outer = ob_work_on(job, mesh->culprit);
    ObBuffer out = {.job = job};
    for (size_t axis = 0; axis < 3; axis++) {
        put_short(&out, mesh->centre[axis], "the centre", name);
    }
    ob_put_u16(&out, (uint16_t)tomb_round(mesh->radius, INT16_MIN, INT16_MAX));
    ob_put_u16(&out, mesh->source.bytes.count > 0 ? ob_load_u16(&mesh->source.bytes.at[8]) : 1);
    size_t count = mesh->positions.count / 3;
    put_short(&out, (double)count, "the number of vertices", name);
    for (size_t i = 0; i < mesh->positions.count; i++) {
        put_short(&out, mesh->positions.at[i], "a vertex's coordinate", name);
    }
    put_lighting(&out, mesh, name);
    put_faces(&out, mesh, pages, name);
    ob_work_on(job, outer);
    return out.bytes;
}
