#include "daemon/ams/enrolment.h"

#include "base/limit.h"
#include "daemon/ams/descriptions.h"
#include "daemon/ams/life.h"
#include "daemon/ams/ownership.h"
#include "daemon/names.h"

/* ---- Names ---- */

static bool lies_under(const char *name, const char *world, size_t size)
{
    return strncmp(name, world, size) == 0 && (!name[size] || name[size] == '.');
}

muster_status muster_enrolment_check_world(const muster_ams *ams, const char *name,
                                           muster_error *error)
{
    MUSTER_TRY(muster_check_world_name(name, error));
    if (muster_worlds_owner_of(&ams->worlds, name))
        return muster_fail(error, MUSTER_REFUSED,
                           "world '%s' already exists; destroy it, or choose another name", name);
    size_t size = strlen(name);
    for (const muster_member *member = ams->registry.oldest; member; member = member->newer) {
        bool by_name = lies_under(member->name, name, size) && !muster_member_is_foreign(member);
        if (by_name || lies_under(member->group, name, size))
            return muster_fail(error, MUSTER_REFUSED,
                               "a world cannot be called '%s' while there is %s '%s'; choose "
                               "another name",
                               name, by_name ? "an agent" : "a group",
                               by_name ? member->name : member->group);
    }
    return MUSTER_OK;
}

static muster_status check_local(const muster_ams *ams, const char *what, const char *name,
                                 muster_error *error)
{
    MUSTER_TRY(muster_check_agent_name(what, name, error));
    muster_agent *world = muster_worlds_owner_of(&ams->worlds, name);
    if (world)
        return muster_fail(error, MUSTER_REFUSED,
                           "%s cannot be called '%s', since that name belongs to world '%s'", what,
                           name, muster_agent_name(world));
    return MUSTER_OK;
}

/* All foreign agents share the gateway, so each may speak for itself alone. */
static muster_status check_self(muster_applicant by, const char *name, muster_answer *answer)
{
    if (by.connection->def.is_gateway && strcmp(name, by.sender) != 0)
        return MUSTER_EXCEPT(answer, "unauthorised", MUSTER_REFUSED,
                             "'%s' is on another platform, and may speak only for itself, not for "
                             "'%s'",
                             by.sender, name);
    return MUSTER_OK;
}

static muster_status find_own(const muster_ams *ams, muster_applicant by, char *name,
                              muster_member **member, muster_answer *answer)
{
    const char *wanted = *name ? muster_shorten(name, ams->name) : by.sender;
    MUSTER_TRY(check_self(by, wanted, answer));
    *member = muster_registry_find(&ams->registry, wanted);
    if (!*member && !muster_service_named(wanted) && !muster_worlds_owner_of(&ams->worlds, wanted))
        return MUSTER_EXCEPT(answer, "not-registered", MUSTER_NOT_FOUND,
                             "no agent named '%s' is registered", wanted);
    if (!*member || (*member)->container->connection != by.connection)
        return MUSTER_EXCEPT(answer, "unauthorised", MUSTER_REFUSED,
                             "'%s' is no agent of this connection", wanted);
    return MUSTER_OK;
}

/* ---- Descriptions ---- */

static muster_status check_details(const muster_ams *ams, const Muster__AgentDescription *agent,
                                   muster_error *error)
{
    if (*agent->group) {
        muster_shorten(agent->group, ams->name);
        MUSTER_TRY(check_local(ams, "a group", agent->group, error));
    }
    if (strlen(agent->ownership) > MUSTER_MAX_AGENT_NAME_BYTES)
        return muster_fail(error, MUSTER_INVALID, "the ownership of '%s' may have up to %d bytes",
                           agent->name, MUSTER_MAX_AGENT_NAME_BYTES);
    bool fits = agent->n_addresses <= MUSTER_MAX_ADDRESSES;
    for (size_t i = 0; fits && i < agent->n_addresses; i++)
        fits = strlen(agent->addresses[i]) <= MUSTER_MAX_ECHOED_BYTES;
    if (!fits)
        return muster_fail(error, MUSTER_INVALID, "'%s' may have up to %d addresses of %d bytes",
                           agent->name, MUSTER_MAX_ADDRESSES, MUSTER_MAX_ECHOED_BYTES);
    return MUSTER_OK;
}

static muster_status check_bytes(const muster_ams *ams, const Muster__AgentDescription *agent,
                                 muster_error *error)
{
    if (ams->registry.bytes + muster_registry_weigh(agent) > MUSTER_MAX_REGISTRY_BYTES)
        return muster_fail(
            error, MUSTER_REFUSED,
            "the AMS has its limit of %d MiB of descriptions; deregister some agents",
            MUSTER_MAX_REGISTRY_BYTES >> 20);
    return MUSTER_OK;
}

static muster_status check_count(const muster_ams *ams, const muster_connection *owner,
                                 muster_error *error)
{
    if (ams->registry.by_number.count >= muster_limit(MUSTER_LIMIT_AGENTS))
        return muster_fail(error, MUSTER_REFUSED, "the AMS is at %s; deregister some",
                           muster_limit_named(MUSTER_LIMIT_AGENTS).text);
    if (owner->def.is_gateway && owner->container &&
        owner->container->count >= MUSTER_MAX_FOREIGN_AGENTS)
        return muster_fail(error, MUSTER_REFUSED,
                           "the AMS has its limit of %d agents of other platforms",
                           MUSTER_MAX_FOREIGN_AGENTS);
    return MUSTER_OK;
}

