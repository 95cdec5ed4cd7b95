#include "client/lib/mail/incoming.h"

#include <inttypes.h>
#include <math.h>

#include "base/clock.h"
#include "client/lib/client.h"
#include "client/lib/conversations/sorting.h"
#include "client/lib/exchange.h"
#include "client/lib/mail/plain.h"
#include "client/lib/news_feed.h"
#include "client/lib/options.h"

/* What has arrived by a deadline still counts, but a flood must not put the deadline off. */
enum { MAX_OVERTIME_ENVELOPES = 1 << 14 };

static bool awaits_taking(void *context, const letter *mail)
{
    (void)context;
    return mail->serial != 0;
}

void incoming_forget(muster_client *client, const char *agent)
{
    ledger_forget(&client->ledger, agent);
    responders_forget(client, agent);
    conversations_abandon(client, agent);
    letter_queue bounced = {0};
    inbox_sift(&client->inbox, agent, awaits_taking, &bounced, NULL);
    while (bounced.oldest)
        muster_free(&letter_unlink(&bounced, BY_AGE, bounced.oldest)->message);
}

static bool tells_of_removal(const muster_message *message)
{
    return message->notice && message->notice->state == MUSTER_REMOVED &&
           strcmp(message->protocol, "muster-life-cycle") == 0;
}

/* Any other failure is about somebody's message. */
static bool tells_of_dropped_answers(const muster_message *message)
{
    return message->performative == MUSTER_FAILURE && message->notice && !*message->notice->agent &&
           message->receiver_count == 0 && !*message->conversation_id && !*message->in_reply_to &&
           !*message->protocol;
}

/* Over TCP, that is the mark of a link that was cut for a while. */
static bool tells_of_lapse(const muster_client *client, const muster_message *message)
{
    return tells_of_removal(message) &&
           strcmp(message->conversation_id, MUSTER_LEASE_CONVERSATION) == 0 &&
           connection_is_tcp(client->endpoint) && comeback_is_armed(client);
}

static void heed_notice(muster_client *client, const muster_message *message)
{
    const char *agent = message->notice->agent;
    ledger_hear(&client->ledger, message);
    if (tells_of_removal(message))
        incoming_forget(client, agent);
    if (tells_of_dropped_answers(message))
        news_feeds_note_loss(client);
}

static void sort_letter(muster_client *client, letter *mail)
{
    mail->link = client->links;
    if (tells_of_lapse(client, &mail->message)) {
        client->comeback.lease_ran_out = true;
        muster_free(&mail->message);
        return;
    }
    if (mail->message.notice)
        heed_notice(client, &mail->message);
    if (!conversations_claim(client, mail) && !responders_claim(client, mail))
        inbox_add(&client->inbox, mail);
}

muster_status incoming_add(muster_client *client, const Muster__Message *message,
                           muster_error *error)
{
    letter *mail = NULL;
    MUSTER_TRY(letter_create(message, &mail, error));
    sort_letter(client, mail);
    return MUSTER_OK;
}

static muster_status sort_message(muster_client *client, muster_span packed, muster_error *error)
{
    letter *mail = plain_read(packed);
    muster_status status = MUSTER_OK;
    if (!mail) {
        muster_arena arena = {0};
        const Muster__Message *message =
            muster_unpack(&muster__message__descriptor, packed.at, (size_t)(packed.end - packed.at),
                          &arena, error);
        if (!message)
            status = MUSTER_FAILED;
        else if (exchange_is_for_library(client, message))
            status = exchange_hear(client, message, error);
        else
            status = incoming_add(client, message, error);
        muster_arena_release(&arena);
    }
    if (mail)
        sort_letter(client, mail);
    return status;
}

static muster_status check_envelope(muster_span rest, muster_error *error)
{
    uint64_t version = 0;
    for (muster_wire_field field; muster_wire_read_field(&rest, &field);)
        version = field.id == MUSTER_FIELD_VERSION ? field.number : version;
    if (rest.at != rest.end)
        return bad_reply(error);
    if (version != MUSTER_PROTOCOL_VERSION)
        return muster_fail(error, MUSTER_FAILED,
                           "the daemon speaks protocol %" PRIu64 ", and this release speaks %d",
                           version, MUSTER_PROTOCOL_VERSION);
    return MUSTER_OK;
}

