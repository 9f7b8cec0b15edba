/* Packs rectangles into pages, tallest first, in rows. */
#pragma once

#include "base/job.h"

typedef struct {
    int32_t width, height;
    int32_t page, x, y; /* the result */
} ObTile;

/* No tile may be larger than a page. Returns the number of pages. */
int32_t ob_pack_tiles(ObJob *job, ObTile *tiles, size_t count, int32_t width, int32_t height);
