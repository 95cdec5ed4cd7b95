#include "base/doorway.h"

#include <ctype.h>
#include <netdb.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    char host[256]; /* Without the brackets of an IPv6 address. */
    const char *port;
} host_and_port;

static bool is_one_word(const char *text)
{
    while (isgraph((unsigned char)*text))
        text++;
    return !*text;
}

static muster_status split(const muster_doorway_def *def, host_and_port *place, muster_error *error)
{
    const char *typed = def->address;
    const char *colon = strrchr(typed, ':');
    size_t size = colon ? (size_t)(colon - typed) : 0;
    bool bracketed = size > 2 && typed[0] == '[' && colon[-1] == ']';
    snprintf(place->host, sizeof place->host, "%.*s", (int)(bracketed ? size - 2 : size),
             typed + bracketed);
    if (size == 0 || size >= sizeof place->host || !is_one_word(typed) ||
        strpbrk(place->host, bracketed ? "/*" : "/*:"))
        return muster_fail(error, MUSTER_INVALID,
                           "%s needs HOST:PORT, such as 127.0.0.1:7778, not '%s'", def->flag,
                           typed);
    place->port = colon + 1;
    char *end;
    long number = strtol(place->port, &end, 10);
    if (strcmp(place->port, "*") == 0)
        place->port = "0";
    else if (!isdigit((unsigned char)*place->port) || *end || number < 1 || number > UINT16_MAX)
        return muster_fail(error, MUSTER_INVALID,
                           "the port of %s must be 1 to 65535, or * for any free one, not '%s'",
                           def->flag, place->port);
    return MUSTER_OK;
}

static int listen_on(const struct addrinfo *address)
{
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), yes = 1;
    if (fd < 0)
        return -1;
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    if (bind(fd, address->ai_addr, address->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    close(fd); /* Which succeeds, and so leaves errno alone. */
    return -1;
}

static bool is_loopback(const struct sockaddr *address, socklen_t size)
{
    char number[NI_MAXHOST] = "";
    getnameinfo(address, size, number, sizeof number, NULL, 0, NI_NUMERICHOST);
    return strncmp(number, "127.", 4) == 0 || strcmp(number, "::1") == 0;
}

static bool leads_elsewhere(const struct addrinfo *found)
{
    while (found && is_loopback(found->ai_addr, found->ai_addrlen))
        found = found->ai_next;
    return found != NULL;
}

static void describe(const muster_doorway_def *def, host_and_port *place, muster_doorway *doorway)
{
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char number[NI_MAXHOST] = "", port[sizeof "65535"] = "";
    getsockname(doorway->fd, (struct sockaddr *)&bound, &size);
    getnameinfo((struct sockaddr *)&bound, size, number, sizeof number, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    doorway->port = (unsigned)strtoul(port, NULL, 10);
    if (strcmp(number, "0.0.0.0") == 0 || strcmp(number, "::") == 0) /* Nobody can send to these. */
        gethostname(place->host, sizeof place->host - 1);
    if (def->in_numbers)
        snprintf(place->host, sizeof place->host, "%.64s", number);
    bool ipv6 = strchr(place->host, ':');
    snprintf(doorway->url, sizeof doorway->url, "http://%s%s%s:%s%s", ipv6 ? "[" : "", place->host,
             ipv6 ? "]" : "", port, def->path);
}

muster_status muster_doorway_open(const muster_doorway_def *def, muster_doorway *doorway,
                                  muster_error *error)
{
    host_and_port place;
    MUSTER_TRY(split(def, &place, error));
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int failure = getaddrinfo(place.host, place.port, &hints, &found);
    if (failure)
        return muster_fail(error, MUSTER_INVALID, "cannot find the host of %s %s: %s", def->flag,
                           def->address, gai_strerror(failure));
    if (def->mend && leads_elsewhere(found)) {
        freeaddrinfo(found);
        return muster_fail(error, MUSTER_INVALID, "%s %s would let other machines in; %s",
                           def->flag, def->address, def->mend);
    }
    doorway->fd = -1;
    for (const struct addrinfo *next = found; next && doorway->fd < 0; next = next->ai_next)
        doorway->fd = listen_on(next);
    if (doorway->fd < 0)
        muster_error_write(error, (muster_source){0},
                           "cannot listen on %s: %m; give %s a free port of this machine",
                           def->address, def->flag);
    freeaddrinfo(found);
    if (doorway->fd < 0)
        return MUSTER_FAILED;
    describe(def, &place, doorway);
    return MUSTER_OK;
}
