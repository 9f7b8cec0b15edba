#include "model/attributes.h"

const char *ob_fill_name(ObJob *job, const char *pattern, const char *text) {
    size_t start = strcspn(pattern, "#*");
    return ob_print(job, "%.*s%s%s", (int)start, pattern, text, pattern + start + 1);
}

bool ob_spec_has_name(const ObAttributeSpec *spec, const char *name) {
    const char *pattern = spec->name;
    while (*pattern && *pattern == *name && *pattern != '#' && *pattern != '*') {
        pattern++;
        name++;
    }
    if (*pattern == '#') {
        return *name && !name[strspn(name, "0123456789")];
    }
    if (*pattern == '*') {
        size_t end = strlen(pattern + 1);
        return strlen(name) >= end && strcmp(name + strlen(name) - end, pattern + 1) == 0;
    }
    return *pattern == *name;
}

void ob_add_ints(ObJob *job, ObAttributes *list, ObIntsName name, const int32_t *values,
                 size_t count) {
    ObInts ints = {ob_clone(job, values, count, sizeof *values), count};
    OB_PUSH(job, *list, (ObAttribute){.name = name.name, .type = OB_INTS, .ints = ints});
}

void ob_add_int(ObJob *job, ObAttributes *list, ObIntsName name, int32_t value) {
    ob_add_ints(job, list, name, &value, 1);
}

void ob_add_floats(ObJob *job, ObAttributes *list, ObFloatsName name, const double *values,
                   size_t count) {
    ObDoubles floats = {ob_clone(job, values, count, sizeof *values), count};
    OB_PUSH(job, *list, (ObAttribute){.name = name.name, .type = OB_FLOATS, .floats = floats});
}

void ob_add_bytes(ObJob *job, ObAttributes *list, ObBytesName name, ObBytes bytes) {
    OB_PUSH(job, *list, (ObAttribute){.name = name.name, .type = OB_BYTES, .bytes = bytes});
}

void ob_add_text(ObJob *job, ObAttributes *list, ObTextName name, const char *text) {
    OB_PUSH(job, *list, (ObAttribute){.name = name.name, .type = OB_TEXT, .text = text});
}

static void set(ObJob *job, ObAttributes *list, ObAttribute attribute) {
    ObAttributes old = *list;
    *list = (ObAttributes){0};
    for (size_t i = 0; i < old.count; i++) {
        if (strcmp(old.at[i].name, attribute.name) != 0) {
            OB_PUSH(job, *list, old.at[i]);
        }
    }
    OB_PUSH(job, *list, attribute);
}

void ob_set_ints(ObJob *job, ObAttributes *list, ObIntsName name, ObInts ints) {
    set(job, list, (ObAttribute){name.name, OB_INTS, .ints = ints});
}

void ob_set_floats(ObJob *job, ObAttributes *list, ObFloatsName name, ObDoubles floats) {
    set(job, list, (ObAttribute){name.name, OB_FLOATS, .floats = floats});
}

void ob_set_text(ObJob *job, ObAttributes *list, ObTextName name, const char *text) {
    set(job, list, (ObAttribute){name.name, OB_TEXT, .text = text});
}

const ObAttribute *ob_attribute_named(ObAttributes list, const char *name) {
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
    const ObAttribute *found = ob_attribute_named(list, name);
    return found && found->type == type ? found : NULL;
}

ObInts ob_get_ints(ObAttributes list, ObIntsName name) {
    const ObAttribute *found = find(list, name.name, OB_INTS);
    return found ? found->ints : (ObInts){0};
}

int32_t ob_get_int(ObAttributes list, ObIntsName name, int32_t fallback) {
    ObInts ints = ob_get_ints(list, name);
    return ints.count > 0 ? ints.at[0] : fallback;
}

ObDoubles ob_get_floats(ObAttributes list, ObFloatsName name) {
    const ObAttribute *found = find(list, name.name, OB_FLOATS);
    return found ? found->floats : (ObDoubles){0};
}

const char *ob_get_text(ObAttributes list, ObTextName name, const char *fallback) {
    const ObAttribute *found = find(list, name.name, OB_TEXT);
    return found ? found->text : fallback;
}

ObBytes ob_get_bytes(ObAttributes list, ObBytesName name) {
    const ObAttribute *found = find(list, name.name, OB_BYTES);
    return found ? found->bytes : (ObBytes){0};
}
