#include "image/pcx.h"

#include "base/buffer.h"
#include "base/cursor.h"

enum {
    HEADER_SIZE = 128,
    WINDOW_AT = 4,
    PLANES_AT = 65,
    ROW_SIZE_AT = 66,
    PALETTE_MARK = 0x0C,
    PALETTE_SIZE = 3 * OB_PALETTE_COLOURS,
    RUN_MARK = 0xC0,
    LONGEST_RUN = 0x3F,
};

static const uint8_t signature[] = {10, 5, 1, 8};

/* Runs may cross the end of a row, as some old editors wrote them. */
static uint8_t *unpack_runs(ObCursor *cursor, size_t size) {
    size_t start = cursor->offset;
    ObBytes packed = ob_take_rest(cursor);
    uint8_t *bytes = ob_scratch(cursor->job, OB_MIN(size, packed.count * LONGEST_RUN), 1);
    size_t done = 0;
    for (size_t i = 0; i < packed.count && done < size; i++) {
        size_t run = 1;
        if (packed.at[i] >= RUN_MARK && i + 1 < packed.count) {
            run = OB_MIN((size_t)(packed.at[i] & LONGEST_RUN), size - done);
            i++;
        }
        memset(bytes + done, packed.at[i], run);
        done += run;
    }
    if (done < size) {
        ob_fail(cursor->job, OB_DAMAGED,
                "byte %zu: expected %zu bytes of pixels, but they end after %zu; the image is "
                "cut short",
                start, size, done);
    }
    return bytes;
}

static ObBytes read_palette(ObJob *job, const uint8_t *colours) {
    ObBytes palette;
    OB_NEW(job, palette, OB_PALETTE_BYTES);
    for (size_t i = 0; i < OB_PALETTE_COLOURS; i++) {
        memcpy(&palette.at[4 * i], &colours[3 * i], 3);
        palette.at[4 * i + 3] = 255;
    }
    return palette;
}

ObImage ob_read_pcx(ObJob *job, ObBytes file, const char *name) {
    ObCursor cursor = {job, file, 0};
    const uint8_t *header = ob_take(&cursor, 1, HEADER_SIZE, "a PCX header").at;
    size_t planes = header[PLANES_AT];
    if (header[0] != signature[0] || header[2] != signature[2] || header[3] != signature[3] ||
        (planes != 1 && planes != 3)) {
        ob_fail(job, OB_UNKNOWN_FORMAT,
                "byte 0: expected a run-length PCX image of 256 colours or 24 bits");
    }
    const uint8_t *window = header + WINDOW_AT;
    ObImage image = {.name = name,
                     .origin = OB_NONE,
                     .width = ob_load_u16(window + 4) - ob_load_u16(window) + 1,
                     .height = ob_load_u16(window + 6) - ob_load_u16(window + 2) + 1};
    size_t row_size = ob_load_u16(header + ROW_SIZE_AT);
    if (image.width <= 0 || image.height <= 0 || row_size < (size_t)image.width) {
        ob_fail(job, OB_DAMAGED,
                "byte %d: the image is %d x %d in rows of %zu bytes, so it is damaged", WINDOW_AT,
                image.width, image.height, row_size);
    }
    if (planes == 1) {
        ObCursor ahead = cursor;
        ob_take(&ahead, 1, PALETTE_SIZE, "a palette");
        cursor.bytes.count -= PALETTE_SIZE;
        image.palette = read_palette(job, file.at + cursor.bytes.count);
    }
    size_t width = (size_t)image.width;
    const uint8_t *rows = unpack_runs(&cursor, row_size * planes * (size_t)image.height);
    OB_NEW(job, image.pixels, ob_pixel_count(&image) * (planes == 1 ? 1 : 4));
    for (size_t y = 0; y < (size_t)image.height; y++, rows += row_size * planes) {
        if (planes == 1) {
            memcpy(&image.pixels.at[y * width], rows, width);
        }
        for (size_t x = 0; planes == 3 && x < width; x++) {
            const uint8_t pixel[] = {rows[x], rows[row_size + x], rows[2 * row_size + x], 255};
            memcpy(&image.pixels.at[4 * (y * width + x)], pixel, sizeof pixel);
        }
    }
    return image;
}

static void put_row(ObBuffer *out, const uint8_t *row, size_t width) {
    for (size_t x = 0, run = 1; x < width; x += run) {
        for (run = 1; run < LONGEST_RUN && x + run < width && row[x + run] == row[x];) {
            run++;
        }
        if (run > 1 || row[x] >= RUN_MARK) {
            ob_put_u8(out, (uint8_t)(RUN_MARK | run));
        }
        ob_put_u8(out, row[x]);
    }
}

ObBytes ob_write_pcx(ObJob *job, const ObImage *image) {
    if (image->width > UINT16_MAX || image->height > UINT16_MAX) {
        ob_fail(job, OB_CANT_HOLD,
                "the image \"%s\" is %d x %d, but PCX holds at most 65,535 each way", image->name,
                image->width, image->height);
    }
    ObBuffer out = {.job = job};
    ob_put(&out, signature, sizeof signature);
    ob_put_i32(&out, 0);
    ob_put_u16(&out, (uint16_t)(image->width - 1));
    ob_put_u16(&out, (uint16_t)(image->height - 1));
    ob_extend(&out, PLANES_AT - out.bytes.count);
    ob_put_u8(&out, 1);
    /* Rows are not padded to an even length, because Quake II would draw the padding. */
    ob_put_u16(&out, (uint16_t)image->width);
    ob_put_u16(&out, 1); /* This marks a colour palette, not a grey one. */
    ob_extend(&out, HEADER_SIZE - out.bytes.count);
    for (size_t y = 0; y < (size_t)image->height; y++) {
        put_row(&out, &image->pixels.at[y * (size_t)image->width], (size_t)image->width);
    }
    ob_put_u8(&out, PALETTE_MARK);
    for (size_t i = 0; i < OB_PALETTE_COLOURS; i++) {
        ob_put(&out, &image->palette.at[4 * i], 3);
    }
    return out.bytes;
}
