/* What a client has in its daemon, and would put there again after a broken link: its agents, their
 * entries and their bodies. */
#ifndef MUSTER_LIB_COMEBACK_LEDGER_H
#define MUSTER_LIB_COMEBACK_LEDGER_H

#include "client/lib/answer.h"

typedef struct held_body {
    struct held_body *next;
    muster_vector position; /* As the world last told this client. */
    double radius, speed;
    char *floor;
    bool may_have_left;                     /* Then it must not be put back. */
    uint8_t order[MUSTER_REQUEST_ID_BYTES]; /* The id of its latest steer. */
    char world[];
} held_body;

typedef struct held_agent {
    const char *name; /* First, so that a name can stand for one in a search. */
    struct held_agent *older, *newer;
    char *ownership, *group;
    muster_life_state state;
    ProtobufCBinaryData entry; /* Packed, if it has one. */
    double entry_ends_s;       /* On muster_clock_s. */
    held_body *bodies;
} held_agent;

/* Empty when zeroed. */
typedef struct {
    void *by_name; /* A tsearch tree. */
    held_agent *oldest, *newest;
    double lease_s;
    struct held_world *transient_worlds;
} ledger;

void ledger_clear(ledger *held);

/* Notes what a request from agent `from`, or NULL, has changed now that it has been granted. */
muster_status ledger_note(ledger *held, const char *from, const char *to,
                          const Muster__Request *request, const Muster__Reply *reply,
                          muster_error *error);
/* Notes what the platform tells an agent of its state, or of where its body is. */
void ledger_hear(ledger *held, const muster_message *message);
void ledger_forget(ledger *held, const char *agent);

bool ledger_has(ledger *held, const char *agent);
/* NULL if it has none there. */
held_body *ledger_body(ledger *held, const char *agent, const char *world);

#endif
