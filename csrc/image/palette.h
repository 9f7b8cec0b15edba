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
    /* Each bit stands for a row of 16 colours, which counts among the others. */
    uint16_t avoided_rows;
} ObMatching;

/* Returns the image as indices, each of the nearest colour. An image in that palette stays as it
 * is. */
ObImage ob_match_palette(ObJob *job, const ObImage *image, ObMatching matching);

/* Returns whether two palettes have the same colours, whatever their alpha. */
bool ob_same_colours(ObBytes a, ObBytes b);

/* Returns the measure by which colours are matched. It is 9 for greys that are one level apart. */
int ob_colour_distance(const uint8_t *a, const uint8_t *b);
