/* Sends the people of groups with a `via` on from place to place, and then to their goals. */
#ifndef MUSTER_WORLD_ITINERARY_H
#define MUSTER_WORLD_ITINERARY_H

#include "kernels/tick.h"
#include "world/scenario/scenario.h"

typedef struct {
    int32_t goal;   /* After the last stop. */
    uint32_t stop;  /* The one that is next, or at which the person waits. */
    uint64_t until; /* The tick at which that wait is over. */
    bool waits;
} muster_traveller;

typedef struct {
    uint32_t first_id, count, stop_count;
    uint32_t waiting;
    uint32_t party; /* So many in a row wait equally long. */
    muster_stop *stops;
    muster_traveller *travellers;
} muster_tour;

/* By rising id. Empty when zeroed. */
typedef MUSTER_ARRAY(muster_tour) muster_itinerary;

void muster_itinerary_release(muster_itinerary *itinerary);

/* For a group with places for stops. Takes the rows' goals, and puts the first stop for them. */
void muster_itinerary_enrol(muster_itinerary *itinerary, const muster_group *group,
                            const muster_rows *rows);

/* The group with these ids, if it has stops, makes no more of them. */
void muster_itinerary_cancel(muster_itinerary *itinerary, uint32_t first_id, uint32_t count);

/* Takes any report, before `tick`. */
void muster_itinerary_hear(muster_itinerary *itinerary, const muster_report *report,
                           const muster_scenario *scenario, uint32_t tick);

/* Whether the person rests in a place that is only a stop. */
bool muster_itinerary_holds(const muster_itinerary *itinerary, uint32_t id);

/* Appends a notice for each who is now to go on. `states` are everyone's, by id. Returns whether
 * someone waits only for time to pass. */
bool muster_itinerary_move_on(muster_itinerary *itinerary, const uint8_t *states, uint32_t tick,
                              muster_notice_list *notices);

#endif
