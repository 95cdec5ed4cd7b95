/* What a block of agents sees through portals. */
#ifndef MUSTER_KERNELS_GLIMPSE_H
#define MUSTER_KERNELS_GLIMPSE_H

#include "kernels/cpu/surveyor.h"

/* After muster_survey: adds the ghosts that its lanes see to the block's neighbours. */
void muster_glimpse(muster_surveyor *surveyor, const muster_tick *tick);

#endif
