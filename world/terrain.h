/* A scenario's plans and sites, laid on the sheet. */
#ifndef MUSTER_WORLD_TERRAIN_H
#define MUSTER_WORLD_TERRAIN_H

#include "kernels/scene.h"
#include "world/geometry/shapes.h"
#include "world/stairs.h"

typedef struct {
    const muster_scenario *scenario;
    muster_sheet sheet;
    muster_point origin;    /* The sheet's. */
    GEOSGeometry *plan;     /* All surfaces, with the recesses behind the portals. */
    GEOSGeometry **grounds; /* By surface, without them: where people may be put. */
    muster_portal *portals;
    GEOSGeometry **shapes; /* By site. */
    muster_outline outline, edges;
    muster_scene_site *sites; /* Whoever closes or opens one sets `closed`. */
    uint32_t site_count;
    muster_vec2 low, high;
} muster_terrain;

/* Rejects a site that lies off the plan. Release the terrain on failure too. */
muster_status muster_terrain_create(const muster_scenario *scenario, muster_terrain *terrain,
                                    muster_error *error);
void muster_terrain_release(muster_terrain *terrain);

/* A copy of a site's or a zone's shape, as the terrain keeps them. NULL if GEOS fails. */
GEOSGeometry *muster_terrain_take_in(const muster_terrain *terrain, uint32_t surface,
                                     const GEOSGeometry *shape);

/* A scene with the terrain's bounds, sites and portals, and nothing else yet. */
muster_scene muster_terrain_scene(const muster_terrain *terrain);

/* With the doors as they are now. */
muster_walls muster_terrain_walls(const muster_terrain *terrain, float margin);
/* Replaces such walls, or zeroed ones, unless they would come out the same. */
void muster_terrain_renew_walls(const muster_terrain *terrain, float margin, muster_walls *walls);

/* "exit", "place", "door" or "stair". */
const char *muster_site_noun(const muster_site *site);

/* For a list of where something may wrongly lie: one more item if there are stairs, or "". */
const char *muster_terrain_recess_words(const muster_terrain *terrain);

/* Reports the failure of a GEOS call on the plan. */
muster_status muster_terrain_fail(const muster_terrain *terrain, muster_error *error);

#endif
