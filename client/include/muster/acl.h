/* FIPA ACL messages between agents.
 *
 * Mail arrives in order between a sender and a receiver, and at most once. What cannot be delivered
 * comes back as a MUSTER_FAILURE from ams, with a notice. The client keeps what arrives during
 * other calls. */
#ifndef MUSTER_ACL_H
#define MUSTER_ACL_H

#include <muster/client.h>
#include <muster/fipa.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* "inform", "query-ref" and so on. */
MUSTER_API const char *muster_performative_name(muster_performative performative);

/* A parameter of one's own. FIPA wants its name to start with "X-". This struct will never grow. */
typedef struct {
    const char *name, *value;
} muster_extension;

/* An agent's identifier, of which most programs need only the name. This struct will never grow. */
typedef struct muster_aid {
    const char *name;
    muster_texts addresses; /* Of an agent on another platform: URLs, the best first. */
    size_t resolver_count;
    const struct muster_aid *resolvers; /* Only their names and addresses travel. */
    size_t extension_count;
    const muster_extension *extensions;
} muster_aid;

typedef struct muster_message muster_message;

typedef struct {
    const muster_message *message; /* NULL if there is only `missed` to tell. */
    int64_t time_ms;               /* Since 1970, in UTC. */
    uint64_t missed; /* How many were left out before this one, since the sniffer fell behind. */
    /* With neither a message nor a count, it says that a broken link has left some out. */
} muster_sniffed;

/* What ams, df or a world says in a message. What does not apply is zero, "" or NULL. */
typedef struct {
    muster_status status;  /* Not MUSTER_OK for a refusal or a failure. */
    const char *reason;    /* For people. */
    const char *exception; /* FIPA's word for it, if there is one. */
    const char
        *agent; /* The receiver that a receipt or failure is about, or whose state changed. */
    muster_life_state state; /* The new one. */
    const muster_sniffed *sniffed;
    const struct muster_entry_changes *changes;
    const struct muster_whereabouts *whereabouts;
} muster_notice;

enum {
    MUSTER_RECEIPT = 1 << 0, /* Asks ams for a MUSTER_CONFIRM as it enters each mailbox. */
};

/* To send, give it its size, and leave out what is absent. In one that was received, absent text
 * is "", a NUL follows the content, and the size is 0: set it in a copy that is to be sent. */
struct muster_message {
    size_t size;
    muster_performative performative;
    muster_aid sender; /* An agent of this client. Without one, only the daemon's agents listen. */
    size_t receiver_count, reply_to_count;
    const muster_aid *receivers, *reply_to;
    const void *content;
    size_t content_size;
    const char *language, *encoding, *ontology, *protocol, *conversation_id, *in_reply_to;
    const char *reply_with; /* Those that start with "lib#" are the library's. */
    int64_t reply_by_ms;    /* Since 1970, in UTC. */
    size_t extension_count;
    const muster_extension *extensions;
    uint64_t flags;

    /* Set on arrival, and ignored in sending. */
    const char *delivered_to;    /* The agent that this copy is for. */
    const muster_notice *notice; /* NULL unless the platform itself speaks. */
};

/* For initialisers in C: {.size = sizeof message, MUSTER_TO("bob"), MUSTER_TEXT("hello")}. */
#define MUSTER_TO(agent)                                   \
    .receiver_count = 1, .receivers = (const muster_aid[]) \
    {                                                      \
        {                                                  \
            .name = (agent)                                \
        }                                                  \
    }
#define MUSTER_TEXT(text) .content = (text), .content_size = strlen(text)

/* Returns once the message is on its way, which needs no further call. */
MUSTER_API muster_status muster_send(muster_client *client, const muster_message *message,
                                     muster_error *error);

/* Several times as fast as sending each. If one is MUSTER_INVALID, none is sent. */
MUSTER_API muster_status muster_send_many(muster_client *client,
                                          const muster_message *const *messages, size_t count,
                                          muster_error *error);

/* Sends `reply` from the agent that got `original`, to its reply-to or else its sender, in its
 * protocol and conversation, and by default in its language and ontology. */
MUSTER_API muster_status muster_reply(muster_client *client, const muster_message *original,
                                      const muster_message *reply, muster_error *error);

/* All that is set must match. */
typedef struct {
    size_t size;
    const char *agent; /* Whose mail; by default, that of all this client's agents. */
    const char *sender, *conversation_id, *in_reply_to;
    muster_performative performative;
} muster_template;

/* Takes the oldest message that matches, and leaves the others. MUSTER_TIMEOUT if none came in
 * `patience_s` of wall time. Mail for a conversation or a handler does not come this way. */
MUSTER_API muster_status muster_receive(muster_client *client, const muster_template *like,
                                        double patience_s, const muster_message **answer,
                                        muster_error *error);

#ifdef __cplusplus
}
#endif

#endif
