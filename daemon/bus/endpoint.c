#include "daemon/bus/endpoint.h"

#include <arpa/inet.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/text/utf8.h"

#define IPC "ipc://"
#define TCP "tcp://"
#define STREAM_SUFFIX ".stream"
#define EXAMPLES "ipc:///tmp/muster-bus or tcp://127.0.0.1:7700"

enum { HOST_BYTES = 64 }; /* More than any address takes, so one that is cut is none. */

const char *muster_ipc_path(const char *address)
{
    return address + strlen(IPC);
}

static muster_status parse_ipc(const char *path, muster_endpoint *endpoint, muster_error *error)
{
    bool abstract = path[0] == '@';
    if (!path[abstract] || path[0] == '*')
        return muster_fail(error, MUSTER_INVALID, "it needs a path, as in " EXAMPLES);

    char folder[PATH_MAX] = "";
    bool relative = !abstract && path[0] != '/';
    if (relative && !getcwd(folder, sizeof folder))
        return muster_fail(error, MUSTER_INVALID, "the working folder: %m; give a whole path");

    size_t size = strlen(folder) + relative + strlen(path);
    size_t most = sizeof((struct sockaddr_un){0}).sun_path - sizeof STREAM_SUFFIX;
    if (size > most)
        return muster_fail(
            error, MUSTER_INVALID,
            "its whole path has %zu bytes, and %zu is the most; choose a shorter one", size, most);

    endpoint->transport = abstract ? MUSTER_IPC_ABSTRACT : MUSTER_IPC_FILE;
    stpcpy(stpcpy(stpcpy(stpcpy(endpoint->bus, IPC), folder), relative ? "/" : ""), path);
    stpcpy(stpcpy(endpoint->stream, endpoint->bus), STREAM_SUFFIX);
    if (!muster_utf8_valid(endpoint->bus) || strchr(endpoint->bus, '\n'))
        return muster_fail(error, MUSTER_INVALID, "its path must be one line of UTF-8 text");
    return MUSTER_OK;
}

/* Only numbers are taken, since a name could resolve to anything. */
static bool read_host(char *host, muster_endpoint *endpoint)
{
    if (strcmp(host, "localhost") == 0)
        memcpy(host, "127.0.0.1", sizeof "127.0.0.1");
    if (strcmp(host, "*") == 0)
        memcpy(host, "0.0.0.0", sizeof "0.0.0.0");
    struct in_addr four;
    if (inet_pton(AF_INET, host, &four) == 1) {
        endpoint->transport = MUSTER_TCP_IPV4;
        endpoint->is_remote = ntohl(four.s_addr) >> 24 != 127;
        return true;
    }
    const size_t size = strlen(host);
    if (host[0] != '[' || host[size - 1] != ']')
        return false;
    char bare[HOST_BYTES];
    snprintf(bare, sizeof bare, "%.*s", (int)size - 2, host + 1);
    struct in6_addr six;
    if (inet_pton(AF_INET6, bare, &six) != 1)
        return false;
    endpoint->transport = MUSTER_TCP_IPV6;
    endpoint->is_remote = !IN6_IS_ADDR_LOOPBACK(&six);
    return true;
}

static void write_tcp(char address[MUSTER_ENDPOINT_BYTES], const char *host, unsigned long port)
{
    if (port == 0)
        snprintf(address, MUSTER_ENDPOINT_BYTES, TCP "%s:*", host);
    else
        snprintf(address, MUSTER_ENDPOINT_BYTES, TCP "%s:%lu", host, port);
}

static muster_status parse_tcp(const char *address, muster_endpoint *endpoint, muster_error *error)
{
    const char *colon = strrchr(address, ':');
    const char *port = colon ? colon + 1 : "";
    char *end;
    unsigned long number = strtoul(port, &end, 10);
    if (strcmp(port, "*") != 0 && (*port < '0' || *port > '9' || *end || number > UINT16_MAX))
        return muster_fail(error, MUSTER_INVALID,
                           "it must end in a port up to 65535, or in ':*' for any free one");

    char host[HOST_BYTES];
    snprintf(host, sizeof host, "%.*s", (int)(colon - address), address);
    if (!read_host(host, endpoint))
        return muster_fail(error, MUSTER_INVALID,
                           "its host must be an address in numbers, localhost, or * for all");

    /* A firewall has to know the stream's port beforehand. */
    const unsigned long stream = endpoint->is_remote && number > 0 ? number + 1 : 0;
    if (stream > UINT16_MAX)
        return muster_fail(error, MUSTER_INVALID, "the stream takes the next port; choose a lower");
    write_tcp(endpoint->bus, host, number);
    write_tcp(endpoint->stream, host, stream);
    return MUSTER_OK;
}

muster_status muster_endpoint_parse(const char *text, muster_endpoint *endpoint,
                                    muster_error *error)
{
    *endpoint = (muster_endpoint){0};
    muster_status status;
    if (strncmp(text, IPC, strlen(IPC)) == 0)
        status = parse_ipc(muster_ipc_path(text), endpoint, error);
    else if (strncmp(text, TCP, strlen(TCP)) == 0)
        status = parse_tcp(text + strlen(TCP), endpoint, error);
    else
        status = muster_fail(error, MUSTER_INVALID, "it must be ipc or tcp, as in " EXAMPLES);
    if (status != MUSTER_OK)
        return muster_fail(error, status, "cannot listen on '%s': %s", text, error->message);
    return MUSTER_OK;
}

muster_status muster_endpoint_check(const muster_endpoint *endpoint, bool has_keys,
                                    muster_error *error)
{
    if (endpoint->is_remote && !has_keys)
        return muster_fail(error, MUSTER_INVALID,
                           "other machines could reach '%s', so it needs keys: run 'muster keygen "
                           "server --out DIR', put each client's NAME.key in DIR, and add --keys "
                           "DIR; or listen on 127.0.0.1",
                           endpoint->bus);
    return MUSTER_OK;
}

muster_status muster_endpoint_default(muster_endpoint *endpoint, muster_error *error)
{
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    char text[PATH_MAX];
    snprintf(text, sizeof text, IPC "%s/muster/bus", runtime && *runtime ? runtime : "/run");
    MUSTER_TRY(muster_endpoint_parse(text, endpoint, error));

    *strrchr(text, '/') = '\0';
    if (mkdir(muster_ipc_path(text), 0700) != 0 && errno != EEXIST)
        return muster_fail(error, MUSTER_FAILED,
                           "cannot create '%s': %m; set XDG_RUNTIME_DIR, or use --listen",
                           muster_ipc_path(text));
    return MUSTER_OK;
}
