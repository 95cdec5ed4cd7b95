#include "world/geometry/geos.h"

#include <pthread.h>
#include <stdio.h>

#include "world/geometry/point.h"

static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static pthread_key_t key;
static _Thread_local char last_error[256];

static void finish(void *context)
{
    GEOS_finish_r(context);
}

static void create_key(void)
{
    pthread_key_create(&key, finish);
}

void muster_geos_blame(const char *message)
{
    snprintf(last_error, sizeof last_error, "%s", message);
}

static void keep_error(const char *message, void *unused)
{
    (void)unused;
    muster_geos_blame(message);
}

GEOSContextHandle_t muster_geos(void)
{
    pthread_once(&key_once, create_key);
    GEOSContextHandle_t context = pthread_getspecific(key);
    if (!context) {
        context = GEOS_init_r();
        GEOSContext_setErrorMessageHandler_r(context, keep_error, NULL);
        pthread_setspecific(key, context);
    }
    return context;
}

const char *muster_geos_error(void)
{
    return last_error;
}

void muster_geos_destroy(GEOSGeometry *geometry)
{
    if (geometry)
        GEOSGeom_destroy_r(muster_geos(), geometry);
}

bool muster_geos_is_polygon(const GEOSGeometry *geometry)
{
    return GEOSGeomTypeId_r(muster_geos(), geometry) == GEOS_POLYGON &&
           !GEOSisEmpty_r(muster_geos(), geometry);
}

GEOSGeometry *muster_geos_frame(const GEOSGeometry *geometry, double border)
{
    muster_point low = {0}, high = {0};
    GEOSGeom_getExtent_r(muster_geos(), geometry, &low.x, &low.y, &high.x, &high.y);
    return GEOSGeom_createRectangle_r(muster_geos(), low.x - border, low.y - border,
                                      high.x + border, high.y + border);
}
