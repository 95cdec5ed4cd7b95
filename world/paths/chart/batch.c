#include "world/paths/chart/batch.h"

#include "world/paths/smooth/smooth.h"

/* Rows go in slices, whose sizes do not depend on the threads, and so neither does what is bought
 * between them. The pool is free between slices too. */
enum { FIRST_SLICE = 16, LARGEST_SLICE = 1 << 15, TASKS_IN_SLICE = 256 };

/* One worker's memory, on cache lines of its own. */
typedef struct muster_desk {
    _Alignas(64) muster_path path;
    muster_curve curve;
    muster_polyline points;
    MUSTER_ARRAY(double) speeds;
    uint64_t visited;
} desk;

/* Where a row's points lie until the batch is closed. */
typedef struct muster_filed {
    size_t first;
    uint32_t worker;
} filed;

static uint32_t worker_count(const muster_batch *batch)
{
    return muster_pool_size(batch->pool);
}

void muster_batch_open(muster_batch *batch, const muster_inquiry *inquiry, muster_graphs graphs,
                       muster_findings *findings)
{
    const muster_method *method = &inquiry->method;
    *findings = muster_findings_blank(inquiry);
    findings->cell_size = graphs.grid ? graphs.grid->cells->cell_size : 0;

    uint64_t budget = method->budget ? method->budget : MUSTER_USUAL_BUDGET;
    *batch = (muster_batch){
        .inquiry = inquiry,
        .graphs = graphs,
        .pool = inquiry->pool ? inquiry->pool : muster_pool_create(1),
        .budget = budget,
        .may_hasten = budget >= MUSTER_USUAL_BUDGET,
        .findings = findings,
        .filed = method->wants_points ? MUSTER_NEW(filed, inquiry->count) : NULL,
    };
    batch->desks = muster_alloc_aligned(worker_count(batch) * sizeof(desk));
}

static void gather_points(const muster_batch *batch)
{
    muster_findings *findings = batch->findings;
    findings->points = MUSTER_NEW(muster_point, batch->point_count);
    if (batch->inquiry->method.smooth)
        findings->speeds = MUSTER_NEW(double, batch->point_count);
    for (uint32_t row = 0; row < batch->inquiry->count; row++) {
        const desk *from = &batch->desks[batch->filed[row].worker];
        for (uint32_t i = 0; i < findings->point_counts[row]; i++, findings->point_count++) {
            size_t index = batch->filed[row].first + i;
            findings->points[findings->point_count] = from->points.items[index];
            if (findings->speeds)
                findings->speeds[findings->point_count] = from->speeds.items[index];
        }
    }
}

muster_status muster_batch_close(muster_batch *batch, muster_status status)
{
    if (status == MUSTER_OK && batch->filed)
        gather_points(batch);
    for (uint32_t worker = 0; worker < worker_count(batch); worker++) {
        desk *used = &batch->desks[worker];
        free(used->path.points.items);
        muster_curve_release(&used->curve);
        free(used->points.items);
        free(used->speeds.items);
    }
    free(batch->desks);
    free(batch->filed);
    if (!batch->inquiry->pool)
        muster_pool_destroy(batch->pool);
    return status;
}

muster_status muster_batch_check(const muster_batch *batch, muster_error *error)
{
    return muster_inquiry_check(batch->inquiry, batch->point_count, batch->findings->visited,
                                error);
}

/* ---- One row ---- */

static void file_path(muster_batch *batch, uint32_t row, uint32_t worker)
{
    const muster_method *method = &batch->inquiry->method;
    desk *at = &batch->desks[worker];
    if (method->smooth)
        muster_smooth(batch->graphs.navmesh->cells, &at->path.points,
                      (muster_motion){method->top_speed, method->acceleration}, &at->curve);
    batch->findings->lengths[row] = method->smooth ? at->curve.length : at->path.length;
    if (!method->wants_points)
        return;

    const muster_polyline *line = method->smooth ? &at->curve.points : &at->path.points;
    batch->filed[row] = (filed){at->points.count, worker};
    batch->findings->point_counts[row] = (uint32_t)line->count;
    batch->point_count += line->count;
    for (size_t i = 0; i < line->count; i++) {
        MUSTER_PUSH(at->points, line->items[i]);
        if (method->smooth)
            MUSTER_PUSH(at->speeds, at->curve.speeds.items[i]);
    }
}

/* The centre of a free cell that the point touches, and that is in the start's region. */
static muster_point nearest_as_cell(const muster_cell_grid *grid, muster_point from,
                                    muster_point point)
{
    muster_cell start = muster_cell_grid_cell(grid, from);
    for (int corner = 0; corner < 4 && muster_cell_grid_free(grid, start); corner++) {
        muster_cell cell =
            muster_cell_grid_cell(grid, (muster_point){point.x + (corner & 1 ? -0.01 : 0.01),
                                                       point.y + (corner & 2 ? -0.01 : 0.01)});
        if (muster_cell_grid_free(grid, cell) &&
            muster_cell_grid_region(grid, cell) == muster_cell_grid_region(grid, start))
            return muster_cell_grid_centre(grid, cell);
    }
    return point;
}

