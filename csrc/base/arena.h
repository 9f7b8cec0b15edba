/* Memory that is handed out in order and freed all at once. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { OB_ALIGNMENT = 16 };

typedef struct ObBlock ObBlock;

/* All zeros is an empty arena. */
typedef struct {
    ObBlock *newest;
    size_t used;  /* of the newest block */
    size_t total; /* of all blocks */
} ObArena;

/* Zeroed memory aligned for any type, or NULL when the system has none. */
void *ob_arena_take(ObArena *arena, size_t size);

/* Frees what was taken since `mark`, an earlier copy of the arena. */
void ob_arena_rewind(ObArena *arena, ObArena mark);

void ob_arena_free(ObArena *arena);
