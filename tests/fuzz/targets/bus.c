/* Envelopes, one a line in the notation of notation.h, through all of the daemon behind its
 * sockets: the intake, the post, the AMS, the DF and worlds. A line starts with whose it is: a for
 * an administrator's, u for a user's, g for the gateway's. All that the daemon sends must be
 * readable.
 */
#include <poll.h>
#include <string.h>

#include "base/limit.h"
#include "daemon/bus/intake.h"
#include "daemon/bus/router.h"
#include "tests/fuzz/notation.h"
#include "tests/fuzz/scenarios.h"

enum { GATEWAY, ADMINISTRATOR, USER, WITNESS, CLIENTS };

#define PATIENCE_S 60.0
#define SUMMARY "38{}"
#define ONE_PATH "47{1{} 2{=1 =1 =2 =1}}"

/* A pair of sockets stands in for the ROUTER and all its peers. */
static void *daemon_end, *clients_end;

typedef struct {
    muster_post post;
    muster_intakes intakes;
    muster_connection *clients[CLIENTS];
    size_t witnessed, misunderstood;
} bench;

static void *open_socket(void *context)
{
    void *socket = zmq_socket(context, ZMQ_PAIR);
    zmq_setsockopt(socket, ZMQ_SNDHWM, &(int){0}, sizeof(int));
    zmq_setsockopt(socket, ZMQ_RCVHWM, &(int){0}, sizeof(int));
    return socket;
}

static void start(void)
{
    void *context = zmq_ctx_new();
    daemon_end = open_socket(context);
    clients_end = open_socket(context);
    EXPECT(zmq_bind(daemon_end, "inproc://bus") == 0);
    EXPECT(zmq_connect(clients_end, "inproc://bus") == 0);
}

/* As an operator would for a small machine, so that what is allowed is also quick. */
static void set_limits(bool low)
{
    static const struct {
        muster_limit_id id;
        uint64_t value;
    } limits[] = {{MUSTER_LIMIT_PEOPLE, 1000}, {MUSTER_LIMIT_AREA_M2, 10000}};
    for (size_t i = 0; i < MUSTER_COUNT_OF(limits); i++)
        muster_limit_set(limits[i].id,
                         low ? limits[i].value : muster_limit_specs[limits[i].id].usual);
}

static void send_parcels(void *context)
{
    bench *self = context;
    for (muster_parcel *parcel; (parcel = muster_outbox_collect(self->post.home.outbox));) {
        muster_worlds_survey(&self->intakes.ams->worlds);
        for (; parcel; parcel = muster_parcel_destroy(parcel)) {
            if (parcel->type == MUSTER_PARCEL_ENVELOPE)
                muster_post_answer(&self->post, parcel->peer, parcel->bytes);
            else if (parcel->type == MUSTER_PARCEL_MAIL)
                muster_route(self->intakes.ams, NULL, zframe_data(parcel->bytes),
                             zframe_size(parcel->bytes));
        }
    }
}

static void read_answers(bench *self)
{
    send_parcels(self);
    muster_connections_flush(self->post.connections);
    zmq_msg_t part;
    zmq_msg_init(&part);
    for (uint8_t client; zmq_recv(clients_end, &client, 1, ZMQ_DONTWAIT) == 1;) {
        EXPECT(zmq_msg_recv(&part, clients_end, 0) >= 0);
        muster_arena arena = {0};
        muster_error error;
        const Muster__Envelope *sent =
            muster_unpack(&muster__envelope__descriptor, zmq_msg_data(&part), zmq_msg_size(&part),
                          &arena, &error);
        EXPECT_OF(error.message, sent);
        for (size_t i = 0; i < sent->n_messages; i++) {
            const Muster__Message *message = sent->messages[i];
            self->witnessed += client == WITNESS;
            self->misunderstood += message->performative == MUSTER__PERFORMATIVE__NOT_UNDERSTOOD;
            if (message->serial == 0 && client != GATEWAY)
                EXPECT_OF(error.message,
                          muster_unpack(&muster__reply__descriptor, message->content.data,
                                        message->content.len, &arena, &error));
        }
        muster_arena_release(&arena);
    }
    zmq_msg_close(&part);
}

