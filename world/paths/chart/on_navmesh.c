/* Shortest paths on the navmesh: from a field where many share a goal, and otherwise by a search
 * each, with sightlines once those pay. */
#include "world/paths/chart/batch.h"

enum {
    CORNERS_A_ROW_PAYS_FOR = 1024, /* So much of a field takes as long as a search. */
    LEAST_PARTY = 16,
    VISITS_A_CORNER_COSTS = 64, /* In building the sightlines. */
    FIELDS_THAT_SIGHTLINES_COST = 2,
};

static muster_navmesh_searcher *searcher_of(const muster_batch *batch, uint32_t worker)
{
    muster_navmesh_searcher **searcher = &batch->graphs.navmesh->searchers[worker];
    if (!*searcher)
        *searcher = muster_navmesh_searcher_create();
    return *searcher;
}

static void search(const muster_batch *batch, const void *context, uint32_t worker,
                   const muster_trip *trip, muster_path *path)
{
    (void)context;
    const muster_charted_navmesh *navmesh = batch->graphs.navmesh;
    muster_navmesh_shortest(navmesh->cells, batch->may_hasten ? navmesh->sightlines : NULL,
                            searcher_of(batch, worker), trip, path);
}

static void follow(const muster_batch *batch, const void *field, uint32_t worker,
                   const muster_trip *trip, muster_path *path)
{
    muster_navmesh_field_follow(field, searcher_of(batch, worker), trip, path);
}

static void build_sightlines(const muster_graphs *graphs)
{
    graphs->navmesh->sightlines = muster_sightlines_create(graphs->navmesh->cells);
}

/* As many parties as there are threads. */
typedef struct {
    const muster_batch *batch;
    const muster_rows *parties;
    muster_navmesh_field *fields[MUSTER_MAX_THREADS];
} sitting;

static void solve_field(void *context, uint32_t party, uint32_t worker)
{
    sitting *self = context;
    const muster_batch *batch = self->batch;
    const muster_charted_navmesh *navmesh = batch->graphs.navmesh;
    self->fields[party] = muster_navmesh_field_create(
        navmesh->cells, navmesh->sightlines, searcher_of(batch, worker),
        batch->inquiry->legs[self->parties[party].items[0]].to, batch->budget);
}

static muster_status serve_parties(muster_batch *batch, const muster_rows *parties, uint32_t count,
                                   muster_error *error)
{
    sitting now = {.batch = batch, .parties = parties};
    muster_pool_run(batch->pool, solve_field, &now, count);
    muster_status status = MUSTER_OK;
    for (uint32_t i = 0; i < count; i++) {
        muster_navmesh_field *field = now.fields[i];
        if (status == MUSTER_OK)
            status =
                muster_batch_plan(batch, parties[i], field ? follow : search, field, NULL, error);
        muster_navmesh_field_destroy(field);
    }
    return status;
}

muster_status muster_batch_on_navmesh(muster_batch *batch, muster_error *error)
{
    muster_charted_navmesh *navmesh = batch->graphs.navmesh;
    uint32_t corners = muster_navmesh_cells(navmesh->cells)->point_count;
    muster_goals sorted = muster_goals_sort(
        batch->inquiry->legs, batch->inquiry->count,
        batch->may_hasten ? LEAST_PARTY + corners / CORNERS_A_ROW_PAYS_FOR : UINT32_MAX);
    uint32_t parties = (uint32_t)sorted.parties.count, most = muster_pool_size(batch->pool);
    if ((parties >= FIELDS_THAT_SIGHTLINES_COST || batch->inquiry->is_repeatable) &&
        !navmesh->account.is_bought) {
        navmesh->account.is_bought = true;
        build_sightlines(&batch->graphs);
    }

    muster_status status = MUSTER_OK;
    for (uint32_t first = 0; status == MUSTER_OK && first < parties; first += most)
        status = serve_parties(batch, sorted.parties.items + first,
                               parties - first < most ? parties - first : most, error);
    muster_offer offer = {&navmesh->account, (uint64_t)corners * VISITS_A_CORNER_COSTS,
                          build_sightlines};
    if (status == MUSTER_OK)
        status = muster_batch_plan(batch, sorted.others, search, NULL, &offer, error);
    muster_goals_release(&sorted);
    return status;
}
