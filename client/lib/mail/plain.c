#include "client/lib/mail/plain.h"

#include <stdlib.h>

#include "base/performative.h"
#include "base/text/utf8.h"

/* As in acl.proto. */
enum {
    PERFORMATIVE = 1,
    SENDER = 2,
    RECEIVERS = 3,
    CONTENT = 5,
    FIRST_TEXT = 6,
    LAST_TEXT = 12,
    REPLY_BY = 13,
    RECEIPT = 15,
    AGENT_NAME = 1,
};

/* Beyond this, the time goes into copying either way. */
enum { LARGEST_PLAIN = 64 << 10 };

static const char *const *text_of(const muster_message *message, uint64_t id)
{
    static const size_t offsets[] = {
        offsetof(muster_message, language),        offsetof(muster_message, encoding),
        offsetof(muster_message, ontology),        offsetof(muster_message, protocol),
        offsetof(muster_message, conversation_id), offsetof(muster_message, reply_with),
        offsetof(muster_message, in_reply_to)};
    return (const char *const *)((const char *)message + offsets[id - FIRST_TEXT]);
}

static bool is_name_alone(const muster_aid *agent)
{
    return agent->name && *agent->name && !agent->addresses.count && !agent->resolver_count &&
           !agent->extension_count;
}

static size_t field_size(unsigned id, size_t length)
{
    return length ? muster_wire_size(id, length) + length : 0;
}

static size_t number_size(unsigned id, uint64_t number)
{
    return number ? muster_wire_size(id, number) : 0;
}

static inline bool measure_text(const char *text, unsigned id, plain_draft *measured)
{
    size_t length = measured->lengths[id] = text ? strlen(text) : 0;
    if (!length)
        return true;
    measured->size += field_size(id, id < FIRST_TEXT ? field_size(AGENT_NAME, length) : length);
    return muster_wire_is_ascii(text, length) || muster_utf8_valid(text);
}

bool plain_measure(const muster_message *message, plain_draft *measured)
{
    if (message->receiver_count != 1 || !message->receivers || !is_name_alone(message->receivers) ||
        !is_name_alone(&message->sender) || message->reply_to_count || message->extension_count ||
        !muster_performative_word(message->performative) || message->flags > MUSTER_RECEIPT ||
        (message->content_size && !message->content) || message->content_size > LARGEST_PLAIN)
        return false;
    measured->message = message;
    measured->size = number_size(PERFORMATIVE, message->performative) +
                     field_size(CONTENT, message->content_size) +
                     number_size(REPLY_BY, (uint64_t)message->reply_by_ms) +
                     number_size(RECEIPT, message->flags);
    bool valid = measure_text(message->sender.name, SENDER, measured) &&
                 measure_text(message->receivers->name, RECEIVERS, measured);
    for (unsigned id = FIRST_TEXT; valid && id <= LAST_TEXT; id++)
        valid = measure_text(*text_of(message, id), id, measured);
    return valid;
}

static uint8_t *write_field(uint8_t *out, unsigned id, const void *bytes, size_t length)
{
    return length ? mempcpy(muster_wire_write_head(out, id, length), bytes, length) : out;
}

static uint8_t *write_agent(uint8_t *out, unsigned id, const char *name, size_t length)
{
    return write_field(muster_wire_write_head(out, id, field_size(AGENT_NAME, length)), AGENT_NAME,
                       name, length);
}

static uint8_t *write_number(uint8_t *out, unsigned id, uint64_t number)
{
    return number ? muster_wire_write_number(out, id, number) : out;
}

void plain_write(const plain_draft *measured, uint8_t *out)
{
    const muster_message *message = measured->message;
    out = write_number(out, PERFORMATIVE, message->performative);
    out = write_agent(out, SENDER, message->sender.name, measured->lengths[SENDER]);
    out = write_agent(out, RECEIVERS, message->receivers->name, measured->lengths[RECEIVERS]);
    out = write_field(out, CONTENT, message->content, message->content_size);
    for (unsigned id = FIRST_TEXT; id <= LAST_TEXT; id++)
        out = write_field(out, id, *text_of(message, id), measured->lengths[id]);
    out = write_number(out, REPLY_BY, (uint64_t)message->reply_by_ms);
    write_number(out, RECEIPT, message->flags);
}

