/* The life cycle of registered agents, and all that follows from a change of state: for their mail,
 * their bodies and their entries in the DF. */
#ifndef MUSTER_DAEMON_LIFE_H
#define MUSTER_DAEMON_LIFE_H

#include "daemon/ams/ams.h"

/* Carries out an opened `change_state`; or, if it is about batched agents, only sets `world`. */
muster_status muster_life_change(muster_ams *ams, const muster_letter *order, muster_agent **world,
                                 muster_answer *answer);
/* For a waiting agent that has mail. */
void muster_life_wake(muster_ams *ams, muster_member *member);
/* Without telling the agent. The cause is for those whose mail it has not taken. */
void muster_life_remove(muster_ams *ams, muster_member *member, const char *cause);
/* Likewise, all agents of a connection. */
void muster_life_evict(muster_ams *ams, const muster_connection *owner, const char *cause);

/* Removes the agents whose lease has run out. Returns when the next will, or INFINITY. */
double muster_life_expire(muster_ams *ams, double now_s);

/* Whether it may write only to the AMS. */
static inline bool muster_member_is_held(const muster_member *member)
{
    return member->state == MUSTER_INITIATED || member->state == MUSTER_SUSPENDED;
}

/* Tells a client that an agent which it had before its link broke is its own no more. */
void muster_life_deny(muster_ams *ams, const muster_connection *owner, const char *name);

#endif
