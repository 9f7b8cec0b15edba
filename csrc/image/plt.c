#include "image/plt.h"

#include "base/buffer.h"
#include "base/cursor.h"
#include "image/pixels.h"

enum { HEADER_SIZE = 24, LAYERS = 10 };

ObImage ob_read_plt(ObJob *job, ObBytes file, const char *name) {
    ObCursor cursor = {job, file, 0};
    const uint8_t *header = ob_take(&cursor, 1, HEADER_SIZE, "a PLT header").at;
    ObImage image = {.name = name,
                     .origin = OB_NONE,
                     .width = ob_load_i32(header + 16),
                     .height = ob_load_i32(header + 20)};
    if (!ob_has_magic(file, "PLT ") || image.width <= 0 || image.height <= 0) {
        ob_fail(job, OB_UNKNOWN_FORMAT, "byte 0: expected a PLT texture");
    }
    size_t width = (size_t)image.width;
    const uint8_t *stored = ob_take(&cursor, image.height, 2 * width, "rows of pixels").at;
    OB_NEW(job, image.pixels, 4 * ob_pixel_count(&image));
    for (size_t y = (size_t)image.height; y-- > 0;) {
        for (size_t x = 0; x < width; x++, stored += 2) {
            uint8_t *pixel = &image.pixels.at[4 * (y * width + x)];
            pixel[0] = stored[0];
            pixel[1] = stored[1] % LAYERS;
            pixel[3] = 255;
        }
    }
    return image;
}

ObBytes ob_write_plt(ObJob *job, const ObImage *image) {
    ObBuffer out = {.job = job};
    ob_put_text(&out, "PLT V1  ");
    ob_put_i32(&out, LAYERS);
    ob_put_i32(&out, 0);
    ob_put_i32(&out, image->width);
    ob_put_i32(&out, image->height);
    size_t width = (size_t)image->width;
    uint8_t *stored = ob_extend(&out, 2 * ob_pixel_count(image));
    for (size_t y = (size_t)image->height; y-- > 0;) {
        for (size_t x = 0; x < width; x++, stored += 2) {
            const uint8_t *pixel = ob_pixel(image, y * width + x);
            stored[0] = pixel[0];
            stored[1] = pixel[1] % LAYERS;
        }
    }
    return out.bytes;
}
