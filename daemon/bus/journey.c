#include "daemon/bus/journey.h"

#include "daemon/ams/descriptions.h"
#include "daemon/ams/life.h"
#include "daemon/bus/doorman.h"
#include "daemon/bus/vetting.h"
#include "daemon/names.h"

/* ---- Telling the sender ---- */

static muster_letter *write_letter(const muster_journey *trip, const char *receiver)
{
    return muster_letter_create(&trip->origin, trip->message, receiver);
}

/* A letter that borrows from the message, only to be answered. */
static muster_letter stub(const muster_journey *trip, const char *receiver)
{
    const Muster__Message *message = trip->message;
    muster_letter letter = muster_letter_blank(&trip->origin, trip->origin.peer);
    letter.performative = message->performative;
    letter.wants_receipt = message->receipt;
    letter.sender = message->sender->name;
    letter.receiver = (char *)receiver;
    letter.protocol = message->protocol;
    letter.conversation_id = message->conversation_id;
    letter.reply_with = message->reply_with;
    return letter;
}

/* In the AMS's name. */
static void refuse(const muster_journey *trip, const muster_error *error)
{
    muster_answer answer = MUSTER_ANSWER_INIT;
    answer.error = *error;
    answer.exception = "unauthorised";
    muster_letter letter = stub(trip, MUSTER_AMS);
    muster_letter_answer(&letter, &answer, MUSTER_REFUSED);
}

/* ---- Senders ---- */

static bool is_anonymous(const muster_journey *trip)
{
    return !*trip->message->sender->name;
}

/* NULL unless the sender is registered. It is found anew for each receiver, since a message to the
 * AMS may remove it. */
static muster_member *find_sender(const muster_journey *trip)
{
    muster_full_name buffer;
    return muster_registry_find(
        &trip->ams->registry,
        muster_shorten_copy(buffer, trip->message->sender->name, trip->ams->name));
}

static muster_status check_sender(const muster_journey *trip, const muster_member *sender,
                                  const char *receiver, muster_error *error)
{
    const char *name = trip->message->sender->name;
    if (muster_journey_is_foreign(trip))
        return muster_check_foreign_name(name, trip->ams->name, error);
    if (!trip->from || is_anonymous(trip))
        return MUSTER_OK;
    if (!sender || sender->container != trip->from->container)
        return muster_fail(error, MUSTER_REFUSED,
                           "the sender '%s' is no agent of this connection; register it first",
                           name);
    if (muster_member_is_held(sender) && strcmp(receiver, MUSTER_AMS) != 0)
        return muster_fail(error, MUSTER_REFUSED, "the sender '%s' is %s, and may write only to %s",
                           name, muster_life_state_word(sender->state), MUSTER_AMS);
    return MUSTER_OK;
}

bool muster_journey_has_true_sender(const muster_journey *trip)
{
    return check_sender(trip, find_sender(trip), MUSTER_AMS, NULL) == MUSTER_OK;
}

/* ---- Receivers ---- */

/* A batched agent has the rights of its world's creator. */
static bool governs(const muster_journey *trip, const muster_agent *world)
{
    const muster_worlds *worlds = &trip->ams->worlds;
    muster_caller caller = trip->origin.caller;
    if (!trip->from) {
        const muster_agent *home = muster_worlds_owner_of(worlds, trip->message->sender->name);
        caller = home ? muster_worlds_creator(worlds, home) : caller;
    }
    return muster_caller_governs(caller, muster_worlds_creator(worlds, world).owner);
}

/* To `ams`, `df` or a world, which is `world` if it is one. */
static muster_status command(muster_journey *trip, const char *receiver, muster_agent *world,
                             muster_error *error)
{
    if (!trip->from)
        return muster_fail(error, MUSTER_REFUSED, "'%s' takes no mail from batched agents",
                           receiver);
    muster_letter *letter = write_letter(trip, receiver);
    const char *flaw = muster_vet_command(trip->message);
    if (flaw) {
        muster_letter_not_understood(letter, flaw);
        muster_letter_destroy(letter);
        return MUSTER_OK;
    }
    muster_letter_confirm(letter);
    letter->governs_world = world && governs(trip, world);
    if (world)
        muster_agent_deliver(world, letter);
    else if (strcmp(receiver, MUSTER_DF) == 0)
        muster_df_obey(trip->ams->df, letter);
    else
        muster_ams_obey(trip->ams, trip->from, letter);
    return MUSTER_OK;
}

