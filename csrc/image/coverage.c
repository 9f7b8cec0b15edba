#include "image/coverage.h"

#include <math.h>

/* A triangle is followed over this many repeats of the image each way. */
enum { MOST_REPEATS = 4, FARTHEST_UV = 1 << 20, LARGEST_SIDE = 1 << 15 };

typedef struct {
    ObBytes pixels;
    int64_t width, height;
} Mask;

static void mark(Mask *mask, int64_t x, int64_t y) {
    x = (x % mask->width + mask->width) % mask->width;
    y = (y % mask->height + mask->height) % mask->height;
    mask->pixels.at[(mask->height - 1 - y) * mask->width + x] = 1;
}

static void fill_triangle(Mask *mask, const double x[3], const double y[3]) {
    int64_t bottom = (int64_t)ceil(fmin(fmin(y[0], y[1]), y[2]) - 0.5);
    int64_t top = (int64_t)floor(fmax(fmax(y[0], y[1]), y[2]) - 0.5);
    for (int64_t row = bottom; row <= OB_MIN(top, bottom + MOST_REPEATS * mask->height); row++) {
        double centre = (double)row + 0.5;
        double left = INFINITY;
        double right = -INFINITY;
        for (size_t a = 0, b = 2; a < 3; b = a++) {
            if (y[a] != y[b] && (y[a] - centre) * (y[b] - centre) <= 0) {
                double crossing = x[a] + (x[b] - x[a]) * (centre - y[a]) / (y[b] - y[a]);
                left = fmin(left, crossing);
                right = fmax(right, crossing);
            }
        }
        if (left > right) {
            continue;
        }
        int64_t first = (int64_t)ceil(left - 0.5);
        int64_t last = OB_MIN((int64_t)floor(right - 0.5), first + mask->width);
        for (int64_t column = first; column <= last; column++) {
            mark(mask, column, row);
        }
    }
    /* A face may be too small to hold any pixel's centre. */
    mark(mask, (int64_t)floor((x[0] + x[1] + x[2]) / 3), (int64_t)floor((y[0] + y[1] + y[2]) / 3));
}

static double within_reach(float uv) {
    return fmin(fmax(uv, -FARTHEST_UV), FARTHEST_UV);
}

ObBytes ob_covered_pixels(ObJob *job, ObFloats uvs, int32_t width, int32_t height) {
    if (width <= 0 || height <= 0 || width > LARGEST_SIDE || height > LARGEST_SIDE) {
        ob_fail(job, OB_BAD_ARGUMENT, "an image can't be %d x %d", width, height);
    }
    Mask mask = {.width = width, .height = height};
    OB_NEW(job, mask.pixels, (size_t)width * (size_t)height);
    for (size_t at = 0; at + 6 <= uvs.count; at += 6) {
        double x[3];
        double y[3];
        for (size_t i = 0; i < 3; i++) {
            x[i] = within_reach(uvs.at[at + 2 * i]) * width;
            y[i] = within_reach(uvs.at[at + 2 * i + 1]) * height;
        }
        fill_triangle(&mask, x, y);
    }
    return mask.pixels;
}
