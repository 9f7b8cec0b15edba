#include "model/attributes.h"

void ob_add_ints(ObJob *job, ObAttributes *list, const char *name, const int32_t *values,
                 size_t count) {
    ObInts ints = {ob_clone(job, values, count, sizeof *values), count};
    OB_PUSH(job, *list, (ObAttribute){.name = name, .type = OB_INTS, .ints = ints});
}

void ob_add_int(ObJob *job, ObAttributes *list, const char *name, int32_t value) {
    ob_add_ints(job, list, name, &value, 1);
}

void ob_add_floats(ObJob *job, ObAttributes *list, const char *name, const double *values,
                   size_t count) {
    ObDoubles floats = {ob_clone(job, values, count, sizeof *values), count};
    OB_PUSH(job, *list, (ObAttribute){.name = name, .type = OB_FLOATS, .floats = floats});
}

void ob_add_bytes(ObJob *job, ObAttributes *list, const char *name, ObBytes bytes) {
    OB_PUSH(job, *list, (ObAttribute){.name = name, .type = OB_BYTES, .bytes = bytes});
}

void ob_add_text(ObJob *job, ObAttributes *list, const char *name, const char *text) {
    OB_PUSH(job, *list, (ObAttribute){.name = name, .type = OB_TEXT, .text = text});
}

void ob_set_attribute(ObJob *job, ObAttributes *list, ObAttribute attribute) {
    ObAttributes old = *list;
    *list = (ObAttributes){0};
    for (size_t i = 0; i < old.count; i++) {
        if (strcmp(old.at[i].name, attribute.name) != 0) {
            OB_PUSH(job, *list, old.at[i]);
        }
    }
    OB_PUSH(job, *list, attribute);
}

const ObAttribute *ob_find_attribute(ObAttributes list, const char *name) {
    for (size_t i = 0; i < list.count; i++) {
        if (strcmp(list.at[i].name, name) == 0) {
            return &list.at[i];
        }
    }
    return NULL;
}

bool ob_same_attribute(const ObAttribute *a, const ObAttribute *b) {
    if (!a || !b || a->type != b->type) {
        return a == b;
    }
    switch (a->type) {
    case OB_INTS:
        return OB_SAME(a->ints, b->ints);
    case OB_FLOATS:
        return OB_SAME(a->floats, b->floats);
    case OB_TEXT:
        return strcmp(a->text, b->text) == 0;
    default:
        return OB_SAME(a->bytes, b->bytes);
    }
}

static const ObAttribute *find(ObAttributes list, const char *name, ObAttributeType type) {
    const ObAttribute *found = ob_find_attribute(list, name);
    return found && found->type == type ? found : NULL;
}

ObInts ob_get_ints(ObAttributes list, const char *name) {
    const ObAttribute *found = find(list, name, OB_INTS);
    return found ? found->ints : (ObInts){0};
}

int32_t ob_get_int(ObAttributes list, const char *name, int32_t fallback) {
    ObInts ints = ob_get_ints(list, name);
    return ints.count > 0 ? ints.at[0] : fallback;
}

ObDoubles ob_get_floats(ObAttributes list, const char *name) {
    const ObAttribute *found = find(list, name, OB_FLOATS);
    return found ? found->floats : (ObDoubles){0};
}

const char *ob_get_text(ObAttributes list, const char *name, const char *fallback) {
    const ObAttribute *found = find(list, name, OB_TEXT);
    return found ? found->text : fallback;
}

ObBytes ob_get_bytes(ObAttributes list, const char *name) {
    const ObAttribute *found = find(list, name, OB_BYTES);
    return found ? found->bytes : (ObBytes){0};
}