static muster_status to_world(muster_journey *trip, muster_member *sender, const char *receiver,
                              muster_agent *world, muster_error *error)
{
    if (trip->from && !trip->from->def.may_command)
        return muster_fail(error, MUSTER_REFUSED,
                           "other platforms' agents may write to '%s' only if musterd is given "
                           "--mtp-commands",
                           receiver);
    if (strchr(receiver, '.')) {
        if (!governs(trip, world))
            return muster_fail(error, MUSTER_REFUSED,
                               "'%s' is in another's world; writing to it takes its owner's key, "
                               "or an administrator's",
                               receiver);
        muster_agent_deliver(world, write_letter(trip, receiver));
        return MUSTER_OK;
    }
    if (sender)
        sender->knows_worlds = true;
    return command(trip, receiver, world, error);
}

static ProtobufCBinaryData pack_once(muster_journey *trip)
{
    if (!trip->packed.data) {
        Muster__Message bare = *trip->message;
        bare.receipt = false;
        size_t size = muster__message__get_packed_size(&bare);
        trip->packed.data = muster_answer_alloc(&trip->memory, size, 1);
        trip->packed.len = muster__message__pack(&bare, trip->packed.data);
    }
    return trip->packed;
}

static muster_status enter(muster_journey *trip, muster_delivery delivery, muster_error *error)
{
    delivery.from = trip->origin.peer;
    delivery.message = trip->message;
    delivery.packed = pack_once(trip);
    return muster_custody_enter(trip->ams->post->custody, &delivery, error);
}

static muster_status to_client(muster_journey *trip, muster_member *member, const char *full_name,
                               muster_error *error)
{
    muster_delivery delivery = {
        .receiver = full_name,
        .to = member->container->connection,
        .inbox = &member->inbox,
        .hold = member->state != MUSTER_ACTIVE,
    };
    MUSTER_TRY(enter(trip, delivery, error));
    if (member->state == MUSTER_WAITING)
        muster_life_wake(trip->ams, member);
    if (trip->message->receipt) {
        muster_letter letter = stub(trip, full_name);
        muster_letter_confirm(&letter);
    }
    return MUSTER_OK;
}

static muster_status to_other_platform(muster_journey *trip, const char *name, muster_error *error)
{
    muster_post *post = trip->ams->post;
    muster_connection *gateway = muster_connections_find(post->connections, MUSTER_GATEWAY_PEER);
    if (!gateway)
        return muster_fail(error, MUSTER_NOT_FOUND,
                           "'%s' is on another platform, and musterd was started without --mtp",
                           name);
    if (muster_journey_is_foreign(trip))
        return muster_fail(error, MUSTER_REFUSED, "this platform relays no mail for '%s'", name);
    return enter(trip, (muster_delivery){.receiver = name, .to = gateway, .inbox = &post->abroad},
                 error);
}

/* Any error is for the sender to hear from the AMS. */
static muster_status dispatch(muster_journey *trip, muster_member *sender, const char *full_name,
                              const char *receiver, muster_error *error)
{
    muster_ams *ams = trip->ams;
    bool abroad = strchr(receiver, '@') && !receiver[muster_short_name_size(receiver, ams->name)];
    muster_member *member = abroad ? NULL : muster_registry_find(&ams->registry, receiver);
    if (member && is_anonymous(trip)) {
        muster_error_write(error, (muster_source){0},
                           "'%s' is no world but a client's agent, so mail for it needs a sender; "
                           "register an agent, and send as it",
                           receiver);
        refuse(trip, error);
        return MUSTER_OK;
    }
    if (member)
        return to_client(trip, member, full_name, error);
    if (abroad && is_anonymous(trip))
        return muster_fail(error, MUSTER_NOT_FOUND,
                           "'%s' is on another platform, where only a registered agent may write",
                           receiver);
    if (abroad)
        return to_other_platform(trip, full_name, error);
    if (muster_service_named(receiver))
        return command(trip, receiver, NULL, error);
    muster_agent *world = muster_worlds_owner_of(&ams->worlds, receiver);
    return world ? to_world(trip, sender, receiver, world, error)
                 : muster_describe_unknown(ams, receiver, error);
}

void muster_journey_deliver(muster_journey *trip, const char *full_name)
{
    muster_full_name buffer;
    const char *receiver = muster_shorten_copy(buffer, full_name, trip->ams->name);
    muster_member *sender = find_sender(trip);
    muster_error error;
    if (check_sender(trip, sender, receiver, &error) != MUSTER_OK) {
        refuse(trip, &error);
        return;
    }
    muster_status status = dispatch(trip, sender, full_name, receiver, &error);
    if (status != MUSTER_OK) {
        muster_letter letter = stub(trip, receiver);
        muster_letter_bounce(&letter, status, &error);
    }
}
