/* Attributes are typed, named values: what only one game knows, and a writer's options.
 *
 * Each game lists its attributes in a table, in attributes.h of its folder. Every row defines a
 * constant of its value's type, and the functions here take only such constants. So a name or a
 * type that no table has does not compile. ob_validate_attributes does the same for Python. */
#pragma once

#include "base/text.h"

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

/* These bits stand for the lists that can hold an attribute. */
typedef enum {
    OB_ON_MODEL = 1 << 0,
    OB_ON_NODE = 1 << 1,
    OB_ON_MESH = 1 << 2,
    OB_ON_MATERIAL = 1 << 3,
    OB_ON_CLIP = 1 << 4,
    OB_ON_EVENT = 1 << 5,
    OB_ON_OPTIONS = 1 << 6,
    OB_ON_STATS = 1 << 7,
    OB_ON_DOCUMENT = 1 << 8,
} ObAttributeOwner;

/* This is one row of a table. A name may end in # for any number, or hold a * for any text. */
typedef struct {
    const char *name;
    ObAttributeType type;
    uint32_t owners; /* These are bits of ObAttributeOwner. */
} ObAttributeSpec;

typedef OB_ARRAY(const ObAttributeSpec) ObAttributeSpecs;

typedef struct {
    const char *name;
} ObIntsName;

typedef struct {
    const char *name;
} ObFloatsName;

typedef struct {
    const char *name;
} ObTextName;

typedef struct {
    const char *name;
} ObBytesName;

#define OB_NAME_OF_INTS ObIntsName
#define OB_NAME_OF_FLOATS ObFloatsName
#define OB_NAME_OF_TEXT ObTextName
#define OB_NAME_OF_BYTES ObBytesName

/* A table is a macro that applies another to each of its rows. The first of these makes the row's
 * constant, and the second makes its ObAttributeSpec. */
#define OB_DEFINE_NAME(constant, name, type, owners)                                               \
    static const OB_NAME_OF_##type constant = {name};
#define OB_SPEC(constant, name, type, owners) {name, OB_##type, owners},

/* Returns a table's name with a text in place of its # or *. */
const char *ob_fill_name(ObJob *job, const char *pattern, const char *text);

/* Returns a table's constant with a number in place of its #. */
#define OB_NUMBERED(job, constant, number)                                                         \
    ((__typeof__(constant)){                                                                       \
        ob_fill_name(job, (constant).name, ob_print(job, "%zu", (size_t)(number)))})

/* Returns whether a table's row covers the name. */
bool ob_spec_has_name(const ObAttributeSpec *spec, const char *name);

/* These append to a list that began empty. They copy numbers, but not text or bytes. */
void ob_add_ints(ObJob *job, ObAttributes *list, ObIntsName name, const int32_t *values,
                 size_t count);
void ob_add_int(ObJob *job, ObAttributes *list, ObIntsName name, int32_t value);
void ob_add_floats(ObJob *job, ObAttributes *list, ObFloatsName name, const double *values,
                   size_t count);
void ob_add_bytes(ObJob *job, ObAttributes *list, ObBytesName name, ObBytes bytes);
void ob_add_text(ObJob *job, ObAttributes *list, ObTextName name, const char *text);

/* These add or replace an attribute in any list, by making a new list. */
void ob_set_ints(ObJob *job, ObAttributes *list, ObIntsName name, ObInts ints);
void ob_set_floats(ObJob *job, ObAttributes *list, ObFloatsName name, ObDoubles floats);
void ob_set_text(ObJob *job, ObAttributes *list, ObTextName name, const char *text);

/* Returns the attribute that a table's constant names, or NULL if the list has none. */
#define OB_FIND_ATTRIBUTE(list, constant) ob_attribute_named(list, (constant).name)

/* Does the same for code that takes its names from a table or from another list. */
const ObAttribute *ob_attribute_named(ObAttributes list, const char *name);

/* Returns whether two attributes have the same value, or are both NULL. */
bool ob_same_attribute(const ObAttribute *a, const ObAttribute *b);

/* These return an attribute's value. One that is absent reads as empty, or as the fallback. */
ObInts ob_get_ints(ObAttributes list, ObIntsName name);
int32_t ob_get_int(ObAttributes list, ObIntsName name, int32_t fallback);
ObDoubles ob_get_floats(ObAttributes list, ObFloatsName name);
const char *ob_get_text(ObAttributes list, ObTextName name, const char *fallback);
ObBytes ob_get_bytes(ObAttributes list, ObBytesName name);
