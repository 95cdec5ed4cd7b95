/* Who asks, as far as the daemon has proof of it. */
#ifndef MUSTER_DAEMON_CALLER_H
#define MUSTER_DAEMON_CALLER_H

#include <stdbool.h>
#include <stdint.h>

/* Each may do all that those before it may. */
typedef enum { MUSTER_NOBODY, MUSTER_OBSERVER, MUSTER_USER, MUSTER_ADMINISTRATOR } muster_role;

/* Whose something is. A key keeps its number while the daemon runs, through any revocation. */
typedef uint32_t muster_owner;
enum { MUSTER_KEYLESS_OWNER, MUSTER_GATEWAY_OWNER, MUSTER_FIRST_KEY_OWNER };

/* May do nothing when zeroed. */
typedef struct {
    muster_role role;
    muster_owner owner;
} muster_caller;

#define MUSTER_KEYLESS_CALLER ((muster_caller){MUSTER_ADMINISTRATOR, MUSTER_KEYLESS_OWNER})

static inline bool muster_caller_governs(muster_caller caller, muster_owner owner)
{
    return caller.role == MUSTER_ADMINISTRATOR ||
           (caller.role == MUSTER_USER && caller.owner == owner);
}

#endif
