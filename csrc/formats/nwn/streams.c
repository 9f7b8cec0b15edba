/* Builds a compiled mesh's streams from its statements. */
#include "base/vectors.h"
#include "formats/nwn/joining.h"
#include "formats/nwn/layout.h"
#include "formats/nwn/normals.h"
#include "mesh/picking.h"

static ObInts corners_of_faces(ObJob *job, ObInts corners, ObInts kept) {
    ObInts picked;
    OB_NEW(job, picked, 3 * kept.count);
    for (size_t i = 0; i < picked.count; i++) {
        picked.at[i] = corners.at[3 * (size_t)kept.at[i / 3] + i % 3];
    }
    return picked;
}

/* Faces are neighbours by the numbers of their vertices in the text. A mesh that is no text and has
 * its own normals was cut up to hold them, so there the positions count. */
static ObBytes face_records(ObJob *job, const NwnBlock *node, const NwnFaces *faces, ObInts kept,
                            ObInts vertices) {
    ObInts corners = corners_of_faces(job, faces->corners, kept);
    bool is_cut = nwn_get(node, NWN_FACES)->text.count == 0 && nwn_get(node, NWN_NORMALS)->keyword;
    const int32_t *neighbours = nwn_neighbours(
        job, is_cut ? nwn_corners_by_position(job, faces->positions, corners) : corners);
    OB_ARRAY(NwnFace) records;
    OB_NEW(job, records, kept.count);
    for (size_t i = 0; i < records.count; i++) {
        nwn_face_plane(faces->positions, &corners.at[3 * i], records.at[i].plane);
        records.at[i].surface = (uint32_t)faces->surfaces.at[kept.at[i]];
        for (size_t corner = 0; corner < 3; corner++) {
            int32_t neighbour = neighbours[3 * i + corner];
            records.at[i].neighbours[corner] =
                (int16_t)(neighbour > INT16_MAX ? OB_NONE : neighbour);
            records.at[i].vertices[corner] = (uint16_t)vertices.at[3 * (size_t)kept.at[i] + corner];
        }
    }
    return NWN_BYTES_OF(records);
}

static ObBytes index_list(ObJob *job, ObInts corners) {
    OB_ARRAY(uint16_t) indices;
    OB_NEW(job, indices, corners.count);
    for (size_t i = 0; i < corners.count; i++) {
        indices.at[i] = (uint16_t)corners.at[i];
    }
    return NWN_BYTES_OF(indices);
}

/* A vertex that no face uses takes the first corner's values. */
static ObFloats at_vertices(ObJob *job, ObFloats by_corner, size_t width,
                            const ObVariants *variants) {
    ObInts corners = variants->first_corners;
    OB_UNSHARE(job, corners);
    for (size_t i = 0; i < corners.count; i++) {
        corners.at[i] = OB_MAX(corners.at[i], 0);
    }
    return ob_pick_rows(job, by_corner, width, corners);
}

static ObFloats listed(ObJob *job, const NwnBlock *node, NwnName name, size_t width,
                       size_t vertex_count, ObInts picks) {
    const NwnStatement *list = nwn_get(node, name);
    return ob_pick_rows(
        job, nwn_columns(job, list, list->numbers.count > 0 ? vertex_count : 0, 0, width), width,
        picks);
}

static ObBytes colour_bytes(ObJob *job, ObFloats colours) {
    ObBytes bytes;
    OB_NEW(job, bytes, colours.count / 3 * 4);
    for (size_t i = 0; i < bytes.count; i++) {
        bytes.at[i] =
            i % 4 == 3 ? 255 : (uint8_t)lroundf(255 * glm_clamp_zo(colours.at[i / 4 * 3 + i % 4]));
    }
    return bytes;
}

static void add_tangents(ObJob *job, ObFloats tangents, NwnStreams *streams) {
    ObBuffer directions = {.job = job};
    ObBuffer signs = {.job = job};
    for (size_t i = 0; i < tangents.count; i += 4) {
        ob_put(&directions, &tangents.at[i], 3 * sizeof(float));
        ob_put_f32(&signs, tangents.at[i + 3]);
    }
    streams->of[NWN_S_TANGENTS] = directions.bytes;
    streams->of[NWN_S_SIGNS] = signs.bytes;
}

