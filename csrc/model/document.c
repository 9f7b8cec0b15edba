#include "model/document.h"

ObInts ob_layer_values(const ObMesh *mesh, const char *name, ObDomain domain) {
    for (size_t i = 0; i < mesh->layers.count; i++) {
        const ObLayer *layer = &mesh->layers.at[i];
        if (layer->domain == (int32_t)domain && strcmp(layer->name, name) == 0) {
            return layer->values;
        }
    }
    return (ObInts){0};
}
