/* What the parts of the DF share. */
#ifndef MUSTER_DAEMON_DF_STATE_H
#define MUSTER_DAEMON_DF_STATE_H

#include "daemon/df/df.h"
#include "daemon/df/scribe.h"
#include "daemon/df/store.h"
#include "daemon/df/watchers.h"

struct muster_df {
    const char *platform;
    muster_name_guard guard;
    muster_store *store; /* By full name. */
    muster_watchers watchers;
    muster_answered *answered;

    muster_scribe *scribe; /* NULL if nothing is stored. */
    muster_keyring *keyring;
    muster_df_changes writing, waiting;
    size_t waiting_weight;
};

/* Gives a full name this record, or with NULL none, and tells the watchers. Gives up the record
 * that it had. */
muster_df_record *muster_df_replace(muster_df *df, const char *name, muster_df_record *record);

/* Refuses if too many changes wait for the disk. */
muster_status muster_df_check_backlog(const muster_df *df, muster_error *error);
/* As muster_df_replace, for good. Takes the letter, and answers it once the change is stored. */
void muster_df_change_for(muster_df *df, const char *name, muster_df_record *record,
                          muster_letter *letter, muster_answer *answer);
/* The same for a change that nobody has asked for. A world's record is not stored. */
void muster_df_change_unasked(muster_df *df, const char *name, muster_df_record *record);

#endif
