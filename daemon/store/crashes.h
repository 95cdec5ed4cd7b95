/* Counts the crashes that each stored world has caused, so that one which would bring the daemon
 * down at every start is left alone. The count is the size of a file beside the world's. Each
 * function takes the path of the world's own, which is also what its threads give muster_blame_set.
 */
#ifndef MUSTER_DAEMON_STORE_CRASHES_H
#define MUSTER_DAEMON_STORE_CRASHES_H

#include "base/error.h"

/* Call before any thread starts. A crash still ends the process as it would have. */
void muster_crashes_start_counting(void);

/* Fails if the world has caused too many. */
muster_status muster_crashes_check(const char *path, muster_error *error);
void muster_crashes_forgive(const char *path);

#endif
