/* A world's counts over time: about once a second, and less often as a run grows long. */
#ifndef MUSTER_DAEMON_TIMEKEEPER_H
#define MUSTER_DAEMON_TIMEKEEPER_H

#include "daemon/mail/answer.h"
#include "world/world.h"

/* Empty when zeroed. */
typedef struct {
    uint64_t ticks_per_row;
    size_t site_count;
    MUSTER_ARRAY(uint32_t) counts; /* Row after row, as on the wire. */
    uint32_t *latest;              /* By site, like the next two. */
    double *first_s, *last_s;
    bool *is_on, *was_on; /* By site and then by zone: whether it is closed, or active. */
    MUSTER_ARRAY(Muster__Switch) switches;
} muster_timekeeper;

void muster_timekeeper_release(muster_timekeeper *keeper);
/* Makes its arrays. The first look does so by itself. */
void muster_timekeeper_begin(muster_timekeeper *keeper, const muster_scenario *scenario);

/* Call before every step. */
void muster_timekeeper_look(muster_timekeeper *keeper, const muster_world *world);

Muster__Timeline *muster_timekeeper_report(muster_timekeeper *keeper, const muster_world *world,
                                           muster_answer *answer);

#endif
