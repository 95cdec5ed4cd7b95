/* The worlds of the state folder, as the daemon starts. */
#ifndef MUSTER_DAEMON_HOMECOMING_H
#define MUSTER_DAEMON_HOMECOMING_H

#include "daemon/ams/ams.h"

/* Gives each its name and its owner at once. They are restored on their own threads. */
muster_status muster_ams_recall_worlds(muster_ams *ams, muster_error *error);

#endif
