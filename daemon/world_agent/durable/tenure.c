#include "daemon/world_agent/durable/tenure.h"

#include <math.h>
#include <pthread.h>

#include "base/blame.h"
#include "base/clock.h"
#include "daemon/store/crashes.h"
#include "daemon/world_agent/durable/intake.h"
#include "daemon/world_agent/durable/letters.h"
#include "daemon/world_agent/durable/restore.h"

struct muster_tenure {
    muster_mailbox *mailbox;
    muster_journal journal;
    muster_durable_intake intake;

    pthread_mutex_t lock; /* Guards what follows. */
    bool has_file;        /* Or is about to. */
    muster_letter *condemners;
    muster_error verdict;
};

muster_tenure *muster_tenure_create(char *path, bool file_exists, muster_mailbox *mailbox)
{
    muster_tenure *tenure = MUSTER_NEW(muster_tenure, 1);
    tenure->mailbox = mailbox;
    tenure->journal.path = path;
    tenure->has_file = file_exists;
    pthread_mutex_init(&tenure->lock, NULL);
    return tenure;
}

void muster_tenure_destroy(muster_tenure *tenure)
{
    if (!tenure)
        return;
    muster_durable_intake_release(&tenure->intake);
    pthread_mutex_destroy(&tenure->lock);
    free(tenure->journal.refused.items);
    free(tenure->journal.path);
    free(tenure);
}

/* ---- Deletion ---- */

bool muster_tenure_condemn(muster_tenure *tenure, muster_letter *order, const muster_error *why)
{
    pthread_mutex_lock(&tenure->lock);
    const bool has_file = tenure->has_file;
    if (has_file) {
        order->next = tenure->condemners;
        tenure->condemners = order;
        tenure->verdict = *why;
        muster_mailbox_wake(tenure->mailbox);
    } else {
        muster_mailbox_close(tenure->mailbox, MUSTER_NOT_FOUND, why);
    }
    pthread_mutex_unlock(&tenure->lock);
    return has_file;
}

/* Answers those who have asked so far. Success frees the name, so the file must be closed. */
static void answer_condemners(muster_tenure *tenure, muster_status status,
                              const muster_error *error)
{
    pthread_mutex_lock(&tenure->lock);
    muster_letter *order = tenure->condemners;
    tenure->condemners = NULL;
    tenure->has_file = status != MUSTER_OK;
    if (order && status == MUSTER_OK)
        muster_mailbox_close(tenure->mailbox, MUSTER_NOT_FOUND, &tenure->verdict);
    pthread_mutex_unlock(&tenure->lock);

    for (muster_letter *next; order; order = next) {
        next = order->next;
        muster_answer answer = MUSTER_ANSWER_INIT;
        answer.error = *error;
        muster_letter_answer(order, &answer, status);
        muster_letter_destroy(order);
    }
}

static bool delete_if_condemned(muster_tenure *tenure)
{
    pthread_mutex_lock(&tenure->lock);
    const bool is_condemned = tenure->condemners != NULL;
    pthread_mutex_unlock(&tenure->lock);
    if (!is_condemned)
        return false;
    muster_error error = {""};
    const muster_status status = muster_database_delete(tenure->journal.path, &error);
    if (status == MUSTER_OK) {
        muster_blame_set(NULL);
        muster_crashes_forgive(tenure->journal.path);
        muster_journal_close(&tenure->journal);
    }
    answer_condemners(tenure, status, &error);
    return status == MUSTER_OK;
}

/* ---- Beginnings ---- */

static muster_status reserve_file(muster_tenure *tenure, muster_error *error)
{
    pthread_mutex_lock(&tenure->lock);
    const muster_status status = muster_mailbox_check(tenure->mailbox, error);
    tenure->has_file = status == MUSTER_OK;
    pthread_mutex_unlock(&tenure->lock);
    return status;
}

muster_status muster_tenure_found(muster_tenure *tenure, muster_behaviour *self,
                                  const muster_letter *order, const char *owner,
                                  muster_answer *answer)
{
    MUSTER_TRY(reserve_file(tenure, &answer->error));
    muster_crashes_forgive(tenure->journal.path); /* Those of a namesake that was moved away. */
    muster_kept_answer kept = {.taken_ms = zclock_time(),
                               .reply = muster_answer_pack(answer, &answer->reply.base)};
    memcpy(kept.id, order->id, sizeof kept.id);
    Muster__Stored__Answer creation = muster_kept_answer_store(&kept);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);

    Muster__Stored__Head head = MUSTER__STORED__HEAD__INIT;
    head.name = (char *)self->name;
    head.owner = (char *)owner;
    head.created_ns = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
    head.creation = order->answered ? &creation : NULL;
    const muster_status status =
        muster_journal_create(self, &head, order->request->create_world, &answer->error);
    if (status != MUSTER_OK)
        answer_condemners(tenure, MUSTER_OK, &answer->error);
    return status;
}

void muster_tenure_attach(muster_tenure *tenure, muster_behaviour *self)
{
    self->journal = &tenure->journal;
}

muster_status muster_tenure_resume(muster_tenure *tenure, muster_behaviour *self,
                                   const muster_platform *platform, const muster_origin *home,
                                   muster_error *error)
{
    MUSTER_TRY(muster_crashes_check(tenure->journal.path, error));
    muster_blame_set(tenure->journal.path);
    const muster_status status = muster_restore_world(self, platform, home, error);
    if (status == MUSTER_OK)
        muster_durable_await_agents(&tenure->intake, self);
    else
        muster_journal_close(&tenure->journal);
    return status;
}

/* ---- Loops ---- */

void muster_tenure_serve(muster_tenure *tenure, muster_behaviour *self)
{
    muster_blame_set(tenure->journal.path);
    for (;;) {
        const bool is_open = muster_mailbox_check(tenure->mailbox, NULL) == MUSTER_OK;
        if (delete_if_condemned(tenure)) {
            self->journal = NULL;
            return;
        }
        if (!is_open)
            break;
        muster_behaviour_action(self);
        if (muster_clock_s() >= muster_journal_snapshot_due_s(self))
            muster_journal_snapshot(self);
        const double due_s =
            fmin(fmin(muster_run_due_s(&self->run), muster_journal_snapshot_due_s(self)),
                 muster_durable_due_s(&tenure->intake));
        muster_durable_take(&tenure->intake, self, muster_mailbox_wait(tenure->mailbox, due_s));
    }
    muster_journal_snapshot(self);
    muster_journal_close(&tenure->journal);
    muster_crashes_forgive(tenure->journal.path);
}

void muster_tenure_hold_name(muster_tenure *tenure, muster_feeds *feeds, const muster_error *why)
{
    for (;;) {
        const bool is_open = muster_mailbox_check(tenure->mailbox, NULL) == MUSTER_OK;
        muster_feeds_end(feeds, MUSTER_FAILED, why);
        if (delete_if_condemned(tenure) || !is_open)
            return;
        size_t waiting = muster_mailbox_wait(tenure->mailbox, INFINITY);
        for (muster_mailbox_item next; waiting-- && muster_mailbox_take(tenure->mailbox, &next);) {
            if (next.letter)
                muster_mailbox_turn_away(next.letter, MUSTER_FAILED, why);
            free(next.agent);
        }
    }
}
