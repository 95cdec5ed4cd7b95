#include "client/results/figures/zone_use.h"

#include <math.h>

zone_use zone_use_begin(const muster_zone_info *zone, uint32_t agents)
{
    zone_use use = {.info = zone, .first_s = NAN, .last_s = NAN, .agents = agents};
    GEOSGeometry *shape = shape_read(zone->wkt);
    if (shape) {
        GEOSArea(shape, &use.area_m2);
        use.edges = shape_edges_of(shape);
        use.box = shape_bounds(shape);
    }
    GEOSGeom_destroy(shape);
    return use;
}

void zone_use_release(zone_use *use)
{
    free(use->edges.items);
    free(use->seen);
}

/* Not by GEOS, which would make a geometry of each position in each frame. */
static bool holds(const zone_use *use, double x, double y)
{
    if (x < use->box.min_x || x > use->box.max_x || y < use->box.min_y || y > use->box.max_y)
        return false;
    bool inside = false;
    for (size_t i = 0; i < use->edges.count; i++) {
        const muster_density_point a = use->edges.items[i].a, b = use->edges.items[i].b;
        inside ^= (a.y > y) != (b.y > y) && x < a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
    }
    return inside;
}

void zone_use_add(zone_use *use, const muster_crowd *crowd, uint64_t frame, double fps)
{
    uint32_t within = 0;
    for (uint32_t i = 0; i < crowd->count; i++) {
        const uint32_t id = crowd->id[i];
        if (id >= use->agents || !holds(use, crowd->x[i], crowd->y[i]))
            continue;
        if (!use->seen)
            use->seen = MUSTER_NEW(uint8_t, use->agents / 8 + 1);
        use->people += !(use->seen[id / 8] >> id % 8 & 1);
        use->seen[id / 8] |= (uint8_t)(1u << id % 8);
        within++;
    }
    if (within) {
        use->last_s = (double)frame / fps;
        use->first_s = fmin(use->first_s, use->last_s);
        use->person_s += within / fps;
    }
}
