/* Hands out memory in order, and frees it all at once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { OB_ALIGNMENT = 16 };

typedef struct ObBlock ObBlock;

/* An arena of all zeros is empty. */
typedef struct {
    ObBlock *newest;
    unsigned char *next; /* Small things come from here, in a block that they share. */
    size_t room;         /* That block has this many bytes left. */
    size_t total;        /* All blocks together have this many bytes. */
} ObArena;

/* Returns zeroed memory aligned for any type, or NULL when the system has none. */
void *ob_arena_take(ObArena *arena, size_t size);

/* Frees what was taken since `mark`, an earlier copy of the arena. */
void ob_arena_rewind(ObArena *arena, ObArena mark);

void ob_arena_free(ObArena *arena);
