/* Tells subscribers of arrivals, congestion and stalls: at each whole second of the world's time
 * and when it comes to rest, if there is anything to tell. All of it is on the world's thread. */
#ifndef MUSTER_DAEMON_BULLETINS_H
#define MUSTER_DAEMON_BULLETINS_H

#include "daemon/world_agent/subscribers.h"
#include "world/dense_areas.h"

/* Those who subscribe to the same topics get the same bulletins. Each topic is a bit. */
enum { MUSTER_TOPIC_SETS = 8 };

typedef struct {
    uint32_t id;
    muster_arrival arrival;
} muster_untold_arrival;

/* Set `subscribers`, and zero the rest. */
typedef struct {
    muster_subscribers *subscribers;
    unsigned wanted; /* The topics that somebody may still subscribe to. */
    uint64_t serials[MUSTER_TOPIC_SETS];
    uint64_t tick; /* The last that was looked at. */
    bool was_congested;
    muster_dense_areas dense;
    MUSTER_ARRAY(muster_untold_arrival) arrivals;
} muster_bulletins;

/* On success it takes the letter. */
muster_status muster_bulletins_subscribe(muster_bulletins *self, muster_world *world,
                                         muster_letter *letter, muster_error *error);

/* Call it after each tick, and on coming to rest. Fails only if the back end does. */
muster_status muster_bulletins_serve(muster_bulletins *self, muster_world *world,
                                     const Muster__Progress *progress, muster_error *error);

/* Tells of the arrivals that were saved up. */
void muster_bulletins_flush(muster_bulletins *self, const muster_world *world);
void muster_bulletins_release(muster_bulletins *self);

#endif
