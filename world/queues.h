/* A site's queue is the body of held-up people that reaches it. Someone is held up who wants to
 * walk, and goes at under half their free speed. The body begins within 2 m of the site, and goes
 * on over gaps of under 1 m, but through no wall or closed door. */
#ifndef MUSTER_WORLD_QUEUES_H
#define MUSTER_WORLD_QUEUES_H

#include "world/world.h"

/* Writes each site's queue to `lengths`. With `enough`, also by site, a count may end once it has
 * reached that. Reads the whole crowd, and leaves its course alone. */
muster_status muster_world_queues(muster_world *world, const uint32_t *enough, uint32_t *lengths,
                                  muster_error *error);

#endif
