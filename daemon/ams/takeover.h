/* A client that comes back on a new connection, while the daemon may still hold its old one. */
#ifndef MUSTER_DAEMON_TAKEOVER_H
#define MUSTER_DAEMON_TAKEOVER_H

#include "daemon/ams/ams.h"
#include "proto/fields.h"

/* Notes the session that a connection names before it has registered anything. Earlier connections
 * of that session and key are ended, and their agents become this one's. */
muster_status muster_takeover(muster_ams *ams, muster_connection *heir, muster_span session,
                              muster_error *error);

#endif
