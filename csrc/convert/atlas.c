#include "convert/atlas.h"

#include <math.h>

#include "image/pixels.h"
#include "image/rect_packing.h"

/* An island has MARGIN texels around it against filtering, and UVs may repeat a texture up to
 * FARTHEST. A plain colour gets PATCH texels each way. */
enum { MARGIN = 1, SMALLEST = 64, FARTHEST = 64, MOST_TAPS = 4, PATCH = 7 };

/* An island is a rectangle of one image, in its pixels from the top left. */
typedef struct {
    int32_t source;
    int32_t low[2], high[2];
    int32_t merged_into;
} Island;

struct ObAtlas {
    ObJob *job;
    ObMesh *mesh;
    ObImages sources;
    const int32_t *source_of; /* Each material has one. */
    double *pixels;           /* Each corner has two numbers. */
    int32_t *island_of;       /* Each face has one. */
    OB_ARRAY(Island) islands;
    ObInts live;   /* These islands were not merged. */
    ObTile *tiles; /* Each island has one. */
    int32_t width, height;
    double scale;
    bool parts_neighbours;
};

/* Moves the face by whole repeats to start on its image. */
static Island island_of_face(ObAtlas *atlas, size_t face) {
    const ObMesh *mesh = atlas->mesh;
    Island island = {.source = atlas->source_of[ob_material_of(mesh, face)],
                     .merged_into = OB_NONE};
    const ObImage *image = &atlas->sources.at[island.source];
    size_t first = (size_t)mesh->face_starts.at[face];
    size_t end = (size_t)mesh->face_starts.at[face + 1];
    for (size_t axis = 0; axis < 2; axis++) {
        double size = axis == 0 ? image->width : image->height;
        if (size == 1) {
            island.high[axis] = PATCH;
            for (size_t corner = first; corner < end; corner++) {
                atlas->pixels[2 * corner + axis] = PATCH / 2.0;
            }
            continue;
        }
        double low = HUGE_VAL;
        for (size_t corner = first; corner < end; corner++) {
            double uv = mesh->uv_sets.at[0].uvs.at[2 * corner + axis];
            atlas->pixels[2 * corner + axis] = axis == 0 ? uv : 1 - uv;
            low = fmin(low, atlas->pixels[2 * corner + axis]);
        }
        double shift = floor(low + 1e-3);
        double high = 0;
        for (size_t corner = first; corner < end; corner++) {
            double *pixel = &atlas->pixels[2 * corner + axis];
            *pixel = fmin(*pixel - shift, FARTHEST) * size;
            high = fmax(high, *pixel);
        }
        /* A rounding error must not bring in a row of the neighbour's pixels. */
        double slack = atlas->parts_neighbours ? 0.01 : 0;
        island.low[axis] = (int32_t)floor(fmin((low - shift) * size, high) + slack);
        island.high[axis] =
            OB_MAX((int32_t)fmin(ceil(high - slack), INT32_MAX / 4), island.low[axis] + 1);
    }
    return island;
}

static bool overlap(const ObAtlas *atlas, const Island *a, const Island *b) {
    bool meet = a->source == b->source;
    for (size_t axis = 0; axis < 2; axis++) {
        meet = meet && a->low[axis] + atlas->parts_neighbours <= b->high[axis] &&
               b->low[axis] + atlas->parts_neighbours <= a->high[axis];
    }
    return meet;
}

