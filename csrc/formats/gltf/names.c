#include "formats/gltf/names.h"

#include "base/text.h"

bool gltf_take_name(ObJob *job, GltfNames *names, const char *name) {
    bool is_free = *name && ob_add_name(job, &names->taken, name, (int32_t)names->tries.count);
    if (is_free) {
        OB_PUSH(job, names->tries, 1);
    }
    return is_free;
}

const char *gltf_unique_name(ObJob *job, GltfNames *names, const char *name, const char *instead) {
    if (gltf_take_name(job, names, name)) {
        return name;
    }
    instead = *instead ? instead : "unnamed";
    for (name = instead; !gltf_take_name(job, names, name);) {
        name = ob_print(job, "%s_%d", instead,
                        ++names->tries.at[ob_value_named(&names->taken, instead)]);
    }
    return name;
}
