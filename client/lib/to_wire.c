#include "client/lib/to_wire.h"

#include "base/performative.h"
#include "base/text/utf8.h"

static void *note(draft *wire, muster_status status, const char *what, const char *fault)
{
    if (wire->status == MUSTER_OK) {
        wire->status = status;
        wire->what = what;
        wire->fault = fault;
    }
    return NULL;
}

muster_status draft_check(const draft *wire, muster_error *error)
{
    if (wire->status == MUSTER_OK)
        return MUSTER_OK;
    return muster_fail(error, wire->status, "%s %s", wire->what, wire->fault);
}

void *draft_alloc(draft *wire, size_t count, size_t size)
{
    if (!count)
        return NULL;
    void *items = count <= SIZE_MAX / size ? muster_arena_alloc(&wire->arena, count * size) : NULL;
    return items ? items : note(wire, MUSTER_FAILED, "memory", "ran out");
}

char *draft_text(draft *wire, const char *what, const char *text)
{
    if (text && !muster_utf8_valid(text))
        note(wire, MUSTER_INVALID, what, "must be UTF-8 text");
    return (char *)(text ? text : protobuf_c_empty_string);
}

char *draft_name(draft *wire, const char *what, const char *name)
{
    if (!name || !*name)
        note(wire, MUSTER_INVALID, what, "must not be empty");
    return draft_text(wire, what, name);
}

/* Room for the wire's pointers to the `count` things at `items`. */
static void *draft_list(draft *wire, const void *items, size_t count)
{
    if (count && !items)
        return note(wire, MUSTER_INVALID, "a list", "has a count, but is NULL");
    return (void *)DRAFT_NEW(wire, void *, count);
}

char **draft_names(draft *wire, const char *what, muster_texts names)
{
    char **all = draft_list(wire, names.items, names.count);
    for (size_t i = 0; all && i < names.count; i++)
        all[i] = draft_name(wire, what, names.items[i]);
    return all;
}

static void *place(draft *wire, const void *value, size_t size)
{
    void *copy = draft_alloc(wire, 1, size);
    return copy ? memcpy(copy, value, size) : NULL;
}

static Muster__Extension **extensions_of(draft *wire, const muster_extension *from, size_t count)
{
    Muster__Extension **all = draft_list(wire, from, count);
    for (size_t i = 0; all && i < count; i++) {
        Muster__Extension to = MUSTER__EXTENSION__INIT;
        to.name = draft_name(wire, "an extension's name", from[i].name);
        to.value = draft_text(wire, "an extension's value", from[i].value);
        all[i] = place(wire, &to, sizeof to);
    }
    return all;
}

static Muster__Resolver **resolvers_of(draft *wire, const muster_aid *from, size_t count)
{
    Muster__Resolver **all = draft_list(wire, from, count);
    for (size_t i = 0; all && i < count; i++) {
        Muster__Resolver to = MUSTER__RESOLVER__INIT;
        to.name = draft_name(wire, "a resolver's name", from[i].name);
        to.n_addresses = from[i].addresses.count;
        to.addresses = draft_names(wire, "an address", from[i].addresses);
        all[i] = place(wire, &to, sizeof to);
    }
    return all;
}

Muster__AgentId *draft_aid(draft *wire, const muster_aid *aid)
{
    Muster__AgentId to = MUSTER__AGENT_ID__INIT;
    to.name = draft_name(wire, "an agent's name", aid->name);
    to.n_addresses = aid->addresses.count;
    to.addresses = draft_names(wire, "an address", aid->addresses);
    to.n_resolvers = aid->resolver_count;
    to.resolvers = resolvers_of(wire, aid->resolvers, aid->resolver_count);
    to.n_extensions = aid->extension_count;
    to.extensions = extensions_of(wire, aid->extensions, aid->extension_count);
    return place(wire, &to, sizeof to);
}

static Muster__AgentId *aid_if_named(draft *wire, const muster_aid *aid)
{
    return aid->name && *aid->name ? draft_aid(wire, aid) : NULL;
}

static Muster__AgentId **aids_of(draft *wire, const muster_aid *from, size_t count)
{
    Muster__AgentId **all = draft_list(wire, from, count);
    for (size_t i = 0; all && i < count; i++)
        all[i] = draft_aid(wire, &from[i]);
    return all;
}

