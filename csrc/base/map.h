/* Defines a hash map from four integers to an index, in scratch memory. */
#pragma once

#include "base/job.h"

typedef struct {
    int32_t parts[4];
} ObKey;

typedef struct {
    ObKey *keys;
    int32_t *values;
    size_t mask;
} ObMap;

/* Returns an empty map for at most `most` keys. It never grows. */
ObMap ob_map_new(ObJob *job, size_t most);

/* Returns the address of the key's value, which is OB_NONE until the caller stores another. */
int32_t *ob_map_slot(ObMap *map, ObKey key);
