/* Describes the layout of an MD2 file, for its reader and its writer. */
#pragma once

#include "base/cursor.h"
#include "formats/quake/prepare.h"

typedef enum {
    MD2_SKINS,
    MD2_TEXELS,
    MD2_TRIANGLES,
    MD2_FRAMES,
    MD2_COMMANDS,
    MD2_SECTIONS
} Md2Section;

#define MD2_WEAPON_FILE "weapon.md2"

enum {
    MD2_VERSION = 8,
    MD2_SKIN_SIZE = 64,
    MD2_TEXEL_SIZE = 4,
    MD2_TRIANGLE_SIZE = 12,
    MD2_FRAME_HEADER_SIZE = 40,
    MD2_MOST_INDICES = 65536,
};

typedef struct {
    char magic[4];
    int32_t version;
    QuakeTexel skin_size;
    int32_t frame_size, skin_count, vertex_count, texel_count, triangle_count, command_count,
        frame_count;
    int32_t offsets[MD2_SECTIONS];
    int32_t end;
} Md2Header;

_Static_assert(sizeof(Md2Header) == 68, "the header is copied as it is stored");

typedef struct {
    Md2Header header;
    ObBytes file;
    ObBytes sections[MD2_SECTIONS];
    bool commands_whole;
    /* This has each face's index in the file, which may hold unusable ones too. */
    ObInts triangle_records;
    QuakePackedPoses poses;
} Md2Encoding;

/* This is the state of a file that is being written. */
typedef struct {
    QuakePrepared prepared;
    QuakeFigure figure;
    const Md2Encoding *base; /* It is NULL without a base. */
    Md2Header header;
    ObBytes sections[MD2_SECTIONS];
} Md2Writer;

static inline size_t md2_frame_size(size_t vertex_count, bool hd) {
    return MD2_FRAME_HEADER_SIZE + vertex_count * (QUAKE_PACKED_VERTEX_SIZE + (hd ? 3 : 0));
}

/* Returns a texel of the section, or the skin's first where the section has no such record. */
static inline QuakeTexel md2_texel(ObBytes texels, size_t index) {
    if (index >= texels.count / MD2_TEXEL_SIZE) {
        return (QuakeTexel){0};
    }
    const uint8_t *stored = texels.at + index * MD2_TEXEL_SIZE;
    return (QuakeTexel){ob_load_i16(stored), ob_load_i16(stored + 2)};
}

void md2_read(ObJob *job, ObFile file, ObFiles companions, ObDocument *document);
ObBytes md2_write(ObJob *job, const ObWriteRequest *request, ObCompanions *companions);

/* These fill in their sections and header fields. */
void md2_write_skins(Md2Writer *writer, ObCompanions *companions);
void md2_write_triangles(Md2Writer *writer);
void md2_write_commands(Md2Writer *writer);

/* Returns whether each section starts at a multiple of its numbers' size. */
static inline bool md2_is_aligned(const Md2Encoding *encoding) {
    const int32_t *offsets = encoding->header.offsets;
    return offsets[MD2_TEXELS] % 2 == 0 && offsets[MD2_TRIANGLES] % 2 == 0 &&
           offsets[MD2_FRAMES] % 4 == 0;
}

static inline bool md2_ends_in_file(const Md2Encoding *encoding) {
    return ob_in_range(encoding->header.end, encoding->file.count + 1);
}

/* Gives the corners that are marked the UVs of the GL commands. Returns how many have none there.
 */
size_t md2_take_lost_uvs(ObJob *job, const Md2Encoding *encoding, const bool *is_lost,
                         ObMesh *mesh);

/* Returns how many of the triangles that were read the GL commands lack, add or give other UVs. */
size_t md2_count_disagreements(ObJob *job, const Md2Encoding *encoding, const ObMesh *mesh);

/* Returns a picture of a player's head in that skin. */
ObImage md2_icon(const QuakePrepared *prepared, const ObImage *skin);

/* Adds a weapon.md2 unless there is one among the companions. It is the one that came with the
 * player, or else one that shows nothing. */
void md2_add_weapon(const QuakePrepared *player, ObCompanions *companions);

/* This is the hook `paletted`. */
ObImage md2_paletted(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                     const ObImage *image);
