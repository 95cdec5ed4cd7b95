#include "daemon/world_agent/relay.h"

#include "daemon/names.h"
#include "daemon/world_agent/mail_text.h"
#include "daemon/world_agent/quotas.h"

typedef struct {
    char text[MUSTER_MAX_BATCHED_NAME_BYTES + 1];
} agent_name;

/* With the platform if there is one. The text is empty for a body, which has no mail. */
static agent_name name_of(const muster_relay *relay, uint32_t id, const char *platform)
{
    muster_census_view view = muster_census_peek(relay->census);
    const muster_census_group *group = muster_census_group_of(&view, id);
    agent_name name = {""};
    if (group)
        snprintf(name.text, sizeof name.text, "%s.%s.%" PRIu32 "%s%s", relay->name, group->name,
                 id - group->first_id, platform ? "@" : "", platform ? platform : "");
    return name;
}

/* ---- Inwards ---- */

static muster_status find_readers(const muster_relay *relay, const muster_letter *letter,
                                  muster_id_range *readers, muster_error *error)
{
    muster_census_match match;
    MUSTER_TRY(muster_census_resolve(relay->census, relay->name, letter->origin.platform,
                                     letter->receiver, &match, error));
    *readers = (muster_id_range){match.first_id, match.count};
    if (match.is_group && match.group->by_state[MUSTER_REMOVED] == match.count)
        return muster_fail(error, MUSTER_NOT_FOUND, "group '%s' has nobody left in the world",
                           letter->receiver);
    if (!match.is_group && muster_world_states(relay->world)[match.first_id] == MUSTER_REMOVED)
        return muster_fail(error, MUSTER_NOT_FOUND, "agent '%s' has left the world",
                           letter->receiver);
    return MUSTER_OK;
}

/* Sets `kept` if the letter now belongs to the table of outsiders. */
static muster_status post(muster_relay *relay, muster_letter *letter, muster_mail *mail, bool *kept,
                          muster_error *error)
{
    muster_id_range readers;
    MUSTER_TRY(find_readers(relay, letter, &readers, error));
    muster_outsider *sender = muster_outsiders_enter(&relay->outsiders, letter, relay->world);
    if (!sender)
        return muster_fail(error, MUSTER_REFUSED,
                           "world '%s' holds unread mail of %d conversations, which is its limit; "
                           "let its agents read some first",
                           relay->name, MUSTER_MAX_OUTSIDERS);
    *kept = sender->letter == letter;
    sender->has_sent_failure |= mail->performative == MUSTER_FAILURE;
    mail->from = sender->id;

    muster_error why;
    muster_status status = muster_world_post(relay->world, readers, mail, &why);
    if (status != MUSTER_OK)
        return muster_fail(error, status, "'%s' cannot take the message: %s", letter->receiver,
                           why.message);
    return MUSTER_OK;
}

/* Tells a batched agent that its mail did not arrive. Nobody is left to tell if that fails too. */
static void post_failure(const muster_relay *relay, muster_id_range agent, uint32_t outsider,
                         uint64_t topic)
{
    muster_mail failure = {.topic = topic, .from = outsider, .performative = MUSTER_FAILURE};
    muster_error ignored;
    muster_world_post(relay->world, agent, &failure, &ignored);
}

/* The AMS repeats the reply_with of the mail that failed, which holds its outsider and topic. */
static void take_failure(const muster_relay *relay, const muster_letter *letter)
{
    char *rest;
    uint32_t outsider = MUSTER_OUTSIDER | (uint32_t)strtoul(letter->in_reply_to, &rest, 16);
    muster_id_range agent;
    if (*rest == '-' && find_readers(relay, letter, &agent, NULL) == MUSTER_OK)
        post_failure(relay, agent, outsider, strtoull(rest + 1, NULL, 16));
}

/* Returns whether the letter was kept. */
static bool take_mail(muster_relay *relay, muster_letter *letter)
{
    muster_error error;
    muster_mail mail = {.performative = (uint32_t)letter->performative};
    muster_status status =
        muster_mail_read(letter->content.data, letter->content.len, &mail, &error);
    if (status != MUSTER_OK && mail.performative != MUSTER_NOT_UNDERSTOOD) { /* Or it never ends. */
        muster_letter_not_understood(letter, error.message);
        return false;
    }
    bool kept = false;
    if (status == MUSTER_OK)
        status = post(relay, letter, &mail, &kept, &error);
    if (status == MUSTER_OK)
        muster_letter_confirm(letter);
    else
        muster_letter_bounce(letter, status, &error);
    return kept;
}

