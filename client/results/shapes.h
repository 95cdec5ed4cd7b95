/* The little geometry that results need, on GEOS. For one thread. */
#ifndef MUSTER_RESULTS_SHAPES_H
#define MUSTER_RESULTS_SHAPES_H

#include <geos_c.h>
#include <stdbool.h>

#include "base/density.h"
#include "base/memory.h"

typedef struct {
    double min_x, min_y, max_x, max_y;
} shape_box;

/* Before any other call of GEOS. The readers below see to it. */
void start_geos(void);

/* NULL unless `wkt` is a shape that is finite and not empty. Release with GEOSGeom_destroy. */
GEOSGeometry *shape_read(const char *wkt);
/* The same, cut to a box. */
GEOSGeometry *shape_read_within(const char *wkt, shape_box box);

shape_box shape_bounds(const GEOSGeometry *shape);

/* Goes along each of a shape's lines and rings. `from_last` is false at the start of one. */
typedef void shape_pen(void *context, double x, double y, bool from_last);
void shape_trace(const GEOSGeometry *shape, shape_pen *pen, void *context);

/* Some have no length. Free the items. */
typedef MUSTER_ARRAY(muster_density_wall) shape_edges;
shape_edges shape_edges_of(const GEOSGeometry *shape);

/* WKT, to be freed, of strips 0.1 mm wide that join a plan's parts into one polygon.
 * NULL for a plan that is in one piece. */
char *shape_links_wkt(const GEOSGeometry *plan);

#endif
