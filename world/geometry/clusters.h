/* The rings of a shape's polygons, in clusters that lie apart from each other. */
#ifndef MUSTER_WORLD_CLUSTERS_H
#define MUSTER_WORLD_CLUSTERS_H

#include <stdint.h>

#include "base/memory.h"
#include "world/geometry/geos.h"

typedef struct {
    const GEOSGeometry *line; /* The shape's own. */
    uint32_t number;          /* In the shape, where a polygon's holes follow its shell. */
    uint32_t shell;           /* The number of its polygon's. */
    uint32_t cluster;         /* The lowest number in it. */
} muster_ring;

typedef MUSTER_ARRAY(muster_ring) muster_rings;

/* By number. Rings of different clusters are more than `gap` apart. Free the items. */
muster_rings muster_shape_clusters(const GEOSGeometry *shape, double gap);

#endif
