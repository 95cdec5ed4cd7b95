#include "daemon/bus/vetting.h"

#include <string.h>
#include <strings.h>

#include "base/limit.h"
#include "base/performative.h"
#include "daemon/quotas.h"

static bool too_long(const char *parameter)
{
    return strnlen(parameter, MUSTER_MAX_ECHOED_BYTES + 1) > MUSTER_MAX_ECHOED_BYTES;
}

static bool has_overlong_parameter(const Muster__Message *message)
{
    bool overlong = (message->sender && too_long(message->sender->name)) ||
                    too_long(message->delivered_to) || too_long(message->protocol) ||
                    too_long(message->conversation_id) || too_long(message->reply_with);
    for (size_t i = 0; i < message->n_receivers; i++)
        overlong |= too_long(message->receivers[i]->name);
    for (size_t i = 0; i < message->n_reply_to; i++)
        overlong |= too_long(message->reply_to[i]->name);
    return overlong;
}

/* These drop the fields that this release does not know, which protobuf-c passes on however
 * malformed: one such could make a whole envelope of others' mail unreadable to its receiver.
 * They return how many members all lists have. */
static size_t purge_extensions(Muster__Extension *const *extensions, size_t count)
{
    for (size_t i = 0; i < count; i++)
        extensions[i]->base.n_unknown_fields = 0;
    return count;
}

static size_t purge_agents(Muster__AgentId *const *agents, size_t count)
{
    size_t members = count;
    for (size_t i = 0; i < count; i++) {
        Muster__AgentId *agent = agents[i];
        agent->base.n_unknown_fields = 0;
        members += agent->n_addresses + purge_extensions(agent->extensions, agent->n_extensions);
        for (size_t j = 0; j < agent->n_resolvers; j++) {
            agent->resolvers[j]->base.n_unknown_fields = 0;
            members += 1 + agent->resolvers[j]->n_addresses;
        }
    }
    return members;
}

static size_t purge(Muster__Message *message)
{
    message->base.n_unknown_fields = 0;
    return purge_agents(&message->sender, message->sender ? 1 : 0) +
           purge_agents(message->receivers, message->n_receivers) +
           purge_agents(message->reply_to, message->n_reply_to) +
           purge_extensions(message->extensions, message->n_extensions);
}

/* Each receiver gets a copy of the message or causes an answer, so these limits are what keeps a
 * small message from costing the bus thread much. */
muster_status muster_vet_message(Muster__Message *message, size_t size, bool from_gateway,
                                 muster_error *error)
{
    size_t copies = from_gateway && *message->delivered_to ? 1 : message->n_receivers;
    if (copies == 0 || message->n_receivers > MUSTER_MAX_RECEIVERS)
        return muster_fail(error, MUSTER_INVALID, "a message needs 1 to %d receivers, not %zu",
                           MUSTER_MAX_RECEIVERS, message->n_receivers);
    if (purge(message) > MUSTER_MAX_LISTED)
        return muster_fail(error, MUSTER_INVALID,
                           "a message may hold up to %d agents, addresses, resolvers and "
                           "extensions together",
                           MUSTER_MAX_LISTED);
    if (size * copies > muster_limit(MUSTER_LIMIT_MESSAGE_MIB) << 20)
        return muster_fail(error, MUSTER_INVALID,
                           "the message is too large: with a copy for each receiver it passes %s; "
                           "send less, or to fewer at once",
                           muster_limit_named(MUSTER_LIMIT_MESSAGE_MIB).text);
    if (has_overlong_parameter(message))
        return muster_fail(error, MUSTER_INVALID,
                           "names, protocol, conversation_id and reply_with may have %d bytes each",
                           MUSTER_MAX_ECHOED_BYTES);
    if (!muster_performative_word((muster_performative)message->performative))
        return muster_fail(error, MUSTER_INVALID,
                           "the platform takes only FIPA's 22 performatives, and %d is none",
                           (int)message->performative);
    return MUSTER_OK;
}

const char *muster_vet_command(const Muster__Message *message)
{
    switch (message->performative) {
    case MUSTER__PERFORMATIVE__CANCEL:
        return NULL;
    case MUSTER__PERFORMATIVE__REQUEST:
    case MUSTER__PERFORMATIVE__QUERY_REF:
    case MUSTER__PERFORMATIVE__SUBSCRIBE:
        if (strcasecmp(message->language, MUSTER_LANGUAGE) == 0 &&
            strcasecmp(message->ontology, MUSTER_ONTOLOGY) == 0)
            return NULL;
        return "the language must be '" MUSTER_LANGUAGE "', and the ontology '" MUSTER_ONTOLOGY "'";
    default:
        return "this agent takes only request, query-ref, subscribe and cancel";
    }
}