static void check_message(draft *wire, const muster_message *message)
{
    if (!muster_performative_word(message->performative))
        note(wire, MUSTER_INVALID, "a message", "needs one of FIPA's performatives");
    if (!message->receiver_count)
        note(wire, MUSTER_INVALID, "a message", "needs a receiver");
    if (message->content_size && !message->content)
        note(wire, MUSTER_INVALID, "the content", "has a size, but is NULL");
    if (message->flags & ~(uint64_t)MUSTER_RECEIPT)
        note(wire, MUSTER_INVALID, "a flag", "needs a newer libmuster than " MUSTER_VERSION);
}

Muster__Message *draft_message(draft *wire, const muster_message *message)
{
    check_message(wire, message);
    Muster__Message to = MUSTER__MESSAGE__INIT;
    to.performative = (Muster__Performative)message->performative;
    to.sender = aid_if_named(wire, &message->sender);
    to.n_receivers = message->receiver_count;
    to.receivers = aids_of(wire, message->receivers, message->receiver_count);
    to.n_reply_to = message->reply_to_count;
    to.reply_to = aids_of(wire, message->reply_to, message->reply_to_count);
    to.content = (ProtobufCBinaryData){message->content_size, (uint8_t *)message->content};
    to.language = draft_text(wire, "the language", message->language);
    to.encoding = draft_text(wire, "the encoding", message->encoding);
    to.ontology = draft_text(wire, "the ontology", message->ontology);
    to.protocol = draft_text(wire, "the protocol", message->protocol);
    to.conversation_id = draft_text(wire, "the conversation-id", message->conversation_id);
    to.reply_with = draft_text(wire, "reply-with", message->reply_with);
    to.in_reply_to = draft_text(wire, "in-reply-to", message->in_reply_to);
    to.reply_by_ms = message->reply_by_ms;
    to.n_extensions = message->extension_count;
    to.extensions = extensions_of(wire, message->extensions, message->extension_count);
    to.receipt = (message->flags & MUSTER_RECEIPT) != 0;
    return place(wire, &to, sizeof to);
}

static Muster__Property **properties_of(draft *wire, const muster_property *from, size_t count)
{
    Muster__Property **all = draft_list(wire, from, count);
    for (size_t i = 0; all && i < count; i++) {
        Muster__Property to = MUSTER__PROPERTY__INIT;
        to.name = draft_name(wire, "a property's name", from[i].name);
        to.value = draft_text(wire, "a property's value", from[i].value);
        to.term = from[i].term;
        all[i] = place(wire, &to, sizeof to);
    }
    return all;
}

/* Entries and services have the same three lists. */
#define DRAFT_ABILITIES(wire, to, from)                                        \
    do {                                                                       \
        (to).n_protocols = (from).protocols.count;                             \
        (to).protocols = draft_names(wire, "a protocol", (from).protocols);    \
        (to).n_ontologies = (from).ontologies.count;                           \
        (to).ontologies = draft_names(wire, "an ontology", (from).ontologies); \
        (to).n_languages = (from).languages.count;                             \
        (to).languages = draft_names(wire, "a language", (from).languages);    \
    } while (0)

static Muster__Service **services_of(draft *wire, const muster_service *from, size_t count)
{
    Muster__Service **all = draft_list(wire, from, count);
    for (size_t i = 0; all && i < count; i++) {
        Muster__Service to = MUSTER__SERVICE__INIT;
        to.name = draft_text(wire, "a service's name", from[i].name);
        to.type = draft_text(wire, "a service's type", from[i].type);
        to.ownership = draft_text(wire, "a service's ownership", from[i].ownership);
        DRAFT_ABILITIES(wire, to, from[i]);
        to.n_properties = from[i].property_count;
        to.properties = properties_of(wire, from[i].properties, from[i].property_count);
        all[i] = place(wire, &to, sizeof to);
    }
    return all;
}

Muster__Entry *draft_entry(draft *wire, const muster_entry *entry)
{
    Muster__Entry to = MUSTER__ENTRY__INIT;
    to.agent = aid_if_named(wire, &entry->agent);
    to.n_services = entry->service_count;
    to.services = services_of(wire, entry->services, entry->service_count);
    DRAFT_ABILITIES(wire, to, *entry);
    to.lease_s = entry->lease_s;
    return place(wire, &to, sizeof to);
}
