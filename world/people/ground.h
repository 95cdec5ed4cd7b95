/* Where within an area a body can stand, for drawing points evenly. */
#ifndef MUSTER_WORLD_GROUND_H
#define MUSTER_WORLD_GROUND_H

#include "world/navigation.h"
#include "world/people/dice.h"

typedef struct {
    muster_mesh mesh;
    bool is_borrowed; /* From the navigation. */
    double *up_to;    /* By triangle, the areas summed. */
} muster_ground;

/* The size has been prepared. `area` is in the plan's coordinates, or NULL for all the floor. */
muster_status muster_ground_create(const muster_navigation *navigation, uint32_t size,
                                   uint32_t floor, const GEOSGeometry *area, muster_ground *ground,
                                   muster_error *error);
void muster_ground_release(muster_ground *ground);

/* The ground must have a triangle. */
muster_vec2 muster_ground_spot(const muster_ground *ground, muster_dice *dice);

/* Uses the bits' `b` and `c`. */
muster_vec2 muster_triangle_spot(const muster_mesh *mesh, uint32_t triangle, muster_bits bits);

#endif
