/* The clear widths of doors, exits and stairs, and the flows that `profile: code` allows. */
#ifndef MUSTER_WORLD_WIDTHS_H
#define MUSTER_WORLD_WIDTHS_H

#include "world/terrain.h"

/* Why a width may not be the one that was meant. */
typedef enum { MUSTER_PLAIN_WIDTH, MUSTER_BENT_WIDTH, MUSTER_SHARED_WIDTH } muster_width_doubt;

/* Zeroed for a site that the profile does not cap. */
typedef struct {
    double metres; /* Of all its openings. */
    double flow;   /* Persons a second. */
    muster_width_doubt doubt;
} muster_width;

/* Fills in `widths`, by site. Rejects one that the profile would let nobody pass. */
muster_status muster_widths_measure(const muster_terrain *terrain, muster_width *widths,
                                    muster_error *error);

enum { MUSTER_WIDTH_CAUTIONS = 3 };

/* Writes up to that many: on doubtful widths, and on openings that no door caps. */
void muster_widths_caution(const muster_terrain *terrain, const muster_width *widths,
                           muster_error *cautions);

#endif
