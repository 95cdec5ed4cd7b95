#include "daemon/options.h"

#include <string.h>

#include "base/memory.h"
#include "base/pool.h"
#include "base/suggest.h"
#include "daemon/names.h"

static const char help[] =
    "Usage: musterd [OPTION]...\n"
    "Hold crowd simulations as FIPA agents, for the muster command and other clients.\n"
    "\n"
    "  --listen ENDPOINT  ipc://PATH or tcp://ADDRESS:PORT, where * is any free port;\n"
    "                     may be repeated (default: muster/bus in $XDG_RUNTIME_DIR or /run)\n"
    "  --keys DIR         the daemon's key, and those that it lets in over tcp; needed\n"
    "                     for any address but loopback, and read again on SIGHUP\n"
    "  --platform NAME    what follows the @ in agents' names (default: muster)\n"
    "  --state DIR        where recordings are kept (default: $TMPDIR or /tmp)\n"
    "  --http HOST:PORT   serve the viewer, on a loopback address (default: off)\n"
    "  --mtp HOST:PORT    take mail from other FIPA platforms over HTTP (default: off)\n"
    "  --mtp-peer URL     an address that mail may be sent to; may be repeated\n"
    "  --mtp-commands     let other platforms' agents command worlds and batched agents\n"
    "  --kinds DIR        load the kinds that `muster kind build` has put there\n"
    "  --backend B        auto, cpu or cuda (default: auto)\n"
    "  --threads N        threads that step a world (default: one per processor)\n"
    "  --help             print this and exit\n"
    "  --version          print the version and exit\n"
    "\n"
    "Prints one line when it is ready, and runs until SIGTERM or SIGINT.\n";

typedef enum {
    LISTEN,
    PLATFORM,
    STATE,
    HTTP,
    MTP,
    MTP_PEER,
    MTP_COMMANDS,
    KEYS,
    KINDS,
    BACKEND,
    THREADS,
    HELP,
    VERSION
} flag;

/* Not getopt_long, which takes abbreviations: each would break when a flag is added. */
static const char *const flags[] = {
    [LISTEN] = "--listen", [PLATFORM] = "--platform", [STATE] = "--state",
    [MTP] = "--mtp",       [MTP_PEER] = "--mtp-peer", [MTP_COMMANDS] = "--mtp-commands",
    [KINDS] = "--kinds",   [BACKEND] = "--backend",   [THREADS] = "--threads",
    [HELP] = "--help",     [VERSION] = "--version",   [HTTP] = "--http",
    [KEYS] = "--keys",
};

static muster_status find_flag(const char *word, flag *found, muster_error *error)
{
    size_t size = strcspn(word, "=");
    muster_suggestion suggestion = {.typed = word};
    for (size_t i = 0; i < MUSTER_COUNT_OF(flags); i++) {
        if (strlen(flags[i]) == size && strncmp(word, flags[i], size) == 0) {
            *found = (flag)i;
            return MUSTER_OK;
        }
        muster_suggestion_offer(&suggestion, flags[i]);
    }
    return muster_fail(error, MUSTER_INVALID,
                       "unknown option '%s'; the nearest is %s, and --help lists all", word,
                       suggestion.nearest);
}

static muster_status parse_threads(const char *value, uint32_t *threads, muster_error *error)
{
    char *end;
    long number = strtol(value, &end, 10);
    if (*end || number < 1 || number > MUSTER_MAX_THREADS)
        return muster_fail(error, MUSTER_INVALID,
                           "--threads needs a whole number from 1 to %d, not '%s'",
                           MUSTER_MAX_THREADS, value);
    *threads = (uint32_t)number;
    return MUSTER_OK;
}

static muster_status set(muster_options *options, flag which, const char *value,
                         muster_error *error)
{
    if (!value || !*value)
        return muster_fail(error, MUSTER_INVALID, "%s needs a value; see --help", flags[which]);
    switch (which) {
    case LISTEN:
        if (options->endpoint_count == MUSTER_MAX_LISTENERS)
            return muster_fail(error, MUSTER_INVALID, "--listen may be given up to %d times",
                               MUSTER_MAX_LISTENERS);
        return muster_endpoint_parse(value, &options->endpoints[options->endpoint_count++], error);
    case PLATFORM:
        options->platform = value;
        return muster_check_platform_name(value, error);
    case STATE:
        options->state = value;
        return MUSTER_OK;
    case HTTP:
        options->http = value;
        return MUSTER_OK;
    case MTP:
        options->mtp = value;
        return MUSTER_OK;
    case MTP_PEER:
        if (options->mtp_peer_count == MUSTER_MAX_MTP_PEERS)
            return muster_fail(error, MUSTER_INVALID, "--mtp-peer may be given up to %d times",
                               MUSTER_MAX_MTP_PEERS);
        options->mtp_peers[options->mtp_peer_count++] = value;
        return MUSTER_OK;
    case KEYS:
        options->keys = value;
        return MUSTER_OK;
    case KINDS:
        options->kinds = value;
        return MUSTER_OK;
    case BACKEND:
        options->backend = value;
        return MUSTER_OK;
    default:
        return parse_threads(value, &options->threads, error);
    }
}

muster_status muster_options_parse(int argc, char **argv, muster_options *options,
                                   muster_error *error)
{
    *options = (muster_options){.platform = "muster", .backend = "auto"};
    for (int i = 1; i < argc; i++) {
        flag which;
        MUSTER_TRY(find_flag(argv[i], &which, error));
        if (which == HELP || which == VERSION) {
            options->print = which == HELP ? help : "musterd " MUSTER_VERSION "\n";
            return MUSTER_OK;
        }
        const char *equals = strchr(argv[i], '=');
        if (which == MTP_COMMANDS) {
            if (equals)
                return muster_fail(error, MUSTER_INVALID, "--mtp-commands takes no value");
            options->mtp_commands = true;
            continue;
        }
        bool follows = !equals && i + 1 < argc && strncmp(argv[i + 1], "--", 2) != 0;
        const char *attached = equals ? equals + 1 : NULL;
        MUSTER_TRY(set(options, which, follows ? argv[++i] : attached, error));
    }
    if (!options->mtp && (options->mtp_peer_count > 0 || options->mtp_commands))
        return muster_fail(error, MUSTER_INVALID,
                           "--mtp-peer and --mtp-commands need --mtp HOST:PORT");
    return MUSTER_OK;
}
