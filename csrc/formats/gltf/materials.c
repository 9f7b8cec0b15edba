#include "formats/gltf/materials.h"

#include <math.h>

#include "base/text.h"
#include "formats/gltf/textures.h"
#include "image/pixels.h"

/* Lossy compression leaves the alpha of a solid or a clear pixel off by up to so much. */
enum { ALPHA_NOISE = 8 };

float gltf_linear(float level) {
    double within = fmin(fmax(level, 0), 1);
    return (float)(within <= 0.04045 ? within / 12.92 : pow((within + 0.055) / 1.055, 2.4));
}

/* Returns the cheapest way of blending that draws the same, since engines sort blended faces badly
 * and give them no shadow. */
static ObBlending needed_blending(const ObRemaster *remaster, const ObLook *look) {
    int32_t index = look->maps[OB_COLOUR_MAP];
    if (look->blending == OB_OPAQUE || look->blending == OB_ADDITIVE) {
        return look->blending;
    }
    if (index == OB_NONE || ob_least_alpha(&remaster->images.at[index]) == UINT8_MAX) {
        return OB_OPAQUE;
    }
    ObJobMark mark = ob_mark(remaster->job);
    ObBytes shown = ob_shown_pixels(remaster, index);
    ObBlending needed = OB_OPAQUE;
    for (size_t i = 0; i < shown.count && needed != look->blending; i++) {
        uint8_t alpha = ob_pixel(&remaster->images.at[index], i)[3];
        if (shown.at[i] && alpha < UINT8_MAX - ALPHA_NOISE) {
            needed = alpha > ALPHA_NOISE ? look->blending : OB_CUT_OUT;
        }
    }
    ob_rewind(remaster->job, mark);
    return needed;
}

typedef struct {
    GltfModel *model;
    const ObLook *look;
    ObJson *json;
} Material;

static void add_map(Material material, ObJson *owner, const char *key, ObMapSlot slot,
                    GltfTreatment treatment) {
    int32_t image = material.look->maps[slot];
    if (image != OB_NONE) {
        ob_json_int(ob_json_object(owner, key), "index",
                    gltf_texture(material.model->writer,
                                 &material.model->remaster->images.at[image], treatment,
                                 material.look));
    }
}

/* glTF can't add to the background. A black face that glows, and covers as much as it is bright,
 * comes nearest. */
static void add_colours(Material material, ObJson *surface, ObBlending blending) {
    static const GltfTreatment treatments[] = {[OB_OPAQUE] = GLTF_WITHOUT_ALPHA,
                                               [OB_CUT_OUT] = GLTF_WITH_HOLES,
                                               [OB_BLENDED] = GLTF_AS_IT_IS,
                                               [OB_ADDITIVE] = GLTF_BRIGHTNESS_AS_ALPHA};
    const ObLook *look = material.look;
    bool adds = blending == OB_ADDITIVE;
    bool has_glow_map = !adds && look->maps[OB_GLOW_MAP] != OB_NONE;
    float colour[4] = {0, 0, 0, fminf(fmaxf(look->tint[3], 0), 1)};
    float glow[3];
    for (size_t i = 0; i < 3; i++) {
        colour[i] = adds ? 0 : gltf_linear(look->tint[i]);
        glow[i] = has_glow_map ? 1 : gltf_linear(look->tint[i] * (adds ? 1 : look->glow[i]));
    }
    if (colour[0] * colour[1] * colour[2] * colour[3] < 1) {
        ob_json_floats(surface, "baseColorFactor", colour, 4);
    }
    add_map(material, surface, "baseColorTexture", OB_COLOUR_MAP, treatments[blending]);
    if (glow[0] + glow[1] + glow[2] > 0) {
        ob_json_floats(material.json, "emissiveFactor", glow, 3);
        add_map(material, material.json, "emissiveTexture",
                has_glow_map ? OB_GLOW_MAP : OB_COLOUR_MAP,
                has_glow_map ? GLTF_WITHOUT_ALPHA : treatments[blending]);
    }
    if (blending != OB_OPAQUE || colour[3] < 1) {
        ob_json_text(material.json, "alphaMode",
                     blending == OB_CUT_OUT && colour[3] == 1 ? "MASK" : "BLEND");
    }
    if (adds) {
        ob_json_bool(ob_json_object(material.json, "extras"), "additive", true);
    }
}

