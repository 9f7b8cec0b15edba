#include "base/arena.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* Tests give each allocation a block of its own, so that the sanitizers see overruns. */
#ifdef OB_EXACT_BLOCKS
enum { BLOCK_SIZE = 0 };
#else
enum { BLOCK_SIZE = 64 * 1024 };
#endif

struct ObBlock {
    ObBlock *older;
    size_t size;
    alignas(OB_ALIGNMENT) unsigned char bytes[];
};

void *ob_arena_take(ObArena *arena, size_t size) {
    size_t start = (arena->used + OB_ALIGNMENT - 1) / OB_ALIGNMENT * OB_ALIGNMENT;
    if (!arena->newest || start + size > arena->newest->size) {
        size_t block_size = size > BLOCK_SIZE ? size : BLOCK_SIZE;
        ObBlock *block = malloc(sizeof *block + block_size);
        if (!block) {
            return NULL;
        }
        block->older = arena->newest;
        block->size = block_size;
        arena->newest = block;
        arena->total += block_size;
        start = 0;
    }
    arena->used = start + size;
    return memset(arena->newest->bytes + start, 0, size);
}

void ob_arena_rewind(ObArena *arena, ObArena mark) {
    while (arena->newest != mark.newest) {
        ObBlock *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
    *arena = mark;
}

void ob_arena_free(ObArena *arena) {
    ob_arena_rewind(arena, (ObArena){0});
}
