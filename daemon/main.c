/* musterd, the main container. docs/daemon.md is its manual. */
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "daemon/bus/bus.h"
#include "daemon/descriptors.h"
#include "daemon/kinds/shelf.h"
#include "daemon/log.h"
#include "daemon/monitor/notify.h"
#include "daemon/mtp/gateway.h"
#include "daemon/options.h"
#include "daemon/store/crashes.h"
#include "daemon/store/folder.h"
#include "daemon/trimmer.h"
#include "daemon/window.h"
#include "proto/wire.h"

enum { EXIT_USAGE = 2 };

/* Call before any thread starts, so that all inherit the mask. */
static muster_status catch_signals(int *stop_fd, muster_error *error)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* A recording that outgrows its limit is an error like any other. */
    muster_crashes_start_counting();

    sigset_t stops;
    sigemptyset(&stops);
    sigaddset(&stops, SIGTERM);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &stops, NULL);
    *stop_fd = signalfd(-1, &stops, SFD_CLOEXEC);
    return *stop_fd >= 0 ? MUSTER_OK
                         : muster_fail(error, MUSTER_FAILED, "cannot catch signals: %m");
}

static muster_status find_spool_folder(const char *state, const char **folder, muster_error *error)
{
    if (!state) {
        const char *temporary = getenv("TMPDIR");
        *folder = temporary && *temporary ? temporary : "/tmp";
        return MUSTER_OK;
    }
    *folder = state;
    return muster_state_claim(state, error);
}

/* Leaves `gateway` as it is without --mtp. Close it even if this fails. */
static muster_status open_gateway(const muster_options *options, muster_bus *bus,
                                  muster_gateway **gateway, muster_error *error)
{
    if (!options->mtp)
        return MUSTER_OK;
    muster_gateway_def def = {
        .platform_name = options->platform,
        .address = options->mtp,
        .peers = options->mtp_peers,
        .peer_count = options->mtp_peer_count,
    };
    MUSTER_TRY(muster_gateway_open(&def, gateway, error));
    return muster_bus_admit_gateway(bus, muster_gateway_url(*gateway), options->mtp_commands,
                                    error);
}

static void announce(const muster_bus *bus, const muster_platform *platform)
{
    muster_log("started on %s: version " MUSTER_VERSION ", back end %s, threads %u",
               muster_bus_endpoint(bus, 0), muster_platform_backend(platform),
               muster_platform_threads(platform));
    muster_log_flush();
    printf(MUSTER_READY_PREFIX "%s\n", muster_bus_endpoint(bus, 0));
    fflush(stdout);
}

static void serve_until_stopped(muster_bus *bus, bool has_keys, int stop_fd)
{
    struct signalfd_siginfo caught = {0};
    for (;;) {
        muster_notify_ready();
        muster_bus_serve(bus, stop_fd);
        if (read(stop_fd, &caught, sizeof caught) != sizeof caught || caught.ssi_signo != SIGHUP)
            break;
        muster_notify_reloading();
        if (has_keys)
            muster_bus_reread_keys(bus);
        else
            muster_log("there are no keys to read again; all else takes a restart");
    }
    muster_notify_stopping();
    muster_log("stopping on %s", caught.ssi_signo == SIGINT ? "SIGINT" : "SIGTERM");
}

/* The viewer is a client with no key, so beside keys it needs a socket that only we can reach. */
static muster_status add_viewers_endpoint(muster_options *options, muster_error *error)
{
    if (options->endpoint_count == MUSTER_MAX_LISTENERS)
        return muster_fail(error, MUSTER_INVALID,
                           "with --keys and --http, --listen may be given up to %d times",
                           MUSTER_MAX_LISTENERS - 1);
    uint64_t nonce;
    if (getentropy(&nonce, sizeof nonce) != 0)
        return muster_fail(error, MUSTER_FAILED, "cannot name the viewer's socket: %m");
    char text[MUSTER_ENDPOINT_BYTES];
    snprintf(text, sizeof text, "ipc://@muster-viewer-%016" PRIx64, nonce);
    return muster_endpoint_parse(text, &options->endpoints[options->endpoint_count++], error);
}

static muster_status serve(muster_options *options, const muster_platform *platform,
                           muster_keyring *keyring, int stop_fd, muster_error *error)
{
    if (options->endpoint_count == 0)
        MUSTER_TRY(muster_endpoint_default(&options->endpoints[options->endpoint_count++], error));
    const size_t for_viewer = keyring && options->http ? options->endpoint_count : 0;
    if (for_viewer > 0)
        MUSTER_TRY(add_viewers_endpoint(options, error));
    muster_bus_def def = {
        .platform_name = options->platform,
        .platform = platform,
        .endpoints = options->endpoints,
        .endpoint_count = options->endpoint_count,
        .keyring = keyring,
        .state_folder = options->state,
    };
    MUSTER_TRY(find_spool_folder(options->state, &def.spool_folder, error));
    muster_bus *bus;
    MUSTER_TRY(muster_bus_open(&def, &bus, error));

    muster_gateway *gateway = NULL;
    muster_status status = open_gateway(options, bus, &gateway, error);
    muster_window window = {0};
    if (status == MUSTER_OK && options->http)
        status = muster_window_open(&window, options, platform,
                                    muster_bus_endpoint(bus, for_viewer), def.spool_folder, error);
    if (status == MUSTER_OK) {
        muster_bus_admit_probe(bus, window.patient.probe);
        muster_trimmer_start();
        announce(bus, platform);
        serve_until_stopped(bus, keyring != NULL, stop_fd);
    }
    muster_gateway_close(gateway);
    muster_window_shut(&window);
    if (!muster_bus_close(bus)) {
        muster_log_flush();
        _exit(EXIT_SUCCESS);
    }
    muster_window_release(&window);
    return status;
}

static muster_status run(muster_options options, muster_error *error)
{
    int stop_fd;
    MUSTER_TRY(catch_signals(&stop_fd, error));
    muster_descriptors_claim();
    muster_shelf *shelf;
    MUSTER_TRY(muster_shelf_open(options.kinds, &shelf, error));
    muster_platform_def def = {options.backend, options.threads, muster_shelf_kinds(shelf)};
    muster_platform *platform;
    muster_status status = muster_platform_open(&def, &platform, error);
    if (status == MUSTER_OK) {
        muster_keyring *keyring = NULL;
        if (options.keys)
            status = muster_keyring_open(options.keys, &keyring, error);
        if (status == MUSTER_OK)
            status = serve(&options, platform, keyring, stop_fd, error);
        muster_keyring_close(keyring);
        muster_platform_close(platform);
    }
    muster_shelf_close(shelf);
    return status;
}

int main(int argc, char **argv)
{
    muster_error error;
    muster_options options;
    muster_status status = muster_options_parse(argc, argv, &options, &error);
    if (status == MUSTER_OK && options.help)
        muster_options_print_help(stdout);
    else if (status == MUSTER_OK && options.version)
        puts("musterd " MUSTER_VERSION);
    else if (status == MUSTER_OK)
        status = run(options, &error);
    muster_options_release(&options);
    if (status != MUSTER_OK)
        muster_log_error("%s", error.message);
    muster_log_flush();
    return status == MUSTER_OK        ? EXIT_SUCCESS
           : status == MUSTER_INVALID ? EXIT_USAGE
                                      : EXIT_FAILURE;
}
