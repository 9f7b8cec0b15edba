/* Writes a mesh's streams, and reuses the base's where their statements are unchanged. */
#include "base/cursor.h"
#include "base/limits.h"
#include "base/vectors.h"
#include "formats/nwn/layout.h"
#include "mesh/boxes.h"

enum {
    UNKNOWN_STREAMS_AT = 0x24C,
    UNKNOWN_STREAMS_SIZE = 24,
    RUN_TIME_AT = 0x21C,
    TRIANGLES = 3,
    ENTRY_LINKS_AT = 24
};

static bool keeps_all(const NwnBlock *node, NwnName first, NwnName last) {
    bool kept = true;
    for (size_t name = first; name <= last; name++) {
        kept = kept && nwn_keeps(node, &nwn_keywords[name]);
    }
    return kept;
}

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

static ObInts corners_of(ObJob *job, ObBytes faces) {
    ObInts corners;
    OB_NEW(job, corners, faces.count / sizeof(NwnFace) * 3);
    for (size_t i = 0; i < corners.count; i++) {
        corners.at[i] = ob_load_u16(faces.at + i / 3 * sizeof(NwnFace) +
                                    offsetof(NwnFace, vertices) + 2 * (i % 3));
    }
    return corners;
}

/* Writes the list of indices that the game draws from. */
static void put_indices(NwnCompiler *compiler, NwnHeader *header, ObBytes faces, bool same_faces) {
    if (compiler->in_place) {
        compiler->misfit |= !same_faces;
        return;
    }
    ObInts corners = corners_of(compiler->job, faces);
    ObBuffer indices = {.job = compiler->job};
    for (size_t i = 0; i < corners.count; i++) {
        ob_put_u16(&indices, (uint16_t)corners.at[i]);
    }
    uint32_t words[] = {(uint32_t)corners.count,
                        nwn_put_part(compiler, &compiler->raw, (ObBytes){0}, indices.bytes)};
    size_t size = corners.count > 0 ? sizeof *words : 0;
    NwnHeader plain = *header;
    plain.before = NULL;
    nwn_put_array(compiler, &plain, NWN_INDEX_COUNTS_AT, 4, (ObBytes){(uint8_t *)&words[0], size});
    nwn_put_array(compiler, &plain, NWN_INDEX_OFFSETS_AT, 4, (ObBytes){(uint8_t *)&words[1], size});
    memcpy(header->bytes, plain.bytes, sizeof plain.bytes);
    nwn_put_u32(header, RUN_TIME_AT, (uint32_t)NWN_NO_RAW);
    header->bytes[NWN_MODE_AT] = corners.count > 0 ? TRIANGLES : 0;
}

static void put_counts_and_bounds(NwnHeader *header, const NwnStreams *streams, bool moved) {
    struct {
        vec3 low, high;
        float radius;
        vec3 centre;
    } bounds = {0};
    float *positions = (float *)streams->of[NWN_S_POSITIONS].at;
    for (size_t i = 0; moved && i < streams->vertex_count; i++) {
        glm_vec3_minv(i == 0 ? positions : bounds.low, &positions[3 * i], bounds.low);
        glm_vec3_maxv(i == 0 ? positions : bounds.high, &positions[3 * i], bounds.high);
        glm_vec3_muladds(&positions[3 * i], 1 / (float)streams->vertex_count, bounds.centre);
    }
    for (size_t i = 0; moved && i < streams->vertex_count; i++) {
        bounds.radius = fmaxf(bounds.radius, glm_vec3_distance(bounds.centre, &positions[3 * i]));
    }
    memcpy(header->bytes + NWN_MESH_BOUNDS_AT, &bounds, moved ? sizeof bounds : 0);
    uint16_t counts[] = {(uint16_t)streams->vertex_count, 0};
    for (size_t set = 0; set < NWN_UV_SETS; set++) {
        counts[1] += streams->of[NWN_S_UVS + set].count > 0;
    }
    memcpy(header->bytes + NWN_VERTEX_COUNT_AT, counts, sizeof counts);
}

static uint32_t put_new_boxes(NwnCompiler *compiler, const ObTreeBox **next) {
    const ObTreeBox *box = (*next)++;
    bool inner = box->triangle == OB_NONE;
    uint32_t entry[NWN_TREE_ENTRY_SIZE / 4] = {0};
    memcpy(entry, box, ENTRY_LINKS_AT);
    uint32_t *links = &entry[ENTRY_LINKS_AT / 4];
    for (size_t side = 0; inner && side < 2; side++) {
        links[side] = put_new_boxes(compiler, next);
    }
    links[2] = (uint32_t)box->triangle;
    links[3] = inner ? 1U << box->axis : 0;
    return nwn_put_part(compiler, &compiler->model, (ObBytes){0},
                        (ObBytes){(uint8_t *)entry, sizeof entry});
}

