#include "daemon/mtp/reception.h"

#include <microhttpd.h>
#include <string.h>

#include "base/memory.h"
#include "base/text/utf8.h"
#include "daemon/mtp/quotas.h"

struct muster_reception {
    struct MHD_Daemon *server;
    muster_parcel_handler *handler;
    void *context;
    size_t arriving_bytes;
    MUSTER_ARRAY(struct MHD_Connection *) callers;
};

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* JADE reads a response's body only up to a CRLF, and keeps no connection after an error. */
static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status, const char *why)
{
    muster_buffer body = {0};
    if (why) {
        muster_buffer_format(&body, "%s\r\n", why);
        muster_utf8_repair(body.items);
    }
    struct MHD_Response *response =
        MHD_create_response_from_buffer(body.count, body.items, MHD_RESPMEM_MUST_COPY);
    free(body.items);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "Content-Type", "text/plain; charset=utf-8");
    MHD_add_response_header(response, "Cache-Control", "no-cache");
    if (why) {
        MHD_add_response_header(response, "Connection", "close");
        MHD_add_response_header(response, "X-Content-Type-Options", "nosniff");
    }
    if (status == MHD_HTTP_METHOD_NOT_ALLOWED)
        MHD_add_response_header(response, "Allow", MHD_HTTP_METHOD_POST);
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

/* Small bodies always have room, so that stalled large ones cannot shut others out. */
static bool has_room(const muster_reception *reception, size_t had, size_t more)
{
    return had + more <= MUSTER_MTP_ARRIVING_BYTES / MUSTER_MTP_CONNECTIONS ||
           (had + more <= MUSTER_MTP_BODY_BYTES &&
            reception->arriving_bytes + more <= MUSTER_MTP_ARRIVING_BYTES);
}

/* Before any of the body is read. Without a response, the request goes on. */
static enum MHD_Result screen(const muster_reception *reception, struct MHD_Connection *connection,
                              const char *method)
{
    if (strcmp(method, MHD_HTTP_METHOD_POST) != 0)
        return respond(connection, MHD_HTTP_METHOD_NOT_ALLOWED,
                       "this is the address of a FIPA platform, which takes messages by POST");
    /* A browser adds these to every POST, even to a host name that has been rebound to this one. */
    if (header(connection, "Origin") || header(connection, "Sec-Fetch-Site"))
        return respond(connection, MHD_HTTP_FORBIDDEN, "web pages may not send messages here");
    const char *type = header(connection, "Content-Type");
    if (!type || !muster_is_multipart(type))
        return respond(connection, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
                       "the Content-Type must be multipart/mixed");
    const char *length = header(connection, "Content-Length");
    if (!length && !header(connection, "Transfer-Encoding"))
        return respond(connection, MHD_HTTP_LENGTH_REQUIRED, "the request needs a Content-Length");
    unsigned long long size = length ? strtoull(length, NULL, 10) : 0;
    if (size > MUSTER_MTP_BODY_BYTES)
        return respond(connection, MHD_HTTP_CONTENT_TOO_LARGE,
                       "the message is too large; send less at once");
    if (!has_room(reception, 0, size))
        return respond(connection, MHD_HTTP_SERVICE_UNAVAILABLE,
                       "too much is arriving at once; try again later");
    return MHD_YES;
}

static enum MHD_Result hand_over(muster_reception *reception, struct MHD_Connection *connection,
                                 const muster_buffer *body)
{
    muster_arena arena = {0};
    muster_parcel parcel;
    muster_error error;
    muster_status status = muster_parcel_read(header(connection, "Content-Type"), body->items,
                                              body->count, &arena, &parcel, &error);
    if (status == MUSTER_OK)
        status = reception->handler(reception->context, &parcel, &arena, &error);
    muster_arena_release(&arena);
    switch (status) {
    case MUSTER_OK:
        return respond(connection, MHD_HTTP_OK, NULL);
    case MUSTER_INVALID:
        return respond(connection, MHD_HTTP_BAD_REQUEST, error.message);
    case MUSTER_REFUSED:
        return respond(connection, MHD_HTTP_FORBIDDEN, error.message);
    case MUSTER_NOT_FOUND:
        return respond(connection, MHD_HTTP_NOT_FOUND, error.message);
    default:
        return respond(connection, MHD_HTTP_SERVICE_UNAVAILABLE, error.message);
    }
}

