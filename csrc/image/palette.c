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

/* This is the palette in the order of its green, so that a search can stop at a gap in that
 * alone. */
typedef struct {
    ObMatching matching;
    int count;
    uint8_t order[OB_PALETTE_COLOURS];
    /* This has the index of the first colour with at least that green. */
    int first_from[UINT8_MAX + 1];
} Search;

static bool is_usable(const ObMatching *matching, size_t index) {
    return index < matching->usable && !(matching->avoided_rows >> index / 16 & 1);
}

static Search begin_search(ObMatching matching) {
    Search search = {.matching = matching};
    for (int green = 0; green <= UINT8_MAX; green++) {
        search.first_from[green] = search.count;
        for (size_t i = 0; i < OB_PALETTE_COLOURS; i++) {
            if (matching.palette.at[4 * i + 1] == green &&
                (matching.allow_exact || is_usable(&matching, i))) {
                search.order[search.count++] = (uint8_t)i;
            }
        }
    }
    return search;
}

/* Returns the nearest colour. Of two that are as near, that is the earlier. */
static uint8_t nearest_colour(const Search *search, const uint8_t *colour) {
    int best = INT32_MAX & ~UINT8_MAX; /* This holds the distance, above the index. */
    for (int step = -1; step <= 1; step += 2) {
        int rank = search->first_from[colour[1]] - (step < 0);
        for (; rank >= 0 && rank < search->count; rank += step) {
            size_t index = search->order[rank];
            const uint8_t *entry = &search->matching.palette.at[4 * index];
            if (GREEN * (entry[1] - colour[1]) * (entry[1] - colour[1]) > best >> 8) {
                break;
            }
            int distance = ob_colour_distance(entry, colour);
            if (is_usable(&search->matching, index) || distance == 0) {
                best = OB_MIN(best, distance << 8 | (int)index);
            }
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
    Search search = begin_search(matching);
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
