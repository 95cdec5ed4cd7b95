#include "daemon/world_agent/durable/journal.h"

#include <math.h>
#include <zstd.h>

#include "base/clock.h"
#include "daemon/log.h"
#include "daemon/monitor/vitals.h"
#include "daemon/world_agent/durable/keepsakes.h"
#include "daemon/world_agent/durable/letters.h"
#include "world/snapshot.h"

#define MARK_EVERY_S 1.0
#define LEAST_REST_S 1.0      /* Between snapshots of a world that is often paused. */
#define LEAST_WORK_S 2.0      /* Between those of one that runs. */
#define WORK_TO_SNAPSHOT 20.0 /* So they take about a twentieth of its time at most. */
enum { MOST_ENTRY_BYTES = 32 << 20 };

static uint64_t present_tick(const muster_behaviour *self)
{
    return muster_world_progress(self->world).steps;
}

/* ---- Transactions ---- */

static void put_position(muster_behaviour *self, database *db, uint64_t first_entry,
                         uint64_t next_entry)
{
    Muster__Progress progress = muster_behaviour_progress(self);
    Muster__Stored__Position position = MUSTER__STORED__POSITION__INIT;
    position.progress = &progress;
    position.first_entry = first_entry;
    position.next_entry = next_entry;
    position.unjudged = next_entry - self->journal->next_to_obey;
    position.release = MUSTER_VERSION;
    muster_record_put_message(db, MUSTER_RECORD_POSITION, &position.base);
}

static muster_status commit(muster_behaviour *self, uint64_t first_entry, uint64_t next_entry,
                            muster_error *error)
{
    muster_journal *journal = self->journal;
    put_position(self, &journal->db, first_entry, next_entry);
    if (journal->chunks)
        muster_spool_put_unstored(journal->chunks);
    const muster_status status = muster_database_commit(&journal->db, error);
    journal->written_s = muster_clock_s();
    MUSTER_TRY(status);
    if (journal->chunks)
        muster_spool_forget_unstored(journal->chunks);
    journal->first_entry = first_entry;
    journal->next_entry = next_entry;
    journal->tick = present_tick(self);
    journal->owes_halt = false;
    journal->refused.count = 0;
    return MUSTER_OK;
}

static void report(const muster_behaviour *self, bool *is_failing, muster_status status,
                   const muster_error *error)
{
    if (!muster_vitals_note_write(is_failing, status != MUSTER_OK))
        return;
    if (status != MUSTER_OK)
        muster_log_error("world '%s': %s", self->name, error->message);
    else
        muster_log("world '%s' can be written again", self->name);
}

/* ---- Entries ---- */

typedef struct {
    muster_behaviour *self;
    uint64_t next_entry;
    size_t bytes;
    muster_answer memory;
} transaction;

static Muster__Stored__Entry *draft(transaction *writing, Muster__Stored__Entry__WhatCase what)
{
    Muster__Stored__Entry *entry =
        muster_answer_message(&writing->memory, &muster__stored__entry__descriptor);
    entry->tick = present_tick(writing->self);
    entry->what_case = what;
    return entry;
}

static void put_entry(transaction *writing, const Muster__Stored__Entry *entry)
{
    const ProtobufCBinaryData bytes = muster_answer_pack(&writing->memory, &entry->base);
    muster_record_put(&writing->self->journal->db, MUSTER_RECORD_ENTRY(writing->next_entry), bytes);
    writing->next_entry++;
    writing->bytes += bytes.len;
    muster_arena_release(&writing->memory.arena);
}

static void put_halt(transaction *writing)
{
    Muster__Stored__Entry *entry = draft(writing, MUSTER__STORED__ENTRY__WHAT_HALT);
    entry->halt = muster_answer_message(&writing->memory, &muster__nothing__descriptor);
    put_entry(writing, entry);
}

