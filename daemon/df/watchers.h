/* Those who have subscribed to the DF. A subscription is known by its connection, its sender and
 * its conversation, since the agents of other platforms share one connection. */
#ifndef MUSTER_DAEMON_DF_WATCHERS_H
#define MUSTER_DAEMON_DF_WATCHERS_H

#include "daemon/df/record.h"
#include "daemon/mail/letter.h"

typedef struct {
    muster_letter *letter;
    muster_df_record *like;
} muster_watcher;

/* Empty when zeroed. */
typedef MUSTER_ARRAY(muster_watcher) muster_watchers;

void muster_watchers_release(muster_watchers *watchers);

/* On success it takes the letter and the template, and agrees. */
muster_status muster_watchers_add(muster_watchers *watchers, muster_watcher watcher,
                                  muster_error *error);
muster_status muster_watchers_cancel(muster_watchers *watchers, const muster_letter *cancel,
                                     muster_error *error);
/* Tells the agent's connection that its subscriptions have ended. */
void muster_watchers_forget_agent(muster_watchers *watchers, const char *name);
void muster_watchers_forget_peer(muster_watchers *watchers, const muster_peer *peer);

/* Tells all whom it concerns of one entry's change. Either record may be NULL. */
void muster_watchers_tell(const muster_watchers *watchers, const muster_df_record *before,
                          const muster_df_record *after);

#endif
