/* Reads and writes a .wad2's meshes. */
#include "base/text.h"
#include "formats/tomb/wad2.h"

void wad2_take_point(ObCursor *cursor, float *point) {
    chunk_take_floats(cursor, point, 3, "a vector");
    tomb_flip_point(point);
}

void wad2_put_point(ObBuffer *out, const char *id, const float *point) {
    for (size_t axis = 0; axis < 3; axis++) {
        tomb_in_reach(out->job, point[axis]);
    }
    chunk_put(out, id, (float[]){point[0], 0 - point[1], point[2]}, 3 * sizeof(float));
}

TombBox wad2_read_box(ObCursor list) {
    TombBox box = {0};
    for (Chunk chunk; chunk_next(&list, &chunk);) {
        if (chunk_is(&chunk, "W2BBMin") || chunk_is(&chunk, "W2BBMax")) {
            wad2_take_point(&chunk.body, chunk_is(&chunk, "W2BBMin") ? box.low : box.high);
        }
    }
    return box;
}

void wad2_put_box(ObBuffer *out, const char *id, TombBox box) {
    size_t opened = chunk_open(out, id, NULL);
    wad2_put_point(out, "W2BBMin", box.low);
    wad2_put_point(out, "W2BBMax", box.high);
    chunk_close(out, opened);
}

static ObFloats read_vectors(ObCursor list) {
    ObFloats floats = {0};
    for (Chunk chunk; chunk_next(&list, &chunk);) {
        float vector[3];
        if (chunk_is(&chunk, "W2Pos") || chunk_is(&chunk, "W2N")) {
            wad2_take_point(&chunk.body, vector);
        } else if (chunk_is(&chunk, "W2VxCol")) {
            chunk_take_floats(&chunk.body, vector, 3, "a colour");
        } else if (chunk_is(&chunk, "W2Shd")) {
            vector[0] = vector[1] = vector[2] =
                1 - (float)chunk_take_int(&chunk.body, "a shade") / TOMB_DARKEST;
        } else {
            continue;
        }
        for (size_t axis = 0; axis < 3; axis++) {
            OB_PUSH(list.job, floats, vector[axis]);
        }
    }
    return floats;
}

static bool has_area(const Chunk *face) {
    return chunk_is(face, "W2Tr2") || chunk_is(face, "W2Uq2");
}

static void read_faces(const TombWad *wad, ObCursor list, TombMesh *mesh) {
    for (Chunk chunk; chunk_next(&list, &chunk);) {
        bool quad = chunk_is(&chunk, "W2Uq") || chunk_is(&chunk, "W2Uq2");
        if (!quad && !chunk_is(&chunk, "W2Tr") && !chunk_is(&chunk, "W2Tr2")) {
            continue;
        }
        ObCursor *body = &chunk.body;
        size_t start = body->offset;
        TombFace face = {.count = quad ? 4 : 3, .source = {chunk.whole, false}};
        for (int32_t i = 0; i < face.count; i++) {
            face.vertices[i] = chunk_take_int(body, "a face");
        }
        face.shine = chunk_take_int(body, "a face");
        face.image = chunk_take_int(body, "a face");
        face.image = ob_in_range(face.image, wad->images.count) ? face.image : OB_NONE;
        for (size_t i = 0; has_area(&chunk) && i < 2; i++) {
            chunk_take_floats(body, face.area[i], 2, "a face");
        }
        for (int32_t i = 0; i < face.count; i++) {
            chunk_take_floats(body, face.uvs[i], 2, "a face's UVs");
        }
        face.blend = chunk_take_int(body, "a face");
        face.two_sided = chunk_take_bool(body, "a face");
        tomb_add_face(list.job, mesh, face, start);
    }
}

static void read_sphere(ObCursor list, TombMesh *mesh) {
    for (Chunk chunk; chunk_next(&list, &chunk);) {
        if (chunk_is(&chunk, "W2SphC")) {
            wad2_take_point(&chunk.body, mesh->centre);
        } else if (chunk_is(&chunk, "W2SphR")) {
            mesh->radius = chunk_take_real(&chunk.body, "a radius");
        }
    }
}

