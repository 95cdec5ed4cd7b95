#include "daemon/world_agent/subscribers.h"

#include <pthread.h>

#include "base/limit.h"
#include "base/memory.h"

struct muster_subscribers {
    pthread_mutex_t lock;
    muster_letter **letters;
    muster_subject *subjects;
    size_t count;
};

muster_subscribers *muster_subscribers_create(void)
{
    muster_subscribers *subscribers = MUSTER_NEW(muster_subscribers, 1);
    pthread_mutex_init(&subscribers->lock, NULL);
    return subscribers;
}

void muster_subscribers_destroy(muster_subscribers *subscribers)
{
    assert(subscribers->count == 0);
    pthread_mutex_destroy(&subscribers->lock);
    free((void *)subscribers->letters);
    free(subscribers->subjects);
    free(subscribers);
}

/* Returns `count` if nobody subscribed in the letter's conversation. */
static size_t find(const muster_subscribers *subscribers, const muster_letter *letter)
{
    size_t i = 0;
    while (i < subscribers->count &&
           !muster_letter_same_conversation(subscribers->letters[i], letter))
        i++;
    return i;
}

static void drop(muster_subscribers *subscribers, size_t index)
{
    muster_letter_destroy(subscribers->letters[index]);
    subscribers->letters[index] = subscribers->letters[--subscribers->count];
    subscribers->subjects[index] = subscribers->subjects[subscribers->count];
}

static muster_status check_room(const muster_subscribers *subscribers, const muster_letter *letter,
                                muster_error *error)
{
    if (!*letter->conversation_id)
        return muster_fail(error, MUSTER_INVALID, "a subscription needs a conversation_id");
    if (find(subscribers, letter) < subscribers->count)
        return muster_fail(error, MUSTER_REFUSED, "conversation '%s' already has a subscription",
                           letter->conversation_id);
    if (subscribers->count >= muster_limit(MUSTER_LIMIT_SUBSCRIPTIONS))
        return muster_fail(error, MUSTER_REFUSED, "world '%s' is at %s; cancel one first",
                           letter->receiver, muster_limit_named(MUSTER_LIMIT_SUBSCRIPTIONS).text);
    return MUSTER_OK;
}

muster_status muster_subscribers_add(muster_subscribers *subscribers, muster_letter *letter,
                                     muster_subject subject, const Muster__Reply *reply,
                                     muster_error *error)
{
    pthread_mutex_lock(&subscribers->lock);
    muster_status status = check_room(subscribers, letter, error);
    if (status == MUSTER_OK) {
        const size_t size = subscribers->count + 1;
        subscribers->letters =
            muster_resize((void *)subscribers->letters, size, sizeof(muster_letter *));
        subscribers->subjects = muster_resize(subscribers->subjects, size, sizeof subject);
        subscribers->subjects[subscribers->count] = subject;
        subscribers->letters[subscribers->count++] = letter;
        muster_letter_drop_request(letter);
        muster_letter_tie(letter);
        muster_letter_reply(letter, MUSTER__PERFORMATIVE__AGREE, reply);
    }
    pthread_mutex_unlock(&subscribers->lock);
    return status;
}

muster_status muster_subscribers_cancel(muster_subscribers *subscribers,
                                        const muster_letter *letter, muster_error *error)
{
    pthread_mutex_lock(&subscribers->lock);
    size_t index = find(subscribers, letter);
    bool found = index < subscribers->count;
    if (found)
        drop(subscribers, index);
    pthread_mutex_unlock(&subscribers->lock);
    if (!found)
        return muster_fail(error, MUSTER_NOT_FOUND, "conversation '%s' has no subscription to '%s'",
                           letter->conversation_id, letter->receiver);
    return MUSTER_OK;
}

void muster_subscribers_forget(muster_subscribers *subscribers, const muster_peer *peer)
{
    pthread_mutex_lock(&subscribers->lock);
    for (size_t i = subscribers->count; i-- > 0;)
        if (muster_peer_equal(&subscribers->letters[i]->origin.peer, peer))
            drop(subscribers, i);
    pthread_mutex_unlock(&subscribers->lock);
}

bool muster_subscribers_want(muster_subscribers *subscribers, muster_subject subject)
{
    bool is_wanted = false;
    pthread_mutex_lock(&subscribers->lock);
    for (size_t i = 0; i < subscribers->count; i++)
        is_wanted |= subscribers->subjects[i] == subject;
    pthread_mutex_unlock(&subscribers->lock);
    return is_wanted;
}

void muster_subscribers_inform(muster_subscribers *subscribers, muster_subject subject,
                               const Muster__Reply *reply)
{
    pthread_mutex_lock(&subscribers->lock);
    for (size_t i = 0; i < subscribers->count; i++)
        if (subscribers->subjects[i] == subject)
            muster_letter_reply(subscribers->letters[i], MUSTER__PERFORMATIVE__INFORM, reply);
    pthread_mutex_unlock(&subscribers->lock);
}

void muster_subscribers_fail(muster_subscribers *subscribers, muster_subject subject, uint64_t tick,
                             muster_status status, const muster_error *error)
{
    muster_answer answer = MUSTER_ANSWER_INIT;
    answer.reply.tick = tick;
    answer.error = *error;
    pthread_mutex_lock(&subscribers->lock);
    for (size_t i = subscribers->count; i-- > 0;) {
        if (subject != MUSTER_ANY_SUBJECT && subscribers->subjects[i] != subject)
            continue;
        muster_letter_answer(subscribers->letters[i], &answer, status);
        drop(subscribers, i);
    }
    pthread_mutex_unlock(&subscribers->lock);
}
