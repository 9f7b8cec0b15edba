/* Builds a compiled mesh's streams from its statements. */
#include "base/cursor.h"
#include "base/numbers.h"
#include "base/text.h"
#include "base/vectors.h"
#include "formats/nwn/faces.h"
#include "formats/nwn/layout.h"
#include "mesh/picking.h"
#include "mesh/shading.h"
#include "mesh/variants.h"

static ObBytes face_records(ObJob *job, const NwnFaces *faces, ObFloats positions, ObInts corners) {
    OB_ARRAY(NwnFace) records;
    OB_NEW(job, records, corners.count / 3);
    const int32_t *neighbours = ob_neighbours(job, positions, corners);
    for (size_t i = 0; i < records.count; i++) {
        ob_triangle_plane(positions, &corners.at[3 * i], records.at[i].plane);
        records.at[i].surface = (uint32_t)faces->surfaces.at[i];
        for (size_t corner = 0; corner < 3; corner++) {
            records.at[i].neighbours[corner] =
                (int16_t)(neighbours[3 * i + corner] > INT16_MAX ? OB_NONE
                                                                 : neighbours[3 * i + corner]);
            records.at[i].vertices[corner] = (uint16_t)corners.at[3 * i + corner];
        }
    }
    return NWN_BYTES_OF(records);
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

static ObVariants split_vertices(ObJob *job, const NwnFaces *faces, ObFloats normals,
                                 bool animated) {
    int32_t *kinds = ob_scratch(job, faces->corners.count, sizeof *kinds);
    /* Equal UVs may part once they move. */
    ob_copy_bytes(kinds, faces->texels.at, animated ? faces->texels.count * sizeof *kinds : 0);
    ob_refine_kinds(job, kinds, normals, 3);
    for (size_t set = 0; set < NWN_UV_SETS; set++) {
        ob_refine_kinds(job, kinds, faces->uvs[set], 2);
    }
    return ob_find_variants(job, faces->corners, faces->positions.count / 3, kinds);
}

NwnStreams nwn_build_streams(ObJob *job, const NwnBlock *node, const NwnBlock *model_node,
                             ObInts *picks) {
    /* A clip's animmesh must be split exactly as the model's is. */
    NwnFaces faces = nwn_read_faces(job, model_node, true);
    size_t vertex_count = faces.positions.count / 3;
    ObFloats normals = listed(job, model_node, NWN_NORMALS, 3, vertex_count, faces.corners);
    normals = normals.count > 0
                  ? normals
                  : ob_smooth_normals(job, faces.positions, faces.corners, faces.smoothing.at);
    ObVariants variants = split_vertices(job, &faces, normals, node->type == NWN_ANIMMESH);
    NwnStreams streams = {.vertex_count = variants.vertices.count};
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
    streams.of[NWN_S_FACES] = face_records(job, &faces, positions, variants.corners);
    streams.of[NWN_S_COLOURS] =
        colour_bytes(job, listed(job, model_node, NWN_COLORS, 3, vertex_count, *picks));
    ObFloats uvs = {0};
    for (size_t set = NWN_UV_SETS; set-- > 0;) {
        uvs = at_vertices(job, faces.uvs[set], 2, &variants);
        streams.of[NWN_S_UVS + set] = NWN_BYTES_OF(uvs);
    }
    if (ob_starts_ignoring_case(nwn_word(node, NWN_RENDERHINT), "Normal") && uvs.count > 0) {
        ObFloats tangents = listed(job, model_node, NWN_TANGENTS, 4, vertex_count, *picks);
        add_tangents(job,
                     tangents.count > 0
                         ? tangents
                         : ob_tangents(job, positions, variants.corners, normals, uvs),
                     &streams);
    }
    if (node != model_node) {
        add_frames(job, node, &faces, &variants, &streams);
    }
    return streams;
}

void nwn_list_bones(ObJob *job, NwnHeader *header, ObBytes table) {
    size_t count = NWN_OLD_BONES;
    memset(header->bytes + NWN_BONES_AT, 0xFF, 2 * (size_t)NWN_MOST_BONES);
    for (size_t i = 0; i < table.count / 2; i++) {
        int16_t slot = ob_load_i16(table.at + 2 * i);
        if (slot >= NWN_MOST_BONES) {
            ob_fail(job, OB_CANT_HOLD,
                    "the skin \"%.32s\" is weighted to more than the 64 bones that a compiled "
                    "model holds; divide it",
                    (char *)header->bytes + NWN_NODE_NAME_AT);
        }
        if (slot >= 0) {
            memcpy(header->bytes + NWN_BONES_AT + 2 * (size_t)slot, &(int16_t){(int16_t)i}, 2);
            count = slot < NWN_OLD_BONES ? count : NWN_MOST_BONES;
        }
    }
    header->size = NWN_BONES_AT + 2 * count;
}

static void add_binds(const NwnCompiler *compiler, const NwnBlock *skin, NwnStreams *streams) {
    ObBuffer rotations = {.job = compiler->job};
    ObBuffer offsets = {.job = compiler->job};
    for (size_t i = 0; i < compiler->nodes.count; i++) {
        mat4 bind;
        versor rotation;
        int32_t bone = compiler->nodes.at[compiler->preorder[i]]->node;
        nwn_bind_matrix(compiler->rest, bone, skin->node, bind[0]);
        /* Real files leave the bone's scale out. */
        glm_vec3_scale(bind[3], glm_vec3_norm(&compiler->rest.at[16 * (size_t)bone]), bind[3]);
        ob_put(&offsets, bind[3], 3 * sizeof(float));
        for (size_t axis = 0; axis < 3; axis++) {
            glm_vec3_normalize(bind[axis]);
        }
        glm_mat4_quat(bind, rotation);
        ob_put_f32(&rotations, rotation[3]);
        ob_put(&rotations, rotation, 3 * sizeof(float));
    }
    streams->of[NWN_S_BIND_ROTATIONS] = rotations.bytes;
    streams->of[NWN_S_BIND_OFFSETS] = offsets.bytes;
    OB_NEW(compiler->job, streams->of[NWN_S_BONE_CONSTANTS], 4 * compiler->nodes.count);
}

void nwn_build_skin(NwnCompiler *compiler, NwnHeader *header, const NwnBlock *node, ObInts picks,
                    NwnStreams *streams) {
    ObJob *job = compiler->job;
    const NwnStatement *list = nwn_get(node, NWN_WEIGHTS);
    int32_t *slot_of = ob_scratch_indices(job, compiler->nodes.count);
    int32_t slot_count = 0;
    ObBuffer weights = {.job = job};
    ObBuffer slots = {.job = job};
    for (size_t i = 0; i < NWN_MOST_WEIGHTS * picks.count; i++) {
        size_t entry =
            NWN_MOST_WEIGHTS * (size_t)picks.at[i / NWN_MOST_WEIGHTS] + i % NWN_MOST_WEIGHTS;
        int32_t bone = entry < list->words.count && *list->words.at[entry]
                           ? nwn_first_named(&compiler->names, list->words.at[entry])
                           : OB_NONE;
        if (bone != OB_NONE && slot_of[bone] == OB_NONE) {
            slot_of[bone] = slot_count++;
        }
        ob_put_f32(&weights, bone == OB_NONE ? 0 : ob_to_float(list->numbers.at[entry]));
        ob_put_u16(&slots, (uint16_t)(bone == OB_NONE ? OB_NONE : slot_of[bone]));
    }
    ObBuffer table = {.job = job};
    for (size_t i = 0; i < compiler->nodes.count; i++) {
        ob_put_u16(&table, (uint16_t)slot_of[compiler->preorder[i]]);
    }
    streams->of[NWN_S_WEIGHTS] = weights.bytes;
    streams->of[NWN_S_SLOTS] = slots.bytes;
    streams->of[NWN_S_SLOT_TABLE] = table.bytes;
    add_binds(compiler, node, streams);
    nwn_list_bones(job, header, table.bytes);
    compiler->misfit |= header->size > nwn_layouts[NWN_SKIN].size;
}
