/* Finds the pixels of a texture that faces show. */
#pragma once

#include "base/job.h"

/* Returns a byte for each pixel of a repeating image, the top row first. It is 1 if the centre
 * of the pixel or of a triangle lies in the other. Each triangle has six UV numbers. */
ObBytes ob_covered_pixels(ObJob *job, ObFloats uvs, int32_t width, int32_t height);