static void send_line(bench *self, int client, const char *line, size_t size)
{
    muster_buffer text = {0}, packed = {0};
    muster_buffer_add_bytes(&text, line, size);
    muster_buffer_add(&packed, "");
    notation_pack(text.items, text.items + size, &packed);
    /* Of the exact size, so that a sanitizer sees any read past its end. */
    void *exact = muster_copy(packed.items, packed.count, 1);
    zmq_msg_t part;
    zmq_msg_init_data(&part, exact, packed.count, NULL, NULL);
    muster_intakes_receive(&self->intakes, self->clients[client], &part);
    while (muster_intakes_work(&self->intakes))
        continue;
    zmq_msg_close(&part);
    free(exact);
    free(packed.items);
    free(text.items);
    read_answers(self);
}

/* A world answers in order, and so does its path service, so one more answer shows that it has
 * dealt with all before. */
static void await_answer(bench *self, const char *request)
{
    char line[128];
    snprintf(line, sizeof line, "1:1 2{1:16 3{1\"w\"} 5{%s} 6\"protobuf\" 8\"muster\"}", request);
    const size_t before = self->witnessed;
    send_line(self, WITNESS, line, strlen(line));
    struct pollfd outbox = {muster_outbox_fd(self->post.home.outbox), POLLIN, 0};
    while (self->witnessed == before) {
        EXPECT(poll(&outbox, 1, (int)(1000 * PATIENCE_S)) != 0);
        read_answers(self);
    }
}

static void open_bench(bench *self)
{
    *self = (bench){.post = muster_post_open(muster_outbox_create(), "home")};
    muster_ams *ams = muster_ams_create(&self->post, fuzz_platform(), P_tmpdir);
    ams->mtp_address = muster_copy_text("http://127.0.0.1:7778/acc");
    self->intakes = (muster_intakes){.ams = ams, .after_message = send_parcels, .context = self};
    const muster_caller user = {MUSTER_USER, MUSTER_GATEWAY_OWNER}; /* Others need a keyring. */
    for (unsigned client = 0; client < CLIENTS; client++) {
        const muster_connection_def def = {
            .peer = {client + 1},
            .caller = client == GATEWAY || client == USER ? user : MUSTER_KEYLESS_CALLER,
            .router = daemon_end,
            .routing_id = zframe_new(&(uint8_t){(uint8_t)client}, 1),
            .fd = -1,
            .stream_endpoint = "",
            .is_gateway = client == GATEWAY,
            .may_command = true,
        };
        self->clients[client] = muster_connections_add(self->post.connections, &def);
    }
}

static void close_bench(bench *self)
{
    muster_intakes_close(&self->intakes);
    EXPECT(muster_ams_stop(self->intakes.ams, PATIENCE_S));
    read_answers(self);
    muster_ams_destroy(self->intakes.ams);
    muster_post_close(&self->post);
    muster_outbox_destroy(self->post.home.outbox);
}

bool fuzz_bus(const char *bytes, size_t size)
{
    if (!daemon_end)
        start();
    set_limits(true);
    bench self;
    open_bench(&self);
    for (const char *line = bytes, *end = bytes + size, *next; line < end; line = next) {
        next = memchr(line, '\n', (size_t)(end - line));
        next = next ? next + 1 : end;
        const int client = *line == 'g' ? GATEWAY : *line == 'u' ? USER : ADMINISTRATOR;
        send_line(&self, client, line, (size_t)(next - line));
        if (self.intakes.ams->worlds.count > 0)
            await_answer(&self, SUMMARY);
    }
    /* Only after requests from 40 up, since a first path takes time. */
    if (self.intakes.ams->worlds.count > 0 && memmem(bytes, size, "5{4", 3))
        await_answer(&self, ONE_PATH);
    close_bench(&self);
    set_limits(false);
    return self.misunderstood == 0;
}
