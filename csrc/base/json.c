#include "base/json.h"

#include <math.h>

#include "base/numbers.h"

static ObJson *new_container(ObJob *job, bool is_list) {
    return ob_clone(job, &(ObJson){.job = job, .is_list = is_list}, 1, sizeof(ObJson));
}

ObJson *ob_json_new_object(ObJob *job) {
    return new_container(job, false);
}

static void add(ObJson *json, ObJsonMember member) {
    OB_PUSH(json->job, json->members, member);
}

void ob_json_int(ObJson *json, const char *key, int64_t value) {
    add(json, (ObJsonMember){key, OB_JSON_INT, .integer = value});
}

void ob_json_bool(ObJson *json, const char *key, bool value) {
    add(json, (ObJsonMember){key, OB_JSON_BOOL, .integer = value});
}

void ob_json_text(ObJson *json, const char *key, const char *text) {
    add(json, (ObJsonMember){key, OB_JSON_TEXT, .text = text});
}

void ob_json_child(ObJson *json, const char *key, ObJson *child) {
    add(json, (ObJsonMember){key, OB_JSON_CHILD, .child = child});
}

void ob_json_float(ObJson *json, const char *key, double value) {
    /* The host prints doubles, so it gets the one that is nearest to the float's own digits. */
    ObJobMark mark = ob_mark(json->job);
    ObBuffer digits = {.job = json->job};
    double number = 0;
    ob_put_float_text(&digits, isnan(value) || value == 0 ? 0 : ob_to_float(value));
    ob_parse_number(digits.bytes, &number);
    ob_rewind(json->job, mark);
    add(json, (ObJsonMember){key, OB_JSON_FLOAT, .number = number});
}

void ob_json_floats(ObJson *json, const char *key, const float *values, size_t count) {
    ObJson *list = ob_json_list(json, key);
    for (size_t i = 0; i < count; i++) {
        ob_json_float(list, NULL, values[i]);
    }
}

static ObJson *container_in(ObJson *json, const char *key, bool is_list) {
    for (size_t i = 0; !json->is_list && i < json->members.count; i++) {
        const ObJsonMember *member = &json->members.at[i];
        if (member->kind == OB_JSON_CHILD && strcmp(member->key, key) == 0) {
            return member->child;
        }
    }
    ObJson *child = new_container(json->job, is_list);
    ob_json_child(json, key, child);
    return child;
}

ObJson *ob_json_object(ObJson *json, const char *key) {
    return container_in(json, key, false);
}

ObJson *ob_json_list(ObJson *json, const char *key) {
    return container_in(json, key, true);
}

static void drop_empty_members(ObJson *json) {
    size_t kept = 0;
    for (size_t i = 0; i < json->members.count; i++) {
        ObJsonMember member = json->members.at[i];
        if (member.kind == OB_JSON_CHILD) {
            drop_empty_members(member.child);
        }
        if (json->is_list || member.kind != OB_JSON_CHILD || member.child->members.count > 0) {
            json->members.at[kept++] = member;
        }
    }
    json->members.count = kept;
}

ObBytes ob_encode_json(ObJson *json) {
    drop_empty_members(json);
    return ob_host_encoded(json->job, json->job->json, json);
}
