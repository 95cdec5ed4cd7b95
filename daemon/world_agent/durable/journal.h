/* Writes a durable world's file, on the world's thread. docs/state.md gives the rules. */
#ifndef MUSTER_DAEMON_DURABLE_JOURNAL_H
#define MUSTER_DAEMON_DURABLE_JOURNAL_H

#include "daemon/store/records.h"
#include "daemon/world_agent/behaviour.h"

/* Set the path, and zero the rest. */
typedef struct muster_journal {
    char *path;
    database db;
    muster_spool *chunks; /* The recorder's, if there is one. */

    /* As the file has them. */
    uint64_t first_entry, next_entry;
    uint64_t tick, snapshot_tick;
    size_t entry_bytes;

    uint64_t life;                  /* The first entry since the daemon started. */
    uint64_t next_to_obey;          /* The entry after that which is being obeyed, or was last. */
    MUSTER_ARRAY(uint64_t) refused; /* Entries that have yet to be struck out. */
    muster_error last_refusal;
    bool owes_halt;    /* The run was ended at this tick, which the file does not know yet. */
    double written_s;  /* When a write last ended, well or not; on muster_clock_s. */
    double snapshot_s; /* Likewise for a snapshot. */
    double snapshot_cost_s;
    bool entries_fail, snapshots_fail;
} muster_journal;

/* Makes the file, for a world that has just been set up. */
muster_status muster_journal_create(muster_behaviour *self, const Muster__Stored__Head *head,
                                    const Muster__CreateWorld *order, muster_error *error);
void muster_journal_close(muster_journal *journal);

/* Stores the items, which are to be obeyed next; or, on failure, none of them. */
muster_status muster_journal_append(muster_behaviour *self, const muster_mailbox_item *items,
                                    size_t count, muster_error *error);
/* Whether the command may take so much that a replay must not let it past the limits unjudged. */
bool muster_journal_is_rationed(const Muster__Request *request);
/* Before the entry that is being obeyed is answered; `command` is NULL if it is kept for later, and
 * `refusal` if it is accepted. A replay might judge otherwise, since the limits depend on the other
 * worlds and the machine. So a refusal is stored, as is the acceptance of what is rationed. If this
 * fails, the next write does it. */
void muster_journal_judge(muster_behaviour *self, const muster_letter *command,
                          const muster_error *refusal);
/* Stores how far the world has come, if that is due, or if it is `about_to_tell` of it. */
muster_status muster_journal_keep_up(muster_behaviour *self, bool about_to_tell,
                                     muster_error *error);

/* On muster_clock_s; infinite if none is needed. */
double muster_journal_snapshot_due_s(const muster_behaviour *self);
/* Takes one if anything has changed since the last. A failure is logged, and loses nothing. */
void muster_journal_snapshot(muster_behaviour *self);

#endif
