#include "daemon/world_agent/behaviour.h"

#include "base/clock.h"
#include "daemon/log.h"
#include "daemon/monitor/vitals.h"
#include "daemon/world_agent/document.h"
#include "daemon/world_agent/durable/journal.h"
#include "daemon/world_agent/report.h"

Muster__Progress muster_behaviour_progress(const muster_behaviour *self)
{
    Muster__Progress progress = muster_run_progress(&self->run, self->world);
    progress.notice = self->notice->message;
    progress.failure = (char *)self->run_failure.message;
    return progress;
}

void muster_behaviour_tell_progress(const muster_behaviour *self, muster_answer *answer)
{
    Muster__Progress progress = muster_behaviour_progress(self);
    answer->reply.tick = progress.steps;
    MUSTER_ANSWER_WITH(answer, PROGRESS, progress,
                       muster_answer_copy(answer, &progress, sizeof progress));
}

/* ---- News ---- */

/* The world keeps its news only until it is next changed, so what is still to be told is copied. */
static void hear_news(muster_behaviour *self)
{
    muster_census_hear(self->census, self->world);
    size_t count;
    const muster_news *news = muster_world_news(self->world, &count);
    for (size_t i = 0; i < count; i++)
        if (news[i].type != MUSTER_NEWS_STATE || muster_embodiment_cares(&self->bodies, &news[i]))
            MUSTER_PUSH(self->untold, news[i]);
}

static void tell_news(muster_behaviour *self)
{
    for (size_t i = 0; i < self->untold.count; i++) {
        const muster_news *news = &self->untold.items[i];
        if (news->type == MUSTER_NEWS_MAIL || news->type == MUSTER_NEWS_BOUNCE)
            muster_relay_tell(&self->relay, news);
        else
            muster_embodiment_tell(&self->bodies, news);
    }
    self->untold.count = 0;
}

uint32_t muster_behaviour_change_state(muster_behaviour *self, muster_id_range agents,
                                       muster_transition transition)
{
    uint32_t changed = muster_world_change_state(self->world, agents, transition);
    hear_news(self);
    muster_behaviour_settle(self, false);
    return changed;
}

/* ---- Runs ---- */

static void answer_stepper(muster_behaviour *self, muster_answer *answer, muster_status status)
{
    if (self->stepper)
        muster_letter_answer(self->stepper, answer, status);
    muster_letter_destroy(self->stepper);
    self->stepper = NULL;
}

static void fail_those_waiting(muster_behaviour *self, muster_status status,
                               const muster_error *error)
{
    muster_answer answer = MUSTER_ANSWER_INIT;
    answer.reply.tick = self->world ? muster_world_progress(self->world).steps : 0;
    answer.error = *error;
    muster_bulletins_flush(&self->bulletins, self->world);
    muster_subscribers_fail(self->subscribers, MUSTER_ANY_SUBJECT, answer.reply.tick, status,
                            error);
    answer_stepper(self, &answer, status);
}

/* For when the world will never step again. */
static void fail_mail_and_orders(muster_behaviour *self, muster_status status,
                                 const muster_error *error)
{
    tell_news(self);
    muster_relay_close(&self->relay, status, error);
    muster_embodiment_close(&self->bodies, status, error);
}

static void announce_progress(muster_behaviour *self)
{
    muster_census_enrol(self->census, self->world);
    Muster__Progress progress = muster_behaviour_progress(self);
    if (!self->is_replaying)
        self->on_progress(self->context, &progress);
}

static void abort_run(muster_behaviour *self, muster_status status, const muster_error *error)
{
    muster_run_end(&self->run, self->world);
    self->run_failure = *error;
    if (self->journal)
        self->journal->owes_halt = true;
    announce_progress(self);
    fail_those_waiting(self, status, error);
}

static void break_down(muster_behaviour *self, const muster_error *cause)
{
    self->fault =
        muster_fail(&self->fault_error, MUSTER_FAILED,
                    "the back end failed, and the world can only be destroyed: %s", cause->message);
    muster_vitals_count(MUSTER_WORLD_FAULTED);
    muster_log_error("world '%s' has stopped: %s", self->name, cause->message);
    abort_run(self, self->fault, &self->fault_error);
    fail_mail_and_orders(self, self->fault, &self->fault_error);
}

static muster_status serve_listeners(muster_behaviour *self, muster_error *error)
{
    const Muster__Progress progress = muster_behaviour_progress(self);
    MUSTER_TRY(muster_bulletins_serve(&self->bulletins, self->world, &progress, error));
    return muster_feeds_serve(self->feeds, self->world, self->run.mode == MUSTER_PAUSED, error);
}

/* Nobody is to hear of a tick that a restart would not come back to. If that cannot be stored, the
 * run ends, and the news waits. */
static bool store_progress(muster_behaviour *self, bool ending)
{
    muster_error cause, error;
    if (!self->journal || self->is_replaying || self->fault ||
        muster_journal_keep_up(self, ending || self->untold.count > 0, &cause) == MUSTER_OK)
        return true;
    if (ending || self->run.mode != MUSTER_PAUSED)
        abort_run(self,
                  muster_fail(&error, MUSTER_FAILED, "world '%s' has paused, since it %s",
                              self->name, cause.message),
                  &error);
    return false;
}