static void read_weights(ObCursor list, TombMesh *mesh) {
    for (Chunk chunk; chunk_next(&list, &chunk);) {
        for (size_t i = 0; chunk_is(&chunk, "W2VrtWght") && i < TOMB_WEIGHTS; i++) {
            TombWeight weight = {.bone = ob_take_i32(&chunk.body, "a vertex's bone")};
            chunk_take_floats(&chunk.body, &weight.weight, 1, "a vertex's weight");
            OB_PUSH(list.job, mesh->weights, weight);
        }
    }
}

static void read_effects(ObCursor list, TombMesh *mesh) {
    for (Chunk chunk; chunk_next(&list, &chunk);) {
        for (size_t i = 0; chunk_is(&chunk, "W2VxAttr") && i < 2; i++) {
            int32_t strength = chunk_take_int(&chunk.body, "a vertex's glow and move");
            OB_PUSH(list.job, mesh->effects, strength);
        }
    }
}

TombMesh wad2_read_mesh(TombWad *wad, Chunk chunk) {
    TombMesh mesh = {.source = {chunk.whole, false}};
    int32_t lighting = OB_NONE;
    Chunk part;
    for (ObCursor list = chunk.body; chunk_next(&list, &part);) {
        if (chunk_is(&part, "W2MeshName")) {
            mesh.name = chunk_take_text(&part.body);
        } else if (chunk_is(&part, "W2MeshSphere")) {
            read_sphere(part.body, &mesh);
        } else if (chunk_is(&part, "W2VrtPos")) {
            mesh.positions = read_vectors(part.body);
        } else if (chunk_is(&part, "W2VrtNorm")) {
            mesh.normals = read_vectors(part.body);
        } else if (chunk_is(&part, "W2VrtShd")) {
            mesh.colours = read_vectors(part.body);
        } else if (chunk_is(&part, "W2VrtWghts")) {
            read_weights(part.body, &mesh);
        } else if (chunk_is(&part, "W2VrtAttr")) {
            read_effects(part.body, &mesh);
        } else if (chunk_is(&part, "W2MeshVisible")) {
            mesh.hidden = chunk_take_bool(&part.body, "whether a mesh is hidden");
        } else if (chunk_is(&part, "W2MeshLightType")) {
            lighting = chunk_take_int(&part.body, "the kind of lighting");
        } else {
            wad2_note_chunk(wad, &part, " W2Index W2BBox W2Polys ");
        }
    }
    mesh.normals.count = mesh.normals.count == mesh.positions.count ? mesh.normals.count : 0;
    mesh.colours.count = mesh.colours.count == mesh.positions.count ? mesh.colours.count : 0;
    size_t count = mesh.positions.count / 3;
    mesh.effects.count = mesh.effects.count == 2 * count ? mesh.effects.count : 0;
    mesh.weights.count = mesh.weights.count == TOMB_WEIGHTS * count ? mesh.weights.count : 0;
    mesh.shaded =
        lighting == OB_NONE ? mesh.colours.count > 0 && mesh.normals.count == 0 : lighting == 1;
    read_faces(wad, chunk_find(chunk.body, "W2Polys").body, &mesh);
    tomb_report_untextured(chunk.body.job, &mesh, chunk.body.offset);
    return mesh;
}

static void put_vectors(ObBuffer *out, const char *list, const char *id, ObFloats floats) {
    size_t opened = chunk_open(out, list, NULL);
    for (size_t i = 0; i < floats.count; i += 3) {
        if (strcmp(id, "W2VxCol") == 0) {
            chunk_put(out, id, &floats.at[i], 3 * sizeof(float));
        } else {
            wad2_put_point(out, id, &floats.at[i]);
        }
    }
    chunk_close(out, opened);
}

/* Older editors warn of this list and the next, so neither is written empty. */
static void put_weights(ObBuffer *out, const TombMesh *mesh) {
    if (mesh->weights.count == 0) {
        return;
    }
    size_t list = chunk_open(out, "W2VrtWghts", NULL);
    for (size_t i = 0; i < mesh->weights.count; i += TOMB_WEIGHTS) {
        size_t item = chunk_open(out, "W2VrtWght", NULL);
        ob_put(out, &mesh->weights.at[i], TOMB_WEIGHTS * sizeof(TombWeight));
        chunk_close(out, item);
    }
    chunk_close(out, list);
}

