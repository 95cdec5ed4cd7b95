#include "daemon/world_agent/durable/restore.h"

#include <zstd.h>

#include "base/clock.h"
#include "base/limit.h"
#include "daemon/log.h"
#include "daemon/world_agent/commands.h"
#include "daemon/world_agent/document.h"
#include "daemon/world_agent/durable/keepsakes.h"
#include "daemon/world_agent/durable/letters.h"
#include "world/snapshot.h"

#define GET(db, record, type, arena, error) \
    muster_record_get_message(db, record, &muster__##type##__descriptor, arena, error)

muster_world_glance muster_glance_at_world(const char *path)
{
    muster_world_glance glance = {.progress = MUSTER__PROGRESS__INIT};
    database db;
    if (muster_database_glance(&db, path, &muster_world_file_format, NULL) != MUSTER_OK)
        return glance;
    glance.head = GET(&db, MUSTER_RECORD_HEAD, stored__head, &glance.arena, NULL);
    const Muster__Stored__Position *position =
        GET(&db, MUSTER_RECORD_POSITION, stored__position, &glance.arena, NULL);
    if (position && position->progress) {
        glance.progress = *position->progress;
        glance.progress.base.n_unknown_fields = 0;
        glance.progress.notice = glance.progress.failure = "";
    }
    database_close(&db);
    return glance;
}

typedef struct {
    const Muster__Stored__Head *head;
    const Muster__CreateWorld *order;
    const Muster__Stored__Position *position;
    const Muster__Stored__Agent *agent;
    ProtobufCBinaryData world;
    muster_answer memory; /* And the error. */
} contents;

static muster_status read_contents(database *db, const char *name, contents *file)
{
    muster_arena *arena = &file->memory.arena;
    muster_error *error = &file->memory.error;
    if (!(file->head = GET(db, MUSTER_RECORD_HEAD, stored__head, arena, error)) ||
        !(file->order = GET(db, MUSTER_RECORD_ORDER, create_world, arena, error)) ||
        !(file->position = GET(db, MUSTER_RECORD_POSITION, stored__position, arena, error)) ||
        !(file->agent = GET(db, MUSTER_RECORD_AGENT, stored__agent, arena, error)))
        return MUSTER_FAILED;
    if (!file->position->progress)
        return muster_database_damaged(db, "it does not say how far it had come", error);
    if (strcmp(file->head->name, name) != 0)
        return muster_fail(error, MUSTER_FAILED,
                           "its file is that of world '%s', and must be named after it",
                           file->head->name);
    return muster_record_get(db, MUSTER_RECORD_WORLD, arena, &file->world, error);
}

/* ---- The snapshot ---- */

static muster_status inflate(const database *db, contents *file)
{
    const ProtobufCBinaryData packed = file->world;
    const unsigned long long size = ZSTD_getFrameContentSize(packed.data, packed.len);
    file->world.data =
        size < ZSTD_CONTENTSIZE_ERROR / 2 ? muster_arena_alloc(&file->memory.arena, size) : NULL;
    file->world.len = size;
    if (!file->world.data ||
        ZSTD_decompress(file->world.data, size, packed.data, packed.len) != size)
        return muster_database_damaged(db, "its snapshot cannot be unpacked", &file->memory.error);
    return MUSTER_OK;
}

static muster_status load_snapshot(muster_behaviour *self, const muster_platform *platform,
                                   const muster_origin *home, contents *file)
{
    muster_journal *journal = self->journal;
    muster_error *error = &file->memory.error;
    MUSTER_TRY(inflate(&journal->db, file));
    muster_scenario *scenario;
    MUSTER_TRY(muster_document_scenario(file->order->scenario, &scenario, &file->memory));
    if (file->order->seed_override_case)
        scenario->seed = file->order->seed;
    muster_world *world;
    MUSTER_TRY(
        muster_world_restore(scenario, platform, file->world.data, file->world.len, &world, error));
    muster_behaviour_adopt(self, world);
    if (file->order->record) {
        journal->chunks = muster_spool_in_file(&journal->db, file->agent->chunk_count);
        self->recorder = muster_recorder_create(world, platform, journal->chunks);
    }
    journal->snapshot_tick = muster_world_progress(world).steps;
    journal->tick = file->position->progress->steps;
    muster_error_write(&self->run_failure, (muster_source){0}, "%s",
                       file->position->progress->failure);
    journal->first_entry = file->position->first_entry;
    journal->life = journal->next_entry = file->position->next_entry;
    journal->next_to_obey = journal->next_entry - file->position->unjudged;
    return muster_keepsakes_recall(self, file->agent, home, error);
}

/* ---- The journal ---- */

static muster_status advance_to(muster_behaviour *self, uint64_t tick, muster_error *error)
{
    while (!self->fault && muster_world_progress(self->world).steps < tick) {
        MUSTER_TRY(muster_mailbox_check(self->mailbox, error));
        const uint64_t before = muster_world_progress(self->world).steps;
        muster_behaviour_tick(self);
        muster_behaviour_settle(self, false);
        if (!self->fault && muster_world_progress(self->world).steps == before)
            return muster_fail(error, MUSTER_FAILED, "its recording cannot be continued");
    }
    if (self->fault)
        *error = self->fault_error;
    return self->fault;
}

static void obey_again(muster_behaviour *self, const Muster__Stored__Entry *entry, bool was_judged,
                       const muster_origin *home, const muster_error *last_failure)
{
    muster_mailbox_item item = {0};
    switch (entry->what_case) {
    case MUSTER__STORED__ENTRY__WHAT_LETTER:
        item.letter = muster_letter_recall(entry->letter, home, self->answered);
        break;
    case MUSTER__STORED__ENTRY__WHAT_LIFE:
        item.agent = muster_copy_text(entry->life->agent);
        item.state = (muster_life_state)entry->life->state;
        break;
    case MUSTER__STORED__ENTRY__WHAT_HALT:
        muster_behaviour_settle(self, self->run.mode != MUSTER_PAUSED);
        self->run_failure = *last_failure; /* If this was an earlier one, a later run clears it. */
        break;
    default:
        break;
    }
    muster_limits_waive(was_judged || !item.letter ||
                        !muster_journal_is_rationed(item.letter->request));
    if (item.letter || item.agent)
        muster_obey(self, item);
    muster_limits_waive(true);
}

static muster_status replay(muster_behaviour *self, const muster_origin *home, muster_error *error)
{
    muster_journal *journal = self->journal;
    const muster_error last_failure = self->run_failure;
    const uint64_t first_unjudged = journal->next_to_obey;
    muster_behaviour_settle(self, false);
    for (uint64_t number = journal->first_entry; number < journal->next_entry; number++) {
        muster_arena arena = {0};
        const Muster__Stored__Entry *entry =
            GET(&journal->db, MUSTER_RECORD_ENTRY(number), stored__entry, &arena, error);
        const muster_status status = entry ? advance_to(self, entry->tick, error) : MUSTER_FAILED;
        journal->next_to_obey = number + 1;
        if (status == MUSTER_OK)
            obey_again(self, entry, number < first_unjudged, home, &last_failure);
        muster_arena_release(&arena);
        MUSTER_TRY(status);
        /* Going on would lose it for good, with the next snapshot. */
        if (number < first_unjudged && journal->refused.count > 0)
            return muster_fail(error, MUSTER_FAILED, "a command that it had accepted now fails: %s",
                               journal->last_refusal.message);
    }
    return advance_to(self, journal->tick, error);
}

/* ---- Both ---- */

static void note_release(muster_behaviour *self, const Muster__Stored__Position *position)
{
    const muster_journal *journal = self->journal;
    if (strcmp(position->release, MUSTER_VERSION) == 0) {
        muster_error_write(self->notice, (muster_source){0}, "%s", position->progress->notice);
        return;
    }
    const bool replays =
        journal->next_entry > journal->first_entry || journal->tick > journal->snapshot_tick;
    muster_error_write(self->notice, (muster_source){0},
                       "The world was stored by Muster %.32s, and Muster " MUSTER_VERSION
                       " went on from its %s at %g s, "
                       "so its course may differ from that of either release.",
                       position->release, replays ? "last snapshot" : "state",
                       muster_world_progress(self->world).time_s);
    muster_log_warning("world '%s': %s", self->name, self->notice->message);
}

static muster_status rebuild(muster_behaviour *self, const muster_platform *platform,
                             const muster_origin *home, muster_error *error)
{
    contents file = {.memory = MUSTER_ANSWER_INIT};
    muster_status status = read_contents(&self->journal->db, self->name, &file);
    if (status == MUSTER_OK)
        status = load_snapshot(self, platform, home, &file);
    if (status == MUSTER_OK)
        note_release(self, file.position);
    *error = file.memory.error;
    muster_arena_release(&file.memory.arena);
    return status == MUSTER_OK ? replay(self, home, error) : status;
}

muster_status muster_restore_world(muster_behaviour *self, const muster_platform *platform,
                                   const muster_origin *home, muster_error *error)
{
    muster_journal *journal = self->journal;
    MUSTER_TRY(muster_database_open(&journal->db, journal->path, &muster_world_file_format, error));

    /* Whatever the world says on the way, it has said before. */
    muster_outbox_mute(true);
    muster_limits_waive(true);
    self->is_replaying = true;
    const muster_status status = rebuild(self, platform, home, error);
    self->is_replaying = false;
    muster_limits_waive(false);
    muster_outbox_mute(false);
    MUSTER_TRY(status);

    journal->written_s = muster_clock_s();
    self->run.due_s = journal->written_s + self->run.wall_s_per_tick;
    muster_journal_snapshot(self);
    muster_log("world '%s' is restored at %g s", self->name,
               muster_world_progress(self->world).time_s);
    return MUSTER_OK;
}
