/* All that a world agent keeps beside its world, to a snapshot and back. */
#ifndef MUSTER_DAEMON_DURABLE_KEEPSAKES_H
#define MUSTER_DAEMON_DURABLE_KEEPSAKES_H

#include "daemon/store/state.pb-c.h"
#include "daemon/world_agent/behaviour.h"

/* Borrows from the behaviour, which must have told all its news. `life` is as for letters. */
muster_status muster_keepsakes_store(muster_behaviour *self, uint64_t life,
                                     Muster__Stored__Agent *stored, muster_answer *memory);

/* Into a behaviour that has its world and its recorder. On failure only take_down may follow. */
muster_status muster_keepsakes_recall(muster_behaviour *self, const Muster__Stored__Agent *stored,
                                      const muster_origin *home, muster_error *error);

#endif