/* The games have no highlights, unless a map gives them. */
static void add_shine(Material material, ObJson *surface) {
    const int32_t *maps = material.look->maps;
    ob_json_float(surface, "metallicFactor", 0);
    add_map(material, surface, "metallicRoughnessTexture", OB_ROUGHNESS_MAP, GLTF_RED_EVERYWHERE);
    if (maps[OB_SPECULAR_MAP] != OB_NONE && maps[OB_ROUGHNESS_MAP] == OB_NONE) {
        ob_json_float(surface, "roughnessFactor", 0.5);
    }
    if (maps[OB_SPECULAR_MAP] != OB_NONE || maps[OB_ROUGHNESS_MAP] == OB_NONE) {
        ObJson *specular =
            gltf_extension(material.model->writer, material.json, "KHR_materials_specular");
        ob_json_float(specular, "specularFactor", maps[OB_SPECULAR_MAP] != OB_NONE);
        add_map(material, specular, "specularTexture", OB_SPECULAR_MAP, GLTF_RED_EVERYWHERE);
    }
}

static const char *add_material(GltfModel *model, size_t index) {
    GltfWriter *writer = model->writer;
    const ObLook *look = &model->remaster->looks.at[index];
    Material material = {model, look, gltf_add(writer, "materials", &model->materials[index])};
    const char *name =
        gltf_unique_name(writer->job, &writer->material_names, look->name, look->name);
    ob_json_text(material.json, "name", name);
    for (size_t i = 0; look->extras && i < look->extras->members.count; i++) {
        OB_PUSH(writer->job, ob_json_object(material.json, "extras")->members,
                look->extras->members.at[i]);
    }
    ObJson *surface = ob_json_object(material.json, "pbrMetallicRoughness");
    add_colours(material, surface, needed_blending(model->remaster, look));
    add_shine(material, surface);
    add_map(material, material.json, "normalTexture", OB_NORMAL_MAP, GLTF_WITH_BLUE);
    if (look->is_two_sided) {
        ob_json_bool(material.json, "doubleSided", true);
    }
    if (look->maps[OB_HEIGHT_MAP] != OB_NONE) {
        ob_warn_on(writer->job, "maps-lost", OB_CULPRIT(MATERIAL, look->name),
                   "glTF has no height maps, so that of \"%s\" is left out", look->name);
    }
    return name;
}

void gltf_add_materials(GltfModel *model) {
    GltfWriter *writer = model->writer;
    ObLooks looks = model->remaster->looks;
    bool *is_shown = ob_scratch(writer->job, looks.count, sizeof *is_shown);
    for (size_t i = 0; i < model->model.meshes.count; i++) {
        const ObMesh *mesh = &model->model.meshes.at[i];
        for (size_t face = 0; face < ob_face_count(mesh); face++) {
            is_shown[ob_material_of(mesh, face)] = true;
        }
    }
    size_t variant_count = 0;
    bool shows_variant = false;
    for (size_t i = 0; i < looks.count; i++) {
        variant_count += looks.at[i].is_variant;
        shows_variant = shows_variant || (looks.at[i].is_variant && is_shown[i]);
    }
    model->materials = ob_scratch_indices(writer->job, looks.count);
    for (size_t i = 0; i < looks.count; i++) {
        bool is_variant = looks.at[i].is_variant && shows_variant && variant_count > 1;
        const char *name = is_shown[i] || is_variant ? add_material(model, i) : NULL;
        if (is_variant) {
            ObJson *all = ob_json_list(
                gltf_extension(writer, writer->root, "KHR_materials_variants"), "variants");
            ob_json_text(ob_json_object(all, NULL), "name", name);
            model->first_variant = ob_json_last(all) - (int32_t)model->variants.count;
            OB_PUSH(writer->job, model->variants, (int32_t)i);
        }
    }
}