static void put_refusal(database *db, uint64_t number)
{
    Muster__Nothing nothing = MUSTER__NOTHING__INIT;
    Muster__Stored__Entry entry = MUSTER__STORED__ENTRY__INIT;
    entry.what_case = MUSTER__STORED__ENTRY__WHAT_REFUSED;
    entry.refused = &nothing;
    muster_record_put_message(db, MUSTER_RECORD_ENTRY(number), &entry.base);
}

static void put_item(transaction *writing, const muster_mailbox_item *item)
{
    Muster__Stored__Entry *entry = draft(writing, item->letter ? MUSTER__STORED__ENTRY__WHAT_LETTER
                                                               : MUSTER__STORED__ENTRY__WHAT_LIFE);
    if (item->letter) {
        entry->letter =
            muster_letter_store(item->letter, writing->self->journal->life, &writing->memory);
    } else {
        entry->life = muster_answer_message(&writing->memory, &muster__stored__life__descriptor);
        entry->life->agent = item->agent;
        entry->life->state = item->state;
    }
    put_entry(writing, entry);
}

muster_status muster_journal_append(muster_behaviour *self, const muster_mailbox_item *items,
                                    size_t count, muster_error *error)
{
    muster_journal *journal = self->journal;
    transaction writing = {self, journal->next_entry, 0, MUSTER_ANSWER_INIT};
    muster_database_begin(&journal->db);
    for (size_t i = 0; i < journal->refused.count; i++)
        put_refusal(&journal->db, journal->refused.items[i]);
    if (journal->owes_halt)
        put_halt(&writing);
    for (size_t i = 0; i < count; i++)
        put_item(&writing, &items[i]);
    const muster_status status = commit(self, journal->first_entry, writing.next_entry, error);
    if (status == MUSTER_OK)
        journal->entry_bytes += writing.bytes;
    report(self, &journal->entries_fail, status, error);
    return status;
}

bool muster_journal_is_rationed(const Muster__Request *request)
{
    return request && request->action_case == MUSTER__REQUEST__ACTION_SPAWN;
}

void muster_journal_judge(muster_behaviour *self, const muster_letter *command,
                          const muster_error *refusal)
{
    muster_journal *journal = self->journal;
    if (refusal) {
        MUSTER_PUSH(journal->refused, journal->next_to_obey - 1);
        journal->last_refusal = *refusal;
    }
    const bool is_due = refusal || (command && muster_journal_is_rationed(command->request));
    muster_error logged;
    if (is_due && !self->is_replaying)
        muster_journal_append(self, NULL, 0, &logged);
}

muster_status muster_journal_keep_up(muster_behaviour *self, bool about_to_tell,
                                     muster_error *error)
{
    const muster_journal *journal = self->journal;
    if (present_tick(self) <= journal->tick)
        return MUSTER_OK;
    const bool is_due = about_to_tell || muster_clock_s() >= journal->written_s + MARK_EVERY_S ||
                        (journal->chunks && muster_spool_has_unstored(journal->chunks));
    return is_due ? muster_journal_append(self, NULL, 0, error) : MUSTER_OK;
}

/* ---- Snapshots ---- */

typedef struct {
    Muster__Stored__Agent agent;
    ProtobufCBinaryData world;
    muster_answer memory; /* And the error. */
} snapshot;

static muster_status take(muster_behaviour *self, snapshot *taken)
{
    *taken = (snapshot){.agent = MUSTER__STORED__AGENT__INIT, .memory = MUSTER_ANSWER_INIT};
    MUSTER_TRY(muster_keepsakes_store(self, self->journal->life, &taken->agent, &taken->memory));
    uint8_t *bytes;
    size_t size;
    MUSTER_TRY(muster_world_save(self->world, &bytes, &size, &taken->memory.error));
    const size_t room = ZSTD_compressBound(size);
    taken->world.data = muster_answer_alloc(&taken->memory, room, 1);
    taken->world.len = ZSTD_compress(taken->world.data, room, bytes, size, 1);
    free(bytes);
    return ZSTD_isError(taken->world.len)
               ? muster_fail(&taken->memory.error, MUSTER_FAILED, "out of memory for a snapshot")
               : MUSTER_OK;
}

