#include "daemon/world_agent/agent.h"

#include "daemon/mail/mailbox.h"
#include "daemon/store/folder.h"
#include "daemon/world_agent/life.h"
#include "daemon/world_agent/quotas.h"

static void release(muster_agent *agent)
{
    pthread_mutex_destroy(&agent->lock);
    muster_tenure_destroy(agent->tenure);
    muster_guide_destroy(agent->guide);
    muster_feeds_destroy(agent->feeds);
    muster_subscribers_destroy(agent->subscribers);
    muster_census_destroy(agent->census);
    muster_mailbox_destroy(agent->mailbox);
    free((char *)agent->def.name);
    free(agent);
}

static muster_agent *prepare(const muster_agent_def *def, const muster_origin *creator)
{
    muster_agent *agent = MUSTER_NEW(muster_agent, 1);
    *agent = (muster_agent){
        .def = *def,
        .creator = *creator,
        .mailbox = muster_mailbox_create(),
        .census = muster_census_create(),
        .subscribers = muster_subscribers_create(),
        .feeds = muster_feeds_create(creator->outbox, muster_platform_pool(def->platform)),
    };
    agent->def.name = muster_copy_text(def->name);
    agent->guide = muster_guide_create(def->platform, agent->subscribers);
    pthread_mutex_init(&agent->lock, NULL);
    return agent;
}

static muster_status launch(muster_agent *started, muster_agent **agent, muster_error *error)
{
    int failure = pthread_create(&started->thread, NULL, muster_agent_live, started);
    if (failure) {
        release(started);
        return muster_fail(error, MUSTER_FAILED, "cannot start a thread for the world: %s",
                           strerror(failure));
    }
    *agent = started;
    return MUSTER_OK;
}

muster_status muster_agent_start(const muster_agent_def *def, muster_letter *order,
                                 muster_agent **agent, muster_error *error)
{
    const bool creates = order->request->action_case == MUSTER__REQUEST__ACTION_CREATE_WORLD;
    muster_agent *started = prepare(def, &order->origin);
    started->order = order;
    started->transient = creates && order->request->create_world->transient;
    if (started->transient)
        muster_letter_tie(order);
    else if (creates && def->state_folder)
        started->tenure = muster_tenure_create(
            muster_state_world_path(def->state_folder, def->name), false, started->mailbox);
    return launch(started, agent, error);
}

muster_status muster_agent_recall(const muster_agent_def *def, const Muster__Progress *progress,
                                  const muster_origin *home, muster_agent **agent,
                                  muster_error *error)
{
    muster_agent *started = prepare(def, home);
    started->tenure = muster_tenure_create(muster_state_world_path(def->state_folder, def->name),
                                           true, started->mailbox);
    started->has_progress = true;
    started->progress = *progress;
    started->progress.notice = "The world is being restored.";
    return launch(started, agent, error);
}

bool muster_agent_condemn(muster_agent *agent, muster_letter *order)
{
    muster_error why;
    const muster_status gone =
        muster_fail(&why, MUSTER_NOT_FOUND, "world '%s' was destroyed", agent->def.name);
    if (agent->tenure)
        return muster_tenure_condemn(agent->tenure, order, &why);
    muster_agent_stop(agent, gone, &why);
    return false;
}

void muster_agent_stop(muster_agent *agent, muster_status status, const muster_error *error)
{
    muster_mailbox_close(agent->mailbox, status, error);
}

void muster_agent_destroy(muster_agent *agent)
{
    pthread_join(agent->thread, NULL);
    release(agent);
}

bool muster_agent_is_alive(muster_agent *agent)
{
    return muster_mailbox_check(agent->mailbox, NULL) == MUSTER_OK;
}

bool muster_agent_must_save(muster_agent *agent)
{
    return agent->tenure && muster_agent_is_up(agent);
}

bool muster_agent_has_finished(const muster_agent *agent)
{
    return agent->finished;
}

bool muster_agent_is_transient(const muster_agent *agent)
{
    return agent->transient;
}

const char *muster_agent_name(const muster_agent *agent)
{
    return agent->def.name;
}

bool muster_agent_is_up(muster_agent *agent)
{
    pthread_mutex_lock(&agent->lock);
    bool set_up = agent->set_up;
    pthread_mutex_unlock(&agent->lock);
    return set_up;
}

bool muster_agent_progress(muster_agent *agent, Muster__Progress *progress)
{
    pthread_mutex_lock(&agent->lock);
    bool has_progress = agent->has_progress;
    *progress = agent->progress;
    pthread_mutex_unlock(&agent->lock);
    return has_progress;
}

muster_census *muster_agent_census(muster_agent *agent)
{
    return agent->census;
}

/* The mailbox weighs only unopened letters, so an opened one keeps no more than it needs. */
static void lighten_change_state(muster_letter *letter)
{
    muster_answer memory = MUSTER_ANSWER_INIT;
    Muster__ChangeState *order = muster_answer_message(&memory, &muster__change_state__descriptor);
    order->transition = letter->request->change_state->transition;
    order->target = muster_answer_alloc(&memory, MUSTER_MAX_BATCHED_NAME_BYTES + 1, 1);
    snprintf(order->target, MUSTER_MAX_BATCHED_NAME_BYTES + 1, "%s",
             letter->request->change_state->target);

    Muster__Request *request = muster_answer_message(&memory, &muster__request__descriptor);
    request->action_case = MUSTER__REQUEST__ACTION_CHANGE_STATE;
    request->change_state = order;
    request->waited_ms = letter->request->waited_ms;
    request->id = (ProtobufCBinaryData){letter->request->id.len, letter->id};
    muster_letter_drop_request(letter);
    letter->request = request;
    letter->arena = memory.arena;

    /* The world remembers its answer, and does so over a restart. */
    if (letter->answered)
        muster_answered_abandon(letter);
    letter->answered = NULL;
}

void muster_agent_deliver(muster_agent *agent, muster_letter *letter)
{
    if (letter->request)
        lighten_change_state(letter);
    muster_mailbox_put(agent->mailbox, letter);
}

void muster_agent_follow(muster_agent *agent, const char *name, muster_life_state state)
{
    muster_mailbox_notify(agent->mailbox, name, state);
}

void muster_agent_forget(muster_agent *agent, const muster_peer *peer)
{
    muster_subscribers_forget(agent->subscribers, peer);
    muster_guide_forget(agent->guide, peer);
    if (agent->transient && muster_peer_equal(&agent->creator.peer, peer)) {
        muster_error why;
        muster_status gone =
            muster_fail(&why, MUSTER_NOT_FOUND,
                        "world '%s' was destroyed, since its creator has left", agent->def.name);
        muster_agent_stop(agent, gone, &why);
    }
}

void muster_agent_watch(muster_agent *agent, uint64_t feed, const Muster__Watch *watch)
{
    muster_feeds_add(agent->feeds, feed, watch);
    muster_mailbox_wake(agent->mailbox);

    /* A set-up may have failed just now, and the thread be past ending its feeds. */
    muster_error why;
    muster_status end = muster_mailbox_check(agent->mailbox, &why);
    if (end != MUSTER_OK)
        muster_feeds_end(agent->feeds, end, &why);
}

void muster_agent_unwatch(muster_agent *agent, uint64_t feed)
{
    muster_feeds_remove(agent->feeds, feed);
}

bool muster_agent_is_watched(muster_agent *agent, uint64_t feed)
{
    return muster_feeds_has(agent->feeds, feed);
}
