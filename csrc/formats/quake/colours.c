#include "formats/quake/colours.h"

#include "formats/quake/attributes.h"
#include "formats/quake/kinds.h"
#include "formats/quake/mdl.h"
#include "formats/quake/palettes.h"
#include "image/palette.h"
#include "image/pixels.h"

enum { SHIRT, TROUSERS, GLOW };
enum { ROW = 16, SHIRT_ROW = 1, TROUSERS_ROW = 6, ALL_ROWS = 0xFFFF, GLOWING_ROWS = 0xC000 };
enum { TEAM_ROWS = 1 << SHIRT_ROW | 1 << TROUSERS_ROW, MASKED_FROM = 128 };

/* These two glow, but are also what anyone gets who picks plain red or white. */
enum { PURE_RED = 251, PURE_WHITE = 254 };
/* With fewer colours than this, an image may lie in the palette by chance. */
enum { MANY_COLOURS = 8 };
/* A glowing colour is taken unless it is this much further off than an ordinary one. */
enum { WORTH_A_GLOW = 9 * 60 * 60, DARKEST_GLOW = 32, ON_TEAM_ROW = 9 * 3 * 3 };

QuakeColouring quake_colouring(ObJob *job, const ObWriteRequest *request, const ObModel *model) {
    ObBytes given = ob_get_bytes(request->options, QUAKE_OPT_PALETTE);
    const ObFile *source = ob_find_file(request->companions, QUAKE_PALETTE_PATH);
    bool is_hexen = ob_get_int(model->attributes, QUAKE_ATTR_RAPO, 0) ||
                    ob_same_name(ob_get_text(request->options, QUAKE_OPT_ENGINE, ""), "HEXEN2");
    bool has_holes = ob_get_int(model->attributes, QUAKE_ATTR_FLAGS, 0) & MDL_HOLES;
    ObBytes colours = given.count == 0 && source ? source->bytes : given;
    return (QuakeColouring){
        mdl_palette(job, colours, is_hexen, has_holes), !is_hexen && mdl_is_player(request, model),
        is_hexen || ob_get_int(request->options, QUAKE_OPT_FULLBRIGHT, 0), is_hexen, has_holes};
}

static ObImage in_rows(ObJob *job, QuakeColouring colouring, const ObImage *image, unsigned rows) {
    ObMatching matching = {colouring.palette, QUAKE_CLEAR_INDEX, .clear_index = OB_NONE,
                           .avoided_rows = (uint16_t)~rows};
    return ob_match_palette(job, image, matching);
}

static int error_at(const ObImage *matched, const ObImage *image, size_t pixel) {
    return ob_colour_distance(ob_pixel(matched, pixel), ob_pixel(image, pixel));
}

static ObImage given_mask(ObJob *job, ObImages images, const ObMaterial *material,
                          const ObImage *image) {
    int32_t index = ob_get_int(material->attributes, QUAKE_ATTR_MASK, OB_NONE);
    ObImage mask = {"mask", OB_NONE, .width = image->width, .height = image->height};
    if (ob_in_range(index, images.count)) {
        ObImage given = ob_resize_image(job, &images.at[index], mask.width, mask.height);
        mask.pixels = ob_rgba_pixels(job, &given);
    } else {
        OB_NEW(job, mask.pixels, 4 * ob_pixel_count(&mask));
    }
    const ObBytes rgba = mask.pixels;
    for (size_t i = 3; i < rgba.count; i += 4) {
        rgba.at[i] = UINT8_MAX;
    }
    return mask;
}

/* Returns how many colours the image has if all are the palette's, and else 0. */
static size_t count_palette_colours(const ObImage *image, const ObImage *nearest) {
    bool seen[OB_PALETTE_COLOURS] = {0};
    size_t count = 0;
    for (size_t i = 0; i < ob_pixel_count(image); i++) {
        if (ob_pixel(image, i)[3] >= MASKED_FROM && error_at(nearest, image, i) > 0) {
            return 0;
        }
        count += !seen[nearest->pixels.at[i]];
        seen[nearest->pixels.at[i]] = true;
    }
    return count;
}

