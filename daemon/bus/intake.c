#include "daemon/bus/intake.h"

#include "base/clock.h"
#include "daemon/ams/takeover.h"
#include "daemon/bus/express.h"
#include "daemon/bus/router.h"
#include "proto/fields.h"

#define SLICE_S 0.004

enum {
    UPKEEP_BYTES = 256, /* What an envelope weighs beyond its size. */
    EXPRESS_RUN = 256,  /* Express messages are too quick for the clock to be read after each. */
};

typedef struct envelope {
    struct envelope *next;
    zmq_msg_t part;
    size_t done; /* How many of its bytes. */
} envelope;

/* Exists while a connection has envelopes waiting. */
typedef struct muster_intake {
    envelope *first, *last;
    size_t bytes;
} intake;

static muster_span span_of(zmq_msg_t *part, size_t from)
{
    const uint8_t *bytes = zmq_msg_data(part);
    return (muster_span){bytes + from, bytes + zmq_msg_size(part)};
}

static size_t size_of(muster_span span)
{
    return (size_t)(span.end - span.at);
}

/* ---- One envelope ---- */

typedef struct {
    uint64_t version;
    size_t messages, undelivered;
    muster_span session;
} outline;

static muster_status read_outline(muster_span rest, outline *found, muster_error *error)
{
    bool sound = true;
    for (muster_wire_field field; sound && muster_wire_read_field(&rest, &field);) {
        if (field.id == MUSTER_FIELD_VERSION)
            found->version = field.number;
        if (field.id == MUSTER_FIELD_SESSION && field.type == MUSTER_WIRE_BYTES)
            found->session = field.bytes;
        found->messages += field.id == MUSTER_FIELD_MESSAGES;
        found->undelivered += field.id == MUSTER_FIELD_UNDELIVERED;
        sound = field.type == MUSTER_WIRE_BYTES ||
                (field.id != MUSTER_FIELD_MESSAGES && field.id != MUSTER_FIELD_UNDELIVERED);
    }
    if (!sound || size_of(rest) > 0)
        return muster_fail(error, MUSTER_INVALID, "the muster.Envelope is not valid protobuf");
    if (found->messages > MUSTER_MAX_MESSAGES || found->undelivered > MUSTER_MAX_MESSAGES)
        return muster_fail(error, MUSTER_INVALID,
                           "an envelope may hold up to %d messages, and as many undelivered; none "
                           "of this one was read",
                           MUSTER_MAX_MESSAGES);
    return MUSTER_OK;
}

static void settle_undelivered(const muster_intakes *intakes, const muster_connection *from,
                               muster_span bytes)
{
    muster_arena arena = {0};
    muster_error error;
    const Muster__Undelivered *report =
        muster_unpack(&muster__undelivered__descriptor, bytes.at, size_of(bytes), &arena, &error);
    if (report)
        muster_custody_settle(intakes->ams->post->custody, from, report->serial,
                              *report->reason ? report->reason : "its client has turned it down");
    else
        muster_intakes_reject(intakes, from, error.message);
    muster_arena_release(&arena);
}

/* As soon as an envelope comes, even ahead of older ones: it can only free a mailbox sooner. */
static void settle_serials(const muster_intakes *intakes, const muster_connection *from,
                           muster_span rest)
{
    muster_custody *custody = intakes->ams->post->custody;
    for (muster_wire_field field; muster_wire_read_field(&rest, &field);) {
        if (field.id == MUSTER_FIELD_UNDELIVERED)
            settle_undelivered(intakes, from, field.bytes);
        else if (field.id == MUSTER_FIELD_TAKEN && field.type == MUSTER_WIRE_NUMBER)
            muster_custody_settle(custody, from, field.number, NULL);
        else if (field.id == MUSTER_FIELD_TAKEN && field.type == MUSTER_WIRE_BYTES)
            for (uint64_t serial; muster_wire_read_varint(&field.bytes, &serial);)
                muster_custody_settle(custody, from, serial, NULL);
    }
}

static bool next_message(muster_span *rest, muster_span *message)
{
    for (muster_wire_field field; muster_wire_read_field(rest, &field);) {
        *message = field.bytes;
        if (field.id == MUSTER_FIELD_MESSAGES)
            return true;
    }
    return false;
}

static void turn_away(const muster_intakes *intakes, const muster_connection *from,
                      muster_span rest, muster_status status, const muster_error *error)
{
    for (muster_span message; next_message(&rest, &message);) {
        muster_route_nowhere(intakes->ams, from->def.peer, message.at, size_of(message), status,
                             error);
        intakes->after_message(intakes->context);
    }
}