/* Called for the headers, for each piece of the body, and for its end. Any path will do. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *piece, size_t *piece_size, void **state)
{
    (void)path, (void)version;
    muster_reception *reception = context;
    muster_buffer *body = *state;
    if (!body) {
        *state = MUSTER_NEW(muster_buffer, 1);
        return screen(reception, connection, method);
    }
    if (*piece_size == 0)
        return hand_over(reception, connection, body);
    if (!has_room(reception, body->count, *piece_size))
        return MHD_NO; /* Hangs up, since no response can be given in the middle of a body. */
    muster_buffer_add_bytes(body, piece, *piece_size);
    reception->arriving_bytes += *piece_size;
    *piece_size = 0;
    return MHD_YES;
}

static void on_request_end(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode why)
{
    (void)connection, (void)why;
    muster_buffer *body = *state;
    if (!body)
        return;
    ((muster_reception *)context)->arriving_bytes -= body->count;
    free(body->items);
    free(body);
    *state = NULL;
}

static void on_connection(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_ConnectionNotificationCode what)
{
    (void)state;
    muster_reception *reception = context;
    if (what == MHD_CONNECTION_NOTIFY_STARTED) {
        MUSTER_PUSH(reception->callers, connection);
        return;
    }
    for (size_t i = reception->callers.count; i-- > 0;)
        if (reception->callers.items[i] == connection)
            reception->callers.items[i] = reception->callers.items[--reception->callers.count];
}

muster_status muster_reception_open(int fd, muster_parcel_handler *handler, void *context,
                                    muster_reception **reception, muster_error *error)
{
    muster_reception *made = MUSTER_NEW(muster_reception, 1);
    *made = (muster_reception){.handler = handler, .context = context};
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, fd, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, MUSTER_MTP_CONNECTIONS, NULL},
        {MHD_OPTION_CONNECTION_TIMEOUT, MUSTER_MTP_IDLE_S, NULL},
        {MHD_OPTION_END, 0, NULL},
    };
    made->server =
        MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, on_request, made, MHD_OPTION_ARRAY, options,
                         MHD_OPTION_NOTIFY_COMPLETED, on_request_end, made,
                         MHD_OPTION_NOTIFY_CONNECTION, on_connection, made, MHD_OPTION_END);
    if (!made->server) {
        free(made);
        return muster_fail(error, MUSTER_FAILED, "cannot start the HTTP server for --mtp");
    }
    *reception = made;
    return MUSTER_OK;
}

void muster_reception_close(muster_reception *reception)
{
    if (!reception)
        return;
    MHD_stop_daemon(reception->server);
    free(reception->callers.items);
    free(reception);
}

int muster_reception_fd(const muster_reception *reception)
{
    return MHD_get_daemon_info(reception->server, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
}

int muster_reception_patience_ms(const muster_reception *reception)
{
    MHD_UNSIGNED_LONG_LONG wait_ms;
    return MHD_get_timeout(reception->server, &wait_ms) == MHD_YES ? (int)wait_ms
                                                                   : MUSTER_MTP_IDLE_S * 1000;
}

void muster_reception_work(muster_reception *reception)
{
    /* A full server listens again only in the run after the one that made room. */
    size_t before;
    do {
        before = reception->callers.count;
        MHD_run(reception->server);
    } while (reception->callers.count < before);
    if (reception->callers.count < MUSTER_MTP_CONNECTIONS)
        return;
    /* No more are accepted, so the idle must make way. */
    for (size_t i = 0; i < reception->callers.count; i++)
        MHD_set_connection_option(reception->callers.items[i], MHD_CONNECTION_OPTION_TIMEOUT,
                                  (unsigned)MUSTER_MTP_CROWDED_IDLE_S);
}
