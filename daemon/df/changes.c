/* A change takes effect at once, and is acknowledged when it is stored. If it cannot be, it is
 * taken back with all that came after it. */
#include "daemon/df/quotas.h"
#include "daemon/df/state.h"
#include "daemon/names.h"

muster_df_record *muster_df_replace(muster_df *df, const char *name, muster_df_record *record)
{
    muster_df_record *before =
        record ? muster_store_put(df->store, name, record) : muster_store_find(df->store, name);
    if (before && !record)
        muster_store_remove(df->store, before);
    if (before || record)
        muster_watchers_tell(&df->watchers, before, record);
    return before;
}

/* ---- On the way to the disk ---- */

muster_status muster_df_check_backlog(const muster_df *df, muster_error *error)
{
    if (df->waiting_weight < MUSTER_DF_MAX_WAITING_WEIGHT)
        return MUSTER_OK;
    return muster_fail(error, MUSTER_REFUSED,
                       "too many changes of the DF are waiting for the disk; try again later");
}

static muster_df_row row_of(const muster_df *df, const char *name, const muster_df_record *record)
{
    muster_full_name local;
    muster_df_row row = {.name = muster_copy_text(muster_shorten_copy(local, name, df->platform))};
    if (record && !record->of_world) {
        row.serial = (int64_t)record->serial;
        row.by_operator = record->by_operator;
        row.owner = muster_keyring_name_owner(df->keyring, record->owner);
        row.entry.len = record->size;
        row.entry.data = muster_copy(record->packed, record->size, 1);
    }
    return row;
}

static void write_if_idle(muster_df *df)
{
    if (df->writing.count > 0 || df->waiting.count == 0)
        return;
    df->writing = df->waiting;
    df->waiting = (muster_df_changes){0};
    df->waiting_weight = 0;
    muster_scribe_write(df->scribe, &df->writing);
}

static void queue(muster_df *df, muster_df_change change)
{
    MUSTER_PUSH(df->waiting, change);
    df->waiting_weight += MUSTER_DF_CHANGE_WEIGHT + 2 * change.row.entry.len;
    write_if_idle(df);
}

void muster_df_change_for(muster_df *df, const char *name, muster_df_record *record,
                          muster_letter *letter, muster_answer *answer)
{
    muster_df_record *before = muster_df_replace(df, name, record);
    if (!df->scribe) {
        muster_letter_answer(letter, answer, MUSTER_OK);
        muster_letter_destroy(letter);
        muster_df_record_destroy(before);
        return;
    }
    muster_df_change change = {.row = row_of(df, name, record), .letter = letter, .before = before};
    ProtobufCBinaryData *reply = &change.answer.reply;
    reply->data = muster_alloc(muster__reply__get_packed_size(&answer->reply), 1);
    reply->len = muster__reply__pack(&answer->reply, reply->data);
    if (letter->answered) {
        memcpy(change.answer.id, letter->id, sizeof letter->id);
        change.answer.taken_ms = zclock_time();
    }
    muster_arena_release(&answer->arena);
    muster_letter_drop_request(letter);
    queue(df, change);
}

void muster_df_change_unasked(muster_df *df, const char *name, muster_df_record *record)
{
    muster_df_record *before = muster_df_replace(df, name, record);
    if (df->scribe && before && !before->of_world)
        queue(df, (muster_df_change){.row = row_of(df, name, record)});
    muster_df_record_destroy(before);
}

/* ---- Back from the disk ---- */

static void acknowledge(const muster_df_change *change)
{
    muster_arena arena = {0};
    const Muster__Reply *reply =
        muster_unpack(&muster__reply__descriptor, change->answer.reply.data,
                      change->answer.reply.len, &arena, NULL);
    assert(reply); /* Or memory is exhausted. */
    muster_letter_reply(change->letter, MUSTER__PERFORMATIVE__INFORM, reply);
    muster_arena_release(&arena);
}

static bool has_lost_its_agent(const muster_df *df, const muster_df_record *record,
                               const char *name)
{
    const bool is_a_clients = !record->by_operator && !strchr(name, '@');
    return is_a_clients && !record->is_provisional &&
           !df->guard.is_registered(df->guard.context, name);
}

static void take_back(muster_df *df, muster_df_change *change)
{
    muster_full_name name;
    const muster_df_record *present =
        muster_store_find(df->store, muster_qualify(name, change->row.name, df->platform));
    if (present && present->of_world)
        return; /* It has taken the name since. */
    muster_df_record *before = NULL;
    if (change->before && !has_lost_its_agent(df, change->before, change->row.name)) {
        before = change->before;
        change->before = NULL;
    }
    muster_df_record_destroy(muster_df_replace(df, name, before));
}

/* Unasked changes stand. Each removed an entry that would not long outlast a restart. */
static void take_all_back(muster_df *df, muster_df_changes *changes)
{
    for (size_t i = changes->count; i-- > 0;)
        if (changes->items[i].letter)
            take_back(df, &changes->items[i]);
}

static void conclude(muster_df_changes *changes, muster_status status, const muster_error *error)
{
    for (size_t i = 0; i < changes->count; i++) {
        muster_df_change *change = &changes->items[i];
        if (change->letter && status == MUSTER_OK)
            acknowledge(change);
        else if (change->letter)
            muster_letter_fail(change->letter, status, error);
        muster_letter_destroy(change->letter);
        muster_df_record_destroy(change->before);
        free(change->answer.reply.data);
        free(change->row.entry.data);
        free(change->row.name);
    }
    free(changes->items);
    *changes = (muster_df_changes){0};
}

void muster_df_settle(muster_df *df)
{
    if (df->writing.count == 0)
        return; /* The DF has stopped storing, and did not wait for the parcel. */
    muster_error error;
    const muster_status status = muster_scribe_collect(df->scribe, &error);
    if (status != MUSTER_OK) {
        take_all_back(df, &df->waiting);
        take_all_back(df, &df->writing);
    }
    conclude(&df->writing, status, &error);
    if (status != MUSTER_OK) {
        conclude(&df->waiting, status, &error);
        df->waiting_weight = 0;
    }
    write_if_idle(df);
}

void muster_df_stop_storing(muster_df *df)
{
    if (!df->scribe)
        return;
    while (df->writing.count > 0)
        muster_df_settle(df);
    muster_scribe_stop(df->scribe);
    df->scribe = NULL;
}
