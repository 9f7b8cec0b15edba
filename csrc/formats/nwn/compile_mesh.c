/* Writes a mesh's streams, and reuses the base's where their statements are unchanged. */
#include "base/cursor.h"
#include "base/vectors.h"
#include "formats/nwn/layout.h"
#include "formats/nwn/normals.h"

enum { UNKNOWN_STREAMS_AT = 0x24C, UNKNOWN_STREAMS_SIZE = 24, RUN_TIME_AT = 0x21C };

static void put_streams(NwnCompiler *compiler, NwnHeader *header, NwnType type,
                        const NwnStreams *before, const NwnStreams *now) {
    if (!compiler->in_place) {
        memset(header->bytes + UNKNOWN_STREAMS_AT, 0xFF, UNKNOWN_STREAMS_SIZE);
    }
    for (size_t i = 0; i < NWN_STREAMS; i++) {
        const NwnStreamLayout *layout = &nwn_stream_layouts[i];
        ObBytes bytes = now->of[i];
        if (!(layout->scopes >> type & 1)) {
            continue;
        }
        uint32_t offset = nwn_put_part(
            compiler, layout->count_at ? &compiler->model : &compiler->raw, before->of[i], bytes);
        if (compiler->in_place) {
            continue;
        }
        size_t size = layout->size * (layout->per_vertex ? OB_MAX(now->vertex_count, 1) : 1);
        uint32_t none = layout->count_at ? 0 : (uint32_t)NWN_NO_RAW;
        nwn_put_u32(header, layout->at, bytes.count > 0 ? offset : none);
        for (size_t word = 0; layout->count_at && word <= layout->has_capacity; word++) {
            nwn_put_u32(header, layout->count_at + 4 * word, (uint32_t)(bytes.count / size));
        }
    }
}

/* A mesh that was merged into another has faces but no indices, and needs them to be drawn again.
 */
static ObBytes indices_for(ObJob *job, const NwnBlock *node, const NwnStreams *streams,
                           bool in_place) {
    const NwnKeyword *render = nwn_keyword_named("render", NWN_TRIMESH);
    if (streams->indices.count > 0 || !node || nwn_value_of(node, render) == 0 ||
        (in_place && nwn_keeps(node, render))) {
        return streams->indices;
    }
    ObInts corners = nwn_corners_of(job, streams->of[NWN_S_FACES]);
    ObBuffer indices = {.job = job};
    for (size_t i = 0; i < corners.count; i++) {
        ob_put_u16(&indices, (uint16_t)corners.at[i]);
    }
    return indices.bytes;
}

static void put_indices(NwnCompiler *compiler, NwnHeader *header, ObBytes before, ObBytes now,
                        bool has_faces) {
    uint32_t words[] = {(uint32_t)(now.count / sizeof(uint16_t)),
                        nwn_put_part(compiler, &compiler->raw, before, now)};
    if (compiler->in_place) {
        return;
    }
    has_faces |= now.count > 0;
    size_t size = has_faces ? sizeof *words : 0;
    NwnHeader plain = *header;
    plain.before = NULL;
    nwn_put_array(compiler, &plain, NWN_INDEX_COUNTS_AT, 4, (ObBytes){(uint8_t *)&words[0], size});
    nwn_put_array(compiler, &plain, NWN_INDEX_OFFSETS_AT, 4, (ObBytes){(uint8_t *)&words[1], size});
    memcpy(header->bytes, plain.bytes, sizeof plain.bytes);
    nwn_put_u32(header, RUN_TIME_AT, (uint32_t)NWN_NO_RAW);
    header->bytes[NWN_MODE_AT] = has_faces ? NWN_TRIANGLES_MODE : 0;
}

