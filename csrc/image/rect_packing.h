/* Packs rectangles into pages, tallest first, in rows. */
#pragma once

#include "base/job.h"

typedef struct {
    int32_t width, height;
    int32_t page, x, y; /* Packing fills these in. */
} ObTile;

/* Gives each tile its page and position, and returns the number of pages. No tile may be larger
 * than a page. */
int32_t ob_pack_tiles(ObJob *job, ObTile *tiles, size_t count, int32_t width, int32_t height);
