/* A POD is a Lua value as text, with a header and optional packing.
 *
 * Values never change. Each `pod_with` function returns the old value if it already holds what is
 * asked, and a value that was read is written as its own bytes. NULL is nil. */
#pragma once

#include "formats/picotron/codecs.h"

typedef enum { POD_BOOL, POD_NUMBER, POD_STRING, POD_TABLE, POD_ARRAY } PodKind;

typedef struct Pod Pod;

typedef struct {
    const Pod *key; /* It is NULL for the fields that count from 1. */
    const Pod *value;
} PodField;

struct Pod {
    PodKind kind;
    ObBytes source; /* These are its bytes as it was read. A new value has none. */
    union {
        double number; /* A bool has its value here too. */
        const char *text;
        OB_ARRAY(PodField) fields;
        PodArray array;
    };
};

typedef OB_ARRAY(const Pod *) PodList;

typedef struct {
    ObBytes header;
    ObBytes whole;
    const Pod *metadata;
    bool is_base64, is_lz4;
    const Pod *root;
} PodFile;

ObBytes pod_text(ObJob *job, const Pod *value);

bool pod_sniff(ObBytes file);
PodFile pod_read(ObJob *job, ObBytes whole);

/* Encodes a POD with the base's header and packing, or as Picotron saves data if `base` is NULL. */
ObBytes pod_write(ObJob *job, const Pod *root, const PodFile *base);

static inline bool pod_is(const Pod *value, PodKind kind) {
    return value && value->kind == kind;
}

static inline size_t pod_field_count(const Pod *table) {
    return pod_is(table, POD_TABLE) ? table->fields.count : 0;
}

static inline double pod_number(const Pod *value, double fallback) {
    return pod_is(value, POD_NUMBER) ? value->number : fallback;
}

static inline bool pod_is_true(const Pod *value) {
    return value && (value->kind != POD_BOOL || value->number != 0);
}

/* Returns a table's value for a key. This function and the next take anything that is no table for
 * an empty one. */
const Pod *pod_get(const Pod *table, const char *key);

/* Tells whether a later field has the same name. As in Lua, only the last one counts. */
bool pod_is_overridden(const Pod *table, size_t field);

/* Returns `count` values from the key `first` on, or with a count of 0 those up to the first
 * nil. */
PodList pod_list(ObJob *job, const Pod *table, int32_t first, size_t count);

/* Returns a table's value for a number that it spells out as a key. */
const Pod *pod_at(const Pod *table, double key);

Pod *pod_new(ObJob *job, Pod value);
const Pod *pod_with_number(ObJob *job, const Pod *old, double number);
const Pod *pod_with_bool(ObJob *job, const Pod *old, bool truth);
const Pod *pod_with_field(ObJob *job, const Pod *old, const char *key, const Pod *value);

/* Returns the table with the items in place of its whole-number keys from `first` on, up to the
 * first nil after them. */
const Pod *pod_with_list(ObJob *job, const Pod *old, int32_t first, PodList items);

/* Returns a table of these fields, whose keys are strings, and of the old one's other kinds of
 * key. */
const Pod *pod_with_names(ObJob *job, const Pod *old, ObTexts names, PodList values);
