#include "kernels/cpu/sorted.h"

#include "kernels/body/stages.h"
#include "kernels/cpu/glimpse.h"

enum { PREFETCHED_ROWS = 32 };

typedef struct {
    const muster_sorter *sorter;
    const muster_tick *tick;
    muster_isa isa;
} pass;

muster_sorter muster_sorter_create(muster_pool *pool)
{
    return (muster_sorter){
        .pool = pool,
        .surveyors = muster_alloc_aligned(muster_pool_size(pool) * sizeof(muster_surveyor))};
}

void muster_sorter_release(muster_sorter *sorter)
{
    for (uint32_t worker = 0; worker < muster_pool_size(sorter->pool); worker++)
        muster_surveyor_release(&sorter->surveyors[worker]);
    free(sorter->surveyors);
    muster_strips_release(&sorter->strips);
}

void muster_sorter_set_scene(muster_sorter *sorter, const muster_scene *scene)
{
    sorter->strips_fit = false;
    for (uint32_t worker = 0; worker < muster_pool_size(sorter->pool); worker++) {
        muster_surveyor *surveyor = &sorter->surveyors[worker];
        free(surveyor->block.walls);
        free(surveyor->listed_in);
        surveyor->block.walls = MUSTER_NEW(uint32_t, scene->walls.count);
        surveyor->listed_in =
            MUSTER_NEW(uint64_t, (size_t)scene->walls.count + scene->stairways.portal_count);
    }
}

static void ghost_task(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    const muster_tick *tick = context;
    for (uint32_t row = task * MUSTER_TASK_ROWS; row < muster_task_end(task, tick->now.count);
         row++)
        muster_cast_ghosts(tick, row);
}

/* Also fills the last block, so that idle lanes hold harmless numbers. */
static void copy_sorted(const pass *self, uint32_t first, uint32_t end)
{
    const muster_rows *now = &self->tick->now, *next = &self->tick->next;
    const size_t columns = now->columns, stride = now->stride;
    for (size_t row = first; row < end || row % MUSTER_MAX_LANES; row += 8) {
        uint32_t order[8]; /* Few enough to stay in registers over all columns. */
        memcpy(order, self->sorter->strips.order + row, sizeof order);
        const muster_word *restrict from = now->words;
        muster_word *restrict to = next->words + row;
        for (size_t column = 0; column < columns; column++, from += stride, to += stride) {
            /* There are more columns than the processor follows by itself. */
            __builtin_prefetch(from + order[7] + PREFETCHED_ROWS);
            __builtin_prefetch(to + PREFETCHED_ROWS, 1);
#pragma GCC unroll 8
            for (size_t i = 0; i < 8; i++)
                to[i] = from[order[i]];
        }
    }
}

/* Out of line: it is large, rare, and has nothing to vectorise. */
__attribute__((noinline)) static void settle_row(const muster_tick *tick, uint32_t row)
{
    muster_settle_row(tick, row);
}

MUSTER_FN uint32_t lanes_of_batch(const muster_tick *tick, uint32_t first, uint32_t lanes,
                                  uint32_t batch)
{
    if (tick->scene.batch_count == 1)
        return lanes;
    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        int lane = __builtin_ctz(rest);
        if (tick->scene.groups[tick->next.group[first + lane]].batch != batch)
            lanes &= ~(1u << lane);
    }
    return lanes;
}

MUSTER_FN void advance_block(const pass *self, muster_surveyor *surveyor, uint32_t first,
                             uint32_t lanes, size_t width)
{
    const muster_tick *tick = self->tick;
    muster_block *block = &surveyor->block;
    block->first_row = first;
    uint32_t active = 0;
    MUSTER_EACH_LANE (lane, width)
        active |= muster_row_is_active(&tick->next, first + lane) ? muster_lane_bit[lane] : 0;
    lanes &= active;
    for (block->batch = 0; block->batch < tick->scene.batch_count; block->batch++) {
        block->lanes = lanes_of_batch(tick, first, lanes, block->batch);
        if (block->lanes) {
            muster_survey(surveyor, tick, &self->sorter->strips, width);
            if (tick->scene.stairways.portal_count > 0)
                muster_glimpse(surveyor, tick);
            tick->scene.batches[block->batch].kind->action[self->isa](tick, block);
        }
    }

    const float dt = tick->orders.dt;
    const muster_rows rows = tick->next;
    uint32_t unsettled = 0;
    MUSTER_EACH_LANE (lane, width) {
        muster_note_start(&rows, first + lane);
        muster_move_freely(&rows, first + lane, dt);
        unsettled |= muster_lane_bit[lane] * muster_row_is_unsettled(&rows, first + lane);
    }
    for (unsettled &= lanes; unsettled; unsettled &= unsettled - 1)
        settle_row(tick, first + (uint32_t)__builtin_ctz(unsettled));
}

MUSTER_FN void advance(const pass *self, uint32_t task, uint32_t worker, uint32_t width)
{
    const muster_tick *tick = self->tick;
    uint32_t first = task * MUSTER_TASK_ROWS, end = muster_task_end(task, tick->next.count);
    copy_sorted(self, first, end);
    for (uint32_t row = first; row < end; row += width)
        advance_block(self, &self->sorter->surveyors[worker], row,
                      (1u << (end - row < width ? end - row : width)) - 1, width);
    for (uint32_t batch = 0; batch < tick->scene.batch_count; batch++)
        tick->scene.batches[batch].kind->done(tick, batch, first, end);
}

#define DEFINE_ADVANCE(isa, attributes, width)                                       \
    attributes static void advance_##isa(void *self, uint32_t task, uint32_t worker) \
    {                                                                                \
        advance(self, task, worker, width);                                          \
    }
MUSTER_FOR_EACH_ISA(DEFINE_ADVANCE)

static muster_task_fn *const advance_on[MUSTER_ISA_COUNT] = {advance_baseline, advance_avx2,
                                                             advance_avx512};

/* Strips as high as the shortest range: a block then looks at its own strip and the two beside. */
static void lay_out_strips(muster_sorter *sorter, const muster_tick *tick)
{
    const muster_scene *scene = &tick->scene;
    float height = INFINITY;
    for (uint32_t batch = 0; batch < scene->batch_count; batch++)
        height = muster_min(height, muster_max(scene->batches[batch].range + 0.01f, 1.0f));
    muster_strips_lay_out(&sorter->strips, scene->low.y, scene->high.y, height, tick->now.stride,
                          sorter->pool);
    sorter->strips_fit = true;
}

void muster_sorted_advance(muster_sorter *sorter, muster_tick *tick, uint32_t present,
                           muster_isa isa)
{
    tick->next.count = present;
    if (!sorter->strips_fit)
        lay_out_strips(sorter, tick);
    if (tick->scene.stairways.portal_count > 0) {
        memset(tick->ghosts, 0, tick->scene.stairways.portal_count * sizeof *tick->ghosts);
        muster_pool_run(sorter->pool, ghost_task, tick, muster_task_count(tick->now.count));
    }
    muster_strips_sort(&sorter->strips, &tick->now, sorter->pool);
    muster_pool_run(sorter->pool, advance_on[isa], &(pass){sorter, tick, isa},
                    muster_task_count(present));

    muster_rows past = tick->now;
    tick->now = tick->next;
    tick->next = past;
}
