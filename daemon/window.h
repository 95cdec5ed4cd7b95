/* musterd --http: the viewer, /healthz and /metrics, and the file that has their token. */
#ifndef MUSTER_DAEMON_WINDOW_H
#define MUSTER_DAEMON_WINDOW_H

#include <limits.h>

#include "daemon/monitor/health.h"
#include "daemon/options.h"
#include "viewer/viewer.h"

/* Closed when zeroed. */
typedef struct {
    viewer *server;
    viewer_token token;
    muster_patient patient; /* Give its probe to the bus. */
    char *endpoint;         /* A copy, since the bus closes first. */
    char url_file[PATH_MAX];
} muster_window;

/* Shut and release it even if this fails. */
muster_status muster_window_open(muster_window *window, const muster_options *options,
                                 const muster_platform *platform, const char *endpoint,
                                 const char *spool_folder, muster_error *error);

/* Call before the bus closes: removes the file. */
void muster_window_shut(muster_window *window);
/* Call after it has, since the viewer's clients would wait for a bus that no longer serves. */
void muster_window_release(muster_window *window);

#endif
