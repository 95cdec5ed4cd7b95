/* The viewer's HTTP server. It runs on threads of its own, and reaches the daemon as any client
 * does. The page pulls all that it shows, so nothing is made, or kept, for a browser that has
 * stopped asking. */
#ifndef MUSTER_VIEWER_H
#define MUSTER_VIEWER_H

#include <stdbool.h>
#include <stdio.h>

#include "proto/wire.h"
#include "viewer/contact.h"
#include "viewer/guard.h"

typedef struct viewer viewer;

/* What /healthz and /metrics say. Both may be called on several threads at once. */
typedef struct {
    void *context;
    bool (*report)(void *context, FILE *out); /* Returns whether all is well. */
    void (*measure)(void *context, FILE *out);
} viewer_monitor;

/* The viewer copies none of this. */
typedef struct {
    const char *address; /* HOST:PORT. */
    /* If set, nothing is shown without it, and so the address need not be on loopback. */
    const viewer_token *token;
    viewer_monitor monitor; /* Zeroed for none. */
    viewer_contact contact;
    bool replay_only;      /* The daemon only helps the replay, and is not shown. */
    bool hides_mail;       /* From a page without the token. */
    const char *world;     /* If set, the page opens with it, and the token commands no other. */
    const double *until_s; /* If set, where the runs that the page begins end. */
} viewer_def;

muster_status viewer_open(const viewer_def *def, viewer **opened, muster_error *error);
/* Takes NULL too. */
void viewer_close(viewer *self);

unsigned viewer_port(const viewer *self);
const char *viewer_url(const viewer *self);
/* Whoever has this may command worlds. Keep it out of logs. */
const char *viewer_url_with_token(const viewer *self);

bool viewer_has_shown_a_frame(const viewer *self);
/* When a page last asked for anything, by muster_clock_s; -INFINITY if none has. */
double viewer_last_visit_s(const viewer *self);

/* Returns once no command is under way. From then on the token grants nothing. */
void viewer_end_commands(viewer *self);

/* A finished run, which answers as its world would have at `time_s`. Calls of each
 * function come one at a time. */
typedef struct {
    const char *title;
    void *context;
    muster_status (*look)(void *context, const Muster__Look *look, double time_s,
                          muster_arena *arena, Muster__Sight *sight, muster_error *error);
    /* Names a world that has the plan as it then was. That is asked for the field, and for paths.
     */
    muster_status (*stand_in)(void *context, double time_s, const char **world,
                              muster_error *error);
} viewer_replay;

/* At most once. The replay must outlast the viewer. */
void viewer_offer_replay(viewer *self, const viewer_replay *replay);

#endif
