#include "client/contents/contents.h"

#include <math.h>

#include "proto/fipa/base64.h"
#include "proto/wire.h"

enum { MAX_ITEMS_SHOWN = 16, MAX_BYTES_SHOWN = 256 };

static json_t *message_to_json(const ProtobufCMessage *message);

static json_t *bytes_to_json(const ProtobufCBinaryData *bytes)
{
    json_t *text =
        bytes->len <= MAX_BYTES_SHOWN ? json_stringn((const char *)bytes->data, bytes->len) : NULL;
    return text ? text : json_sprintf("(%zu bytes)", bytes->len);
}

static json_t *real_to_json(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *enum_to_json(const ProtobufCEnumDescriptor *type, int number)
{
    const ProtobufCEnumValue *value = protobuf_c_enum_descriptor_get_value(type, number);
    if (value && strstr(value->name, "_UNSPECIFIED"))
        return json_string("");
    return value ? json_string(value->name) : json_integer(number);
}

/* Reads the value at `*next` as a C `type`, and steps over it. */
#define NEXT(type) (*next += sizeof(type), ((type const *)*next)[-1])

static json_t *next_to_json(const ProtobufCFieldDescriptor *field, const char **next)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        return message_to_json(NEXT(void *));
    case PROTOBUF_C_TYPE_STRING:
        return json_string(NEXT(char *));
    case PROTOBUF_C_TYPE_BYTES: {
        ProtobufCBinaryData bytes = NEXT(ProtobufCBinaryData);
        return bytes.len ? bytes_to_json(&bytes) : json_string("");
    }
    case PROTOBUF_C_TYPE_ENUM:
        return enum_to_json(field->descriptor, NEXT(int));
    case PROTOBUF_C_TYPE_BOOL:
        return json_boolean(NEXT(protobuf_c_boolean));
    case PROTOBUF_C_TYPE_FLOAT:
        return real_to_json(NEXT(float));
    case PROTOBUF_C_TYPE_DOUBLE:
        return real_to_json(NEXT(double));
    case PROTOBUF_C_TYPE_UINT32:
    case PROTOBUF_C_TYPE_FIXED32:
        return json_integer(NEXT(uint32_t));
    case PROTOBUF_C_TYPE_INT32:
    case PROTOBUF_C_TYPE_SINT32:
    case PROTOBUF_C_TYPE_SFIXED32:
        return json_integer(NEXT(int32_t));
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64: {
        unsigned long long value = NEXT(uint64_t);
        return value <= INT64_MAX ? json_integer((json_int_t)value) : json_sprintf("%llu", value);
    }
    default:
        return json_integer(NEXT(int64_t));
    }
}

static json_t *list_to_json(const ProtobufCFieldDescriptor *field, const char *items, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count && i < MAX_ITEMS_SHOWN; i++)
        json_array_append_new(list, next_to_json(field, &items));
    if (count > MAX_ITEMS_SHOWN)
        json_array_append_new(list, json_sprintf("(%zu more)", count - MAX_ITEMS_SHOWN));
    return list;
}

static bool says_nothing(const json_t *value)
{
    return json_is_false(value) || (json_is_number(value) && json_number_value(value) == 0) ||
           (json_is_string(value) && !json_string_length(value));
}

/* NULL for a field that was not sent. */
static json_t *field_to_json(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field)
{
    const char *member = (const char *)message + field->offset;
    const void *quantifier = (const char *)message + field->quantifier_offset;
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        size_t count = *(const size_t *)quantifier;
        return count ? list_to_json(field, *(const char *const *)member, count) : NULL;
    }
    if (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF)
        return *(const uint32_t *)quantifier == field->id ? next_to_json(field, &member) : NULL;
    json_t *value = next_to_json(field, &member);
    if (!says_nothing(value))
        return value;
    json_decref(value);
    return NULL;
}

/* Recurses no deeper than the schema. */
static json_t *message_to_json(const ProtobufCMessage *message)
{
    json_t *object = message ? json_object() : NULL;
    for (unsigned i = 0; message && i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        json_t *value = field_to_json(message, field);
        if (value)
            json_object_set_new(object, field->name, value);
    }
    return object;
}

json_t *content_decode(const muster_message *message)
{
    if (strcmp(message->language, MUSTER_LANGUAGE) != 0 ||
        strcmp(message->ontology, MUSTER_ONTOLOGY) != 0)
        return NULL;
    muster_performative act = message->performative;
    bool asks = act == MUSTER_REQUEST || act == MUSTER_QUERY_REF || act == MUSTER_SUBSCRIBE;
    muster_arena arena = {0};
    json_t *decoded = message_to_json(
        muster_unpack(asks ? &muster__request__descriptor : &muster__reply__descriptor,
                      message->content, message->content_size, &arena, NULL));
    muster_arena_release(&arena);
    return decoded;
}

json_t *content_to_base64(const muster_message *message)
{
    muster_buffer text = {0};
    muster_base64_write(&text,
                        (ProtobufCBinaryData){message->content_size, (uint8_t *)message->content});
    json_t *encoded = json_stringn(text.items, text.count);
    free(text.items);
    return encoded;
}

json_t *json_texts(muster_texts texts)
{
    json_t *all = json_array();
    for (size_t i = 0; i < texts.count; i++)
        json_array_append_new(all, json_string(texts.items[i]));
    return all;
}
