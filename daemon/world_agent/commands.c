#include "daemon/world_agent/commands.h"

#include "daemon/world_agent/document.h"
#include "daemon/world_agent/durable/journal.h"
#include "daemon/world_agent/queries.h"
#include "daemon/world_agent/report.h"

/* ---- The world's course ---- */

static muster_status run(muster_behaviour *self, const Muster__Run *order, muster_answer *answer)
{
    muster_conditions when = {0};
    if (order->when)
        MUSTER_TRY(muster_document_conditions(order->when, muster_world_scenario(self->world),
                                              &when, answer));
    MUSTER_TRY(muster_run_begin(&self->run, self->world, order, &when, &answer->error));
    *self->run_failure.message = '\0';
    muster_behaviour_settle(self, false);
    muster_behaviour_tell_progress(self, answer);
    return MUSTER_OK;
}

static muster_status pause_run(muster_behaviour *self, muster_answer *answer)
{
    muster_behaviour_settle(self, self->run.mode != MUSTER_PAUSED);
    muster_behaviour_tell_progress(self, answer);
    return MUSTER_OK;
}

static muster_status schedule(muster_behaviour *self, const Muster__Event *order,
                              muster_answer *answer)
{
    const muster_scenario *scenario = muster_world_scenario(self->world);
    double dt = scenario->dt;
    muster_event event;
    MUSTER_TRY(muster_document_event(order->event, scenario, &event, answer));

    Muster__Scheduled *scheduled = muster_answer_message(answer, &muster__scheduled__descriptor);
    MUSTER_TRY(muster_world_schedule(self->world, &event, &scheduled->tick, &answer->error));
    scheduled->time_s = (double)scheduled->tick * dt;
    muster_behaviour_settle(self, false);
    MUSTER_ANSWER_WITH(answer, SCHEDULED, scheduled, scheduled);
    return MUSTER_OK;
}

static muster_status spawn(muster_behaviour *self, const Muster__Spawn *order,
                           muster_answer *answer)
{
    muster_group group;
    MUSTER_TRY(
        muster_document_group(order->group, muster_world_scenario(self->world), &group, answer));
    group.initiated = order->initiated;
    muster_status status = muster_world_spawn(self->world, &group, &answer->error);
    muster_group_release(&group);
    MUSTER_TRY(status);
    muster_behaviour_settle(self, false);

    size_t count;
    const muster_roster *rosters = muster_world_rosters(self->world, &count);
    MUSTER_ANSWER_WITH(answer, GROUP, group, muster_report_group(&rosters[count - 1], answer));
    return MUSTER_OK;
}

/* ---- Life cycles ---- */

static muster_status change_state(muster_behaviour *self, const muster_letter *letter,
                                  muster_answer *answer)
{
    const Muster__ChangeState *order = letter->request->change_state;
    muster_transition transition = (muster_transition)order->transition;
    if (!muster_transition_word(transition))
        return muster_fail(&answer->error, MUSTER_INVALID, "the request names no known transition");
    muster_census_match match;
    MUSTER_TRY(muster_census_resolve(self->census, self->name, letter->origin.platform,
                                     order->target, &match, &answer->error));
    if (transition == MUSTER_WAIT) {
        answer->exception = "unauthorised";
        return muster_fail(&answer->error, MUSTER_REFUSED,
                           "an agent waits only at its own wish; suspend '%s' instead",
                           order->target);
    }
    uint32_t changed = muster_behaviour_change_state(
        self, (muster_id_range){match.first_id, match.count}, transition);
    if (!match.is_group && muster_world_is_to_come(self->world, match.first_id))
        return muster_fail(&answer->error, MUSTER_REFUSED,
                           "'%s' has yet to come in, and until then can only be killed",
                           order->target);
    if (changed == 0 && !match.is_group)
        return muster_life_refuse(order->target, muster_world_states(self->world)[match.first_id],
                                  transition, &answer->error);

    Muster__StateChanged *body = muster_answer_message(answer, &muster__state_changed__descriptor);
    body->changed = changed;
    body->skipped = match.count - changed;
    MUSTER_ANSWER_WITH(answer, STATE_CHANGED, state_changed, body);
    return MUSTER_OK;
}

static muster_status disembody(muster_behaviour *self, const char *agent, muster_error *error)
{
    uint32_t id;
    MUSTER_TRY(muster_embodiment_find(&self->bodies, agent, &id, error));
    muster_behaviour_change_state(self, (muster_id_range){id, 1}, MUSTER_DESTROY);
    return MUSTER_OK;
}

/* The body of a waiting agent walks on: its arrival may be what the agent is waiting for. */
static void obey_life_cycle(muster_behaviour *self, const char *agent, muster_life_state state)
{
    uint32_t id;
    if (muster_embodiment_find(&self->bodies, agent, &id, NULL) != MUSTER_OK)
        return;
    muster_transition transition = state == MUSTER_REMOVED     ? MUSTER_DESTROY
                                   : state == MUSTER_SUSPENDED ? MUSTER_SUSPEND
                                                               : MUSTER_RESUME;
    muster_behaviour_change_state(self, (muster_id_range){id, 1}, transition);
}

