#include "kernels/cpu/cpu.h"

#include "kernels/body/stages.h"
#include "kernels/cpu/glimpse.h"
#include "kernels/cpu/lean.h"

/* A task's rows go through all stages while they are in the first-level cache. */
enum { ROWS_PER_TASK = 256 };
enum { PREFETCHED_ROWS = 32 };

typedef struct {
    muster_backend base;
    muster_isa isa;
    muster_pool *pool;
    muster_tick tick;
    muster_strips strips;
    bool strips_fit;            /* They suit the scene and the number of rows. */
    muster_surveyor *surveyors; /* By worker. */
    uint32_t *workspaces;       /* By worker. */
    size_t workspace_words;
    size_t sent_capacity;
    uint32_t added; /* So many of the last rows have come since the last tick. */
    char apart[64]; /* Threads write the tally, and read the rest. */
    muster_tally tally;
} cpu_backend;

static uint32_t task_count(uint32_t rows)
{
    return (rows + ROWS_PER_TASK - 1) / ROWS_PER_TASK;
}

static uint32_t task_end(uint32_t task, uint32_t rows)
{
    return rows - task * ROWS_PER_TASK > ROWS_PER_TASK ? (task + 1) * ROWS_PER_TASK : rows;
}

static void brief_task(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    const muster_tick *tick = context;
    uint32_t first = task * ROWS_PER_TASK, end = task_end(task, tick->now.count);
    for (uint32_t row = first; tick->orders.change_count > 0 && row < end; row++)
        muster_change_row(tick, row);
    if (muster_tick_needs_setup(&tick->orders))
        for (uint32_t batch = 0; batch < tick->scene.batch_count; batch++)
            tick->scene.batches[batch].kind->setup(tick, batch, first, end);
    for (uint32_t row = first; row < end; row++)
        muster_brief_row(tick, row);
}

/* Each added row comes with a change. If there is nothing else to tell, the others are spared. */
static void brief(cpu_backend *self)
{
    muster_tick *tick = &self->tick;
    muster_orders rest = tick->orders;
    uint32_t changed = 0;
    for (; rest.change_count > 0; rest.change_count--)
        changed += rest.changes[rest.change_count - 1].count;
    const uint32_t tasks = task_count(tick->now.count);
    if (changed != self->added || muster_tick_needs_briefing(&rest))
        muster_pool_run(self->pool, brief_task, tick, tasks);
    else if (changed > 0)
        for (uint32_t task = (tick->now.count - changed) / ROWS_PER_TASK; task < tasks; task++)
            brief_task(tick, task, 0);
    self->added = 0;
}

static void read_task(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    const muster_tick *tick = context;
    for (uint32_t batch = 0; batch < tick->scene.batch_count; batch++)
        tick->scene.batches[batch].kind->read(tick, batch, task * ROWS_PER_TASK,
                                              task_end(task, tick->now.count));
}

static void search_task(void *context, uint32_t task, uint32_t worker)
{
    const cpu_backend *self = context;
    const muster_tick *tick = &self->tick;
    for (uint32_t batch = 0; batch < tick->scene.batch_count; batch++)
        if (tick->scene.batches[batch].kind->seeks)
            tick->scene.batches[batch].kind->search(
                tick, batch, task * ROWS_PER_TASK, task_end(task, tick->now.count),
                self->workspaces + worker * self->workspace_words);
}

static void ghost_task(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    const muster_tick *tick = context;
    for (uint32_t row = task * ROWS_PER_TASK; row < task_end(task, tick->now.count); row++)
        muster_cast_ghosts(tick, row);
}

