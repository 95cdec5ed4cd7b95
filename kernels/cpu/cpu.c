#include "kernels/cpu/cpu.h"

#include "kernels/body/stages.h"
#include "kernels/cpu/lean.h"
#include "kernels/cpu/sorted.h"

typedef struct {
    muster_backend base;
    muster_isa isa;
    muster_pool *pool;
    muster_tick tick;
    muster_sorter sorter;
    uint32_t *workspaces; /* By worker. */
    size_t workspace_words;
    size_t sent_capacity;
    uint32_t added; /* So many of the last rows have come since the last tick. */
    char apart[64]; /* Threads write the tally, and read the rest. */
    muster_tally tally;
} cpu_backend;

static void brief_task(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    const muster_tick *tick = context;
    uint32_t first = task * MUSTER_TASK_ROWS, end = muster_task_end(task, tick->now.count);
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
    const uint32_t tasks = muster_task_count(tick->now.count);
    if (changed != self->added || muster_tick_needs_briefing(&rest))
        muster_pool_run(self->pool, brief_task, tick, tasks);
    else if (changed > 0)
        for (uint32_t task = (tick->now.count - changed) / MUSTER_TASK_ROWS; task < tasks; task++)
            brief_task(tick, task, 0);
    self->added = 0;
}

static void read_task(void *context, uint32_t task, uint32_t worker)
{
    (void)worker;
    const muster_tick *tick = context;
    for (uint32_t batch = 0; batch < tick->scene.batch_count; batch++)
        tick->scene.batches[batch].kind->read(tick, batch, task * MUSTER_TASK_ROWS,
                                              muster_task_end(task, tick->now.count));
}

static void search_task(void *context, uint32_t task, uint32_t worker)
{
    const cpu_backend *self = context;
    const muster_tick *tick = &self->tick;
    for (uint32_t batch = 0; batch < tick->scene.batch_count; batch++)
        if (tick->scene.batches[batch].kind->seeks)
            tick->scene.batches[batch].kind->search(
                tick, batch, task * MUSTER_TASK_ROWS, muster_task_end(task, tick->now.count),
                self->workspaces + worker * self->workspace_words);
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
        muster_pool_run(self->pool, read_task, tick, muster_task_count(tick->now.count));
    if (searching)
        muster_pool_run(self->pool, search_task, self, muster_task_count(tick->now.count));
    if (muster_scene_is_lean(&tick->scene))
        muster_lean_advance(tick, present, self->isa, self->pool);
    else
        muster_sorted_advance(&self->sorter, tick, present, self->isa);
    *outcome = (muster_outcome){self->tally, tick->reports, tick->sent};
    return MUSTER_OK;
}

static muster_status set_scene(muster_backend *base, const muster_scene *scene, muster_error *error)
{
    (void)error;
    cpu_backend *self = (cpu_backend *)base;
    self->tick.scene = *scene;
    muster_sorter_set_scene(&self->sorter, scene);
    self->tick.ghosts =
        muster_resize(self->tick.ghosts, scene->stairways.portal_count + 1, sizeof(uint32_t));
    self->workspace_words = muster_scene_workspace_words(scene);
    self->workspaces =
        muster_resize(self->workspaces, muster_pool_size(self->pool) * self->workspace_words + 1,
                      sizeof(uint32_t));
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
    self->sorter.fits = false;
    self->tally.urges = 1; /* These rows may have some. */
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
    free(self->workspaces);
    muster_sorter_release(&self->sorter);
    release_rows(&self->tick);
    free(self->tick.sent);
    free(self->tick.ghosts);
    free(self);
}

muster_backend *muster_cpu_create(muster_isa isa, muster_pool *pool)
{
    cpu_backend *self = MUSTER_NEW(cpu_backend, 1);
    self->base =
        (muster_backend){set_scene, set_rows, add_rows, get_rows, step, destroy, NULL, NULL};
    self->isa = isa;
    self->pool = pool;
    self->tick.tally = &self->tally;
    self->sorter = muster_sorter_create(pool);
    return &self->base;
}

const char *muster_cpu_name(muster_isa isa)
{
    static const char *const names[MUSTER_ISA_COUNT] = {"cpu-baseline", "cpu-avx2", "cpu-avx512"};
    return names[isa];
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
