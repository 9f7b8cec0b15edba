#include "model/document.h"

static const ObLayer *find_layer(const ObMesh *mesh, const char *name, ObDomain domain) {
    for (size_t i = 0; i < mesh->layers.count; i++) {
        const ObLayer *layer = &mesh->layers.at[i];
        if (layer->domain == (int32_t)domain && strcmp(layer->name, name) == 0) {
            return layer;
        }
    }
    return NULL;
}

ObInts ob_layer_values(const ObMesh *mesh, const char *name, ObDomain domain) {
    const ObLayer *layer = find_layer(mesh, name, domain);
    return layer ? layer->values : (ObInts){0};
}

ObFloats ob_layer_floats(const ObMesh *mesh, const char *name, ObDomain domain, int32_t width) {
    const ObLayer *layer = find_layer(mesh, name, domain);
    return layer && layer->width == width ? layer->floats : (ObFloats){0};
}

bool ob_same_keys(const ObTrack *a, const ObTrack *b) {
    return a->interpolation == b->interpolation && OB_SAME(a->times, b->times) &&
           OB_SAME(a->values, b->values);
}
