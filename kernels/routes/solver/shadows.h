/* A corner that a beam has reached becomes a waypoint, and shines into the shadow behind it. */
#ifndef MUSTER_KERNELS_SOLVER_SHADOWS
#define MUSTER_KERNELS_SOLVER_SHADOWS

#include "kernels/routes/solver/beams.h"

/* The corner's distance must be final. */
void muster_shine_round_corner(muster_beams *self, uint32_t point);

#endif