/* Tries a few pixels, which spares most images a search for all of theirs. */
static bool may_lie_in_palette(const ObImage *image, ObBytes palette) {
    const size_t tries = 61;
    for (size_t i = 0; i < ob_pixel_count(image); i += ob_pixel_count(image) / tries + 1) {
        bool is_found = ob_pixel(image, i)[3] < MASKED_FROM;
        for (size_t entry = 0; !is_found && entry < OB_PALETTE_BYTES; entry += 4) {
            is_found = ob_same_bytes(&palette.at[entry], ob_pixel(image, i), 3);
        }
        if (!is_found) {
            return false;
        }
    }
    return true;
}

static void mark_exact_colours(ObJob *job, QuakeColouring colouring, const ObImage *image,
                               ObImage *mask) {
    bool is_painted = image->palette.count > 0 && !ob_is_indexed(image) &&
                      ob_same_colours(image->palette, colouring.palette);
    if (!is_painted && !may_lie_in_palette(image, colouring.palette)) {
        return;
    }
    ObImage nearest = in_rows(job, colouring, image, ALL_ROWS);
    size_t colours = is_painted ? 0 : count_palette_colours(image, &nearest);
    if (colours == 0 && !is_painted) {
        return;
    }
    /* A few of the reserved colours are in other rows too. */
    ObImage ordinary = in_rows(job, colouring, image, ALL_ROWS & ~(TEAM_ROWS | GLOWING_ROWS));
    for (size_t i = 0; i < ob_pixel_count(image); i++) {
        uint8_t *marks = &mask->pixels.at[4 * i];
        int index = nearest.pixels.at[i];
        if (error_at(&nearest, image, i) > 0 || marks[SHIRT] >= MASKED_FROM ||
            marks[TROUSERS] >= MASKED_FROM) {
            continue;
        }
        bool is_reserved = error_at(&ordinary, image, i) > 0 || ordinary.pixels.at[i] == index;
        bool may_glow = is_painted ? index != PURE_RED && index != PURE_WHITE
                                   : colours >= MANY_COLOURS || ob_is_indexed(image);
        marks[SHIRT] =
            colouring.is_player && is_reserved && index / ROW == SHIRT_ROW ? UINT8_MAX : 0;
        marks[TROUSERS] =
            colouring.is_player && is_reserved && index / ROW == TROUSERS_ROW ? UINT8_MAX : 0;
        if (index >= QUAKE_FIRST_FULLBRIGHT && may_glow) {
            marks[GLOW] = UINT8_MAX;
        } else if (colours >= MANY_COLOURS) {
            marks[GLOW] = 0; /* A skin that only emits to be shown unlit keeps its colours. */
        }
    }
}

ObImage quake_mask_of(ObJob *job, QuakeColouring colouring, ObImages images,
                      const ObMaterial *material, const ObImage *image) {
    ObImage mask = given_mask(job, images, material, image);
    mark_exact_colours(job, colouring, image, &mask);
    return mask;
}

static bool has_any(const ObImage *mask, size_t channel) {
    for (size_t i = channel; i < mask->pixels.count; i += 4) {
        if (mask->pixels.at[i] >= MASKED_FROM) {
            return true;
        }
    }
    return false;
}

static int brightness_of(const uint8_t *pixel) {
    return OB_MAX(OB_MAX(pixel[0], pixel[1]), pixel[2]);
}

/* The game gives the row another hue, so only a pixel's brightness counts, unless it has one of the
 * row's own colours. */
