#include "world/geometry/clusters.h"

typedef struct {
    muster_ring *rings, *own;
    const GEOSPreparedGeometry *prepared; /* Of `own`, once a ring comes near. */
    double gap;
} search;

static muster_rings list_rings(const GEOSGeometry *shape)
{
    GEOSContextHandle_t geos = muster_geos();
    muster_rings rings = {0};
    for (int part = 0; part < GEOSGetNumGeometries_r(geos, shape); part++) {
        const GEOSGeometry *polygon = GEOSGetGeometryN_r(geos, shape, part);
        if (!muster_geos_is_polygon(polygon))
            continue;
        const uint32_t shell = (uint32_t)rings.count;
        for (int hole = -1; hole < GEOSGetNumInteriorRings_r(geos, polygon); hole++) {
            const GEOSGeometry *line = hole < 0 ? GEOSGetExteriorRing_r(geos, polygon)
                                                : GEOSGetInteriorRingN_r(geos, polygon, hole);
            const uint32_t number = (uint32_t)rings.count;
            MUSTER_PUSH(rings, (muster_ring){line, number, shell, number});
        }
    }
    return rings;
}

/* While clusters are being joined, `cluster` only leads towards the lowest number. */
static uint32_t cluster_of(muster_ring *rings, uint32_t ring)
{
    while (rings[ring].cluster != ring)
        ring = rings[ring].cluster = rings[rings[ring].cluster].cluster;
    return ring;
}

/* Each pair is measured from its longer ring, whose index then serves many. */
static bool is_longer(const muster_ring *a, const muster_ring *b)
{
    const int more = GEOSGetNumCoordinates_r(muster_geos(), a->line) -
                     GEOSGetNumCoordinates_r(muster_geos(), b->line);
    return more ? more > 0 : a->number < b->number;
}

static void join_if_near(void *item, void *context)
{
    search *self = context;
    const muster_ring *other = item;
    const uint32_t a = cluster_of(self->rings, self->own->number);
    const uint32_t b = cluster_of(self->rings, other->number);
    if (a == b || !is_longer(self->own, other))
        return;
    if (!self->prepared)
        self->prepared = GEOSPrepare_r(muster_geos(), self->own->line);
    double distance = 0.0; /* If GEOS fails they are joined, which is never wrong. */
    GEOSPreparedDistance_r(muster_geos(), self->prepared, other->line, &distance);
    if (distance <= self->gap)
        self->rings[a > b ? a : b].cluster = a > b ? b : a;
}

muster_rings muster_shape_clusters(const GEOSGeometry *shape, double gap)
{
    GEOSContextHandle_t geos = muster_geos();
    muster_rings rings = list_rings(shape);
    GEOSSTRtree *tree = GEOSSTRtree_create_r(geos, 10);
    for (size_t i = 0; i < rings.count; i++)
        GEOSSTRtree_insert_r(geos, tree, rings.items[i].line, &rings.items[i]);
    for (size_t i = 0; i < rings.count; i++) {
        search self = {rings.items, &rings.items[i], .gap = gap};
        GEOSGeometry *around = muster_geos_frame(self.own->line, gap);
        GEOSSTRtree_query_r(geos, tree, around, join_if_near, &self);
        muster_geos_destroy(around);
        GEOSPreparedGeom_destroy_r(geos, self.prepared);
    }
    GEOSSTRtree_destroy_r(geos, tree);
    for (uint32_t i = 0; i < rings.count; i++)
        rings.items[i].cluster = cluster_of(rings.items, i);
    return rings;
}
