/* Typed, named values: what only one game knows, and a writer's options. */
#pragma once

#include "base/job.h"

typedef enum { OB_INTS, OB_FLOATS, OB_TEXT, OB_BYTES } ObAttributeType;

typedef struct {
    const char *name;
    ObAttributeType type;
    union {
        ObInts ints;
        ObDoubles floats;
        const char *text;
        ObBytes bytes;
    };
} ObAttribute;

typedef OB_ARRAY(ObAttribute) ObAttributes;

/* These append to a list that began empty, and copy numbers but not names, text or bytes. */
void ob_add_ints(ObJob *job, ObAttributes *list, const char *name, const int32_t *values,
                 size_t count);
void ob_add_int(ObJob *job, ObAttributes *list, const char *name, int32_t value);
void ob_add_floats(ObJob *job, ObAttributes *list, const char *name, const double *values,
                   size_t count);
void ob_add_bytes(ObJob *job, ObAttributes *list, const char *name, ObBytes bytes);
void ob_add_text(ObJob *job, ObAttributes *list, const char *name, const char *text);

/* Adds one to any list, by making a new list. */
void ob_set_attribute(ObJob *job, ObAttributes *list, ObAttribute attribute);

/* NULL if there is none. */
const ObAttribute *ob_find_attribute(ObAttributes list, const char *name);

/* Either may be NULL. */
bool ob_same_attribute(const ObAttribute *a, const ObAttribute *b);

/* An attribute that is absent, or of another type, reads as empty or as the fallback. */
ObInts ob_get_ints(ObAttributes list, const char *name);
int32_t ob_get_int(ObAttributes list, const char *name, int32_t fallback);
ObDoubles ob_get_floats(ObAttributes list, const char *name);
const char *ob_get_text(ObAttributes list, const char *name, const char *fallback);
ObBytes ob_get_bytes(ObAttributes list, const char *name);
