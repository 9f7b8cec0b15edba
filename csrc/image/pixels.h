/* Works on images of either kind, indexed or RGBA. */
#pragma once

#include "model/document.h"

static inline const uint8_t *ob_pixel(const ObImage *image, size_t index) {
    return ob_is_indexed(image) ? &image->palette.at[4 * (size_t)image->pixels.at[index]]
                                : &image->pixels.at[4 * index];
}

/* Returns a square of the material's attribute `colour`, which is sRGB. It is grey without that
 * attribute, or without a material. */
ObImage ob_plain_image(ObJob *job, const ObMaterial *material, int32_t size);

/* Returns the image scaled to a size, without blending. */
ObImage ob_resize_image(ObJob *job, const ObImage *image, int32_t width, int32_t height);

/* Returns the image scaled to a size, with the mean of the pixels that each new one covers. */
ObImage ob_shrink_image(ObJob *job, const ObImage *image, int32_t width, int32_t height);
