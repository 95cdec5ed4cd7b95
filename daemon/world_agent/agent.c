#include "daemon/world_agent/agent.h"

#include <pthread.h>
#include <stdatomic.h>

#include "daemon/log.h"
#include "daemon/mail/mailbox.h"
#include "daemon/world_agent/commands.h"
#include "daemon/world_agent/quotas.h"

struct muster_agent {
    char *name;
    const muster_platform *platform;
    const char *spool_folder;
    bool transient;
    muster_peer creator;

    muster_mailbox *mailbox;
    muster_census *census;
    muster_subscribers *subscribers;
    muster_feeds *feeds;
    muster_guide *guide;

    pthread_t thread;
    muster_letter *order; /* The thread's, once it has started. */
    atomic_bool finished;

    pthread_mutex_t lock; /* Guards what follows. */
    bool set_up;
    Muster__Progress progress;
};

static void keep_progress(void *context, const Muster__Progress *progress)
{
    muster_agent *agent = context;
    pthread_mutex_lock(&agent->lock);
    agent->set_up = true;
    agent->progress = *progress;
    pthread_mutex_unlock(&agent->lock);
}

static muster_status create(muster_agent *agent, muster_behaviour *behaviour, muster_answer *answer)
{
    MUSTER_TRY(muster_behaviour_setup(behaviour, agent->order->request->create_world,
                                      agent->platform, agent->spool_folder, answer));
    MUSTER_TRY(muster_mailbox_check(agent->mailbox, &answer->error));
    Muster__World *world = muster_answer_message(answer, &muster__world__descriptor);
    world->name = agent->name;
    world->progress = muster_answer_message(answer, &muster__progress__descriptor);
    muster_agent_progress(agent, world->progress);
    MUSTER_ANSWER_WITH(answer, WORLD, world, world);
    if (!agent->transient)
        muster_log("world '%s' was created; agents: %u", agent->name, world->progress->agents);
    return MUSTER_OK;
}

static void carry_out_order(muster_agent *agent, muster_behaviour *behaviour)
{
    const Muster__Request *request = agent->order->request;
    bool checking = request->action_case == MUSTER__REQUEST__ACTION_CHECK_SCENARIO;
    muster_answer answer = MUSTER_ANSWER_INIT;
    muster_status status = checking ? muster_behaviour_check(behaviour, request->check_scenario,
                                                             agent->platform, &answer)
                                    : create(agent, behaviour, &answer);

    /* Before the answer, since a client that is asked for a file uses the name again at once. */
    if (checking || status != MUSTER_OK) {
        muster_error why;
        muster_status gone =
            muster_fail(&why, MUSTER_NOT_FOUND, "world '%s' could not be created", agent->name);
        muster_agent_stop(agent, gone, &why);
    }
    muster_letter_answer(agent->order, &answer, status);
    muster_letter_destroy(agent->order);
}

static void *live(void *context)
{
    muster_agent *agent = context;
    muster_behaviour behaviour = {
        .name = agent->name,
        .mailbox = agent->mailbox,
        .census = agent->census,
        .subscribers = agent->subscribers,
        .feeds = agent->feeds,
        .guide = agent->guide,
        .bulletins = {.subscribers = agent->subscribers},
        .on_progress = keep_progress,
        .context = agent,
    };
    carry_out_order(agent, &behaviour);

    muster_status end;
    muster_error why;
    while ((end = muster_mailbox_check(agent->mailbox, &why)) == MUSTER_OK) {
        muster_behaviour_action(&behaviour);
        /* Only the letters that are there by now, so that a flood of them cannot halt a run. */
        size_t waiting = muster_mailbox_wait(agent->mailbox, muster_run_due_s(&behaviour.run));
        for (muster_mailbox_item next; waiting-- && muster_mailbox_take(agent->mailbox, &next);) {
            if (next.letter)
                muster_obey_letter(&behaviour, next.letter);
            else
                muster_obey_life_cycle(&behaviour, next.agent, next.state);
            free(next.agent);
        }
    }
    muster_behaviour_take_down(&behaviour, end, &why);
    agent->finished = true;
    return NULL;
}

static void release(muster_agent *agent)
{
    pthread_mutex_destroy(&agent->lock);
    muster_guide_destroy(agent->guide);
    muster_feeds_destroy(agent->feeds);
    muster_subscribers_destroy(agent->subscribers);
    muster_census_destroy(agent->census);
    muster_mailbox_destroy(agent->mailbox);
    free(agent->name);
    free(agent);
}

muster_status muster_agent_start(const char *name, muster_letter *order,
                                 const muster_platform *platform, const char *spool_folder,
                                 muster_agent **agent, muster_error *error)
{
    const Muster__Request *request = order->request;
    muster_agent *started = MUSTER_NEW(muster_agent, 1);
    *started = (muster_agent){
        .name = muster_copy_text(name),
        .platform = platform,
        .spool_folder = spool_folder,
        .transient = request->action_case == MUSTER__REQUEST__ACTION_CREATE_WORLD &&
                     request->create_world->transient,
        .creator = order->origin.peer,
        .mailbox = muster_mailbox_create(),
        .census = muster_census_create(),
        .subscribers = muster_subscribers_create(),
        .feeds = muster_feeds_create(order->origin.outbox),
        .order = order,
    };
    started->guide = muster_guide_create(platform, started->subscribers);
    pthread_mutex_init(&started->lock, NULL);
    if (started->transient)
        muster_letter_tie(order);

    int failure = pthread_create(&started->thread, NULL, live, started);
    if (failure) {
        release(started);
        return muster_fail(error, MUSTER_FAILED, "cannot start a thread for the world: %s",
                           strerror(failure));
    }
    *agent = started;
    return MUSTER_OK;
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
    return agent->name;
}

bool muster_agent_progress(muster_agent *agent, Muster__Progress *progress)
{
    pthread_mutex_lock(&agent->lock);
    bool set_up = agent->set_up;
    if (set_up)
        *progress = agent->progress;
    pthread_mutex_unlock(&agent->lock);
    return set_up;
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

    muster_letter_drop_request(letter);
    letter->request = muster_answer_message(&memory, &muster__request__descriptor);
    letter->request->action_case = MUSTER__REQUEST__ACTION_CHANGE_STATE;
    letter->request->change_state = order;
    letter->arena = memory.arena;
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
    if (agent->transient && muster_peer_equal(&agent->creator, peer)) {
        muster_error why;
        muster_status gone =
            muster_fail(&why, MUSTER_NOT_FOUND,
                        "world '%s' was destroyed, since its creator has left", agent->name);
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
