#include "daemon/ams/takeover.h"

#include <sodium.h>

#include "base/clock.h"

static bool precedes(const muster_connection *other, const muster_connection *heir)
{
    return other->has_session && other->def.peer.number < heir->def.peer.number &&
           other->def.caller.owner == heir->def.caller.owner &&
           sodium_memcmp(other->session, heir->session, sizeof heir->session) == 0;
}

static void pass_agents_on(muster_ams *ams, muster_connection *old, muster_connection *heir)
{
    muster_container *container = heir->container = old->container;
    old->container = NULL;
    container->connection = heir;
    muster_member *member = container->first;
    for (uint32_t left = container->count; left > 0; member = member->newer) {
        if (member->container != container)
            continue;
        left--;
        muster_custody_redirect(ams->post->custody, &member->inbox, heir);
        if (member->state == MUSTER_ACTIVE)
            muster_custody_release(ams->post->custody, &member->inbox);
    }
}

muster_status muster_takeover(muster_ams *ams, muster_connection *heir, muster_span session,
                              muster_error *error)
{
    if (session.end - session.at != sizeof heir->session || heir->has_session || heir->container)
        return muster_fail(error, MUSTER_INVALID,
                           "a session has %zu bytes, and is named once, before any agent is "
                           "registered",
                           sizeof heir->session);
    memcpy(heir->session, session.at, sizeof heir->session);
    heir->has_session = true;

    size_t count;
    muster_connection *const *all = muster_connections_all(ams->post->connections, &count);
    for (size_t i = 0; i < count && !heir->closed; i++) {
        muster_connection *old = all[i];
        if (!precedes(old, heir))
            continue;
        old->def.caller.role = MUSTER_NOBODY; /* What it has yet to be heard on is sent again. */
        muster_connection_close(old, muster_clock_s());
        muster_ams_forget(ams, old->def.peer);
        if (old->container && !heir->container)
            pass_agents_on(ams, old, heir);
    }
    return MUSTER_OK;
}
