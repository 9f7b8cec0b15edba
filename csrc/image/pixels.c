#include "image/pixels.h"

#include <math.h>

#include "base/cursor.h"

enum { LEVELS = 256 };

ObBytes ob_rgba_pixels(ObJob *job, const ObImage *image) {
    ObBytes rgba = image->pixels;
    if (ob_is_indexed(image)) {
        OB_NEW(job, rgba, 4 * ob_pixel_count(image));
        for (size_t i = 0; i < image->pixels.count; i++) {
            memcpy(&rgba.at[4 * i], ob_pixel(image, i), 4);
        }
    }
    return rgba;
}

uint8_t ob_least_alpha(const ObImage *image) {
    const ObBytes pixels = image->pixels;
    if (ob_is_indexed(image)) {
        uint8_t least = UINT8_MAX;
        for (size_t i = 0; i < pixels.count; i++) {
            least = OB_MIN(least, ob_pixel(image, i)[3]);
        }
        return least;
    }
    /* Most images are opaque, and this loop becomes vector instructions. */
    uint32_t common = UINT32_MAX;
    for (size_t i = 0; i < pixels.count / 4; i++) {
        common &= ob_load_u32(&pixels.at[4 * i]);
    }
    uint8_t least = UINT8_MAX;
    for (size_t i = 3; common >> 24 != UINT8_MAX && i < pixels.count; i += 4) {
        least = OB_MIN(least, pixels.at[i]);
    }
    return least;
}

ObImage ob_image_of_floats(ObJob *job, ObFloats floats, int32_t width, int32_t height) {
    ObImage image = {"", OB_NONE, .width = width, .height = height};
    if (width < 0 || height < 0 || floats.count != 4 * ob_pixel_count(&image)) {
        ob_fail(job, OB_BAD_ARGUMENT, "%zu numbers are no image of %d x %d", floats.count, width,
                height);
    }
    OB_NEW(job, image.pixels, floats.count);
    size_t row = 4 * (size_t)width;
    for (size_t start = 0; start < floats.count; start += row) {
        const float *restrict from = &floats.at[floats.count - row - start];
        uint8_t *restrict to = &image.pixels.at[start];
        for (size_t i = 0; i < row; i++) {
            float level = from[i] * UINT8_MAX + 0.5F;
            level = level > 0 ? level : 0;
            to[i] = (uint8_t)(int32_t)(level < UINT8_MAX ? level : UINT8_MAX);
        }
    }
    return image;
}

ObImage ob_with_levels(ObJob *job, const ObImage *image, ObBytes levels) {
    if (levels.count != 3 * (size_t)LEVELS || ob_is_indexed(image) ||
        image->pixels.count != 4 * ob_pixel_count(image)) {
        ob_fail(job, OB_BAD_ARGUMENT, "expected an RGBA image, and 256 levels of each colour");
    }
    ObBytes pixels = image->pixels;
    OB_UNSHARE(job, pixels);
    for (size_t i = 0; i < pixels.count; i += 4) {
        for (size_t c = 0; c < 3; c++) {
            pixels.at[i + c] = levels.at[LEVELS * c + pixels.at[i + c]];
        }
    }
    ObImage changed = *image;
    changed.pixels = pixels;
    return changed;
}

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

/* A new row or column covers these old ones. */
typedef struct {
    size_t first, count;
} Span;

static Span span_of(int64_t index, int64_t old_size, int64_t new_size) {
    int64_t first = index * old_size / new_size;
    return (Span){(size_t)first, (size_t)OB_MAX((index + 1) * old_size / new_size - first, 1)};
}

static void sum_rows(const uint8_t *restrict rgba, size_t row_size, Span rows,
                     uint32_t *restrict sums) {
    memset(sums, 0, row_size * sizeof *sums);
    for (size_t y = rows.first; y < rows.first + rows.count; y++) {
        for (size_t i = 0; i < row_size; i++) {
            sums[i] += rgba[y * row_size + i];
        }
    }
}

ObImage ob_shrink_image(ObJob *job, const ObImage *image, int32_t width, int32_t height) {
    if (width >= image->width && height >= image->height) {
        return ob_resize_image(job, image, width, height);
    }
    ObImage shrunk = {image->name, image->origin, .width = width, .height = height};
    OB_NEW(job, shrunk.pixels, 4 * ob_pixel_count(&shrunk));
    const uint8_t *rgba = ob_rgba_pixels(job, image).at;
    size_t row_size = 4 * (size_t)image->width;
    uint32_t *of_rows = ob_scratch(job, row_size, sizeof *of_rows);
    Span *columns = ob_scratch(job, (size_t)width, sizeof *columns);
    for (int32_t x = 0; x < width; x++) {
        columns[x] = span_of(x, image->width, width);
    }
    uint8_t *level = shrunk.pixels.at;
    for (int32_t y = 0; y < height; y++) {
        Span rows = span_of(y, image->height, height);
        sum_rows(rgba, row_size, rows, of_rows);
        for (int32_t x = 0; x < width; x++) {
            Span span = columns[x];
            uint64_t count = span.count * rows.count;
            uint64_t sums[4] = {count / 2, count / 2, count / 2, count / 2};
            for (size_t i = span.first; i < span.first + span.count; i++) {
                for (size_t c = 0; c < 4; c++) {
                    sums[c] += of_rows[4 * i + c];
                }
            }
            for (size_t c = 0; c < 4; c++) {
                *level++ = (uint8_t)(sums[c] / count);
            }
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
