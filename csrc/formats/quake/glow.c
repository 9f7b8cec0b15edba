#include "formats/quake/glow.h"

#include "base/text.h"
#include "formats/companions.h"
#include "formats/quake/attributes.h"
#include "formats/quake/palettes.h"
#include "image/pixels.h"
#include "image/tga.h"

/* A layer that oldbones wrote belongs to whoever owns its skin. */
static const char note[] = "oldbones";
static const char own_pattern[] = ".{18}oldbones\\x00.*";
static const char ending[] = "_glow.tga";

ObImage quake_split_glow(ObJob *job, ObImages images, const ObMaterial *material,
                         bool has_fullbrights, ObImage *skin) {
    int32_t index = ob_get_int(material->attributes, QUAKE_ATTR_MASK, OB_NONE);
    bool has_mask = ob_in_range(index, images.count);
    ObImage image = *skin;
    if (!has_mask && !(has_fullbrights && ob_is_indexed(&image))) {
        return (ObImage){0};
    }
    ObImage mask = has_mask ? images.at[index] : image;
    if (ob_pixel_count(&mask) > ob_pixel_count(&image)) {
        image = ob_resize_image(job, &image, mask.width, mask.height);
    }
    mask = ob_resize_image(job, &mask, image.width, image.height);
    ObImage glow = {image.name, OB_NONE, image.width, .height = image.height};
    ObImage lit = glow;
    OB_NEW(job, glow.pixels, 4 * ob_pixel_count(&image));
    OB_NEW(job, lit.pixels, 4 * ob_pixel_count(&image));
    bool glows = false;
    for (size_t i = 0; i < ob_pixel_count(&image); i++) {
        const uint8_t *colour = ob_pixel(&image, i);
        bool is_fullbright = has_fullbrights && ob_is_indexed(&image) &&
                             image.pixels.at[i] >= QUAKE_FIRST_FULLBRIGHT;
        bool is_layers =
            (is_fullbright || (has_mask && ob_pixel(&mask, i)[2] >= 128)) && colour[3] > 0;
        memcpy(&(is_layers ? glow : lit).pixels.at[4 * i], colour, 3);
        glow.pixels.at[4 * i + 3] = UINT8_MAX;
        lit.pixels.at[4 * i + 3] = colour[3];
        glows = glows || is_layers;
    }
    *skin = glows ? lit : *skin;
    return glows ? glow : (ObImage){0};
}

/* A save deletes no file, so a layer that is no longer wanted becomes one black pixel. */
void quake_add_layer(ObJob *job, ObCompanions *companions, size_t skin, const ObImage *layer) {
    uint8_t black[] = {0, 0, 0, UINT8_MAX};
    ObImage blank = {"", OB_NONE, 1, 1, .pixels = {black, sizeof black}};
    bool glows = layer->pixels.count > 0;
    ob_add_follower(job, companions, skin, ending,
                    (ObCompanion){.bytes = ob_write_tga(job, glows ? layer : &blank, note),
                                  .own_pattern = own_pattern,
                                  .occasion = glows ? OB_ALWAYS : OB_IF_OUTDATED});
}

void quake_add_copied_layer(ObJob *job, const ObWriteRequest *request, ObCompanions *companions,
                            size_t skin, const char *texture) {
    const ObCopy *first = ob_copy_of(request, texture);
    size_t stem = strlen(ob_file_stem(job, first->name));
    for (const ObCopy *copy = first + 1; copy < request->copies.at + request->copies.count;
         copy++) {
        if (strcmp(copy->texture, texture) == 0 && strlen(copy->name) > stem) {
            ob_add_follower(
                job, companions, skin, copy->name + stem,
                (ObCompanion){.bytes = copy->bytes, .is_copy = true, .own_pattern = own_pattern});
        }
    }
    quake_add_layer(job, companions, skin, &(ObImage){0});
}
