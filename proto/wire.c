#include "proto/wire.h"

#include <stdlib.h>
#include <string.h>

#include "base/text/utf8.h"

/* What unpacking may take beyond the packed size. Two bytes on the wire can stand for a struct of
 * two hundred, so a multiple of the size would be no bound worth having. */
enum { UNPACK_ALLOWANCE_BYTES = 32 << 20 };

typedef struct {
    muster_arena *arena;
    size_t left;
    bool exhausted;
} budget;

/* Each allocation is preceded by its size, which is the only trace of a string's true length. */
typedef union {
    size_t size;
    max_align_t alignment;
} header;

static void *allocate(void *context, size_t size)
{
    budget *funds = context;
    size_t overhead = 2 * sizeof(header); /* The second stands for padding. */
    header *block = NULL;
    if (size <= funds->left && overhead <= funds->left - size)
        block = muster_arena_alloc(funds->arena, sizeof(header) + size);
    if (!block) {
        funds->exhausted = true;
        return NULL;
    }
    funds->left -= size + overhead;
    block->size = size;
    return block + 1;
}

static void keep(void *context, void *pointer)
{
    (void)context;
    (void)pointer;
}

static bool is_text(const char *string)
{
    if (string == protobuf_c_empty_string)
        return true;
    return ((const header *)string)[-1].size == strlen(string) + 1 && muster_utf8_valid(string);
}

/* The values of a string or message field, which are all pointers. */
static void *const *field_values(const ProtobufCMessage *message,
                                 const ProtobufCFieldDescriptor *field, size_t *count)
{
    const void *member = (const char *)message + field->offset;
    const void *quantifier = (const char *)message + field->quantifier_offset;
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        *count = *(const size_t *)quantifier;
        return *(void *const *const *)member;
    }
    bool chosen =
        !(field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) || *(const uint32_t *)quantifier == field->id;
    *count = chosen && *(void *const *)member;
    return member;
}

/* Recurses no deeper than the schema. */
static const ProtobufCFieldDescriptor *find_bad_string(const ProtobufCMessage *message)
{
    for (unsigned f = 0; f < message->descriptor->n_fields; f++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[f];
        if (field->type != PROTOBUF_C_TYPE_STRING && field->type != PROTOBUF_C_TYPE_MESSAGE)
            continue;
        size_t count;
        void *const *values = field_values(message, field, &count);
        for (size_t i = 0; i < count; i++) {
            const ProtobufCFieldDescriptor *bad = NULL;
            if (field->type == PROTOBUF_C_TYPE_MESSAGE)
                bad = find_bad_string(values[i]);
            else if (!is_text(values[i]))
                bad = field;
            if (bad)
                return bad;
        }
    }
    return NULL;
}

void *muster_unpack(const ProtobufCMessageDescriptor *type, const void *bytes, size_t size,
                    muster_arena *arena, muster_error *error)
{
    budget funds = {.arena = arena, .left = size + UNPACK_ALLOWANCE_BYTES};
    ProtobufCAllocator allocator = {allocate, keep, &funds};
    ProtobufCMessage *message = protobuf_c_message_unpack(type, &allocator, size, bytes);
    if (!message) {
        muster_error_write(error, (muster_source){0}, "the %s %s", type->name,
                           funds.exhausted ? "takes too much memory to unpack; send less at once"
                                           : "is not valid protobuf");
        return NULL;
    }
    const ProtobufCFieldDescriptor *bad = find_bad_string(message);
    if (bad) {
        muster_error_write(error, (muster_source){0},
                           "in the %s, '%s' must be UTF-8 text without NUL", type->name, bad->name);
        return NULL;
    }
    return message;
}

ProtobufCBinaryData muster_pack(const ProtobufCMessage *message)
{
    uint8_t *data = malloc(protobuf_c_message_get_packed_size(message) + 1);
    return (ProtobufCBinaryData){data ? protobuf_c_message_pack(message, data) : 0, data};
}

/* ZeroMQ matches topics by prefix. With the size in front, none is a prefix of another. */
size_t muster_topic_pack(const Muster__Watch *watch, uint8_t topic[MUSTER_MAX_TOPIC_BYTES])
{
    size_t size = muster__watch__get_packed_size(watch);
    if (size >= MUSTER_MAX_TOPIC_BYTES)
        return 0;
    topic[0] = (uint8_t)size;
    return 1 + muster__watch__pack(watch, topic + 1);
}

Muster__Watch *muster_topic_unpack(const uint8_t *topic, size_t size, muster_arena *arena)
{
    if (size == 0 || topic[0] != size - 1)
        return NULL;
    return muster_unpack(&muster__watch__descriptor, topic + 1, size - 1, arena, NULL);
}
