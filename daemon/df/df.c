#include "daemon/df/df.h"

#include <math.h>

#include "base/clock.h"
#include "daemon/df/quotas.h"
#include "daemon/df/state.h"
#include "daemon/names.h"

muster_df *muster_df_create(const char *platform, muster_name_guard guard)
{
    muster_df df = {.platform = platform,
                    .guard = guard,
                    .store = muster_store_create(),
                    .answered = muster_answered_create()};
    return muster_copy(&df, 1, sizeof df);
}

void muster_df_destroy(muster_df *df)
{
    muster_watchers_release(&df->watchers);
    muster_store_destroy(df->store);
    muster_answered_destroy(df->answered);
    free(df);
}

static char *full_name(const muster_df *df, const char *name, muster_answer *answer)
{
    muster_full_name full;
    return muster_answer_text(answer, muster_qualify(full, name, df->platform));
}

/* ---- Changes. One that succeeds takes the letter and the answer. ---- */

static muster_status check_name(const muster_df *df, const char *name, muster_answer *answer)
{
    char *local = muster_answer_text(answer, name);
    muster_shorten(local, df->platform);
    muster_status status = strchr(local, '@')
                               ? muster_check_foreign_name(local, df->platform, &answer->error)
                               : muster_check_agent_name("an agent", local, &answer->error);
    if (status != MUSTER_OK)
        answer->exception = "unrecognised-parameter-value";
    return status;
}

/* Finds the full name that a request is about, which an agent may only give as its own. */
static muster_status find_subject(const muster_df *df, const muster_letter *letter,
                                  const char *given, char **name, muster_answer *answer)
{
    char *sender = full_name(df, letter->sender, answer);
    *name = *given ? full_name(df, given, answer) : sender;
    if (!**name)
        return MUSTER_EXCEPT(answer, "missing-parameter", MUSTER_INVALID,
                             "name the entry's agent, or send the request as that agent");
    MUSTER_TRY(check_name(df, *given ? given : sender, answer));
    if (*sender && strcmp(*name, sender) != 0)
        return MUSTER_EXCEPT(answer, "unauthorised", MUSTER_REFUSED,
                             "agent '%s' may change only its own entry, not that of '%s'", sender,
                             *name);
    const char *local = muster_shorten(muster_answer_text(answer, *name), df->platform);
    return df->guard.check(df->guard.context, letter->origin.caller, local, answer);
}

static muster_status check_change(const muster_df_record *record, const muster_letter *letter,
                                  const char *name, muster_answer *answer)
{
    if (!record)
        return MUSTER_EXCEPT(answer, "not-registered", MUSTER_NOT_FOUND,
                             "'%s' has no entry in the DF", name);
    if (!*letter->sender && !record->by_operator)
        return MUSTER_EXCEPT(answer, "unauthorised", MUSTER_REFUSED,
                             "the entry of '%s' is that agent's own, and only it may change it",
                             name);
    if (!muster_caller_governs(letter->origin.caller, record->owner))
        return muster_answer_not_yours(answer, name);
    return MUSTER_OK;
}

static muster_status grant_lease(Muster__Entry *entry, muster_answer *answer)
{
    if (!(entry->lease_s >= 0))
        return MUSTER_EXCEPT(answer, "unrecognised-parameter-value", MUSTER_INVALID,
                             "the lease must be a number of seconds, or 0 for no end; got %g",
                             entry->lease_s);
    entry->lease_s = fmin(entry->lease_s, MUSTER_DF_LONGEST_LEASE_S);
    int64_t end_ms = zclock_time() + llround(entry->lease_s * 1000);
    /* SL gives a lease as a date, which should come back as it was sent. */
    bool dated = entry->expires_ms > end_ms - 1000 && entry->expires_ms < end_ms + 1000;
    if (entry->lease_s == 0 || !dated)
        entry->expires_ms = entry->lease_s > 0 ? end_ms : 0;
    return MUSTER_OK;
}