static void find_islands(ObAtlas *atlas) {
    size_t count = ob_face_count(atlas->mesh);
    OB_NEW(atlas->job, atlas->islands, count);
    atlas->live.at = ob_scratch(atlas->job, count, sizeof(int32_t));
    for (size_t face = 0; face < count; face++) {
        Island *island = &atlas->islands.at[face];
        *island = island_of_face(atlas, face);
        for (size_t i = 0; i < atlas->live.count; i++) {
            Island *other = &atlas->islands.at[atlas->live.at[i]];
            if (!overlap(atlas, island, other)) {
                continue;
            }
            for (size_t axis = 0; axis < 2; axis++) {
                island->low[axis] = OB_MIN(island->low[axis], other->low[axis]);
                island->high[axis] = OB_MAX(island->high[axis], other->high[axis]);
            }
            other->merged_into = (int32_t)face;
            atlas->live.at[i] = atlas->live.at[--atlas->live.count];
            i = SIZE_MAX; /* It has grown, so start again. */
        }
        atlas->live.at[atlas->live.count++] = (int32_t)face;
    }
    for (size_t i = 0; i < atlas->live.count; i++) {
        atlas->island_of[atlas->live.at[i]] = (int32_t)i;
    }
    for (size_t face = count; face-- > 0;) {
        int32_t later = atlas->islands.at[face].merged_into;
        atlas->island_of[face] = atlas->island_of[later == OB_NONE ? (int32_t)face : later];
    }
}

static bool fits(ObAtlas *atlas, int32_t width, int32_t height, double scale) {
    for (size_t i = 0; i < atlas->live.count; i++) {
        const Island *island = &atlas->islands.at[atlas->live.at[i]];
        ObTile *tile = &atlas->tiles[i];
        tile->width = (int32_t)ceil((island->high[0] - island->low[0]) * scale) + 2 * MARGIN;
        tile->height = (int32_t)ceil((island->high[1] - island->low[1]) * scale) + 2 * MARGIN;
        if (tile->width > width || tile->height > height) {
            return false;
        }
    }
    ObJobMark mark = ob_mark(atlas->job);
    int32_t pages = ob_pack_tiles(atlas->job, atlas->tiles, atlas->live.count, width, height);
    ob_rewind(atlas->job, mark);
    return pages <= 1;
}

/* These are the pixels that an island's texels take their colours from. Each texel has `count`
 * columns and as many rows, as offsets in bytes. */
typedef struct {
    const uint8_t *rgba;
    size_t count;
    const size_t *columns, *rows;
} Taps;

static size_t *taps_along(const ObAtlas *atlas, size_t index, size_t axis, int32_t finer,
                          int32_t count) {
    const Island *island = &atlas->islands.at[atlas->live.at[index]];
    const ObImage *image = &atlas->sources.at[island->source];
    int32_t size = axis == 0 ? image->width : image->height;
    int32_t texels = finer * (axis == 0 ? atlas->tiles[index].width : atlas->tiles[index].height);
    size_t stride = axis == 0 ? 4 : 4 * (size_t)image->width;
    double step = 1 / (finer * atlas->scale);
    size_t *offsets = ob_scratch(atlas->job, (size_t)texels * (size_t)count, sizeof *offsets);
    for (int32_t texel = 0, next = 0; texel < texels; texel++) {
        for (int32_t tap = 0; tap < count; tap++) {
            double at =
                island->low[axis] + (texel - finer * MARGIN) * step + (tap + 0.5) * step / count;
            double within = fmin(fmax(floor(at), island->low[axis]), island->high[axis] - 1);
            offsets[next++] = stride * (size_t)(((int32_t)within + size) % size);
        }
    }
    return offsets;
}

/* Rounds as lround does, which is no instruction, for a level that is not negative. */
static uint8_t nearest_level(double level) {
    int32_t whole = (int32_t)level;
    return (uint8_t)(whole + (level - whole >= 0.5));
}

/* Paints a texel with the mean of what it covers, weighted by alpha so that see-through colours
 * don't bleed. */
static void paint_texel(Taps taps, size_t x, size_t y, uint8_t *rgba) {
    double sums[4] = {0};
    for (size_t row = y * taps.count; row < (y + 1) * taps.count; row++) {
        for (size_t column = x * taps.count; column < (x + 1) * taps.count; column++) {
            const uint8_t *pixel = &taps.rgba[taps.rows[row] + taps.columns[column]];
            for (size_t c = 0; c < 3; c++) {
                sums[c] += pixel[c] * (pixel[3] + 1e-3);
            }
            sums[3] += pixel[3] + 1e-3;
        }
    }
    for (size_t c = 0; c < 4; c++) {
        rgba[c] = nearest_level(sums[c] / (c < 3 ? sums[3] : (double)(taps.count * taps.count)));
    }
}