/* These are of the vertices before they are joined. The box always holds the node's origin. */
static void put_bounds(ObJob *job, NwnHeader *header, const NwnStatement *vertices) {
    struct {
        vec3 low, high;
        float radius;
        vec3 centre;
    } bounds = {0};
    size_t count = nwn_row_count(vertices);
    float *positions = nwn_columns(job, vertices, count, 0, 3).at;
    for (size_t i = 0; i < count; i++) {
        glm_vec3_minv(bounds.low, &positions[3 * i], bounds.low);
        glm_vec3_maxv(bounds.high, &positions[3 * i], bounds.high);
        glm_vec3_muladds(&positions[3 * i], 1 / (float)count, bounds.centre);
    }
    for (size_t i = 0; i < count; i++) {
        bounds.radius = fmaxf(bounds.radius, glm_vec3_distance(bounds.centre, &positions[3 * i]));
    }
    memcpy(header->bytes + NWN_MESH_BOUNDS_AT, &bounds, sizeof bounds);
}

static void put_counts(NwnHeader *header, const NwnStreams *streams) {
    uint16_t counts[] = {(uint16_t)streams->vertex_count, 0};
    for (size_t set = 0; set < NWN_UV_SETS; set++) {
        counts[1] += streams->of[NWN_S_UVS + set].count > 0;
    }
    memcpy(header->bytes + NWN_VERTEX_COUNT_AT, counts, sizeof counts);
}

/* Gives the new streams the base's faces and indices, with new planes if the vertices `moved`.
 * Returns false if those faces name vertices that are not there. */
static bool take_old_faces(ObJob *job, const NwnStreams *before, NwnStreams *now, bool moved) {
    ObFloats positions = {(float *)now->of[NWN_S_POSITIONS].at, 3 * now->vertex_count};
    ObBytes faces = before->of[NWN_S_FACES];
    ObInts corners = nwn_corners_of(job, faces);
    for (size_t i = 0; i < corners.count; i++) {
        if (!ob_in_range(corners.at[i], now->vertex_count)) {
            return false;
        }
    }
    OB_UNSHARE(job, faces);
    for (size_t i = 0; moved && i < corners.count / 3; i++) {
        float plane[4];
        nwn_face_plane(positions, &corners.at[3 * i], plane);
        memcpy(faces.at + i * sizeof(NwnFace), plane, sizeof plane);
    }
    now->of[NWN_S_FACES] = faces;
    now->indices = before->indices;
    return true;
}

void nwn_compile_mesh(NwnCompiler *compiler, NwnHeader *header, NwnType type, const NwnBlock *node,
                      const NwnBlock *model_node) {
    ObJob *job = compiler->job;
    bool old = node && header->before;
    NwnStreams before = old ? nwn_streams(&compiler->base, header->before, type) : (NwnStreams){0};
    NwnStreams now = before;
    bool same_shape = old && nwn_keeps_all(node, NWN_VERTS, NWN_FACES);
    bool kept = same_shape && (type != NWN_SKIN || nwn_keeps_binding(compiler, node)) &&
                nwn_keeps_all(node, NWN_TVERTS, NWN_ANIMTVERTS) &&
                nwn_keeps_all(node, NWN_RENDERHINT, NWN_RENDERHINT);
    if (node && !kept) {
        ObInts picks;
        now = nwn_build_streams(compiler, node, model_node ? model_node : node, &picks);
        if (type == NWN_SKIN) {
            nwn_build_skin(compiler, header, node, picks, &now);
        }
        bool same_count = old && now.vertex_count == before.vertex_count;
        bool same_faces = same_count && nwn_keeps_all(node, NWN_FACES, NWN_FACES) &&
                          take_old_faces(job, &before, &now, !same_shape);
        same_shape = same_shape && same_faces;
        if (same_count && nwn_keeps_all(node, NWN_COLORS, NWN_COLORS)) {
            now.of[NWN_S_COLOURS] = before.of[NWN_S_COLOURS];
        }
        if (!same_shape) {
            put_bounds(job, header, nwn_get(node, NWN_VERTS));
        }
        put_counts(header, &now);
    } else if (kept && type == NWN_SKIN && !compiler->in_place) {
        nwn_list_bones(compiler, header, before.of[NWN_S_SLOT_TABLE]);
    }
    put_streams(compiler, header, type, &before, &now);
    put_indices(compiler, header, before.indices, indices_for(job, node, &now, compiler->in_place),
                now.of[NWN_S_FACES].count > 0);
    if (type == NWN_AABB) {
        nwn_compile_boxes(compiler, header, node, &now, same_shape);
    }
}
