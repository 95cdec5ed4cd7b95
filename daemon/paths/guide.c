#include "daemon/paths/guide.h"

#include <pthread.h>
#include <sys/queue.h>

#include "base/limit.h"
#include "daemon/paths/office.h"
#include "daemon/paths/quotas.h"

/* A query has a letter, and a subscription a subject. With neither, the doors have changed. */
typedef struct job {
    TAILQ_ENTRY(job) link;
    muster_letter *letter;
    muster_subject subject;
    muster_question question;
    muster_doors doors;
    atomic_bool abandoned;
    bool is_cancelled; /* Guarded by the lock. */
} job;

struct muster_guide {
    const muster_platform *platform;
    muster_subscribers *subscribers;

    /* The world thread's. */
    muster_office *office; /* NULL unless the thread runs, which alone uses it. */
    pthread_t thread;
    muster_subject last_subject;
    bool *closed; /* As the subscribers know the doors; NULL until there has been one. */

    pthread_mutex_t lock; /* Guards what follows. */
    pthread_cond_t changed;
    TAILQ_HEAD(, job) waiting;
    job *present;
    size_t questions, trips, door_changes; /* Of those that wait. */
    bool is_untidy;
    muster_status closure;
    muster_error closure_error;
};

muster_guide *muster_guide_create(const muster_platform *platform, muster_subscribers *subscribers)
{
    muster_guide *guide = MUSTER_NEW(muster_guide, 1);
    guide->platform = platform;
    guide->subscribers = subscribers;
    TAILQ_INIT(&guide->waiting);
    pthread_mutex_init(&guide->lock, NULL);
    pthread_cond_init(&guide->changed, NULL);
    return guide;
}

void muster_guide_destroy(muster_guide *guide)
{
    assert(!guide->office);
    pthread_cond_destroy(&guide->changed);
    pthread_mutex_destroy(&guide->lock);
    free(guide->closed);
    free(guide);
}

/* ---- The queue, with the lock held ---- */

static bool is_door_change(const job *item)
{
    return !item->letter && !item->subject;
}

static void destroy_job(job *done)
{
    muster_letter_destroy(done->letter);
    free(done->question.legs);
    free(done->doors.closed);
    free(done);
}

static void enqueue(muster_guide *guide, job *item)
{
    TAILQ_INSERT_TAIL(&guide->waiting, item, link);
    ++*(is_door_change(item) ? &guide->door_changes : &guide->questions);
    guide->trips += item->question.count;
    pthread_cond_signal(&guide->changed);
}

static job *dequeue(muster_guide *guide, job *item)
{
    TAILQ_REMOVE(&guide->waiting, item, link);
    --*(is_door_change(item) ? &guide->door_changes : &guide->questions);
    guide->trips -= item->question.count;
    return item;
}

/* ---- The guide's thread ---- */

/* Returns false for a query that was abandoned. */
static bool carry_out(muster_office *office, job *item)
{
    if (item->letter)
        return !item->abandoned && muster_office_answer(office, &item->question, item->letter,
                                                        item->doors, &item->abandoned);
    if (item->subject)
        muster_office_watch(office, &item->question, item->subject, item->doors, &item->abandoned);
    else
        muster_office_repair(office, item->doors, &item->abandoned);
    return true;
}

static void *work(void *context)
{
    static const muster_error cancelled = {.message = "the query was cancelled"};
    muster_guide *guide = context;
    pthread_mutex_lock(&guide->lock);
    while (guide->closure == MUSTER_OK || !TAILQ_EMPTY(&guide->waiting)) {
        job *next = TAILQ_FIRST(&guide->waiting);
        bool is_untidy = guide->is_untidy;
        if (!next && !is_untidy) {
            pthread_cond_wait(&guide->changed, &guide->lock);
            continue;
        }
        guide->present = next ? dequeue(guide, next) : NULL;
        guide->is_untidy = false;
        pthread_mutex_unlock(&guide->lock);

        if (is_untidy || (next && !next->letter))
            muster_office_tidy(guide->office);
        bool is_done = !next || carry_out(guide->office, next);

        pthread_mutex_lock(&guide->lock);
        guide->present = NULL;
        if (!is_done && guide->closure != MUSTER_OK)
            muster_letter_fail(next->letter, guide->closure, &guide->closure_error);
        else if (!is_done && next->is_cancelled)
            muster_letter_fail(next->letter, MUSTER_REFUSED, &cancelled);
        if (next)
            destroy_job(next);
    }
    pthread_mutex_unlock(&guide->lock);
    return NULL;
}

/* ---- The world's thread ---- */

static muster_status start(muster_guide *guide, const muster_world *world, muster_error *error)
{
    if (guide->office)
        return MUSTER_OK;
    guide->office = muster_office_create(world, guide->platform, guide->subscribers);
    int failure = pthread_create(&guide->thread, NULL, work, guide);
    if (!failure)
        return MUSTER_OK;
    muster_office_destroy(guide->office);
    guide->office = NULL;
    return muster_fail(error, MUSTER_FAILED, "cannot start a thread for paths: %s",
                       strerror(failure));
}

static size_t site_count(const muster_world *world)
{
    return muster_world_scenario(world)->sites.count;
}

