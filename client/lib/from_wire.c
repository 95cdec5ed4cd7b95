#include "client/lib/from_wire.h"

#include "client/lib/mail/names.h"

static muster_texts texts_of(answer_builder *builder, char *const *from, size_t count)
{
    const char **all = ANSWER_LIST(builder, const char *, count);
    for (size_t i = 0; all && i < count; i++)
        all[i] = answer_text(builder, from[i]);
    return (muster_texts){count, all};
}

static muster_extension *extensions_of(answer_builder *builder, Muster__Extension *const *from,
                                       size_t count)
{
    muster_extension *all = ANSWER_LIST(builder, muster_extension, count);
    for (size_t i = 0; all && i < count; i++)
        all[i] = (muster_extension){answer_text(builder, from[i]->name),
                                    answer_text(builder, from[i]->value)};
    return all;
}

static muster_aid *resolvers_of(answer_builder *builder, Muster__Resolver *const *from,
                                size_t count)
{
    muster_aid *all = ANSWER_LIST(builder, muster_aid, count);
    for (size_t i = 0; all && i < count; i++)
        all[i] =
            (muster_aid){.name = answer_text(builder, from[i]->name),
                         .addresses = texts_of(builder, from[i]->addresses, from[i]->n_addresses)};
    return all;
}

muster_aid answer_aid(answer_builder *builder, const Muster__AgentId *aid)
{
    if (!aid)
        return (muster_aid){.name = ""};
    return (muster_aid){.name = answer_text(builder, aid->name),
                        .addresses = texts_of(builder, aid->addresses, aid->n_addresses),
                        .resolver_count = aid->n_resolvers,
                        .resolvers = resolvers_of(builder, aid->resolvers, aid->n_resolvers),
                        .extension_count = aid->n_extensions,
                        .extensions = extensions_of(builder, aid->extensions, aid->n_extensions)};
}

static muster_aid *aids_of(answer_builder *builder, Muster__AgentId *const *from, size_t count)
{
    muster_aid *all = ANSWER_LIST(builder, muster_aid, count);
    for (size_t i = 0; all && i < count; i++)
        all[i] = answer_aid(builder, from[i]);
    return all;
}

static const char *content_of(answer_builder *builder, ProtobufCBinaryData content)
{
    char *copy = content.len ? ANSWER_LIST(builder, char, content.len + 1) : NULL;
    if (!copy)
        return "";
    copy[content.len] = '\0';
    return memcpy(copy, content.data, content.len);
}

static void copy_parameters(answer_builder *builder, const Muster__Message *from,
                            muster_message *to)
{
    *to = (muster_message){
        .performative = (muster_performative)from->performative,
        .sender = answer_aid(builder, from->sender),
        .receiver_count = from->n_receivers,
        .receivers = aids_of(builder, from->receivers, from->n_receivers),
        .reply_to_count = from->n_reply_to,
        .reply_to = aids_of(builder, from->reply_to, from->n_reply_to),
        .content = content_of(builder, from->content),
        .content_size = from->content.len,
        .language = answer_text(builder, from->language),
        .encoding = answer_text(builder, from->encoding),
        .ontology = answer_text(builder, from->ontology),
        .protocol = answer_text(builder, from->protocol),
        .conversation_id = answer_text(builder, from->conversation_id),
        .reply_with = answer_text(builder, from->reply_with),
        .in_reply_to = answer_text(builder, from->in_reply_to),
        .reply_by_ms = from->reply_by_ms,
        .extension_count = from->n_extensions,
        .extensions = extensions_of(builder, from->extensions, from->n_extensions),
        .flags = from->receipt ? MUSTER_RECEIPT : 0,
        .delivered_to = answer_text(builder, from->delivered_to),
    };
}

static muster_property *properties_of(answer_builder *builder, Muster__Property *const *from,
                                      size_t count)
{
    muster_property *all = ANSWER_LIST(builder, muster_property, count);
    for (size_t i = 0; all && i < count; i++)
        all[i] = (muster_property){answer_text(builder, from[i]->name),
                                   answer_text(builder, from[i]->value), from[i]->term};
    return all;
}

/* Entries and services have the same three lists. */
#define ABILITIES_OF(builder, from)                                            \
    .protocols = texts_of(builder, (from)->protocols, (from)->n_protocols),    \
    .ontologies = texts_of(builder, (from)->ontologies, (from)->n_ontologies), \
    .languages = texts_of(builder, (from)->languages, (from)->n_languages)

static muster_service *services_of(answer_builder *builder, Muster__Service *const *from,
                                   size_t count)
{
    muster_service *all = ANSWER_LIST(builder, muster_service, count);
    for (size_t i = 0; all && i < count; i++)
        all[i] = (muster_service){
            .name = answer_text(builder, from[i]->name),
            .type = answer_text(builder, from[i]->type),
            .ownership = answer_text(builder, from[i]->ownership),
            ABILITIES_OF(builder, from[i]),
            .property_count = from[i]->n_properties,
            .properties = properties_of(builder, from[i]->properties, from[i]->n_properties)};
    return all;
}