/* Also fills the last block, so that idle lanes hold harmless numbers. */
static void copy_sorted(const cpu_backend *self, uint32_t first, uint32_t end)
{
    const muster_rows *now = &self->tick.now, *next = &self->tick.next;
    const size_t columns = now->columns, stride = now->stride;
    for (size_t row = first; row < end || row % MUSTER_MAX_LANES; row += 8) {
        uint32_t order[8]; /* Few enough to stay in registers over all columns. */
        memcpy(order, self->strips.order + row, sizeof order);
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

MUSTER_FN void advance_block(cpu_backend *self, muster_surveyor *surveyor, uint32_t first,
                             uint32_t lanes, size_t width)
{
    const muster_tick *tick = &self->tick;
    muster_block *block = &surveyor->block;
    block->first_row = first;
    uint32_t active = 0;
    MUSTER_EACH_LANE (lane, width)
        active |= muster_row_is_active(&tick->next, first + lane) ? muster_lane_bit[lane] : 0;
    lanes &= active;
    for (block->batch = 0; block->batch < tick->scene.batch_count; block->batch++) {
        block->lanes = lanes_of_batch(tick, first, lanes, block->batch);
        if (block->lanes) {
            muster_survey(surveyor, tick, &self->strips, width);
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

MUSTER_FN void advance(cpu_backend *self, uint32_t task, uint32_t worker, uint32_t width)
{
    const muster_tick *tick = &self->tick;
    uint32_t first = task * ROWS_PER_TASK, end = task_end(task, tick->next.count);
    copy_sorted(self, first, end);
    for (uint32_t row = first; row < end; row += width)
        advance_block(self, &self->surveyors[worker], row,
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

static const struct {
    const char *name;
    muster_task_fn *advance;
} variants[MUSTER_ISA_COUNT] = {
    {"cpu-baseline", advance_baseline},
    {"cpu-avx2", advance_avx2},
    {"cpu-avx512", advance_avx512},
};

/* Strips as high as the shortest range: a block then looks at its own strip and the two beside. */
static void lay_out_strips(cpu_backend *self)
{
    const muster_scene *scene = &self->tick.scene;
    float height = INFINITY;
    for (uint32_t batch = 0; batch < scene->batch_count; batch++)
        height = muster_min(height, muster_max(scene->batches[batch].range + 0.01f, 1.0f));
    muster_strips_lay_out(&self->strips, scene->low.y, scene->high.y, height, self->tick.now.stride,
                          self->pool);
    self->strips_fit = true;
}

static void sort_and_advance(cpu_backend *self, uint32_t present)
{
    muster_tick *tick = &self->tick;
    tick->next.count = present;
    if (!self->strips_fit)
        lay_out_strips(self);
    if (tick->scene.stairways.portal_count > 0) {
        memset(tick->ghosts, 0, tick->scene.stairways.portal_count * sizeof *tick->ghosts);
        muster_pool_run(self->pool, ghost_task, tick, task_count(tick->now.count));
    }
    muster_strips_sort(&self->strips, &tick->now, self->pool);
    muster_pool_run(self->pool, variants[self->isa].advance, self, task_count(present));

    muster_rows past = tick->now;
    tick->now = tick->next;
    tick->next = past;
}

static muster_status step(muster_backend *base, const muster_orders *orders, uint32_t present,
                          muster_outcome *outcome, muster_error *error)
{
    (void)error;
    cpu_backend *self = (cpu_backend *)base;
    muster_tick *tick = &self->tick;
    tick->orders = *orders;
    const bool searching = muster_tick_needs_search(orders, &self->tally);
    self->tally = (muster_tally){0};
    if (orders->most_sent > self->sent_capacity)
        tick->sent =
            muster_reserve(tick->sent, &self->sent_capacity, orders->most_sent, sizeof *tick->sent);

    brief(self);
    if (muster_round_has_mail(&orders->round))
        muster_pool_run(self->pool, read_task, tick, task_count(tick->now.count));
    if (searching)
        muster_pool_run(self->pool, search_task, self, task_count(tick->now.count));
    if (muster_scene_is_lean(&tick->scene))
        muster_lean_advance(tick, present, self->isa, self->pool);
    else
        sort_and_advance(self, present);
    *outcome = (muster_outcome){self->tally, tick->reports, tick->sent};
    return MUSTER_OK;
}

static muster_status set_scene(muster_backend *base, const muster_scene *scene, muster_error *error)
{
    (void)error;
    cpu_backend *self = (cpu_backend *)base;
    self->tick.scene = *scene;
    self->strips_fit = false;
    const uint32_t portals = scene->stairways.portal_count;
    self->tick.ghosts = muster_resize(self->tick.ghosts, portals + 1, sizeof(uint32_t));
    self->workspace_words = muster_scene_workspace_words(scene);
    self->workspaces =
        muster_resize(self->workspaces, muster_pool_size(self->pool) * self->workspace_words + 1,
                      sizeof(uint32_t));
    for (uint32_t worker = 0; worker < muster_pool_size(self->pool); worker++) {
        muster_surveyor *surveyor = &self->surveyors[worker];
        free(surveyor->block.walls);
        free(surveyor->listed_in);
        surveyor->block.walls = MUSTER_NEW(uint32_t, scene->walls.count);
        surveyor->listed_in = MUSTER_NEW(uint64_t, (size_t)scene->walls.count + portals);
    }
    return MUSTER_OK;
}

static void release_rows(muster_tick *tick)
{
    muster_rows_release(&tick->now);
    muster_rows_release(&tick->next);
    free(tick->reports);
}

static muster_status set_rows(muster_backend *base, muster_rows rows, muster_error *error)
{
    (void)error;
    cpu_backend *self = (cpu_backend *)base;
    muster_tick *tick = &self->tick;
    release_rows(tick);
    tick->now = rows;
    tick->next = muster_rows_create(rows.stride, rows.columns - MUSTER_COMMON_COLUMNS);
    tick->report_capacity = muster_report_capacity(rows.stride);
    tick->reports = MUSTER_NEW(muster_report, tick->report_capacity);
    self->strips_fit = false;
    return MUSTER_OK;
}

static muster_status add_rows(muster_backend *base, const muster_rows *rows, muster_error *error)
{
    (void)error;
    cpu_backend *self = (cpu_backend *)base;
    const uint32_t before = self->tick.now.count;
    muster_rows_append(&self->tick.now, rows);
    self->added += self->tick.now.count - before;
    return MUSTER_OK;
}

static muster_status get_rows(muster_backend *base, const muster_rows **rows, muster_error *error)
{
    (void)error;
    *rows = &((cpu_backend *)base)->tick.now;
    return MUSTER_OK;
}

static void destroy(muster_backend *base)
{
    cpu_backend *self = (cpu_backend *)base;
    for (uint32_t worker = 0; worker < muster_pool_size(self->pool); worker++)
        muster_surveyor_release(&self->surveyors[worker]);
    free(self->surveyors);
    free(self->workspaces);
    muster_strips_release(&self->strips);
    release_rows(&self->tick);
    free(self->tick.sent);
    free(self->tick.ghosts);
    free(self);
}

muster_backend *muster_cpu_create(muster_isa isa, muster_pool *pool)
{
    cpu_backend *self = MUSTER_NEW(cpu_backend, 1);
    self->base = (muster_backend){set_scene, set_rows, add_rows, get_rows, step, destroy};
    self->isa = isa;
    self->pool = pool;
    self->tick.tally = &self->tally;
    self->surveyors = muster_alloc_aligned(muster_pool_size(pool) * sizeof(muster_surveyor));
    return &self->base;
}

const char *muster_cpu_name(muster_isa isa)
{
    return variants[isa].name;
}

bool muster_cpu_supports(muster_isa isa)
{
#if defined(__x86_64__)
    if (isa == MUSTER_ISA_AVX2)
        return __builtin_cpu_supports("avx2");
    if (isa == MUSTER_ISA_AVX512)
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
#endif
    return isa == MUSTER_ISA_BASELINE;
}