static void put_snapshot(database *db, const snapshot *taken)
{
    muster_records_clear_journal(db);
    muster_record_put_message(db, MUSTER_RECORD_AGENT, &taken->agent.base);
    muster_record_put(db, MUSTER_RECORD_WORLD, taken->world);
}

static void note_cost(muster_journal *journal, double began_s)
{
    journal->written_s = journal->snapshot_s = muster_clock_s();
    journal->snapshot_cost_s = journal->snapshot_s - began_s;
}

static bool needs_snapshot(const muster_behaviour *self)
{
    const muster_journal *journal = self->journal;
    return !self->fault && self->untold.count == 0 &&
           (journal->next_entry > journal->first_entry ||
            present_tick(self) > journal->snapshot_tick || journal->owes_halt ||
            journal->entries_fail || journal->snapshots_fail);
}

double muster_journal_snapshot_due_s(const muster_behaviour *self)
{
    const muster_journal *journal = self->journal;
    if (!needs_snapshot(self))
        return INFINITY;
    const double spacing_s = WORK_TO_SNAPSHOT * journal->snapshot_cost_s;
    if (self->run.mode == MUSTER_PAUSED || journal->snapshots_fail ||
        journal->entry_bytes >= MOST_ENTRY_BYTES)
        return journal->snapshot_s + fmax(LEAST_REST_S, spacing_s);
    return self->work_s >= fmax(LEAST_WORK_S, spacing_s) ? 0 : INFINITY;
}

void muster_journal_snapshot(muster_behaviour *self)
{
    muster_journal *journal = self->journal;
    if (!needs_snapshot(self))
        return;
    const double began_s = muster_clock_s();
    snapshot taken;
    muster_status status = take(self, &taken);
    if (status == MUSTER_OK) {
        muster_database_begin(&journal->db);
        put_snapshot(&journal->db, &taken);
        status = commit(self, journal->next_entry, journal->next_entry, &taken.memory.error);
    }
    muster_arena_release(&taken.memory.arena);
    note_cost(journal, began_s);
    report(self, &journal->snapshots_fail, status, &taken.memory.error);
    if (status != MUSTER_OK)
        return;
    report(self, &journal->entries_fail, MUSTER_OK, NULL);
    journal->snapshot_tick = journal->tick;
    journal->entry_bytes = 0;
    self->work_s = 0;
}

/* ---- Beginning and end ---- */

typedef struct {
    muster_behaviour *self;
    const Muster__Stored__Head *head;
    const Muster__CreateWorld *order;
    snapshot taken;
} founding;

static void fill(database *db, void *context)
{
    const founding *first = context;
    muster_record_put_message(db, MUSTER_RECORD_HEAD, &first->head->base);
    put_position(first->self, db, 0, 0);
    muster_record_put_message(db, MUSTER_RECORD_ORDER, &first->order->base);
    put_snapshot(db, &first->taken);
}

muster_status muster_journal_create(muster_behaviour *self, const Muster__Stored__Head *head,
                                    const Muster__CreateWorld *order, muster_error *error)
{
    muster_journal *journal = self->journal;
    const double began_s = muster_clock_s();
    founding first = {.self = self, .head = head, .order = order};
    muster_status status = take(self, &first.taken);
    if (status == MUSTER_OK)
        status =
            muster_database_create(journal->path, &muster_world_file_format, fill, &first, error);
    else
        *error = first.taken.memory.error;
    muster_arena_release(&first.taken.memory.arena);
    MUSTER_TRY(status);

    status = muster_database_open(&journal->db, journal->path, &muster_world_file_format, error);
    if (status != MUSTER_OK)
        muster_database_delete(journal->path, NULL);
    note_cost(journal, began_s);
    return status;
}

void muster_journal_close(muster_journal *journal)
{
    muster_database_close(&journal->db);
    muster_vitals_note_write(&journal->entries_fail, false);
    muster_vitals_note_write(&journal->snapshots_fail, false);
}