/* ---- Letters ---- */

static muster_status settled(muster_behaviour *self, muster_status status)
{
    muster_behaviour_settle(self, false);
    return status;
}

static muster_status cancel(muster_behaviour *self, const muster_letter *letter,
                            muster_error *error)
{
    muster_status status = muster_embodiment_cancel(&self->bodies, letter, error);
    if (status != MUSTER_NOT_FOUND)
        return settled(self, status);
    bool had_queries = muster_guide_cancel(self->guide, letter);
    status = muster_subscribers_cancel(self->subscribers, letter, error);
    muster_guide_tidy(self->guide);
    return had_queries ? MUSTER_OK : status;
}

/* Sets `letter` to NULL if it is kept, to be answered later. */
static muster_status perform(muster_behaviour *self, muster_letter **letter, muster_answer *answer)
{
    if ((*letter)->performative == MUSTER__PERFORMATIVE__CANCEL)
        return cancel(self, *letter, &answer->error);
    const Muster__Request *request = (*letter)->request;
    switch (request->action_case) {
    case MUSTER__REQUEST__ACTION_RUN:
        return run(self, request->run, answer);
    case MUSTER__REQUEST__ACTION_PAUSE:
        return pause_run(self, answer);
    case MUSTER__REQUEST__ACTION_EVENT:
        return schedule(self, request->event, answer);
    case MUSTER__REQUEST__ACTION_SPAWN:
        return spawn(self, request->spawn, answer);
    case MUSTER__REQUEST__ACTION_CHANGE_STATE:
        return change_state(self, *letter, answer);
    case MUSTER__REQUEST__ACTION_EMBODY:
        return settled(self, muster_embodiment_add(&self->bodies, *letter, answer));
    case MUSTER__REQUEST__ACTION_STEER:
        return settled(self, muster_embodiment_steer(&self->bodies, letter, answer));
    case MUSTER__REQUEST__ACTION_DISEMBODY:
        return disembody(self, (*letter)->sender, &answer->error);
    case MUSTER__REQUEST__ACTION_STEP:
        MUSTER_TRY(
            muster_run_begin_steps(&self->run, self->world, request->step->count, &answer->error));
        *self->run_failure.message = '\0';
        self->stepper = *letter;
        *letter = NULL;
        return MUSTER_OK;
    case MUSTER__REQUEST__ACTION_RUN_ENDS:
        muster_behaviour_tell_progress(self, answer);
        MUSTER_TRY(muster_subscribers_add(self->subscribers, *letter, MUSTER_RUN_ENDS,
                                          &answer->reply, &answer->error));
        *letter = NULL;
        return MUSTER_OK;
    case MUSTER__REQUEST__ACTION_BULLETINS:
        MUSTER_TRY(
            muster_bulletins_subscribe(&self->bulletins, self->world, *letter, &answer->error));
        *letter = NULL;
        return MUSTER_OK;
    case MUSTER__REQUEST__ACTION_FIND_PATHS:
    case MUSTER__REQUEST__ACTION_DRAW_GRAPH:
    case MUSTER__REQUEST__ACTION_WATCH_PATH:
        MUSTER_TRY(muster_guide_take(self->guide, self->world, *letter, &answer->error));
        *letter = NULL;
        return MUSTER_OK;
    default:
        return muster_answer_query(self, *letter, answer);
    }
}

bool muster_admit_letter(muster_behaviour *self, muster_letter *letter)
{
    if (self->fault || muster_is_batched_mail(letter) ||
        letter->performative == MUSTER__PERFORMATIVE__CANCEL)
        return true;
    if ((letter->request || muster_letter_open(letter, MUSTER_TO_WORLD)) &&
        muster_answered_admit(self->answered, letter))
        return true;
    muster_letter_destroy(letter);
    return false;
}

static void obey_letter(muster_behaviour *self, muster_letter *letter)
{
    if (self->fault) {
        muster_mailbox_turn_away(letter, self->fault, &self->fault_error);
        return;
    }
    if (muster_is_batched_mail(letter)) {
        muster_relay_take(&self->relay, letter);
        return;
    }
    muster_answer answer = MUSTER_ANSWER_INIT;
    answer.reply.tick = muster_world_progress(self->world).steps;
    const bool is_journalled =
        self->journal && letter->performative == MUSTER__PERFORMATIVE__REQUEST;
    muster_status status = perform(self, &letter, &answer);
    if (status == MUSTER_OK && letter && letter->request)
        muster_inputs_note(&self->inputs, letter->request, self->world);
    if (is_journalled)
        muster_journal_judge(self, letter, status == MUSTER_OK ? NULL : &answer.error);
    if (letter)
        muster_letter_answer(letter, &answer, status);
    muster_arena_release(&answer.arena);
    muster_letter_destroy(letter);
}

void muster_obey(muster_behaviour *self, muster_mailbox_item item)
{
    if (item.letter)
        obey_letter(self, item.letter);
    else
        obey_life_cycle(self, item.agent, item.state);
    free(item.agent);
}
