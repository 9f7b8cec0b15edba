#include "formats/tomb/level_patches.h"

#include <math.h>

#include "image/rect_packing.h"

enum { CUT_OUT = 1, PAGE_BITS = 0x7FFF, COLOURS = 256, SWATCH = 4 };

typedef struct {
    int32_t page; /* This is OB_NONE for a patch of one colour. */
    int32_t low[2], high[2];
    uint8_t colour[3];
    bool is_solid;   /* Its faces also draw the pixels that others leave out. */
    int32_t part_of; /* This is a later patch that has taken it in, or OB_NONE. */
    ObTile place;
} Patch;

struct LevelPatches {
    ObJob *job;
    const LevelLooks *looks;
    OB_ARRAY(Patch) all;
    ObInts whole;        /* These patches are part of no other. */
    int32_t *of_texture; /* Each object texture has an entry for triangles, and one for quads. */
    int32_t *of_colour;
    bool has_palette16;
};

/* Some compilers leave the second palette all black, and then the first one counts. */
static bool has_palette16(const LevelLooks *looks) {
    bool has_colour = false;
    for (size_t i = 0; !has_colour && i < looks->palette16.count; i++) {
        has_colour = looks->palette16.at[i] != 0;
    }
    return has_colour;
}

LevelPatches *level_begin_patches(ObJob *job, const LevelLooks *looks) {
    LevelPatches *patches = ob_scratch(job, 1, sizeof *patches);
    size_t textures = looks->textures.count / level_texture_size(looks->game);
    *patches = (LevelPatches){job, looks, .of_texture = ob_scratch_indices(job, 2 * textures),
                              .of_colour = ob_scratch_indices(job, COLOURS),
                              .has_palette16 = has_palette16(looks)};
    return patches;
}

static bool overlap(const Patch *a, const Patch *b) {
    return a->page == b->page && a->page != OB_NONE && a->is_solid == b->is_solid &&
           a->low[0] < b->high[0] && b->low[0] < a->high[0] && a->low[1] < b->high[1] &&
           b->low[1] < a->high[1];
}

/* A new patch takes in those that it overlaps, so that an unwrapped texture stays in one piece.
 * It looks only at the latest ones, which bounds the time, and at worst stores some pixels twice.
 */
static int32_t add_patch(LevelPatches *patches, Patch patch) {
    const size_t most_compared = 2048;
    int32_t index = (int32_t)patches->all.count;
    ObInts *whole = &patches->whole;
    size_t first = whole->count - OB_MIN(whole->count, most_compared);
    for (size_t before = SIZE_MAX; whole->count != before;) {
        before = whole->count;
        whole->count = first;
        for (size_t i = first; i < before; i++) {
            Patch *other = &patches->all.at[whole->at[i]];
            if (!overlap(&patch, other)) {
                whole->at[whole->count++] = whole->at[i];
                continue;
            }
            other->part_of = index;
            for (size_t axis = 0; axis < 2; axis++) {
                patch.low[axis] = OB_MIN(patch.low[axis], other->low[axis]);
                patch.high[axis] = OB_MAX(patch.high[axis], other->high[axis]);
            }
        }
    }
    patch.part_of = OB_NONE;
    OB_PUSH(patches->job, patches->all, patch);
    OB_PUSH(patches->job, *whole, index);
    return index;
}

static Patch patch_under(const TombFace *face, int32_t page, bool is_solid) {
    Patch patch = {.page = page, .low = {TOMB_PAGE, TOMB_PAGE}, .is_solid = is_solid};
    for (size_t axis = 0; axis < 2; axis++) {
        for (int32_t i = 0; i < face->count; i++) {
            patch.low[axis] = OB_MIN(patch.low[axis], (int32_t)face->uvs[i][axis]);
            patch.high[axis] = OB_MAX(patch.high[axis], (int32_t)ceilf(face->uvs[i][axis]));
        }
        patch.high[axis] = OB_MAX(patch.high[axis], patch.low[axis] + 1);
    }
    return patch;
}

void level_texture_face(LevelPatches *patches, size_t texture, TombFace *face) {
    const LevelLooks *looks = patches->looks;
    size_t size = level_texture_size(looks->game);
    face->image = OB_NONE;
    if (texture >= looks->textures.count / size) {
        return;
    }
    const uint8_t *record = &looks->textures.at[texture * size];
    const uint8_t *corners = &record[looks->game < TOMB_TR4 ? 4 : 6];
    int32_t blend = ob_load_u16(record);
    int32_t page = ob_load_u16(&record[2]) & PAGE_BITS;
    /* In a wad the see-through pixels alone make a cut-out. */
    face->blend = blend == CUT_OUT ? TOMB_OPAQUE : blend;
    for (size_t i = 0; i < 2 * (size_t)face->count; i++) {
        face->uvs[i / 2][i % 2] = (float)ob_load_u16(&corners[2 * i]) / 256;
    }
    int32_t *known = &patches->of_texture[2 * texture + (face->count == 4)];
    if (*known == OB_NONE && ob_in_range(page, looks->pages.count / level_page_size(looks->game))) {
        *known = add_patch(patches, patch_under(face, page, blend == TOMB_OPAQUE));
    }
    face->image = *known;
}

static void look_up_palette(const LevelLooks *looks, size_t index, uint8_t *rgb) {
    for (size_t i = 0; i < 3; i++) {
        rgb[i] = (uint8_t)(looks->palette.at[3 * index + i] * 4);
    }
}

