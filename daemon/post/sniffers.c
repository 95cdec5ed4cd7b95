#include "daemon/post/sniffers.h"

#include "daemon/names.h"

typedef struct muster_sniffer {
    muster_letter *letter;
    char **names; /* Full, and sorted. */
    size_t name_count;
    uint64_t missed;
} sniffer;

static void drop(muster_sniffers *sniffers, size_t index)
{
    sniffer *dropped = &sniffers->all.items[index];
    muster_letter_destroy(dropped->letter);
    for (size_t i = 0; i < dropped->name_count; i++)
        free(dropped->names[i]);
    free(dropped->names);
    *dropped = sniffers->all.items[--sniffers->all.count];
}

void muster_sniffers_release(muster_sniffers *sniffers)
{
    while (sniffers->all.count > 0)
        drop(sniffers, 0);
    free(sniffers->all.items);
}

/* Returns the count if nobody sniffs in the letter's conversation. */
static size_t find(const muster_sniffers *sniffers, const muster_letter *letter)
{
    size_t i = 0;
    while (i < sniffers->all.count &&
           !muster_letter_same_conversation(sniffers->all.items[i].letter, letter))
        i++;
    return i;
}

static muster_status check(const muster_sniffers *sniffers, const muster_letter *letter,
                           muster_error *error)
{
    const Muster__Sniff *sniff = letter->request->sniff;
    if (!*letter->conversation_id)
        return muster_fail(error, MUSTER_INVALID, "a subscription needs a conversation_id");
    if (sniff->n_agents > MUSTER_MAX_SNIFFED_NAMES)
        return muster_fail(error, MUSTER_INVALID, "a sniffer may name up to %d agents, not %zu",
                           MUSTER_MAX_SNIFFED_NAMES, sniff->n_agents);
    if (find(sniffers, letter) < sniffers->all.count)
        return muster_fail(error, MUSTER_REFUSED, "conversation '%s' already has a subscription",
                           letter->conversation_id);
    if (sniffers->all.count == MUSTER_MAX_SNIFFERS)
        return muster_fail(error, MUSTER_REFUSED,
                           "the daemon has its limit of %d sniffers; end one first",
                           MUSTER_MAX_SNIFFERS);
    return MUSTER_OK;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

muster_status muster_sniffers_add(muster_sniffers *sniffers, muster_letter *letter,
                                  muster_error *error)
{
    MUSTER_TRY(check(sniffers, letter, error));
    const Muster__Sniff *sniff = letter->request->sniff;
    const char *platform = letter->origin.platform;
    sniffer added = {letter, MUSTER_NEW(char *, sniff->n_agents), sniff->n_agents, 0};
    for (size_t i = 0; i < added.name_count; i++) {
        muster_full_name full;
        added.names[i] = muster_copy_text(
            muster_qualify(full, muster_shorten(sniff->agents[i], platform), platform));
    }
    qsort(added.names, added.name_count, sizeof *added.names, compare_names);
    MUSTER_PUSH(sniffers->all, added);

    muster_letter_drop_request(letter);
    muster_letter_tie(letter);
    muster_letter_reply(letter, MUSTER__PERFORMATIVE__AGREE, &(Muster__Reply)MUSTER__REPLY__INIT);
    return MUSTER_OK;
}

muster_status muster_sniffers_cancel(muster_sniffers *sniffers, const muster_letter *letter,
                                     muster_error *error)
{
    size_t index = find(sniffers, letter);
    if (index == sniffers->all.count)
        return muster_fail(error, MUSTER_NOT_FOUND, "conversation '%s' has no subscription to '%s'",
                           letter->conversation_id, letter->receiver);
    drop(sniffers, index);
    return MUSTER_OK;
}

void muster_sniffers_forget(muster_sniffers *sniffers, muster_peer peer)
{
    for (size_t i = sniffers->all.count; i-- > 0;)
        if (muster_peer_equal(&sniffers->all.items[i].letter->origin.peer, &peer))
            drop(sniffers, i);
}

static bool names(const sniffer *who, const Muster__AgentId *agent)
{
    return agent &&
           bsearch(&agent->name, who->names, who->name_count, sizeof *who->names, compare_names);
}

/* Between the operator and the platform, so that no agent's mail can hide here. */
static bool is_look(const Muster__Message *message)
{
    if (strcmp(message->conversation_id, MUSTER_VIEWER_CONVERSATION) != 0)
        return false;
    const bool from_operator = !message->sender || !*message->sender->name;
    return message->n_receivers == 0 ||
           (from_operator && message->performative == MUSTER__PERFORMATIVE__QUERY_REF);
}

static bool wants(const sniffer *who, muster_peer peer, const Muster__Message *message)
{
    if (is_look(message))
        return false;
    if (muster_peer_equal(&who->letter->origin.peer, &peer) &&
        strcmp(who->letter->conversation_id, message->conversation_id) == 0)
        return false;
    bool wanted = who->name_count == 0 || names(who, message->sender);
    for (size_t i = 0; i < message->n_receivers && !wanted; i++)
        wanted = names(who, message->receivers[i]);
    return wanted;
}

/* Returns whether there was room. The message may be NULL. */
static bool inform(const muster_sniffers *sniffers, sniffer *who, const Muster__Message *message)
{
    muster_connection *to =
        muster_connections_find(sniffers->connections, who->letter->origin.peer);
    size_t size = message ? muster__message__get_packed_size(message) : 0;
    if (!to || to->backlog.bytes[MUSTER_CARGO_ANSWER] + size > MUSTER_MAX_SNIFFED_BYTES)
        return false;

    Muster__Sniffed sniffed = MUSTER__SNIFFED__INIT;
    sniffed.message = (Muster__Message *)message;
    sniffed.time_ms = zclock_time();
    sniffed.missed = who->missed;
    Muster__Reply reply = MUSTER__REPLY__INIT;
    reply.body_case = MUSTER__REPLY__BODY_SNIFFED;
    reply.sniffed = &sniffed;
    zframe_t *envelope =
        muster_letter_pack_reply(who->letter, MUSTER__PERFORMATIVE__INFORM, &reply);
    muster_connections_answer(sniffers->connections, to, envelope);
    zframe_destroy(&envelope);
    who->missed = 0;
    return true;
}

void muster_sniffers_show(muster_sniffers *sniffers, muster_peer peer,
                          const Muster__Message *message)
{
    for (size_t i = 0; i < sniffers->all.count; i++) {
        sniffer *who = &sniffers->all.items[i];
        if (wants(who, peer, message) && !inform(sniffers, who, message))
            who->missed++;
    }
}

void muster_sniffers_sweep(muster_sniffers *sniffers)
{
    for (size_t i = 0; i < sniffers->all.count; i++)
        if (sniffers->all.items[i].missed > 0)
            inform(sniffers, &sniffers->all.items[i], NULL);
}
