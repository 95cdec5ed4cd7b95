#include "proto/fipa/acl.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/performative.h"
#include "base/text/utf8.h"
#include "proto/fipa/base64.h"
#include "proto/fipa/date.h"

/* JADE's mark on content that is not text. */
#define ENCODING_MARK "JADE-Encoding"

static const struct {
    const char *keyword;
    size_t offset;
} texts[] = {
    {":language", offsetof(Muster__Message, language)},
    {":encoding", offsetof(Muster__Message, encoding)},
    {":ontology", offsetof(Muster__Message, ontology)},
    {":protocol", offsetof(Muster__Message, protocol)},
    {":conversation-id", offsetof(Muster__Message, conversation_id)},
    {":reply-with", offsetof(Muster__Message, reply_with)},
    {":in-reply-to", offsetof(Muster__Message, in_reply_to)},
};

static char **text_of(const Muster__Message *message, size_t index)
{
    return (char **)((const char *)message + texts[index].offset);
}

static bool read_agents(const muster_term *set, muster_arena *arena, Muster__AgentId ***agents,
                        size_t *count)
{
    if (!muster_term_is_collection(set))
        return false;
    for (const muster_term *member = set->first->next; member; member = member->next) {
        Muster__AgentId *agent = muster_agent_id_read(member, arena);
        if (!agent || !*agent->name)
            return false;
        *agents = muster_piece_grow(arena, *agents, *count);
        (*agents)[(*count)++] = agent;
    }
    return true;
}

static bool read_content(const muster_term *value, muster_arena *arena, Muster__Message *message)
{
    bool list = value->form == MUSTER_TERM_LIST;
    char *bytes = list ? muster_term_text(value, arena) : value->text;
    if (bytes)
        message->content =
            (ProtobufCBinaryData){list ? strlen(bytes) : value->size, (uint8_t *)bytes};
    return bytes;
}

/* Returns NULL, or else what the value should have been. */
static const char *read_parameter(const muster_term *slot, muster_arena *arena,
                                  Muster__Message *message)
{
    static const char agents[] = "a set of agent-identifiers with names", text[] = "UTF-8 text";
    const muster_term *value = slot->next;
    if (muster_term_is(slot, ":sender")) {
        bool again = message->sender;
        message->sender = muster_agent_id_read(value, arena);
        return message->sender && !again ? NULL : "one agent-identifier";
    }
    if (muster_term_is(slot, ":receiver"))
        return read_agents(value, arena, &message->receivers, &message->n_receivers) ? NULL
                                                                                     : agents;
    if (muster_term_is(slot, ":reply-to"))
        return read_agents(value, arena, &message->reply_to, &message->n_reply_to) ? NULL : agents;
    if (muster_term_is(slot, ":content"))
        return !message->content.data && read_content(value, arena, message) ? NULL : "one string";
    if (muster_term_is(slot, ":reply-by"))
        return muster_date_read(value->text, muster_date_now_ms(), &message->reply_by_ms)
                   ? NULL
                   : "a date such as 20300102T030405678Z";
    for (size_t i = 0; i < MUSTER_COUNT_OF(texts); i++) {
        if (muster_term_is(slot, texts[i].keyword)) {
            *text_of(message, i) = muster_term_text(value, arena);
            return *text_of(message, i) ? NULL : text;
        }
    }
    return MUSTER_APPEND(arena, message, extensions, muster_extension_read(slot, arena)) ? NULL
                                                                                         : text;
}

muster_status muster_acl_read(const char *bytes, size_t size, muster_counting counting,
                              muster_arena *arena, Muster__Message **message, muster_error *error)
{
    muster_term *term;
    muster_error cause;
    if (muster_term_read(bytes, size, counting, arena, &term, &cause) != MUSTER_OK)
        return muster_fail(error, MUSTER_INVALID, "cannot read the ACL message: %s", cause.message);
    if (!muster_term_is_frame(term))
        return muster_fail(error, MUSTER_INVALID,
                           "an ACL message has the form (performative :parameter value ...)");
    muster_performative performative;
    if (!muster_performative_find(term->first->text, &performative))
        return muster_fail(error, MUSTER_INVALID, "'%.64s' is not one of FIPA's performatives",
                           term->first->text);

    *message = muster_piece_message(arena, &muster__message__descriptor);
    (*message)->performative = (Muster__Performative)performative;
    bool base64 = false;
    MUSTER_EACH_SLOT(slot, term)
    {
        if (muster_term_is(slot, ":X-" ENCODING_MARK) && muster_term_is(slot->next, "Base64")) {
            base64 = true;
            continue;
        }
        const char *wanted = read_parameter(slot, arena, *message);
        if (wanted)
            return muster_fail(error, MUSTER_INVALID, "the ACL message's %.64s must be %s",
                               slot->text, wanted);
    }
    if (base64 && !muster_base64_decode(&(*message)->content))
        return muster_fail(error, MUSTER_INVALID, "the content is marked as Base64, but is not");
    return MUSTER_OK;
}

