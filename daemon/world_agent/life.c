#include "daemon/world_agent/life.h"

#include "daemon/log.h"
#include "daemon/world_agent/commands.h"

static void keep_progress(void *context, const Muster__Progress *progress)
{
    muster_agent *agent = context;
    pthread_mutex_lock(&agent->lock);
    agent->set_up = agent->has_progress = true;
    agent->progress = *progress;
    agent->progress.failure = ""; /* Its text changes on this thread. */
    pthread_mutex_unlock(&agent->lock);
}

static muster_status create(muster_agent *agent, muster_behaviour *behaviour, muster_answer *answer)
{
    MUSTER_TRY(muster_behaviour_setup(behaviour, agent->order->request->create_world,
                                      agent->def.platform, agent->def.spool_folder, answer));
    MUSTER_TRY(muster_mailbox_check(agent->mailbox, &answer->error));
    const Muster__Progress progress = muster_behaviour_progress(behaviour);
    Muster__World *world = muster_answer_message(answer, &muster__world__descriptor);
    world->name = (char *)agent->def.name;
    world->progress = muster_answer_copy(answer, &progress, sizeof progress);
    MUSTER_ANSWER_WITH(answer, WORLD, world, world);
    if (agent->tenure)
        MUSTER_TRY(muster_tenure_found(agent->tenure, behaviour, agent->order,
                                       agent->def.owner.text, answer));
    muster_behaviour_settle(behaviour, false);
    if (!agent->transient)
        muster_log("world '%s' was created; agents: %u", agent->def.name, progress.agents);
    return MUSTER_OK;
}

static bool carry_out_order(muster_agent *agent, muster_behaviour *behaviour)
{
    const Muster__Request *request = agent->order->request;
    bool checking = request->action_case == MUSTER__REQUEST__ACTION_CHECK_SCENARIO;
    muster_answer answer = MUSTER_ANSWER_INIT;
    muster_status status = checking ? muster_behaviour_check(behaviour, request->check_scenario,
                                                             agent->def.platform, &answer)
                                    : create(agent, behaviour, &answer);

    /* Before the answer, since a client that is asked for a file uses the name again at once. */
    if (checking || status != MUSTER_OK) {
        muster_error why;
        muster_status gone =
            muster_fail(&why, MUSTER_NOT_FOUND, "world '%s' could not be created", agent->def.name);
        muster_agent_stop(agent, gone, &why);
    }
    muster_letter_answer(agent->order, &answer, status);
    muster_letter_destroy(agent->order);
    return !checking && status == MUSTER_OK;
}

static void serve(muster_agent *agent, muster_behaviour *behaviour)
{
    while (muster_mailbox_check(agent->mailbox, NULL) == MUSTER_OK) {
        muster_behaviour_action(behaviour);
        /* Only the letters that are there by now, so that a flood of them cannot halt a run. */
        size_t waiting = muster_mailbox_wait(agent->mailbox, muster_run_due_s(&behaviour->run));
        for (muster_mailbox_item next; waiting-- && muster_mailbox_take(agent->mailbox, &next);)
            if (!next.letter || muster_admit_letter(behaviour, next.letter))
                muster_obey(behaviour, next);
    }
}

/* For a stored world that cannot be restored. It keeps its name until it is destroyed. */
static void lie_fallow(muster_agent *agent, muster_behaviour *behaviour, const muster_error *cause)
{
    muster_error why;
    if (muster_mailbox_check(agent->mailbox, &why) == MUSTER_OK) {
        muster_error_write(&why, (muster_source){0}, "world '%s' cannot be restored: %s",
                           agent->def.name, cause->message);
        muster_log_error("%s", why.message);
    }
    muster_behaviour_take_down(behaviour, MUSTER_FAILED, &why);
    agent->notice = why;
    pthread_mutex_lock(&agent->lock);
    agent->progress.status = MUSTER__PROGRESS__STATUS__STOPPED;
    agent->progress.notice = agent->notice.message;
    pthread_mutex_unlock(&agent->lock);
    muster_tenure_hold_name(agent->tenure, agent->feeds, &why);
}

static void live_out(muster_agent *agent, muster_behaviour *behaviour)
{
    muster_error why;
    if (agent->tenure)
        muster_tenure_attach(agent->tenure, behaviour);
    if (!agent->order && muster_tenure_resume(agent->tenure, behaviour, agent->def.platform,
                                              &agent->creator, &why) != MUSTER_OK) {
        lie_fallow(agent, behaviour, &why);
        return;
    }
    const bool is_up = !agent->order || carry_out_order(agent, behaviour);
    if (is_up && agent->tenure)
        muster_tenure_serve(agent->tenure, behaviour);
    else
        serve(agent, behaviour);
    muster_behaviour_take_down(behaviour, muster_mailbox_check(agent->mailbox, &why), &why);
}

void *muster_agent_live(void *context)
{
    muster_agent *agent = context;
    muster_behaviour behaviour = {
        .name = agent->def.name,
        .mailbox = agent->mailbox,
        .census = agent->census,
        .subscribers = agent->subscribers,
        .feeds = agent->feeds,
        .guide = agent->guide,
        .bulletins = {.subscribers = agent->subscribers},
        .answered = muster_answered_create(),
        .notice = &agent->notice,
        .on_progress = keep_progress,
        .context = agent,
    };
    live_out(agent, &behaviour);
    muster_answered_destroy(behaviour.answered);
    agent->finished = true;
    return NULL;
}