static muster_status sort_envelope(muster_client *client, muster_span rest, muster_error *error)
{
    MUSTER_TRY(check_envelope(rest, error));
    muster_status status = MUSTER_OK;
    const uint64_t link = client->links;
    for (muster_wire_field field; link == client->links && muster_wire_read_field(&rest, &field);) {
        if (field.id != MUSTER_FIELD_MESSAGES || field.type != MUSTER_WIRE_BYTES)
            continue;
        muster_status sorted = sort_message(client, field.bytes, error);
        status = sorted == MUSTER_OK ? status : sorted; /* One failure must not lose the rest. */
    }
    return status;
}

/* A daemon that is only busy with a long set-up answers this at once. */
static void probe_if_silent(muster_client *client)
{
    const double quiet_s = 3;
    if (client->silent_s < quiet_s || client->probed)
        return;
    client->comeback.bars++;
    client->probed = exchange_greet(client, OWN_TOKEN, NULL) == MUSTER_OK;
    client->comeback.bars--;
}

muster_status incoming_fetch(muster_client *client, double deadline_s, muster_error *error)
{
    MUSTER_TRY(connection_check(client, error));
    zmq_msg_t part;
    while (!connection_receive(client, &part)) {
        outgoing_flush(client);
        probe_if_silent(client);
        if (client->comeback.is_away)
            return comeback_await(client, deadline_s, error);
        double slice_end_s = fmin(deadline_s, connection_deadline(CONNECTION_SLICE_S));
        muster_status status = connection_await(client, client->bus, slice_end_s, error);
        if (status != MUSTER_OK && !client->comeback.is_away &&
            (status != MUSTER_TIMEOUT || slice_end_s == deadline_s))
            return status;
    }
    const uint8_t *bytes = zmq_msg_data(&part);
    client->comeback.bars++;
    muster_status status =
        sort_envelope(client, (muster_span){bytes, bytes + zmq_msg_size(&part)}, error);
    client->comeback.bars--;
    zmq_msg_close(&part);
    if (client->comeback.lease_ran_out)
        connection_lose(client, NULL);
    return status;
}

muster_status incoming_await_socket(muster_client *client, void *socket, double deadline_s,
                                    muster_error *error)
{
    for (const uint64_t link = client->links;;) {
        outgoing_flush(client);
        if (link != client->links || client->comeback.is_away) {
            MUSTER_TRY(comeback_await(client, deadline_s, error));
            return MUSTER_TIMEOUT;
        }
        double slice_end_s = fmin(deadline_s, connection_deadline(CONNECTION_SLICE_S));
        muster_status status = connection_await(client, socket, slice_end_s, error);
        if (status != MUSTER_TIMEOUT)
            return status;
        size_t fetched = 0;
        do
            status = incoming_fetch(client, 0, error);
        while (status == MUSTER_OK && ++fetched < MAX_OVERTIME_ENVELOPES);
        if (status != MUSTER_OK && status != MUSTER_TIMEOUT)
            return status;
        if (slice_end_s == deadline_s)
            return MUSTER_TIMEOUT;
    }
}

muster_status incoming_await(muster_client *client, double deadline_s, bool (*ready)(void *context),
                             void *context, muster_error *error)
{
    for (size_t overtime = 0; overtime < MAX_OVERTIME_ENVELOPES;
         overtime += muster_clock_s() >= deadline_s) {
        if (client->interrupted)
            return connection_check(client, error);
        MUSTER_TRY(responders_serve(client, error));
        if (ready(context))
            return MUSTER_OK;
        MUSTER_TRY(incoming_fetch(client, deadline_s, error));
    }
    return MUSTER_TIMEOUT;
}

typedef struct {
    inbox *box;
    muster_template like;
    uint64_t seen;
    letter *found;
} search;

static bool finds(void *context)
{
    search *look = context;
    look->found = inbox_find(look->box, &look->like, look->seen);
    look->seen = look->box->added;
    return look->found != NULL;
}

muster_status muster_receive(muster_client *client, const muster_template *like, double patience_s,
                             const muster_message **answer, muster_error *error)
{
    search look = {.box = &client->inbox};
    muster_status status = options_read(like, &look.like, sizeof look.like, error);
    if (status == MUSTER_OK)
        status = incoming_await(client, connection_deadline(patience_s), finds, &look, error);
    if (status == MUSTER_TIMEOUT)
        status = muster_fail(error, status, "no message came within %g s", patience_s);
    answer_hand_over(look.found ? outgoing_take(client, inbox_remove(look.found)) : NULL, answer);
    return status;
}
