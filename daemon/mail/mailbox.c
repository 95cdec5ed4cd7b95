#include "daemon/mail/mailbox.h"

#include <math.h>
#include <pthread.h>

#include "base/clock.h"
#include "base/limit.h"
#include "base/memory.h"
#include "daemon/quotas.h"
#include "daemon/world_agent/quotas.h"

/* Keeps any deadline within a timespec. */
#define LONGEST_WAIT_S 3600.0

typedef struct node {
    struct node *next;
    muster_mailbox_item item;
} node;

struct muster_mailbox {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    node *first, **end;
    size_t count;
    size_t letters, failures,
        bytes; /* The AMS's failures count apart: nobody can send them again. */
    bool woken;
    muster_status closure;
    muster_error closure_error;
};

bool muster_is_batched_mail(const muster_letter *letter)
{
    return strchr(letter->receiver, '.') != NULL;
}

void muster_mailbox_turn_away(muster_letter *letter, muster_status status,
                              const muster_error *error)
{
    if (muster_is_batched_mail(letter))
        muster_letter_bounce(letter, status, error);
    else
        muster_letter_fail(letter, status, error);
    muster_letter_destroy(letter);
}

muster_mailbox *muster_mailbox_create(void)
{
    muster_mailbox *mailbox = MUSTER_NEW(muster_mailbox, 1);
    mailbox->end = &mailbox->first;
    pthread_mutex_init(&mailbox->lock, NULL);

    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&mailbox->changed, &attributes);
    pthread_condattr_destroy(&attributes);
    return mailbox;
}

void muster_mailbox_destroy(muster_mailbox *mailbox)
{
    assert(!mailbox->first);
    pthread_cond_destroy(&mailbox->changed);
    pthread_mutex_destroy(&mailbox->lock);
    free(mailbox);
}

static muster_status check_open(const muster_mailbox *mailbox, muster_error *error)
{
    if (mailbox->closure != MUSTER_OK && error)
        *error = mailbox->closure_error;
    return mailbox->closure;
}

static void append(muster_mailbox *mailbox, muster_mailbox_item item)
{
    node *added = muster_copy(&(node){.item = item}, 1, sizeof(node));
    *mailbox->end = added;
    mailbox->end = &added->next;
    mailbox->count++;
    pthread_cond_signal(&mailbox->changed);
}

static size_t *tally_of(muster_mailbox *mailbox, const muster_letter *letter)
{
    return strcmp(letter->sender, MUSTER_AMS) == 0 ? &mailbox->failures : &mailbox->letters;
}

static muster_status admit(muster_mailbox *mailbox, muster_letter *letter, muster_error *error)
{
    MUSTER_TRY(check_open(mailbox, error));
    size_t *tally = tally_of(mailbox, letter);
    size_t limit = tally == &mailbox->letters ? muster_limit(MUSTER_LIMIT_WORLD_MAILBOX_MESSAGES)
                                              : MUSTER_MAX_MAILBOX_FAILURES;
    const int name_size = (int)strcspn(letter->receiver, ".");
    if (*tally >= limit)
        return muster_fail(
            error, MUSTER_REFUSED,
            "the mailbox of '%.*s' is full, at %s; wait for its answers, then send again",
            name_size, letter->receiver,
            muster_limit_named(MUSTER_LIMIT_WORLD_MAILBOX_MESSAGES).text);
    if (mailbox->bytes + letter->content.len > 2 * muster_limit(MUSTER_LIMIT_MESSAGE_MIB) << 20)
        return muster_fail(
            error, MUSTER_REFUSED,
            "the mailbox of '%.*s' is full, at twice %s; wait for its answers, then send again",
            name_size, letter->receiver, muster_limit_named(MUSTER_LIMIT_MESSAGE_MIB).text);
    ++*tally;
    mailbox->bytes += letter->content.len;
    append(mailbox, (muster_mailbox_item){.letter = letter});
    return MUSTER_OK;
}

void muster_mailbox_put(muster_mailbox *mailbox, muster_letter *letter)
{
    muster_error error;
    pthread_mutex_lock(&mailbox->lock);
    muster_status status = admit(mailbox, letter, &error);
    pthread_mutex_unlock(&mailbox->lock);
    if (status != MUSTER_OK)
        muster_mailbox_turn_away(letter, status, &error);
}

void muster_mailbox_notify(muster_mailbox *mailbox, const char *agent, muster_life_state state)
{
    pthread_mutex_lock(&mailbox->lock);
    if (mailbox->closure == MUSTER_OK)
        append(mailbox, (muster_mailbox_item){.agent = muster_copy_text(agent), .state = state});
    pthread_mutex_unlock(&mailbox->lock);
}

void muster_mailbox_wake(muster_mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    mailbox->woken = true;
    pthread_cond_signal(&mailbox->changed);
    pthread_mutex_unlock(&mailbox->lock);
}

void muster_mailbox_close(muster_mailbox *mailbox, muster_status status, const muster_error *error)
{
    pthread_mutex_lock(&mailbox->lock);
    if (mailbox->closure == MUSTER_OK) {
        mailbox->closure = status;
        mailbox->closure_error = *error;
    }
    pthread_mutex_unlock(&mailbox->lock);
    muster_mailbox_wake(mailbox);

    for (muster_mailbox_item next; muster_mailbox_take(mailbox, &next);) {
        if (next.letter)
            muster_mailbox_turn_away(next.letter, status, error);
        free(next.agent);
    }
}

muster_status muster_mailbox_check(muster_mailbox *mailbox, muster_error *error)
{
    pthread_mutex_lock(&mailbox->lock);
    muster_status status = check_open(mailbox, error);
    pthread_mutex_unlock(&mailbox->lock);
    return status;
}

size_t muster_mailbox_wait(muster_mailbox *mailbox, double deadline_s)
{
    pthread_mutex_lock(&mailbox->lock);
    while (!mailbox->first && !mailbox->woken) {
        double now_s = muster_clock_s();
        if (now_s >= deadline_s)
            break;
        double seconds, fraction = modf(fmin(deadline_s, now_s + LONGEST_WAIT_S), &seconds);
        struct timespec until = {(time_t)seconds, (long)(fraction * 1e9)};
        pthread_cond_timedwait(&mailbox->changed, &mailbox->lock, &until);
    }
    mailbox->woken = false;
    size_t count = mailbox->count;
    pthread_mutex_unlock(&mailbox->lock);
    return count;
}

bool muster_mailbox_take(muster_mailbox *mailbox, muster_mailbox_item *item)
{
    pthread_mutex_lock(&mailbox->lock);
    node *oldest = mailbox->first;
    bool found = oldest != NULL;
    if (found) {
        *item = oldest->item;
        mailbox->first = oldest->next;
        if (!mailbox->first)
            mailbox->end = &mailbox->first;
        mailbox->count--;
        if (item->letter) {
            --*tally_of(mailbox, item->letter);
            mailbox->bytes -= item->letter->content.len;
        }
    }
    pthread_mutex_unlock(&mailbox->lock);
    free(oldest);
    return found;
}
