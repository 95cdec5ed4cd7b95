#include "viewer/http.h"

#include "base/clock.h"
#include "base/memory.h"
#include "viewer/routes/routes.h"

typedef struct {
    const char *path, *type, *bytes;
    size_t size;
} page_file;

#include "page_files.h"

#define ROUTE_PREFIX "/_page/"

typedef struct {
    const char *name;
    route_fn *answer;
    bool commands; /* Then it takes a POST and the token, and otherwise a GET. */
} route;

static const route routes[] = {
    {"session", route_session, false},   {"description", route_description, false},
    {"frame", route_frame, false},       {"curves", route_curves, false},
    {"agent", route_agent, false},       {"field", route_field, false},
    {"path", route_path, false},         {"platform", route_platform, false},
    {"agents", route_agents, false},     {"directory", route_directory, false},
    {"messages", route_messages, false}, {"run", route_run, true},
    {"pause", route_pause, true},        {"step", route_step, true},
    {"alarm", route_alarm, true},        {"close", route_close, true},
    {"open", route_open, true},
};

static const char *const every_answers_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
     "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"}, /* With none, a browser would give its Origin as null. */
    {"X-Content-Type-Options", "nosniff"},
    {"Cache-Control", "no-store"},
};

static enum MHD_Result send_off(struct MHD_Connection *connection, unsigned code, const char *type,
                                struct MHD_Response *response)
{
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "Content-Type", type);
    for (size_t i = 0; i < MUSTER_COUNT_OF(every_answers_headers); i++)
        MHD_add_response_header(response, every_answers_headers[i][0], every_answers_headers[i][1]);
    if (code == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer");
    const enum MHD_Result result = MHD_queue_response(connection, code, response);
    MHD_destroy_response(response);
    return result;
}

/* Takes the value. */
static enum MHD_Result send_json(struct MHD_Connection *connection, unsigned code, json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(value);
    if (!text)
        return MHD_NO;
    return send_off(connection, code, "application/json",
                    MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_FREE));
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned code, const char *why)
{
    return send_json(connection, code, json_pack("{ss}", "error", why));
}

static unsigned code_of(muster_status status)
{
    switch (status) {
    case MUSTER_INVALID:
        return MHD_HTTP_BAD_REQUEST;
    case MUSTER_NOT_FOUND:
        return MHD_HTTP_NOT_FOUND;
    case MUSTER_REFUSED:
        return MHD_HTTP_CONFLICT;
    case MUSTER_FAILED:
        return MHD_HTTP_INTERNAL_SERVER_ERROR;
    default:
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    }
}

static muster_status obey(page_request *request, const route *wanted)
{
    viewer *server = request->server;
    const char *world = request_text(request, "world");
    if (server->def.world && !(world && strcmp(world, server->def.world) == 0))
        return muster_fail(&request->error, MUSTER_REFUSED, "this token commands only world '%s'",
                           server->def.world);
    pthread_rwlock_rdlock(&server->commanding);
    const muster_status status = server->takes_commands && !request_is_for_replay(request)
                                     ? wanted->answer(request)
                                     : muster_fail(&request->error, MUSTER_REFUSED,
                                                   "the run is over, and takes no commands");
    pthread_rwlock_unlock(&server->commanding);
    return status;
}

static enum MHD_Result follow(page_request *request, const route *wanted)
{
    const muster_status status = wanted->commands ? obey(request, wanted) : wanted->answer(request);
    request_end(request, status);
    request->server->last_visit_s = muster_clock_s();
    if (status != MUSTER_OK) {
        json_decref(request->json);
        return refuse(request->connection, code_of(status), request->error.message);
    }
    if (request->bytes)
        return send_off(
            request->connection, MHD_HTTP_OK, "application/octet-stream",
            MHD_create_response_from_buffer(request->size, request->bytes, MHD_RESPMEM_MUST_FREE));
    if (!request->json && !wanted->commands)
        return refuse(request->connection, MHD_HTTP_INTERNAL_SERVER_ERROR,
                      "the answer holds a name that is not text");
    return send_json(request->connection, MHD_HTTP_OK,
                     request->json ? request->json : json_object());
}

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static bool shows_token(const viewer *server, struct MHD_Connection *connection)
{
    return guard_admits_token(&server->token, header(connection, "Authorization"));
}

static enum MHD_Result demand_token(struct MHD_Connection *connection)
{
    return refuse(connection, MHD_HTTP_UNAUTHORIZED,
                  "this daemon shows nothing without its token; add #token=TOKEN to the page's "
                  "address, or send the header 'Authorization: Bearer TOKEN'");
}

