/* An entry or template as the DF keeps it: packed, and with its terms. */
#ifndef MUSTER_DAEMON_DF_RECORD_H
#define MUSTER_DAEMON_DF_RECORD_H

#include "daemon/df/matching.h"
#include "daemon/keys/caller.h"
#include "daemon/mail/answer.h"

typedef struct {
    muster_terms terms;
    size_t weight;    /* About the memory that it takes, here or unpacked. */
    bool by_operator; /* And not by the agent that it names. */
    bool of_world;
    bool is_provisional; /* Restored, for an agent that has yet to register it again. */
    muster_owner owner;
    double expires_s; /* On muster_clock_s, or INFINITY. */

    /* The store's. */
    char *name;
    uint64_t serial, lease_key;

    size_t size;
    uint8_t packed[];
} muster_df_record;

typedef enum { MUSTER_AS_ENTRY, MUSTER_AS_TEMPLATE } muster_df_record_role;

/* Checks the entry, and strips it of fields that this release does not know. On failure the
 * answer has the error and FIPA's word for it. */
muster_status muster_df_record_create(Muster__Entry *entry, muster_df_record_role role,
                                      muster_df_record **record, muster_answer *answer);
/* For an entry that was checked before it was stored. */
muster_df_record *muster_df_record_restore(Muster__Entry *entry);
void muster_df_record_destroy(muster_df_record *record);

Muster__Entry *muster_df_record_unpack(const muster_df_record *record, muster_arena *arena);
bool muster_df_record_matches(const muster_df_record *record, const muster_df_record *like);

#endif
