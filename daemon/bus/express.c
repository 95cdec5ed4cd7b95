#include "daemon/bus/express.h"

#include "base/text/utf8.h"

enum {
    LARGEST_BYTES = 4096,
    GROWTH_BYTES = 2 * (MUSTER_MAX_NAME_BYTES + 8), /* By two names, once they are in full. */
    NEEDED =
        1 << MUSTER_FIELD_PERFORMATIVE | 1 << MUSTER_FIELD_SENDER | 1 << MUSTER_FIELD_RECEIVERS,
};

/* Neither buffer can overflow, since no field is taken twice. */
typedef struct {
    uint8_t packed[LARGEST_BYTES + GROWTH_BYTES], *packed_end;
    char texts[LARGEST_BYTES], *texts_end;
    uint32_t seen; /* A bit for each field. */
    Muster__Message message;
    muster_express_memo *memo;
} draft;

/* False unless the bytes are text that may be repeated in a failure. */
static bool copy_text(char *text, muster_span bytes)
{
    size_t size = (size_t)(bytes.end - bytes.at);
    if (size > MUSTER_MAX_ECHOED_BYTES)
        return false;
    memcpy(text, bytes.at, size);
    text[size] = '\0';
    return muster_wire_is_ascii(bytes.at, size) ||
           (strlen(text) == size && muster_utf8_valid(text));
}

/* The active client agent that an AgentId names, or NULL. */
static muster_member *look_up(const muster_ams *ams, muster_span id, muster_full_name full_name)
{
    muster_wire_field name;
    if (!muster_wire_read_field(&id, &name) || id.at != id.end || name.id != MUSTER_FIELD_NAME ||
        name.type != MUSTER_WIRE_BYTES || !copy_text(full_name, name.bytes))
        return NULL;
    char *at = full_name + muster_short_name_size(full_name, ams->name);
    *at = '\0';
    muster_member *member = muster_registry_find(&ams->registry, full_name);
    if (!member || member->state != MUSTER_ACTIVE || muster_member_is_foreign(member))
        return NULL;
    *at = '@';
    memcpy(at + 1, ams->name, strlen(ams->name) + 1);
    return member;
}

static bool is_known(const muster_express_agent *agent, muster_span id)
{
    return agent->member && id.end - id.at == agent->given.end - agent->given.at &&
           memcmp(id.at, agent->given.at, (size_t)(id.end - id.at)) == 0;
}

/* Finds the agent that a field names, and writes that field with its full name. */
static bool copy_agent(draft *copy, const muster_ams *ams, unsigned field_id, muster_span id,
                       muster_express_agent *agent)
{
    if (!is_known(agent, id)) {
        agent->member = look_up(ams, id, agent->name);
        if (!agent->member)
            return false;
        agent->given = id;
        agent->name_size = strlen(agent->name);
    }
    size_t size = agent->name_size;
    uint8_t *out = muster_wire_write_head(copy->packed_end, field_id,
                                          muster_wire_size(MUSTER_FIELD_NAME, size) + size);
    out = muster_wire_write_head(out, MUSTER_FIELD_NAME, size);
    copy->packed_end = mempcpy(out, agent->name, size);
    return true;
}

static bool check_parameter(draft *copy, const muster_wire_field *field)
{
    if (field->id == MUSTER_FIELD_PERFORMATIVE) {
        copy->message.performative = (Muster__Performative)field->number;
        return field->number >= MUSTER_ACCEPT_PROPOSAL && field->number <= MUSTER_SUBSCRIBE;
    }
    if (field->id == MUSTER_FIELD_REPLY_BY_MS)
        return field->type == MUSTER_WIRE_NUMBER;
    if (field->id < MUSTER_FIELD_CONTENT || field->type != MUSTER_WIRE_BYTES)
        return false;
    if (field->id == MUSTER_FIELD_CONTENT)
        return true;

    char *text = copy->texts_end;
    copy->texts_end += field->bytes.end - field->bytes.at + 1;
    if (field->id == MUSTER_FIELD_PROTOCOL)
        copy->message.protocol = text;
    else if (field->id == MUSTER_FIELD_CONVERSATION_ID)
        copy->message.conversation_id = text;
    else if (field->id == MUSTER_FIELD_REPLY_WITH)
        copy->message.reply_with = text;
    return copy_text(text, field->bytes);
}

static bool copy_field(draft *copy, const muster_ams *ams, muster_span *rest)
{
    const uint8_t *start = rest->at;
    muster_wire_field field;
    if (!muster_wire_read_field(rest, &field) || field.id > MUSTER_FIELD_REPLY_BY_MS ||
        copy->seen & 1u << field.id)
        return false;
    copy->seen |= 1u << field.id;

    /* Whatever is passed on as it came must be as its receiver's parser expects: a tag of one
     * byte, and a size of no more than it takes. */
    size_t size = (size_t)(rest->at - start), inner = (size_t)(field.bytes.end - field.bytes.at);
    bool has_bytes = field.type == MUSTER_WIRE_BYTES;
    if (size != muster_wire_size((unsigned)field.id, has_bytes ? inner : field.number) + inner)
        return false;

    if (has_bytes && (field.id == MUSTER_FIELD_SENDER || field.id == MUSTER_FIELD_RECEIVERS))
        return copy_agent(copy, ams, (unsigned)field.id, field.bytes,
                          field.id == MUSTER_FIELD_SENDER ? &copy->memo->sender
                                                          : &copy->memo->receiver);
    copy->packed_end = mempcpy(copy->packed_end, start, size);
    return check_parameter(copy, &field);
}

bool muster_express(muster_ams *ams, const muster_connection *from, muster_span packed,
                    muster_express_memo *memo)
{
    if (packed.end - packed.at > LARGEST_BYTES || !from->container || from->def.is_gateway ||
        ams->post->sniffers.all.count > 0)
        return false;

    draft copy; /* Not zeroed, for its size. */
    copy.packed_end = copy.packed;
    copy.texts_end = copy.texts;
    copy.seen = 0;
    copy.memo = memo;
    copy.message = (Muster__Message)MUSTER__MESSAGE__INIT;
    copy.message.sender = &(Muster__AgentId){.name = memo->sender.name};
    while (packed.at < packed.end)
        if (!copy_field(&copy, ams, &packed))
            return false;
    if ((copy.seen & NEEDED) != NEEDED || memo->sender.member->container != from->container)
        return false;

    muster_delivery delivery = {
        .from = from->def.peer,
        .message = &copy.message,
        .packed = {(size_t)(copy.packed_end - copy.packed), copy.packed},
        .receiver = memo->receiver.name,
        .to = memo->receiver.member->container->connection,
        .inbox = &memo->receiver.member->inbox,
    };
    return muster_custody_enter(ams->post->custody, &delivery, NULL) == MUSTER_OK;
}
