#include "base/name_map.h"

#include "base/text.h"

enum { FIRST_CAPACITY = 16 };

/* Returns the slot that has the name, or else the free one where it belongs. */
static ObNamed *slot_for(const ObNameMap *map, const char *name) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (const char *letter = name; *letter; letter++) {
        hash = (hash ^ (uint8_t)ob_lower(*letter)) * 0x100000001B3U;
    }
    size_t index = (size_t)(hash ^ hash >> 32) % map->capacity;
    while (map->slots[index].name && !ob_same_name(map->slots[index].name, name)) {
        index = (index + 1) % map->capacity;
    }
    return &map->slots[index];
}

static void grow(ObJob *job, ObNameMap *map) {
    ObNameMap old = *map;
    size_t capacity = OB_MAX(2 * old.capacity, (size_t)FIRST_CAPACITY);
    *map = (ObNameMap){ob_alloc(job, capacity, sizeof *map->slots), old.count, capacity};
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].name) {
            *slot_for(map, old.slots[i].name) = old.slots[i];
        }
    }
}

int32_t ob_value_named(const ObNameMap *map, const char *name) {
    const ObNamed *slot = map->count > 0 ? slot_for(map, name) : NULL;
    return slot && slot->name ? slot->value : OB_NONE;
}

bool ob_add_name(ObJob *job, ObNameMap *map, const char *name, int32_t value) {
    if (2 * map->count >= map->capacity) {
        grow(job, map);
    }
    ObNamed *slot = slot_for(map, name);
    if (slot->name) {
        return false;
    }
    *slot = (ObNamed){name, value};
    map->count++;
    return true;
}
