#include "mesh/variants.h"

#include "base/map.h"

ObVariants ob_find_variants(ObJob *job, ObInts corners, size_t vertex_count, const int32_t *kinds) {
    ObVariants variants = {0};
    OB_NEW(job, variants.corners, corners.count);
    for (size_t vertex = 0; vertex < vertex_count; vertex++) {
        OB_PUSH(job, variants.vertices, (int32_t)vertex);
        OB_PUSH(job, variants.first_corners, OB_NONE);
    }
    ObMap known = ob_map_new(job, corners.count);
    for (size_t corner = 0; vertex_count > 0 && corner < corners.count; corner++) {
        int32_t vertex = corners.at[corner];
        int32_t *variant = ob_map_slot(&known, (ObKey){{vertex, kinds[corner]}});
        if (*variant == OB_NONE && variants.first_corners.at[vertex] == OB_NONE) {
            *variant = vertex;
            variants.first_corners.at[vertex] = (int32_t)corner;
        } else if (*variant == OB_NONE) {
            *variant = (int32_t)variants.vertices.count;
            OB_PUSH(job, variants.vertices, vertex);
            OB_PUSH(job, variants.first_corners, (int32_t)corner);
        }
        variants.corners.at[corner] = *variant;
    }
    return variants;
}

size_t ob_refine_kinds(ObJob *job, int32_t *kinds, ObFloats rows, size_t width) {
    ObArena mark = job->scratch;
    size_t count = rows.count / width;
    size_t found = 0;
    ObMap known = ob_map_new(job, count);
    for (size_t i = 0; i < count; i++) {
        ObKey key = {{kinds[i]}};
        memcpy(&key.parts[1], &rows.at[width * i], width * sizeof(float));
        int32_t *kind = ob_map_slot(&known, key);
        *kind = *kind == OB_NONE ? (int32_t)found++ : *kind;
        kinds[i] = *kind;
    }
    ob_arena_rewind(&job->scratch, mark);
    return found;
}
