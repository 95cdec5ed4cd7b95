/* A world with a recording's plan, which finds the paths and the route field that a recording
 * lacks. It is set up when first needed, and ends with its connection. */
#ifndef MUSTER_VIEWER_STAND_IN_H
#define MUSTER_VIEWER_STAND_IN_H

#include "viewer/contact.h"
#include "viewer/replay/reel.h"
#include "viewer/replay/tables.h"

/* Fill in the first part, and zero the rest. */
typedef struct {
    viewer_contact contact;
    const run_tables *tables;
    reel_spot
        start; /* A world has a field only for someone who follows it; here is room for one. */
    double radius;

    muster_client *client;
    const muster_world_info *world;
    bool *is_on; /* By site and then by zone, as the world has them. */
} stand_in;

/* Closes what was closed at that time, and makes active what was. */
muster_status stand_in_at(stand_in *self, double time_s, const char **world, muster_error *error);
void stand_in_release(stand_in *self);

#endif
