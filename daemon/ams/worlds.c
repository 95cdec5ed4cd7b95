#include "daemon/ams/worlds.h"

#include "base/clock.h"
#include "daemon/log.h"

static bool is_world(muster_agent *agent)
{
    return *muster_agent_name(agent) && muster_agent_is_alive(agent);
}

static const muster_world_slot *slot_of(const muster_worlds *worlds, const muster_agent *world)
{
    const muster_world_slot *slot = worlds->slots;
    while (slot->agent != world)
        slot++;
    return slot;
}

void muster_worlds_survey(muster_worlds *worlds)
{
    size_t kept = 0;
    for (size_t i = 0; i < worlds->count; i++) {
        muster_world_slot slot = worlds->slots[i];
        bool finished = muster_agent_has_finished(slot.agent), was_up = slot.is_up;
        slot.is_up = is_world(slot.agent) && muster_agent_is_up(slot.agent);
        if (slot.is_up && !was_up)
            muster_df_advertise_world(worlds->df, muster_agent_name(slot.agent));
        if (was_up && !slot.is_up)
            muster_df_forget_agent(worlds->df, muster_agent_name(slot.agent));
        if (finished)
            muster_agent_destroy(slot.agent);
        else
            worlds->slots[kept++] = slot;
    }
    worlds->count = kept;
}

static muster_agent_def define(const muster_worlds *worlds, const char *name, muster_owner owner)
{
    return (muster_agent_def){name, worlds->platform, worlds->spool_folder, worlds->state_folder,
                              muster_keyring_name_owner(worlds->keyring, owner)};
}

muster_status muster_worlds_start(muster_worlds *worlds, const char *name, muster_letter *order,
                                  muster_error *error)
{
    muster_worlds_survey(worlds);
    if (worlds->count >= muster_limit(MUSTER_LIMIT_WORLDS))
        return muster_fail(error, MUSTER_REFUSED, "the daemon is at %s; destroy one first",
                           muster_limit_named(MUSTER_LIMIT_WORLDS).text);
    const muster_caller creator = order->origin.caller;
    muster_agent *agent;
    const muster_agent_def def = define(worlds, name, creator.owner);
    MUSTER_TRY(muster_agent_start(&def, order, &agent, error));
    worlds->slots[worlds->count++] =
        (muster_world_slot){agent, creator, .number = ++worlds->started};
    return MUSTER_OK;
}

muster_status muster_worlds_recall(muster_worlds *worlds, const char *name, muster_owner owner,
                                   const Muster__Progress *progress, const muster_origin *home,
                                   muster_error *error)
{
    if (worlds->count == MUSTER_COUNT_OF(worlds->slots))
        return muster_fail(error, MUSTER_FAILED, "'%s' holds more than %zu worlds; move some away",
                           worlds->state_folder, worlds->count);
    const muster_agent_def def = define(worlds, name, owner);
    muster_agent *agent;
    MUSTER_TRY(muster_agent_recall(&def, progress, home, &agent, error));
    muster_caller creator = {worlds->keyring ? MUSTER_USER : MUSTER_ADMINISTRATOR, owner};
    if (owner == MUSTER_KEYLESS_OWNER ||
        (owner >= MUSTER_FIRST_KEY_OWNER &&
         muster_keyring_role(worlds->keyring, owner) == MUSTER_ADMINISTRATOR))
        creator.role = MUSTER_ADMINISTRATOR;
    worlds->slots[worlds->count++] =
        (muster_world_slot){agent, creator, .number = ++worlds->started, .is_recalled = true};
    return MUSTER_OK;
}

bool muster_worlds_is_destroyed_already(const muster_worlds *worlds, const Muster__Request *order)
{
    if (muster_clock_s() - order->waited_ms / 1000.0 >= worlds->opened_s)
        return false;
    const muster_agent *world = muster_worlds_owner_of(worlds, order->destroy_world->name);
    return !world || !slot_of(worlds, world)->is_recalled;
}

