#include "kernels/cpu/sorted.h"

#include "base/memory.h"
#include "kernels/body/stages.h"
#include "kernels/cpu/carry.h"
#include "kernels/cpu/portraitist.h"
#include "kernels/cpu/survey.h"

enum { SHARES_PER_THREAD = 32 };

typedef struct {
    const muster_sorter *sorter;
    const muster_tick *tick;
    muster_isa isa;
    uint32_t share; /* How many rows a thread takes at a time. */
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
    free(sorter->portraits);
    muster_strips_release(&sorter->strips);
}

void muster_sorter_set_scene(muster_sorter *sorter, const muster_scene *scene)
{
    sorter->fits = false;
    for (uint32_t worker = 0; worker < muster_pool_size(sorter->pool); worker++)
        muster_surveyor_set_scene(&sorter->surveyors[worker], scene);
}

static void ghost_task(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    const muster_tick *tick = context;
    for (uint32_t row = task * MUSTER_TASK_ROWS; row < muster_task_end(task, tick->now.count);
         row++)
        muster_cast_ghosts(tick, row);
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

MUSTER_FN void act(const pass *self, muster_surveyor *surveyor, uint32_t first, uint32_t lanes,
                   size_t width)
{
    const muster_tick *tick = self->tick;
    muster_block *block = &surveyor->block;
    block->first_row = first;
    block->portraits = self->sorter->portraits;
    for (block->batch = 0; block->batch < tick->scene.batch_count; block->batch++) {
        block->lanes = lanes_of_batch(tick, first, lanes, block->batch);
        if (block->lanes) {
            muster_survey(surveyor, tick, &self->sorter->strips, width);
            tick->scene.batches[block->batch].kind->action[self->isa](tick, block);
        }
    }
}

MUSTER_FN uint32_t active_lanes(const muster_rows *rows, uint32_t first, size_t width)
{
    uint32_t active = 0;
    MUSTER_EACH_LANE (lane, width)
        active |= muster_lane_if(muster_row_is_active(rows, first + lane), lane);
    return rows->count - first < width ? active & ((1u << (rows->count - first)) - 1) : active;
}

MUSTER_FN void move(const muster_tick *tick, size_t first, size_t count, size_t width)
{
    const float dt = tick->orders.dt;
    const muster_rows rows = tick->next;
    uint32_t unsettled[MUSTER_TASK_ROWS];
    MUSTER_EACH_LANE (i, muster_whole_vectors(count, width)) {
        muster_note_start(&rows, first + i);
        muster_move_freely(&rows, first + i, dt);
        const bool active = muster_row_is_active(&rows, first + i);
        unsettled[i] = active & muster_row_is_unsettled(&rows, first + i);
    }
    for (size_t i = muster_next_marked(unsettled, 0, count); i < count;
         i = muster_next_marked(unsettled, i + 1, count))
        settle_row(tick, (uint32_t)(first + i));
}

/* At most MUSTER_TASK_ROWS. */
MUSTER_FN void advance_rows(const pass *self, muster_surveyor *surveyor, uint32_t first,
                            uint32_t end, uint32_t width)
{
    const muster_tick *tick = self->tick;
    const uint32_t *order = self->sorter->strips.order;
    for (uint32_t row = first; row < end; row += width) {
        for (uint32_t part = 0; part < width; part += 8)
            muster_carry_eight(tick, order, row + part);
        muster_note_later_rows(&surveyor->block, tick, order, row, width);
        act(self, surveyor, row, active_lanes(&tick->next, row, width), width);
    }
    move(tick, first, end - first, width);
    for (uint32_t batch = 0; batch < tick->scene.batch_count; batch++)
        tick->scene.batches[batch].kind->done(tick, batch, first, end);
}

MUSTER_FN uint32_t lesser(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

MUSTER_FN void advance(const pass *self, uint32_t task, uint32_t worker, uint32_t width)
{
    const uint32_t end = lesser((task + 1) * self->share, self->tick->next.count);
    for (uint32_t row = task * self->share; row < end; row += MUSTER_TASK_ROWS)
        advance_rows(self, &self->sorter->surveyors[worker], row,
                     lesser(row + MUSTER_TASK_ROWS, end), width);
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
}

static void make_room_for_portraits(muster_sorter *sorter, const muster_tick *tick)
{
    bool wanted = false;
    for (uint32_t batch = 0; batch < tick->scene.batch_count; batch++)
        wanted |= tick->scene.batches[batch].kind->meets;
    free(sorter->portraits);
    sorter->portraits =
        wanted ? muster_alloc_aligned(tick->now.stride * sizeof(muster_portrait)) : NULL;
}

/* Many shares for each thread, so that all end together; but long ones if the crowd allows, since
 * each begins with a cold cache. A small crowd is done before a second thread would wake. */
static uint32_t choose_share(uint32_t rows, uint32_t threads)
{
    if (threads == 1 || rows <= MUSTER_TASK_ROWS)
        return rows;
    const uint32_t lines = rows / (SHARES_PER_THREAD * threads * MUSTER_MAX_LANES);
    return MUSTER_MAX_LANES * (lines < 2 ? 2 : lines);
}

void muster_sorted_advance(muster_sorter *sorter, muster_tick *tick, uint32_t present,
                           muster_isa isa)
{
    tick->next.count = present;
    if (!sorter->fits) {
        lay_out_strips(sorter, tick);
        make_room_for_portraits(sorter, tick);
        sorter->fits = true;
    }
    if (tick->scene.stairways.portal_count > 0) {
        memset(tick->ghosts, 0, tick->scene.stairways.portal_count * sizeof *tick->ghosts);
        muster_pool_run(sorter->pool, ghost_task, tick, muster_task_count(tick->now.count));
    }
    muster_strips_sort(&sorter->strips, &tick->now, sorter->pool);
    if (sorter->portraits)
        muster_portray(sorter->portraits, &tick->now,
                       lesser(tick->now.count + tick->tally->ghosts, tick->now.stride),
                       sorter->pool);
    const uint32_t share = choose_share(present, muster_pool_size(sorter->pool));
    muster_pool_run(sorter->pool, advance_on[isa], &(pass){sorter, tick, isa, share},
                    (present + share - 1) / share);

    muster_rows past = tick->now;
    tick->now = tick->next;
    tick->next = past;
}
