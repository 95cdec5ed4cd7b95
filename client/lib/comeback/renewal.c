#include "client/lib/comeback/renewal.h"

#include <math.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "client/lib/client.h"
#include "client/lib/conversations/conversation.h"
#include "client/lib/mail/incoming.h"
#include "client/lib/news_feed.h"

#define GREETING_TOKEN OWN_TOKEN "back"
#define LEDGER_TOKEN OWN_TOKEN "again"

enum { AGENTS_A_REQUEST = 4096 };

/* A visit to each open conversation, until one fails. */
typedef struct tour {
    muster_status (*visit)(muster_conversation *conversation, const struct tour *tour);
    const char *ams; /* Its full name, once that is known. */
    muster_status status;
    muster_error *error;
} tour;

static void visit_node(const void *node, VISIT turn, void *context)
{
    tour *all = context;
    if ((turn == leaf || turn == postorder) && all->status == MUSTER_OK)
        all->status = all->visit(*(muster_conversation *const *)node, all);
}

static muster_status make_tour(muster_client *client, tour all)
{
    twalk_r(client->conversations, visit_node, &all);
    return all.status;
}

static muster_status mark(muster_conversation *conversation, const tour *all)
{
    (void)all;
    conversation->is_cut_off =
        conversation->is_sent && conversation->at_stage[PARTY_FINISHED] < conversation->party_count;
    return MUSTER_OK;
}

void renewal_note_break(muster_client *client)
{
    make_tour(client, (tour){.visit = mark});
}

/* ---- Sending ---- */

/* Registers some from `*next` on, and moves that past them. */
static muster_status send_agents(muster_client *client, const held_agent **next,
                                 muster_error *error)
{
    Muster__RegisterAgents request = MUSTER__REGISTER_AGENTS__INIT;
    exchange talk = {.to = MUSTER_AMS,
                     .request = REQUEST(REGISTER_AGENTS, register_agents, &request)};
    request.again = true;
    request.lease_s = client->ledger.lease_s;
    request.agents = DRAFT_NEW(&talk.wire, Muster__AgentDescription *, AGENTS_A_REQUEST);
    Muster__AgentDescription *all =
        DRAFT_NEW(&talk.wire, Muster__AgentDescription, AGENTS_A_REQUEST);
    for (; all && request.agents && *next && request.n_agents < AGENTS_A_REQUEST;
         *next = (*next)->newer) {
        Muster__AgentDescription *agent = request.agents[request.n_agents++] = all++;
        muster__agent_description__init(agent);
        agent->name = (char *)(*next)->name;
        agent->ownership = draft_text(&talk.wire, "the ownership", (*next)->ownership);
        agent->group = draft_text(&talk.wire, "the group", (*next)->group);
        agent->state = (Muster__LifeState)(*next)->state;
    }
    return exchange_send(client, &talk, LEDGER_TOKEN, error);
}

static muster_status send_entry(muster_client *client, const held_agent *agent, muster_error *error)
{
    const double left_s = agent->entry_ends_s - muster_clock_s();
    if (!agent->entry.data || left_s <= 0)
        return MUSTER_OK;
    exchange talk = {.to = MUSTER_DF, .from = agent->name};
    Muster__Entry *entry = muster_unpack(&muster__entry__descriptor, agent->entry.data,
                                         agent->entry.len, &talk.wire.arena, error);
    if (!entry) {
        muster_arena_release(&talk.wire.arena);
        return MUSTER_FAILED;
    }
    entry->lease_s = isfinite(left_s) ? left_s : 0;
    talk.request = (Muster__Request)REQUEST(REGISTER_ENTRY, register_entry, entry);
    return exchange_send(client, &talk, LEDGER_TOKEN, error);
}

