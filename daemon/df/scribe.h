/* Writes the DF's changes to its file on a thread of its own, so that the bus never waits for the
 * disk. Those that gather during one write are stored together by the next. */
#ifndef MUSTER_DAEMON_DF_SCRIBE_H
#define MUSTER_DAEMON_DF_SCRIBE_H

#include "daemon/df/file.h"
#include "daemon/df/record.h"

typedef struct {
    muster_df_row row;
    /* Only for a change that was asked for. */
    muster_letter *letter;
    muster_kept_answer answer;
    muster_df_record *before; /* To take it back by. */
} muster_df_change;

typedef MUSTER_ARRAY(muster_df_change) muster_df_changes;

typedef struct muster_scribe muster_scribe;

/* Takes the file, also on failure. After each write it posts MUSTER_PARCEL_DF_STORED. */
muster_status muster_scribe_start(muster_df_file *file, muster_outbox *outbox,
                                  muster_scribe **scribe, muster_error *error);
/* It must be idle. */
void muster_scribe_stop(muster_scribe *scribe);

/* It must be idle. The changes are its to read until they are collected. */
void muster_scribe_write(muster_scribe *scribe, const muster_df_changes *changes);
/* Waits for the write, which after the parcel takes no time, and leaves the scribe idle. */
muster_status muster_scribe_collect(muster_scribe *scribe, muster_error *error);

#endif
