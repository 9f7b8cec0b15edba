#include "formats/picotron/bank.h"

#include "base/numbers.h"
#include "formats/picotron/attributes.h"
#include "image/palette.h"
#include "image/pixels.h"

enum { BLANK_SIZE = 16, COLOURS = 64, OPAQUE_BLACK = 32 };
enum { SPRITES_A_ROW = 16, LARGEST_SHEET = 16384 };

typedef struct {
    int32_t x, y, width, height;
} Cell;

typedef OB_ARRAY(Cell) Cells;

static Cells cells_of(const ObModel *model) {
    ObInts numbers = ob_get_ints(model->attributes, PICO_ATTR_CELLS);
    return (Cells){(Cell *)numbers.at, numbers.count / 4};
}

static ObBytes palette_of(ObJob *job, const Pod *custom) {
    static const int32_t usual[COLOURS] = {
        0x000000, 0x1d2b53, 0x7e2553, 0x008751, 0xab5236, 0x5f574f, 0xc2c3c7, 0xfff1e8,
        0xff004d, 0xffa300, 0xffec27, 0x00e436, 0x29adff, 0x83769c, 0xff77a8, 0xffccaa,
        0x2463b0, 0x00a5a1, 0x654688, 0x125359, 0x70322e, 0x452d32, 0xa28879, 0xffacc5,
        0xb9003e, 0xe26b13, 0x95f04b, 0x00b251, 0x64dff6, 0xbd9adf, 0xe40dab, 0xf49671};
    ObDoubles given = pod_is(custom, POD_ARRAY) ? custom->array.numbers : (ObDoubles){0};
    ObBytes palette;
    OB_NEW(job, palette, OB_PALETTE_BYTES);
    for (size_t i = 0; i < OB_PALETTE_COLOURS; i++) {
        size_t entry = i % COLOURS;
        uint32_t rgb = (uint32_t)(entry < given.count ? ob_to_int(given.at[entry]) : usual[entry]);
        uint8_t rgba[] = {(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, i > 0 ? 255 : 0};
        memcpy(&palette.at[4 * i], rgba, 4);
    }
    return palette;
}

static PodArray image_of(const Pod *sprite) {
    const Pod *bmp = pod_get(sprite, "bmp");
    return pod_is(bmp, POD_ARRAY) && bmp->array.pixels.count > 0 ? bmp->array : (PodArray){0};
}

bool pico_is_bank(ObJob *job, const Pod *root) {
    return image_of(pod_list(job, root, 0, 1).at[0]).pixels.count > 0;
}

/* Lays the sprites out in their order, a pixel apart so that none bleeds into the next. */
static Cells lay_out(ObJob *job, PodList sprites, ObImage *sheet) {
    Cells cells;
    OB_NEW(job, cells, sprites.count);
    Cell at = {0};
    for (size_t i = 0; i < sprites.count; i++) {
        PodArray image = image_of(sprites.at[i]);
        if (i % SPRITES_A_ROW == 0) {
            at = (Cell){.x = 1, .y = OB_MAX(sheet->height, 1)};
        }
        if (image.width >= LARGEST_SHEET - at.x || image.height >= LARGEST_SHEET - at.y) {
            ob_fail(job, OB_OVER_LIMIT,
                    "sprite %zu: the sheet passes the limit of 16,384 pixels a side", i);
        }
        cells.at[i] = (Cell){at.x, at.y, image.width, image.height};
        at.x += image.width + 1;
        sheet->width = OB_MAX(sheet->width, at.x);
        sheet->height = OB_MAX(sheet->height, at.y + image.height + 1);
    }
    return cells;
}

static uint8_t *row_of(const ObImage *sheet, Cell cell, size_t row) {
    return &sheet->pixels.at[((size_t)cell.y + row) * (size_t)sheet->width + (size_t)cell.x];
}

/* Returns the banks' sprites by their numbers, with NULL in the gaps. */
static PodList sprites_in(ObJob *job, PodList roots, ObModel *model) {
    if (roots.count == 1) {
        return pod_list(job, roots.at[0], 0, 0);
    }
    PodList all = {ob_alloc(job, roots.count * PICO_BANK_SPRITES, sizeof(void *)), 0};
    int32_t *sizes = ob_scratch(job, roots.count, sizeof *sizes);
    for (size_t bank = 0; bank < roots.count; bank++) {
        PodList own = pod_list(job, roots.at[bank], 0, 0);
        all.count = bank * PICO_BANK_SPRITES;
        for (; sizes[bank] < PICO_BANK_SPRITES && (size_t)sizes[bank] < own.count; sizes[bank]++) {
            all.at[all.count++] = own.at[sizes[bank]];
        }
    }
    ob_add_ints(job, &model->attributes, PICO_ATTR_BANK_SIZES, sizes, roots.count);
    return all;
}

ObInts pico_bank_sizes(ObJob *job, const ObModel *model) {
    ObInts sizes = ob_get_ints(model->attributes, PICO_ATTR_BANK_SIZES);
    if (sizes.count == 0 && cells_of(model).count > 0) {
        OB_APPEND(job, sizes, (int32_t)cells_of(model).count);
    }
    if (sizes.count > PICO_MOST_BANKS) {
        ob_fail(job, OB_OVER_LIMIT, "\"%s\" passes the limit of 256 banks", model->name);
    }
    return sizes;
}

void pico_read_banks(ObJob *job, PodList roots, const Pod *palette, ObDocument *document) {
    ObModel *model = document->models.at;
    PodList sprites = sprites_in(job, roots, model);
    ObImage sheet = {.name = model->name, .palette = palette_of(job, palette)};
    Cells cells = lay_out(job, sprites, &sheet);
    OB_NEW(job, sheet.pixels, ob_pixel_count(&sheet));
    int32_t *flags = ob_scratch(job, sprites.count, sizeof *flags);
    for (size_t i = 0; i < sprites.count; i++) {
        PodArray image = image_of(sprites.at[i]);
        size_t width = (size_t)image.width;
        for (size_t row = 0; row < (size_t)image.height; row++) {
            memcpy(row_of(&sheet, cells.at[i], row), image.pixels.at + row * width, width);
        }
        flags[i] = ob_to_int(pod_number(pod_get(sprites.at[i], "flags"), 0));
    }
    ob_add_ints(job, &model->attributes, PICO_ATTR_CELLS, (int32_t *)cells.at, 4 * cells.count);
    ob_add_ints(job, &model->attributes, PICO_ATTR_SPRITE_FLAGS, flags, sprites.count);
    OB_PUSH(job, document->images, sheet);
    ObMaterial material = {.name = model->name, .texture = ""};
    OB_NEW(job, material.images, 1);
    OB_PUSH(job, model->materials, material);
}

ObMesh pico_bank_mesh(ObJob *job, const ObModel *model, const ObImage *sheet) {
    Cells cells = cells_of(model);
    ObMesh mesh = {.name = "bank", .node = OB_NONE};
    ObUvSet uvs = {.name = "UVMap"};
    ObLayer numbers = {.name = "sprite", .domain = OB_PER_FACE};
    OB_PUSH(job, mesh.face_starts, 0);
    for (size_t i = 0; i < cells.count; i++) {
        Cell cell = cells.at[i];
        for (int corner = 0; corner < 4; corner++) {
            float x = (float)(cell.x + (corner >= 2 ? cell.width : 0));
            float y = (float)(cell.y + (corner == 1 || corner == 2 ? cell.height : 0));
            OB_PUSH(job, mesh.positions, x);
            OB_PUSH(job, mesh.positions, 1); /* This lies behind all layers. */
            OB_PUSH(job, mesh.positions, -y);
            OB_PUSH(job, uvs.uvs, x / (float)sheet->width);
            OB_PUSH(job, uvs.uvs, 1 - y / (float)sheet->height);
            OB_PUSH(job, mesh.corners, (int32_t)(4 * i) + corner);
        }
        OB_PUSH(job, mesh.face_starts, (int32_t)mesh.corners.count);
        OB_PUSH(job, numbers.values, (int32_t)i);
    }
    OB_PUSH(job, mesh.uv_sets, uvs);
    OB_PUSH(job, mesh.layers, numbers);
    return mesh;
}

const ObImage *pico_sheet(const ObDocument *document) {
    const ObModel *model = document->models.at;
    if (cells_of(model).count == 0 || document->images.count == 0) {
        return NULL;
    }
    bool shows_one = model->materials.count > 0 && model->materials.at[0].images.count > 0;
    return &document->images.at[shows_one ? model->materials.at[0].images.at[0] : 0];
}

static ObImage as_indices(ObJob *job, const ObImage *sheet, const ObImage *before) {
    if (ob_is_indexed(sheet)) {
        return *sheet;
    }
    /* Colour 0 is not drawn, so an opaque pixel can't have it. It stands in for 32 here. */
    ObBytes palette = before ? before->palette : palette_of(job, NULL);
    OB_UNSHARE(job, palette);
    memcpy(palette.at, &palette.at[(size_t)4 * OPAQUE_BLACK], 3);
    ObImage matched =
        ob_match_palette(job, sheet, (ObMatching){palette, COLOURS, false, 0, before, 0});
    for (size_t i = 0; i < matched.pixels.count; i++) {
        if (matched.pixels.at[i] == 0 && ob_pixel(sheet, i)[3] > INT8_MAX) {
            matched.pixels.at[i] = OPAQUE_BLACK;
        }
    }
    return matched;
}

ObImage pico_paletted(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                      const ObImage *image) {
    (void)request, (void)model;
    return as_indices(job, image,
                      image->palette.count > 0 ? &(ObImage){.palette = image->palette} : NULL);
}

static PodArray cut_out(ObJob *job, const ObImage *sheet, Cell cell) {
    if (cell.x < 0 || cell.y < 0 || cell.width < 0 || cell.height < 0 ||
        cell.width > sheet->width - cell.x || cell.height > sheet->height - cell.y) {
        ob_fail(job, OB_CANT_HOLD, "a sprite lies outside the image \"%s\"", sheet->name);
    }
    PodArray image = {.width = cell.width, .height = cell.height};
    size_t width = (size_t)cell.width;
    OB_NEW(job, image.pixels, width * (size_t)cell.height);
    for (size_t row = 0; row < (size_t)cell.height; row++) {
        ob_copy_bytes(image.pixels.at + row * width, row_of(sheet, cell, row), width);
    }
    return image;
}

static const Pod *with_sprite(ObJob *job, const Pod *old, PodArray image, int32_t flags) {
    static const struct {
        const char *key;
        double value;
    } editor_view[] = {{"pan_x", 0}, {"pan_y", 0}, {"zoom", 8}};
    PodArray before = image_of(old);
    const Pod *sprite = old;
    if (before.width != image.width || !OB_SAME(before.pixels, image.pixels)) {
        sprite = pod_with_field(job, old, "bmp", pod_new(job, (Pod){POD_ARRAY, .array = image}));
    }
    if (!old || ob_to_int(pod_number(pod_get(old, "flags"), 0)) != flags) {
        sprite = pod_with_field(job, sprite, "flags", pod_with_number(job, NULL, flags));
    }
    for (size_t i = 0; !old && i < OB_COUNT(editor_view); i++) {
        sprite = pod_with_field(job, sprite, editor_view[i].key,
                                pod_with_number(job, NULL, editor_view[i].value));
    }
    return sprite;
}

const Pod *pico_with_sprites(ObJob *job, const Pod *old, const ObDocument *document, size_t bank,
                             const ObDocument *base) {
    const ObImage *before = base ? pico_sheet(base) : NULL;
    ObImage sheet = as_indices(job, pico_sheet(document), before);
    if (before && (before->width != sheet.width || before->height != sheet.height)) {
        ob_fail(job, OB_CANT_HOLD, "the image \"%s\" must keep its size of %d x %d", sheet.name,
                before->width, before->height);
    }
    Cells cells = cells_of(document->models.at);
    size_t first = OB_MIN(bank * PICO_BANK_SPRITES, cells.count);
    size_t count =
        OB_MIN((size_t)pico_bank_sizes(job, document->models.at).at[bank], cells.count - first);
    if (!old && count > PICO_BANK_SPRITES) {
        ob_fail(job, OB_CANT_HOLD, "a .gfx holds 256 sprites, but there are %zu", count);
    }
    ObInts flags = ob_get_ints(document->models.at->attributes, PICO_ATTR_SPRITE_FLAGS);
    PodArray blank = {.width = BLANK_SIZE, .height = BLANK_SIZE};
    OB_NEW(job, blank.pixels, (size_t)BLANK_SIZE * BLANK_SIZE);
    PodList sprites = pod_list(
        job, old, 0, old ? OB_MAX(count, pod_list(job, old, 0, 0).count) : PICO_BANK_SPRITES);
    for (size_t i = 0; i < (old ? count : sprites.count); i++) {
        PodArray image = i < count ? cut_out(job, &sheet, cells.at[first + i]) : blank;
        bool has_flags = i < count && first + i < flags.count;
        sprites.at[i] = with_sprite(job, sprites.at[i], image, has_flags ? flags.at[first + i] : 0);
    }
    return pod_with_list(job, old, 0, sprites);
}

ObAttributes pico_bank_stats(ObJob *job, const ObDocument *document) {
    const ObImage *sheet = document->models.count > 0 ? pico_sheet(document) : NULL;
    Cells cells = sheet ? cells_of(document->models.at) : (Cells){0};
    ObImage indices = sheet ? as_indices(job, sheet, NULL) : (ObImage){0};
    int32_t drawn = 0;
    for (size_t i = 0; i < cells.count; i++) {
        ObBytes pixels = cut_out(job, &indices, cells.at[i]).pixels;
        size_t at = 0;
        while (at < pixels.count && pixels.at[at] == 0) {
            at++;
        }
        drawn += at < pixels.count;
    }
    ObAttributes stats = {0};
    ob_add_int(job, &stats, PICO_STAT_SPRITES, (int32_t)cells.count);
    ob_add_int(job, &stats, PICO_STAT_NON_EMPTY, drawn);
    return stats;
}
