/* Whose names are whose. */
#ifndef MUSTER_DAEMON_OWNERSHIP_H
#define MUSTER_DAEMON_OWNERSHIP_H

#include "daemon/ams/ams.h"

/* Refuses a short name that another holds: as an agent, as a world or anything under one, as an
 * entry in the DF, or as another platform. A name that is free passes. */
muster_status muster_check_ownership(const muster_ams *ams, muster_caller caller, const char *name,
                                     muster_answer *answer);

static inline muster_owner muster_member_owner(const muster_member *member)
{
    return member->container->connection->def.caller.owner;
}

#endif
