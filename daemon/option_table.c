#include "daemon/option_table.h"

#include <string.h>

#include "base/pool.h"
#include "daemon/names.h"

#define AT(type, member) MUSTER_OPTION_##type, offsetof(muster_options, member)

const muster_option muster_option_table[] = {
    {"--config", NULL, AT(PATH, config), "FILE",
     "read these options, and limits, from a YAML file; flags override it", NULL},
    {"--listen", "listen", AT(ENDPOINTS, endpoint_count), "ENDPOINT",
     "ipc://PATH or tcp://ADDRESS:PORT, where * is any free port;\n"
     "may be repeated (default: muster/bus in $XDG_RUNTIME_DIR or /run)",
     NULL},
    {"--keys", "keys", AT(PATH, keys), "DIR",
     "the daemon's key, and those that it lets in over tcp; needed\n"
     "for any address but loopback, and read again on SIGHUP",
     NULL},
    {"--platform", "platform", AT(TEXT, platform), "NAME",
     "what follows the @ in agents' names (default: muster)", muster_check_platform_name},
    {"--state", "state", AT(PATH, state), "DIR", "where worlds and DF entries outlast the daemon",
     NULL},
    {"--http", "http", AT(TEXT, http), "HOST:PORT",
     "serve the viewer, /healthz and /metrics (default: off)", NULL},
    {"--http-token", "http_token", AT(PATH, http_token), "FILE",
     "HTTP needs the token in FILE (made if missing), and may leave loopback", NULL},
    {"--mtp", "mtp", AT(TEXT, mtp), "HOST:PORT",
     "take mail from other FIPA platforms over HTTP, on a loopback\n"
     "address (default: off)",
     NULL},
    {"--mtp-peer", "mtp_peer", AT(PEERS, mtp_peer_count), "URL",
     "an address that mail may be sent to; may be repeated", NULL},
    {"--mtp-commands", "mtp_commands", AT(SWITCH, mtp_commands), "",
     "let other platforms' agents command worlds and batched agents", NULL},
    {"--kinds", "kinds", AT(PATH, kinds), "DIR",
     "load the kinds that `muster kind build` has put there", NULL},
    {"--backend", "backend", AT(TEXT, backend), "B", "auto, cpu or cuda (default: auto)", NULL},
    {"--threads", "threads", AT(THREADS, threads), "N",
     "threads that step a world (default: one per processor)", NULL},
    {"--help", NULL, AT(SWITCH, help), "", "print this and exit", NULL},
    {"--version", NULL, AT(SWITCH, version), "", "print the version and exit", NULL},
    {0},
};

static void *place_of(muster_options *options, const muster_option *option)
{
    return (char *)options + option->place;
}

bool muster_option_is_list(const muster_option *option)
{
    return option->type == MUSTER_OPTION_ENDPOINTS || option->type == MUSTER_OPTION_PEERS;
}

void muster_option_clear_list(muster_options *options, const muster_option *option)
{
    *(size_t *)place_of(options, option) = 0;
}

void muster_option_switch(muster_options *options, const muster_option *option, bool on)
{
    *(bool *)place_of(options, option) = on;
}

/* A copy that the options own, with `folder` put in before a relative path. */
static const char *keep(muster_options *options, const muster_option *option, const char *folder,
                        const char *value)
{
    static const char ipc[] = "ipc://";
    const bool is_ipc =
        option->type == MUSTER_OPTION_ENDPOINTS && strncmp(value, ipc, strlen(ipc)) == 0;
    const char *path = is_ipc ? muster_ipc_path(value) : value;
    const bool is_relative =
        is_ipc ? !strchr("/@*", *path) : option->type == MUSTER_OPTION_PATH && *path != '/';
    char *text = MUSTER_NEW(char, strlen(folder) + strlen(value) + 1);
    stpcpy(stpcpy(stpcpy(text, is_ipc ? ipc : ""), is_relative ? folder : ""), path);
    MUSTER_PUSH(options->texts, text);
    return text;
}

static muster_status parse_threads(const char *name, const char *value, uint32_t *threads,
                                   muster_error *error)
{
    char *end;
    long number = strtol(value, &end, 10);
    if (*end || number < 1 || number > MUSTER_MAX_THREADS)
        return muster_fail(error, MUSTER_INVALID, "%s needs a whole number from 1 to %d, not '%s'",
                           name, MUSTER_MAX_THREADS, value);
    *threads = (uint32_t)number;
    return MUSTER_OK;
}

static muster_status check_room(const char *name, size_t count, size_t most, muster_error *error)
{
    if (count == most)
        return muster_fail(error, MUSTER_INVALID, "%s may be given up to %zu times", name, most);
    return MUSTER_OK;
}

muster_status muster_option_set(muster_options *options, const muster_option *option,
                                const char *name, const char *folder, const char *value,
                                muster_error *error)
{
    if (option->check)
        MUSTER_TRY(option->check(value, error));
    value = keep(options, option, folder, value);
    switch (option->type) {
    case MUSTER_OPTION_THREADS:
        return parse_threads(name, value, place_of(options, option), error);
    case MUSTER_OPTION_ENDPOINTS:
        MUSTER_TRY(check_room(name, options->endpoint_count, MUSTER_MAX_LISTENERS, error));
        return muster_endpoint_parse(value, &options->endpoints[options->endpoint_count++], error);
    case MUSTER_OPTION_PEERS:
        MUSTER_TRY(check_room(name, options->mtp_peer_count, MUSTER_MAX_MTP_PEERS, error));
        options->mtp_peers[options->mtp_peer_count++] = value;
        return MUSTER_OK;
    default:
        *(const char **)place_of(options, option) = value;
        return MUSTER_OK;
    }
}
