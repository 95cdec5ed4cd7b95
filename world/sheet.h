/* Inside, a world is one plane: the sheet. Its floors lie side by side on it, and below them the
 * stairs, each unrolled with its top upwards. A single floor's sheet is its plan, moved to where
 * floats are fine enough. Outside, a position is a surface and a point in the plan's coordinates.
 */
#ifndef MUSTER_WORLD_SHEET_H
#define MUSTER_WORLD_SHEET_H

#include <muster/maths.h>

#include "world/scenario/scenario.h"

/* Surfaces lie at least this far apart. */
#define MUSTER_SHEET_GAP_M 24.0

typedef struct {
    uint32_t surface;
    double x, y;
} muster_plan_point;

/* How a surface lies on the sheet. */
typedef struct {
    muster_point anchor, centre; /* One point, on the plan and on the sheet. */
    muster_point axis;           /* The direction on the plan of the sheet's x axis. */
} muster_sheet_frame;

/* Cells of one size, filled row by row with consecutive surfaces. */
typedef struct {
    muster_point low, cell;
    uint32_t first, count, columns;
} muster_shelf;

typedef struct {
    muster_sheet_frame *frames; /* By surface. */
    muster_shelf floors, stairs;
} muster_sheet;

muster_sheet muster_sheet_lay_out(const muster_scenario *scenario);
void muster_sheet_release(muster_sheet *sheet);

/* The surface is the one that the point is on or near. */
muster_plan_point muster_sheet_to_plan(const muster_sheet *sheet, muster_vec2 point);
/* A point that is far off its surface may come to lie on another. */
muster_point muster_sheet_from_plan(const muster_sheet *sheet, muster_plan_point point);

/* For velocities and other directions. */
muster_vec2 muster_sheet_turn_to_plan(const muster_sheet *sheet, uint32_t surface,
                                      muster_vec2 direction);
muster_vec2 muster_sheet_turn_from_plan(const muster_sheet *sheet, uint32_t surface,
                                        muster_vec2 direction);

/* A copy on the sheet, of as much of the shape as keeps clear of other surfaces. NULL if GEOS
 * fails. */
GEOSGeometry *muster_sheet_shape(const muster_sheet *sheet, uint32_t surface,
                                 const GEOSGeometry *shape);

#endif
