/* Walks through a level to the sections that its models need. */
#include "base/compression.h"
#include "formats/tomb/attributes.h"
#include "formats/tomb/level.h"
#include "formats/tomb/level_meshes.h"

enum { PALETTE_BYTES = 768, PALETTE16_BYTES = 1024, LIGHT_MAP_BYTES = 8192 };

/* In the fifth game so many bytes of settings and sizes come before the level proper. */
enum { TR5_SETTINGS_BYTES = 40 };

typedef struct {
    TombWad *wad;
    ObCursor cursor;
    LevelLooks looks;
    size_t rooms;
} Walk;

/* Returns the game that the first bytes stand for, or OB_NONE. The fifth has the fourth's. */
static int32_t game_of(ObBytes bytes) {
    switch (bytes.count >= 4 ? ob_load_u32(bytes.at) : 0) {
    case 0x20:
        return TOMB_TR1;
    case 0x2D:
        return TOMB_TR2;
    case 0xFF080038:
    case 0xFF180038:
    case 0xFF180034:
        return TOMB_TR3;
    case 0x00345254:
        return TOMB_TR4;
    default:
        return OB_NONE;
    }
}

bool level_sniff(ObBytes bytes) {
    return game_of(bytes) != OB_NONE;
}

static int64_t take_u16(ObCursor *cursor, const char *what) {
    return ob_load_u16(ob_take(cursor, 1, 2, what).at);
}

static int64_t take_u32(ObCursor *cursor, const char *what) {
    return (uint32_t)ob_take_i32(cursor, what);
}

/* These two take a count of 16 or 32 bits, and then so many items. */
static ObBytes take_short_list(ObCursor *cursor, size_t size, const char *what) {
    return ob_take(cursor, take_u16(cursor, what), size, what);
}

static ObBytes take_list(ObCursor *cursor, size_t size, const char *what) {
    return ob_take(cursor, take_u32(cursor, what), size, what);
}

static void take_mark(ObCursor *cursor, const char *mark, size_t size) {
    size_t start = cursor->offset;
    if (!ob_has_magic(ob_take(cursor, 1, size, mark), mark)) {
        ob_fail(cursor->job, OB_DAMAGED, "byte %zu: expected \"%s\"; the file is damaged", start,
                mark);
    }
}

static ObBytes take_stream(ObCursor *cursor, const char *what) {
    take_u32(cursor, what);
    return take_list(cursor, 1, what);
}

static ObBytes inflated(const ObCursor *cursor, ObBytes stream) {
    return ob_inflate(cursor->job, stream, (size_t)(stream.at - cursor->bytes.at));
}

static void take_plain_pages(Walk *walk) {
    ObCursor *cursor = &walk->cursor;
    LevelLooks *looks = &walk->looks;
    if (looks->game != TOMB_TR1) {
        looks->palette = ob_take(cursor, 1, PALETTE_BYTES, "the palette");
        looks->palette16 = ob_take(cursor, 1, PALETTE16_BYTES, "the palette");
    }
    int64_t count = take_u32(cursor, "texture pages");
    looks->pages = ob_take(cursor, count, level_page_size(TOMB_TR1), "texture pages");
    if (looks->game != TOMB_TR1) {
        looks->pages = ob_take(cursor, count, level_page_size(looks->game), "texture pages");
    }
}

/* The fourth game's level is a stream too. In the fifth game's, the first room's mark follows two
 * numbers. */
static bool is_fifth_game(ObCursor cursor) {
    const size_t at = TR5_SETTINGS_BYTES + 8;
    ObBytes rest = ob_take_rest(&cursor);
    return rest.count > at && ob_has_magic((ObBytes){&rest.at[at], rest.count - at}, "XELA");
}