static job *create_job(const muster_world *world)
{
    job *item = MUSTER_NEW(job, 1);
    item->doors =
        (muster_doors){muster_world_progress(world).steps, MUSTER_NEW(bool, site_count(world))};
    muster_world_closed_doors(world, item->doors.closed);
    return item;
}

/* Only this thread adds to the queue, so the room lasts. */
static muster_status check_room(muster_guide *guide, const job *item, const char *world,
                                muster_error *error)
{
    pthread_mutex_lock(&guide->lock);
    bool is_full = guide->questions == MUSTER_MAX_WAITING_QUERIES ||
                   guide->trips + item->question.count > 2 * muster_limit(MUSTER_LIMIT_QUERY_TRIPS);
    pthread_mutex_unlock(&guide->lock);
    if (is_full)
        return muster_fail(error, MUSTER_REFUSED,
                           "'%s' has too many path queries waiting; wait for its answers, then "
                           "send again",
                           world);
    return MUSTER_OK;
}

static muster_status admit(muster_guide *guide, const muster_world *world, muster_letter *letter,
                           job *item, muster_error *error)
{
    MUSTER_TRY(muster_question_read(letter->request, muster_world_scenario(world), &item->question,
                                    error));
    MUSTER_TRY(check_room(guide, item, letter->receiver, error));
    MUSTER_TRY(start(guide, world, error));
    if (item->question.type != MUSTER_WATCH_PATH) {
        muster_letter_drop_request(letter);
        item->letter = letter;
        return MUSTER_OK;
    }
    if (!guide->closed)
        guide->closed = muster_copy(item->doors.closed, site_count(world), sizeof(bool));
    Muster__Reply agreement = MUSTER__REPLY__INIT;
    agreement.tick = item->doors.tick;
    item->subject = ++guide->last_subject;
    return muster_subscribers_add(guide->subscribers, letter, item->subject, &agreement, error);
}

muster_status muster_guide_take(muster_guide *guide, const muster_world *world,
                                muster_letter *letter, muster_error *error)
{
    job *item = create_job(world);
    muster_status status = admit(guide, world, letter, item, error);
    if (status != MUSTER_OK) {
        destroy_job(item);
        return status;
    }
    pthread_mutex_lock(&guide->lock);
    enqueue(guide, item);
    pthread_mutex_unlock(&guide->lock);
    return MUSTER_OK;
}

static bool call_off(job *item, const muster_letter *cancel)
{
    if (!item || !item->letter || !muster_letter_same_conversation(item->letter, cancel))
        return false;
    item->abandoned = item->is_cancelled = true;
    return true;
}

bool muster_guide_cancel(muster_guide *guide, const muster_letter *cancel)
{
    pthread_mutex_lock(&guide->lock);
    bool found = call_off(guide->present, cancel);
    for (job *item = TAILQ_FIRST(&guide->waiting); item; item = TAILQ_NEXT(item, link))
        found |= call_off(item, cancel);
    pthread_mutex_unlock(&guide->lock);
    return found;
}

void muster_guide_follow_doors(muster_guide *guide, const muster_world *world)
{
    if (!guide->closed)
        return;
    job *item = create_job(world);
    if (memcmp(guide->closed, item->doors.closed, site_count(world)) == 0) {
        destroy_job(item);
        return;
    }
    memcpy(guide->closed, item->doors.closed, site_count(world));
    pthread_mutex_lock(&guide->lock);
    if (guide->door_changes == MUSTER_MAX_WAITING_DOOR_CHANGES) {
        job *oldest = TAILQ_FIRST(&guide->waiting);
        while (!is_door_change(oldest))
            oldest = TAILQ_NEXT(oldest, link);
        destroy_job(dequeue(guide, oldest));
    }
    enqueue(guide, item);
    pthread_mutex_unlock(&guide->lock);
}

void muster_guide_close(muster_guide *guide, muster_status status, const muster_error *error)
{
    if (!guide->office)
        return;
    pthread_mutex_lock(&guide->lock);
    guide->closure = status;
    guide->closure_error = *error;
    if (guide->present)
        guide->present->abandoned = true;
    for (job *item = TAILQ_FIRST(&guide->waiting); item; item = TAILQ_NEXT(item, link))
        item->abandoned = true;
    pthread_cond_signal(&guide->changed);
    pthread_mutex_unlock(&guide->lock);

    pthread_join(guide->thread, NULL);
    muster_office_destroy(guide->office);
    guide->office = NULL;
}

/* ---- Any thread ---- */

void muster_guide_tidy(muster_guide *guide)
{
    pthread_mutex_lock(&guide->lock);
    guide->is_untidy = true;
    pthread_cond_signal(&guide->changed);
    pthread_mutex_unlock(&guide->lock);
}

static bool is_query_from(const job *item, const muster_peer *peer)
{
    return item && item->letter && muster_peer_equal(&item->letter->origin.peer, peer);
}

void muster_guide_forget(muster_guide *guide, const muster_peer *peer)
{
    pthread_mutex_lock(&guide->lock);
    if (is_query_from(guide->present, peer))
        guide->present->abandoned = true;
    for (job *item = TAILQ_FIRST(&guide->waiting), *next; item; item = next) {
        next = TAILQ_NEXT(item, link);
        if (is_query_from(item, peer))
            destroy_job(dequeue(guide, item));
    }
    pthread_mutex_unlock(&guide->lock);
    muster_guide_tidy(guide);
}
