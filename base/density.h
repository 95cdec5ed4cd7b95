/* How dense a crowd is, at spots half a metre apart.
 *
 * A spot weighs everyone within 1.5 m by (1 - d²/1.5²)², and divides by the floor around it,
 * weighed alike. Both count only as far as the spot can see, so a wall neither dilutes the figure
 * nor lets those behind it add to it. In the open this is as steady as a count on 2 by 2 m, without
 * that count's jumps at the edges. Memory follows the walls and the ground that people have trod.
 */
#ifndef MUSTER_BASE_DENSITY_H
#define MUSTER_BASE_DENSITY_H

#include <stddef.h>
#include <stdint.h>

/* A spot is congested above this many persons a square metre, as in IMO MSC.1/Circ.1533. */
#define MUSTER_CONGESTED_PER_M2 4.0
/* Less than this long is a passing knot of people, and no congestion. */
#define MUSTER_CONGESTED_FOR_S 3.0
#define MUSTER_DENSITY_SPACING_M 0.5
#define MUSTER_NO_SPOT UINT32_MAX

typedef struct muster_density muster_density;

typedef struct {
    double x, y;
} muster_density_point;

typedef struct {
    muster_density_point a, b;
} muster_density_wall;

/* The walls, at least one, are all edges of the walkable area, in any order and direction. */
muster_density *muster_density_create(const muster_density_wall *walls, size_t count);
void muster_density_destroy(muster_density *density);

/* Add people in the order of their ids, so that the sums round alike in every run. */
void muster_density_add(muster_density *density, double x, double y);

typedef struct {
    uint32_t spot; /* A spot keeps its number. They count from 0, with few gaps. */
    float per_m2;
} muster_density_reading;

/* The spots that see anyone who was added since the last call. They last until the next. */
const muster_density_reading *muster_density_read(muster_density *density, size_t *count);

muster_density_point muster_density_locate(const muster_density *density, uint32_t spot);

/* The spot one step away, each of `right` and `up` being -1, 0 or 1. MUSTER_NO_SPOT if a wall is
 * in between, or if nobody has been near. */
uint32_t muster_density_neighbour(const muster_density *density, uint32_t spot, int right, int up);

#endif
