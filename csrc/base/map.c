#include "base/map.h"

ObMap ob_map_new(ObJob *job, size_t most) {
    size_t size = 2;
    while (size <= 2 * most) {
        size *= 2;
    }
    return (ObMap){ob_scratch(job, size, sizeof(ObKey)), ob_scratch_indices(job, size), size - 1};
}

int32_t *ob_map_slot(ObMap *map, ObKey key) {
    uint64_t hash = 0;
    for (size_t i = 0; i < OB_COUNT(key.parts); i++) {
        hash = (hash ^ (uint32_t)key.parts[i]) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    size_t index = hash & map->mask;
    while (map->values[index] != OB_NONE && !ob_same_bytes(&map->keys[index], &key, sizeof key)) {
        index = (index + 1) & map->mask;
    }
    map->keys[index] = key;
    return &map->values[index];
}
