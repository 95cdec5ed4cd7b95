/* The beams that have crossed each side of the mesh. A later one goes on only where they do not
 * beat it, or in a hall of pillars most windows would be of ways that nobody takes. */
#ifndef MUSTER_KERNELS_SOLVER_RIVALS
#define MUSTER_KERNELS_SOLVER_RIVALS

#include "base/memory.h"
#include "kernels/routes/solver/plane.h"

/* Part of a side, in shares from its right end. */
typedef struct {
    double from, to;
} muster_span;

typedef struct {
    vec point;
    double distance;
} muster_lamp;

typedef struct {
    float from, to;
    uint32_t lamp;
    uint32_t next; /* 1 + the one before it on its side, or 0. */
} muster_rival;

typedef struct {
    uint32_t *newest; /* By side, as `next`. */
    MUSTER_ARRAY(muster_rival) all;
    MUSTER_ARRAY(muster_lamp) lamps;
} muster_rivals;

muster_rivals muster_rivals_create(size_t side_count);
void muster_rivals_release(muster_rivals *rivals);

/* The beams that follow spread from this point. */
void muster_rivals_enter(muster_rivals *rivals, const source *from);

/* Cuts from the span's ends what others beat. If any is left, it joins them. */
bool muster_rivals_contest(muster_rivals *rivals, size_t side, vec right, vec left,
                           muster_span *span);

#endif
