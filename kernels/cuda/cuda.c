#include "kernels/cuda/cuda.h"

#include "kernels/body/stages.h"
#include "kernels/cuda/framer.h"
#include "kernels/cuda/scene_copy.h"
#include "kernels/cuda/sort.h"

/* A warp's 32 words of a column then fill four sectors, and no fifth is fetched. */
_Static_assert(MUSTER_MAX_LANES * sizeof(muster_word) % 32 == 0, "columns begin at a sector");

enum { SPARE_REPORTS = 128 };

/* All of a world's searches together get at most this many bytes. */
enum { WORKSPACE_BUDGET = 1 << 29 };

enum {
    ROUTES,
    WORKSPACES,
    NOTICES,
    COMMANDS,
    CHANGES,
    DIRECTED,
    BROADCASTS,
    BUCKETS,
    LISTED,
    SENT,
    SHARED, /* One for each batch. */
    TRAY_COUNT = SHARED + MUSTER_MAX_KINDS
};

/* What a tick gives, in one piece so that one copy fetches it. */
typedef struct {
    muster_tally tally;
    muster_report reports[];
} harvest;

typedef struct {
    muster_backend base;
    muster_queue queue;
    muster_framer framer;
    muster_job job;
    const muster_kind_kernels *kernels[MUSTER_MAX_KINDS]; /* By batch. */

    muster_holding scene_memory, row_memory;
    muster_tray trays[TRAY_COUNT];

    /* In host memory. */
    muster_rows rows;
    bool rows_are_stale;
    harvest *harvest;
    muster_missive *sent;
} cuda_backend;

