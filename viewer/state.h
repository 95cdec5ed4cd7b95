/* Inside the viewer. For the files of this folder alone. */
#ifndef MUSTER_VIEWER_STATE_H
#define MUSTER_VIEWER_STATE_H

#include <pthread.h>

#include "base/doorway.h"
#include "viewer/eavesdropper.h"
#include "viewer/guard.h"
#include "viewer/lines.h"
#include "viewer/viewer.h"

struct viewer {
    viewer_def def;
    muster_doorway doorway;
    viewer_token token;
    char *url_with_token;
    struct MHD_Daemon *server;
    viewer_lines *lines;
    eavesdropper *listener;
    _Atomic bool has_shown_a_frame;
    _Atomic double last_visit_s;

    pthread_rwlock_t commanding; /* Commands share it. */
    _Atomic bool takes_commands;

    pthread_mutex_t replaying, standing_in;
    _Atomic(const viewer_replay *) replay;
};

#endif
