#include "convert/atlas.h"

#include <math.h>

#include "image/pixels.h"
#include "image/rect_packing.h"

/* An island has MARGIN texels around it against filtering, and UVs may repeat a texture up to
 * FARTHEST. */
enum { MARGIN = 1, SMALLEST = 64, FARTHEST = 64, MOST_TAPS = 4 };

/* An island is a rectangle of one image, in its pixels from the top left. */
typedef struct {
    int32_t source;
    int32_t low[2], high[2];
    int32_t merged_into;
} Island;

typedef struct {
    ObJob *job;
    ObMesh *mesh;
    ObImages sources;   /* The document's images come first, and then plain ones. */
    int32_t *source_of; /* Each material has one. */
    double *pixels;     /* Each corner has two numbers. */
    int32_t *island_of; /* Each face has one. */
    OB_ARRAY(Island) islands;
    ObInts live;   /* These islands were not merged. */
    ObTile *tiles; /* Each island has one. */
} Atlas;

static void find_sources(Atlas *atlas, ObImages images, const ObModel *model) {
    for (size_t i = 0; i < images.count; i++) {
        OB_PUSH(atlas->job, atlas->sources, images.at[i]);
    }
    atlas->source_of = ob_scratch(atlas->job, model->materials.count + 1, sizeof(int32_t));
    for (size_t i = 0; i < OB_MAX(model->materials.count, 1); i++) {
        const ObMaterial *material = i < model->materials.count ? &model->materials.at[i] : NULL;
        bool textured = material && material->images.count > 0;
        atlas->source_of[i] = textured ? material->images.at[0] : (int32_t)atlas->sources.count;
        if (!textured) {
            ObImage plain = ob_plain_image(atlas->job, material, 1);
            OB_PUSH(atlas->job, atlas->sources, plain);
        }
    }
}

/* Moves the face by whole repeats to start on its image. */
static Island island_of_face(Atlas *atlas, size_t face) {
    const ObMesh *mesh = atlas->mesh;
    Island island = {.source = atlas->source_of[ob_material_of(mesh, face)],
                     .merged_into = OB_NONE};
    const ObImage *image = &atlas->sources.at[island.source];
    size_t first = (size_t)mesh->face_starts.at[face];
    size_t end = (size_t)mesh->face_starts.at[face + 1];
    for (size_t axis = 0; axis < 2; axis++) {
        double size = axis == 0 ? image->width : image->height;
        double low = HUGE_VAL;
        for (size_t corner = first; corner < end; corner++) {
            double uv = mesh->uv_sets.at[0].uvs.at[2 * corner + axis];
            atlas->pixels[2 * corner + axis] = size == 1 ? 0.5 : axis == 0 ? uv : 1 - uv;
            low = fmin(low, atlas->pixels[2 * corner + axis]);
        }
        double shift = floor(low + 1e-3);
        double high = 0;
        for (size_t corner = first; corner < end; corner++) {
            double *pixel = &atlas->pixels[2 * corner + axis];
            *pixel = fmin(*pixel - shift, FARTHEST) * size;
            high = fmax(high, *pixel);
        }
        island.low[axis] = (int32_t)floor(fmin((low - shift) * size, high));
        island.high[axis] = OB_MAX((int32_t)fmin(ceil(high), INT32_MAX / 4), island.low[axis] + 1);
    }
    return island;
}

static bool overlap(const Island *a, const Island *b) {
    return a->source == b->source && a->low[0] <= b->high[0] && b->low[0] <= a->high[0] &&
           a->low[1] <= b->high[1] && b->low[1] <= a->high[1];
}

