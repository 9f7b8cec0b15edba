/* Fits images to palettes of 256 x RGBA. */
#pragma once

#include "model/document.h"

typedef struct {
    ObBytes palette;
    size_t usable;         /* only the first so many colours are chosen */
    bool allow_exact;      /* unless a pixel has one of the others exactly */
    int32_t clear_index;   /* for see-through pixels, or OB_NONE */
    const ObImage *before; /* an indexed earlier state, whose unchanged pixels keep their index */
} ObMatching;

/* The image as indices, each the nearest colour. An image in that palette stays as it is. */
ObImage ob_match_palette(ObJob *job, const ObImage *image, ObMatching matching);

/* A palette whose first `count` colours suit the image: its own, if it has no more. */
ObBytes ob_choose_palette(ObJob *job, const ObImage *image, size_t count);
