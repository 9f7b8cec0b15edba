#include "image/pixels.h"

#include <math.h>

ObImage ob_resize_image(ObJob *job, const ObImage *image, int32_t width, int32_t height) {
    size_t depth = ob_is_indexed(image) ? 1 : 4;
    ObImage resized = *image;
    resized.width = width;
    resized.height = height;
    OB_NEW(job, resized.pixels, depth * ob_pixel_count(&resized));
    uint8_t *pixel = resized.pixels.at;
    for (int64_t y = 0; y < height; y++) {
        int64_t row = (2 * y + 1) * image->height / (2 * (int64_t)height);
        for (int64_t x = 0; x < width; x++, pixel += depth) {
            int64_t column = (2 * x + 1) * image->width / (2 * (int64_t)width);
            memcpy(pixel, &image->pixels.at[depth * (size_t)(row * image->width + column)], depth);
        }
    }
    return resized;
}

ObImage ob_shrink_image(ObJob *job, const ObImage *image, int32_t width, int32_t height) {
    if (width >= image->width && height >= image->height) {
        return ob_resize_image(job, image, width, height);
    }
    ObImage shrunk = {image->name, image->origin, .width = width, .height = height};
    OB_NEW(job, shrunk.pixels, 4 * ob_pixel_count(&shrunk));
    for (int64_t i = 0; i < (int64_t)ob_pixel_count(&shrunk); i++) {
        int64_t left = i % width * image->width / width;
        int64_t top = i / width * image->height / height;
        int64_t columns = OB_MAX((i % width + 1) * image->width / width - left, 1);
        int64_t count = columns * OB_MAX((i / width + 1) * image->height / height - top, 1);
        int64_t sums[4] = {0};
        for (int64_t k = 0; k < count; k++) {
            const uint8_t *pixel =
                ob_pixel(image, (size_t)((top + k / columns) * image->width + left + k % columns));
            for (size_t c = 0; c < 4; c++) {
                sums[c] += pixel[c];
            }
        }
        for (size_t c = 0; c < 4; c++) {
            shrunk.pixels.at[4 * (size_t)i + c] = (uint8_t)((sums[c] + count / 2) / count);
        }
    }
    return shrunk;
}

ObImage ob_plain_image(ObJob *job, const ObMaterial *material, int32_t size) {
    ObDoubles colour =
        material ? ob_get_floats(material->attributes, OB_ATTR_COLOUR) : (ObDoubles){0};
    ObImage image = {material ? material->name : "plain", OB_NONE, .width = size, .height = size};
    OB_NEW(job, image.pixels, 4 * ob_pixel_count(&image));
    for (size_t i = 0; i < image.pixels.count; i++) {
        double value = i % 4 == 3 ? 1 : i % 4 < colour.count ? colour.at[i % 4] : 0.75;
        image.pixels.at[i] = (uint8_t)lround(255 * fmin(fmax(value, 0), 1));
    }
    return image;
}
