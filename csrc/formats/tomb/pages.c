#include "formats/tomb/pages.h"

#include "base/map.h"
#include "base/vectors.h"
#include "image/pixels.h"
#include "image/rect_packing.h"

typedef struct {
    int32_t x, y, width, height;
} Area;

/* A patch is RGB pixels that wait for a position on a page. */
typedef struct {
    size_t sample;
    ObBytes pixels;
} Patch;

struct WadPages {
    ObJob *job;
    const TombWad *wad;
    OB_ARRAY(WadSample) samples;
    OB_ARRAY(Patch) patches;
    ObMap by_area, by_content;
    size_t hashed; /* This many of the file's own samples are in `by_content`. */
    uint8_t *cut;  /* This has room for one page. */
    size_t baked;
    bool translucent;
};

static void put_pixel(WadPages *pages, const uint8_t *rgba, uint8_t *rgb) {
    static const uint8_t magenta[] = {255, 0, 255};
    memcpy(rgb, rgba[3] < 128 ? magenta : rgba, 3);
    pages->translucent |= rgba[3] > 16 && rgba[3] < 240;
}

static void cut_area(WadPages *pages, const ObImage *image, Area area, uint8_t *rgb) {
    for (int32_t y = area.y; y < area.y + area.height; y++) {
        for (int32_t x = area.x; x < area.x + area.width; x++, rgb += 3) {
            put_pixel(pages, ob_pixel(image, (size_t)y * (size_t)image->width + (size_t)x), rgb);
        }
    }
}

static ObKey key_of_area(int32_t image, Area area) {
    return (ObKey){{image, area.x, area.y, area.width << 16 | area.height}};
}

static ObKey key_of_cut(const WadPages *pages, Area area) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < 3 * (size_t)area.width * (size_t)area.height; i++) {
        hash = (hash ^ pages->cut[i]) * 0x100000001B3U;
    }
    return (ObKey){
        {area.width, area.height, (int32_t)(uint32_t)hash, (int32_t)(uint32_t)(hash >> 32)}};
}

static Area area_of(WadSample sample) {
    return (Area){sample.x, sample.y, sample.last_x + 1, sample.last_y + 1};
}

static bool holds(const ObImage *image, Area area) {
    return area.x >= 0 && area.y >= 0 && area.x + area.width <= image->width &&
           area.y + area.height <= image->height && area.width > 0 && area.height > 0 &&
           area.width <= TOMB_PAGE && area.height <= TOMB_PAGE;
}

WadPages *wad_begin_pages(ObJob *job, const TombWad *wad) {
    WadPages *pages = ob_scratch(job, 1, sizeof *pages);
    ObBytes old = wad->sections[WAD_SAMPLES];
    size_t most = old.count / sizeof(WadSample) + 1;
    for (const TombObject *object = wad->objects.at; object < wad->objects.at + wad->objects.count;
         object++) {
        for (size_t i = 0; i < object->bones.count; i++) {
            const TombMesh *mesh = &object->bones.at[i].mesh;
            most += tomb_is_kept(mesh->source) ? 0 : 2 * mesh->faces.count;
        }
    }
    *pages = (WadPages){job,
                        wad,
                        .by_area = ob_map_new(job, most),
                        .by_content = ob_map_new(job, most),
                        .hashed = 1,
                        .cut = ob_scratch(job, WAD_PAGE_BYTES, 1)};
    for (size_t i = 0; i < old.count / sizeof(WadSample); i++) {
        WadSample sample;
        memcpy(&sample, &old.at[i * sizeof sample], sizeof sample);
        OB_PUSH(job, pages->samples, sample);
        int32_t *known = ob_map_slot(&pages->by_area, key_of_area(sample.page, area_of(sample)));
        if (i > 0 && *known == OB_NONE && sample.page < wad->stored_images.count) {
            *known = (int32_t)i;
        }
    }
    return pages;
}

/* Sample 0 is left empty, since a quad can't mirror it. */
static int32_t add_sample(WadPages *pages, int32_t page, Area area) {
    if (pages->samples.count == 0) {
        OB_PUSH(pages->job, pages->samples, (WadSample){0});
    }
    OB_PUSH(pages->job, pages->samples,
            (WadSample){(uint8_t)area.x, (uint8_t)area.y, (uint16_t)page, -1,
                        (uint8_t)(area.width - 1), -1, (uint8_t)(area.height - 1)});
    return (int32_t)pages->samples.count - 1;
}

/* Indexes the file's samples, so that exporting into one wad again and again does not make it
 * grow. */
