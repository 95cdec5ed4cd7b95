/* A world's whole state as bytes. They hold all that decides its course and its results, but for
 * the scenario: also spawned groups, pending events, orders, bodies and mail. They do not depend on
 * the back end or the threads, and later releases read them. The last step's news is left out,
 * and so is where those who went in that step left. */
#ifndef MUSTER_WORLD_SNAPSHOT_H
#define MUSTER_WORLD_SNAPSHOT_H

#include "world/world.h"

/* Between any two calls on the world, and with no bearing on its course. Free `bytes`, which are
 * not compressed. Fails only if the back end does. */
muster_status muster_world_save(muster_world *world, uint8_t **bytes, size_t *size,
                                muster_error *error);

/* Takes the scenario, also on failure: that of the saved world, read anew. Its groups and events
 * are not looked at. MUSTER_INVALID for bytes that are damaged, or do not fit the scenario or the
 * platform's kinds. */
muster_status muster_world_restore(muster_scenario *scenario, const muster_platform *platform,
                                   const uint8_t *bytes, size_t size, muster_world **world,
                                   muster_error *error);

#endif
