/* Reads and writes WadTool's .wad2. Chunks that we don't know stay where they are. */
#pragma once

#include "formats/tomb/chunks.h"
#include "formats/tomb/records.h"

enum { WAD2_HEADER_BYTES = 8 };

#define WAD2_COMPRESSED 0x80000000U

bool wad2_sniff(ObBytes bytes);
void wad2_read(ObJob *job, TombWad *wad);
ObBytes wad2_write(ObJob *job, const TombWad *wad);

TombMesh wad2_read_mesh(TombWad *wad, Chunk chunk);

/* Writes a mesh's chunk. `textures` has the file's number for each of the wad's images. */
void wad2_put_mesh(ObBuffer *out, const TombMesh *mesh, const int32_t *textures);

/* Reads an animation's chunk, or returns false if the chunk is no animation. */
bool wad2_read_animation(TombWad *wad, Chunk chunk, TombAnimation *animation);

/* Writes an animation's chunk. `legacy` is for a file that only old editors open. */
void wad2_put_animation(ObBuffer *out, const TombAnimation *animation, bool legacy);

void wad2_take_point(ObCursor *cursor, float *point);
void wad2_put_point(ObBuffer *out, const char *id, const float *point);
TombBox wad2_read_box(ObCursor list);
void wad2_put_box(ObBuffer *out, const char *id, TombBox box);

/* Notes a chunk that only this file can keep, unless it is one of `harmless`, or empty. */
void wad2_note_chunk(TombWad *wad, const Chunk *chunk, const char *harmless);
