#include "daemon/ams/life.h"

#include <math.h>

#include "daemon/ams/descriptions.h"
#include "daemon/ams/ownership.h"
#include "daemon/names.h"

#define NOTICE_PROTOCOL "muster-life-cycle"

/* It goes ahead of the outbox, so that it comes before the mail that the change sets free. */
static void tell(muster_ams *ams, const muster_connection *owner, char *conversation,
                 Muster__AgentDescription *agent)
{
    if (owner->closed || owner->def.is_gateway)
        return;
    muster_letter letter = muster_letter_blank(&ams->post->home, owner->def.peer);
    letter.sender = agent->name;
    letter.protocol = NOTICE_PROTOCOL;
    letter.conversation_id = conversation;
    Muster__Reply notice = MUSTER__REPLY__INIT;
    notice.body_case = MUSTER__REPLY__BODY_AGENT;
    notice.agent = agent;
    zframe_t *envelope = muster_letter_pack_reply(&letter, MUSTER__PERFORMATIVE__INFORM, &notice);
    muster_post_answer(ams->post, owner->def.peer, envelope);
    zframe_destroy(&envelope);
}

static void notify(muster_ams *ams, muster_member *member, char *conversation)
{
    muster_answer memory = MUSTER_ANSWER_INIT;
    tell(ams, member->container->connection, conversation,
         muster_describe_member(ams, member, &memory));
    muster_arena_release(&memory.arena);
}

void muster_life_deny(muster_ams *ams, const muster_connection *owner, const char *name)
{
    muster_full_name full;
    Muster__AgentDescription agent = MUSTER__AGENT_DESCRIPTION__INIT;
    agent.name = muster_qualify(full, name, ams->name);
    agent.state = MUSTER__LIFE_STATE__REMOVED;
    tell(ams, owner, "", &agent);
}

void muster_life_remove(muster_ams *ams, muster_member *member, const char *cause)
{
    if (member->knows_worlds)
        muster_worlds_follow(&ams->worlds, member->name, MUSTER_REMOVED);
    muster_custody_return(ams->post->custody, &member->inbox, MUSTER_NOT_FOUND, cause);
    muster_df_forget_agent(ams->df, member->name);
    muster_registry_remove(&ams->registry, member);
}

static void enter_state(muster_ams *ams, muster_member *member, muster_life_state state,
                        bool is_news)
{
    bool was_active = member->state == MUSTER_ACTIVE;
    muster_registry_set_state(member, state);
    if (is_news)
        notify(ams, member, "");
    if (state == MUSTER_REMOVED) {
        muster_life_remove(ams, member, "it was destroyed");
        return;
    }
    if (member->knows_worlds)
        muster_worlds_follow(&ams->worlds, member->name, state);
    if (!was_active)
        muster_custody_release(ams->post->custody, &member->inbox);
}

void muster_life_wake(muster_ams *ams, muster_member *member)
{
    enter_state(ams, member, MUSTER_ACTIVE, true);
}

static muster_status move(muster_ams *ams, muster_member *member, const muster_letter *order,
                          muster_error *error)
{
    muster_transition transition = (muster_transition)order->request->change_state->transition;
    if (muster_member_is_foreign(member) && transition != MUSTER_DESTROY)
        return muster_fail(error, MUSTER_REFUSED,
                           "agent '%s' lives on another platform, which alone can %s it",
                           member->name, muster_transition_word(transition));
    muster_life_state state = member->state;
    if (!muster_life_move(&state, transition))
        return muster_life_refuse(member->name, state, transition, error);
    enter_state(ams, member, state, strcmp(order->sender, member->name) != 0);
    return MUSTER_OK;
}

static void move_group(muster_ams *ams, const char *group, const muster_letter *order,
                       Muster__StateChanged *outcome)
{
    for (muster_member *member = ams->registry.oldest, *next; member; member = next) {
        next = member->newer;
        if (strcmp(member->group, group) != 0)
            continue;
        if (muster_caller_governs(order->origin.caller, muster_member_owner(member)) &&
            move(ams, member, order, NULL) == MUSTER_OK)
            outcome->changed++;
        else
            outcome->skipped++;
    }
}

static muster_status check_order(const muster_letter *order, const char *target,
                                 muster_answer *answer)
{
    muster_transition transition = (muster_transition)order->request->change_state->transition;
    if (!*target || !muster_transition_word(transition))
        return muster_fail(&answer->error, MUSTER_INVALID,
                           "a change of state needs a target, and one of the six transitions");
    if (transition == MUSTER_WAIT && strcmp(order->sender, target) != 0)
        return MUSTER_EXCEPT(answer, "unauthorised", MUSTER_REFUSED,
                             "only '%s' itself may ask to wait; suspend it instead", target);
    if (muster_service_named(target))
        return MUSTER_EXCEPT(answer, "unauthorised", MUSTER_REFUSED,
                             "'%s' is part of the platform, and always active", target);
    return MUSTER_OK;
}

muster_status muster_life_change(muster_ams *ams, const muster_letter *order, muster_agent **world,
                                 muster_answer *answer)
{
    const char *target = muster_shorten(order->request->change_state->target, ams->name);
    MUSTER_TRY(check_order(order, target, answer));
    muster_member *member = muster_registry_find(&ams->registry, target);
    *world = member ? NULL : muster_worlds_owner_of(&ams->worlds, target);
    if (member || *world)
        MUSTER_TRY(muster_check_ownership(ams, order->origin.caller, target, answer));
    if (*world && !strchr(target, '.'))
        return muster_fail(&answer->error, MUSTER_REFUSED,
                           "'%s' is a world: pause, run or destroy it, or name one of its groups",
                           target);
    if (*world)
        return MUSTER_OK;

    Muster__StateChanged *outcome =
        muster_answer_message(answer, &muster__state_changed__descriptor);
    MUSTER_ANSWER_WITH(answer, STATE_CHANGED, state_changed, outcome);
    if (member) {
        outcome->changed = 1;
        return move(ams, member, order, &answer->error);
    }
    move_group(ams, target, order, outcome);
    if (outcome->changed + outcome->skipped > 0)
        return MUSTER_OK;
    answer->exception = "not-registered";
    return muster_describe_unknown(ams, target, &answer->error);
}

void muster_life_evict(muster_ams *ams, const muster_connection *owner, const char *cause)
{
    while (owner->container)
        muster_life_remove(ams, owner->container->first, cause);
}

double muster_life_expire(muster_ams *ams, double now_s)
{
    size_t count;
    muster_connection *const *all = muster_connections_all(ams->post->connections, &count);
    double next_s = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const muster_connection *owner = all[i];
        double end_s =
            owner->container ? owner->silent_since_s + owner->container->lease_s : INFINITY;
        if (end_s > now_s)
            next_s = fmin(next_s, end_s);
        while (end_s <= now_s && owner->container) {
            muster_member *member = owner->container->first;
            muster_registry_set_state(member, MUSTER_REMOVED);
            /* A frozen client may yet wake. */
            notify(ams, member, owner->has_session ? MUSTER_LEASE_CONVERSATION : "");
            muster_life_remove(ams, member, "its client is gone, and its lease has run out");
        }
    }
    return next_s;
}
