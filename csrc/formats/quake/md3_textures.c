#include "formats/quake/md3_textures.h"

#include "base/text.h"
#include "formats/companions.h"
#include "formats/quake/attributes.h"
#include "formats/quake/palettes.h"
#include "image/pixels.h"
#include "image/tga.h"

enum { PLAIN_SIZE = 4 };

/* A fullbright layer that oldbones wrote belongs to whoever owns its skin. */
static const char glow_note[] = "oldbones";
static const char glow_pattern[] = ".{18}oldbones\\x00.*";

/* Only an MDL holds its skins itself, and only in those do colours glow. */
static bool has_fullbrights(const ObWriteRequest *request, const ObModel *model) {
    return request->is_from_kin && strcmp(request->whole->format, "quake-mdl") == 0 &&
           !ob_get_int(model->attributes, QUAKE_ATTR_RAPO, 0);
}

/* Returns the path by which the game finds a file that lies beside the model. */
static const char *path_of(ObJob *job, const ObWriteRequest *request, const char *texture,
                           const char *name) {
    const char *folder = quake_folder_in_game(job, request->companions);
    if (!*folder && !request->is_converted) {
        folder = ob_text_from_field(job, texture, (size_t)(ob_file_name(texture) - texture));
    } else if (!*folder && request->is_from_kin &&
               strcmp(request->whole->format, "quake-mdl") == 0) {
        folder = "progs/";
    }
    const char *path = ob_print(job, "%s%s", folder, name);
    return ob_same_name(path, texture) ? texture : path;
}

/* Returns the pixels that glow on black, or an image without pixels if none does. */
static ObImage glow_of(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                       const ObMaterial *material, ObImage image) {
    ObImages images = request->document->images;
    int32_t index = ob_get_int(material->attributes, QUAKE_ATTR_MASK, OB_NONE);
    bool has_mask = ob_in_range(index, images.count);
    bool is_paletted = has_fullbrights(request, model) && ob_is_indexed(&image);
    if (!has_mask && !is_paletted) {
        return (ObImage){0};
    }
    ObImage mask = has_mask ? images.at[index] : image;
    if (ob_pixel_count(&mask) > ob_pixel_count(&image)) {
        image = ob_resize_image(job, &image, mask.width, mask.height);
    }
    mask = ob_resize_image(job, &mask, image.width, image.height);
    ObImage glow = {image.name, OB_NONE, image.width, .height = image.height};
    OB_NEW(job, glow.pixels, 4 * ob_pixel_count(&image));
    bool glows = false;
    for (size_t i = 0; i < ob_pixel_count(&image); i++) {
        const uint8_t *colour = ob_pixel(&image, i);
        bool is_fullbright =
            is_paletted && ob_is_indexed(&image) && image.pixels.at[i] >= QUAKE_FIRST_FULLBRIGHT;
        if ((is_fullbright || (has_mask && ob_pixel(&mask, i)[2] >= 128)) && colour[3] > 0) {
            memcpy(&glow.pixels.at[4 * i], colour, 3);
            glows = true;
        }
        glow.pixels.at[4 * i + 3] = UINT8_MAX;
    }
    return glows ? glow : (ObImage){0};
}

static const char *write_image(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                               const ObMaterial *material, const char *stem,
                               ObCompanions *companions) {
    ObImage image = material->images.count > 0
                        ? request->document->images.at[material->images.at[0]]
                        : ob_plain_image(job, material, PLAIN_SIZE);
    if (material->images.count > 1) {
        ob_warn_on(job, "skin-group-lost", OB_CULPRIT(MATERIAL, material->name),
                   "MD3 has no skin groups, so \"%s\" shows one image", material->name);
    }
    const char *texture = material->texture;
    bool is_named = *ob_file_stem(job, texture) && !request->is_converted;
    /* The engines would prefer the PNG that it was painted from to a new TGA. */
    bool is_png = is_named && job->png && ob_ends_ignoring_case(texture, ".png");
    ObCompanion wanted = {
        ob_print(job, "%s.%s", is_named ? ob_new_stem(job, texture) : stem, is_png ? "png" : "tga"),
        is_png ? ob_host_encoded(job, job->png, &image) : ob_write_tga(job, &image, NULL),
        .naming = OB_FREE_NAME};
    ObCompanion *added = ob_add_companion(job, request, companions, wanted);
    const char *path = added->reference = path_of(job, request, texture, added->name);
    ObImage glow = glow_of(job, request, model, material, image);
    if (glow.pixels.count > 0) {
        ob_add_follower(job, companions, (size_t)(added - companions->at), "_glow.tga",
                        (ObCompanion){.bytes = ob_write_tga(job, &glow, glow_note),
                                      .own_pattern = glow_pattern});
    }
    return path;
}

/* Takes along the file of an image that is only named, and returns the path that names it. */
static const char *copy_image(ObJob *job, const ObWriteRequest *request, const char *texture,
                              ObCompanions *companions) {
    ObCompanion *copy = *texture ? ob_add_copy(job, request, companions, texture) : NULL;
    bool is_in_game = *quake_folder_in_game(job, request->companions);
    if (copy && (copy->is_renamed || (is_in_game && ob_copy_of(request, texture)->is_moved))) {
        copy->reference = path_of(job, request, texture, copy->name);
        return copy->reference;
    }
    return texture;
}

void md3_write_textures(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                        bool is_alone, Md3Look *look, ObCompanions *companions) {
    const ObMaterial *materials = model->materials.at;
    const char *stem = ob_identifier(job, ob_new_stem(job, request->name));
    if (!is_alone) {
        const char *own = ob_identifier(job, materials[look->materials.at[0]].name);
        stem = ob_print(job, "%.12s_%.10s", stem, own);
    }
    for (size_t skin = look->textures.count; skin < look->materials.count; skin++) {
        const ObMaterial *material = &materials[look->materials.at[skin]];
        bool has_colours =
            material->images.count > 0 || (!*material->texture && material->origin == OB_NONE);
        const char *path = has_colours
                               ? write_image(job, request, model, material,
                                             ob_print(job, "%s_%zu", stem, skin), companions)
                               : copy_image(job, request, material->texture, companions);
        OB_PUSH(job, look->textures, path);
    }
}
