#include "base/memory.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

static void *or_abort(void *memory)
{
    if (!memory) {
        fputs("muster: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *muster_alloc(size_t count, size_t size)
{
    return or_abort(calloc(count ? count : 1, size));
}

void *muster_alloc_aligned(size_t size)
{
    /* The columns of a large table lie on more pages than the processor can keep track of. */
    const size_t line = 64, huge_page = (size_t)2 << 20;
    const size_t unit = size >= huge_page / 2 ? huge_page : line, whole = (size / unit + 1) * unit;
    void *memory = or_abort(aligned_alloc(unit, whole));
    if (unit == huge_page)
        madvise(memory, whole, MADV_HUGEPAGE); /* A wish: all works without. */
    return memset(memory, 0, whole);
}

void *muster_resize(void *items, size_t count, size_t size)
{
    return or_abort(reallocarray(items, count ? count : 1, size));
}

void *muster_copy(const void *items, size_t count, size_t size)
{
    void *copy = muster_resize(NULL, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *muster_copy_text(const char *text)
{
    return or_abort(strdup(text));
}

void *muster_reserve(void *items, size_t *capacity, size_t wanted, size_t size)
{
    if (items && wanted <= *capacity)
        return items;
    *capacity = wanted > 2 * *capacity ? wanted + 7 : 2 * *capacity;
    return muster_resize(items, *capacity, size);
}