void level_colour_face(LevelPatches *patches, uint16_t colour, TombFace *face) {
    const LevelLooks *looks = patches->looks;
    size_t index = patches->has_palette16 ? colour / COLOURS : colour % COLOURS;
    if (patches->of_colour[index] == OB_NONE) {
        Patch patch = {.page = OB_NONE, .high = {SWATCH, SWATCH}};
        if (patches->has_palette16) {
            memcpy(patch.colour, &looks->palette16.at[4 * index], 3);
        } else {
            look_up_palette(looks, index, patch.colour);
        }
        patches->of_colour[index] = add_patch(patches, patch);
    }
    face->image = patches->of_colour[index];
    /* A rim of one pixel keeps the neighbours out where the texture is filtered. */
    for (int32_t i = 0; i < face->count; i++) {
        int32_t corner = wad_sample_corner(i, face->count, 0, false);
        face->uvs[i][0] = corner == 1 || corner == 2 ? SWATCH - 1 : 1;
        face->uvs[i][1] = corner >= 2 ? SWATCH - 1 : 1;
    }
}

static void load_pixel(const LevelLooks *looks, const uint8_t *stored, uint8_t *rgba) {
    if (looks->game == TOMB_TR1) {
        look_up_palette(looks, *stored, rgba);
        rgba[3] = UINT8_MAX;
        memset(rgba, 0, *stored == 0 ? 4 : 0);
    } else if (looks->game < TOMB_TR4) {
        uint16_t bits = ob_load_u16(stored);
        for (size_t i = 0; i < 3; i++) {
            rgba[i] = (uint8_t)((bits >> (10 - 5 * i) & 31) * 8);
        }
        rgba[3] = bits >> 15 ? UINT8_MAX : 0;
    } else {
        memcpy(rgba, (uint8_t[]){stored[2], stored[1], stored[0], stored[3]}, 4);
    }
}

static void draw_patch(const LevelLooks *looks, const Patch *patch, ObImage *image) {
    ObTile place = patch->place;
    for (int32_t y = 0; y < place.height; y++) {
        uint8_t *rgba = &image->pixels.at[4 * (size_t)((place.y + y) * TOMB_PAGE + place.x)];
        for (int32_t x = 0; x < place.width; x++, rgba += 4) {
            if (patch->page == OB_NONE) {
                memcpy(rgba, patch->colour, 3);
            } else {
                size_t row = (size_t)patch->page * TOMB_PAGE + (size_t)(patch->low[1] + y);
                size_t pixel = row * TOMB_PAGE + (size_t)(patch->low[0] + x);
                load_pixel(looks, &looks->pages.at[pixel * level_pixel_size(looks->game)], rgba);
            }
            rgba[3] = patch->page == OB_NONE || patch->is_solid ? UINT8_MAX : rgba[3];
        }
    }
}

/* Puts as many of the first tiles as fit on one page, and returns how many those are. */
static size_t fill_page(ObJob *job, ObTile *tiles, size_t count) {
    size_t fitting = 1;
    size_t too_many = 1;
    for (int32_t area = 0; too_many <= count; too_many++) {
        area += tiles[too_many - 1].width * tiles[too_many - 1].height;
        if (area > TOMB_PAGE * TOMB_PAGE) {
            break;
        }
    }
    while (fitting + 1 < too_many) {
        size_t tried = (fitting + too_many) / 2;
        *(ob_pack_tiles(job, tiles, tried, TOMB_PAGE, TOMB_PAGE) == 1 ? &fitting : &too_many) =
            tried;
    }
    ob_pack_tiles(job, tiles, fitting, TOMB_PAGE, TOMB_PAGE);
    return fitting;
}

/* Packs the patches in the models' order, so that each model needs few pages, and returns the
 * number of pages. */
static size_t place_patches(LevelPatches *patches) {
    ObInts whole = patches->whole;
    ObTile *tiles = ob_scratch(patches->job, whole.count, sizeof *tiles);
    for (size_t i = 0; i < whole.count; i++) {
        const Patch *patch = &patches->all.at[whole.at[i]];
        tiles[i].width = patch->high[0] - patch->low[0];
        tiles[i].height = patch->high[1] - patch->low[1];
    }
    int32_t pages = 0;
    for (size_t i = 0; i < whole.count; pages++) {
        for (size_t end = i + fill_page(patches->job, &tiles[i], whole.count - i); i < end; i++) {
            tiles[i].page = pages;
            patches->all.at[whole.at[i]].place = tiles[i];
        }
    }
    /* A part lies where the patch that has taken it in does. */
    for (size_t i = patches->all.count; i-- > 0;) {
        Patch *patch = &patches->all.at[i];
        *patch = patch->part_of == OB_NONE ? *patch : patches->all.at[patch->part_of];
    }
    return (size_t)pages;
}

static void move_faces(const LevelPatches *patches, TombMesh *mesh) {
    for (TombFace *face = mesh->faces.at; face < mesh->faces.at + mesh->faces.count; face++) {
        if (face->image == OB_NONE) {
            continue;
        }
        const Patch *patch = &patches->all.at[face->image];
        face->image = patch->place.page;
        for (int32_t i = 0; i < face->count; i++) {
            face->uvs[i][0] += (float)(patch->place.x - patch->low[0]);
            face->uvs[i][1] += (float)(patch->place.y - patch->low[1]);
        }
    }
}

void level_finish_patches(LevelPatches *patches, TombWad *wad) {
    wad_add_blank_pages(patches->job, wad, place_patches(patches));
    for (size_t i = 0; i < patches->whole.count; i++) {
        const Patch *patch = &patches->all.at[patches->whole.at[i]];
        draw_patch(patches->looks, patch, &wad->images.at[patch->place.page]);
    }
    for (const TombObject *object = wad->objects.at; object < wad->objects.at + wad->objects.count;
         object++) {
        for (size_t i = 0; i < object->bones.count; i++) {
            move_faces(patches, &object->bones.at[i].mesh);
        }
    }
}
