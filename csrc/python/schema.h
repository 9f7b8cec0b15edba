/* Describes C structs, so that one piece of code turns any of them into the like-named class of
 * oldbones._parts and back. */
#pragma once

#include "python/module.h"

typedef enum {
    FIELD_TEXT,
    FIELD_TEXTS,      /* ObTexts, as a tuple; only as a result */
    FIELD_TEXT_PAIRS, /* ObTextPairs, as a dict */
    FIELD_INT,
    FIELD_FLOAT,
    FIELD_DOUBLE,
    FIELD_BOOL,
    FIELD_VECTOR, /* `width` floats in place, as a tuple */
    FIELD_BLOB,   /* ObBytes, as bytes */
    /* Arrays, as numpy's with rows of `width`: */
    FIELD_BYTES,
    FIELD_INTS,
    FIELD_FLOATS,
    FIELD_DOUBLES,
    FIELD_ATTRIBUTES, /* as a dict */
    FIELD_RECORD,
    FIELD_FILES,    /* ObFiles, as a dict of bytes by name; only as an argument */
    FIELD_RECORDS,  /* an OB_ARRAY of them, as a list */
    FIELD_DOCUMENT, /* a pointer, as a Handle or None */
} FieldKind;

typedef struct Schema Schema;

typedef struct {
    const char *name; /* NULL ends a list of fields */
    size_t offset;
    FieldKind kind;
    size_t width;
    const Schema *schema;
    bool is_optional; /* of a function's last arguments, which are then all zeros */
} Field;

struct Schema {
    const char *name;
    size_t size;
    const Field *fields;
};

#define FIELD(Type, member, ...)                                                                   \
    {.name = #member, .offset = offsetof(Type, member), .kind = __VA_ARGS__}

/* Any OB_ARRAY. */
typedef OB_ARRAY(void) AnyArray;

typedef struct {
    const char *format;
    size_t size;
} ItemType;

ItemType item_type(FieldKind kind);

extern const Schema document_schema, image_schema, model_schema, node_schema, mesh_schema,
    track_schema;
extern const Schema tick_schema, finding_schema, player_clip_schema, sound_schema;
extern const Schema file_schema, companion_schema, copy_schema, pose_schema, bone_spaces_schema,
    curve_batch_schema;

/* One call's crossing between Python and C. */
typedef struct {
    CoreState *state;
    ObJob *job;
    Handle *owner;
    PyObject *held;     /* references that must outlast a jump out of packing */
    Py_buffer borrowed; /* likewise */
} Crossing;

/* Copies a Python value into the job's memory. It runs within the job, with the GIL, and on a
 * Python error it fails the job with that error still set. */
void field_from_python(Crossing *crossing, const Field *field, PyObject *value, void *record);

/* A new reference, or NULL with an error set. Arrays share the owner's memory. */
PyObject *field_to_python(Crossing *crossing, const Field *field, const void *record);