/* ---- Requests ---- */

static muster_status register_one(muster_ams *ams, muster_applicant by,
                                  Muster__AgentDescription *agent, bool again,
                                  muster_answer *answer)
{
    muster_error *error = &answer->error;
    muster_shorten(agent->name, ams->name);
    if (by.connection->def.is_gateway) {
        agent->name = *agent->name ? agent->name : by.sender;
        MUSTER_TRY(check_self(by, agent->name, answer));
    } else {
        MUSTER_TRY(check_local(ams, "an agent", agent->name, error));
    }
    const muster_member *holder = muster_registry_find(&ams->registry, agent->name);
    if (again && holder && holder->container->connection == by.connection)
        return MUSTER_OK;
    if (holder && holder->container->connection->closed)
        return MUSTER_EXCEPT(answer, "already-registered", MUSTER_REFUSED,
                             "an agent named '%s' is already registered, by a client that has "
                             "left; wait until its lease of %g s has run out, or kill it",
                             agent->name, holder->container->lease_s);
    if (holder)
        return MUSTER_EXCEPT(answer, "already-registered", MUSTER_REFUSED,
                             "an agent named '%s' is already registered; choose another name",
                             agent->name);
    MUSTER_TRY(muster_check_ownership(ams, by.connection->def.caller, agent->name, answer));

    agent->state = agent->state ? agent->state : MUSTER__LIFE_STATE__ACTIVE;
    const int last = again ? MUSTER__LIFE_STATE__WAITING : MUSTER__LIFE_STATE__ACTIVE;
    if ((int)agent->state < MUSTER__LIFE_STATE__INITIATED || (int)agent->state > last)
        return MUSTER_EXCEPT(answer, "unrecognised-parameter-value", MUSTER_INVALID,
                             "agent '%s' must start as initiated or active", agent->name);
    MUSTER_TRY(check_details(ams, agent, error));
    MUSTER_TRY(check_count(ams, by.connection, error));
    MUSTER_TRY(check_bytes(ams, agent, error));
    muster_registry_add(&ams->registry, by.connection, agent);
    return MUSTER_OK;
}

muster_status muster_enrolment_register(muster_ams *ams, muster_applicant by,
                                        const Muster__RegisterAgents *request,
                                        muster_answer *answer)
{
    if (!(request->lease_s >= 0 && request->lease_s <= MUSTER_MAX_LEASE_S))
        return muster_fail(&answer->error, MUSTER_INVALID,
                           "a lease must be from 0 to %d seconds, not %g", MUSTER_MAX_LEASE_S,
                           request->lease_s);
    for (size_t added = 0; added < request->n_agents; added++) {
        muster_status status =
            register_one(ams, by, request->agents[added], request->again, answer);
        if (status != MUSTER_OK && request->again) {
            muster_life_deny(ams, by.connection, request->agents[added]->name);
        } else if (status != MUSTER_OK) {
            while (added-- > 0)
                muster_registry_remove(&ams->registry, ams->registry.newest);
            return status;
        }
    }
    if (request->lease_s > 0 && by.connection->container)
        by.connection->container->lease_s = request->lease_s;
    return MUSTER_OK;
}

muster_status muster_enrolment_modify(muster_ams *ams, muster_applicant by,
                                      Muster__AgentDescription *request, muster_answer *answer)
{
    muster_member *member;
    MUSTER_TRY(find_own(ams, by, request->name, &member, answer));
    request->name = member->name;
    MUSTER_TRY(check_details(ams, request, &answer->error));
    MUSTER_TRY(check_bytes(ams, request, &answer->error));
    muster_registry_modify(&ams->registry, member, request);
    MUSTER_ANSWER_WITH(answer, AGENT, agent, muster_describe_member(ams, member, answer));
    return MUSTER_OK;
}

muster_status muster_enrolment_deregister(muster_ams *ams, muster_applicant by,
                                          const Muster__DeregisterAgents *request,
                                          muster_answer *answer)
{
    static const char cause[] = "it has deregistered";
    if (request->all) {
        if (request->n_names > 0)
            return muster_fail(&answer->error, MUSTER_INVALID,
                               "deregister either all agents or some by name, not both");
        MUSTER_TRY(check_self(by, "all", answer));
        muster_life_evict(ams, by.connection, cause);
        return MUSTER_OK;
    }
    muster_member *member;
    for (size_t i = 0; i < request->n_names; i++)
        MUSTER_TRY(find_own(ams, by, request->names[i], &member, answer));
    for (size_t i = 0; i < request->n_names; i++) {
        const char *name = *request->names[i] ? request->names[i] : by.sender;
        member = muster_registry_find(&ams->registry, name);
        if (member) /* Unless it was named twice. */
            muster_life_remove(ams, member, cause);
    }
    return MUSTER_OK;
}
