#include "client/command/study/dealer.h"

#include <pthread.h>

#include "client/command/progress.h"
#include "client/command/signals.h"

/* From another rank to rank 0. The answer to a greeting is a bool, and to a note the next job. */
typedef struct {
    muster_status readiness;
    muster_error why;
    uint64_t fingerprint;
} greeting;

typedef struct {
    size_t ended; /* Or NO_JOB. */
    outcome run;
    muster_error why; /* In place of the run's, which is a pointer. */
    bool leaves;      /* It wants no answer. */
} note;

static uint64_t fingerprint_of(const study *work)
{
    uint64_t all = work->scenario.first_seed * 31 + work->seed_count;
    for (size_t i = 0; i < work->case_count; i++)
        all = all * 31 + work->cases[i].fingerprint;
    return all;
}

static void run_jobs(const workers *crew, const study *work, job_dealer *deal, void *dealer)
{
    batch order = {.crew = crew,
                   .path = work->scenario.path,
                   .until_s = work->until_s,
                   .deal = deal,
                   .dealer = dealer};
    batch_run(&order, work->jobs, work->run_count);
}

static size_t ask_leader(void *context, size_t ended)
{
    const study *work = context;
    note sent = {.ended = ended};
    if (ended != NO_JOB) {
        sent.run = work->runs[ended];
        snprintf(sent.why.message, sizeof sent.why.message, "%s", sent.run.why ? sent.run.why : "");
    }
    size_t next = NO_JOB;
    ranks_send(0, &sent, sizeof sent);
    ranks_receive(0, &next, sizeof next);
    return next;
}

void dealer_follow(const workers *crew, study *work, muster_status readiness,
                   const muster_error *error)
{
    greeting hello = {.readiness = readiness, .fingerprint = fingerprint_of(work)};
    if (readiness != MUSTER_OK)
        hello.why = *error;
    bool goes_ahead = false;
    ranks_send(0, &hello, sizeof hello);
    ranks_receive(0, &goes_ahead, sizeof goes_ahead);
    if (!goes_ahead)
        return;
    run_jobs(crew, work, ask_leader, work);
    ranks_send(0, &(note){.leaves = true}, sizeof(note));
}

typedef struct {
    const ranks *team;
    study *work;
    journal *book;
    pthread_mutex_t lock;
    size_t next, ended;
    muster_status status; /* No more jobs are dealt after a failure. */
    muster_error *error;
} table;

static size_t deal(void *context, size_t ended)
{
    table *at = context;
    const study *work = at->work;
    pthread_mutex_lock(&at->lock);
    if (ended != NO_JOB && at->status == MUSTER_OK) {
        at->status = journal_add(at->book, work, ended, at->error);
        at->ended++;
    }
    progress_show((double)at->ended / (double)work->run_count, "%zu of %zu runs", at->ended,
                  work->run_count);
    while (at->next < work->run_count && outcome_ran(&work->runs[at->next]))
        at->next++;
    const bool goes_on = at->next < work->run_count && at->status == MUSTER_OK;
    const size_t next = goes_on && !signals_received() ? at->next++ : NO_JOB;
    pthread_mutex_unlock(&at->lock);
    return next;
}

static void *serve_ranks(void *context)
{
    table *at = context;
    for (int working = at->team->count - 1; working > 0;) {
        note got;
        const int sender = ranks_receive(ANY_RANK, &got, sizeof got);
        if (got.leaves) {
            working--;
            continue;
        }
        if (got.ended != NO_JOB) {
            got.run.why = *got.why.message ? muster_copy_text(got.why.message) : NULL;
            at->work->runs[got.ended] = got.run;
        }
        const size_t next = deal(at, got.ended);
        ranks_send(sender, &next, sizeof next);
    }
    return NULL;
}

static muster_status call_roll(const ranks *team, const study *work, muster_status status,
                               muster_error *error)
{
    for (int rank = 1; rank < team->count; rank++) {
        greeting hello;
        ranks_receive(rank, &hello, sizeof hello);
        if (status == MUSTER_OK && hello.readiness != MUSTER_OK)
            status = muster_fail(error, hello.readiness, "rank %d: %s", rank, hello.why.message);
        if (status == MUSTER_OK && hello.fingerprint != fingerprint_of(work))
            status = muster_fail(error, MUSTER_INVALID,
                                 "rank %d has other files, options or another release than rank "
                                 "0; give all the same",
                                 rank);
    }
    const bool goes_ahead = status == MUSTER_OK;
    for (int rank = 1; rank < team->count; rank++)
        ranks_send(rank, &goes_ahead, sizeof goes_ahead);
    return status;
}

muster_status dealer_lead(const ranks *team, const workers *crew, study *work, journal *book,
                          muster_status readiness, muster_error *error)
{
    MUSTER_TRY(call_roll(team, work, readiness, error));
    table at = {team, work, book, PTHREAD_MUTEX_INITIALIZER, 0, book->recalled, MUSTER_OK, error};
    pthread_t server;
    const bool serves_apart = pthread_create(&server, NULL, serve_ranks, &at) == 0;
    if (!serves_apart)
        serve_ranks(&at);
    run_jobs(crew, work, deal, &at);
    if (serves_apart)
        pthread_join(server, NULL);
    return at.status;
}
