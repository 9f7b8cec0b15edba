#include "formats/nwn/texture_files.h"

#include "base/text.h"
#include "formats/companions.h"
#include "formats/nwn/attributes.h"
#include "formats/nwn/keywords.h"
#include "formats/nwn/names.h"
#include "image/pixels.h"
#include "image/plt.h"
#include "image/tga.h"

const ObMaterial *nwn_old_material(const NwnTextureWriter *writer, const ObMaterial *material) {
    const ObDocument *base = writer->request->base;
    if (!base || !ob_in_range(writer->model->origin, base->models.count)) {
        return material->origin == OB_NONE ? NULL : material;
    }
    const ObModel *old = &base->models.at[writer->model->origin];
    return ob_in_range(material->origin, old->materials.count)
               ? &old->materials.at[material->origin]
               : NULL;
}

const char *nwn_suffixed_name(ObJob *job, const char *name, const char *suffix) {
    /* Names that begin alike mostly end in a number. */
    const size_t end = 3;
    size_t room = NWN_LONGEST_FILE_NAME - strlen(suffix);
    name = ob_identifier(job, name);
    size_t length = strlen(name);
    return length <= room
               ? ob_print(job, "%s%s", name, suffix)
               : ob_print(job, "%.*s%s%s", (int)(room - end), name, name + length - end, suffix);
}

static const char *model_name(const NwnTextureWriter *writer) {
    return ob_safe_stem(writer->job, writer->request->name);
}

bool nwn_is_named_after_model(const NwnTextureWriter *writer, const char *name) {
    const char *model = model_name(writer);
    return ob_starts_ignoring_case(name, model) && strchr("_", name[strlen(model)]);
}

/* Programs give these names by themselves, so many artists' pictures have them. */
static bool is_default_name(ObJob *job, const char *name) {
    static const char defaults[] =
        " untitled unnamed image texture tex material default defaultmaterial bake baked albedo "
        "basecolor base_color material_base_color diffuse color colour normal normalmap normal_map "
        "bump specular roughness metallicroughness height displacement emission emissive "
        "cube plane circle sphere icosphere cylinder cone torus grid suzanne text mesh object ";
    const char *word = ob_identifier(job, name);
    size_t length = strlen(word);
    while (length > 0 && (ob_is_digit(word[length - 1]) || word[length - 1] == '_')) {
        length--;
    }
    return length == 0 ||
           ob_holds_ignoring_case(defaults, ob_print(job, " %.*s ", (int)length, word));
}

/* Returns whether a model is named like pmh0_chest001, or is a helmet such as helm_001. The game
 * looks for the PLT of such a part under the part's name. */
static bool is_body_part(const char *name) {
    size_t length = strlen(name);
    if (length < sizeof "helm_01" || length > NWN_LONGEST_FILE_NAME ||
        strspn(name + length - 3, "0123456789") < 3) {
        return false;
    }
    size_t digits = strspn(name + 3, "0123456789");
    return ob_starts_ignoring_case(name, "helm_") ||
           (ob_lower(name[0]) == 'p' && strchr("mf", ob_lower(name[1])) && digits > 0 &&
            name[3 + digits] == '_');
}

/* Returns whether a PLT is the one that takes a body part's own name, which the first does. */
static bool claims_parts_name(const NwnTextureWriter *writer) {
    const char *file = ob_print(writer->job, "%s.plt", model_name(writer));
    for (size_t i = 0; i < writer->companions->count; i++) {
        if (ob_same_name(writer->companions->at[i].name, file)) {
            return false;
        }
    }
    return is_body_part(model_name(writer));
}

static int32_t power_of_two(int32_t size) {
    int32_t power = 1;
    while (power < size && power < INT32_MAX / 2) {
        power *= 2;
    }
    return power;
}

static ObBytes encoded(ObJob *job, ObImage image, const char *name, bool is_layered) {
    int32_t width = power_of_two(image.width);
    int32_t height = power_of_two(image.height);
    if (width != image.width || height != image.height) {
        ob_note(job, "texture-scaled", OB_NO_CULPRIT,
                "the game wants textures in powers of two, so %s is scaled up", name);
        image = ob_resize_image(job, &image, width, height);
    }
    return is_layered ? ob_write_plt(job, &image) : ob_write_tga(job, &image, NULL);
}

/* Returns a name that the game takes. One that it had there already is not cut. */
static const char *wanted_name(const NwnTextureWriter *writer, const char *texture,
                               const char *former, const char *unnamed) {
    ObJob *job = writer->job;
    const char *stem = ob_new_stem(job, ob_print(job, "%s.", texture));
    if (*former && ob_same_name(texture, former)) {
        return stem;
    }
    const char *dot = strrchr(stem, '.');
    stem = dot && dot > stem ? ob_file_stem(job, stem) : stem;
    if (unnamed && (strlen(stem) > NWN_LONGEST_FILE_NAME || is_default_name(job, stem))) {
        return unnamed;
    }
    bool is_usable = *stem && !ob_same_name(stem, "null");
    return nwn_one_word(job, is_usable ? stem : model_name(writer), NWN_LONGEST_FILE_NAME);
}

