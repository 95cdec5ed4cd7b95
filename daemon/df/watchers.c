#include "daemon/df/watchers.h"

#include "base/limit.h"
#include "daemon/df/quotas.h"

static void drop(muster_watchers *watchers, size_t index)
{
    muster_letter_destroy(watchers->items[index].letter);
    muster_df_record_destroy(watchers->items[index].like);
    watchers->items[index] = watchers->items[--watchers->count];
}

void muster_watchers_release(muster_watchers *watchers)
{
    while (watchers->count > 0)
        drop(watchers, watchers->count - 1);
    free(watchers->items);
}

/* Returns `count` if there is none. */
static size_t find(const muster_watchers *watchers, const muster_letter *letter)
{
    size_t i = 0;
    while (i < watchers->count &&
           !muster_letter_same_conversation(watchers->items[i].letter, letter))
        i++;
    return i;
}

/* Of the letter's connection; but each foreign agent counts as a connection of its own. */
static size_t count_held_by(const muster_watchers *watchers, const muster_letter *letter)
{
    bool foreign = strchr(letter->sender, '@');
    size_t count = 0;
    for (size_t i = 0; i < watchers->count; i++) {
        const muster_letter *other = watchers->items[i].letter;
        count += foreign ? strcmp(other->sender, letter->sender) == 0
                         : muster_peer_equal(&other->origin.peer, &letter->origin.peer);
    }
    return count;
}

muster_status muster_watchers_add(muster_watchers *watchers, muster_watcher watcher,
                                  muster_error *error)
{
    muster_letter *letter = watcher.letter;
    if (!*letter->conversation_id)
        return muster_fail(error, MUSTER_INVALID, "the DF needs a conversation_id to subscribe in");
    if (find(watchers, letter) < watchers->count)
        return muster_fail(error, MUSTER_REFUSED, "conversation '%s' already watches the DF",
                           letter->conversation_id);
    const uint64_t most = muster_limit(MUSTER_LIMIT_SUBSCRIPTIONS);
    if (watchers->count >= MUSTER_DF_FULL_SUBSCRIBERS * most ||
        count_held_by(watchers, letter) >= most)
        return muster_fail(
            error, MUSTER_REFUSED,
            "the DF holds one connection to %s, and all to %d times as many; cancel one first",
            muster_limit_named(MUSTER_LIMIT_SUBSCRIPTIONS).text, MUSTER_DF_FULL_SUBSCRIBERS);
    MUSTER_PUSH(*watchers, watcher);
    muster_letter_drop_request(letter);
    muster_letter_tie(letter);
    muster_letter_reply(letter, MUSTER__PERFORMATIVE__AGREE, &(Muster__Reply)MUSTER__REPLY__INIT);
    return MUSTER_OK;
}

muster_status muster_watchers_cancel(muster_watchers *watchers, const muster_letter *cancel,
                                     muster_error *error)
{
    size_t index = find(watchers, cancel);
    if (index == watchers->count)
        return muster_fail(error, MUSTER_NOT_FOUND,
                           "this sender has no subscription to the DF in conversation '%s'",
                           cancel->conversation_id);
    drop(watchers, index);
    return MUSTER_OK;
}

void muster_watchers_forget_agent(muster_watchers *watchers, const char *name)
{
    for (size_t i = watchers->count; i-- > 0;) {
        if (strcmp(watchers->items[i].letter->sender, name) != 0)
            continue;
        muster_error why;
        muster_status gone = muster_fail(&why, MUSTER_NOT_FOUND, "agent '%s' was removed", name);
        muster_letter_fail(watchers->items[i].letter, gone, &why);
        drop(watchers, i);
    }
}

void muster_watchers_forget_peer(muster_watchers *watchers, const muster_peer *peer)
{
    for (size_t i = watchers->count; i-- > 0;)
        if (muster_peer_equal(&watchers->items[i].letter->origin.peer, peer))
            drop(watchers, i);
}

static void inform(const muster_letter *letter, const muster_df_record *record, bool gone)
{
    muster_answer answer = MUSTER_ANSWER_INIT;
    Muster__Entry *entry = muster_df_record_unpack(record, &answer.arena);
    Muster__EntryChanges changes = MUSTER__ENTRY_CHANGES__INIT;
    changes.matching = changes.gone = &entry;
    changes.n_matching = !gone;
    changes.n_gone = gone;
    MUSTER_ANSWER_WITH(&answer, ENTRY_CHANGES, entry_changes, &changes);
    muster_letter_answer(letter, &answer, MUSTER_OK);
}

void muster_watchers_tell(const muster_watchers *watchers, const muster_df_record *before,
                          const muster_df_record *after)
{
    for (size_t i = 0; i < watchers->count; i++) {
        const muster_watcher *watcher = &watchers->items[i];
        if (after && muster_df_record_matches(after, watcher->like))
            inform(watcher->letter, after, false);
        else if (before && muster_df_record_matches(before, watcher->like))
            inform(watcher->letter, before, true);
    }
}
