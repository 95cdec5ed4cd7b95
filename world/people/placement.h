/* Gives a group's people their starting positions. */
#ifndef MUSTER_WORLD_PLACEMENT_H
#define MUSTER_WORLD_PLACEMENT_H

#include "kernels/rows.h"
#include "world/navigation.h"
#include "world/people/occupancy.h"

typedef struct {
    const muster_group *group;
    const muster_navigation *navigation; /* All doors open; prepared for every row. */
    muster_occupancy *occupancy; /* Gains those who are placed; or NULL if they may overlap. */
    const muster_rows *rows;     /* With id, radius and goal; gain x and y. */
    muster_vec2 *via;            /* Gains the stops of those who seek. */
} muster_placement;

/* Where the group's file says. They may overlap each other and the walls. */
muster_status muster_place_listed(const muster_placement *placement, muster_error *error);

/* At random over the group's area, clear of walls, of each other and of their exits. */
muster_status muster_place_scattered(const muster_placement *placement, muster_error *error);

/* Gives each, once placed, its own goal: as listed, or drawn where it can get to. Sets `trapped`,
 * by row, for those who cannot reach theirs. */
muster_status muster_place_goals(const muster_placement *placement, bool *trapped,
                                 muster_error *error);

/* A start or a goal as it was written. */
typedef struct {
    const char *noun;
    muster_source source;
    double x, y;
    uint32_t surface;
} muster_listed_point;

/* Finds the point in the world's coordinates, if it is on the plan. */
muster_status muster_locate_listed(const muster_terrain *terrain, const GEOSPreparedGeometry *plan,
                                   muster_listed_point point, muster_vec2 *spot,
                                   muster_error *error);

/* Finds the place nearest to that `spot` where a body fits, if there is one close by. */
muster_status muster_fit_listed(const muster_navigation *navigation,
                                const GEOSPreparedGeometry *plan, muster_listed_point point,
                                muster_vec2 spot, float radius, muster_footing *footing,
                                muster_error *error);

#endif
