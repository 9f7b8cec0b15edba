#include "formats/gltf/incoming.h"

#include "base/cursor.h"
#include "base/numbers.h"
#include "formats/gltf/attributes.h"

bool gltf_is_binary(ObBytes bytes) {
    return ob_has_magic(bytes, "glTF");
}

/* Returns whether that word comes next, after any white space, and if so moves past it. */
static bool takes(ObBytes bytes, size_t *at, const char *word) {
    size_t start = *at;
    while (start < bytes.count && bytes.at[start] && strchr(" \t\r\n", bytes.at[start])) {
        start++;
    }
    size_t length = strlen(word);
    bool is_next = length <= bytes.count - start && memcmp(&bytes.at[start], word, length) == 0;
    *at = is_next ? start + length : *at;
    return is_next;
}

/* It is a JSON object with the key "asset", which may come anywhere. */
bool gltf_is_text(ObBytes bytes) {
    size_t start = 0;
    takes(bytes, &start, "\xEF\xBB\xBF");
    if (!takes(bytes, &start, "{") || !takes(bytes, &start, "\"")) {
        return false;
    }
    for (size_t i = start - 1; i < bytes.count; i++) {
        size_t at = i;
        if (bytes.at[i] == '"' && takes(bytes, &at, "\"asset\"") && takes(bytes, &at, ":")) {
            return true;
        }
    }
    return false;
}

void gltf_read(ObJob *job, ObFile file, ObFiles companions, ObDocument *document) {
    (void)file;
    (void)companions;
    (void)document;
    ob_fail(job, OB_UNKNOWN_FORMAT,
            "byte 0: this is glTF; in Blender, open it with File > Import > glTF 2.0");
}

ObModel gltf_to_common(ObJob *job, ObImages *images, const ObModel *model) {
    (void)images;
    ob_fail(job, OB_BAD_ARGUMENT, "\"%s\" is of a glTF, and must first be fitted to the game",
            model->name);
}

void gltf_keep_looks(ObRemaster *remaster) {
    for (size_t i = 0; i < remaster->model.materials.count; i++) {
        ObAttributes own = remaster->model.materials.at[i].attributes;
        ObLook *look = &remaster->looks.at[i];
        ObDoubles tint = ob_get_floats(own, GLTF_ATTR_TINT);
        for (size_t k = 0; k < OB_MIN(tint.count, OB_COUNT(look->tint)); k++) {
            look->tint[k] = ob_to_float(tint.at[k]);
        }
        const char *mode = ob_get_text(own, GLTF_ATTR_ALPHA_MODE, "OPAQUE");
        look->blending = strcmp(mode, "BLEND") == 0  ? OB_BLENDED
                         : strcmp(mode, "MASK") == 0 ? OB_CUT_OUT
                                                     : OB_OPAQUE;
        look->is_two_sided = ob_get_int(own, GLTF_ATTR_TWO_SIDED, 0);
        look->is_pixelated = ob_get_int(own, GLTF_ATTR_PIXELATED, 0);
        look->is_clamped = ob_get_int(own, GLTF_ATTR_CLAMPED, 0);
    }
}
