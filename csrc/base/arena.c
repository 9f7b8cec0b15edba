/* This asks the C library to declare madvise, which is no part of C11. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "base/arena.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

/* Tests give each allocation a block of its own, so that the sanitizers see overruns. */
#ifdef OB_EXACT_BLOCKS
enum { SHARES_BLOCKS = false };
#else
enum { SHARES_BLOCKS = true };
#endif

enum { SMALL_BLOCK = 64 << 10, HUGE_PAGE = 2 << 20 };

struct ObBlock {
    ObBlock *older;
    alignas(OB_ALIGNMENT) unsigned char bytes[];
};

/* Touching new memory page by page takes longer than parsing what goes into it. Most Linux systems
 * give huge pages only to those who ask. */
static void *new_memory(size_t size) {
#ifdef MADV_HUGEPAGE
    if (size >= HUGE_PAGE) {
        void *memory = NULL;
        if (posix_memalign(&memory, HUGE_PAGE, size) == 0) {
            (void)madvise(memory, size / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
        }
        return memory;
    }
#endif
    return malloc(size);
}

static unsigned char *add_block(ObArena *arena, size_t size) {
    ObBlock *block = new_memory(sizeof *block + size);
    if (!block) {
        return NULL;
    }
    block->older = arena->newest;
    arena->newest = block;
    arena->total += size;
    return block->bytes;
}

void *ob_arena_take(ObArena *arena, size_t size) {
    size_t padded = (size + OB_ALIGNMENT - 1) / OB_ALIGNMENT * OB_ALIGNMENT;
    if (!arena->next || padded > arena->room) {
        /* Blocks are huge pages only where the unused end of the last is a small share of all. */
        bool is_large = arena->shared >= HUGE_PAGE || arena->expected >= HUGE_PAGE;
        size_t shared = (is_large ? HUGE_PAGE : SMALL_BLOCK) - sizeof(ObBlock);
        /* What is large gets a block of its own, and the shared one goes on filling. */
        bool is_alone = !SHARES_BLOCKS || size > shared / 4;
        unsigned char *bytes = add_block(arena, is_alone ? size : shared);
        if (!bytes) {
            return NULL;
        }
        if (is_alone) {
            return memset(bytes, 0, size);
        }
        arena->next = bytes;
        arena->room = shared;
        arena->shared += shared;
    }
    void *taken = arena->next;
    arena->next += padded;
    arena->room -= padded;
    return memset(taken, 0, size);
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