static void paint_row(Taps taps, size_t y, size_t width, uint8_t *restrict rgba) {
    if (taps.count == 1) {
        const uint8_t *row = &taps.rgba[taps.rows[y]];
        for (size_t x = 0; x < width; x++) {
            memcpy(&rgba[4 * x], &row[taps.columns[x]], 4);
        }
        return;
    }
    for (size_t x = 0; x < width; x++) {
        paint_texel(taps, x, y, &rgba[4 * x]);
    }
}

/* Repeats what is painted into the gaps, so that a game's smaller copies gain no dark seams. */
static void fill_gaps(const ObImage *image, bool *restrict is_painted) {
    size_t width = (size_t)image->width;
    uint8_t *restrict rgba = image->pixels.at;
    for (size_t start = 0; start < ob_pixel_count(image); start += width) {
        for (size_t i = OB_MAX(start, 1); i < start + width; i++) {
            if (is_painted[i]) {
                const bool *gap = memchr(&is_painted[i], false, start + width - i);
                i = (gap ? (size_t)(gap - is_painted) : start + width) - 1;
                continue;
            }
            is_painted[i] = start > 0 && (i == start || is_painted[i - width]);
            memcpy(&rgba[4 * i], &rgba[4 * (i - (is_painted[i] ? width : 1))], 4);
        }
    }
}

ObImage ob_paint_atlas(const ObAtlas *atlas, ObImages images, int32_t finer) {
    ObJob *job = atlas->job;
    OB_UNSHARE(job, images);
    for (size_t i = 0; i < images.count; i++) {
        const ObImage *source = &atlas->sources.at[i];
        if (images.at[i].width != source->width || images.at[i].height != source->height) {
            images.at[i] = ob_resize_image(job, &images.at[i], source->width, source->height);
        }
        images.at[i].pixels = ob_rgba_pixels(job, &images.at[i]);
    }
    ObImage image = {"", OB_NONE, .width = finer * atlas->width, .height = finer * atlas->height};
    OB_NEW(job, image.pixels, 4 * ob_pixel_count(&image));
    bool *is_painted = ob_scratch(job, ob_pixel_count(&image), sizeof *is_painted);
    int32_t count = (int32_t)fmin(ceil(1 / (finer * atlas->scale)), MOST_TAPS);
    for (size_t i = 0; i < atlas->live.count; i++) {
        Taps taps = {images.at[atlas->islands.at[atlas->live.at[i]].source].pixels.at,
                     (size_t)count, taps_along(atlas, i, 0, finer, count),
                     taps_along(atlas, i, 1, finer, count)};
        ObTile tile = atlas->tiles[i];
        size_t width = (size_t)finer * (size_t)tile.width;
        for (int32_t y = 0; y < finer * tile.height; y++) {
            size_t first =
                (size_t)(finer * tile.y + y) * (size_t)image.width + (size_t)finer * (size_t)tile.x;
            paint_row(taps, (size_t)y, width, &image.pixels.at[4 * first]);
            memset(&is_painted[first], true, width);
        }
    }
    fill_gaps(&image, is_painted);
    return image;
}

static void remap(const ObAtlas *atlas) {
    double scale = atlas->scale;
    ObMesh *mesh = atlas->mesh;
    OB_UNSHARE(atlas->job, mesh->uv_sets);
    OB_UNSHARE(atlas->job, mesh->uv_sets.at[0].uvs);
    for (size_t face = 0; face < ob_face_count(mesh); face++) {
        const Island *island = &atlas->islands.at[atlas->live.at[atlas->island_of[face]]];
        ObTile tile = atlas->tiles[atlas->island_of[face]];
        for (size_t corner = (size_t)mesh->face_starts.at[face];
             corner < (size_t)mesh->face_starts.at[face + 1]; corner++) {
            const double *pixel = &atlas->pixels[2 * corner];
            float *uv = &mesh->uv_sets.at[0].uvs.at[2 * corner];
            uv[0] = (float)((tile.x + MARGIN + (pixel[0] - island->low[0]) * scale) / atlas->width);
            uv[1] = (float)(1 - (tile.y + MARGIN + (pixel[1] - island->low[1]) * scale) /
                                    atlas->height);
        }
    }
}