static void put_effects(ObBuffer *out, const TombMesh *mesh) {
    if (mesh->effects.count == 0) {
        return;
    }
    size_t list = chunk_open(out, "W2VrtAttr", NULL);
    for (size_t i = 0; i < mesh->effects.count; i += 2) {
        size_t item = chunk_open(out, "W2VxAttr", NULL);
        chunk_put_int(out, mesh->effects.at[i]);
        chunk_put_int(out, mesh->effects.at[i + 1]);
        chunk_close(out, item);
    }
    chunk_close(out, list);
}

static void put_face(ObBuffer *out, const TombFace *face, const int32_t *textures) {
    if (tomb_put_if_kept(out, face->source)) {
        return;
    }
    Chunk old = chunk_reopen(out->job, face->source.bytes, 0);
    bool with_area = has_area(&old) || face->area[1][0] != 0 || face->area[1][1] != 0;
    static const char *const ids[2][2] = {{"W2Tr", "W2Tr2"}, {"W2Uq", "W2Uq2"}};
    size_t opened = chunk_open(out, ids[face->count == 4][with_area], NULL);
    for (int32_t i = 0; i < face->count; i++) {
        chunk_put_int(out, face->vertices[i]);
    }
    chunk_put_int(out, face->shine);
    chunk_put_int(out, face->image == OB_NONE ? OB_NONE : textures[face->image]);
    ob_put(out, face->area, with_area ? sizeof face->area : 0);
    ob_put(out, face->uvs, (size_t)face->count * sizeof face->uvs[0]);
    chunk_put_int(out, face->blend);
    ob_put_u8(out, face->two_sided);
    chunk_close(out, opened);
}

void wad2_put_mesh(ObBuffer *out, const TombMesh *mesh, const int32_t *textures) {
    if (tomb_put_if_kept(out, mesh->source)) {
        return;
    }
    ObCulprit outer = ob_work_on(out->job, mesh->culprit);
    Chunk old = chunk_reopen(out->job, mesh->source.bytes, 0);
    ObBuffer parts = {.job = out->job};
    if (mesh->name) {
        chunk_put_text(&parts, "W2MeshName", mesh->name);
    }
    size_t opened = chunk_open(&parts, "W2MeshSphere", NULL);
    wad2_put_point(&parts, "W2SphC", mesh->centre);
    chunk_put_real(&parts, "W2SphR", mesh->radius);
    chunk_close(&parts, opened);
    /* Unlike the others, this box has its lowest Y first. */
    TombBox box = tomb_box_around(mesh->positions);
    wad2_put_box(
        &parts, "W2BBox",
        (TombBox){{box.low[0], box.high[1], box.low[2]}, {box.high[0], box.low[1], box.high[2]}});
    put_vectors(&parts, "W2VrtPos", "W2Pos", mesh->positions);
    put_vectors(&parts, "W2VrtNorm", "W2N", mesh->normals);
    put_vectors(&parts, "W2VrtShd", "W2VxCol", mesh->colours);
    put_weights(&parts, mesh);
    put_effects(&parts, mesh);
    chunk_put_number(&parts, "W2MeshLightType", mesh->shaded);
    if (mesh->hidden || chunk_find(old.body, "W2MeshVisible").id.count > 0) {
        chunk_put(&parts, "W2MeshVisible", &(uint8_t){mesh->hidden}, 1);
    }
    ObBuffer faces = {.job = out->job};
    for (size_t i = 0; i < mesh->faces.count; i++) {
        put_face(&faces, &mesh->faces.at[i], textures);
    }
    opened = chunk_open(&parts, "W2Polys", NULL);
    chunk_put_merged(&parts, chunk_find(old.body, "W2Polys").body, faces.bytes, " W2Tr ");
    chunk_close(&parts, opened);
    opened = chunk_open(out, "W2Mesh", &old);
    chunk_put_merged(out, old.body, parts.bytes, " W2VrtWghts W2VrtAttr ");
    chunk_close(out, opened);
    ob_work_on(out->job, outer);
}
