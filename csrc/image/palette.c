#include "image/palette.h"

#include "image/pixels.h"

enum { CACHE_BITS = 16, OPAQUE_FROM = 128 };

/* The eye minds green most and blue least. */
enum { RED = 3, GREEN = 4, BLUE = 2 };

int ob_colour_distance(const uint8_t *a, const uint8_t *b) {
    int gaps[] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
    return RED * gaps[0] * gaps[0] + GREEN * gaps[1] * gaps[1] + BLUE * gaps[2] * gaps[2];
}

bool ob_same_colours(ObBytes a, ObBytes b) {
    for (size_t i = 0; i < OB_PALETTE_BYTES; i += 4) {
        if (!ob_same_bytes(&a.at[i], &b.at[i], 3)) {
            return false;
        }
    }
    return true;
}

/* Colours are sorted into cubic cells, each of so many levels a side. */
enum { CELL_SIZE = 16, CELLS = 256 / CELL_SIZE };

typedef struct {
    ObJob *job;
    ObMatching matching;
    /* A cell has the palette's indices that can be nearest to one of its colours, once it has been
     * needed. */
    ObBytes *cells;
} Search;

static bool is_usable(const ObMatching *matching, size_t index) {
    return index < matching->usable && !(matching->avoided_rows >> index / 16 & 1);
}

static ObBytes candidates_for(const Search *search, const uint8_t *colour) {
    int least[OB_PALETTE_COLOURS];
    int bound = INT32_MAX;
    for (size_t i = 0; i < OB_PALETTE_COLOURS; i++) {
        const uint8_t *entry = &search->matching.palette.at[4 * i];
        uint8_t nearest[3];
        uint8_t furthest[3];
        for (size_t c = 0; c < 3; c++) {
            int low = colour[c] / CELL_SIZE * CELL_SIZE;
            int high = low + CELL_SIZE - 1;
            nearest[c] = (uint8_t)OB_MIN(OB_MAX(entry[c], low), high);
            furthest[c] = (uint8_t)(2 * entry[c] > low + high ? low : high);
        }
        least[i] = ob_colour_distance(entry, nearest);
        if (is_usable(&search->matching, i)) {
            bound = OB_MIN(bound, ob_colour_distance(entry, furthest));
        }
    }
    uint8_t found[OB_PALETTE_COLOURS];
    size_t count = 0;
    for (size_t i = 0; i < OB_PALETTE_COLOURS; i++) {
        found[count] = (uint8_t)i;
        count += is_usable(&search->matching, i) ? least[i] <= bound
                                                 : search->matching.allow_exact && least[i] == 0;
    }
    return (ObBytes){memcpy(ob_scratch(search->job, count, 1), found, count), count};
}

/* Returns the nearest colour. Of two that are as near, that is the earlier. */
static uint8_t nearest_colour(const Search *search, const uint8_t *colour) {
    ObBytes *cell = &search->cells[(colour[0] / CELL_SIZE * CELLS + colour[1] / CELL_SIZE) * CELLS +
                                   colour[2] / CELL_SIZE];
    *cell = cell->at ? *cell : candidates_for(search, colour);
    int best = INT32_MAX & ~UINT8_MAX; /* This holds the distance, above the index. */
    for (size_t i = 0; i < cell->count; i++) {
        size_t index = cell->at[i];
        int distance = ob_colour_distance(&search->matching.palette.at[4 * index], colour);
        if (is_usable(&search->matching, index) || distance == 0) {
            best = OB_MIN(best, distance << 8 | (int)index);
        }
    }
    return (uint8_t)best;
}

ObImage ob_match_palette(ObJob *job, const ObImage *image, ObMatching matching) {
    ObImage matched = *image;
    matched.palette = matching.palette;
    if (ob_is_indexed(image) && ob_same_colours(image->palette, matching.palette)) {
        return matched;
    }
    const ObImage *before = matching.before;
    if (before && (before->width != image->width || before->height != image->height)) {
        before = NULL;
    }
    struct {
        uint32_t colour; /* Bit 24 is set, so that zero means empty. */
        uint8_t index;
    } *cache = ob_scratch(job, (size_t)1 << CACHE_BITS, sizeof *cache);
    Search search = {job, matching,
                     ob_scratch(job, (size_t)CELLS * CELLS * CELLS, sizeof(ObBytes))};
    OB_NEW(job, matched.pixels, ob_pixel_count(image));
    for (size_t i = 0; i < matched.pixels.count; i++) {
        const uint8_t *pixel = ob_pixel(image, i);
        if (matching.clear_index != OB_NONE && pixel[3] < OPAQUE_FROM) {
            matched.pixels.at[i] = (uint8_t)matching.clear_index;
        } else if (before && ob_same_bytes(ob_pixel(before, i), pixel, 4)) {
            matched.pixels.at[i] = before->pixels.at[i];
        } else {
            uint32_t colour =
                1U << 24 | (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2];
            size_t slot = colour * 0x9E3779B1U >> (32 - CACHE_BITS);
            if (cache[slot].colour != colour) {
                cache[slot].colour = colour;
                cache[slot].index = nearest_colour(&search, pixel);
            }
            matched.pixels.at[i] = cache[slot].index;
        }
    }
    return matched;
}
