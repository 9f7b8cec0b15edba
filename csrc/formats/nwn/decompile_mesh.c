#include <math.h>

#include "base/cursor.h"
#include "formats/nwn/binary.h"

/* The triangles are those that the game draws. They may use copies of the faces' vertices, and go
 * on with those of other meshes that were merged into this one. A walkmesh is its faces. */
static void add_faces(ObJob *job, NwnBlock *node, const NwnStreams *streams) {
    ObBytes faces = streams->of[NWN_S_FACES];
    ObBytes indices = node->type == NWN_AABB ? (ObBytes){0} : streams->indices;
    NwnFace face;
    size_t count =
        indices.count > 0 ? indices.count / sizeof face.vertices : faces.count / sizeof face;
    NwnStatement statement = nwn_rows(job, &nwn_keywords[NWN_FACES], count);
    for (size_t i = 0; i < count; i++) {
        face = (NwnFace){0};
        if (i < faces.count / sizeof face) {
            memcpy(&face, faces.at + i * sizeof face, sizeof face);
        }
        if (indices.count > 0) {
            memcpy(face.vertices, indices.at + i * sizeof face.vertices, sizeof face.vertices);
        }
        double *row = &statement.numbers.at[NWN_FACE_WIDTH * i];
        for (size_t corner = 0; corner < 3; corner++) {
            row[corner] = row[NWN_FACE_TEXELS + corner] = face.vertices[corner];
        }
        /* Vertices are split wherever normals differ, so one smoothing group shades alike. */
        row[NWN_FACE_SMOOTHING] = 1;
        row[NWN_FACE_SURFACE] = face.surface;
    }
    if (count > 0) {
        nwn_add_stored(job, node, statement);
    }
}

static void add_colours(ObJob *job, NwnBlock *node, ObBytes colours) {
    NwnStatement statement = nwn_rows(job, &nwn_keywords[NWN_COLORS], colours.count / 4);
    for (size_t i = 0; i < statement.numbers.count; i++) {
        uint8_t level = colours.at[i / 3 * 4 + i % 3];
        statement.numbers.at[i] = (float)level / 255;
    }
    if (colours.count > 0) {
        nwn_add_stored(job, node, statement);
    }
}

static void add_tangents(const NwnSections *file, NwnBlock *node, const NwnStreams *streams) {
    if (streams->of[NWN_S_TANGENTS].count > 0 && streams->of[NWN_S_SIGNS].count > 0) {
        nwn_add_floats(file, node, &nwn_keywords[NWN_TANGENTS], streams->of[NWN_S_TANGENTS], 3);
        double *rows = nwn_get(node, NWN_TANGENTS)->numbers.at;
        for (size_t i = 0; i < streams->vertex_count; i++) {
            rows[4 * i + 3] = ob_load_f32(streams->of[NWN_S_SIGNS].at + 4 * i) < 0 ? -1 : 1;
        }
    }
}

/* The file has each vertex's sets together, and text each set's vertices. */
static void add_sets(const NwnSections *file, NwnBlock *node, NwnName name, ObBytes floats,
                     size_t width, size_t vertex_count) {
    nwn_add_floats(file, node, &nwn_keywords[name], floats, width);
    ObDoubles rows = nwn_get(node, name)->numbers;
    const double *stored = ob_clone(file->job, rows.at, rows.count, sizeof *stored);
    for (size_t i = 0, sets = rows.count / 3 / OB_MAX(vertex_count, 1); i < rows.count / 3; i++) {
        memcpy(&rows.at[3 * i], &stored[3 * (i % vertex_count * sets + i / vertex_count)],
               3 * sizeof *stored);
    }
}

void nwn_decompile_mesh(const NwnSections *file, NwnBlock *node) {
    NwnStreams streams = nwn_streams(file, file->model.at + node->at, node->type);
    nwn_add_floats(file, node, &nwn_keywords[NWN_VERTS], streams.of[NWN_S_POSITIONS], 3);
    add_faces(file->job, node, &streams);
    for (size_t set = 0; set < NWN_UV_SETS; set++) {
        nwn_add_floats(file, node, &nwn_keywords[NWN_TVERTS + set], streams.of[NWN_S_UVS + set], 2);
    }
    nwn_add_floats(file, node, &nwn_keywords[NWN_NORMALS], streams.of[NWN_S_NORMALS], 3);
    add_colours(file->job, node, streams.of[NWN_S_COLOURS]);
    add_tangents(file, node, &streams);
    nwn_add_floats(file, node, &nwn_keywords[NWN_CONSTRAINTS], streams.of[NWN_S_CONSTRAINTS], 1);
    if (streams.vertex_count > 0) {
        add_sets(file, node, NWN_ANIMVERTS, streams.of[NWN_S_ANIMVERTS], 3, streams.vertex_count);
        add_sets(file, node, NWN_ANIMTVERTS, streams.of[NWN_S_ANIMTVERTS], 2, streams.vertex_count);
    }
}

void nwn_decompile_skin(const NwnSections *file, NwnBlock *node, NwnBlocks nodes) {
    ObJob *job = file->job;
    NwnStreams streams = nwn_streams(file, file->model.at + node->at, NWN_SKIN);
    ObBytes table = streams.of[NWN_S_SLOT_TABLE];
    if (streams.of[NWN_S_WEIGHTS].count == 0 || streams.of[NWN_S_SLOTS].count == 0) {
        return;
    }
    node->has_nameless_weights = nodes.count == 0 || table.count != 2 * nodes.count;
    if (node->has_nameless_weights) {
        return;
    }
    int32_t *node_in = ob_scratch_indices(job, nodes.count);
    for (size_t i = 0; i < nodes.count; i++) {
        int16_t slot = ob_load_i16(table.at + 2 * i);
        if (ob_in_range(slot, nodes.count)) {
            node_in[slot] = (int32_t)i;
        }
    }
    NwnStatement weights = nwn_rows(job, &nwn_keywords[NWN_WEIGHTS], streams.vertex_count);
    OB_NEW(job, weights.words, weights.numbers.count);
    for (size_t i = 0; i < weights.numbers.count; i++) {
        int16_t slot = ob_load_i16(streams.of[NWN_S_SLOTS].at + 2 * i);
        float weight = ob_load_f32(streams.of[NWN_S_WEIGHTS].at + 4 * i);
        bool used = ob_in_range(slot, nodes.count) && node_in[slot] != OB_NONE &&
                    isfinite(weight) && weight != 0;
        weights.words.at[i] = used ? nodes.at[node_in[slot]]->name : "";
        weights.numbers.at[i] = used ? weight : 0;
    }
    nwn_add_stored(job, node, weights);
}
