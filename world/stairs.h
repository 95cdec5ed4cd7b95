/* What stairs add to a terrain: their recesses, their portals, and what they cost a route. */
#ifndef MUSTER_WORLD_STAIRS_H
#define MUSTER_WORLD_STAIRS_H

#include "kernels/scene.h"
#include "world/sheet.h"

/* For those who are given no speeds of their own. IMO's tables for passengers have these shares. */
#define MUSTER_USUAL_STAIR_SHARES ((muster_stair_shares){.down = 0.5f, .up = 0.4f})

/* Both take a shape on the sheet, and return NULL if GEOS fails. The first cuts out of it what the
 * stairs take of the surface, grown by `margin` but for the ends' lines, which it keeps that far
 * behind. The second adds the recesses to a surface that has been so cut. */
GEOSGeometry *muster_stairs_cut(const muster_scenario *scenario, const muster_sheet *sheet,
                                uint32_t surface, double margin, GEOSGeometry *shape);
GEOSGeometry *muster_stairs_add_recesses(const muster_scenario *scenario, const muster_sheet *sheet,
                                         uint32_t surface, GEOSGeometry *shape);

enum { MUSTER_PORTALS_PER_STAIR = 4 };

/* For each stair, the twins at its top and then those at its bottom. */
muster_portal *muster_stairs_portals(const muster_scenario *scenario, const muster_sheet *sheet);

/* For each portal, as muster_tolls has them. `closed` is by site. */
float *muster_stairs_tolls(const muster_scenario *scenario, const bool *closed);

#endif
