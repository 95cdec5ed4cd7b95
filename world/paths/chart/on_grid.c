/* Shortest paths on a grid: from a field where many share a goal, and otherwise by jump points
 * until the index pays. */
#include "world/paths/chart/batch.h"
#include "world/paths/grid/fields.h"

enum {
    NODES_A_ROW_PAYS_FOR = 400, /* Flooding so many takes as long as a search with the index. */
    LEAST_PARTY = 16,
    /* In building the index. */
    VISITS_A_NODE_COSTS = 2,
    VISITS_A_CORNER_COSTS = 128,
};

typedef struct {
    const muster_goal_fields *fields;
    uint32_t goal;
} field;

static void search(const muster_batch *batch, const void *context, uint32_t worker,
                   const muster_trip *trip, muster_path *path)
{
    (void)context;
    muster_charted_grid *grid = batch->graphs.grid;
    muster_ends ends;
    if (!muster_cell_grid_begin(grid->cells, muster_graphs_navmesh(&batch->graphs), trip, &ends,
                                path))
        return;
    if (grid->index && batch->may_hasten) {
        if (!grid->searchers[worker])
            grid->searchers[worker] = muster_index_searcher_create(grid->index);
        muster_index_searcher_find(grid->searchers[worker], trip, &ends, path);
    } else {
        if (!grid->jumpers[worker])
            grid->jumpers[worker] = muster_jumper_create(grid->cells);
        muster_jumper_find(grid->jumpers[worker], trip, &ends, path);
    }
}

static void follow(const muster_batch *batch, const void *context, uint32_t worker,
                   const muster_trip *trip, muster_path *path)
{
    (void)worker;
    const field *solved = context;
    muster_ends ends;
    if (muster_cell_grid_begin(batch->graphs.grid->cells, muster_graphs_navmesh(&batch->graphs),
                               trip, &ends, path))
        muster_goal_fields_find(solved->fields, solved->goal, trip, &ends, path);
}

static void build_index(const muster_graphs *graphs)
{
    if (muster_grid_index_create(graphs->grid->cells, &graphs->grid->index, NULL) != MUSTER_OK)
        graphs->grid->index = NULL;
}

/* The fields of these parties fit in memory together. */
static muster_status serve_parties(muster_batch *batch, const muster_rows *parties,
                                   const muster_cell *goals, uint32_t count, muster_error *error)
{
    const muster_cell_grid *grid = batch->graphs.grid->cells;
    muster_goal_fields *fields;
    MUSTER_TRY(muster_goal_fields_solve(grid, batch->inquiry->platform, batch->pool, goals, count,
                                        &fields, error));
    batch->findings->visited += (uint64_t)count * grid->nodes.count;
    muster_status status = MUSTER_OK;
    for (uint32_t i = 0; status == MUSTER_OK && i < count; i++)
        status = muster_batch_plan(batch, parties[i], follow, &(field){fields, i}, NULL, error);
    muster_goal_fields_destroy(fields);
    return status;
}

static muster_status serve_all_parties(muster_batch *batch, muster_goals *sorted,
                                       muster_error *error)
{
    const muster_cell_grid *grid = batch->graphs.grid->cells;
    muster_rows *parties = sorted->parties.items;
    muster_cell *goals = MUSTER_NEW(muster_cell, sorted->parties.count);
    muster_status status = MUSTER_OK;
    uint32_t landed = 0;
    for (size_t i = 0; status == MUSTER_OK && i < sorted->parties.count; i++) {
        muster_landing landing;
        muster_point goal = batch->inquiry->legs[parties[i].items[0]].to;
        if (muster_cell_grid_land(grid, muster_graphs_navmesh(&batch->graphs), goal, &landing) ==
            MUSTER_TRIP_FOUND) {
            parties[landed] = parties[i];
            goals[landed++] = landing.cell;
        } else {
            status = muster_batch_plan(batch, parties[i], search, NULL, NULL, error);
        }
    }
    uint32_t most = muster_goal_fields_most(grid);
    for (uint32_t first = 0; status == MUSTER_OK && first < landed; first += most)
        status = serve_parties(batch, parties + first, goals + first,
                               landed - first < most ? landed - first : most, error);
    free(goals);
    return status;
}

muster_status muster_batch_on_grid(muster_batch *batch, muster_error *error)
{
    muster_charted_grid *grid = batch->graphs.grid;
    uint32_t nodes = grid->cells->nodes.count;
    muster_goals sorted = muster_goals_sort(
        batch->inquiry->legs, batch->inquiry->count,
        batch->may_hasten ? LEAST_PARTY + nodes / NODES_A_ROW_PAYS_FOR : UINT32_MAX);
    uint64_t price = (uint64_t)nodes * VISITS_A_NODE_COSTS +
                     batch->graphs.room->outline.count * VISITS_A_CORNER_COSTS;
    muster_offer offer = {&grid->account, price, build_index};
    if (batch->inquiry->is_repeatable && !grid->account.is_bought) {
        grid->account.is_bought = true;
        build_index(&batch->graphs);
    }
    muster_status status = serve_all_parties(batch, &sorted, error);
    if (status == MUSTER_OK)
        status = muster_batch_plan(batch, sorted.others, search, NULL, &offer, error);
    muster_goals_release(&sorted);
    return status;
}