/* Doubles the atlas until the islands fit unscaled, and returns false if they never do. */
static bool grow(ObAtlas *atlas, ObAtlasLimits limits) {
    int32_t width = OB_MIN(SMALLEST, limits.widest);
    int32_t height = OB_MIN(SMALLEST, limits.tallest);
    while ((int64_t)width * height <= limits.most_pixels) {
        if (fits(atlas, width, height, 1)) {
            atlas->width = width;
            atlas->height = height;
            atlas->scale = 1;
            return true;
        }
        if (width < limits.widest && (width <= height || height == limits.tallest)) {
            width = OB_MIN(2 * width, limits.widest);
        } else if (height < limits.tallest) {
            height = OB_MIN(2 * height, limits.tallest);
        } else {
            break;
        }
    }
    return false;
}

/* Takes the wide, the square or the tall shape, whichever keeps the most detail. */
static void choose_shape(ObAtlas *atlas, ObAtlasLimits limits) {
    const int32_t widths[] = {limits.widest, (int32_t)sqrt(limits.most_pixels),
                              limits.most_pixels / limits.tallest};
    for (size_t i = 0; i < OB_COUNT(widths); i++) {
        int32_t width = OB_MAX(OB_MIN(widths[i], limits.widest) / 4 * 4, 4);
        int32_t height = OB_MIN(limits.most_pixels / width, limits.tallest);
        double scale = 1;
        while (scale > fmax(atlas->scale, 1e-6) && !fits(atlas, width, height, scale)) {
            scale *= 0.95;
        }
        if (scale > fmax(atlas->scale, 1e-6)) {
            atlas->width = width;
            atlas->height = height;
            atlas->scale = scale;
        }
    }
    if (atlas->scale == 0) {
        ob_fail(atlas->job, OB_CANT_HOLD,
                "the %zu UV islands of \"%s\" don't fit a skin of %d x %d", atlas->live.count,
                atlas->mesh->name, limits.widest, limits.tallest);
    }
    fits(atlas, atlas->width, atlas->height, atlas->scale);
}

/* The height stays a multiple of four, which block compression needs. */
static void cut_off_spare_rows(ObAtlas *atlas) {
    int32_t used = 0;
    for (size_t i = 0; i < atlas->live.count; i++) {
        used = OB_MAX(atlas->tiles[i].y + atlas->tiles[i].height, used);
    }
    atlas->height = (used + 3) / 4 * 4;
}

const ObAtlas *ob_lay_out_atlas(ObJob *job, ObImages sources, const int32_t *source_of,
                                ObMesh *mesh, ObAtlasLimits limits) {
    ObAtlas *atlas = ob_scratch(job, 1, sizeof *atlas);
    *atlas = (ObAtlas){job,
                       mesh,
                       sources,
                       source_of,
                       .pixels = ob_scratch(job, mesh->corners.count, 2 * sizeof(double)),
                       .island_of = ob_scratch(job, ob_face_count(mesh), sizeof(int32_t)),
                       .parts_neighbours = limits.parts_neighbours};
    find_islands(atlas);
    atlas->tiles = ob_scratch(job, atlas->live.count, sizeof(ObTile));
    if (!grow(atlas, limits)) {
        choose_shape(atlas, limits);
    }
    if (limits.parts_neighbours) {
        cut_off_spare_rows(atlas);
    }
    remap(atlas);
    return atlas;
}

double ob_atlas_scale(const ObAtlas *atlas) {
    return atlas->scale;
}
