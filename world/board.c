#include "world/board.h"

#include "world/paths/grid/raster.h"

enum { MOST_CELLS_ACROSS = 8192 }; /* As the largest map has. */

/* A search of bounded memory gets further on coarser cells, and through narrower doors on finer. */
static int32_t quarter_metres_per_cell(const muster_terrain *terrain)
{
    const double fine_up_to_m2 = 2000.0;
    double area = 0.0;
    GEOSArea_r(muster_geos(), terrain->plan, &area);
    muster_vec2 extent = muster_sub(terrain->high, terrain->low);
    int32_t quarters = terrain->scenario->plan_is_map ? 4 : area > fine_up_to_m2 ? 2 : 1;
    while (4.0f * muster_max(extent.x, extent.y) > (float)(quarters * MOST_CELLS_ACROSS))
        quarters *= 2;
    return quarters;
}

void muster_board_lay(muster_board *board, const muster_terrain *terrain,
                      const muster_outline *outline)
{
    const int32_t quarters = quarter_metres_per_cell(terrain);
    board->origin = muster_vec(floorf(terrain->low.x), floorf(terrain->low.y));
    board->cell_size = 0.25f * (float)quarters;
    muster_vec2 cells =
        muster_scale(muster_sub(terrain->high, board->origin), 1 / board->cell_size);
    muster_cell_frame frame = {{board->origin.x, board->origin.y},
                               (int64_t)quarters * (MUSTER_MESH_STEPS_PER_M / 4),
                               MUSTER_MESH_STEPS_PER_M,
                               (int32_t)ceilf(cells.x),
                               (int32_t)ceilf(cells.y)};
    free(board->cells.words);
    board->cells = muster_raster_centres(outline, &frame);
}
