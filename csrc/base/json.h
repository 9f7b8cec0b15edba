/* Builds a tree of JSON values, which the job's host turns into text. */
#pragma once

#include "base/job.h"

typedef struct ObJson ObJson;

typedef enum { OB_JSON_INT, OB_JSON_FLOAT, OB_JSON_BOOL, OB_JSON_TEXT, OB_JSON_CHILD } ObJsonKind;

typedef struct {
    const char *key; /* It is NULL in a list. */
    ObJsonKind kind;
    union {
        int64_t integer;
        double number;
        const char *text;
        ObJson *child;
    };
} ObJsonMember;

/* This is an object or a list. It may be the child of several others. */
struct ObJson {
    ObJob *job;
    bool is_list;
    OB_ARRAY(ObJsonMember) members;
};

ObJson *ob_json_new_object(ObJob *job);

/* These add a member. Its key is NULL in a list, and else one that the object does not have yet.
 * No key or text is copied. */
void ob_json_int(ObJson *json, const char *key, int64_t value);
void ob_json_bool(ObJson *json, const char *key, bool value);
void ob_json_text(ObJson *json, const char *key, const char *text);
void ob_json_child(ObJson *json, const char *key, ObJson *child);

/* These add numbers in single precision, with the fewest digits that give them back. */
void ob_json_float(ObJson *json, const char *key, double value);
void ob_json_floats(ObJson *json, const char *key, const float *values, size_t count);

/* These return the member of that key, which they add if it is not there. In a list they always add
 * one. An object's member that stays empty is left out of the text. */
ObJson *ob_json_object(ObJson *json, const char *key);
ObJson *ob_json_list(ObJson *json, const char *key);

/* Returns the index of the member that was added last. */
static inline int32_t ob_json_last(const ObJson *json) {
    return (int32_t)json->members.count - 1;
}

/* Returns the tree as UTF-8 without blanks. */
ObBytes ob_encode_json(ObJson *json);
