/* Who was in a zone, and when: from each frame, whether the zone was active or not. */
#ifndef MUSTER_FIGURES_ZONE_USE_H
#define MUSTER_FIGURES_ZONE_USE_H

#include <muster/muster.h>

#include "client/results/shapes.h"

typedef struct {
    const muster_zone_info *info;
    double area_m2;
    uint32_t people;
    double first_s, last_s; /* NAN if nobody was. */
    double person_s;        /* The time that they spent in it, summed. */

    shape_edges edges;
    shape_box box;
    uint32_t agents;
    uint8_t *seen; /* A bit for each id; NULL until anyone comes. */
} zone_use;

zone_use zone_use_begin(const muster_zone_info *zone, uint32_t agents);
void zone_use_add(zone_use *use, const muster_crowd *crowd, uint64_t frame, double fps);
void zone_use_release(zone_use *use);

#endif