const muster_entry *answer_entry(answer_builder *builder, const Muster__Entry *entry)
{
    return KEEP(builder, muster_entry, .agent = answer_aid(builder, entry->agent),
                .service_count = entry->n_services,
                .services = services_of(builder, entry->services, entry->n_services),
                ABILITIES_OF(builder, entry), .lease_s = entry->lease_s,
                .expires_ms = entry->expires_ms);
}

const muster_entry *const *answer_entries(answer_builder *builder, Muster__Entry *const *entries,
                                          size_t count)
{
    const muster_entry **all = ANSWER_LIST(builder, const muster_entry *, count);
    for (size_t i = 0; all && i < count; i++)
        all[i] = answer_entry(builder, entries[i]);
    return all;
}

static muster_vector vector_of(const Muster__Vector *vector)
{
    return vector ? (muster_vector){vector->x, vector->y} : (muster_vector){0};
}

const muster_whereabouts *answer_whereabouts(answer_builder *builder,
                                             const Muster__Whereabouts *from)
{
    return KEEP(builder, muster_whereabouts, .id = from->id, .position = vector_of(from->position),
                .velocity = vector_of(from->velocity), .time_s = from->time_s,
                .site = answer_text(builder, from->site),
                .floor = answer_text(builder, from->floor));
}

static const muster_sniffed *sniffed_of(answer_builder *builder, const Muster__Sniffed *from)
{
    muster_message *message = from->message ? ANSWER_LIST(builder, muster_message, 1) : NULL;
    if (message)
        copy_parameters(builder, from->message, message);
    return KEEP(builder, muster_sniffed, .message = message, .time_ms = from->time_ms,
                .missed = from->missed);
}

static const muster_entry_changes *changes_of(answer_builder *builder,
                                              const Muster__EntryChanges *from)
{
    return KEEP(builder, muster_entry_changes, .matching_count = from->n_matching,
                .matching = answer_entries(builder, from->matching, from->n_matching),
                .gone_count = from->n_gone,
                .gone = answer_entries(builder, from->gone, from->n_gone), .afresh = from->afresh);
}

muster_status failure_status(const Muster__Failure *failure)
{
    int code = (int)failure->code;
    return code > MUSTER_OK && code <= MUSTER_FAILED ? (muster_status)code : MUSTER_FAILED;
}

static const muster_notice *notice_of(answer_builder *builder, const Muster__Reply *reply)
{
    muster_notice notice = {.reason = "", .exception = "", .agent = ""};
    switch (reply->body_case) {
    case BODY(FAILURE):
        notice.status = failure_status(reply->failure);
        notice.reason = answer_text(builder, reply->failure->message);
        notice.exception = answer_text(builder, reply->failure->exception);
        notice.agent = answer_text(builder, reply->failure->agent);
        break;
    case BODY(RECEIPT):
        notice.agent = answer_text(builder, reply->receipt->name);
        break;
    case BODY(AGENT):
        notice.agent = answer_text(builder, reply->agent->name);
        notice.state = (muster_life_state)reply->agent->state;
        break;
    case BODY(SNIFFED):
        notice.sniffed = sniffed_of(builder, reply->sniffed);
        break;
    case BODY(ENTRY_CHANGES):
        notice.changes = changes_of(builder, reply->entry_changes);
        break;
    case BODY(WHEREABOUTS):
        notice.whereabouts = answer_whereabouts(builder, reply->whereabouts);
        break;
    default:
        break;
    }
    return answer_keep(builder, &notice, sizeof notice);
}

/* Whatever another client sends has a serial, and no client is named ams, so none can forge a
 * notice. Another platform's ams may tell of mail that it could not deliver. */
static bool platform_speaks(const Muster__Message *message)
{
    bool bounce = message->performative == MUSTER__PERFORMATIVE__FAILURE && message->sender &&
                  name_compare_local(message->sender->name, MUSTER_AMS) == 0;
    return (!message->serial || bounce) && strcmp(message->language, MUSTER_LANGUAGE) == 0 &&
           strcmp(message->ontology, MUSTER_ONTOLOGY) == 0;
}

void answer_message(answer_builder *builder, const Muster__Message *from, muster_message *to)
{
    copy_parameters(builder, from, to);
    if (!platform_speaks(from))
        return;
    muster_arena scratch = {0};
    const Muster__Reply *reply = muster_unpack(&muster__reply__descriptor, from->content.data,
                                               from->content.len, &scratch, NULL);
    builder->malformed |= !reply && !from->serial;
    if (reply && (!from->serial || reply->body_case == BODY(FAILURE)))
        to->notice = notice_of(builder, reply);
    muster_arena_release(&scratch);
}
