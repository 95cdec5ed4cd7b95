/* The folder of --state, and the names of the worlds' files in it. */
#ifndef MUSTER_DAEMON_STORE_FOLDER_H
#define MUSTER_DAEMON_STORE_FOLDER_H

#include "base/error.h"

/* Makes it if it is missing, and keeps other daemons out of it until the process ends. */
muster_status muster_state_claim(const char *folder, muster_error *error);

/* Free it. */
char *muster_state_world_path(const char *folder, const char *world);

/* Visits the names of the worlds that have a file, and deletes files that were never finished. */
muster_status muster_state_each_world(const char *folder,
                                      void (*visit)(void *context, const char *world),
                                      void *context, muster_error *error);

#endif
