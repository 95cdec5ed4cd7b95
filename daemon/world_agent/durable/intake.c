#include "daemon/world_agent/durable/intake.h"

#include <math.h>

#include "base/clock.h"
#include "daemon/world_agent/commands.h"
#include "daemon/world_agent/durable/journal.h"

#define COMEBACK_S 60.0
#define RETRY_S 1.0
enum { BATCH_BYTES = 1 << 20 }; /* Opened letters weigh on no mailbox. */

void muster_durable_intake_release(muster_durable_intake *intake)
{
    for (size_t i = 0; i < intake->put_off.count; i++)
        free(intake->put_off.items[i].agent);
    free(intake->put_off.items);
    free(intake->batch.items);
}

/* ---- Bodies whose agents may be gone ---- */

void muster_durable_await_agents(muster_durable_intake *intake, muster_behaviour *self)
{
    for (size_t i = 0; i < self->bodies.present.count; i++) {
        self->bodies.present.items[i].is_unclaimed = true;
        intake->roll_call_s = muster_clock_s() + COMEBACK_S;
    }
}

static void call_roll(muster_durable_intake *intake, const muster_behaviour *self)
{
    for (size_t i = 0; i < self->bodies.present.count; i++) {
        const muster_embodied *body = &self->bodies.present.items[i];
        if (body->is_unclaimed)
            MUSTER_PUSH(intake->batch, (muster_mailbox_item){.agent = muster_copy_text(body->agent),
                                                             .state = MUSTER_REMOVED});
    }
    intake->roll_call_s = 0;
}

/* ---- Batches ---- */

static bool is_command(const muster_letter *letter)
{
    return muster_is_batched_mail(letter) || letter->performative == MUSTER__PERFORMATIVE__REQUEST;
}

static bool is_embody(const muster_letter *letter)
{
    return letter && letter->request &&
           letter->request->action_case == MUSTER__REQUEST__ACTION_EMBODY;
}

/* A cancel and a change of life matter only to a body, which the same batch may make. */
static bool may_change_course(const muster_behaviour *self, const muster_mailbox_item *item,
                              bool follows_embody)
{
    const muster_letter *letter = item->letter;
    if (letter && (is_command(letter) || letter->performative != MUSTER__PERFORMATIVE__CANCEL))
        return is_command(letter);
    uint32_t id;
    return follows_embody ||
           muster_embodiment_find(&self->bodies, letter ? letter->sender : item->agent, &id,
                                  NULL) == MUSTER_OK;
}

static void refuse(muster_durable_intake *intake, muster_behaviour *self,
                   const muster_mailbox_item *item, const muster_error *cause)
{
    if (!item->letter) {
        MUSTER_PUSH(intake->put_off, *item);
        intake->retry_s = muster_clock_s() + RETRY_S;
        return;
    }
    muster_error why;
    const muster_status status = muster_fail(
        &why, MUSTER_FAILED, "world '%s' did nothing, since it %s", self->name, cause->message);
    muster_mailbox_turn_away(item->letter, status, &why);
}

static void store_and_obey(muster_durable_intake *intake, muster_behaviour *self)
{
    const muster_mailbox_items *batch = &intake->batch;
    muster_mailbox_item *changes = MUSTER_NEW(muster_mailbox_item, batch->count);
    bool *is_change = MUSTER_NEW(bool, batch->count), follows_embody = false;
    size_t change_count = 0;
    for (size_t i = 0; i < batch->count && !self->fault; i++) {
        is_change[i] = may_change_course(self, &batch->items[i], follows_embody);
        follows_embody |= is_embody(batch->items[i].letter);
        if (is_change[i])
            changes[change_count++] = batch->items[i];
    }
    muster_error error;
    const bool stored = change_count == 0 ||
                        muster_journal_append(self, changes, change_count, &error) == MUSTER_OK;
    uint64_t entry = self->journal->next_entry - change_count;
    if (change_count > 0 && stored && self->untold.count > 0)
        muster_behaviour_settle(self, false); /* The news that waited for the disk comes first. */

    for (size_t i = 0; i < batch->count; i++) {
        const double began_s = muster_clock_s();
        if (is_change[i] && stored)
            self->journal->next_to_obey = ++entry;
        if (is_change[i] && !stored)
            refuse(intake, self, &batch->items[i], &error);
        else
            muster_obey(self, batch->items[i]);
        self->work_s += is_change[i] ? muster_clock_s() - began_s : 0;
    }
    intake->batch.count = 0;
    free(is_change);
    free(changes);
}

double muster_durable_due_s(const muster_durable_intake *intake)
{
    return fmin(intake->put_off.count > 0 ? intake->retry_s : INFINITY,
                intake->roll_call_s > 0 ? intake->roll_call_s : INFINITY);
}

void muster_durable_take(muster_durable_intake *intake, muster_behaviour *self, size_t waiting)
{
    const double now_s = muster_clock_s();
    if (waiting == 0 && now_s < muster_durable_due_s(intake))
        return;
    for (size_t i = 0; i < intake->put_off.count; i++)
        MUSTER_PUSH(intake->batch, intake->put_off.items[i]);
    intake->put_off.count = 0;

    size_t bytes = 0;
    for (muster_mailbox_item next; waiting-- && muster_mailbox_take(self->mailbox, &next);) {
        if (next.letter) {
            muster_embodiment_claim(&self->bodies, next.letter->sender);
            bytes += next.letter->content.len;
        }
        if (!next.letter || muster_admit_letter(self, next.letter))
            MUSTER_PUSH(intake->batch, next);
        if (bytes >= BATCH_BYTES) {
            store_and_obey(intake, self);
            bytes = 0;
        }
    }
    if (intake->roll_call_s > 0 && now_s >= intake->roll_call_s)
        call_roll(intake, self);
    store_and_obey(intake, self);
}
