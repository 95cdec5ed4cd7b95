#include "daemon/window.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "daemon/log.h"
#include "daemon/token_file.h"

/* Standard error is a log, which others may read; the file is its owner's alone. */
static muster_status write_url(muster_window *window, const char *folder, muster_error *error)
{
    char path[sizeof window->url_file];
    snprintf(path, sizeof path, "%s/viewer-%u.url", folder, viewer_port(window->server));
    unlink(path); /* Of a daemon that was killed. */
    const int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file >= 0)
        snprintf(window->url_file, sizeof window->url_file, "%s", path);
    muster_status status = MUSTER_OK;
    if (file < 0 || dprintf(file, "%s\n", viewer_url_with_token(window->server)) < 0)
        status = muster_fail(error, MUSTER_FAILED,
                             "cannot write the viewer's token to '%s': %m; give --state a folder "
                             "that can be written to",
                             path);
    if (file >= 0)
        close(file);
    return status;
}

static bool report(void *patient, FILE *out)
{
    return muster_health_report(patient, out);
}

static void measure(void *patient, FILE *out)
{
    muster_health_measure(patient, out);
}

muster_status muster_window_open(muster_window *window, const muster_options *options,
                                 const muster_platform *platform, const char *endpoint,
                                 const char *spool_folder, muster_error *error)
{
    window->patient.platform = platform;
    MUSTER_TRY(muster_probe_create(&window->patient.probe, error));
    if (options->http_token)
        MUSTER_TRY(muster_token_file_open(options->http_token, &window->token, error));
    window->endpoint = muster_copy_text(endpoint);
    const viewer_def def = {.address = options->http,
                            .token = options->http_token ? &window->token : NULL,
                            .monitor = {&window->patient, report, measure},
                            .contact = {.endpoint = window->endpoint},
                            .hides_mail = options->keys};
    MUSTER_TRY(viewer_open(&def, &window->server, error));
    if (options->http_token) {
        muster_log("the viewer is at %s; it needs the token in %s", viewer_url(window->server),
                   options->http_token);
        return MUSTER_OK;
    }
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    const bool in_runtime = !options->state && runtime && *runtime == '/';
    MUSTER_TRY(write_url(window, in_runtime ? runtime : spool_folder, error));
    muster_log("the viewer is at %s; to command worlds, open the address in %s",
               viewer_url(window->server), window->url_file);
    return MUSTER_OK;
}

void muster_window_shut(muster_window *window)
{
    if (window->patient.probe)
        muster_probe_end(window->patient.probe);
    if (*window->url_file)
        unlink(window->url_file);
}

void muster_window_release(muster_window *window)
{
    viewer_close(window->server);
    muster_probe_destroy(window->patient.probe);
    free(window->endpoint);
}
