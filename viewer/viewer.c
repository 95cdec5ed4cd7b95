#include "viewer/viewer.h"

#include <math.h>
#include <signal.h>

#include "base/memory.h"
#include "viewer/http.h"
#include "viewer/state.h"

/* A connection holds one answer at a time, so these also bound the memory. */
enum { MOST_CONNECTIONS = 48, IDLE_S = 15, HEADER_BYTES = 32 << 10 };

static muster_status start_server(viewer *self, muster_error *error)
{
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, self->doorway.fd, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, IDLE_S, NULL},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, HEADER_BYTES, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    sigset_t all, before; /* Signals are for the program's own threads. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    self->server = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL,
        http_answer, self, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return self->server ? MUSTER_OK
                        : muster_fail(error, MUSTER_FAILED, "cannot start the viewer's server");
}

static muster_status furnish(viewer *self, muster_error *error)
{
    if (self->def.token)
        self->token = *self->def.token;
    else
        MUSTER_TRY(guard_make_token(&self->token, error));
    MUSTER_TRY(lines_create(self->def.contact, &self->lines, error));
    MUSTER_TRY(eavesdropper_create(self->def.contact, &self->listener, error));
    const muster_doorway_def door = {
        .address = self->def.address,
        .flag = "--http",
        .path = "/",
        .mend = self->def.token ? NULL : "use 127.0.0.1, or give musterd --http-token FILE",
        .in_numbers = !self->def.token,
    };
    MUSTER_TRY(muster_doorway_open(&door, &self->doorway, error));
    /* A browser sends no fragment to any server, and so to no log. */
    const size_t size = sizeof self->doorway.url + sizeof "#token=" + sizeof self->token.text;
    self->url_with_token = MUSTER_NEW(char, size);
    snprintf(self->url_with_token, size, "%s#token=%s", self->doorway.url, self->token.text);
    return start_server(self, error);
}

muster_status viewer_open(const viewer_def *def, viewer **opened, muster_error *error)
{
    viewer *self = MUSTER_NEW(viewer, 1);
    self->def = *def;
    self->last_visit_s = -INFINITY;
    self->takes_commands = !def->replay_only;
    pthread_rwlock_init(&self->commanding, NULL);
    pthread_mutex_init(&self->replaying, NULL);
    pthread_mutex_init(&self->standing_in, NULL);
    const muster_status status = furnish(self, error);
    if (status != MUSTER_OK)
        viewer_close(self);
    *opened = status == MUSTER_OK ? self : NULL;
    return status;
}

void viewer_close(viewer *self)
{
    if (!self)
        return;
    lines_interrupt(self->lines);
    eavesdropper_interrupt(self->listener);
    if (self->server)
        MHD_stop_daemon(self->server);
    eavesdropper_destroy(self->listener);
    lines_destroy(self->lines);
    pthread_mutex_destroy(&self->replaying);
    pthread_mutex_destroy(&self->standing_in);
    pthread_rwlock_destroy(&self->commanding);
    free(self->url_with_token);
    free(self);
}

unsigned viewer_port(const viewer *self)
{
    return self->doorway.port;
}

const char *viewer_url(const viewer *self)
{
    return self->doorway.url;
}

const char *viewer_url_with_token(const viewer *self)
{
    return self->url_with_token;
}

bool viewer_has_shown_a_frame(const viewer *self)
{
    return self->has_shown_a_frame;
}

double viewer_last_visit_s(const viewer *self)
{
    return self->last_visit_s;
}

void viewer_end_commands(viewer *self)
{
    self->takes_commands = false;
    pthread_rwlock_wrlock(&self->commanding);
    pthread_rwlock_unlock(&self->commanding);
}

void viewer_offer_replay(viewer *self, const viewer_replay *replay)
{
    self->replay = replay;
}
