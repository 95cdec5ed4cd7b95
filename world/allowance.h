/* Refusing what a world has no room for, before the memory is taken. */
#ifndef MUSTER_WORLD_ALLOWANCE_H
#define MUSTER_WORLD_ALLOWANCE_H

#include "world/state.h"

/* Their index follows their length, so a small file of long walls can ask for gigabytes. */
muster_status muster_terrain_afford_walls(const muster_terrain *terrain, muster_error *error);

/* Raises the world's headcount by the groups, also on failure. The caller then sets it right. */
muster_status muster_world_afford_groups(muster_world *world, const muster_group *groups,
                                         size_t count, muster_error *error);

#endif