static muster_status write_entry(muster_df *df, muster_letter *letter, Muster__Entry *entry,
                                 bool modifying, muster_answer *answer)
{
    if (!entry->agent)
        entry->agent = muster_answer_message(answer, &muster__agent_id__descriptor);
    char *name;
    MUSTER_TRY(find_subject(df, letter, entry->agent->name, &name, answer));
    entry->agent->name = name;
    const muster_df_record *present = muster_store_find(df->store, name);
    if (modifying)
        MUSTER_TRY(check_change(present, letter, name, answer));
    else if (present && !(present->is_provisional && *letter->sender))
        return MUSTER_EXCEPT(
            answer, "already-registered", MUSTER_REFUSED,
            "'%s' already has an entry in the DF; modify it, or deregister it first", name);
    MUSTER_TRY(grant_lease(entry, answer));
    MUSTER_TRY(muster_df_check_backlog(df, &answer->error));

    muster_df_record *record;
    MUSTER_TRY(muster_df_record_create(entry, MUSTER_AS_ENTRY, &record, answer));
    muster_status status = muster_store_check_room(df->store, record, present, &answer->error);
    if (status != MUSTER_OK) {
        muster_df_record_destroy(record);
        return status;
    }
    record->by_operator = !*letter->sender;
    record->owner = present ? present->owner : letter->origin.caller.owner;
    if (entry->lease_s > 0)
        record->expires_s = muster_clock_s() + entry->lease_s;
    MUSTER_ANSWER_WITH(answer, ENTRY, entry, entry);
    muster_df_change_for(df, name, record, letter, answer);
    return MUSTER_OK;
}

static muster_status deregister(muster_df *df, muster_letter *letter, muster_answer *answer)
{
    char *name;
    MUSTER_TRY(find_subject(df, letter, letter->request->deregister_entry->name, &name, answer));
    MUSTER_TRY(check_change(muster_store_find(df->store, name), letter, name, answer));
    muster_df_change_for(df, name, NULL, letter, answer);
    return MUSTER_OK;
}

/* ---- Searches and subscriptions ---- */

static muster_status read_template(const muster_df *df, Muster__Entry *like,
                                   muster_df_record **record, muster_answer *answer)
{
    if (!like)
        like = muster_answer_message(answer, &muster__entry__descriptor);
    if (like->agent)
        like->agent->name = full_name(df, like->agent->name, answer);
    return muster_df_record_create(like, MUSTER_AS_TEMPLATE, record, answer);
}

typedef struct {
    Muster__Entry **entries;
    size_t count;
    uint64_t next_serial; /* 0 if no more match. */
} page;

static page gather(muster_search search, size_t limit, muster_answer *answer)
{
    limit = limit < search.candidates->count ? limit : search.candidates->count;
    page found = {.entries = muster_answer_alloc(answer, limit, sizeof(Muster__Entry *))};
    size_t weight = 0;
    for (const muster_df_record *record; (record = muster_search_next(&search));) {
        weight += record->weight;
        if (found.count == limit || weight > MUSTER_DF_WEIGHT_PER_ANSWER) {
            found.next_serial = record->serial;
            break;
        }
        found.entries[found.count++] = muster_df_record_unpack(record, &answer->arena);
    }
    return found;
}

static muster_status search(const muster_df *df, const Muster__SearchEntries *query,
                            muster_answer *answer)
{
    uint64_t first_serial = 0;
    if (query->page.len == sizeof first_serial)
        memcpy(&first_serial, query->page.data, sizeof first_serial);
    else if (query->page.len != 0)
        return MUSTER_EXCEPT(answer, "unrecognised-parameter-value", MUSTER_INVALID,
                             "'page' must be empty, or the next_page of the DF's last answer");
    muster_df_record *like;
    MUSTER_TRY(read_template(df, query->like, &like, answer));
    bool limited = query->limit > 0 && query->limit < MUSTER_DF_ENTRIES_PER_PAGE;
    page found = gather(muster_store_search(df->store, like, first_serial),
                        limited ? query->limit : MUSTER_DF_ENTRIES_PER_PAGE, answer);
    muster_df_record_destroy(like);

    Muster__EntryPage *body = muster_answer_message(answer, &muster__entry_page__descriptor);
    body->entries = found.entries;
    body->n_entries = found.count;
    if (found.next_serial) {
        body->next_page.len = sizeof found.next_serial;
        body->next_page.data = muster_answer_copy(answer, &found.next_serial, body->next_page.len);
    }
    MUSTER_ANSWER_WITH(answer, ENTRIES, entries, body);
    return MUSTER_OK;
}

/* On success the letter is kept, and the answer is its first inform. */
static muster_status subscribe(muster_df *df, muster_letter *letter, muster_answer *answer)
{
    muster_df_record *like;
    MUSTER_TRY(read_template(df, letter->request->watch_entries, &like, answer));
    page found = gather(muster_store_search(df->store, like, 0), SIZE_MAX, answer);
    muster_status status =
        found.next_serial
            ? muster_fail(&answer->error, MUSTER_REFUSED,
                          "more entries match than the %zu that fit in one message; narrow the "
                          "template, or search page by page",
                          found.count)
            : muster_watchers_add(&df->watchers, (muster_watcher){letter, like}, &answer->error);
    if (status != MUSTER_OK) {
        muster_df_record_destroy(like);
        return status;
    }
    Muster__EntryChanges *body = muster_answer_message(answer, &muster__entry_changes__descriptor);
    body->matching = found.entries;
    body->n_matching = found.count;
    body->afresh = true;
    MUSTER_ANSWER_WITH(answer, ENTRY_CHANGES, entry_changes, body);
    return MUSTER_OK;
}