void muster_relay_take(muster_relay *relay, muster_letter *letter)
{
    if (letter->performative == MUSTER__PERFORMATIVE__FAILURE && muster_is_an_ams(letter->sender))
        take_failure(relay, letter);
    else if (take_mail(relay, letter))
        return;
    muster_letter_destroy(letter);
}

/* ---- Outwards ---- */

/* A crowd can write faster than the bus delivers, and its mail must not be dropped. */
static void await_bus(const muster_relay *relay, muster_outbox *outbox)
{
    while (muster_outbox_congested(outbox) &&
           muster_mailbox_check(relay->mailbox, NULL) == MUSTER_OK)
        zclock_sleep(1);
}

/* The anonymous have no mailbox, so their answers go straight to their connection. */
static muster_parcel wrap(Muster__Message *message, const muster_letter *asked)
{
    if (*asked->sender)
        return (muster_parcel){.type = MUSTER_PARCEL_MAIL,
                               .bytes = muster_zframe_pack(&message->base)};
    message->n_receivers = 0;
    Muster__Envelope envelope = MUSTER__ENVELOPE__INIT;
    envelope.version = MUSTER_PROTOCOL_VERSION;
    envelope.n_messages = 1;
    envelope.messages = &message;
    return (muster_parcel){.type = MUSTER_PARCEL_ENVELOPE,
                           .peer = asked->origin.peer,
                           .bytes = muster_zframe_pack(&envelope.base)};
}

static void send_mail(const muster_relay *relay, const muster_mail *mail, const muster_outsider *to)
{
    const muster_letter *asked = to->letter;
    agent_name writer = name_of(relay, mail->from, asked->origin.platform);
    muster_mail_text content = muster_mail_write(mail);
    char token[32];
    snprintf(token, sizeof token, "%" PRIx32 "-%" PRIx64, to->id, mail->topic);

    Muster__AgentId sender = MUSTER__AGENT_ID__INIT, receiver = MUSTER__AGENT_ID__INIT;
    sender.name = writer.text;
    receiver.name = asked->sender;
    Muster__Message message = MUSTER__MESSAGE__INIT;
    message.performative = (Muster__Performative)mail->performative;
    message.sender = &sender;
    message.n_receivers = 1;
    message.receivers = (Muster__AgentId *[]){&receiver};
    message.content = (ProtobufCBinaryData){strlen(content.text), (uint8_t *)content.text};
    message.protocol = asked->protocol;
    message.conversation_id = asked->conversation_id;
    message.in_reply_to = asked->reply_with;
    message.reply_with = token;
    await_bus(relay, asked->origin.outbox);
    muster_outbox_post(asked->origin.outbox, wrap(&message, asked));
}

static void bounce(muster_relay *relay, const muster_news *unread, muster_status status,
                   const char *cause)
{
    const muster_outsider *sender = muster_outsiders_find(&relay->outsiders, unread->mail.from);
    /* Failures that post_failure made bear an outsider's id too, but are none of its mail. */
    if (!sender || (unread->mail.performative == MUSTER_FAILURE && !sender->has_sent_failure))
        return;
    agent_name reader = name_of(relay, unread->id, NULL);
    muster_error error;
    muster_error_write(&error, (muster_source){0}, "agent '%s' never read '%s': %s", reader.text,
                       muster_mail_write_topic(unread->mail.topic).text, cause);
    muster_letter letter = *sender->letter;
    letter.receiver = reader.text;
    await_bus(relay, letter.origin.outbox);
    muster_letter_bounce(&letter, status, &error);
}

void muster_relay_tell(muster_relay *relay, const muster_news *news)
{
    if (news->type == MUSTER_NEWS_BOUNCE) {
        bounce(relay, news, MUSTER_NOT_FOUND, "it has left the world");
        return;
    }
    const muster_outsider *to = muster_outsiders_find(&relay->outsiders, news->id);
    if (to)
        send_mail(relay, &news->mail, to);
    else if (news->mail.performative != MUSTER_FAILURE)
        post_failure(relay, (muster_id_range){news->mail.from, 1}, news->id, news->mail.topic);
}

void muster_relay_close(muster_relay *relay, muster_status status, const muster_error *error)
{
    size_t count;
    const muster_news *unread = muster_world_unread(relay->world, &count);
    for (size_t i = 0; i < count; i++)
        bounce(relay, &unread[i], status, error->message);
    muster_relay_forget(relay);
}

void muster_relay_forget(muster_relay *relay)
{
    muster_outsiders_release(&relay->outsiders);
    relay->outsiders = (muster_outsiders){0};
}
