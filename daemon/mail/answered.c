#include "daemon/mail/answered.h"

#include <pthread.h>

#include "base/memory.h"

enum { MAX_KEPT_BYTES = 32 << 20 };

typedef struct record {
    muster_kept_answer kept; /* Until it is done, the reply is that of its agree, if any. */
    struct record *older, *newer;
    const muster_letter *first; /* NULL once it is done. */
    muster_letter *repeat;      /* The latest, which waits for the first's answer. */
} record;

struct muster_answered {
    pthread_mutex_t lock;
    zhashx_t *by_id;
    record *oldest, *newest; /* Of those that are done. The others are as many as letters wait. */
    size_t count, bytes;
    int64_t forgotten_ms; /* Requests that came until then may have been forgotten. */
};

static size_t hash_id(const void *id)
{
    uint64_t halves[2];
    memcpy(halves, id, sizeof halves);
    return halves[0] * 31 + halves[1];
}

static int compare_ids(const void *a, const void *b)
{
    return memcmp(a, b, MUSTER_REQUEST_ID_BYTES);
}

muster_answered *muster_answered_create(void)
{
    muster_answered *table = MUSTER_NEW(muster_answered, 1);
    pthread_mutex_init(&table->lock, NULL);
    table->by_id = zhashx_new();
    zhashx_set_key_hasher(table->by_id, hash_id);
    zhashx_set_key_comparator(table->by_id, compare_ids);
    zhashx_set_key_duplicator(table->by_id, NULL);
    zhashx_set_key_destructor(table->by_id, NULL);
    return table;
}

static record *add(muster_answered *table, const uint8_t *id, int64_t taken_ms)
{
    record *added = MUSTER_NEW(record, 1);
    memcpy(added->kept.id, id, sizeof added->kept.id);
    added->kept.taken_ms = taken_ms;
    zhashx_insert(table->by_id, added->kept.id, added);
    return added;
}

static void drop(muster_answered *table, record *old)
{
    if (!old->first) {
        *(old->older ? &old->older->newer : &table->oldest) = old->newer;
        *(old->newer ? &old->newer->older : &table->newest) = old->older;
        table->count--;
        table->bytes -= old->kept.reply.len;
    }
    zhashx_delete(table->by_id, old->kept.id);
    muster_letter_destroy(old->repeat);
    free(old->kept.reply.data);
    free(old);
}

void muster_answered_destroy(muster_answered *table)
{
    if (!table)
        return;
    for (record *left; (left = zhashx_first(table->by_id));)
        drop(table, left);
    zhashx_destroy(&table->by_id);
    pthread_mutex_destroy(&table->lock);
    free(table);
}

static void file(muster_answered *table, record *done)
{
    done->first = NULL;
    done->older = table->newest;
    *(table->newest ? &table->newest->newer : &table->oldest) = done;
    table->newest = done;
    table->count++;
    table->bytes += done->kept.reply.len;
    /* A table that is restored full may have had older ones. */
    while (table->count >= MUSTER_ANSWERS_KEPT || table->bytes > MAX_KEPT_BYTES) {
        if (table->oldest->kept.taken_ms > table->forgotten_ms)
            table->forgotten_ms = table->oldest->kept.taken_ms;
        if (table->count == MUSTER_ANSWERS_KEPT && table->bytes <= MAX_KEPT_BYTES)
            break;
        assert(!table->oldest->first && !table->oldest->older);
        drop(table, table->oldest);
    }
}

/* ---- Repeats ---- */

static void say_again(const record *known, const muster_letter *repeat)
{
    muster_answer answer = MUSTER_ANSWER_INIT;
    const Muster__Reply *reply = muster_unpack(&muster__reply__descriptor, known->kept.reply.data,
                                               known->kept.reply.len, &answer.arena, &answer.error);
    if (reply)
        muster_letter_reply(
            repeat, known->first ? MUSTER__PERFORMATIVE__AGREE : MUSTER__PERFORMATIVE__INFORM,
            reply);
    else
        muster_letter_fail(repeat, MUSTER_FAILED, &answer.error);
    muster_arena_release(&answer.arena);
}

