/* One question to an agent of the daemon, and its answer. */
#ifndef MUSTER_LIB_EXCHANGE_H
#define MUSTER_LIB_EXCHANGE_H

#include "client/lib/to_wire.h"

typedef enum { ACT_REQUEST, ACT_QUERY, ACT_SUBSCRIBE, ACT_CANCEL } speech_act;

typedef struct {
    const char *to;   /* MUSTER_AMS, MUSTER_DF or a world. */
    const char *from; /* By default, the operator. */
    speech_act act;
    const char
        *conversation; /* Names what can be cancelled; for a subscription, by default `to`. */
    Muster__Request request;
    uint8_t id[MUSTER_REQUEST_ID_BYTES]; /* What the request's own points to. */
    ProtobufCBinaryData packed;          /* If set, it is sent in place of the request. */
    draft wire; /* What the request is built in, if need be. Asking checks and releases it. */
    Muster__Reply__BodyCase expected; /* Any body will do if this is not set. */
    Muster__Reply *reply;             /* Set by exchange_ask; also after the daemon's failure. */
} exchange;

/* REQUEST(RUN, run, &run) initialises a Muster__Request. */
#define REQUEST(NAME, field, value)                                         \
    {                                                                       \
        PROTOBUF_C_MESSAGE_INIT(&muster__request__descriptor),              \
            .action_case = MUSTER__REQUEST__ACTION_##NAME, .field = (value) \
    }
#define NOTHING (&(Muster__Nothing)MUSTER__NOTHING__INIT)

#define PLATFORM_QUERY                                                                       \
    {                                                                                        \
        .to = MUSTER_AMS, .act = ACT_QUERY, .request = REQUEST(PLATFORM, platform, NOTHING), \
        .expected = BODY(PLATFORM)                                                           \
    }

/* Gives a request its id, if it needs one and has none. */
muster_status exchange_identify(exchange *talk, muster_error *error);
/* The request, for free(); NULL for a cancel. It leaves `wire` to the caller. */
muster_status exchange_pack(exchange *talk, ProtobufCBinaryData *content, muster_error *error);

/* Does not wait. `token` is the reply_with. */
muster_status exchange_send(muster_client *client, exchange *talk, const char *token,
                            muster_error *error);
/* Likewise, a question that the AMS answers at once, however busy the daemon is. */
muster_status exchange_greet(muster_client *client, const char *token, muster_error *error);

/* Asks again if the link breaks. The reply lives in `arena`. A failure that the daemon reports
 * comes back as status and error. */
muster_status exchange_ask(muster_client *client, exchange *talk, muster_arena *arena,
                           muster_error *error);

/* For a question whose answer only says whether it went well. */
muster_status exchange_tell(muster_client *client, exchange *talk, muster_error *error);

bool exchange_awaits_transient_world(const muster_client *client);

/* Whether a message answers one of the library's questions, now or earlier. */
bool exchange_is_for_library(const muster_client *client, const Muster__Message *message);
muster_status exchange_hear(muster_client *client, const Muster__Message *message,
                            muster_error *error);

muster_status exchange_failure(const Muster__Failure *failure, muster_error *error);

/* Only text can travel as a name. `what` is for the message, such as "a world". */
muster_status exchange_check_name(const char *what, const char *name, muster_error *error);

#endif
