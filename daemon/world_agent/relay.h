/* Carries mail between ACL and a world's batched agents, on the world's thread. */
#ifndef MUSTER_DAEMON_RELAY_H
#define MUSTER_DAEMON_RELAY_H

#include "daemon/mail/mailbox.h"
#include "daemon/world_agent/census.h"
#include "daemon/world_agent/outsiders.h"

/* Fill in the first four, and zero the rest. */
typedef struct {
    const char *name; /* The world's. */
    muster_world *world;
    const muster_census *census;
    muster_mailbox *mailbox; /* Once it is closed, the bus is no longer waited for. */

    muster_outsiders outsiders;
} muster_relay;

/* Gives this reason to all whose mail is unread. */
void muster_relay_close(muster_relay *relay, muster_status status, const muster_error *error);
/* Tells nobody: their mail is stored, and will be read after a restart. */
void muster_relay_forget(muster_relay *relay);

/* Takes a letter for WORLD.group or WORLD.group.N. */
void muster_relay_take(muster_relay *relay, muster_letter *letter);
/* Acts on news of mail or of a bounce. Waits while the bus is behind. */
void muster_relay_tell(muster_relay *relay, const muster_news *news);

#endif