static void fail_in_doubt(const muster_letter *repeat, const char *why)
{
    muster_answer answer = MUSTER_ANSWER_INIT;
    muster_letter_answer(repeat, &answer,
                         MUSTER_EXCEPT(&answer, "outcome-unknown", MUSTER_FAILED,
                                       "the request was sent again, but %s; look whether it was "
                                       "carried out",
                                       why));
}

bool muster_answered_admit(muster_answered *table, muster_letter *letter)
{
    const Muster__Request *request = letter->request;
    if (request->id.len == 0)
        return true;
    const int64_t now_ms = zclock_time();
    bool is_new = false;
    pthread_mutex_lock(&table->lock);
    record *known = zhashx_lookup(table->by_id, request->id.data);
    if (known) {
        if (known->kept.reply.data)
            say_again(known, letter);
        if (known->first) {
            muster_letter_destroy(known->repeat);
            known->repeat = muster_letter_copy_address(letter);
        }
    } else if (request->waited_ms > 0 && now_ms - request->waited_ms <= table->forgotten_ms) {
        fail_in_doubt(letter, "too many others have come since for the first to be remembered");
    } else {
        add(table, request->id.data, now_ms)->first = letter;
        memcpy(letter->id, request->id.data, sizeof letter->id);
        letter->answered = table;
        is_new = true;
    }
    pthread_mutex_unlock(&table->lock);
    return is_new;
}

static record *under_way(const muster_letter *letter)
{
    record *known = zhashx_lookup(letter->answered->by_id, letter->id);
    return known && known->first == letter ? known : NULL;
}

void muster_answered_note(const muster_letter *letter, Muster__Performative performative,
                          const Muster__Reply *reply)
{
    muster_answered *table = letter->answered;
    pthread_mutex_lock(&table->lock);
    record *known = under_way(letter);
    if (known && known->repeat)
        muster_letter_reply(known->repeat, performative, reply);
    if (known && reply->body_case == MUSTER__REPLY__BODY_FAILURE) {
        drop(table, known);
    } else if (known) {
        uint8_t *packed =
            muster_resize(known->kept.reply.data, muster__reply__get_packed_size(reply) + 1, 1);
        known->kept.reply = (ProtobufCBinaryData){muster__reply__pack(reply, packed), packed};
        if (performative != MUSTER__PERFORMATIVE__AGREE) {
            muster_letter_destroy(known->repeat);
            known->repeat = NULL;
            file(table, known);
        }
    }
    pthread_mutex_unlock(&table->lock);
}

void muster_answered_abandon(const muster_letter *letter)
{
    muster_answered *table = letter->answered;
    pthread_mutex_lock(&table->lock);
    record *known = under_way(letter);
    if (known && known->repeat)
        fail_in_doubt(known->repeat, "the first was given up");
    if (known)
        drop(table, known);
    pthread_mutex_unlock(&table->lock);
}

/* ---- Storing ---- */

void muster_answered_each(muster_answered *table,
                          void (*visit)(void *context, const muster_kept_answer *answer),
                          void *context)
{
    pthread_mutex_lock(&table->lock);
    for (const record *done = table->oldest; done; done = done->newer)
        visit(context, &done->kept);
    pthread_mutex_unlock(&table->lock);
}

void muster_answered_restore(muster_answered *table, const muster_kept_answer *answer)
{
    pthread_mutex_lock(&table->lock);
    record *known = zhashx_lookup(table->by_id, answer->id);
    if (known)
        drop(table, known);
    record *added = add(table, answer->id, answer->taken_ms);
    added->kept.reply = (ProtobufCBinaryData){
        answer->reply.len, muster_copy(answer->reply.data, answer->reply.len, 1)};
    file(table, added);
    pthread_mutex_unlock(&table->lock);
}
