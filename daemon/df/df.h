/* The directory facilitator: who offers which service. It lives on the bus thread. */
#ifndef MUSTER_DAEMON_DF_H
#define MUSTER_DAEMON_DF_H

#include "daemon/keys/keyring.h"
#include "daemon/mail/letter.h"

typedef struct muster_df muster_df;

/* Says whether a caller may use a short name, and whether an agent has it, which the DF cannot tell
 * by itself. */
typedef struct {
    muster_status (*check)(void *context, muster_caller caller, const char *name,
                           muster_answer *answer);
    bool (*is_registered)(void *context, const char *name);
    void *context;
} muster_name_guard;

/* The platform's name and the guard's context must outlast the DF. */
muster_df *muster_df_create(const char *platform, muster_name_guard guard);
void muster_df_destroy(muster_df *df);

/* Reads the entries in the state folder, and from now on stores each change there. The keyring,
 * which may be NULL, and the outbox must last until the DF stops storing. */
muster_status muster_df_start_storing(muster_df *df, const char *folder, muster_keyring *keyring,
                                      muster_outbox *outbox, muster_error *error);
/* For each MUSTER_PARCEL_DF_STORED: answers those who have waited for the disk. */
void muster_df_settle(muster_df *df);
/* Waits for the disk. Later changes, as when the daemon ends its agents, are not stored. */
void muster_df_stop_storing(muster_df *df);

/* Takes an unopened request, query-ref, subscribe or cancel in the platform's ontology. */
void muster_df_obey(muster_df *df, muster_letter *letter);

/* False if the name has no entry. */
bool muster_df_find_owner(const muster_df *df, const char *name, muster_owner *owner);

/* Enters the services of a world that has been set up. */
void muster_df_advertise_world(muster_df *df, const char *world);
/* Ends the entry and the subscriptions of an agent or world that is gone, named as in a letter. */
void muster_df_forget_agent(muster_df *df, const char *name);
/* Ends the subscriptions of a connection that has closed. */
void muster_df_forget_peer(muster_df *df, const muster_peer *peer);

/* Ends the leases that have run out. Returns when the next one will, on muster_clock_s, or
 * INFINITY. Cheap enough for every turn of the bus. */
double muster_df_expire(muster_df *df, double now_s);

#endif