static ObBytes by_vertex(ObJob *job, ObFloats *sets, size_t set_count, size_t width,
                         size_t vertex_count) {
    ObBuffer out = {.job = job};
    for (size_t i = 0; i < vertex_count * set_count; i++) {
        ob_put(&out, &sets[i % set_count].at[i / set_count * width], width * sizeof(float));
    }
    return out.bytes;
}

static void add_frames(ObJob *job, const NwnBlock *node, const NwnFaces *faces,
                       const ObVariants *variants, NwnStreams *streams) {
    ObFrames frames = nwn_read_frames(job, node, faces);
    ObFloats *positions = ob_scratch(job, frames.count, sizeof *positions);
    ObFloats *uvs = ob_scratch(job, frames.count, sizeof *uvs);
    size_t moved = 0;
    size_t mapped = 0;
    for (size_t i = 0; i < frames.count; i++) {
        positions[moved] = ob_pick_rows(job, frames.at[i].positions, 3, variants->vertices);
        uvs[mapped] = at_vertices(job, frames.at[i].uvs, 2, variants);
        moved += positions[moved].count > 0;
        mapped += uvs[mapped].count > 0;
    }
    streams->of[NWN_S_ANIMVERTS] = by_vertex(job, positions, moved, 3, streams->vertex_count);
    streams->of[NWN_S_ANIMTVERTS] = by_vertex(job, uvs, mapped, 2, streams->vertex_count);
}

NwnStreams nwn_build_streams(const NwnCompiler *compiler, const NwnBlock *node,
                             const NwnBlock *model_node, ObInts *picks) {
    ObJob *job = compiler->job;
    /* A clip's animmesh must get exactly the vertices of the model's. */
    NwnFaces faces = nwn_read_faces(job, model_node, true);
    size_t vertex_count = faces.positions.count / 3;
    ObFloats normals = listed(job, model_node, NWN_NORMALS, 3, vertex_count, faces.corners);
    normals = normals.count > 0 ? normals : nwn_smooth_normals(job, &faces);
    bool was_compiled = compiler->base.model.count > 0 && model_node->before &&
                        nwn_get(model_node->before, NWN_VERTS)->keyword;
    ObVariants variants = was_compiled ? nwn_split_vertices(job, model_node, &faces, normals)
                                       : nwn_join_corners(job, model_node, &faces, normals);
    ObInts kept = nwn_proper_faces(job, variants.corners);
    NwnStreams streams = {0};
    streams.of[NWN_S_FACES] = face_records(job, model_node, &faces, kept, variants.corners);
    ObFloats tangents = listed(job, model_node, NWN_TANGENTS, 4, vertex_count, variants.vertices);
    if (tangents.count == 0 && model_node->needs_tangents && faces.uvs[0].count > 0) {
        tangents = nwn_make_tangents(job, &faces, kept, normals, &variants,
                                     model_node->type != NWN_ANIMMESH);
    }
    add_tangents(job, tangents, &streams);
    streams.indices = index_list(job, corners_of_faces(job, variants.corners, kept));
    streams.vertex_count = variants.vertices.count;
    if (streams.vertex_count > UINT16_MAX) {
        ob_fail_on(job, OB_CANT_HOLD, OB_CULPRIT(MESH, node->name),
                   "the mesh \"%s\" has %zu vertices once split by UV and normal, but a compiled "
                   "model holds 65,535; divide it",
                   node->name, streams.vertex_count);
    }
    *picks = variants.vertices;
    ObFloats positions = ob_pick_rows(job, faces.positions, 3, *picks);
    ObFloats constraints = listed(job, node, NWN_CONSTRAINTS, 1, vertex_count, *picks);
    normals = at_vertices(job, normals, 3, &variants);
    streams.of[NWN_S_POSITIONS] = NWN_BYTES_OF(positions);
    streams.of[NWN_S_NORMALS] = NWN_BYTES_OF(normals);
    streams.of[NWN_S_CONSTRAINTS] = NWN_BYTES_OF(constraints);
    streams.of[NWN_S_COLOURS] =
        colour_bytes(job, listed(job, model_node, NWN_COLORS, 3, vertex_count, *picks));
    for (size_t set = 0; set < NWN_UV_SETS; set++) {
        ObFloats uvs = at_vertices(job, faces.uvs[set], 2, &variants);
        streams.of[NWN_S_UVS + set] = NWN_BYTES_OF(uvs);
    }
    if (node != model_node) {
        add_frames(job, node, &faces, &variants, &streams);
    }
    return streams;
}
