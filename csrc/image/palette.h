/* Fits images to palettes of 256 x RGBA. */
#pragma once

#include "model/document.h"

typedef struct {
    ObBytes palette;
    size_t usable;       /* Only the first so many colours are chosen. */
    bool allow_exact;    /* One of the others is chosen too if a pixel has exactly its colour. */
    int32_t clear_index; /* See-through pixels get this index, unless it is OB_NONE. */
    /* This is an indexed earlier state, whose unchanged pixels keep their index. */
    const ObImage *before;
} ObMatching;

/* Returns the image as indices, each of the nearest colour. An image in that palette stays as it
 * is. */
ObImage ob_match_palette(ObJob *job, const ObImage *image, ObMatching matching);

/* Returns a palette whose first `count` colours suit the image. They are its own, if it has no
 * more. */
ObBytes ob_choose_palette(ObJob *job, const ObImage *image, size_t count);
