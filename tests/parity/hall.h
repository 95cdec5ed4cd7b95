/* A scene made without a scenario or a geometry library: a square hall with sixteen pillars. On its
 * east side is a thin wall, with a door in the middle and a gap at each end, and behind that a
 * lobby with the exit. The crowd fills lobby and hall from the east. Those who seek have
 * goals close by, some of them behind a pillar or the wall. */
#ifndef MUSTER_TESTS_HALL_H
#define MUSTER_TESTS_HALL_H

#include "kernels/kind/descriptor.h"

enum { HALL_EXIT, HALL_DOOR, HALL_SITE_COUNT };

/* Points into itself, so it must not be moved. */
typedef struct {
    float side; /* The thin wall's x; 20 m for up to 500 agents. */
    muster_scene scene;
    muster_rows people; /* Ids count from 0, and take the kinds in turn. */

    muster_scene_site sites[HALL_SITE_COUNT];
    muster_scene_group groups[MUSTER_MAX_KINDS];
    muster_outline edges;
    muster_mesh *meshes;
    muster_board *boards;
    muster_field *fields;
    muster_portal portals[2];
    muster_stair_shares *stair_shares;
} test_hall;

/* `kinds` ends with NULL. Release the hall even if this fails. */
muster_status hall_build(test_hall *hall, const muster_kind *const *kinds, uint32_t agents,
                         muster_error *error);
/* Adds a pair of portals at an angle, and makes the south of the hall count as a stair. It is no
 * building, but all that kernels do for stairs happens in it. */
void hall_add_portals(test_hall *hall);
void hall_release(test_hall *hall);

#endif
