#include "daemon/mail/answer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *muster_answer_alloc(muster_answer *answer, size_t count, size_t size)
{
    void *items = muster_arena_alloc(&answer->arena, count * size);
    if (!items) {
        fputs("musterd: out of memory\n", stderr);
        abort();
    }
    return items;
}

void *muster_answer_copy(muster_answer *answer, const void *bytes, size_t size)
{
    return memcpy(muster_answer_alloc(answer, size, 1), bytes, size);
}

char *muster_answer_text(muster_answer *answer, const char *text)
{
    return muster_answer_copy(answer, text, strlen(text) + 1);
}

ProtobufCBinaryData muster_answer_pack(muster_answer *answer, const ProtobufCMessage *message)
{
    uint8_t *bytes = muster_answer_alloc(answer, protobuf_c_message_get_packed_size(message), 1);
    return (ProtobufCBinaryData){protobuf_c_message_pack(message, bytes), bytes};
}

void *muster_answer_message(muster_answer *answer, const ProtobufCMessageDescriptor *type)
{
    void *message = muster_answer_alloc(answer, 1, type->sizeof_message);
    protobuf_c_message_init(type, message);
    return message;
}

void *muster_answer_messages(muster_answer *answer, const ProtobufCMessageDescriptor *type,
                             size_t count)
{
    void **messages = muster_answer_alloc(answer, count, sizeof *messages);
    for (size_t i = 0; i < count; i++)
        messages[i] = muster_answer_message(answer, type);
    return messages;
}

Muster__Failure muster_failure_of(muster_status status, const muster_error *error)
{
    Muster__Failure failure = MUSTER__FAILURE__INIT;
    failure.code = (Muster__Failure__Code)status;
    failure.message = (char *)error->message;
    return failure;
}

muster_status muster_answer_not_yours(muster_answer *answer, const char *name)
{
    return MUSTER_EXCEPT(answer, "unauthorised", MUSTER_REFUSED,
                         "'%s' belongs to another; that takes its owner's key, or an "
                         "administrator's",
                         name);
}
