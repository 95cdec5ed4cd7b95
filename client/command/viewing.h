/* The viewer within the command: for `run --view`, and for `view`. */
#ifndef MUSTER_COMMAND_VIEWING_H
#define MUSTER_COMMAND_VIEWING_H

#include "client/command/commands.h"
#include "viewer/viewer.h"

/* Closed when zeroed. */
typedef struct {
    viewer *server;
    viewer_replay *replay;
} viewing;

/* Shows the world, and returns once somebody is looking, or seems not to be coming. */
muster_status viewing_begin(viewing *view, invocation *call, const char *world,
                            muster_error *error);

/* For a run whose results are in `folder`: adds their replay, and serves until the user is done. */
void viewing_linger(viewing *view, invocation *call, const char *title, const char *folder);

void viewing_end(viewing *view);

#endif