static void paint_team(ObJob *job, QuakeColouring colouring, const ObImage *image,
                       const ObImage *mask, size_t channel, ObImage *skin) {
    int row = channel == SHIRT ? SHIRT_ROW : TROUSERS_ROW;
    ObImage nearest = in_rows(job, colouring, image, 1U << row);
    for (size_t i = 0; i < skin->pixels.count; i++) {
        if (mask->pixels.at[4 * i + channel] >= MASKED_FROM) {
            int by_brightness = ROW * row + brightness_of(ob_pixel(image, i)) / ROW;
            bool is_on_row = error_at(&nearest, image, i) <= ON_TEAM_ROW;
            skin->pixels.at[i] = is_on_row ? nearest.pixels.at[i] : (uint8_t)by_brightness;
        }
    }
}

static void paint_glow(ObJob *job, QuakeColouring colouring, const ObImage *image,
                       const ObImage *mask, ObImage *skin) {
    ObImage glowing = in_rows(job, colouring, image, GLOWING_ROWS);
    size_t asked = 0;
    size_t refused = 0;
    for (size_t i = 0; i < skin->pixels.count; i++) {
        if (mask->pixels.at[4 * i + GLOW] >= MASKED_FROM &&
            brightness_of(ob_pixel(image, i)) >= DARKEST_GLOW) {
            bool is_near = error_at(&glowing, image, i) <= error_at(skin, image, i) + WORTH_A_GLOW;
            skin->pixels.at[i] = is_near ? glowing.pixels.at[i] : skin->pixels.at[i];
            asked++;
            refused += !is_near;
        }
    }
    if (refused > asked / 10) {
        ob_warn_on(job, "glow-lost", OB_CULPRIT(MATERIAL, image->name),
                   "parts of the skin \"%s\" emit a colour that is near none of the fullbright "
                   "ones, so they don't glow",
                   image->name);
    }
}

ObImage quake_coloured(ObJob *job, QuakeColouring colouring, ObImages images,
                       const ObMaterial *material, const ObImage *image, const ObImage *before) {
    bool is_ready = ob_is_indexed(image) && ob_same_colours(image->palette, colouring.palette);
    if (is_ready && !OB_FIND_ATTRIBUTE(material->attributes, QUAKE_ATTR_MASK)) {
        return *image;
    }
    ObImage mask = given_mask(job, images, material, image);
    ObImage own = *image;
    if (is_ready) {
        /* Indices that suit the palette would be kept as they are, whichever rows are asked for. */
        own.pixels = ob_rgba_pixels(job, image);
        before = image;
    }
    mark_exact_colours(job, colouring, &own, &mask);
    bool has_team[] = {has_any(&mask, SHIRT), has_any(&mask, TROUSERS)};
    ObMatching matching = {
        .palette = colouring.palette,
        .usable = colouring.any_may_glow ? QUAKE_CLEAR_INDEX : QUAKE_FIRST_FULLBRIGHT,
        .clear_index = !colouring.has_holes ? OB_NONE
                       : colouring.is_hexen ? 0
                                            : QUAKE_CLEAR_INDEX,
        .before = before,
        .avoided_rows =
            colouring.is_player || has_team[SHIRT] || has_team[TROUSERS] ? TEAM_ROWS : 0,
    };
    ObImage plain = ob_match_palette(job, &own, matching);
    ObImage skin = plain;
    OB_UNSHARE(job, skin.pixels);
    if (!colouring.is_hexen && has_any(&mask, GLOW)) {
        paint_glow(job, colouring, &own, &mask, &skin);
    }
    for (size_t channel = SHIRT; channel <= TROUSERS; channel++) {
        if (has_team[channel]) {
            paint_team(job, colouring, &own, &mask, channel, &skin);
        }
    }
    for (size_t i = 0; colouring.has_holes && i < skin.pixels.count; i++) {
        if (ob_pixel(&own, i)[3] < MASKED_FROM) {
            skin.pixels.at[i] = plain.pixels.at[i];
        } else if (skin.pixels.at[i] == matching.clear_index) {
            skin.pixels.at[i] = 1; /* Hexen II has black twice, and only the first is a hole. */
        }
    }
    return skin;
}
