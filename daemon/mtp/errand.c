#include "daemon/mtp/errand.h"

#include "base/text/utf8.h"
#include "daemon/log.h"

static Muster__AgentId *addressee_of(const muster_errand *errand, muster_arena *arena)
{
    const char *local = errand->addressee == MUSTER_ASK_AMS ? MUSTER_AMS : MUSTER_DF;
    return muster_agent_id_abroad(muster_agent_id_create(arena, local), errand->means->home, arena);
}

static void tell_bus(muster_errand *errand, Muster__Performative act,
                     const Muster__Request *request)
{
    muster_arena arena = {0};
    Muster__Message message = MUSTER__MESSAGE__INIT;
    message.performative = act;
    message.sender = errand->asked->sender;
    MUSTER_APPEND(&arena, &message, receivers, addressee_of(errand, &arena));
    message.delivered_to = message.receivers[0]->name;
    message.language = MUSTER_LANGUAGE;
    message.ontology = MUSTER_ONTOLOGY;
    message.conversation_id = errand->conversation;
    if (request)
        message.content = muster_piece_pack(&arena, &request->base);
    muster_uplink_send(errand->means->uplink, &message);
    muster_arena_release(&arena);
}

/* Frees the content. `remark` may be NULL. Returns whether the answer is on its way. */
static bool say(muster_errand *errand, Muster__Performative act, muster_buffer *content,
                Muster__Extension *remark)
{
    const Muster__Message *asked = errand->asked;
    muster_arena arena = {0};
    Muster__AgentId *asker = asked->sender;
    Muster__Message answer = MUSTER__MESSAGE__INIT;
    answer.performative = act;
    answer.sender = addressee_of(errand, &arena);
    answer.receivers = asked->n_reply_to ? asked->reply_to : &asker;
    answer.n_receivers = asked->n_reply_to ? asked->n_reply_to : 1;
    answer.content = (ProtobufCBinaryData){content->count, (uint8_t *)content->items};
    answer.language = errand->order.subject ? asked->language : "fipa-sl0";
    answer.ontology = errand->order.subject ? asked->ontology : MUSTER_MANAGEMENT_ONTOLOGY;
    answer.protocol = asked->protocol;
    answer.conversation_id = asked->conversation_id;
    answer.in_reply_to = asked->reply_with;
    answer.extensions = &remark;
    answer.n_extensions = remark != NULL;

    bool sent = false;
    for (size_t i = 0; i < answer.n_receivers; i++) {
        muster_ticket ticket = {.subscription = errand->number};
        muster_error error;
        if (muster_courier_send(errand->means->courier, &answer, answer.receivers[i], ticket,
                                &error) == MUSTER_OK)
            sent = true;
        else
            muster_log_warning("an answer to another platform was not sent: %s", error.message);
    }
    free(content->items);
    muster_arena_release(&arena);
    return sent;
}

void muster_errand_object(muster_errand *errand, const muster_exception *exception, const char *why)
{
    muster_buffer content = {0};
    muster_exception_write(&content, exception, errand->order.subject);
    Muster__Extension reason = MUSTER__EXTENSION__INIT;
    reason.name = "X-Muster-Reason";
    reason.value = muster_piece_text(&errand->arena, why ? why : "");
    muster_utf8_repair(reason.value);
    say(errand, muster_exception_act(exception), &content, *reason.value ? &reason : NULL);
}

void muster_errand_fail(muster_errand *errand, const char *why)
{
    muster_errand_object(errand, &(muster_exception){"internal-error", {why}}, NULL);
}

void muster_errand_done(muster_errand *errand, const Muster__Entry *granted)
{
    muster_buffer content = {0};
    muster_order_write_done(&content, &errand->order, granted, errand->means->home);
    say(errand, MUSTER__PERFORMATIVE__INFORM, &content, NULL);
}

static bool say_results(muster_errand *errand, bool more)
{
    muster_buffer content = {0};
    muster_order_write_results(&content, &errand->order, &errand->results);
    free(errand->results.items);
    errand->results = (muster_buffer){0};
    Muster__Extension remark = MUSTER__EXTENSION__INIT;
    remark.name = "X-Muster-More";
    remark.value = "true";
    return say(errand, MUSTER__PERFORMATIVE__INFORM, &content, more ? &remark : NULL);
}

void muster_errand_describe(muster_errand *errand)
{
    muster_buffer_add(&errand->results, " ");
    muster_platform_description_write(&errand->results, errand->means->home);
    say_results(errand, false);
}