/* Routes at least one message. Returns whether the envelope is done with. */
static bool work_on(const muster_intakes *intakes, muster_connection *from, zmq_msg_t *part,
                    size_t *done, double deadline_s)
{
    muster_span rest = span_of(part, *done);
    unsigned count = 0;
    muster_express_memo memo;
    muster_express_forget(&memo);
    for (muster_span message; next_message(&rest, &message);) {
        if (!muster_express(intakes->ams, from, message, &memo)) {
            muster_express_forget(&memo);
            muster_route(intakes->ams, from, message.at, size_of(message));
            intakes->after_message(intakes->context);
        } else if (++count % EXPRESS_RUN != 0) {
            continue;
        }
        if (size_of(rest) > 0 && muster_clock_s() > deadline_s)
            break;
    }
    *done = zmq_msg_size(part) - size_of(rest);
    return size_of(rest) == 0;
}

/* ---- Waiting ones ---- */

static void enqueue(muster_intakes *intakes, muster_connection *from, zmq_msg_t *part, size_t done)
{
    if (!from->intake) {
        from->intake = MUSTER_NEW(intake, 1);
        MUSTER_PUSH(intakes->waiting, from);
    }
    intake *queue = from->intake;
    envelope *added = MUSTER_NEW(envelope, 1);
    added->done = done;
    queue->bytes += zmq_msg_size(part) + UPKEEP_BYTES;
    zmq_msg_init(&added->part);
    zmq_msg_move(&added->part, part);
    *(queue->last ? &queue->last->next : &queue->first) = added;
    queue->last = added;
}

static void dequeue(muster_connection *from)
{
    intake *queue = from->intake;
    envelope *first = queue->first;
    queue->first = first->next;
    queue->bytes -= zmq_msg_size(&first->part) + UPKEEP_BYTES;
    zmq_msg_close(&first->part);
    free(first);
    if (!queue->first) {
        free(queue);
        from->intake = NULL;
    }
}

void muster_intakes_reject(const muster_intakes *intakes, const muster_connection *from,
                           const char *why)
{
    muster_letter letter = muster_letter_blank(&intakes->ams->post->home, from->def.peer);
    muster_letter_not_understood(&letter, why);
}

static muster_status admit(const muster_intakes *intakes, muster_connection *from,
                           muster_span whole, const outline *found, muster_error *error)
{
    if (found->version != MUSTER_PROTOCOL_VERSION)
        return muster_fail(error, MUSTER_INVALID,
                           "the envelope has protocol version %" PRIu64
                           ", and musterd " MUSTER_VERSION " speaks %d",
                           found->version, MUSTER_PROTOCOL_VERSION);
    if (found->session.at)
        MUSTER_TRY(muster_takeover(intakes->ams, from, found->session, error));
    settle_serials(intakes, from, whole);
    /* A ROUTER cannot stop reading from one client alone. */
    if (from->intake && from->intake->bytes > MUSTER_MAX_INTAKE_BYTES)
        return muster_fail(error, MUSTER_FAILED,
                           "the message was not sent, since over %d MiB of this connection's "
                           "earlier ones still wait for their turn; send more slowly",
                           MUSTER_MAX_INTAKE_BYTES >> 20);
    return MUSTER_OK;
}

void muster_intakes_receive(muster_intakes *intakes, muster_connection *from, zmq_msg_t *part)
{
    muster_span whole = span_of(part, 0);
    muster_error error;
    outline found = {0};
    if (read_outline(whole, &found, &error) != MUSTER_OK) {
        muster_intakes_reject(intakes, from, error.message);
        return;
    }
    muster_status status = admit(intakes, from, whole, &found, &error);
    size_t done = 0;
    if (status != MUSTER_OK)
        turn_away(intakes, from, whole, status, &error);
    else if (found.messages > 0 &&
             (from->intake || !work_on(intakes, from, part, &done, muster_clock_s() + SLICE_S)))
        enqueue(intakes, from, part, done);
}

bool muster_intakes_work(muster_intakes *intakes)
{
    size_t kept = 0;
    for (size_t i = 0; i < intakes->waiting.count; i++) {
        muster_connection *from = intakes->waiting.items[i];
        double deadline_s = muster_clock_s() + SLICE_S;
        do {
            envelope *first = from->intake->first;
            if (work_on(intakes, from, &first->part, &first->done, deadline_s))
                dequeue(from);
        } while (from->intake && muster_clock_s() < deadline_s);
        if (from->intake)
            intakes->waiting.items[kept++] = from;
    }
    intakes->waiting.count = kept;
    return kept > 0;
}

void muster_intakes_close(muster_intakes *intakes)
{
    muster_error error;
    muster_status status = muster_fail(&error, MUSTER_UNAVAILABLE, "the daemon was shut down");
    for (size_t i = 0; i < intakes->waiting.count; i++) {
        for (muster_connection *from = intakes->waiting.items[i]; from->intake; dequeue(from)) {
            envelope *first = from->intake->first;
            turn_away(intakes, from, span_of(&first->part, first->done), status, &error);
        }
    }
    free(intakes->waiting.items);
}