static uint32_t put_old_boxes(NwnCompiler *compiler, uint32_t offset, size_t depth, size_t *room) {
    if (offset == 0) {
        return 0;
    }
    if ((*room)-- == 0 || depth > OB_MAX_DEPTH) {
        ob_fail(compiler->job, OB_DAMAGED,
                "a walkmesh's tree of boxes goes round in a circle; save the model fresh");
    }
    uint32_t entry[NWN_TREE_ENTRY_SIZE / 4];
    memcpy(entry, nwn_slice(&compiler->base, offset, 1, sizeof entry, "a walkmesh's box").at,
           sizeof entry);
    for (size_t side = ENTRY_LINKS_AT / 4; side < ENTRY_LINKS_AT / 4 + 2; side++) {
        entry[side] = put_old_boxes(compiler, entry[side], depth + 1, room);
    }
    return nwn_put_part(compiler, &compiler->model, (ObBytes){0},
                        (ObBytes){(uint8_t *)entry, sizeof entry});
}

static void put_boxes(NwnCompiler *compiler, NwnHeader *header, const NwnStreams *streams,
                      bool kept) {
    size_t room = compiler->base.model.count / NWN_TREE_ENTRY_SIZE;
    if (compiler->in_place) {
        compiler->misfit |= !kept;
    } else if (kept) {
        nwn_put_u32(header, NWN_TREE_AT,
                    put_old_boxes(compiler, ob_load_u32(header->before + NWN_TREE_AT), 0, &room));
    } else {
        ObFloats positions = {(float *)streams->of[NWN_S_POSITIONS].at, 3 * streams->vertex_count};
        ObBoxTree tree = ob_box_tree(compiler->job, positions,
                                     corners_of(compiler->job, streams->of[NWN_S_FACES]));
        const ObTreeBox *next = tree.at;
        nwn_put_u32(header, NWN_TREE_AT, tree.count > 0 ? put_new_boxes(compiler, &next) : 0);
    }
}

void nwn_compile_mesh(NwnCompiler *compiler, NwnHeader *header, NwnType type, const NwnBlock *node,
                      const NwnBlock *model_node) {
    ObJob *job = compiler->job;
    bool old = node && header->before;
    NwnStreams before = old ? nwn_streams(&compiler->base, header->before, type) : (NwnStreams){0};
    NwnStreams now = before;
    bool same_shape = old && keeps_all(node, NWN_VERTS, NWN_FACES);
    bool same_bones = type != NWN_SKIN || compiler->same_rest;
    bool kept = same_shape && same_bones && keeps_all(node, NWN_TVERTS, NWN_ANIMTVERTS) &&
                keeps_all(node, NWN_RENDERHINT, NWN_RENDERHINT);
    if (node && !kept) {
        ObInts picks;
        now = nwn_build_streams(job, node, model_node ? model_node : node, &picks);
        if (type == NWN_SKIN) {
            nwn_build_skin(compiler, header, node, picks, &now);
        }
        same_shape = same_shape && now.vertex_count == before.vertex_count;
        now.of[NWN_S_FACES] = same_shape ? before.of[NWN_S_FACES] : now.of[NWN_S_FACES];
        bool same_colours = old && now.vertex_count == before.vertex_count &&
                            keeps_all(node, NWN_COLORS, NWN_COLORS);
        now.of[NWN_S_COLOURS] = same_colours ? before.of[NWN_S_COLOURS] : now.of[NWN_S_COLOURS];
        put_counts_and_bounds(header, &now, !same_shape);
    } else if (kept && type == NWN_SKIN && !compiler->in_place) {
        nwn_list_bones(job, header, before.of[NWN_S_SLOT_TABLE]);
    }
    put_streams(compiler, header, type, &before, &now);
    ObInts old_corners = corners_of(job, before.of[NWN_S_FACES]);
    ObInts corners = corners_of(job, now.of[NWN_S_FACES]);
    put_indices(compiler, header, now.of[NWN_S_FACES], OB_SAME(corners, old_corners));
    if (type == NWN_AABB) {
        put_boxes(compiler, header, &now, same_shape);
    }
}
