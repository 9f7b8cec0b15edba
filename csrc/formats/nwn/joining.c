#include "formats/nwn/joining.h"

#include "base/map.h"
#include "formats/nwn/tree.h"

/* Tells items apart by rows of any width, in which -0 equals 0. */
static void refine(ObJob *job, int32_t *kinds, ObFloats rows, size_t width) {
    ObArena mark = job->scratch;
    size_t count = rows.count / width;
    float *columns = ob_scratch(job, 3 * count, sizeof *columns);
    for (size_t first = 0; count > 0 && first < width; first += 3) {
        size_t taken = OB_MIN(width - first, 3);
        for (size_t row = 0; row < count; row++) {
            for (size_t i = 0; i < taken; i++) {
                columns[row * taken + i] = rows.at[row * width + first + i] + 0.0F;
            }
        }
        ob_refine_kinds(job, kinds, (ObFloats){columns, count * taken}, taken);
    }
    ob_arena_rewind(&job->scratch, mark);
}

/* Each of `numbers` stands for `span` items in a row. */
static void refine_by_numbers(ObJob *job, int32_t *kinds, ObInts numbers, size_t span) {
    ObFloats rows = {ob_scratch(job, span * numbers.count, sizeof(float)), span * numbers.count};
    for (size_t i = 0; i < rows.count; i++) {
        int32_t number = numbers.at[i / span];
        rows.at[i] = (float)number;
    }
    refine(job, kinds, rows, 1);
}

static void refine_by_bones(ObJob *job, int32_t *kinds, ObTexts names, size_t vertex_count) {
    ObMap known = ob_map_new(job, names.count);
    size_t count = names.count > 0 ? NWN_MOST_WEIGHTS * vertex_count : 0;
    ObFloats bones = {ob_scratch(job, count, sizeof(float)), count};
    int32_t found = 0;
    for (size_t i = 0; i < OB_MIN(count, names.count); i++) {
        int32_t *bone = ob_map_slot(&known, nwn_key_of_name(names.at[i]));
        *bone = *bone == OB_NONE ? ++found : *bone;
        bones.at[i] = (float)*bone;
    }
    refine(job, kinds, bones, NWN_MOST_WEIGHTS);
}

static int32_t *vertex_kinds(ObJob *job, const NwnBlock *node, size_t count) {
    static const NwnName lists[] = {NWN_VERTS, NWN_TANGENTS, NWN_COLORS, NWN_CONSTRAINTS,
                                    NWN_WEIGHTS};
    int32_t *kinds = ob_scratch(job, count, sizeof *kinds);
    /* Vertices that are equal at rest may part once they move. */
    for (size_t i = 0; node->type == NWN_ANIMMESH && i < count; i++) {
        kinds[i] = (int32_t)i;
    }
    for (size_t i = 0; i < OB_COUNT(lists); i++) {
        const NwnStatement *list = nwn_get(node, lists[i]);
        if (list->numbers.count > 0) {
            refine(job, kinds, nwn_columns(job, list, count, 0, list->width), list->width);
        }
    }
    refine_by_bones(job, kinds, nwn_get(node, NWN_WEIGHTS)->words, count);
    return kinds;
}

static void refine_corners(ObJob *job, int32_t *kinds, const NwnBlock *node, const NwnFaces *faces,
                           ObFloats normals) {
    refine(job, kinds, normals, 3);
    for (size_t set = 0; set < NWN_UV_SETS; set++) {
        refine(job, kinds, faces->uvs[set], 2);
    }
    refine_by_numbers(job, kinds, faces->mirrors, 3);
    if (node->type == NWN_ANIMMESH) {
        refine_by_numbers(job, kinds, faces->texels, 1);
    }
}

static ObKey edge_from(const int32_t *corners, size_t corner) {
    int32_t start = corners[corner];
    int32_t end = corners[corner - corner % 3 + (corner + 1) % 3];
    return (ObKey){{OB_MIN(start, end), OB_MAX(start, end)}};
}

static bool is_proper(const int32_t *face) {
    return face[0] != face[1] && face[1] != face[2] && face[2] != face[0];
}

static int32_t add_vertex(ObJob *job, ObVariants *variants, const NwnFaces *faces, size_t corner) {
    OB_PUSH(job, variants->vertices, faces->corners.at[corner]);
    OB_PUSH(job, variants->first_corners, (int32_t)corner);
    return (int32_t)variants->vertices.count - 1;
}

