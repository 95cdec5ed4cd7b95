#include "daemon/bus/router.h"

#include "daemon/bus/journey.h"
#include "daemon/bus/vetting.h"
#include "daemon/names.h"

static char *spell_out(muster_journey *trip, char *name)
{
    muster_full_name buffer;
    const char *service = muster_service_named(muster_shorten_copy(buffer, name, trip->ams->name));
    if (!*name || (!service && strchr(name, '@')))
        return name;
    return muster_answer_text(&trip->memory,
                              muster_qualify(buffer, service ? service : name, trip->ams->name));
}

/* Gives every name in full, and a foreign receiver the addresses that it has registered. */
static void complete(muster_journey *trip)
{
    Muster__Message *message = trip->message;
    if (!message->sender)
        message->sender = muster_answer_message(&trip->memory, &muster__agent_id__descriptor);
    message->sender->name = spell_out(trip, message->sender->name);
    for (size_t i = 0; i < message->n_reply_to; i++)
        message->reply_to[i]->name = spell_out(trip, message->reply_to[i]->name);
    for (size_t i = 0; i < message->n_receivers; i++) {
        Muster__AgentId *receiver = message->receivers[i];
        receiver->name = spell_out(trip, receiver->name);
        if (!trip->ams->mtp_address || muster_journey_is_foreign(trip) || receiver->n_addresses > 0)
            continue;
        const muster_member *known = muster_registry_find(&trip->ams->registry, receiver->name);
        receiver->n_addresses = known ? known->address_count : 0;
        receiver->addresses =
            muster_answer_alloc(&trip->memory, receiver->n_addresses, sizeof(char *));
        for (size_t j = 0; j < receiver->n_addresses; j++)
            receiver->addresses[j] = muster_answer_text(&trip->memory, known->addresses[j]);
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(Muster__AgentId *const *)a)->name, (*(Muster__AgentId *const *)b)->name);
}

/* Receivers are a set: one that is named twice gets one copy. */
static void deliver_to_all(muster_journey *trip)
{
    Muster__AgentId **receivers = trip->message->receivers;
    size_t count = trip->message->n_receivers;
    if (count == 1) {
        muster_journey_deliver(trip, receivers[0]->name);
        return;
    }
    Muster__AgentId **sorted = muster_answer_copy(&trip->memory, receivers, count * sizeof(void *));
    qsort(sorted, count, sizeof(void *), compare_names);
    bool served[MUSTER_MAX_RECEIVERS] = {false};
    for (size_t i = 0; i < count; i++) {
        Muster__AgentId **twin =
            bsearch(&receivers[i], sorted, count, sizeof(void *), compare_names);
        if (!served[twin - sorted])
            muster_journey_deliver(trip, receivers[i]->name);
        served[twin - sorted] = true;
    }
}

static void set_out(muster_journey *trip)
{
    Muster__Message *message = trip->message;
    /* Other platforms post once for each receiver, and the gateway says for which. */
    char *only = muster_journey_is_foreign(trip) ? spell_out(trip, message->delivered_to) : "";
    message->delivered_to = (char *)protobuf_c_empty_string;
    message->serial = 0;
    complete(trip);

    muster_sniffers *sniffers = &trip->ams->post->sniffers;
    if (sniffers->all.count > 0 && muster_journey_has_true_sender(trip))
        muster_sniffers_show(sniffers, trip->origin.peer, message);
    if (*only)
        muster_journey_deliver(trip, only);
    else
        deliver_to_all(trip);
}

/* Says not-understood and returns false if the bytes are no message. */
static bool unpack(muster_journey *trip, muster_peer from, const uint8_t *packed, size_t size)
{
    trip->origin = trip->ams->post->home;
    trip->origin.peer = from;
    trip->memory.arena = (muster_arena){0};
    trip->packed = (ProtobufCBinaryData){0};
    muster_error *error = &trip->memory.error;
    trip->message =
        muster_unpack(&muster__message__descriptor, packed, size, &trip->memory.arena, error);
    if (!trip->message) {
        muster_letter letter = muster_letter_blank(&trip->origin, from);
        muster_letter_not_understood(&letter, error->message);
    }
    return trip->message;
}

/* For a message that has not been vetted. */
static void turn_away(const muster_journey *trip, muster_status status, const muster_error *error)
{
    muster_letter *letter = muster_letter_create(&trip->origin, trip->message, MUSTER_AMS);
    if (status == MUSTER_INVALID)
        muster_letter_not_understood(letter, error->message);
    else
        muster_letter_fail(letter, status, error);
    muster_letter_destroy(letter);
}

void muster_route(muster_ams *ams, muster_connection *from, const uint8_t *packed, size_t size)
{
    muster_journey trip; /* Not zeroed, since most of it is room for an error. */
    trip.ams = ams;
    trip.from = from;
    if (unpack(&trip, from ? from->def.peer : (muster_peer){0}, packed, size)) {
        if (from)
            trip.origin.caller = from->def.caller;
        muster_error error;
        muster_status status =
            muster_vet_message(trip.message, size, muster_journey_is_foreign(&trip), &error);
        if (status == MUSTER_OK)
            set_out(&trip);
        else
            turn_away(&trip, status, &error);
    }
    muster_arena_release(&trip.memory.arena);
}

void muster_route_nowhere(muster_ams *ams, muster_peer from, const uint8_t *packed, size_t size,
                          muster_status status, const muster_error *error)
{
    muster_journey trip = {.ams = ams};
    if (unpack(&trip, from, packed, size))
        turn_away(&trip, status, error);
    muster_arena_release(&trip.memory.arena);
}

void muster_route_back(muster_ams *ams, zframe_t *envelope)
{
    muster_arena arena = {0};
    const Muster__Envelope *answers = muster_unpack(
        &muster__envelope__descriptor, zframe_data(envelope), zframe_size(envelope), &arena, NULL);
    for (size_t i = 0; answers && i < answers->n_messages; i++) {
        Muster__Message *answer = answers->messages[i];
        const char *agent = muster_shorten(answer->delivered_to, ams->name);
        muster_agent *world = muster_worlds_owner_of(&ams->worlds, agent);
        if (world && answer->performative == MUSTER__PERFORMATIVE__FAILURE)
            muster_agent_deliver(world, muster_letter_create(&ams->post->home, answer, agent));
    }
    muster_arena_release(&arena);
}