static ObCompanion *add_file(NwnTextureWriter *writer, ObCompanion file, const char *former) {
    ObJob *job = writer->job;
    const char *stem = file.reference = ob_file_stem(job, file.wanted);
    bool is_former = ob_same_name(stem, former);
    file.is_pooled = !nwn_is_named_after_model(writer, stem) &&
                     (is_former ? !file.is_copy : is_default_name(job, stem));
    file.replaces_stock = is_former && !file.is_pooled;
    ObCompanion *added = ob_add_companion(job, writer->request, writer->companions, file);
    size_t index = (size_t)(added - writer->companions->at);
    added->reference = ob_file_stem(job, added->name);
    const ObFile *note = ob_find_file(writer->request->companions, ob_print(job, "%s.txi", former));
    if (note && *former && !ob_same_name(added->reference, former)) {
        ob_add_follower(job, writer->companions, index, ".txi",
                        (ObCompanion){.bytes = note->bytes});
    }
    return &writer->companions->at[index];
}

static const char *add_image(NwnTextureWriter *writer, int32_t image, const char *wanted,
                             const char *former, bool is_layered) {
    ObJob *job = writer->job;
    for (size_t i = 0; i < writer->named.count; i++) {
        if (writer->named.at[i].image == image &&
            ob_same_name(writer->named.at[i].wanted, wanted)) {
            return writer->named.at[i].name;
        }
    }
    bool is_fixed = is_layered && claims_parts_name(writer);
    size_t longest = OB_MAX(strlen(wanted), NWN_LONGEST_FILE_NAME);
    const char *stem = is_fixed ? model_name(writer) : wanted;
    if (is_fixed) {
        ob_add_name(job, &writer->taken, stem, 0);
    } else {
        stem = nwn_claim_name(job, &writer->taken, stem, longest);
    }
    const char *file = ob_print(job, "%s.%s", stem, is_layered ? "plt" : "tga");
    ObBytes bytes = encoded(job, writer->request->document->images.at[image], file, is_layered);
    const char *name =
        add_file(writer,
                 (ObCompanion){file, bytes, .naming = is_fixed ? OB_FIXED_NAME : OB_FREE_NAME},
                 former)
            ->reference;
    OB_PUSH(job, writer->named, (NwnNamedImage){image, wanted, name});
    return name;
}

static bool is_renamed(const NwnTextureWriter *writer) {
    const ObDocument *base = writer->request->base;
    return writer->model->origin == OB_NONE ||
           (base && ob_in_range(writer->model->origin, base->models.count) &&
            !ob_same_name(base->models.at[writer->model->origin].name, writer->model->name));
}

static NwnTexture add_copy(NwnTextureWriter *writer, const ObMaterial *material, const ObCopy *copy,
                           const char *former) {
    ObJob *job = writer->job;
    const char *stem = ob_file_stem(job, copy->name);
    const char *extension = ob_file_name(copy->name) + strlen(stem);
    NwnTexture texture = {material->texture, false, ob_same_name(extension, ".plt")};
    ObCompanion file = {copy->name, copy->bytes, OB_FREE_NAME, .is_copy = true};
    if (texture.is_layered && is_renamed(writer) && claims_parts_name(writer)) {
        file.wanted = ob_print(job, "%s.plt", model_name(writer));
        file.naming = OB_FIXED_NAME;
        /* The part's further materials may show the same file. */
        OB_PUSH(job, writer->named, (NwnNamedImage){OB_NONE, texture.name, model_name(writer)});
    } else if (!ob_same_name(stem, ob_file_stem(job, ob_print(job, "%s.", texture.name))) &&
               !ob_same_name(copy->name, ob_file_name(texture.name))) {
        file.wanted =
            ob_print(job, "%s%s", wanted_name(writer, texture.name, former, NULL), extension);
    } else if (!copy->is_moved) {
        return texture;
    }
    const ObCompanion *added = add_file(writer, file, former);
    texture.is_written = true;
    texture.name = added->is_renamed || file.wanted != copy->name ? added->reference : texture.name;
    return texture;
}

NwnTexture nwn_add_texture(NwnTextureWriter *writer, const ObMaterial *material,
                           const char *unnamed) {
    const ObMaterial *old = nwn_old_material(writer, material);
    const char *former =
        ob_get_text(material->attributes, NWN_ATTR_FORMER_NAME, old ? old->texture : "");
    if (material->images.count > 0) {
        bool is_layered = ob_get_int(material->attributes, NWN_ATTR_IS_LAYERED, 0);
        const char *wanted = wanted_name(writer, material->texture, former, unnamed);
        return (NwnTexture){add_image(writer, material->images.at[0], wanted, former, is_layered),
                            true, is_layered};
    }
    for (const NwnNamedImage *each = writer->named.at;
         each < writer->named.at + writer->named.count; each++) {
        if (each->image == OB_NONE && ob_same_name(each->wanted, material->texture)) {
            return (NwnTexture){each->name, true, true};
        }
    }
    const ObCopy *copy = *material->texture ? ob_copy_of(writer->request, material->texture) : NULL;
    return copy ? add_copy(writer, material, copy, former)
                : (NwnTexture){material->texture, false, false};
}