/* A walkmesh's face shares vertices only with the first face that shares an edge with it. One with
 * two equal corners gets no vertices. */
static void join_across_edges(ObJob *job, const NwnFaces *faces, const int32_t *kinds,
                              ObVariants *variants) {
    ObMap edges = ob_map_new(job, faces->corners.count);
    for (size_t first = 0; first < faces->corners.count; first += 3) {
        if (!is_proper(&kinds[first])) {
            continue;
        }
        size_t partner = first;
        for (size_t corner = first; corner < first + 3; corner++) {
            int32_t *earliest = ob_map_slot(&edges, edge_from(kinds, corner));
            *earliest = *earliest == OB_NONE ? (int32_t)first : *earliest;
            partner = OB_MIN(partner, (size_t)*earliest);
        }
        for (size_t corner = first; corner < first + 3; corner++) {
            int32_t vertex = OB_NONE;
            for (size_t other = partner; partner < first && other < partner + 3; other++) {
                vertex = kinds[other] == kinds[corner] ? variants->corners.at[other] : vertex;
            }
            variants->corners.at[corner] =
                vertex == OB_NONE ? add_vertex(job, variants, faces, corner) : vertex;
        }
    }
}

ObVariants nwn_join_corners(ObJob *job, const NwnBlock *node, const NwnFaces *faces,
                            ObFloats normals) {
    const int32_t *of_vertices = vertex_kinds(job, node, faces->positions.count / 3);
    int32_t *kinds = ob_scratch(job, faces->corners.count, sizeof *kinds);
    for (size_t corner = 0; corner < faces->corners.count; corner++) {
        kinds[corner] = of_vertices[faces->corners.at[corner]];
    }
    refine_corners(job, kinds, node, faces, normals);
    ObVariants variants = {0};
    OB_NEW(job, variants.corners, faces->corners.count);
    if (node->type == NWN_AABB) {
        join_across_edges(job, faces, kinds, &variants);
        return variants;
    }
    /* Kinds are numbered in the order in which they first occur. */
    for (size_t corner = 0; corner < faces->corners.count; corner++) {
        variants.corners.at[corner] = (size_t)kinds[corner] < variants.vertices.count
                                          ? kinds[corner]
                                          : add_vertex(job, &variants, faces, corner);
    }
    return variants;
}

ObVariants nwn_split_vertices(ObJob *job, const NwnBlock *node, const NwnFaces *faces,
                              ObFloats normals) {
    int32_t *kinds = ob_scratch(job, faces->corners.count, sizeof *kinds);
    refine_corners(job, kinds, node, faces, normals);
    return ob_find_variants(job, faces->corners, faces->positions.count / 3, kinds);
}

ObInts nwn_proper_faces(ObJob *job, ObInts corners) {
    ObInts faces = {ob_alloc(job, corners.count / 3, sizeof(int32_t)), 0};
    for (size_t face = 0; face < corners.count / 3; face++) {
        if (is_proper(&corners.at[3 * face])) {
            faces.at[faces.count++] = (int32_t)face;
        }
    }
    return faces;
}

ObInts nwn_corners_by_position(ObJob *job, ObFloats positions, ObInts corners) {
    int32_t *kinds = ob_scratch(job, positions.count / 3, sizeof *kinds);
    refine(job, kinds, positions, 3);
    OB_UNSHARE(job, corners);
    for (size_t i = 0; i < corners.count; i++) {
        corners.at[i] = kinds[corners.at[i]];
    }
    return corners;
}

int32_t *nwn_neighbours(ObJob *job, ObInts corners) {
    int32_t *neighbours = ob_scratch_indices(job, corners.count);
    ObMap edges = ob_map_new(job, corners.count);
    for (int32_t corner = 0; corner < (int32_t)corners.count; corner++) {
        int32_t *first = ob_map_slot(&edges, edge_from(corners.at, (size_t)corner));
        if (*first == OB_NONE) {
            *first = corner;
        } else if (*first / 3 != corner / 3) {
            neighbours[corner] = *first / 3;
            neighbours[*first] = neighbours[*first] == OB_NONE ? corner / 3 : neighbours[*first];
        }
    }
    return neighbours;
}