static muster_status check_word(const char *what, const char *text, muster_error *error)
{
    if (muster_term_is_plain(text))
        return MUSTER_OK;
    return muster_fail(error, MUSTER_INVALID,
                       "other platforms need %s to be one word of ASCII without brackets or "
                       "quotes, which '%.200s' is not",
                       what, text);
}

static muster_status check_addresses(char *const *addresses, size_t count, muster_error *error)
{
    for (size_t i = 0; i < count; i++)
        MUSTER_TRY(check_word("an address", addresses[i], error));
    return MUSTER_OK;
}

static muster_status check_extensions(Muster__Extension *const *extensions, size_t count,
                                      muster_error *error)
{
    for (size_t i = 0; i < count; i++) {
        const char *name = extensions[i]->name;
        MUSTER_TRY(check_word("the name of an extension", name, error));
        if (strcasecmp(name, ENCODING_MARK) == 0 || strcasecmp(name, "X-" ENCODING_MARK) == 0)
            return muster_fail(error, MUSTER_INVALID,
                               "the extension '%s' is the transport's own; leave it out, and give "
                               "the content as bytes",
                               name);
    }
    return MUSTER_OK;
}

static muster_status check_agents(Muster__AgentId *const *agents, size_t count, muster_error *error)
{
    for (size_t i = 0; i < count; i++) {
        const Muster__AgentId *agent = agents[i];
        MUSTER_TRY(check_addresses(agent->addresses, agent->n_addresses, error));
        MUSTER_TRY(check_extensions(agent->extensions, agent->n_extensions, error));
        for (size_t r = 0; r < agent->n_resolvers; r++)
            MUSTER_TRY(check_addresses(agent->resolvers[r]->addresses,
                                       agent->resolvers[r]->n_addresses, error));
    }
    return MUSTER_OK;
}

/* JADE would say 200 to a message that fails any of these, and then drop it. */
static muster_status check_message(const Muster__Message *message, muster_error *error)
{
    if (!muster_performative_word((muster_performative)message->performative))
        return muster_fail(error, MUSTER_INVALID, "the message has no performative");
    if (*message->protocol)
        MUSTER_TRY(check_word("the protocol", message->protocol, error));
    MUSTER_TRY(check_agents(&message->sender, message->sender != NULL, error));
    MUSTER_TRY(check_agents(message->receivers, message->n_receivers, error));
    MUSTER_TRY(check_agents(message->reply_to, message->n_reply_to, error));
    return check_extensions(message->extensions, message->n_extensions, error);
}

static void write_agents(muster_buffer *out, const char *keyword, Muster__AgentId *const *agents,
                         size_t count)
{
    if (count == 0)
        return;
    muster_buffer_format(out, " %s (set", keyword);
    for (size_t i = 0; i < count; i++) {
        muster_buffer_add(out, " ");
        muster_agent_id_write(out, agents[i]);
    }
    muster_buffer_add(out, ")");
}

static bool is_text(const muster_buffer *content)
{
    for (size_t i = 0; i < content->count; i++)
        if (iscntrl((unsigned char)content->items[i]) && !isspace((unsigned char)content->items[i]))
            return false;
    return muster_utf8_valid(content->items);
}

static void write_content(muster_buffer *out, ProtobufCBinaryData content)
{
    muster_buffer copy = {0};
    muster_buffer_add_bytes(&copy, content.data, content.len);
    if (is_text(&copy)) {
        muster_buffer_add(out, " :content ");
        muster_term_write_string(out, copy.items);
    } else {
        muster_buffer_add(out, " :X-" ENCODING_MARK " Base64 :content \"");
        muster_base64_write(out, content);
        muster_buffer_add(out, "\"");
    }
    free(copy.items);
}

muster_status muster_acl_write(muster_buffer *out, const Muster__Message *message,
                               muster_error *error)
{
    MUSTER_TRY(check_message(message, error));
    muster_buffer_format(out, "(%s",
                         muster_performative_word((muster_performative)message->performative));
    if (message->sender) {
        muster_buffer_add(out, " :sender ");
        muster_agent_id_write(out, message->sender);
    }
    write_agents(out, ":receiver", message->receivers, message->n_receivers);
    write_agents(out, ":reply-to", message->reply_to, message->n_reply_to);
    if (message->content.len > 0)
        write_content(out, message->content);
    for (size_t i = 0; i < MUSTER_COUNT_OF(texts); i++)
        muster_term_write_slot(out, texts[i].keyword, *text_of(message, i));
    if (message->reply_by_ms) {
        muster_buffer_add(out, " :reply-by ");
        muster_date_write(out, message->reply_by_ms);
    }
    muster_extensions_write(out, message->extensions, message->n_extensions);
    muster_buffer_add(out, ")");
    return MUSTER_OK;
}
