#include "proto/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

/* With a block to each piece, AddressSanitizer sees what runs past the end of one. */
#if defined __SANITIZE_ADDRESS__ || __has_feature(address_sanitizer)
enum { BLOCK_BYTES = 0 };
#else
enum { BLOCK_BYTES = 4000 };
#endif

typedef struct muster_arena_block {
    struct muster_arena_block *older;
    size_t used, capacity;
    alignas(max_align_t) unsigned char bytes[];
} block;

void *muster_arena_alloc(muster_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    if (BLOCK_BYTES > 0)
        size = (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);

    block *newest = arena->newest;
    if (!newest || BLOCK_BYTES == 0 || size > newest->capacity - newest->used) {
        size_t capacity = size > BLOCK_BYTES ? size : BLOCK_BYTES;
        newest = malloc(sizeof *newest + capacity);
        if (!newest)
            return NULL;
        *newest = (block){.older = arena->newest, .capacity = capacity};
        arena->newest = newest;
    }
    newest->used += size;
    return newest->bytes + newest->used - size;
}

void muster_arena_release(muster_arena *arena)
{
    while (arena->newest) {
        block *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}
