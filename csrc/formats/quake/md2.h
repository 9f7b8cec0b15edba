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