void muster_errand_ask(muster_errand *errand, ProtobufCBinaryData page)
{
    Muster__Request *request = &errand->order.request;
    uint64_t wanted = errand->order.max_results - errand->result_count;
    uint32_t limit = wanted == 0 ? 1 : wanted > UINT32_MAX ? 0 : (uint32_t)wanted;
    if (request->action_case == MUSTER__REQUEST__ACTION_SEARCH_AGENTS)
        request->search_agents->limit = limit, request->search_agents->page = page;
    if (request->action_case == MUSTER__REQUEST__ACTION_SEARCH_ENTRIES)
        request->search_entries->limit = limit, request->search_entries->page = page;

    static const Muster__Performative acts[] = {
        [MUSTER_ORDER_CHANGE] = MUSTER__PERFORMATIVE__REQUEST,
        [MUSTER_ORDER_SEARCH] = MUSTER__PERFORMATIVE__QUERY_REF,
        [MUSTER_ORDER_WATCH] = MUSTER__PERFORMATIVE__SUBSCRIBE,
    };
    tell_bus(errand, acts[errand->order.type], request);
}

void muster_errand_withdraw(muster_errand *errand)
{
    tell_bus(errand, MUSTER__PERFORMATIVE__CANCEL, NULL);
}

static bool hear_page(muster_errand *errand, const Muster__Reply *reply, size_t room)
{
    bool agents = reply->body_case == MUSTER__REPLY__BODY_AGENTS;
    size_t count = agents ? reply->agents->n_agents : reply->entries->n_entries, taken = 0;
    ProtobufCBinaryData next_page = agents ? reply->agents->next_page : reply->entries->next_page;
    const muster_home *home = errand->means->home;
    for (; taken < count && errand->result_count < errand->order.max_results; taken++) {
        muster_buffer_add(&errand->results, " ");
        if (agents)
            muster_agent_description_write(&errand->results, reply->agents->agents[taken], home);
        else
            muster_entry_write(&errand->results, reply->entries->entries[taken], home);
        errand->result_count++;
    }
    if (errand->results.count > room) {
        muster_errand_fail(errand, "the results are too many for one message; search for less, or "
                                   "give a smaller max-results");
        return false;
    }
    if (next_page.len > 0 && errand->result_count < errand->order.max_results) {
        muster_errand_ask(errand, next_page);
        return true;
    }
    say_results(errand, taken < count || next_page.len > 0);
    return false;
}

/* One that is gone has its name alone, which is how JADE's agents expect to hear of it. */
static bool hear_changes(muster_errand *errand, const Muster__EntryChanges *changes)
{
    for (size_t i = 0; i < changes->n_gone; i++) {
        Muster__Entry bare = MUSTER__ENTRY__INIT;
        bare.agent = changes->gone[i]->agent;
        muster_buffer_add(&errand->results, " ");
        muster_entry_write(&errand->results, &bare, errand->means->home);
    }
    for (size_t i = 0; i < changes->n_matching; i++) {
        muster_buffer_add(&errand->results, " ");
        muster_entry_write(&errand->results, changes->matching[i], errand->means->home);
    }
    if (say_results(errand, false))
        return true;
    muster_errand_withdraw(errand);
    muster_errand_fail(errand, "a notice could not be sent, so the subscription has ended");
    return false;
}

static bool hear_reply(muster_errand *errand, Muster__Performative act, const Muster__Reply *reply,
                       size_t room)
{
    if (act == MUSTER__PERFORMATIVE__AGREE) {
        muster_buffer content = {0};
        muster_order_write_agreement(&content, &errand->order);
        say(errand, act, &content, NULL);
        return true;
    }
    switch (reply->body_case) {
    case MUSTER__REPLY__BODY_FAILURE: {
        muster_exception exception = muster_exception_of(reply->failure);
        muster_errand_object(errand, &exception, reply->failure->message);
        return false;
    }
    case MUSTER__REPLY__BODY_AGENTS:
    case MUSTER__REPLY__BODY_ENTRIES:
        return hear_page(errand, reply, room);
    case MUSTER__REPLY__BODY_ENTRY_CHANGES:
        return hear_changes(errand, reply->entry_changes);
    default:
        muster_errand_done(errand,
                           reply->body_case == MUSTER__REPLY__BODY_ENTRY ? reply->entry : NULL);
        return false;
    }
}

bool muster_errand_hear(muster_errand *errand, const Muster__Message *answer, size_t room)
{
    muster_arena arena = {0};
    muster_error error;
    const Muster__Reply *reply = muster_unpack(&muster__reply__descriptor, answer->content.data,
                                               answer->content.len, &arena, &error);
    bool open = reply && hear_reply(errand, answer->performative, reply, room);
    if (!reply) {
        muster_errand_withdraw(errand);
        muster_errand_fail(errand, error.message);
    }
    muster_arena_release(&arena);
    return open;
}
