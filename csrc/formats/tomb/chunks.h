/* A .wad2 is lists of named chunks. All its integers are signed LEB128. */
#pragma once

#include "base/buffer.h"
#include "base/cursor.h"

typedef struct {
    ObBytes id, whole;
    ObCursor body; /* This has its fixed fields, and then perhaps a list. */
    size_t size_width;
} Chunk;

int32_t chunk_take_int(ObCursor *cursor, const char *what);

/* Reads floats. Those that are not finite read as 0. */
void chunk_take_floats(ObCursor *cursor, float *numbers, size_t count, const char *what);

/* Reads a chunk that is one real number. The editor writes a double, and also reads a float. */
float chunk_take_real(ObCursor *cursor, const char *what);
bool chunk_take_bool(ObCursor *cursor, const char *what);
const char *chunk_take_text(ObCursor *cursor);

/* Takes the next chunk of a list, or returns false at the list's end. */
bool chunk_next(ObCursor *list, Chunk *chunk);
bool chunk_is(const Chunk *chunk, const char *id);

/* Returns the chunk that a source holds, with its cursor past so many integers. If there is none,
 * the result has no id and an empty list. */
Chunk chunk_reopen(ObJob *job, ObBytes whole, size_t integers);

/* Returns the first chunk with that id in a list, or else one with no id and an empty list. */
Chunk chunk_find(ObCursor list, const char *id);

void chunk_put_int(ObBuffer *out, int64_t number);
void chunk_put(ObBuffer *out, const char *id, const void *payload, size_t size);
void chunk_put_number(ObBuffer *out, const char *id, int64_t number);
void chunk_put_real(ObBuffer *out, const char *id, double number);
void chunk_put_text(ObBuffer *out, const char *id, const char *text);

/* A container is written between these two. `like` is its old self, or NULL. */
size_t chunk_open(ObBuffer *out, const char *id, const Chunk *like);
void chunk_close(ObBuffer *out, size_t opened);

/* Writes the chunks of `old`, with those of `fresh` in place of any of the same kind. The kinds in
 * `lists`, which has spaces around each, go even if `fresh` has none. */
void chunk_put_merged(ObBuffer *out, ObCursor old, ObBytes fresh, const char *lists);
