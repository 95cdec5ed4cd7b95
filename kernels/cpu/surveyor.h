/* One thread's working memory for finding what a block of agents may meet. */
#ifndef MUSTER_KERNELS_SURVEYOR_H
#define MUSTER_KERNELS_SURVEYOR_H

#include "kernels/kind/descriptor.h"

/* Lists are filled this many at a time. A block in a dense crowd seldom meets more in one strip. */
enum { MUSTER_LIST_STEP = 24 };

/* A wall that may hide somebody. */
typedef struct {
    uint32_t wall;
    uint32_t lanes; /* Those near its front. */
} muster_screen;

/* Zeroed, it is ready for a scene. */
typedef struct {
    _Alignas(64) muster_block block;
    size_t capacity; /* Of the arrays by neighbour. */

    muster_screen *screens;
    uint32_t screen_count;

    uint64_t serial;                   /* Of the survey. */
    uint64_t *listed_in, *glimpsed_in; /* The last that listed each wall, and each portal. */
} muster_surveyor;

void muster_surveyor_set_scene(muster_surveyor *self, const muster_scene *scene);
void muster_surveyor_grow(muster_surveyor *self, size_t neighbours);
void muster_surveyor_release(muster_surveyor *self);

MUSTER_FN void muster_surveyor_make_room(muster_surveyor *self, size_t more_neighbours)
{
    const size_t needed = self->block.neighbour_count + more_neighbours + MUSTER_DEAL_STEP;
    if (needed > self->capacity)
        muster_surveyor_grow(self, 2 * needed);
}

/* Lanes that lie close together in one strip, and the box that holds them. */
typedef struct {
    uint32_t lanes;
    muster_vec2 low, high;
} muster_cluster;

#endif
