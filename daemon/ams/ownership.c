#include "daemon/ams/ownership.h"

static bool find_owner(const muster_ams *ams, const char *name, muster_owner *owner)
{
    const muster_member *member = muster_registry_find(&ams->registry, name);
    const muster_agent *world = muster_worlds_owner_of(&ams->worlds, name);
    if (strchr(name, '@'))
        *owner = MUSTER_GATEWAY_OWNER;
    else if (member)
        *owner = muster_member_owner(member);
    else if (world)
        *owner = muster_worlds_creator(&ams->worlds, world).owner;
    else
        return muster_df_find_owner(ams->df, name, owner);
    return true;
}

muster_status muster_check_ownership(const muster_ams *ams, muster_caller caller, const char *name,
                                     muster_answer *answer)
{
    muster_owner owner;
    if (caller.role == MUSTER_ADMINISTRATOR || !find_owner(ams, name, &owner) ||
        muster_caller_governs(caller, owner))
        return MUSTER_OK;
    return muster_answer_not_yours(answer, name);
}
