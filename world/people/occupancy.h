/* The bodies that have been placed so far, to keep the next one clear of them. */
#ifndef MUSTER_WORLD_OCCUPANCY_H
#define MUSTER_WORLD_OCCUPANCY_H

#include "base/memory.h"
#include "kernels/space/index.h"

typedef struct {
    muster_vec2 centre;
    float radius;
    uint32_t earlier; /* 1 + the index of the one before it in its bucket, or 0. */
} muster_occupant;

/* Kept between scattered bodies, so that none overlap once their positions are rounded. */
#define MUSTER_SPACING_M 0.001f

typedef struct {
    muster_index grid; /* For its hash alone. */
    uint32_t *latest;  /* By bucket, like `earlier`. */
    MUSTER_ARRAY(muster_occupant) occupants;
} muster_occupancy;

muster_occupancy muster_occupancy_create(size_t expected, float largest_radius);
void muster_occupancy_release(muster_occupancy *occupancy);

void muster_occupancy_add(muster_occupancy *occupancy, muster_vec2 centre, float radius);

/* Forgets all but the first `count`. */
void muster_occupancy_rewind(muster_occupancy *occupancy, size_t count);

/* Those near a point are in the cells around it. Returns one cell's first, like `earlier`. */
enum { MUSTER_CELLS_AROUND = 9 };
uint32_t muster_occupancy_around(const muster_occupancy *occupancy, muster_vec2 centre, int cell);

/* Whether a body there would overlap nobody. */
bool muster_occupancy_is_free(const muster_occupancy *occupancy, muster_vec2 centre, float radius);

/* Whether someone's centre is within a fraction of a millimetre. */
bool muster_occupancy_coincides(const muster_occupancy *occupancy, muster_vec2 centre);

#endif
