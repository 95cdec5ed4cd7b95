#include "world/paths/grid/grid.h"

#include "base/headroom.h"
#include "world/paths/grid/frame.h"
#include "world/paths/grid/raster.h"

enum { BYTES_PER_NODE = 32 }; /* With the labels of one search. */

static uint32_t root_of(uint32_t *parents, uint32_t node)
{
    while (parents[node] != node)
        node = parents[node] = parents[parents[node]];
    return node;
}

/* A region bears the number of its first node. Diagonal steps join nothing that straight ones do
 * not. */
static uint32_t *label_regions(const muster_nodes *nodes)
{
    const muster_cells *cells = &nodes->cells;
    uint32_t *parents = MUSTER_NEW(uint32_t, nodes->count), node = 0;
    for (muster_cell at = {-1, 0}; muster_cells_next(cells, &at); node++) {
        bool follows = muster_cells_free(cells, at.x - 1, at.y);
        parents[node] = follows ? parents[node - 1] : node;
        if (!muster_cells_free(cells, at.x, at.y - 1) ||
            (follows && muster_cells_free(cells, at.x - 1, at.y - 1)))
            continue;
        uint32_t mine = root_of(parents, node);
        uint32_t other = root_of(parents, muster_node_of(nodes, (muster_cell){at.x, at.y - 1}));
        parents[mine > other ? mine : other] = mine > other ? other : mine;
    }
    for (node = 0; node < nodes->count; node++)
        parents[node] = parents[parents[node]];
    return parents;
}

muster_status muster_cell_grid_create(const muster_room *room, muster_cell_grid_def def,
                                      muster_cell_grid **grid, muster_error *error)
{
    muster_cell_frame frame;
    MUSTER_TRY(muster_cell_frame_choose(room, def, &frame, error));
    double cell_size = (double)frame.size / (double)frame.per_metre;
    muster_nodes nodes = muster_nodes_create(
        def.takes_cells && room->radius > 0 ? muster_raster_centres(&room->outline, &frame)
                                            : muster_raster_whole_cells(&room->outline, &frame));
    uint32_t count = nodes.count;
    if (count > MUSTER_MAX_NODES) {
        muster_nodes_release(&nodes);
        return muster_fail(error, MUSTER_INVALID,
                           "cells of %g m make a grid with %u free cells, and the limit is %d; use "
                           "larger cells or the navmesh",
                           cell_size, count, MUSTER_MAX_NODES);
    }
    const muster_status status = muster_headroom_check(
        (uint64_t)count * BYTES_PER_NODE, (muster_source){0}, "searching cells this small", error);
    if (status != MUSTER_OK) {
        muster_nodes_release(&nodes);
        return status;
    }
    *grid = MUSTER_NEW(muster_cell_grid, 1);
    **grid = (muster_cell_grid){.frame = frame,
                                .cell_size = cell_size,
                                .takes_cells = def.takes_cells,
                                .nodes = nodes,
                                .columns = muster_cells_transpose(&nodes.cells),
                                .regions = label_regions(&nodes)};
    return MUSTER_OK;
}

void muster_cell_grid_destroy(muster_cell_grid *grid)
{
    if (!grid)
        return;
    muster_nodes_release(&grid->nodes);
    free(grid->columns.words);
    free(grid->regions);
    free(grid);
}

static int32_t floor_within(double units, int32_t count)
{
    return units >= count ? count : units >= 0 ? (int32_t)units : -1;
}

muster_cell muster_cell_grid_cell(const muster_cell_grid *grid, muster_point point)
{
    muster_point units = muster_cell_grid_to_units(grid, point);
    return (muster_cell){floor_within(units.x, grid->frame.width),
                         floor_within(units.y, grid->frame.height)};
}

/* Whether the row is free from `first` up to `end`, and no further either way. */
static bool has_run(const muster_cells *cells, int32_t first, int32_t end, int32_t y)
{
    int32_t x = first;
    while (x < end && muster_cells_free(cells, x, y))
        x++;
    return x == end && !muster_cells_free(cells, first - 1, y) && !muster_cells_free(cells, end, y);
}

void muster_cell_grid_boxes(const muster_cell_grid *grid, muster_cell_boxes *boxes)
{
    const muster_cells *cells = &grid->nodes.cells;
    for (muster_cell at = {-1, 0}; muster_cells_next(cells, &at);) {
        muster_cell_box box = {at, {at.x + 1, at.y + 1}};
        while (muster_cells_free(cells, box.high.x, at.y))
            box.high.x++;
        at.x = box.high.x - 1;
        if (has_run(cells, box.low.x, box.high.x, at.y - 1))
            continue;
        while (has_run(cells, box.low.x, box.high.x, box.high.y))
            box.high.y++;
        MUSTER_PUSH(*boxes, box);
    }
}

void muster_cell_grid_changes(const muster_cell_grid *before, const muster_cell_grid *after,
                              muster_cell_list *changed)
{
    muster_cells differing = muster_cells_create(after->frame.width, after->frame.height);
    for (size_t i = 0; i < muster_cells_word_count(&differing); i++)
        differing.words[i] = before->nodes.cells.words[i] ^ after->nodes.cells.words[i];
    for (muster_cell at = {-1, 0}; muster_cells_next(&differing, &at);)
        MUSTER_PUSH(*changed, at);
    free(differing.words);
}
