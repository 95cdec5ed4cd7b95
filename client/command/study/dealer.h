/* Shares a study's runs out among threads and ranks. Each asks rank 0 for its next run as it hands
 * in the last, so a slow machine just takes fewer. Rank 0 alone keeps the journal. */
#ifndef MUSTER_STUDY_DEALER_H
#define MUSTER_STUDY_DEALER_H

#include "client/command/study/journal.h"
#include "client/command/study/ranks.h"

/* Every rank calls one of the two, whatever became of its plan, which `readiness` and `error` tell.
 * Nothing runs unless all are ready, with the same inputs; rank 0 then returns why not. */
muster_status dealer_lead(const ranks *team, const workers *crew, study *work, journal *book,
                          muster_status readiness, muster_error *error);
void dealer_follow(const workers *crew, study *work, muster_status readiness,
                   const muster_error *error);

#endif