static size_t harvest_size(uint32_t reports)
{
    return sizeof(harvest) + reports * sizeof(muster_report);
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static void *upload(cuda_backend *self, int tray, const void *items, size_t size)
{
    void *copy = muster_queue_reserve(&self->queue, &self->trays[tray], size);
    muster_queue_write(&self->queue, copy, items, size);
    return copy;
}

/* Points `array` at a copy of itself. */
#define UPLOAD(tray, array, count) \
    ((array) = upload(self, tray, array, (size_t)(count) * sizeof *(array)))

/* The GPU keeps its copy of the book, so only what is new travels, unless that outgrows the tray.
 */
static void send_routes(cuda_backend *self, muster_orders *orders)
{
    const muster_route_point *points = orders->routes.points;
    size_t first = orders->first_new_point, count = orders->new_point_count;
    const size_t all = (size_t)orders->routes.last + 1;
    if (all * sizeof *points > self->trays[ROUTES].size) {
        first = 0;
        count = all;
    }
    muster_route_point *copy =
        muster_queue_reserve(&self->queue, &self->trays[ROUTES], all * sizeof *points);
    muster_queue_write(&self->queue, copy + first, points + first, count * sizeof *points);
    orders->routes.points = copy;
}

static void send_orders(cuda_backend *self, const muster_orders *orders)
{
    muster_tick *tick = &self->job.tick;
    muster_orders *copy = &tick->orders;
    muster_round *round = &copy->round;
    *copy = *orders;
    send_routes(self, copy);
    UPLOAD(NOTICES, copy->notices, copy->notice_count);
    UPLOAD(COMMANDS, copy->commands, copy->command_count);
    UPLOAD(CHANGES, copy->changes, copy->change_count);
    UPLOAD(DIRECTED, round->directed, round->directed_count);
    if (round->broadcast_count > 0) {
        UPLOAD(BROADCASTS, round->broadcasts, round->broadcast_count);
        UPLOAD(LISTED, round->index.items, round->index.starts[round->index.bucket_count]);
        UPLOAD(BUCKETS, round->index.starts, round->index.bucket_count + 1);
    }
    tick->sent = muster_queue_reserve(&self->queue, &self->trays[SENT],
                                      orders->most_sent * sizeof *tick->sent);
    for (int batch = 0; batch < (int)tick->scene.batch_count; batch++)
        UPLOAD(SHARED + batch, copy->shared[batch], copy->shared_counts[batch]);
}

static void brief(cuda_backend *self)
{
    muster_job *job = &self->job;
    const muster_tick *tick = &job->tick;
    if (tick->orders.change_count > 0)
        muster_queue_launch(&self->queue, self->queue.gpu->change, job, tick->now.count);
    if (muster_tick_needs_setup(&tick->orders))
        for (job->batch = 0; job->batch < tick->scene.batch_count; job->batch++)
            muster_queue_launch(&self->queue, self->kernels[job->batch]->setup, job,
                                tick->now.count);
    muster_queue_launch(&self->queue, self->queue.gpu->brief, job, tick->now.count);
}

static void deliver(cuda_backend *self)
{
    muster_job *job = &self->job;
    for (job->batch = 0; job->batch < job->tick.scene.batch_count; job->batch++)
        if (self->kernels[job->batch]->kind->reads_mail)
            muster_queue_launch(&self->queue, self->kernels[job->batch]->read, job,
                                job->tick.now.count);
}

static uint32_t searchers(const muster_kind *kind, uint32_t rows)
{
    size_t size = kind->workspace_words * sizeof(uint32_t);
    return size ? smaller(rows, (uint32_t)(WORKSPACE_BUDGET / size)) : rows;
}

/* Before anything is enqueued, since the tray may have to be replaced. */
static void reserve_workspaces(cuda_backend *self)
{
    for (uint32_t batch = 0; batch < self->job.tick.scene.batch_count; batch++) {
        const muster_kind *kind = self->kernels[batch]->kind;
        size_t words = (size_t)searchers(kind, self->job.tick.now.count) * kind->workspace_words;
        self->job.workspaces =
            muster_queue_reserve(&self->queue, &self->trays[WORKSPACES], words * sizeof(uint32_t));
    }
}

static void search(cuda_backend *self)
{
    muster_job *job = &self->job;
    for (job->batch = 0; job->batch < job->tick.scene.batch_count; job->batch++) {
        const muster_kind_kernels *kernels = self->kernels[job->batch];
        if (kernels->kind->seeks)
            muster_queue_launch(&self->queue, kernels->search, job,
                                searchers(kernels->kind, job->tick.now.count));
    }
}

static void haunt(cuda_backend *self)
{
    const muster_tick *tick = &self->job.tick;
    muster_queue_fill(&self->queue, tick->ghosts, 0,
                      tick->scene.stairways.portal_count * sizeof *tick->ghosts);
    muster_queue_launch(&self->queue, self->queue.gpu->haunt, &self->job, tick->now.count);
}

static void advance(cuda_backend *self)
{
    muster_job *job = &self->job;
    const uint32_t rows = job->tick.next.count, batches = job->tick.scene.batch_count;
    for (job->batch = 0; job->batch < batches; job->batch++)
        muster_queue_launch(&self->queue, self->kernels[job->batch]->action, job, rows);
    muster_queue_launch(&self->queue, self->queue.gpu->move, job, rows);
    for (job->batch = 0; job->batch < batches; job->batch++)
        muster_queue_launch(&self->queue, self->kernels[job->batch]->done, job, rows);
}

/* Fetches twice as many reports as the last tick had, so only mail or a sudden rush needs a second
 * copy. */
static muster_status reap(cuda_backend *self, muster_error *error)
{
    const muster_tick *tick = &self->job.tick;
    harvest *result = self->harvest;
    uint32_t fetched = smaller(2 * result->tally.reports + SPARE_REPORTS, tick->report_capacity);
    muster_queue_read(&self->queue, result, tick->tally, harvest_size(fetched));
    MUSTER_TRY(muster_queue_finish(&self->queue, error));

    uint32_t count = smaller(result->tally.reports, tick->report_capacity);
    uint32_t sent = smaller(result->tally.sent, tick->orders.most_sent);
    if (count <= fetched && sent == 0)
        return MUSTER_OK;
    if (count > fetched)
        muster_queue_read(&self->queue, result->reports + fetched, tick->reports + fetched,
                          (count - fetched) * sizeof(muster_report));
    self->sent = muster_resize(self->sent, sent, sizeof *self->sent);
    muster_queue_read(&self->queue, self->sent, tick->sent, sent * sizeof *self->sent);
    return muster_queue_finish(&self->queue, error);
}

static muster_status step(muster_backend *base, const muster_orders *orders, uint32_t present,
                          muster_outcome *outcome, muster_error *error)
{
    cuda_backend *self = (cuda_backend *)base;
    muster_tick *tick = &self->job.tick;
    const bool lean = muster_scene_is_lean(&tick->scene);
    const muster_rows spare = lean ? tick->next : tick->now;
    tick->next.count = present;
    if (lean)
        tick->next = tick->now;
    self->rows_are_stale = true;

    muster_queue_begin(&self->queue);
    reserve_workspaces(self);
    send_orders(self, orders);
    muster_queue_fill(&self->queue, tick->tally, 0, sizeof *tick->tally);
    if (muster_tick_needs_briefing(orders))
        brief(self);
    if (muster_round_has_mail(&orders->round))
        deliver(self);
    if (muster_tick_needs_search(orders, &self->harvest->tally))
        search(self);
    if (tick->scene.stairways.portal_count > 0)
        haunt(self);
    if (!lean)
        muster_sort_rows(&self->queue, &self->job);
    advance(self);
    MUSTER_TRY(reap(self, error));

    tick->now = tick->next;
    tick->next = spare;
    *outcome = (muster_outcome){self->harvest->tally, self->harvest->reports, self->sent};
    return MUSTER_OK;
}

static muster_status set_scene(muster_backend *base, const muster_scene *scene, muster_error *error)
{
    cuda_backend *self = (cuda_backend *)base;
    muster_queue *queue = &self->queue;
    for (uint32_t batch = 0; batch < scene->batch_count; batch++) {
        self->kernels[batch] = muster_gpu_kernels(queue->gpu, scene->batches[batch].kind);
        if (!self->kernels[batch])
            return muster_fail(error, MUSTER_FAILED, "the platform has no kind '%s'",
                               scene->batches[batch].kind->name);
    }

    muster_queue_begin(queue);
    muster_queue_free(queue, &self->scene_memory);
    if (scene->stairways.portal_count > 0)
        self->job.tick.ghosts = muster_queue_alloc(
            queue, &self->scene_memory, scene->stairways.portal_count * sizeof(uint32_t));
    return muster_scene_copy(queue, &self->scene_memory, scene, &self->job.tick.scene, error);
}

static void *alloc_words(cuda_backend *self, size_t count)
{
    return muster_queue_alloc(&self->queue, &self->row_memory, count * sizeof(muster_word));
}

static muster_status set_rows(muster_backend *base, muster_rows rows, muster_error *error)
{
    cuda_backend *self = (cuda_backend *)base;
    muster_queue *queue = &self->queue;
    muster_tick *tick = &self->job.tick;
    tick->report_capacity = muster_report_capacity(rows.stride);
    muster_rows_release(&self->rows);
    self->rows = rows;
    self->rows_are_stale = false;
    free(self->harvest);
    self->harvest = muster_alloc(1, harvest_size(tick->report_capacity));
    self->harvest->tally.urges = 1; /* These rows may have some. */

    muster_queue_begin(queue);
    muster_queue_free(queue, &self->row_memory);
    const size_t words = (size_t)rows.stride * rows.columns;
    tick->now = muster_rows_view(alloc_words(self, words), rows.stride, rows.columns, rows.count);
    tick->next = muster_rows_view(alloc_words(self, words), rows.stride, rows.columns, 0);
    self->job.grid.starts = alloc_words(self, muster_sort_most_starts(rows.stride));
    self->job.grid.ranks = alloc_words(self, rows.stride);
    self->job.grid.order = alloc_words(self, rows.stride);
    harvest *on_device =
        muster_queue_alloc(queue, &self->row_memory, harvest_size(tick->report_capacity));
    /* Spare reports are fetched too, which compute-sanitizer would call uninitialised. */
    muster_queue_fill(queue, on_device, 0, harvest_size(tick->report_capacity));
    tick->tally = &on_device->tally;
    tick->reports = on_device->reports;
    muster_queue_write(queue, tick->now.words, rows.words, words * sizeof(muster_word));
    return muster_queue_finish(queue, error);
}

static muster_status add_rows(muster_backend *base, const muster_rows *rows, muster_error *error)
{
    cuda_backend *self = (cuda_backend *)base;
    muster_rows *now = &self->job.tick.now;
    const uint32_t first = now->count;
    muster_rows_append(&self->rows, rows);
    now->count = self->rows.count;
    muster_queue_begin(&self->queue);
    for (uint32_t column = 0; column < now->columns; column++)
        muster_queue_write(&self->queue, muster_rows_column(now, column) + first,
                           muster_rows_column(&self->rows, column) + first,
                           (now->count - first) * sizeof(muster_word));
    return muster_queue_finish(&self->queue, error);
}

static muster_status get_rows(muster_backend *base, const muster_rows **rows, muster_error *error)
{
    cuda_backend *self = (cuda_backend *)base;
    const muster_rows *now = &self->job.tick.now;
    if (self->rows_are_stale) {
        muster_queue_begin(&self->queue);
        for (uint32_t column = 0; column < now->columns; column++)
            muster_queue_read(&self->queue, muster_rows_column(&self->rows, column),
                              muster_rows_column(now, column), now->count * sizeof(muster_word));
        MUSTER_TRY(muster_queue_finish(&self->queue, error));
        self->rows.count = now->count;
        self->rows_are_stale = false;
    }
    *rows = &self->rows;
    return MUSTER_OK;
}

static bool begin_frame(muster_backend *base, uint32_t id_count)
{
    cuda_backend *self = (cuda_backend *)base;
    const bool may_lead_nowhere = self->queue.failure != 0;
    if (may_lead_nowhere || self->framer.is_under_way)
        return false;
    muster_framer_begin(&self->framer, &self->job.tick.now, id_count);
    return true;
}

static muster_status collect_frame(muster_backend *base, muster_scatter *frame, muster_error *error)
{
    return muster_framer_collect(&((cuda_backend *)base)->framer, frame, error);
}

static void destroy(muster_backend *base)
{
    cuda_backend *self = (cuda_backend *)base;
    muster_framer_release(&self->framer);
    muster_queue_begin(&self->queue);
    muster_queue_free(&self->queue, &self->scene_memory);
    muster_queue_free(&self->queue, &self->row_memory);
    for (int tray = 0; tray < TRAY_COUNT; tray++)
        muster_queue_free(&self->queue, &self->trays[tray].memory);
    muster_queue_close(&self->queue);
    muster_rows_release(&self->rows);
    free(self->harvest);
    free(self->sent);
    free(self);
}

muster_backend *muster_cuda_create(const muster_gpu *gpu)
{
    cuda_backend *self = MUSTER_NEW(cuda_backend, 1);
    self->base = (muster_backend){set_scene, set_rows, add_rows,    get_rows,
                                  step,      destroy,  begin_frame, collect_frame};
    self->queue.gpu = self->framer.queue.gpu = gpu;
    return &self->base;
}