/* Asks the navmesh, which is exact, about a leg for which there is no path. */
static void explain(const muster_batch *batch, uint32_t row, muster_leg leg)
{
    const muster_navmesh *navmesh = batch->graphs.navmesh->cells;
    const muster_cell_grid *grid = batch->graphs.grid ? batch->graphs.grid->cells : NULL;
    bool takes_cells = grid && grid->takes_cells;
    if (takes_cells)
        leg = (muster_leg){muster_cell_grid_centre(grid, muster_cell_grid_cell(grid, leg.from)),
                           muster_cell_grid_centre(grid, muster_cell_grid_cell(grid, leg.to))};
    muster_spot start, goal;
    if (!muster_navmesh_locate(navmesh, leg.from, &start))
        return;
    muster_findings *findings = batch->findings;
    bool has_goal = muster_navmesh_locate(navmesh, leg.to, &goal);
    if (has_goal) /* A closed door takes the cells on both its sides, but they are no wall. */
        findings->statuses[row] = MUSTER_TRIP_UNREACHABLE;
    if (has_goal && muster_navmesh_region(navmesh, start.triangle) ==
                        muster_navmesh_region(navmesh, goal.triangle)) {
        findings->too_coarse[row] = true;
    } else if (findings->nearest) {
        muster_point nearest = muster_navmesh_nearest_reachable(navmesh, start, leg.to).point;
        findings->nearest[row] = takes_cells ? nearest_as_cell(grid, leg.from, nearest) : nearest;
    }
}

/* ---- Many rows ---- */

typedef struct {
    muster_batch *batch;
    muster_rows rows;
    muster_plan_fn *plan;
    const void *context;
    uint32_t task_count;
} slice;

static void answer_row(const slice *job, uint32_t row, uint32_t worker)
{
    muster_batch *batch = job->batch;
    const muster_method *method = &batch->inquiry->method;
    muster_leg leg = batch->inquiry->legs[row];
    muster_trip trip = {leg.from, leg.to, batch->budget, method->wants_points || method->smooth};
    muster_path *path = &batch->desks[worker].path;
    job->plan(batch, job->context, worker, &trip, path);

    batch->desks[worker].visited += path->visited;
    batch->findings->statuses[row] = (uint8_t)path->status;
    if (path->status == MUSTER_TRIP_FOUND)
        file_path(batch, row, worker);
    else if (path->status != MUSTER_TRIP_OVER_BUDGET && batch->graphs.navmesh)
        explain(batch, row, leg);
}

/* A worker counts only its own share of this slice, so that none waits for another. */
static bool may_go_on(const muster_batch *batch, uint32_t worker)
{
    const uint64_t visited = batch->findings->visited + batch->desks[worker].visited;
    return muster_inquiry_check(batch->inquiry, batch->point_count, visited, NULL) == MUSTER_OK;
}

static void answer_task(void *context, uint32_t task, uint32_t worker)
{
    const slice *job = context;
    uint32_t end = job->rows.count * (task + 1) / job->task_count;
    for (uint32_t i = job->rows.count * task / job->task_count;
         i < end && may_go_on(job->batch, worker); i++)
        answer_row(job, job->rows.items[i], worker);
}

/* Returns how many nodes were visited. */
static uint64_t answer_slice(slice *job)
{
    muster_batch *batch = job->batch;
    job->task_count = job->rows.count < TASKS_IN_SLICE ? job->rows.count : TASKS_IN_SLICE;
    muster_pool_run(batch->pool, answer_task, job, job->task_count);
    uint64_t visited = 0;
    for (uint32_t worker = 0; worker < worker_count(batch); worker++) {
        visited += batch->desks[worker].visited;
        batch->desks[worker].visited = 0;
    }
    batch->findings->visited += visited;
    return visited;
}

muster_status muster_batch_plan(muster_batch *batch, muster_rows rows, muster_plan_fn *plan,
                                const void *context, const muster_offer *offer, muster_error *error)
{
    if (!batch->may_hasten)
        offer = NULL;
    for (uint32_t size = FIRST_SLICE; rows.count > 0;
         size = size < LARGEST_SLICE ? 2 * size : size) {
        if (offer && muster_account_buys(offer->account, offer->price, rows.count))
            offer->build(&batch->graphs);
        slice job = {batch, {rows.items, size < rows.count ? size : rows.count}, plan, context, 0};
        uint64_t visited = answer_slice(&job);
        MUSTER_TRY(muster_batch_check(batch, error));
        if (offer) {
            offer->account->searches += job.rows.count;
            offer->account->visits += visited;
        }
        rows.items += job.rows.count;
        rows.count -= job.rows.count;
    }
    return MUSTER_OK;
}
