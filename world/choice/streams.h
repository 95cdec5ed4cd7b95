/* Plays treks through their necks. At one speed, those who share a lane and a trail stay in order,
 * so they move on together, as a stream. */
#ifndef MUSTER_CHOICE_STREAMS_H
#define MUSTER_CHOICE_STREAMS_H

#include "world/choice/forecast.h"

/* Fills in the turns of the forecast's lanes, and counts them in its hops. */
void muster_streams_play(muster_forecast *forecast, const muster_trek *treks, uint32_t count,
                         muster_pool *pool);

#endif