/* Any word from its agent keeps a body that the world still has. */
static muster_status send_body(muster_client *client, const held_agent *agent,
                               const held_body *body, muster_error *error)
{
    exchange talk = {.to = body->world, .from = agent->name};
    if (body->may_have_left) {
        Muster__AgentName own = MUSTER__AGENT_NAME__INIT;
        talk.act = ACT_QUERY;
        talk.request = (Muster__Request)REQUEST(LOCATE, locate, &own);
        return exchange_send(client, &talk, OWN_TOKEN, error);
    }
    Muster__Vector at = MUSTER__VECTOR__INIT;
    at.x = body->position.x;
    at.y = body->position.y;
    Muster__Embody embody = MUSTER__EMBODY__INIT;
    embody.position = &at;
    embody.radius = body->radius;
    embody.speed = body->speed;
    embody.floor = draft_text(&talk.wire, "the floor", body->floor);
    talk.request = (Muster__Request)REQUEST(EMBODY, embody, &embody);
    return exchange_send(client, &talk, LEDGER_TOKEN, error);
}

muster_status renewal_send_ledger(muster_client *client, muster_error *error)
{
    for (const held_agent *next = client->ledger.oldest; next;)
        MUSTER_TRY(send_agents(client, &next, error));
    for (const held_agent *agent = client->ledger.oldest; agent; agent = agent->newer) {
        MUSTER_TRY(send_entry(client, agent, error));
        for (const held_body *body = agent->bodies; body; body = body->next)
            MUSTER_TRY(send_body(client, agent, body, error));
    }
    return MUSTER_OK;
}

/* An order that a later one has replaced must not come back. */
static bool can_go_on(const muster_conversation *conversation)
{
    if (!conversation->service.content || *conversation->cancel_token)
        return false;
    if (conversation->service.action != MUSTER__REQUEST__ACTION_STEER)
        return true;
    const held_body *body = ledger_body(&conversation->client->ledger, conversation->key.initiator,
                                        conversation->parties[0].agent.name);
    return body && memcmp(body->order, conversation->service.id, sizeof body->order) == 0;
}

static muster_status reopen(muster_conversation *conversation, const tour *all)
{
    return conversation->is_cut_off && can_go_on(conversation)
               ? conversation_reopen(conversation, all->error)
               : MUSTER_OK;
}

muster_status renewal_send(muster_client *client, muster_error *error)
{
    MUSTER_TRY(exchange_greet(client, GREETING_TOKEN, error));
    MUSTER_TRY(renewal_send_ledger(client, error));
    MUSTER_TRY(news_feeds_renew(client, error));
    return make_tour(client, (tour){.visit = reopen, .error = error});
}

/* ---- Telling the application ---- */

typedef struct {
    const char *ams, *agent;
    const muster_conversation *within; /* Or NULL. */
} address;

/* As if the AMS had sent it. */
static muster_status deliver(muster_client *client, address to, const Muster__Reply *reply,
                             muster_error *error)
{
    char name[1024] = "";
    const char *platform = strchr(to.ams, '@');
    if (*to.agent)
        snprintf(name, sizeof name, "%.*s%s", (int)strcspn(to.agent, "@"), to.agent,
                 platform ? platform : "");
    Muster__AgentId sender = MUSTER__AGENT_ID__INIT, receiver = MUSTER__AGENT_ID__INIT;
    sender.name = (char *)to.ams;
    receiver.name = name;
    Muster__Message message = MUSTER__MESSAGE__INIT;
    message.performative = reply->body_case == BODY(FAILURE) ? MUSTER__PERFORMATIVE__FAILURE
                                                             : MUSTER__PERFORMATIVE__INFORM;
    message.sender = &sender;
    message.n_receivers = *name ? 1 : 0;
    message.receivers = (Muster__AgentId *[]){&receiver};
    message.delivered_to = name;
    message.language = MUSTER_LANGUAGE;
    message.ontology = MUSTER_ONTOLOGY;
    message.protocol = to.within ? (char *)to.within->protocol : "muster-link";
    if (to.within)
        message.conversation_id = message.in_reply_to = (char *)to.within->id;
    message.content = muster_pack(&reply->base);
    const muster_status status =
        message.content.data ? incoming_add(client, &message, error) : out_of_memory(error);
    free(message.content.data);
    return status;
}

