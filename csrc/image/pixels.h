/* Works on images of either kind, indexed or RGBA. */
#pragma once

#include "model/document.h"

static inline const uint8_t *ob_pixel(const ObImage *image, size_t index) {
    return ob_is_indexed(image) ? &image->palette.at[4 * (size_t)image->pixels.at[index]]
                                : &image->pixels.at[4 * index];
}

/* Returns four bytes for each pixel. They are the image's own unless it is indexed. */
ObBytes ob_rgba_pixels(ObJob *job, const ObImage *image);

/* Returns the lowest alpha of its pixels. */
uint8_t ob_least_alpha(const ObImage *image);

/* Returns an image of floats from 0 to 1, four a pixel, whose rows go from the bottom up. */
ObImage ob_image_of_floats(ObJob *job, ObFloats floats, int32_t width, int32_t height);

/* Returns the image with each level of red, green and blue replaced. `levels` has the 256 new ones
 * of each in turn. */
ObImage ob_with_levels(ObJob *job, const ObImage *image, ObBytes levels);

/* Returns a square of the material's attribute `colour`, which is sRGB. It is grey without that
 * attribute, or without a material. */
ObImage ob_plain_image(ObJob *job, const ObMaterial *material, int32_t size);

/* Returns the image scaled to a size, without blending. */
ObImage ob_resize_image(ObJob *job, const ObImage *image, int32_t width, int32_t height);

/* Returns the image scaled to a size, with the mean of the pixels that each new one covers. */
ObImage ob_shrink_image(ObJob *job, const ObImage *image, int32_t width, int32_t height);
