/* An answer in the making: a reply if all goes well, and an error otherwise. */
#ifndef MUSTER_DAEMON_ANSWER_H
#define MUSTER_DAEMON_ANSWER_H

#include "proto/wire.h"

/* Start as MUSTER_ANSWER_INIT. */
typedef struct {
    Muster__Reply reply;
    muster_error error;
    char *wanted_file;
    char *exception;    /* FIPA's word for the error, or NULL. */
    muster_arena arena; /* Holds the parts of the reply. */
} muster_answer;

#define MUSTER_ANSWER_INIT ((muster_answer){.reply = MUSTER__REPLY__INIT})

/* Makes `message` the reply's body: `MUSTER_ANSWER_WITH(answer, GROUP, group, message)`. */
#define MUSTER_ANSWER_WITH(answer, CASE, field, message) \
    ((answer)->reply.body_case = MUSTER__REPLY__BODY_##CASE, (answer)->reply.field = (message))

/* As muster_fail, with FIPA's word for the error. */
#define MUSTER_EXCEPT(answer, word, status, ...) \
    ((answer)->exception = (word), muster_fail(&(answer)->error, status, __VA_ARGS__))

/* The refusal for a caller who reaches for another's world, agent or entry. */
muster_status muster_answer_not_yours(muster_answer *answer, const char *name);

/* These last until the answer is sent, and abort if memory is exhausted. */
void *muster_answer_alloc(muster_answer *answer, size_t count, size_t size);
void *muster_answer_copy(muster_answer *answer, const void *bytes, size_t size);
char *muster_answer_text(muster_answer *answer, const char *text);
ProtobufCBinaryData muster_answer_pack(muster_answer *answer, const ProtobufCMessage *message);
void *muster_answer_message(muster_answer *answer, const ProtobufCMessageDescriptor *type);
/* The value of a repeated field: pointers to `count` new messages. */
void *muster_answer_messages(muster_answer *answer, const ProtobufCMessageDescriptor *type,
                             size_t count);

/* Points at the error's message. */
Muster__Failure muster_failure_of(muster_status status, const muster_error *error);

#endif