static enum MHD_Result serve_monitor(const viewer *server, struct MHD_Connection *connection,
                                     bool wants_metrics)
{
    if (wants_metrics && server->def.token && !shows_token(server, connection) &&
        !guard_admits_scraper(&server->token, header(connection, "Authorization")))
        return demand_token(connection);
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return MHD_NO;
    const viewer_monitor *monitor = &server->def.monitor;
    unsigned code = MHD_HTTP_OK;
    if (wants_metrics)
        monitor->measure(monitor->context, out);
    else if (!monitor->report(monitor->context, out))
        code = MHD_HTTP_SERVICE_UNAVAILABLE;
    fclose(out);
    return send_off(connection, code,
                    wants_metrics ? "text/plain; version=0.0.4; charset=utf-8"
                                  : "text/plain; charset=utf-8",
                    MHD_create_response_from_buffer(size, text, MHD_RESPMEM_MUST_FREE));
}

static enum MHD_Result serve_route(viewer *server, struct MHD_Connection *connection,
                                   const char *name, bool is_post)
{
    if (!guard_admits_site(header(connection, "Sec-Fetch-Site")))
        return refuse(connection, MHD_HTTP_FORBIDDEN, "only the viewer's own page may ask this");
    page_request request = {
        .server = server, .connection = connection, .has_token = shows_token(server, connection)};
    if (server->def.token && !request.has_token)
        return demand_token(connection);
    for (const route *one = routes; one < routes + MUSTER_COUNT_OF(routes); one++) {
        if (strcmp(name, one->name) != 0 || one->commands != is_post)
            continue;
        if (one->commands && !request.has_token)
            return refuse(connection, MHD_HTTP_UNAUTHORIZED,
                          "this page may only look; to command, open the address with the token");
        if (one->answer == route_messages && server->def.hides_mail && !request.has_token)
            return refuse(connection, MHD_HTTP_UNAUTHORIZED,
                          "this daemon has keys; to read mail, open the address with the token");
        return follow(&request, one);
    }
    return refuse(connection, MHD_HTTP_NOT_FOUND, "there is no such route");
}

static enum MHD_Result serve_file(struct MHD_Connection *connection, const char *path)
{
    path = strcmp(path, "/") == 0 ? "/index.html" : path;
    for (const page_file *file = page_files; file < page_files + MUSTER_COUNT_OF(page_files);
         file++)
        if (strcmp(path, file->path) == 0)
            return send_off(connection, MHD_HTTP_OK, file->type,
                            MHD_create_response_from_buffer(file->size, (void *)file->bytes,
                                                            MHD_RESPMEM_PERSISTENT));
    return refuse(connection, MHD_HTTP_NOT_FOUND, "there is no such page");
}

static bool announces_body(struct MHD_Connection *connection)
{
    const char *length = header(connection, "Content-Length");
    return (length && strcmp(length, "0") != 0) || header(connection, "Transfer-Encoding");
}

/* NULL if the request may see what is shown without a token. */
static const char *why_not_local(struct MHD_Connection *connection)
{
    const char *host = header(connection, "Host");
    if (!guard_admits_host(host) || header(connection, "Forwarded") ||
        header(connection, "X-Forwarded-For"))
        return "the viewer answers only as localhost, 127.0.0.1 or [::1], and through no proxy, "
               "unless musterd has --http-token";
    return guard_admits_origin(host, header(connection, "Origin"))
               ? NULL
               : "other sites may not use the viewer";
}

enum MHD_Result http_answer(void *context, struct MHD_Connection *connection, const char *path,
                            const char *method, const char *version, const char *body,
                            size_t *body_size, /* NOLINT(readability-non-const-parameter) */
                            void **state)
{
    (void)version, (void)body, (void)body_size;
    if (announces_body(connection))
        return refuse(connection, MHD_HTTP_CONTENT_TOO_LARGE, "no request here has a body");
    if (!*state) { /* An answer to this first call would end the connection. */
        *state = context;
        return MHD_YES;
    }
    /* No browser adds the token by itself, so where all takes it, names and origins prove nothing.
     */
    viewer *server = context;
    const char *objection = server->def.token ? NULL : why_not_local(connection);
    if (objection)
        return refuse(connection, MHD_HTTP_FORBIDDEN, objection);

    const bool is_post = strcmp(method, MHD_HTTP_METHOD_POST) == 0;
    const bool reads =
        strcmp(method, MHD_HTTP_METHOD_GET) == 0 || strcmp(method, MHD_HTTP_METHOD_HEAD) == 0;
    if ((reads || is_post) && strncmp(path, ROUTE_PREFIX, strlen(ROUTE_PREFIX)) == 0)
        return serve_route(server, connection, path + strlen(ROUTE_PREFIX), is_post);
    const bool wants_metrics = strcmp(path, "/metrics") == 0;
    if (reads && server->def.monitor.report && (wants_metrics || strcmp(path, "/healthz") == 0))
        return serve_monitor(server, connection, wants_metrics);
    return reads ? serve_file(connection, path)
                 : refuse(connection, MHD_HTTP_NOT_IMPLEMENTED, "the viewer has no such method");
}
