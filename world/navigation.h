/* The meshes and route fields of a terrain, built when first needed: a mesh for each body size,
 * and on it a field for each goal. A goal is a site's index, or -1 for the nearest open exit.
 * For MUSTER_GOAL_POINT there is only the mesh. */
#ifndef MUSTER_WORLD_NAVIGATION_H
#define MUSTER_WORLD_NAVIGATION_H

#include "base/pool.h"
#include "world/terrain.h"

enum { MUSTER_SIZE_COUNT = 101 }; /* Up to MUSTER_MAX_RADIUS_M. */

/* Each needs a few times its own memory while it is solved. */
enum { MUSTER_FIELDS_AT_ONCE = 8 };

typedef struct {
    const muster_terrain *terrain;
    muster_pool *pool;
    const GEOSGeometry
        *ground;  /* The terrain's plan, unless it is replaced before the first use. */
    bool *closed; /* By site, as of the last muster_navigation_update; at first, all are open. */
    GEOSGeometry *standing_room[MUSTER_SIZE_COUNT]; /* Where a centre can be, doors aside. */
    muster_outline outlines[MUSTER_SIZE_COUNT];     /* Of the meshes. */
    muster_mesh meshes[MUSTER_SIZE_COUNT];
    float *rooms[MUSTER_SIZE_COUNT];      /* At their corners. */
    uint64_t editions[MUSTER_SIZE_COUNT]; /* No two meshes ever have the same. */
    muster_board boards[MUSTER_SIZE_COUNT];
    muster_field *fields;
    bool has_new_fields; /* For the user to clear. */
} muster_navigation;

muster_navigation *muster_navigation_create(const muster_terrain *terrain, muster_pool *pool);
void muster_navigation_destroy(muster_navigation *navigation);

/* Builds the size's mesh and its fields to the goal and to the nearest exit, where missing. */
muster_status muster_navigation_prepare(muster_navigation *navigation, uint32_t size, int32_t goal,
                                        muster_error *error);

/* The same, but first refuses at `source` what the memory would not hold. Not for use in a tick. */
muster_status muster_navigation_afford(muster_navigation *navigation, uint32_t size, int32_t goal,
                                       muster_source source, muster_error *error);

/* Prepares several goals together, as far as that goes. None may be MUSTER_GOAL_POINT. */
void muster_navigation_foresee(muster_navigation *navigation, uint32_t size, const int32_t *goals,
                               uint32_t count);

/* A field of the caller's own on a size's mesh, which has been prepared: to the goal or to the area
 * that `rings` outline, whichever is nearer. Appends the goal's rings to those. */
muster_status muster_navigation_field(const muster_navigation *navigation, uint32_t size,
                                      int32_t goal, muster_outline *rings, muster_field *field,
                                      muster_error *error);

/* Lays cells over a size's mesh, which has been prepared, and from then on over each new one. */
void muster_navigation_lay_board(muster_navigation *navigation, uint32_t size);

/* Whether a door has closed or opened since the last update. */
bool muster_navigation_has_old_doors(const muster_navigation *navigation);

/* Takes over which sites are closed from the terrain, and rebuilds what that outdates. */
muster_status muster_navigation_update(muster_navigation *navigation, muster_error *error);

/* Whether a body at `from` has a way to a goal that has been prepared. */
bool muster_navigation_reaches(const muster_navigation *navigation, uint32_t size, int32_t goal,
                               muster_footing from);

#endif
