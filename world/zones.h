/* A scenario's zones on its terrain, and which of them are active. */
#ifndef MUSTER_WORLD_ZONES_H
#define MUSTER_WORLD_ZONES_H

#include "world/terrain.h"

typedef struct {
    const muster_scenario *scenario;
    GEOSGeometry **shapes;    /* These three by zone. */
    muster_scene_site *areas; /* Their edges are among the terrain's. */
    bool *active;
    MUSTER_ARRAY(muster_scene_zone) staged;
} muster_zones;

/* Rejects a zone that lies off the plan. Release the zones on failure too. */
muster_status muster_zones_create(muster_terrain *terrain, muster_zones *zones,
                                  muster_error *error);
void muster_zones_release(muster_zones *zones);

/* Gives the scene those that are active. */
void muster_zones_stage(muster_zones *zones, muster_scene *scene);

#endif