static void hash_own_samples(WadPages *pages) {
    const TombWad *wad = pages->wad;
    for (; pages->hashed < wad->sections[WAD_SAMPLES].count / sizeof(WadSample); pages->hashed++) {
        WadSample sample = pages->samples.at[pages->hashed];
        if (sample.page < wad->stored_images.count &&
            holds(&wad->images.at[sample.page], area_of(sample))) {
            cut_area(pages, &wad->images.at[sample.page], area_of(sample), pages->cut);
            int32_t *known = ob_map_slot(&pages->by_content, key_of_cut(pages, area_of(sample)));
            *known = *known == OB_NONE ? (int32_t)pages->hashed : *known;
        }
    }
}

static int32_t sample_of_cut(WadPages *pages, Area area) {
    int32_t *known = ob_map_slot(&pages->by_content, key_of_cut(pages, area));
    if (*known == OB_NONE) {
        *known = add_sample(pages, 0, area);
        size_t size = 3 * (size_t)area.width * (size_t)area.height;
        Patch patch = {(size_t)*known, {ob_clone(pages->job, pages->cut, size, 1), size}};
        OB_PUSH(pages->job, pages->patches, patch);
    }
    return *known;
}

static int32_t sample_of_area(WadPages *pages, int32_t image, Area area) {
    int32_t *known = ob_map_slot(&pages->by_area, key_of_area(image, area));
    if (*known == OB_NONE && (size_t)image < pages->wad->stored_images.count) {
        *known = add_sample(pages, image, area);
    } else if (*known == OB_NONE) {
        hash_own_samples(pages);
        cut_area(pages, &pages->wad->images.at[image], area, pages->cut);
        *known = sample_of_cut(pages, area);
    }
    return *known;
}

static void rotate_corners(TombFace *face) {
    TombFace old = *face;
    for (int32_t i = 0; i < face->count; i++) {
        face->vertices[i] = old.vertices[(i + 1) % face->count];
        memcpy(face->uvs[i], old.uvs[(i + 1) % face->count], sizeof face->uvs[i]);
    }
}

static bool shows(const TombFace *face, vec2 low, vec2 high, int32_t first, bool mirrored) {
    const float slack = 0.1F;
    for (int32_t i = 0; i < face->count; i++) {
        int32_t corner = wad_sample_corner(i, face->count, first, mirrored);
        vec2 wanted = {corner == 1 || corner == 2 ? high[0] : low[0],
                       corner >= 2 ? high[1] : low[1]};
        if (glm_vec2_distance(wanted, (float *)face->uvs[i]) > slack) {
            return false;
        }
    }
    return true;
}

/* Returns the bits of the texture word that say how the face shows the area, or OB_NONE if it has
 * none. */
static int32_t find_area(TombFace *face, Area *area) {
    vec2 low = {face->uvs[0][0], face->uvs[0][1]};
    vec2 high = {low[0], low[1]};
    for (int32_t i = 1; i < face->count; i++) {
        glm_vec2_minv(low, face->uvs[i], low);
        glm_vec2_maxv(high, face->uvs[i], high);
    }
    /* Some editors put UVs half a pixel inside the edge. */
    const int32_t far = 1 << 24;
    area->x = tomb_round(floor(low[0] + 0.25), -far, far);
    area->y = tomb_round(floor(low[1] + 0.25), -far, far);
    area->width = tomb_round(ceil(high[0] - 0.25), -far, far) - area->x;
    area->height = tomb_round(ceil(high[1] - 0.25), -far, far) - area->y;
    for (int32_t rotations = 0; rotations < face->count; rotations++, rotate_corners(face)) {
        for (int32_t way = 0; way < (face->count == 4 ? 2 : 8); way++) {
            if (shows(face, low, high, way / 2, way % 2)) {
                return way % 2 * WAD_MIRRORED | way / 2 << WAD_CORNER_SHIFT;
            }
        }
    }
    return OB_NONE;
}

static size_t wrapped(float position, int32_t size) {
    return (size_t)tomb_round(floor(position - floor((double)position / size) * size), 0, size - 1);
}

static float side(TombFace *face, int32_t from, int32_t to) {
    return glm_vec2_distance(face->uvs[from], face->uvs[to]);
}

