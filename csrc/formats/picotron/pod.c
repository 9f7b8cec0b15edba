#include "formats/picotron/pod.h"

#include <math.h>

Pod *pod_new(ObJob *job, Pod value) {
    return ob_clone(job, &value, 1, sizeof value);
}

static bool is_named(PodField field, const char *name) {
    return pod_is(field.key, POD_STRING) && strcmp(field.key->text, name) == 0;
}

const Pod *pod_get(const Pod *table, const char *key) {
    for (size_t i = pod_field_count(table); i-- > 0;) {
        if (is_named(table->fields.at[i], key)) {
            return table->fields.at[i].value;
        }
    }
    return NULL;
}

bool pod_is_overridden(const Pod *table, size_t field) {
    const Pod *key = table->fields.at[field].key;
    for (size_t i = field + 1; pod_is(key, POD_STRING) && i < table->fields.count; i++) {
        if (is_named(table->fields.at[i], key->text)) {
            return true;
        }
    }
    return false;
}

const Pod *pod_at(const Pod *table, double key) {
    for (size_t i = pod_field_count(table); i-- > 0;) {
        if (pod_number(table->fields.at[i].key, NAN) == key) {
            return table->fields.at[i].value;
        }
    }
    return NULL;
}

/* Returns where the field stands in a list from `first`, or a number below 0 if it is in none. */
static double index_of(PodField field, int32_t first, double *unkeyed) {
    double key = field.key ? pod_number(field.key, -1) : ++*unkeyed;
    return key == floor(key) ? key - first : -1;
}

PodList pod_list(ObJob *job, const Pod *table, int32_t first, size_t count) {
    PodList list;
    OB_NEW(job, list, count > 0 ? count : pod_field_count(table));
    double unkeyed = 0;
    for (size_t i = 0; i < pod_field_count(table); i++) {
        double index = index_of(table->fields.at[i], first, &unkeyed);
        if (index >= 0 && index < (double)list.count) {
            list.at[(size_t)index] = table->fields.at[i].value;
        }
    }
    for (size_t i = 0; count == 0 && i < list.count; i++) {
        list.count = list.at[i] ? list.count : i;
    }
    return list;
}

const Pod *pod_with_number(ObJob *job, const Pod *old, double number) {
    return pod_number(old, NAN) == number ? old : pod_new(job, (Pod){POD_NUMBER, .number = number});
}

const Pod *pod_with_bool(ObJob *job, const Pod *old, bool truth) {
    return pod_is_true(old) == truth ? old : pod_new(job, (Pod){POD_BOOL, .number = truth});
}

static PodField named_field(ObJob *job, const char *name, const Pod *value) {
    return (PodField){pod_new(job, (Pod){POD_STRING, .text = name}), value};
}

const Pod *pod_with_field(ObJob *job, const Pod *old, const char *key, const Pod *value) {
    const Pod *before = pod_get(old, key);
    if (before == value) {
        return old;
    }
    Pod *table = pod_new(job, (Pod){.kind = POD_TABLE});
    for (size_t i = 0; i < pod_field_count(old); i++) {
        PodField field = old->fields.at[i];
        if (!is_named(field, key)) {
            OB_PUSH(job, table->fields, field);
        } else if (value && before) {
            OB_PUSH(job, table->fields, (PodField){field.key, value});
        }
    }
    if (!before) {
        OB_PUSH(job, table->fields, named_field(job, key, value));
    }
    return table;
}

const Pod *pod_with_list(ObJob *job, const Pod *old, int32_t first, PodList items) {
    PodList before = pod_list(job, old, first, items.count + pod_field_count(old) + 1);
    before.count = items.count;
    while (before.at[before.count]) {
        before.count++;
    }
    if (pod_is(old, POD_TABLE) && OB_SAME(before, items)) {
        return old;
    }
    Pod *table = pod_new(job, (Pod){.kind = POD_TABLE});
    for (size_t i = 0; i < items.count; i++) {
        const Pod *key = first == 0 && i == 0 ? pod_with_number(job, NULL, 0) : NULL;
        OB_PUSH(job, table->fields, (PodField){key, items.at[i]});
    }
    double unkeyed = 0;
    for (size_t i = 0; i < pod_field_count(old); i++) {
        PodField field = old->fields.at[i];
        double index = index_of(field, first, &unkeyed);
        if (index < 0 || index > (double)before.count) {
            field.key = field.key ? field.key : pod_with_number(job, NULL, unkeyed);
            OB_PUSH(job, table->fields, field);
        }
    }
    return table;
}

const Pod *pod_with_names(ObJob *job, const Pod *old, ObTexts names, PodList values) {
    Pod *table = pod_new(job, (Pod){.kind = POD_TABLE});
    for (size_t i = 0; i < names.count; i++) {
        OB_PUSH(job, table->fields, named_field(job, names.at[i], values.at[i]));
    }
    size_t named = 0;
    bool same = pod_is(old, POD_TABLE);
    for (size_t i = 0; i < pod_field_count(old); i++) {
        PodField field = old->fields.at[i];
        if (!pod_is(field.key, POD_STRING)) {
            OB_PUSH(job, table->fields, field);
        } else if (!pod_is_overridden(old, i)) {
            same = same && named < names.count && is_named(field, names.at[named]) &&
                   field.value == values.at[named];
            named++;
        }
    }
    return same && named == names.count ? old : table;
}
