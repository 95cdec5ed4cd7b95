/* The formats of a shape. Each draws decoded text into a sketch. */
#ifndef MUSTER_SCENARIO_FORMATS_H
#define MUSTER_SCENARIO_FORMATS_H

#include "world/scenario/shape/sketch.h"

/* Text inside a scenario keeps the sketch's line, since YAML has folded its own. */
muster_status muster_sketch_wkt(muster_sketch *sketch, const char *text, bool is_file);
muster_status muster_sketch_geojson(muster_sketch *sketch, const char *text);
muster_status muster_sketch_grid_map(muster_sketch *sketch, const char *text);

#endif
