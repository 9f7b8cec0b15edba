#include "image/tga.h"

#include "base/buffer.h"
#include "base/compression.h"
#include "base/cursor.h"
#include "image/pixels.h"

ObBytes ob_write_tga(ObJob *job, const ObImage *image, const char *comment) {
    enum { TRUE_COLOUR = 2, SIZE_AT = 12 };
    if (image->width > UINT16_MAX || image->height > UINT16_MAX) {
        ob_fail(job, OB_CANT_HOLD,
                "the image \"%s\" is %d x %d, but TGA holds at most 65,535 each way", image->name,
                image->width, image->height);
    }
    size_t depth = ob_least_alpha(image) < UINT8_MAX ? 4 : 3;
    ObBuffer out = {.job = job};
    ob_extend(&out, SIZE_AT)[2] = TRUE_COLOUR;
    ob_put_u16(&out, (uint16_t)image->width);
    ob_put_u16(&out, (uint16_t)image->height);
    ob_put_u8(&out, (uint8_t)(8 * depth));
    ob_put_u8(&out, (uint8_t)(8 * (depth - 3)));
    if (comment) {
        out.bytes.at[0] = (uint8_t)(strlen(comment) + 1);
        ob_put(&out, comment, strlen(comment) + 1);
    }
    const uint8_t *rgba = ob_rgba_pixels(job, image).at;
    size_t width = (size_t)image->width;
    /* Each pixel is stored as four bytes, of which the next may overwrite the last. */
    uint8_t *stored = ob_extend(&out, depth * ob_pixel_count(image) + 1);
    for (size_t y = (size_t)image->height; y-- > 0;) {
        for (size_t x = 0; x < width; x++, stored += depth) {
            uint32_t pixel = __builtin_bswap32(ob_load_u32(&rgba[4 * (y * width + x)]));
            pixel = pixel >> 8 | pixel << 24;
            memcpy(stored, &pixel, sizeof pixel);
        }
    }
    return (ObBytes){out.bytes.at, out.bytes.count - 1};
}

static void decode_colour(const uint8_t *stored, size_t size, bool grey, uint8_t *rgba) {
    rgba[3] = size == 4 || (grey && size == 2) ? stored[size - 1]
              : size == 2                      ? (uint8_t)((stored[1] >> 7) * UINT8_MAX)
                                               : UINT8_MAX;
    for (size_t c = 0; c < 3; c++) {
        rgba[c] = grey || size == 1 ? stored[0]
                  : size == 2 ? (uint8_t)((ob_load_u16(stored) >> (10 - 5 * c) & 31) * 255 / 31)
                              : stored[2 - c];
    }
}

/* These are the fields of the header's last byte, the descriptor. */
enum { ALPHA_BITS = 0x0F, RIGHT_FIRST = 0x10, TOP_FIRST = 0x20, INTERLEAVING = 0xC0 };

/* Returns where a row of the file belongs, counted from the top. An interleaved file has every
 * second or fourth row first, and then those in between. */
static size_t place_of_row(size_t row, size_t height, uint8_t descriptor) {
    size_t step = (size_t[]){1, 2, 4, 1}[(descriptor & INTERLEAVING) >> 6];
    size_t first = 0;
    for (size_t in_pass; row >= (in_pass = (height - first + step - 1) / step); first++) {
        row -= in_pass;
    }
    row = first + row * step;
    return descriptor & TOP_FIRST ? row : height - 1 - row;
}

/* The games take a fourth byte as alpha even if the descriptor gives it no bits, and many files
 * count on that. It is only padding if it is 0 throughout. The top bit of a 16-bit colour counts
 * only if it is declared, and set somewhere. */
static void drop_false_alpha(ObImage *image, bool is_one_bit, bool is_declared) {
    bool shows = false;
    for (size_t i = 3; !shows && i < image->pixels.count; i += 4) {
        shows = image->pixels.at[i] > 0;
    }
    bool counts = is_one_bit ? is_declared && shows : is_declared || shows;
    for (size_t i = 3; !counts && i < image->pixels.count; i += 4) {
        image->pixels.at[i] = UINT8_MAX;
    }
}

ObImage ob_read_tga(ObJob *job, ObBytes file, const char *name) {
    enum { HEADER = 18, MAPPED = 1, GREY = 3, CODED = 8, RUN = 0x80 };
    ObCursor cursor = {job, file, 0};
    const uint8_t *header = ob_take(&cursor, 1, HEADER, "a TGA header").at;
    ObImage image = {name, OB_NONE, .width = ob_load_u16(&header[12]),
                     .height = ob_load_u16(&header[14])};
    int kind = header[2] & ~CODED;
    size_t size = (header[16] + 7U) / 8;
    size_t entry_size = (header[7] + 7U) / 8;
    size_t count = ob_pixel_count(&image);
    if (kind < MAPPED || kind > GREY || size < 1 || size > 4 || count == 0 ||
        count / RUN > file.count ||
        (kind == MAPPED && (size != 1 || entry_size < 2 || entry_size > 4))) {
        ob_fail(job, OB_DAMAGED, "byte 0: expected a TGA image; it is damaged, or of a rare kind");
    }
    ob_take(&cursor, header[0], 1, "its comment");
    ObBytes map =
        ob_take(&cursor, header[1] ? ob_load_u16(&header[5]) : 0, entry_size, "its palette");
    ob_limit_unpacked(job, 4 * count, file.count, cursor.offset);
    OB_NEW(job, image.pixels, 4 * count);
    const uint8_t *stored = header;
    bool repeats = false;
    size_t width = (size_t)image.width;
    size_t row = 0;
    for (size_t i = 0, left = header[2] & CODED ? 0 : count; i < count; i++, left--) {
        bool starts = left == 0;
        if (starts) {
            uint8_t packet = *ob_take(&cursor, 1, 1, "pixels").at;
            repeats = packet & RUN;
            left = (packet & (RUN - 1)) + 1U;
        }
        stored = starts || !repeats ? ob_take(&cursor, 1, size, "pixels").at : stored;
        size_t column = i % width;
        row = column == 0 ? place_of_row(i / width, (size_t)image.height, header[17]) : row;
        column = header[17] & RIGHT_FIRST ? width - 1 - column : column;
        uint8_t *rgba = &image.pixels.at[4 * (row * width + column)];
        size_t entry = (size_t)(uint16_t)(*stored - ob_load_u16(&header[3])) * entry_size;
        if (kind != MAPPED) {
            decode_colour(stored, size, kind == GREY, rgba);
        } else if (entry < map.count) {
            decode_colour(&map.at[entry], entry_size, false, rgba);
        }
    }
    drop_false_alpha(&image, kind != GREY && (kind == MAPPED ? entry_size : size) == 2,
                     header[17] & ALPHA_BITS);
    return image;
}
