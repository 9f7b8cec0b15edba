/* Describes C structs, so that one piece of code turns any of them into the like-named class of
 * oldbones._parts and back. */
#pragma once

#include "python/module.h"

typedef enum {
    FIELD_TEXT,
    FIELD_TEXTS,      /* An ObTexts becomes a tuple. It can only be a result. */
    FIELD_TEXT_PAIRS, /* An ObTextPairs becomes a dict. */
    FIELD_INT,
    FIELD_FLOAT,
    FIELD_DOUBLE,
    FIELD_BOOL,
    FIELD_VECTOR, /* A C array of `width` floats becomes a tuple. */
    FIELD_BLOB,   /* An ObBytes becomes bytes. */
    /* These four become numpy arrays, with rows of `width`. */
    FIELD_BYTES,
    FIELD_INTS,
    FIELD_FLOATS,
    FIELD_DOUBLES,
    FIELD_ATTRIBUTES, /* They become a dict. */
    FIELD_RECORD,
    FIELD_FILES,    /* An ObFiles comes from a dict of bytes by name. It can only be an argument. */
    FIELD_RECORDS,  /* An OB_ARRAY of records becomes a list. */
    FIELD_DOCUMENT, /* A pointer becomes a Handle or None. */
} FieldKind;

typedef struct Schema Schema;

typedef struct {
    const char *name; /* NULL ends a list of fields. */
    size_t offset;
    size_t width;
    const Schema *schema;
    FieldKind kind;
    bool is_optional; /* The argument may be left out, and is then all zeros. */
} Field;

struct Schema {
    const char *name;
    size_t size;
    const Field *fields;
};

#define FIELD(Type, member, ...)                                                                   \
    {.name = #member, .offset = offsetof(Type, member), .kind = __VA_ARGS__}

/* This stands for any OB_ARRAY. */
typedef OB_ARRAY(void) AnyArray;

typedef struct {
    const char *format;
    size_t size;
} ItemType;

ItemType item_type(FieldKind kind);

extern const Schema document_schema, image_schema, model_schema, node_schema, mesh_schema,
    track_schema;
extern const Schema fit_schema;
extern const Schema clip_schema, bone_match_schema;
extern const Schema tick_schema, finding_schema, player_clip_schema, sound_schema;
extern const Schema file_schema, companion_schema, copy_schema, pose_schema, bone_spaces_schema,
    curve_batch_schema;

/* This is the state of one call while its values cross between Python and C. */
typedef struct {
    CoreState *state;
    ObJob *job;
    Handle *owner;
    PyObject *held;     /* These references must outlast a jump out of a conversion. */
    Py_buffer borrowed; /* So must this buffer. */
} Crossing;

/* Copies a Python value into the job's memory. It runs within the job, with the GIL, and on a
 * Python error it fails the job with that error still set. */
void field_from_python(Crossing *crossing, const Field *field, PyObject *value, void *record);

/* Returns a field as a new reference, or NULL with an error set. Arrays share the owner's
 * memory. */
PyObject *field_to_python(Crossing *crossing, const Field *field, const void *record);
