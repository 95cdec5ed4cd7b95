/* A short cut for the commonest mail: a small message with one receiver, between two active client
 * agents that are given by name alone. It is checked and passed on without being unpacked. */
#ifndef MUSTER_DAEMON_EXPRESS_H
#define MUSTER_DAEMON_EXPRESS_H

#include "daemon/ams/ams.h"
#include "daemon/names.h"
#include "proto/fields.h"

typedef struct {
    muster_member *member; /* If NULL, the rest means nothing. */
    muster_span given;     /* Its AgentId, in the message that named it. */
    size_t name_size;
    muster_full_name name;
} muster_express_agent;

/* The latest message's agents, which the next need not look up if it names them again. */
typedef struct {
    muster_express_agent sender, receiver;
} muster_express_memo;

/* Call it first, and whenever agents may have changed or an earlier message's bytes are gone. */
static inline void muster_express_forget(muster_express_memo *memo)
{
    memo->sender.member = memo->receiver.member = NULL;
}

/* Delivers a packed Message just as muster_route would; or does nothing, and returns false. */
bool muster_express(muster_ams *ams, const muster_connection *from, muster_span packed,
                    muster_express_memo *memo);

#endif