static void find_islands(Atlas *atlas) {
    size_t count = ob_face_count(atlas->mesh);
    OB_NEW(atlas->job, atlas->islands, count);
    atlas->live.at = ob_scratch(atlas->job, count, sizeof(int32_t));
    for (size_t face = 0; face < count; face++) {
        Island *island = &atlas->islands.at[face];
        *island = island_of_face(atlas, face);
        for (size_t i = 0; i < atlas->live.count; i++) {
            Island *other = &atlas->islands.at[atlas->live.at[i]];
            if (!overlap(island, other)) {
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

static bool fits(Atlas *atlas, int32_t width, int32_t height, double scale) {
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

/* Paints a texel with the mean of what it covers, weighted by alpha so that see-through colours
 * don't bleed. */
static void paint_texel(const ObImage *image, const Island *island, const double *start,
                        double step, uint8_t *rgba) {
    int32_t taps = (int32_t)fmin(ceil(step), MOST_TAPS);
    double sums[4] = {0};
    for (int32_t tap = 0; tap < taps * taps; tap++) {
        int32_t position[2];
        for (size_t axis = 0; axis < 2; axis++) {
            int32_t size = axis == 0 ? image->width : image->height;
            int32_t along = axis == 0 ? tap % taps : tap / taps;
            double at = island->low[axis] + start[axis] + (along + 0.5) * step / taps;
            position[axis] =
                ((int32_t)fmin(fmax(floor(at), island->low[axis]), island->high[axis] - 1) + size) %
                size;
        }
        const uint8_t *pixel =
            ob_pixel(image, (size_t)position[1] * (size_t)image->width + (size_t)position[0]);
        for (size_t c = 0; c < 3; c++) {
            sums[c] += pixel[c] * (pixel[3] + 1e-3);
        }
        sums[3] += pixel[3] + 1e-3;
    }
    for (size_t c = 0; c < 4; c++) {
        rgba[c] = (uint8_t)lround(c < 3 ? sums[c] / sums[3] : sums[3] / (taps * taps));
    }
}

static void paint(const Atlas *atlas, double scale, ObImage *image) {
    OB_NEW(atlas->job, image->pixels, 4 * ob_pixel_count(image));
    for (size_t i = 3; i < image->pixels.count; i += 4) {
        image->pixels.at[i] = UINT8_MAX;
    }
    for (size_t i = 0; i < atlas->live.count; i++) {
        const Island *island = &atlas->islands.at[atlas->live.at[i]];
        ObTile tile = atlas->tiles[i];
        for (int32_t y = 0; y < tile.height; y++) {
            for (int32_t x = 0; x < tile.width; x++) {
                size_t pixel = (size_t)(tile.y + y) * (size_t)image->width + (size_t)(tile.x + x);
                paint_texel(&atlas->sources.at[island->source], island,
                            (double[]){(x - MARGIN) / scale, (y - MARGIN) / scale}, 1 / scale,
                            &image->pixels.at[4 * pixel]);
            }
        }
    }
}

static void remap(const Atlas *atlas, double scale, const ObImage *image) {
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
            uv[0] = (float)((tile.x + MARGIN + (pixel[0] - island->low[0]) * scale) / image->width);
            uv[1] = (float)(1 - (tile.y + MARGIN + (pixel[1] - island->low[1]) * scale) /
                                    image->height);
        }
    }
    mesh->face_materials = (ObInts){0};
}

ObImage ob_make_atlas(ObJob *job, ObImages images, const ObModel *model, ObMesh *mesh,
                      int32_t widest, int32_t tallest) {
    Atlas atlas = {job, mesh, .pixels = ob_scratch(job, mesh->corners.count, 2 * sizeof(double)),
                   .island_of = ob_scratch(job, ob_face_count(mesh), sizeof(int32_t))};
    find_sources(&atlas, images, model);
    find_islands(&atlas);
    atlas.tiles = ob_scratch(job, atlas.live.count, sizeof(ObTile));
    ObImage image = {model->name, OB_NONE, OB_MIN(SMALLEST, widest), OB_MIN(SMALLEST, tallest),
                     {0},         {0}};
    double scale = 1;
    while (!fits(&atlas, image.width, image.height, scale)) {
        if (image.width < widest && (image.width <= image.height || image.height == tallest)) {
            image.width = OB_MIN(2 * image.width, widest);
        } else if (image.height < tallest) {
            image.height = OB_MIN(2 * image.height, tallest);
        } else if (scale > 1e-6) {
            scale *= 0.95;
        } else {
            ob_fail(job, OB_CANT_HOLD, "the %zu UV islands of \"%s\" don't fit a skin of %d x %d",
                    atlas.live.count, model->name, widest, tallest);
        }
    }
    if (scale < 1) {
        ob_warn(job, "the textures are scaled to %.0f%% to fit one skin of %d x %d", 100 * scale,
                widest, tallest);
    }
    paint(&atlas, scale, &image);
    remap(&atlas, scale, &image);
    return image;
}
