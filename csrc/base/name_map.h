/* Defines a hash map from names, in any letter case, to a number. */
#pragma once

#include "base/job.h"

typedef struct {
    const char *name;
    int32_t value;
} ObNamed;

/* A map of all zeros is empty. It grows in the job's result, and keeps its names uncopied. */
typedef struct {
    ObNamed *slots;
    size_t count, capacity;
} ObNameMap;

/* Returns the name's value, or OB_NONE if it has none. */
int32_t ob_value_named(const ObNameMap *map, const char *name);

/* Gives the name that value, which is not OB_NONE, and returns true. One that has a value keeps it,
 * and false is returned. */
bool ob_add_name(ObJob *job, ObNameMap *map, const char *name, int32_t value);