static void take_packed_pages(Walk *walk) {
    ObCursor *cursor = &walk->cursor;
    ob_take(cursor, 3, 2, "the counts of texture pages");
    ObBytes pages = take_stream(cursor, "texture pages");
    take_stream(cursor, "16-bit texture pages");
    take_stream(cursor, "the font and the sky");
    walk->looks.pages = inflated(cursor, pages);
    if (is_fifth_game(*cursor)) {
        walk->looks.game = TOMB_TR5;
        ob_take(cursor, 1, TR5_SETTINGS_BYTES, "the level's settings");
    } else {
        *cursor = (ObCursor){cursor->job, inflated(cursor, take_stream(cursor, "the level")), 0};
    }
}

static void skip_room(ObCursor *cursor, int32_t game) {
    static const struct {
        uint8_t ambient, light, placed_static, flags;
    } sizes[] = {{2, 18, 18, 4}, {6, 24, 20, 4}, {4, 24, 20, 7}, {4, 46, 20, 7}};
    if (game == TOMB_TR5) {
        take_mark(cursor, "XELA", 4);
        take_list(cursor, 1, "a room");
        return;
    }
    ob_take(cursor, 4, 4, "a room's position");
    take_list(cursor, 2, "a room's geometry");
    take_short_list(cursor, 32, "a room's portals");
    int64_t rows = take_u16(cursor, "a room's sectors");
    ob_take(cursor, rows * take_u16(cursor, "a room's sectors"), 8, "a room's sectors");
    ob_take(cursor, 1, sizes[game - TOMB_TR1].ambient, "a room's ambient light");
    take_short_list(cursor, sizes[game - TOMB_TR1].light, "a room's lights");
    take_short_list(cursor, sizes[game - TOMB_TR1].placed_static, "a room's statics");
    ob_take(cursor, 1, sizes[game - TOMB_TR1].flags, "a room's flags");
}

static void skip_rooms(Walk *walk) {
    ObCursor *cursor = &walk->cursor;
    take_u32(cursor, "the level");
    walk->rooms = (size_t)(walk->looks.game == TOMB_TR5 ? take_u32 : take_u16)(cursor, "rooms");
    for (size_t i = 0; i < walk->rooms; i++) {
        skip_room(cursor, walk->looks.game);
    }
    take_list(cursor, 2, "floor data");
}

static void take_wad_sections(Walk *walk, const WadDialect *dialect) {
    static const WadSection order[] = {WAD_MESHES,     WAD_POINTERS, WAD_ANIMATIONS, WAD_CHANGES,
                                       WAD_DISPATCHES, WAD_COMMANDS, WAD_LINKS,      WAD_KEYS,
                                       WAD_MOVEABLES,  WAD_STATICS};
    for (size_t i = 0; i < OB_COUNT(order); i++) {
        walk->wad->sections[order[i]] =
            take_list(&walk->cursor, wad_item_size(dialect, order[i]), wad_section_names[order[i]]);
    }
}

static void take_textures(Walk *walk) {
    walk->looks.textures =
        take_list(&walk->cursor, level_texture_size(walk->looks.game), "object textures");
}

static void skip_sprites(ObCursor *cursor) {
    take_list(cursor, 16, "sprites");
    take_list(cursor, 8, "sprite sequences");
}

static void skip_cameras_to_animated_textures(ObCursor *cursor, int32_t game) {
    take_list(cursor, 16, "cameras");
    if (game >= TOMB_TR4) {
        take_list(cursor, 40, "fly-by cameras");
    }
    take_list(cursor, 16, "sound sources");
    int64_t boxes = take_u32(cursor, "boxes");
    ob_take(cursor, boxes, game == TOMB_TR1 ? 20 : 8, "boxes");
    take_list(cursor, 2, "overlaps");
    ob_take(cursor, boxes, game == TOMB_TR1 ? 12 : 20, "zones");
    take_list(cursor, 2, "animated textures");
}

static void skip_to_palette(ObCursor *cursor) {
    skip_cameras_to_animated_textures(cursor, TOMB_TR1);
    take_list(cursor, 22, "entities");
    ob_take(cursor, 1, LIGHT_MAP_BYTES, "the light map");
}

