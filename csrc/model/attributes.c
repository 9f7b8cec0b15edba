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

static const ObAttribute *find(ObAttributes list, const char *name, ObAttributeType type) {
    for (size_t i = 0; i < list.count; i++) {
        if (list.at[i].type == type && strcmp(list.at[i].name, name) == 0) {
            return &list.at[i];
        }
    }
    return NULL;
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
