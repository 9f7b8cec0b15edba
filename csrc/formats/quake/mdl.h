/* Describes the layout of a Quake MDL file, for its reader and its writer. */
#pragma once

#include "base/buffer.h"
#include "formats/quake/prepare.h"

enum {
    MDL_VERSION = 6,
    MDL_RAPO_VERSION = 50,
    MDL_BOX_AT = 8,
    MDL_BOUNDS_SIZE = 2 * QUAKE_PACKED_VERTEX_SIZE,
    MDL_ON_SEAM = 0x20, /* The software renderer tests this very bit. */
    MDL_HOLES = 0x4000, /* This is QuakeSpasm's flag, which makes the last colour see-through. */
};

typedef struct {
    char magic[4];
    int32_t version;
    QuakeBox box;
    float radius, eye[3];
    int32_t skin_count;
    QuakeTexel skin_size;
    int32_t vertex_count, triangle_count, entry_count, sync, flags;
    float mean_area;
} MdlHeader;

_Static_assert(sizeof(MdlHeader) == 84, "the header is copied as it is stored");

typedef struct {
    int32_t on_seam;
    QuakeTexel texel;
} MdlVertex;

typedef struct {
    int32_t faces_front;
    int32_t vertices[3];
} MdlTriangle;

/* Hexen II's newer layout, RAPO, has a count of texels after the header. They are a list of their
 * own, in which a triangle has three numbers besides those of its vertices. */
typedef struct {
    int32_t faces_front;
    uint16_t vertices[3], texels[3];
} RapoTriangle;

/* This is how a skin or frame entry begins. */
typedef struct {
    int32_t type;          /* It is 0 unless the entry is a group. */
    const uint8_t *bounds; /* Only a frame group has these. */
    ObBytes times;
    ObDoubles ends; /* These are the times as they are played. */
    size_t first;   /* This is the index of its first pose. */
} MdlEntry;

typedef OB_ARRAY(MdlEntry) MdlEntries;

typedef struct {
    MdlHeader header;
    MdlEntries skins;
    MdlEntries clips; /* Each clip has one, which is all zeros for a clip of plain frames. */
    int32_t texel_count;
    const MdlVertex *vertices; /* In a RAPO these are its texels. */
    const MdlTriangle *triangles;
    const RapoTriangle *rapo; /* It is NULL in Quake's own layout. */
    QuakePackedPoses poses;
} MdlEncoding;

/* This is the state of a file that is being written. */
typedef struct {
    QuakePrepared prepared;
    QuakeFigure figure;
    const MdlEncoding *base; /* It is NULL without a base. */
    MdlHeader header;
    ObBuffer out;
    /* This holds the mesh's vertex behind each one that a second UV made necessary. */
    ObInts copies;
    int32_t texel_count; /* Only a RAPO has this. */
} MdlWriter;

/* Returns the texel that a face shows at a vertex. A back face shows its seam vertices half a skin
 * further right. */
static inline QuakeTexel mdl_texel(MdlVertex vertex, bool faces_front, QuakeTexel skin_size) {
    uint32_t shift = vertex.on_seam && !faces_front ? (uint32_t)(skin_size.s / 2) : 0;
    return (QuakeTexel){(int32_t)((uint32_t)vertex.texel.s + shift), vertex.texel.t};
}

/* Returns the texel that one of a file's triangles shows at a corner. */
static inline QuakeTexel mdl_stored_texel(const MdlEncoding *encoding, size_t triangle,
                                          size_t corner) {
    const MdlTriangle *stored = &encoding->triangles[triangle];
    int32_t number =
        encoding->rapo ? encoding->rapo[triangle].texels[corner] : stored->vertices[corner];
    return mdl_texel(encoding->vertices[number], stored->faces_front, encoding->header.skin_size);
}

void mdl_read(ObJob *job, ObFile file, ObFiles companions, ObDocument *document);
ObBytes mdl_write(ObJob *job, const ObWriteRequest *request, ObCompanions *companions);

/* These append their part of the file and fill in its header fields. */
void mdl_write_skins(MdlWriter *writer);
void mdl_write_triangles(MdlWriter *writer);
void rapo_write_triangles(MdlWriter *writer);

/* Writes a group's end times, as the base's bytes if those play the same. */
void mdl_put_times(ObBuffer *out, ObDoubles ends, const MdlEntry *before);

/* This is the hook `paletted`. */
ObImage mdl_paletted(ObJob *job, const ObWriteRequest *request, const ObModel *model,
                     const ObImage *image);
