/* A shape in a scenario: WKT, or the name of a file in WKT, GeoJSON or Moving AI's map format. */
#ifndef MUSTER_SCENARIO_SHAPE_H
#define MUSTER_SCENARIO_SHAPE_H

#include "world/scenario/reader.h"
#include "world/scenario/shape/sketch.h"

muster_status muster_read_shape(muster_reader *reader, const muster_field *field,
                                muster_shape_use use, GEOSGeometry **shape);

/* Call before uniting them: strips that cross make vertices by the square of their number. */
muster_status muster_check_overlaps(const muster_geometries *polygons, muster_source source,
                                    muster_error *error);

#endif