/* Draws what the face shows into a sample of its own, with a quad's two halves drawn apart. */
static int32_t bake(WadPages *pages, TombFace *face) {
    for (size_t tries = 0; face->count == 3 && tries < 2 &&
                           side(face, 1, 2) < fmaxf(side(face, 0, 1), side(face, 0, 2));
         tries++) {
        rotate_corners(face);
    }
    TombFace quad = *face;
    for (size_t axis = 0; face->count == 3 && axis < 2; axis++) {
        quad.uvs[3][axis] = face->uvs[2][axis];
        quad.uvs[2][axis] += face->uvs[1][axis] - face->uvs[0][axis];
    }
    Area area = {0, 0, tomb_round(ceilf(fmaxf(side(&quad, 0, 1), side(&quad, 3, 2))), 1, TOMB_PAGE),
                 tomb_round(ceilf(fmaxf(side(&quad, 0, 3), side(&quad, 1, 2))), 1, TOMB_PAGE)};
    const ObImage *image = &pages->wad->images.at[face->image];
    hash_own_samples(pages);
    uint8_t *rgb = pages->cut;
    for (int32_t y = 0; y < area.height; y++) {
        for (int32_t x = 0; x < area.width; x++, rgb += 3) {
            float s = ((float)x + 0.5F) / (float)area.width;
            float t = ((float)y + 0.5F) / (float)area.height;
            vec2 position;
            glm_vec2_scale(quad.uvs[0], 1 - fmaxf(s, t), position);
            glm_vec2_muladds(quad.uvs[2], fminf(s, t), position);
            glm_vec2_muladds(quad.uvs[s > t ? 1 : 3], fabsf(s - t), position);
            size_t pixel = wrapped(position[1], image->height) * (size_t)image->width +
                           wrapped(position[0], image->width);
            put_pixel(pages, ob_pixel(image, pixel), rgb);
        }
    }
    pages->baked++;
    return sample_of_cut(pages, area);
}

uint16_t wad_texture_word(WadPages *pages, TombFace *face, const char *mesh, size_t index) {
    Area area;
    int32_t bits = find_area(face, &area);
    bool fits = bits != OB_NONE && holds(&pages->wad->images.at[face->image], area);
    int32_t sample = fits ? sample_of_area(pages, face->image, area) : bake(pages, face);
    bits = fits ? bits : 0;
    if (sample >= (face->count == 4 ? INT16_MAX : WAD_TRIANGLE_SAMPLES)) {
        ob_fail(pages->job, OB_CANT_HOLD,
                "face %zu of %s needs texture sample %d, but a .wad holds 4096 for triangles and "
                "32767 for quads; let faces share rectangles of texture, or save as .wad2",
                index, mesh, sample);
    }
    return (uint16_t)(face->count == 4 ? (bits ? -sample : sample) : bits | sample);
}

static void put_patches(WadPages *pages, ObBuffer *pixels) {
    size_t own = pages->wad->stored_images.count;
    ObTile *tiles = ob_scratch(pages->job, pages->patches.count, sizeof *tiles);
    for (size_t i = 0; i < pages->patches.count; i++) {
        Area area = area_of(pages->samples.at[pages->patches.at[i].sample]);
        tiles[i] = (ObTile){.width = area.width, .height = area.height};
    }
    size_t added =
        (size_t)ob_pack_tiles(pages->job, tiles, pages->patches.count, TOMB_PAGE, TOMB_PAGE);
    uint8_t *first = ob_extend(pixels, added * WAD_PAGE_BYTES);
    for (size_t i = 0; i < pages->patches.count; i++) {
        ObTile tile = tiles[i];
        WadSample *sample = &pages->samples.at[pages->patches.at[i].sample];
        sample->x = (uint8_t)tile.x;
        sample->y = (uint8_t)tile.y;
        sample->page = (uint16_t)(own + (size_t)tile.page);
        size_t row_size = 3 * (size_t)tile.width;
        for (size_t row = 0; row < (size_t)tile.height; row++) {
            size_t y = (size_t)tile.page * TOMB_PAGE + (size_t)tile.y + row;
            memcpy(&first[3 * (y * TOMB_PAGE + (size_t)tile.x)],
                   &pages->patches.at[i].pixels.at[row * row_size], row_size);
        }
    }
}

void wad_finish_pages(WadPages *pages, ObBytes *sections) {
    const TombWad *wad = pages->wad;
    ObBytes old = wad->sections[WAD_PIXELS];
    ObBuffer pixels = {.job = pages->job};
    uint8_t *own = ob_extend(&pixels, wad->stored_images.count * WAD_PAGE_BYTES);
    ob_copy_bytes(own, old.at, old.count);
    for (size_t i = 0; i < wad->stored_images.count; i++) {
        if (!OB_SAME(wad->images.at[i].pixels, wad->stored_images.at[i].pixels)) {
            cut_area(pages, &wad->images.at[i], (Area){0, 0, TOMB_PAGE, TOMB_PAGE},
                     &own[i * WAD_PAGE_BYTES]);
        }
    }
    put_patches(pages, &pixels);
    sections[WAD_PIXELS] =
        (ObBytes){pixels.bytes.at, pages->patches.count > 0 ? pixels.bytes.count : old.count};
    sections[WAD_SAMPLES] =
        (ObBytes){(uint8_t *)pages->samples.at, pages->samples.count * sizeof(WadSample)};
    if (pages->baked > 0) {
        ob_warn(
            pages->job, "faces-baked",
            "%zu faces showed no rectangle of texture, or half of one, and were baked into samples",
            pages->baked);
    }
    if (pages->translucent) {
        ob_warn(pages->job, "alpha-rounded",
                "a .wad's pixels are solid or see-through, so alpha between is rounded");
    }
}
