#include "kernels/cpu/surveyor.h"

#include "base/memory.h"

static void release_scene(muster_surveyor *self)
{
    free(self->block.walls);
    free(self->screens);
    free(self->listed_in);
    free(self->glimpsed_in);
}

void muster_surveyor_set_scene(muster_surveyor *self, const muster_scene *scene)
{
    /* An item is written before it is known to count. */
    const size_t walls = (size_t)scene->walls.count + 1;
    release_scene(self);
    self->block.walls = MUSTER_NEW(uint32_t, walls);
    self->screens = MUSTER_NEW(muster_screen, walls);
    self->listed_in = MUSTER_NEW(uint64_t, walls);
    self->glimpsed_in = MUSTER_NEW(uint64_t, scene->stairways.portal_count);
}

void muster_surveyor_grow(muster_surveyor *self, size_t neighbours)
{
    muster_block *block = &self->block;
    self->capacity = neighbours;
    block->neighbours = muster_resize(block->neighbours, neighbours, sizeof(uint32_t));
    block->seen_by = muster_resize(block->seen_by, neighbours, sizeof(uint32_t));
    block->marks = muster_resize(block->marks, neighbours, sizeof(uint32_t));
    free(block->places);
    block->places = muster_alloc_aligned(neighbours * MUSTER_MAX_LANES * sizeof(uint32_t));
    free(block->measures);
    block->measures =
        muster_alloc_aligned(neighbours * MUSTER_MEASURES * MUSTER_MAX_LANES * sizeof(float));
    block->x = muster_resize(block->x, neighbours, sizeof(float));
    block->y = muster_resize(block->y, neighbours, sizeof(float));
}

void muster_surveyor_release(muster_surveyor *self)
{
    release_scene(self);
    free(self->block.neighbours);
    free(self->block.seen_by);
    free(self->block.places);
    free(self->block.measures);
    free(self->block.marks);
    free(self->block.x);
    free(self->block.y);
}