/* ---- What the bus calls ---- */

static muster_status perform(muster_df *df, muster_letter *letter, muster_answer *answer)
{
    if (letter->performative == MUSTER__PERFORMATIVE__CANCEL)
        return muster_watchers_cancel(&df->watchers, letter, &answer->error);
    const Muster__Request *request = letter->request;
    switch (request->action_case) {
    case MUSTER__REQUEST__ACTION_REGISTER_ENTRY:
        return write_entry(df, letter, request->register_entry, false, answer);
    case MUSTER__REQUEST__ACTION_MODIFY_ENTRY:
        return write_entry(df, letter, request->modify_entry, true, answer);
    case MUSTER__REQUEST__ACTION_DEREGISTER_ENTRY:
        return deregister(df, letter, answer);
    case MUSTER__REQUEST__ACTION_SEARCH_ENTRIES:
        return search(df, request->search_entries, answer);
    default:
        return subscribe(df, letter, answer);
    }
}

void muster_df_obey(muster_df *df, muster_letter *letter)
{
    bool kept = false;
    if (letter->performative == MUSTER__PERFORMATIVE__CANCEL ||
        (muster_letter_open(letter, MUSTER_TO_DF) && muster_answered_admit(df->answered, letter))) {
        muster_df_expire(df, muster_clock_s());
        muster_answer answer = MUSTER_ANSWER_INIT;
        const bool is_change = letter->performative == MUSTER__PERFORMATIVE__REQUEST;
        muster_status status = perform(df, letter, &answer);
        if (is_change && status == MUSTER_OK)
            return;
        muster_letter_answer(letter, &answer, status);
        kept = status == MUSTER_OK && letter->performative == MUSTER__PERFORMATIVE__SUBSCRIBE;
    }
    if (!kept)
        muster_letter_destroy(letter);
}

bool muster_df_find_owner(const muster_df *df, const char *name, muster_owner *owner)
{
    muster_full_name full;
    const muster_df_record *record =
        muster_store_find(df->store, muster_qualify(full, name, df->platform));
    if (record)
        *owner = record->owner;
    return record;
}

/* There are so few worlds that the limits need not bind them. */
void muster_df_advertise_world(muster_df *df, const char *world)
{
    muster_answer scratch = MUSTER_ANSWER_INIT;
    char *protocols[] = {"fipa-request", "fipa-query", "fipa-subscribe"};
    char *ontology = MUSTER_ONTOLOGY, *language = MUSTER_LANGUAGE;

    Muster__Service service = MUSTER__SERVICE__INIT;
    service.name = muster_answer_text(&scratch, world);
    service.type = "muster-world";
    Muster__AgentId agent = MUSTER__AGENT_ID__INIT;
    agent.name = full_name(df, world, &scratch);
    Muster__Entry entry = MUSTER__ENTRY__INIT;
    entry.agent = &agent;
    entry.protocols = service.protocols = protocols;
    entry.n_protocols = service.n_protocols = MUSTER_COUNT_OF(protocols);
    entry.ontologies = service.ontologies = &ontology;
    entry.languages = service.languages = &language;
    entry.n_ontologies = service.n_ontologies = entry.n_languages = service.n_languages = 1;

    Muster__Service paths = service;
    paths.type = "muster-paths";
    paths.protocols++; /* It takes no requests. */
    paths.n_protocols--;
    entry.services = (Muster__Service *[]){&service, &paths};
    entry.n_services = 2;

    muster_df_record *record;
    if (muster_df_record_create(&entry, MUSTER_AS_ENTRY, &record, &scratch) == MUSTER_OK) {
        record->of_world = true;
        muster_df_change_unasked(df, agent.name, record);
    }
    muster_arena_release(&scratch.arena);
}

void muster_df_forget_agent(muster_df *df, const char *name)
{
    muster_watchers_forget_agent(&df->watchers, name);
    muster_full_name full;
    muster_df_record *record =
        muster_store_find(df->store, muster_qualify(full, name, df->platform));
    if (record && !record->by_operator)
        muster_df_change_unasked(df, full, NULL);
}

void muster_df_forget_peer(muster_df *df, const muster_peer *peer)
{
    muster_watchers_forget_peer(&df->watchers, peer);
}

double muster_df_expire(muster_df *df, double now_s)
{
    muster_df_record *record;
    while ((record = muster_store_next_to_expire(df->store)) && record->expires_s <= now_s)
        muster_df_change_unasked(df, record->name, NULL);
    return record ? record->expires_s : INFINITY;
}
