#include "rigging/graph.h"

#include "base/map.h"

ObGraph ob_graph_of(ObJob *job, size_t count, ObInts ends) {
    int32_t *firsts = ob_scratch_indices(job, count);
    int32_t *nexts = ob_scratch(job, ends.count, sizeof *nexts);
    for (size_t i = 0; i < ends.count; i++) {
        nexts[i] = firsts[ends.at[i]];
        firsts[ends.at[i]] = (int32_t)i;
    }
    ObGraph graph = {ob_scratch(job, count + 1, sizeof(int32_t)),
                     ob_scratch(job, ends.count, sizeof(int32_t))};
    int32_t *seen_from = ob_scratch_indices(job, count);
    int32_t filled = 0;
    for (int32_t point = 0; point < (int32_t)count; point++) {
        seen_from[point] = point;
        for (int32_t i = firsts[point]; i != OB_NONE; i = nexts[i]) {
            int32_t other = ends.at[i ^ 1];
            if (seen_from[other] != point) {
                seen_from[other] = point;
                graph.others[filled++] = other;
            }
        }
        graph.starts[point + 1] = filled;
    }
    return graph;
}

ObInts ob_sides_of(ObJob *job, ObInts triangles) {
    ObInts ends = {0};
    for (size_t i = 0; i < triangles.count; i++) {
        OB_PUSH(job, ends, triangles.at[i]);
        OB_PUSH(job, ends, triangles.at[i % 3 == 2 ? i - 2 : i + 1]);
    }
    return ends;
}

void ob_renumber(ObInts vertices, const int32_t *point_of) {
    for (size_t i = 0; i < vertices.count; i++) {
        vertices.at[i] = point_of[vertices.at[i]];
    }
}

size_t ob_weld_points(ObJob *job, const ObFloats *shapes, size_t shape_count, int32_t *point_of) {
    size_t count = shapes->count / 3;
    /* Each vertex's whole path is known by 128 bits, which no two paths share by chance. */
    uint64_t (*hashes)[2] = ob_scratch(job, count, sizeof *hashes);
    for (size_t shape = 0; shape < shape_count; shape++) {
        for (size_t i = 0; i < 3 * count; i++) {
            float value = shapes[shape].at[i] + 0.0F; /* This makes -0 into 0. */
            uint32_t bits = 0;
            memcpy(&bits, &value, sizeof bits);
            uint64_t *hash = hashes[i / 3];
            hash[0] = (hash[0] ^ hash[0] >> 29 ^ bits) * 0x9E3779B97F4A7C15U + 1;
            hash[1] = (hash[1] ^ hash[1] >> 31 ^ bits) * 0xC2B2AE3D27D4EB4FU + 1;
        }
    }
    ObMap map = ob_map_new(job, count);
    int32_t points = 0;
    for (size_t vertex = 0; vertex < count; vertex++) {
        ObKey key;
        memcpy(&key, hashes[vertex], sizeof key);
        int32_t *slot = ob_map_slot(&map, key);
        *slot = *slot == OB_NONE ? points++ : *slot;
        point_of[vertex] = *slot;
    }
    return (size_t)points;
}

void ob_separate_sets(int32_t *sets, size_t count) {
    for (size_t i = 0; i < count; i++) {
        sets[i] = (int32_t)i;
    }
}

static int32_t first_of_set(int32_t *sets, int32_t item) {
    while (sets[item] != item) {
        sets[item] = sets[sets[item]];
        item = sets[item];
    }
    return item;
}

void ob_unite_sets(int32_t *sets, int32_t a, int32_t b) {
    a = first_of_set(sets, a);
    b = first_of_set(sets, b);
    sets[OB_MAX(a, b)] = OB_MIN(a, b);
}

size_t ob_number_sets(int32_t *sets, size_t count) {
    int32_t found = 0;
    for (size_t i = 0; i < count; i++) {
        sets[i] = sets[i] == (int32_t)i ? found++ : sets[sets[i]];
    }
    return (size_t)found;
}
