/* A few connections to the daemon, which requests take in turn: so a long search for a path holds
 * up no frame. For any thread. */
#ifndef MUSTER_VIEWER_LINES_H
#define MUSTER_VIEWER_LINES_H

#include <muster/muster.h>

#include "viewer/contact.h"

typedef struct viewer_lines viewer_lines;

/* Connects to nothing yet, since musterd opens its viewer before it serves. */
muster_status lines_create(viewer_contact contact, viewer_lines **lines, muster_error *error);
/* Ends all calls, present and future. These two take NULL too. */
void lines_interrupt(viewer_lines *lines);
void lines_destroy(viewer_lines *lines);

/* Waits for one that is free. */
muster_status lines_take(viewer_lines *lines, muster_client **client, muster_error *error);
/* After MUSTER_UNAVAILABLE, the next to take it connects anew. */
void lines_give_back(viewer_lines *lines, muster_client *client, muster_status outcome);

#endif
