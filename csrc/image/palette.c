#include "image/palette.h"

#include "image/pixels.h"

#include <math.h>

enum { CACHE_BITS = 16, OPAQUE_FROM = 128 };

static bool same_colours(ObBytes a, ObBytes b) {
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

static Search begin_search(ObMatching matching) {
    Search search = {.matching = matching};
    for (int green = 0; green <= UINT8_MAX; green++) {
        search.first_from[green] = search.count;
        for (size_t i = 0; i < (matching.allow_exact ? OB_PALETTE_COLOURS : matching.usable); i++) {
            if (matching.palette.at[4 * i + 1] == green) {
                search.order[search.count++] = (uint8_t)i;
            }
        }
    }
    return search;
}

/* Returns the nearest colour. Of two that are as near, that is the earlier. */
static uint8_t nearest_colour(const Search *search, const uint8_t *colour) {
    /* The eye minds green most and blue least. */
    enum { RED = 3, GREEN = 4, BLUE = 2 };
    int best = INT32_MAX & ~UINT8_MAX; /* This holds the distance, above the index. */
    for (int step = -1; step <= 1; step += 2) {
        int rank = search->first_from[colour[1]] - (step < 0);
        for (; rank >= 0 && rank < search->count; rank += step) {
            size_t index = search->order[rank];
            const uint8_t *entry = &search->matching.palette.at[4 * index];
            int gaps[] = {entry[0] - colour[0], entry[1] - colour[1], entry[2] - colour[2]};
            int distance = GREEN * gaps[1] * gaps[1];
            if (distance > best >> 8) {
                break;
            }
            distance += RED * gaps[0] * gaps[0] + BLUE * gaps[2] * gaps[2];
            if (index < search->matching.usable || distance == 0) {
                best = OB_MIN(best, distance << 8 | (int)index);
            }
        }
    }
    return (uint8_t)best;
}

ObImage ob_match_palette(ObJob *job, const ObImage *image, ObMatching matching) {
    ObImage matched = *image;
    matched.palette = matching.palette;
    if (ob_is_indexed(image) && same_colours(image->palette, matching.palette)) {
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

/* A cluster is some of an image's pixels, for median cut. */
typedef struct {
    uint8_t (*colours)[3];
    size_t count;
    size_t channel; /* They spread most along this channel. */
    double mean[3], spread;
} Cluster;

static Cluster measure(uint8_t (*colours)[3], size_t count) {
    Cluster cluster = {.colours = colours, .count = count};
    for (size_t channel = 0; channel < 3; channel++) {
        uint64_t sum = 0;
        uint64_t squares = 0;
        for (size_t i = 0; i < count; i++) {
            sum += colours[i][channel];
            squares += (uint64_t)colours[i][channel] * colours[i][channel];
        }
        cluster.mean[channel] = (double)sum / (double)count;
        double spread = (double)squares - (double)sum * cluster.mean[channel];
        if (spread > cluster.spread) {
            cluster.spread = spread;
            cluster.channel = channel;
        }
    }
    return cluster;
}

/* Cuts at the mean, and returns the upper part. */
static Cluster cut(Cluster *cluster) {
    uint8_t (*colours)[3] = cluster->colours;
    size_t lower = 0;
    for (size_t i = 0; i < cluster->count; i++) {
        if (colours[i][cluster->channel] <= cluster->mean[cluster->channel]) {
            uint8_t colour[3];
            memcpy(colour, colours[i], 3);
            memmove(colours[i], colours[lower], 3);
            memcpy(colours[lower++], colour, 3);
        }
    }
    Cluster upper = measure(colours + lower, cluster->count - lower);
    *cluster = measure(colours, lower);
    return upper;
}

ObBytes ob_choose_palette(ObJob *job, const ObImage *image, size_t count) {
    uint8_t (*colours)[3] = ob_scratch(job, ob_pixel_count(image), 3);
    for (size_t i = 0; i < ob_pixel_count(image); i++) {
        memcpy(colours[i], ob_pixel(image, i), 3);
    }
    Cluster clusters[OB_PALETTE_COLOURS] = {measure(colours, ob_pixel_count(image))};
    for (size_t used = 1; used < count; used++) {
        Cluster *widest = clusters;
        for (size_t i = 1; i < used; i++) {
            widest = clusters[i].spread > widest->spread ? &clusters[i] : widest;
        }
        if (widest->spread == 0) {
            break;
        }
        clusters[used] = cut(widest);
    }
    ObBytes palette;
    OB_NEW(job, palette, OB_PALETTE_BYTES);
    for (size_t i = 0; i < palette.count; i++) {
        palette.at[i] = i % 4 == 3 ? 255 : (uint8_t)lround(clusters[i / 4].mean[i % 4]);
    }
    return palette;
}
