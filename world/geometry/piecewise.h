/* The time that GEOS takes grows with the square of a shape's rings. But where each ring moves only
 * a little, those that lie apart cannot meet, and can be given to it a few at a time. */
#ifndef MUSTER_WORLD_PIECEWISE_H
#define MUSTER_WORLD_PIECEWISE_H

#include "world/geometry/geos.h"

/* Returns new polygons, or NULL if GEOS fails. */
typedef GEOSGeometry *muster_reshape_fn(const GEOSGeometry *shape, const void *context);

/* What `reshape` makes of the shape's polygons, but for the order of the rings. It must move no
 * line by more than `reach`. NULL if GEOS fails. */
GEOSGeometry *muster_shape_piecewise(const GEOSGeometry *shape, double reach,
                                     muster_reshape_fn *reshape, const void *context);

#endif
