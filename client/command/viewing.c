#include "client/command/viewing.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "client/command/output.h"
#include "client/command/progress.h"
#include "client/command/signals.h"
#include "viewer/replay/replay.h"

#define ANY_LOOPBACK_PORT "127.0.0.1:*"

static const double PATIENCE_S = 20;

/* NULL if there is none to be had. */
static const char *choose_browser(void)
{
    const char *chosen = getenv("BROWSER"), *x11 = getenv("DISPLAY"),
               *wayland = getenv("WAYLAND_DISPLAY");
    if (chosen && *chosen)
        return chosen;
    return (x11 && *x11) || (wayland && *wayland) ? "xdg-open" : NULL;
}

/* In a session of its own, so that Ctrl-C spares it. If it fails, the URL has been printed. */
static void open_browser(const char *url)
{
    const char *program = choose_browser();
    if (!program)
        return;
    const pid_t child = fork();
    if (child > 0)
        waitpid(child, NULL, 0);
    if (child != 0)
        return;
    const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        dup2(nowhere, stream);
    if (setsid() >= 0 && fork() == 0)
        execlp(program, program, url, (char *)NULL);
    _exit(EXIT_SUCCESS);
}

static void announce(const char *url)
{
    output_text(stderr, "muster: the viewer is at %s\n", url);
    open_browser(url);
}

static viewer_contact contact_of(const invocation *call)
{
    const char *named = call->given.options[OPTION_CONNECT];
    return (viewer_contact){named ? named : call->daemon.side_door, call->given.options[OPTION_KEY],
                            call->given.options[OPTION_SERVER_KEY]};
}

muster_status viewing_begin(viewing *view, invocation *call, const char *world, muster_error *error)
{
    const char *const *options = call->given.options;
    const viewer_def def = {.address = ANY_LOOPBACK_PORT,
                            .contact = contact_of(call),
                            .hides_mail = options[OPTION_KEY],
                            .world = world,
                            .until_s = options[OPTION_UNTIL] ? &call->given.until_s : NULL};
    MUSTER_TRY(viewer_open(&def, &view->server, error));
    announce(viewer_url_with_token(view->server));
    progress_show(-1, "Waiting for the page to open...");
    const double deadline_s = muster_clock_s() + PATIENCE_S;
    while (!viewer_has_shown_a_frame(view->server) && muster_clock_s() < deadline_s &&
           signals_nap())
        continue;
    progress_clear();
    return MUSTER_OK;
}

void viewing_linger(viewing *view, invocation *call, const char *title, const char *folder)
{
    if (signals_received())
        return;
    muster_error why;
    if (!call->given.options[OPTION_NO_RECORD]) {
        if (replay_open(folder, title, contact_of(call), &view->replay, &why) == MUSTER_OK)
            viewer_offer_replay(view->server, view->replay);
        else
            output_text(stderr, "muster: %s\n", why.message);
    }
    fflush(stdout);
    call->ends_by_signal = true;
    /* Without a terminal, nobody may be there to press it. */
    const bool attended = isatty(STDIN_FILENO);
    output_text(stderr, "muster: the run is over; the viewer stays until Ctrl-C%s\n",
                attended ? "" : ", or until nobody looks");
    while ((attended || muster_clock_s() < viewer_last_visit_s(view->server) + PATIENCE_S) &&
           signals_nap())
        continue;
}

void viewing_end(viewing *view)
{
    viewer_close(view->server);
    replay_close(view->replay);
}

muster_status command_view(invocation *call, muster_error *error)
{
    const char *folder = call->given.operands[0];
    char *whole = realpath(folder, NULL);
    const viewer_def def = {
        .address = ANY_LOOPBACK_PORT, .contact = contact_of(call), .replay_only = true};
    viewing view = {0};
    muster_status status =
        replay_open(folder, whole ? basename(whole) : folder, def.contact, &view.replay, error);
    free(whole);
    if (status == MUSTER_OK)
        status = viewer_open(&def, &view.server, error);
    if (status == MUSTER_OK) {
        viewer_offer_replay(view.server, view.replay);
        call->ends_by_signal = true;
        announce(viewer_url(view.server));
        output_text(stderr, "muster: press Ctrl-C to end\n");
        while (signals_nap())
            continue;
    }
    viewing_end(&view);
    return status;
}