static void try_demo_layout(ObJob *job, void *data) {
    (void)job;
    ob_take(data, 1, PALETTE_BYTES, "the palette");
    skip_to_palette(data);
}

static void try_usual_layout(ObJob *job, void *data) {
    (void)job;
    skip_to_palette(data);
}

/* The demo and Unfinished Business have the palette right after the sprites. Only the counts that
 * follow tell them apart. */
static void take_first_games_palette(Walk *walk) {
    ObCursor *cursor = &walk->cursor;
    ObCursor usual = *cursor;
    ObCursor demo = *cursor;
    if (ob_attempt(cursor->job, try_usual_layout, &usual) ||
        !ob_attempt(cursor->job, try_demo_layout, &demo)) {
        skip_to_palette(cursor);
    }
    walk->looks.palette = ob_take(cursor, 1, PALETTE_BYTES, "the palette");
}

/* The walk ends with the last thing that a model needs. Later engines change only what follows. */
static void take_looks(Walk *walk) {
    ObCursor *cursor = &walk->cursor;
    int32_t game = walk->looks.game;
    size_t mark_size = game == TOMB_TR5 ? 4 : 3;
    if (game <= TOMB_TR2) {
        take_textures(walk);
    }
    if (game == TOMB_TR1) {
        skip_sprites(cursor);
        take_first_games_palette(walk);
    } else if (game == TOMB_TR3) {
        skip_sprites(cursor);
        skip_cameras_to_animated_textures(cursor, game);
        take_textures(walk);
    } else if (game >= TOMB_TR4) {
        take_mark(cursor, "SPR", mark_size);
        skip_sprites(cursor);
        skip_cameras_to_animated_textures(cursor, game);
        ob_take(cursor, 1, 1, "animated textures");
        take_mark(cursor, "TEX", mark_size);
        take_textures(walk);
    }
}

static void add_stats(ObJob *job, const Walk *walk) {
    const LevelLooks *looks = &walk->looks;
    ObAttributes *stats = &walk->wad->stats;
    ob_add_int(job, stats, TOMB_ATTR_GAME, looks->game);
    ob_add_int(job, stats, TOMB_STAT_ROOMS, (int32_t)walk->rooms);
    ob_add_int(job, stats, TOMB_STAT_PAGES,
               (int32_t)(looks->pages.count / level_page_size(looks->game)));
    ob_add_int(job, stats, TOMB_STAT_OBJECT_TEXTURES,
               (int32_t)(looks->textures.count / level_texture_size(looks->game)));
}

static void read_models(ObJob *job, void *data) {
    Walk *walk = data;
    int32_t game = walk->looks.game;
    WadDialect dialect = {.has_short_animations = game < TOMB_TR4,
                          .has_padded_moveables = game == TOMB_TR5,
                          .angles = game == TOMB_TR1  ? TOMB_PLAIN_ANGLES
                                    : game < TOMB_TR4 ? TOMB_COARSE_ANGLES
                                                      : TOMB_FINE_ANGLES,
                          .first_claim_wins = true};
    skip_rooms(walk);
    take_wad_sections(walk, &dialect);
    take_looks(walk);
    level_read_objects(job, walk->wad, &walk->looks, dialect);
}

void level_read(ObJob *job, TombWad *wad) {
    level_refuse_other_kinds(job, wad->file);
    Walk walk = {wad, {job, wad->file.bytes, 4}, {.game = game_of(wad->file.bytes)}, 0};
    (walk.looks.game == TOMB_TR4 ? take_packed_pages : take_plain_pages)(&walk);
    wad->game = walk.looks.game;
    wad->file.bytes = walk.cursor.bytes;
    if (wad->game != TOMB_TR4) {
        read_models(job, &walk);
    } else if (!ob_attempt(job, read_models, &walk)) {
        ob_fail_in_file(job, "in its inflated level");
    }
    add_stats(job, &walk);
    tomb_note_extra(job, wad, "rooms, sprites and sounds");
}
