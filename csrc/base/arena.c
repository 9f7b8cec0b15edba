/* This asks the C library to declare madvise, which is no part of C11. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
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

/* Blocks are not huge pages, which a virtual machine can take five times as long to hand out. */
enum { SHARED_BLOCK = 64 << 10 };

struct ObBlock {
    ObBlock *older;
    alignas(OB_ALIGNMENT) unsigned char bytes[];
};

/* Zeros from calloc cost nothing until they are touched, and a buffer's end often never is. */
static unsigned char *add_block(ObArena *arena, size_t size, bool is_zeroed) {
    ObBlock *block = is_zeroed ? calloc(1, sizeof *block + size) : malloc(sizeof *block + size);
    if (!block) {
        return NULL;
    }
    block->older = arena->newest;
    arena->newest = block;
    arena->total += size;
    return block->bytes;
}

/* Asks for all the pages of a shared block at once, which is faster than touching each. A system
 * that can't do so gives them when they are touched. */
static void take_pages(unsigned char *block) {
#ifdef MADV_POPULATE_WRITE
    enum { PAGE = 4 << 10 };
    size_t skipped = -(uintptr_t)block % PAGE;
    (void)madvise(block + skipped, SHARED_BLOCK - skipped, MADV_POPULATE_WRITE);
#else
    (void)block;
#endif
}

void *ob_arena_take(ObArena *arena, size_t size) {
    size_t padded = (size + OB_ALIGNMENT - 1) / OB_ALIGNMENT * OB_ALIGNMENT;
    if (!arena->next || padded > arena->room) {
        /* What is large gets a block of its own, and the shared one goes on filling. */
        bool is_alone = !SHARES_BLOCKS || size > SHARED_BLOCK / 4;
        unsigned char *bytes = add_block(arena, is_alone ? size : SHARED_BLOCK, is_alone);
        if (!bytes || is_alone) {
            return bytes;
        }
        /* Most arenas never fill their first block. */
        if (arena->next) {
            take_pages(bytes);
        }
        arena->next = bytes;
        arena->room = SHARED_BLOCK;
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
