/* Describes the .wad of the Tomb Raider Level Editor, which is a version and then twelve
 * sections. */
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"
#include "formats/tomb/angles.h"
#include "formats/tomb/slots.h"

enum { WAD_VERSION = 129, WAD_TRNG_VERSION = 130, WAD_PAGE_BYTES = 3 * TOMB_PAGE * TOMB_PAGE };

typedef enum {
    WAD_SAMPLES,
    WAD_PIXELS,
    WAD_POINTERS,
    WAD_MESHES,
    WAD_ANIMATIONS,
    WAD_CHANGES,
    WAD_DISPATCHES,
    WAD_COMMANDS,
    WAD_LINKS,
    WAD_KEYS,
    WAD_MOVEABLES,
    WAD_STATICS,
} WadSection;

/* Each section's count is of items with this many bytes. */
extern const uint8_t wad_item_sizes[TOMB_SECTIONS];
extern const char *const wad_section_names[TOMB_SECTIONS];

typedef struct {
    uint8_t x, y;
    uint16_t page;
    int8_t flip_x;
    uint8_t last_x; /* This is the width less one. */
    int8_t flip_y;
    uint8_t last_y;
} WadSample;

typedef struct {
    uint32_t key_offset;
    uint8_t rate, key_words;
    uint16_t state;
    int32_t motion[TOMB_MOTIONS]; /* These are in 16.16 fixed point. */
    uint16_t first_frame, last_frame, next_animation, next_frame;
    uint16_t change_count, first_change, command_count, first_command;
} WadAnimation;

#pragma pack(push, 2)
typedef struct {
    uint32_t slot;
    uint16_t mesh_count, first_pointer;
    uint32_t first_link, key_offset;
    int16_t first_animation;
} WadMoveable;
#pragma pack(pop)

typedef struct {
    uint32_t slot;
    uint16_t pointer;
    int16_t visibility[6], collision[6];
    uint16_t flags;
} WadStatic;

/* A key starts with its box and the root's offset. */
enum { WAD_KEY_HEAD_WORDS = 9, WAD_TRIANGLE = 8, WAD_QUAD = 9 };
enum { WAD_MIRRORED = 0x8000, WAD_TRIANGLE_SAMPLES = 4096, WAD_CORNER_SHIFT = 13 };

/* Returns which corner of its sample a face's vertex shows, clockwise from the top left. `first` is
 * that of a triangle's first vertex. */
static inline int32_t wad_sample_corner(int32_t vertex, int32_t count, int32_t first,
                                        bool mirrored) {
    return (count == 4 ? vertex : (first + (vertex == 2 ? 3 : vertex)) % 4) ^ (int32_t)mirrored;
}

static inline size_t wad_operand_count(int32_t operation) {
    return operation == TOMB_SET_POSITION                            ? 3
           : operation == TOMB_JUMP || tomb_has_condition(operation) ? 2
                                                                     : 0;
}

/* Fills a record from its source's bytes, or with zeros if it has none. */
#define WAD_LOAD(record, source)                                                                   \
    ob_copy_bytes(memset(&(record), 0, sizeof(record)), (source).at,                               \
                  OB_MIN(sizeof(record), (source).count))

/* This says how the sections of a compiled level differ from a .wad's. */
typedef struct {
    bool has_short_animations; /* They lack the two side speeds. */
    bool has_padded_moveables;
    TombAngleKind angles;
    bool first_claim_wins; /* Of moveables that start at one animation, the first owns it. */
    TombMesh (*read_mesh)(ObJob *job, const TombWad *wad, uint32_t offset, const void *context);
    const void *context;
} WadDialect;

size_t wad_item_size(const WadDialect *dialect, WadSection section);

void wad_read(ObJob *job, TombWad *wad);
void wad_add_blank_pages(ObJob *job, TombWad *wad, size_t count);

/* Reads the moveables, with their animations, and the statics from the wad's sections. */
void wad_read_objects(ObJob *job, TombWad *wad, const WadDialect *dialect);
void wad_read_animations(ObJob *job, TombWad *wad, const WadDialect *dialect,
                         const TombSlots *slots);

TombMesh wad_read_mesh(ObJob *job, const TombWad *wad, uint32_t offset, const void *context);
ObCursor wad_cursor_at_mesh(ObJob *job, const TombWad *wad, uint32_t offset);

/* Reads all of a mesh that comes before its faces. */
TombMesh wad_take_vertices(ObCursor *cursor);

/* Gives a face its shine, and makes it additive if the bits say so. */
void wad_load_effects(uint8_t bits, TombFace *face);

ObBytes wad_write(ObJob *job, const TombWad *wad);

typedef struct WadPages WadPages;
ObBytes wad_write_mesh(ObJob *job, const TombMesh *mesh, WadPages *pages, const char *name);

/* This is what the two writers of the animation sections hand each other. */
typedef struct {
    ObBytes sections[TOMB_SECTIONS];
    int32_t *first_animations; /* Each object has one. */
    uint32_t *key_offsets;     /* Each object's keys start here, or would if it had any. */
    bool keys_in_place;
} WadTables;

void wad_write_animations(ObJob *job, const TombWad *wad, WadTables *tables);

/* A .trw has the same records, so it shares these functions. */
TombBox wad_load_box(const uint8_t *bytes);
void wad_store_box(TombBox box, int16_t *numbers);
void wad_load_key_head(const uint8_t *bytes, TombKey *key);
void wad_put_key_head(ObBuffer *out, const TombKey *key, const char *name);
void wad_load_animation(const WadAnimation *record, TombAnimation *animation);
void wad_store_animation(const TombAnimation *animation, WadAnimation *record);

/* Returns a number rounded to 16 bits, or fails if it does not fit. The error names `what` of
 * `name`. */
int16_t wad_short(ObJob *job, double value, const char *what, const char *name);
