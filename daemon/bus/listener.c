#include "daemon/bus/listener.h"

#include <sys/file.h>

#include "base/limit.h"
#include "proto/wire.h"

#define LOCK_SUFFIX ".lock"

enum {
    LOCK_PATH_BYTES = MUSTER_ENDPOINT_BYTES + sizeof LOCK_SUFFIX,
    /* ZeroMQ's queues count messages, which can be large. Backlogs and intakes count bytes,
     * so most of the queueing is left to them. */
    QUEUED_ENVELOPES = 16,
    WRAPPING_BYTES = 64 << 10, /* For a client's serials and CURVE. Beyond them ZeroMQ hangs up. */
    FAREWELL_MS = 500,         /* How long the last answers may take to leave. */
};

static void find_lock_path(const muster_listener *listener, char path[LOCK_PATH_BYTES])
{
    snprintf(path, LOCK_PATH_BYTES, "%s" LOCK_SUFFIX, muster_ipc_path(listener->endpoint.bus));
}

static bool is_at(int fd, const char *path)
{
    struct stat opened, named;
    return fstat(fd, &opened) == 0 && stat(path, &named) == 0 && opened.st_dev == named.st_dev &&
           opened.st_ino == named.st_ino;
}

/* Loops if a daemon that was leaving removed the file between the open and the lock. */
static muster_status take_lock(muster_listener *listener, muster_error *error)
{
    char path[LOCK_PATH_BYTES];
    find_lock_path(listener, path);
    for (;;) {
        int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
        if (fd < 0)
            return muster_fail(error, MUSTER_FAILED, "cannot create '%s': %m", path);
        if (flock(fd, LOCK_EX | LOCK_NB) != 0) {
            bool taken = errno == EWOULDBLOCK;
            muster_error_write(error, (muster_source){0}, "cannot lock '%s': %m", path);
            close(fd);
            return taken ? muster_fail(error, MUSTER_REFUSED,
                                       "another musterd is already running there; stop it, or "
                                       "choose another endpoint with --listen")
                         : MUSTER_FAILED;
        }
        if (is_at(fd, path)) {
            listener->lock = fd;
            return MUSTER_OK;
        }
        close(fd);
    }
}

static bool is_abandoned_socket(const char *path)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, path, strlen(path) + 1);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0)
        return false;
    bool abandoned =
        connect(fd, (struct sockaddr *)&address, sizeof address) != 0 && errno == ECONNREFUSED;
    close(fd);
    return abandoned;
}

/* ZeroMQ deletes whatever has the name of an ipc address, be it someone's document. */
static muster_status check_vacant(const char *address, muster_transport transport,
                                  muster_error *error)
{
    const char *path = muster_ipc_path(address);
    struct stat found;
    if (lstat(path, &found) != 0 ||
        (transport == MUSTER_IPC_FILE && S_ISSOCK(found.st_mode) && is_abandoned_socket(path)))
        return MUSTER_OK;
    return muster_fail(error, MUSTER_REFUSED,
                       "'%s' exists, and is not a socket that was left behind; choose another path",
                       path);
}

static muster_status claim_paths(muster_listener *listener, muster_error *error)
{
    const muster_endpoint *endpoint = &listener->endpoint;
    if (endpoint->transport == MUSTER_IPC_FILE)
        MUSTER_TRY(take_lock(listener, error));
    else if (endpoint->transport != MUSTER_IPC_ABSTRACT)
        return MUSTER_OK;
    MUSTER_TRY(check_vacant(endpoint->bus, endpoint->transport, error));
    MUSTER_TRY(check_vacant(endpoint->stream, endpoint->transport, error));
    listener->owns_files = endpoint->transport == MUSTER_IPC_FILE;
    return MUSTER_OK;
}

/* Rewrites `address` with the port that was chosen. */
static muster_status bind_to(zsock_t *socket, const muster_doorman *doorman,
                             muster_transport transport, char address[MUSTER_ENDPOINT_BYTES],
                             muster_error *error)
{
    /* A bind keeps the options of its time. An abstract socket has no permissions to guard it. */
    void *handle = zsock_resolve(socket);
    uid_t user = geteuid();
    zmq_setsockopt(handle, ZMQ_IPC_FILTER_UID, NULL, 0);
    if (transport == MUSTER_IPC_ABSTRACT &&
        zmq_setsockopt(handle, ZMQ_IPC_FILTER_UID, &user, sizeof user) != 0)
        return muster_fail(error, MUSTER_FAILED, "this ZeroMQ cannot keep other users out of it");
    zsock_set_ipv6(socket, transport == MUSTER_TCP_IPV6);
    if (!muster_doorman_guard(doorman, socket, transport))
        return muster_fail(error, MUSTER_FAILED, "this ZeroMQ cannot ask for keys");

    size_t size = MUSTER_ENDPOINT_BYTES;
    if (zmq_bind(handle, address) != 0 ||
        zmq_getsockopt(handle, ZMQ_LAST_ENDPOINT, address, &size) != 0)
        return muster_fail(error, MUSTER_FAILED, "%s", zmq_strerror(errno));
    return MUSTER_OK;
}

zsock_t *muster_router_create(void)
{
    zsock_t *router = zsock_new(ZMQ_ROUTER);
    if (!router)
        return NULL;
    zsock_set_router_mandatory(router, true);
    zsock_set_maxmsgsize(router,
                         (int)(muster_limit(MUSTER_LIMIT_MESSAGE_MIB) << 20) + WRAPPING_BYTES);
    zsock_set_sndhwm(router, QUEUED_ENVELOPES);
    zsock_set_rcvhwm(router, QUEUED_ENVELOPES);
    zsock_set_linger(router, FAREWELL_MS);
    return router;
}

static muster_status start(muster_listener *listener, muster_doorman *doorman, zsock_t *stream,
                           muster_error *error)
{
    MUSTER_TRY(claim_paths(listener, error));
    listener->router = muster_router_create();
    if (!listener->router || !muster_doorman_watch(doorman, listener->router))
        return muster_fail(error, MUSTER_FAILED, "%s", zmq_strerror(errno));

    muster_endpoint *endpoint = &listener->endpoint;
    MUSTER_TRY(bind_to(listener->router, doorman, endpoint->transport, endpoint->bus, error));
    return bind_to(stream, doorman, endpoint->transport, endpoint->stream, error);
}

muster_status muster_listener_open(muster_listener *listener, const muster_endpoint *endpoint,
                                   muster_doorman *doorman, zsock_t *stream, muster_error *error)
{
    *listener = (muster_listener){.endpoint = *endpoint, .lock = -1};
    muster_status status = start(listener, doorman, stream, error);
    if (status != MUSTER_OK)
        return muster_fail(error, status, "cannot listen on '%s': %s", endpoint->bus,
                           error->message);
    return MUSTER_OK;
}

void muster_listener_close(muster_listener *listener)
{
    zsock_destroy(&listener->router);
    if (listener->owns_files) {
        unlink(muster_ipc_path(listener->endpoint.bus));
        unlink(muster_ipc_path(listener->endpoint.stream));
    }
    if (listener->lock >= 0) {
        char path[LOCK_PATH_BYTES];
        find_lock_path(listener, path);
        unlink(path);
        close(listener->lock);
    }
}