static muster_status warn(muster_client *client, address to, const char *what, const char *why,
                          muster_error *error)
{
    char text[2 * sizeof error->message];
    snprintf(text, sizeof text, "the link to the daemon broke, and %s%s", what, why);
    Muster__Failure failure = MUSTER__FAILURE__INIT;
    failure.code = MUSTER__FAILURE__CODE__UNAVAILABLE;
    failure.exception = "link-broken";
    failure.message = text;
    Muster__Reply reply = MUSTER__REPLY__INIT;
    reply.body_case = BODY(FAILURE);
    reply.failure = &failure;
    return deliver(client, to, &reply, error);
}

static muster_status tell_conversation(muster_conversation *conversation, const tour *all)
{
    if (!conversation->is_cut_off)
        return MUSTER_OK;
    conversation->is_cut_off = false;
    const address to = {all->ams, conversation->key.initiator, conversation};
    if (!can_go_on(conversation))
        return warn(conversation->client, to, "this conversation's messages may have been lost", "",
                    all->error);
    if (conversation->service.action != MUSTER__REQUEST__ACTION_SNIFF ||
        !conversation->at_stage[PARTY_ENGAGED])
        return MUSTER_OK;
    Muster__Sniffed gap = MUSTER__SNIFFED__INIT;
    gap.time_ms = connection_date_ms();
    Muster__Reply reply = MUSTER__REPLY__INIT;
    reply.body_case = BODY(SNIFFED);
    reply.sniffed = &gap;
    return deliver(conversation->client, to, &reply, all->error);
}

static muster_status tell_of_break(muster_client *client, const char *ams, muster_error *error)
{
    MUSTER_TRY(make_tour(client, (tour){.visit = tell_conversation, .ams = ams, .error = error}));
    if (!client->comeback.owes_warning)
        return MUSTER_OK;
    client->comeback.owes_warning = false;
    static const char what[] = "mail that was on its way, in either direction, may have been lost";
    for (const held_agent *agent = client->ledger.oldest; agent; agent = agent->newer)
        MUSTER_TRY(warn(client, (address){ams, agent->name, NULL}, what, "", error));
    return client->ledger.oldest ? MUSTER_OK
                                 : warn(client, (address){ams, "", NULL}, what, "", error);
}

bool renewal_is_answered_by(const Muster__Message *message)
{
    return message->sender && (strcmp(message->in_reply_to, GREETING_TOKEN) == 0 ||
                               strcmp(message->in_reply_to, LEDGER_TOKEN) == 0);
}

muster_status renewal_hear(muster_client *client, const Muster__Message *message,
                           const Muster__Reply *reply, muster_error *error)
{
    const char *from = message->sender->name, *platform = strchr(from, '@');
    if (strcmp(message->in_reply_to, GREETING_TOKEN) == 0)
        return tell_of_break(client, from, error);
    char ams[128];
    snprintf(ams, sizeof ams, MUSTER_AMS "%s", platform ? platform : "");
    const address to = {ams, message->delivered_to, NULL};
    if (reply->body_case == BODY(WHEREABOUTS))
        return warn(client, to, "the agent has a new body, where its last was seen, in ", from,
                    error);
    const Muster__Failure *failure = reply->body_case == BODY(FAILURE) ? reply->failure : NULL;
    if (!failure || strcmp(failure->exception, "already-registered") == 0 ||
        strcmp(failure->exception, "already-embodied") == 0)
        return MUSTER_OK;
    if (!*to.agent) { /* None of its agents may come back, as when its key has lost that right. */
        connection_close(client);
        return exchange_failure(failure, error);
    }
    held_body *body =
        ledger_body(&client->ledger, to.agent, *failure->agent ? failure->agent : from);
    if (body)
        body->may_have_left = true;
    return ledger_has(&client->ledger, to.agent)
               ? warn(client, to,
                      body ? "the agent's body is lost: " : "the agent's entry is lost: ",
                      failure->message, error)
               : MUSTER_OK;
}
