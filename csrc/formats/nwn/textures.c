#include "formats/nwn/textures.h"

#include "base/text.h"
#include "formats/companions.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/names.h"
#include "image/keywords.h"
#include "image/pixels.h"
#include "image/tga.h"

static const char *material_file(ObJob *job, const char *material_name, const char *bitmap) {
    return ob_print(job, "%s.mtr", *material_name ? material_name : bitmap);
}

/* The game finds these by a texture's name. */
static const char *const texture_notes[] = {".txi", ".mtr"};

ObTexts nwn_needs_to_print(ObJob *job, const ObDocument *document, const char *target) {
    (void)target;
    ObTexts textures = ob_textures_of(job, document);
    ObTexts names = {0};
    for (size_t i = 0; i < textures.count; i++) {
        for (size_t k = 0; *textures.at[i] && k < OB_COUNT(texture_notes); k++) {
            OB_PUSH(job, names, ob_print(job, "%s%s", textures.at[i], texture_notes[k]));
        }
    }
    return names;
}

ObTexts nwn_needs_to_compile(ObJob *job, const ObDocument *document, const char *target) {
    ObTexts names = nwn_needs_to_print(job, document, target);
    for (const ObModel *model = document->models.at;
         model < document->models.at + document->models.count; model++) {
        OB_PUSH(job, names,
                ob_print(job, "%s.mdl", ob_get_text(model->attributes, NWN_ATTR_SUPERMODEL, "")));
        for (size_t i = 0; i < model->materials.count; i++) {
            const ObMaterial *material = &model->materials.at[i];
            OB_PUSH(job, names,
                    material_file(job, ob_get_text(material->attributes, NWN_ATTR_MATERIALNAME, ""),
                                  material->texture));
        }
    }
    return names;
}

ObTexts nwn_texture_names(ObJob *job, const ObDocument *document) {
    const ObTextName maps[] = {NWN_ATTR_TEXTURE1, NWN_ATTR_TEXTURE2};
    ObTexts names = ob_textures_of(job, document);
    for (const ObModel *model = document->models.at;
         model < document->models.at + document->models.count; model++) {
        for (size_t i = 0; i < model->materials.count; i++) {
            for (size_t k = 0; k < OB_COUNT(maps); k++) {
                OB_PUSH(job, names, ob_get_text(model->materials.at[i].attributes, maps[k], ""));
            }
        }
        for (size_t i = 0; i < model->nodes.count; i++) {
            ObAttributes attributes = model->nodes.at[i].attributes;
            OB_PUSH(job, names, ob_get_text(attributes, NWN_ATTR_TEXTURE, ""));
            for (const char *line = ob_get_text(attributes, NWN_ATTR_TEXTURENAMES, ""); *line;
                 line += *line == '\n') {
                OB_PUSH(job, names, ob_text_from_field(job, line, strcspn(line, "\n")));
                line += strcspn(line, "\n");
            }
        }
    }
    return names;
}

void nwn_take_render_hint(ObJob *job, NwnBlock *node, ObFiles companions) {
    const ObFile *file =
        ob_find_file(companions, material_file(job, nwn_word(node, NWN_MATERIALNAME),
                                               nwn_word(node, NWN_BITMAP)));
    if (!file || *nwn_word(node, NWN_RENDERHINT)) {
        return;
    }
    const NwnKeyword *keyword = &nwn_keywords[NWN_RENDERHINT];
    const char *hint = ob_value_for(ob_texture_keywords(job, file->bytes), keyword->name, NULL);
    if (hint) {
        nwn_set(job, node, nwn_words(job, keyword, hint, NULL));
    }
}

static int32_t power_of_two(int32_t size) {
    int32_t power = 1;
    while (power < size && power < INT32_MAX / 2) {
        power *= 2;
    }
    return power;
}

void nwn_name_textures(ObJob *job, ObImages *images, ObModel *model) {
    bool *used = ob_scratch(job, model->materials.count + 1, sizeof *used);
    for (size_t i = 0; i < model->meshes.count; i++) {
        used[ob_material_of(&model->meshes.at[i], 0)] = true;
    }
    const char **names = ob_scratch(job, images->count, sizeof(void *));
    ObTexts taken = {0};
    OB_UNSHARE(job, *images);
    OB_UNSHARE(job, model->materials);
    for (const ObMaterial *old = model->materials.at;
         old < model->materials.at + model->materials.count; old++) {
        if (old->origin != OB_NONE) {
            OB_PUSH(job, taken, old->texture);
        }
        if (old->origin != OB_NONE && old->images.count > 0) {
            names[old->images.at[0]] = old->texture;
        }
    }
    for (size_t i = 0; i < model->materials.count; i++) {
        ObMaterial *material = &model->materials.at[i];
        if (material->origin != OB_NONE) {
            continue;
        }
        material->images.count = OB_MIN(material->images.count, used[i]);
        material->image_ends.count = 0;
        ObDoubles colour = ob_get_floats(material->attributes, OB_ATTR_COLOUR);
        if (material->images.count == 0 && colour.count == 3 &&
            !OB_FIND_ATTRIBUTE(material->attributes, NWN_ATTR_DIFFUSE)) {
            ob_set_floats(job, &material->attributes, NWN_ATTR_DIFFUSE, colour);
        }
        if (material->images.count == 0) {
            continue;
        }
        int32_t index = material->images.at[0];
        ObImage *image = &images->at[index];
        if (!names[index]) {
            const char *wanted =
                *material->texture ? ob_safe_stem(job, material->texture) : model->name;
            names[index] = nwn_claim_name(job, &taken, wanted, NWN_LONGEST_FILE_NAME);
        }
        if (power_of_two(image->width) != image->width ||
            power_of_two(image->height) != image->height) {
            ob_warn(job, "the game wants textures in powers of two, so %s.tga is scaled up",
                    names[index]);
            *image = ob_resize_image(job, image, power_of_two(image->width),
                                     power_of_two(image->height));
        }
        material->texture = names[index];
    }
}

void nwn_add_texture(ObJob *job, const ObWriteRequest *request, ObMaterial *material,
                     ObCompanions *companions) {
    const char *texture = material->texture;
    ObCompanion *file = NULL;
    if (material->images.count == 0) {
        file = ob_add_copy(job, request, companions, texture);
    } else if (*texture) {
        const char *name =
            ob_print(job, "%s.tga", ob_safe_stem(job, ob_print(job, "%s.", texture)));
        ObBytes bytes = ob_write_tga(job, &request->document->images.at[material->images.at[0]]);
        file = ob_add_companion(job, request, companions,
                                (ObCompanion){name, bytes, OB_FREE_NAME, .reference = texture});
    }
    if (!file || !file->is_renamed) {
        return;
    }
    material->texture = file->reference = ob_file_stem(job, file->name);
    for (size_t i = 0; material->origin != OB_NONE && i < OB_COUNT(texture_notes); i++) {
        const ObFile *note =
            ob_find_file(request->companions, ob_print(job, "%s%s", texture, texture_notes[i]));
        if (note) {
            ob_add_fixed_companion(job, companions,
                                   ob_print(job, "%s%s", material->texture, texture_notes[i]),
                                   note->bytes);
        }
    }
}