/* The letter holds a copy of the packed bytes, in which NUL replaces what follows each value. */
typedef struct {
    letter mail;
    muster_aid receiver;
    char bytes[];
} plain_letter;

typedef struct {
    plain_letter *made;
    const uint8_t *start; /* Of what was copied. */
} reading;

static const char *cut_out(reading from, muster_span value)
{
    from.made->bytes[value.end - from.start] = '\0';
    return from.made->bytes + (value.at - from.start);
}

/* It looks at the original, since the processor would wait for the copy's last byte. */
static inline bool read_text(reading from, muster_span value, const char **text)
{
    size_t length = (size_t)(value.end - value.at);
    *text = cut_out(from, value);
    return muster_wire_is_ascii(value.at, length) ||
           (strlen(*text) == length && muster_utf8_valid(*text));
}

static bool read_agent(reading from, muster_span packed, muster_aid *agent)
{
    muster_wire_field name;
    return !agent->name && muster_wire_read_field(&packed, &name) && packed.at == packed.end &&
           name.id == AGENT_NAME && name.type == MUSTER_WIRE_BYTES &&
           read_text(from, name.bytes, &agent->name);
}

static bool read_bytes(reading from, uint64_t id, muster_span value)
{
    muster_message *message = &from.made->mail.message;
    switch (id) {
    case SENDER:
        return read_agent(from, value, &message->sender);
    case RECEIVERS:
        return read_agent(from, value, &from.made->receiver);
    case CONTENT:
        message->content = cut_out(from, value);
        message->content_size = (size_t)(value.end - value.at);
        return true;
    case MUSTER_FIELD_DELIVERED_TO:
        return read_text(from, value, &message->delivered_to);
    default:
        return id >= FIRST_TEXT && id <= LAST_TEXT &&
               read_text(from, value, (const char **)text_of(message, id));
    }
}

static bool read_number(letter *mail, uint64_t id, uint64_t number)
{
    switch (id) {
    case PERFORMATIVE:
        mail->message.performative = (muster_performative)number;
        return number != MUSTER_FAILURE && number <= MUSTER_SUBSCRIBE;
    case REPLY_BY:
        mail->message.reply_by_ms = (int64_t)number;
        return true;
    case RECEIPT:
        mail->message.flags = number ? MUSTER_RECEIPT : 0;
        return true;
    case MUSTER_FIELD_SERIAL:
        mail->serial = number;
        return true;
    default:
        return false;
    }
}

letter *plain_read(muster_span packed)
{
    size_t size = (size_t)(packed.end - packed.at);
    plain_letter *made = size <= LARGEST_PLAIN ? malloc(sizeof *made + size + 1) : NULL;
    if (!made)
        return NULL;
    static const muster_message blank = {.receiver_count = 1,
                                         .content = "",
                                         .language = "",
                                         .encoding = "",
                                         .ontology = "",
                                         .protocol = "",
                                         .conversation_id = "",
                                         .reply_with = "",
                                         .in_reply_to = "",
                                         .delivered_to = ""};
    made->mail.serial = 0;
    made->mail.header = (answer_header){.block = made};
    made->mail.message = blank;
    made->mail.message.receivers = &made->receiver;
    made->receiver = (muster_aid){0};
    memcpy(made->bytes, packed.at, size);

    reading from = {made, packed.at};
    bool plain = true;
    for (muster_wire_field field; plain && packed.at < packed.end;)
        plain = muster_wire_read_field(&packed, &field) &&
                (field.type == MUSTER_WIRE_BYTES
                     ? read_bytes(from, field.id, field.bytes)
                     : field.type == MUSTER_WIRE_NUMBER &&
                           read_number(&made->mail, field.id, field.number));
    if (plain && made->mail.serial && made->mail.message.sender.name && made->receiver.name)
        return &made->mail;
    free(made);
    return NULL;
}