void muster_behaviour_settle(muster_behaviour *self, bool pausing)
{
    muster_error error;
    if (muster_run_judge(&self->run, self->world, &error) != MUSTER_OK)
        break_down(self, &error);
    bool ending = pausing || muster_run_is_over(&self->run, self->world);
    if (ending)
        muster_run_end(&self->run, self->world);
    const bool is_stored = store_progress(self, ending);
    announce_progress(self);

    if (!self->fault && !self->is_replaying && serve_listeners(self, &error) != MUSTER_OK)
        break_down(self, &error);
    if (self->fault)
        muster_feeds_end(self->feeds, self->fault, &self->fault_error);
    if (is_stored)
        tell_news(self);
    muster_guide_follow_doors(self->guide, self->world);

    if (ending) {
        muster_answer answer = MUSTER_ANSWER_INIT;
        muster_behaviour_tell_progress(self, &answer);
        muster_subscribers_inform(self->subscribers, MUSTER_RUN_ENDS, &answer.reply);
        answer_stepper(self, &answer, MUSTER_OK);
        muster_arena_release(&answer.arena);
    }
}

void muster_behaviour_tick(muster_behaviour *self)
{
    muster_error error;
    if (self->recorder && muster_recorder_capture(self->recorder, &error) != MUSTER_OK) {
        abort_run(self, MUSTER_FAILED, &error);
        return;
    }
    muster_timekeeper_look(&self->timekeeper, self->world);
    if (muster_world_step(self->world, &error) != MUSTER_OK ||
        muster_recorder_collect(self->recorder, &error) != MUSTER_OK)
        break_down(self, &error);
    else {
        hear_news(self);
        muster_run_count_tick(&self->run);
    }
}

void muster_behaviour_action(muster_behaviour *self)
{
    const double now_s = muster_clock_s();
    if (now_s >= muster_run_due_s(&self->run)) {
        muster_behaviour_tick(self);
        self->work_s += muster_clock_s() - now_s;
    }
    muster_behaviour_settle(self, false);
}

/* ---- Beginning and end ---- */

void muster_behaviour_adopt(muster_behaviour *self, muster_world *world)
{
    self->world = self->bodies.world = world;
    self->relay = (muster_relay){
        .name = self->name, .world = world, .census = self->census, .mailbox = self->mailbox};
}

static muster_status build_world(muster_behaviour *self, const Muster__Document *document,
                                 const uint64_t *seed, const muster_platform *platform,
                                 muster_answer *answer)
{
    muster_scenario *scenario;
    MUSTER_TRY(muster_document_scenario(document, &scenario, answer));
    if (seed)
        scenario->seed = *seed;
    muster_world *world;
    MUSTER_TRY(muster_world_create(scenario, platform, &world, &answer->error));
    muster_inputs_note_scenario(&self->inputs, document);
    muster_behaviour_adopt(self, world);
    return MUSTER_OK;
}

muster_status muster_behaviour_check(muster_behaviour *self, const Muster__CheckScenario *order,
                                     const muster_platform *platform, muster_answer *answer)
{
    const uint64_t *seed = order->seed_override_case ? &order->seed : NULL;
    MUSTER_TRY(build_world(self, order->scenario, seed, platform, answer));
    MUSTER_ANSWER_WITH(
        answer, DESCRIPTION, description,
        muster_inputs_add_to(&self->inputs, muster_report_description(self->world, answer)));
    return answer->reply.description ? MUSTER_OK : MUSTER_FAILED;
}

muster_status muster_behaviour_setup(muster_behaviour *self, const Muster__CreateWorld *order,
                                     const muster_platform *platform, const char *spool_folder,
                                     muster_answer *answer)
{
    const uint64_t *seed = order->seed_override_case ? &order->seed : NULL;
    MUSTER_TRY(build_world(self, order->scenario, seed, platform, answer));
    if (!order->record)
        return MUSTER_OK;
    muster_spool *spool;
    if (self->journal)
        spool = self->journal->chunks = muster_spool_in_file(&self->journal->db, 0);
    else
        MUSTER_TRY(muster_spool_create(spool_folder, &spool, &answer->error));
    self->recorder = muster_recorder_create(self->world, platform, spool);
    return MUSTER_OK;
}

void muster_behaviour_take_down(muster_behaviour *self, muster_status status,
                                const muster_error *error)
{
    fail_those_waiting(self, status, error);
    muster_feeds_end(self->feeds, status, error);
    muster_guide_close(self->guide, status, error);
    muster_recorder_destroy(self->recorder);
    if (self->journal) { /* Its mail is dealt with after the restart. */
        self->untold.count = 0;
        muster_relay_forget(&self->relay);
    }
    if (self->world)
        fail_mail_and_orders(self, status, error);
    muster_timekeeper_release(&self->timekeeper);
    muster_inputs_release(&self->inputs);
    free(self->untold.items);
    muster_bulletins_release(&self->bulletins);
    muster_world_destroy(self->world);
}
