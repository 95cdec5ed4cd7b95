/* The bodies that client agents have in one world, and the orders that are under way. For the
 * world's thread. Agents are named as in letters. */
#ifndef MUSTER_DAEMON_EMBODIMENT_H
#define MUSTER_DAEMON_EMBODIMENT_H

#include "base/memory.h"
#include "daemon/mail/letter.h"
#include "world/bodies.h"

typedef struct {
    char *agent;
    uint32_t id;
    muster_letter *order; /* A steer that awaits its inform, or NULL. */
    bool is_unclaimed;    /* Its agent has not written to the world since the daemon started. */
} muster_embodied;

/* Fill in the world, and zero the rest. */
typedef struct {
    muster_world *world;
    MUSTER_ARRAY(muster_embodied) present; /* By rising id. */
} muster_embodiment;

/* Gives this reason to all whose orders are under way, and forgets the bodies. */
void muster_embodiment_close(muster_embodiment *self, muster_status status,
                             const muster_error *error);

muster_status muster_embodiment_find(const muster_embodiment *self, const char *agent, uint32_t *id,
                                     muster_error *error);
/* The agent has written to the world. */
void muster_embodiment_claim(muster_embodiment *self, const char *agent);

/* These two take an opened letter's request. A steer to a goal or point keeps the letter, and sets
 * it to NULL. */
muster_status muster_embodiment_add(muster_embodiment *self, const muster_letter *letter,
                                    muster_answer *answer);
muster_status muster_embodiment_steer(muster_embodiment *self, muster_letter **letter,
                                      muster_answer *answer);
/* Stops the body if its order is in the cancel's conversation, and is otherwise MUSTER_NOT_FOUND.
 */
muster_status muster_embodiment_cancel(muster_embodiment *self, const muster_letter *cancel,
                                       muster_error *error);

/* Whether the news is about one of the bodies. */
bool muster_embodiment_cares(const muster_embodiment *self, const muster_news *news);
/* Acts on news of an arrival, of no way, or of a change of state. */
void muster_embodiment_tell(muster_embodiment *self, const muster_news *news);

#endif