muster_status muster_worlds_destroy(muster_worlds *worlds, muster_letter **order,
                                    muster_error *error)
{
    muster_agent *agent;
    MUSTER_TRY(muster_worlds_find(worlds, (*order)->request->destroy_world->name, &agent, error));
    if (!muster_agent_is_transient(agent))
        muster_log("world '%s' was destroyed", muster_agent_name(agent));
    if (muster_agent_condemn(agent, *order))
        *order = NULL;
    muster_worlds_survey(worlds);
    return MUSTER_OK;
}

static bool any_must_save(const muster_worlds *worlds)
{
    for (size_t i = 0; i < worlds->count; i++)
        if (muster_agent_must_save(worlds->slots[i].agent))
            return true;
    return false;
}

bool muster_worlds_stop(muster_worlds *worlds, double patience_s)
{
    muster_error why;
    muster_status status = muster_fail(&why, MUSTER_UNAVAILABLE, "the daemon was shut down");
    for (size_t i = 0; i < worlds->count; i++)
        muster_agent_stop(worlds->slots[i].agent, status, &why);

    double deadline_s = muster_clock_s() + patience_s;
    for (muster_worlds_survey(worlds);
         worlds->count > 0 && (muster_clock_s() < deadline_s || any_must_save(worlds));
         muster_worlds_survey(worlds))
        zclock_sleep(1);
    return worlds->count == 0;
}

void muster_worlds_forget(muster_worlds *worlds, muster_peer peer)
{
    for (size_t i = 0; i < worlds->count; i++)
        muster_agent_forget(worlds->slots[i].agent, &peer);
    muster_worlds_survey(worlds);
}

void muster_worlds_follow(const muster_worlds *worlds, const char *agent, muster_life_state state)
{
    for (size_t i = 0; i < worlds->count; i++)
        if (is_world(worlds->slots[i].agent))
            muster_agent_follow(worlds->slots[i].agent, agent, state);
}

muster_agent *muster_worlds_owner_of(const muster_worlds *worlds, const char *name)
{
    size_t size = strcspn(name, ".");
    for (size_t i = 0; i < worlds->count; i++) {
        muster_agent *agent = worlds->slots[i].agent;
        const char *world = muster_agent_name(agent);
        if (strncmp(world, name, size) == 0 && !world[size] && is_world(agent))
            return agent;
    }
    return NULL;
}

muster_caller muster_worlds_creator(const muster_worlds *worlds, const muster_agent *world)
{
    return slot_of(worlds, world)->creator;
}

muster_status muster_worlds_find(const muster_worlds *worlds, const char *name,
                                 muster_agent **agent, muster_error *error)
{
    *agent = strchr(name, '.') ? NULL : muster_worlds_owner_of(worlds, name);
    return *agent ? MUSTER_OK
                  : muster_worlds_miss(worlds, (muster_suggestion){.typed = name}, error);
}

muster_status muster_worlds_miss(const muster_worlds *worlds, muster_suggestion suggestion,
                                 muster_error *error)
{
    for (size_t i = 0; i < worlds->count; i++)
        if (is_world(worlds->slots[i].agent))
            muster_suggestion_offer(&suggestion, muster_agent_name(worlds->slots[i].agent));
    if (!suggestion.nearest)
        return muster_fail(error, MUSTER_NOT_FOUND, "there is no world or agent named '%s'",
                           suggestion.typed);
    return muster_fail(error, MUSTER_NOT_FOUND,
                       "there is no world or agent named '%s'; the nearest is '%s'",
                       suggestion.typed, suggestion.nearest);
}

Muster__World **muster_worlds_list(const muster_worlds *worlds, size_t *count,
                                   muster_answer *answer)
{
    Muster__World **list =
        muster_answer_messages(answer, &muster__world__descriptor, worlds->count);
    *count = 0;
    for (size_t i = 0; i < worlds->count; i++) {
        muster_agent *agent = worlds->slots[i].agent;
        Muster__Progress progress;
        if (!is_world(agent) || !muster_agent_progress(agent, &progress))
            continue;
        Muster__World *world = list[(*count)++];
        world->name = muster_answer_text(answer, muster_agent_name(agent));
        progress.notice = muster_answer_text(answer, progress.notice);
        world->progress = muster_answer_copy(answer, &progress, sizeof progress);
    }
    return list;
}
