#include "image/tga.h"

#include "base/buffer.h"
#include "image/palette.h"

ObBytes ob_write_tga(ObJob *job, const ObImage *image) {
    enum { TRUE_COLOUR = 2, SIZE_AT = 12 };
    if (image->width > UINT16_MAX || image->height > UINT16_MAX) {
        ob_fail(job, "the picture \"%s\" is %d x %d, but TGA holds at most 65,535 each way",
                image->name, image->width, image->height);
    }
    size_t depth = 3;
    for (size_t i = 0; i < ob_pixel_count(image); i++) {
        depth = ob_pixel(image, i)[3] < 255 ? 4 : depth;
    }
    ObBuffer out = {.job = job};
    ob_extend(&out, SIZE_AT)[2] = TRUE_COLOUR;
    ob_put_u16(&out, (uint16_t)image->width);
    ob_put_u16(&out, (uint16_t)image->height);
    ob_put_u8(&out, (uint8_t)(8 * depth));
    ob_put_u8(&out, (uint8_t)(8 * (depth - 3)));
    for (size_t y = (size_t)image->height; y-- > 0;) {
        for (size_t x = 0; x < (size_t)image->width; x++) {
            const uint8_t *pixel = ob_pixel(image, y * (size_t)image->width + x);
            ob_put(&out, (uint8_t[]){pixel[2], pixel[1], pixel[0], pixel[3]}, depth);
        }
    }
    return out.bytes;
}
