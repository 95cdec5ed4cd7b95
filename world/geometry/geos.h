/* Access to GEOS. Geometries may pass between threads; a context may not. */
#ifndef MUSTER_WORLD_GEOS_H
#define MUSTER_WORLD_GEOS_H

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>
#include <stdbool.h>

/* The calling thread's context, released when the thread ends. */
GEOSContextHandle_t muster_geos(void);

/* Why the calling thread's last failed GEOS call failed. */
const char *muster_geos_error(void);
/* Sets that, for a call that succeeded with a wrong result. */
void muster_geos_blame(const char *message);

/* Accepts NULL. */
void muster_geos_destroy(GEOSGeometry *geometry);

/* And not an empty one. */
bool muster_geos_is_polygon(const GEOSGeometry *geometry);

/* A new rectangle, `border` beyond the geometry on all sides. */
GEOSGeometry *muster_geos_frame(const GEOSGeometry *geometry, double border);

#endif
