/* Gathers what a mesh's faces show of several images into one. */
#pragma once

#include "model/document.h"

typedef struct {
    int32_t widest, tallest, most_pixels;
    /* Faces whose pixels only touch are packed apart, as they show different pictures of a page,
     * and the atlas is no taller than it must be. */
    bool parts_neighbours;
} ObAtlasLimits;

typedef struct ObAtlas ObAtlas;

/* Lays an atlas out, and rewrites the mesh's first UV set to show it. `source_of` has the index of
 * each material's image among `sources`. Images that repeat are drawn out, and one of a single
 * pixel is a patch. Detail is lost only if it would not fit the limits. */
const ObAtlas *ob_lay_out_atlas(ObJob *job, ObImages sources, const int32_t *source_of,
                                ObMesh *mesh, ObAtlasLimits limits);

/* Returns the factor by which the images had to be scaled, which is at most 1. */
double ob_atlas_scale(const ObAtlas *atlas);

/* Draws the atlas from these images in the sources' places, which may have other sizes. It gets
 * `finer` times as many pixels each way. */
ObImage ob_paint_atlas(const ObAtlas *atlas, ObImages images, int32_t finer);
