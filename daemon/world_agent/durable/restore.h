/* Brings a world back from its file: the snapshot, and then the journal. */
#ifndef MUSTER_DAEMON_DURABLE_RESTORE_H
#define MUSTER_DAEMON_DURABLE_RESTORE_H

#include "daemon/world_agent/durable/journal.h"

/* What can be told of a stored world at once. Release the arena. */
typedef struct {
    const Muster__Stored__Head *head; /* NULL if it cannot be read. */
    Muster__Progress progress;        /* As last stored, without its texts. */
    muster_arena arena;
} muster_world_glance;

/* Reads two small rows. Whatever is wrong with the file, restoring it will say. */
muster_world_glance muster_glance_at_world(const char *path);

/* In place of muster_behaviour_setup, for a behaviour that has a journal. On failure nothing has
 * been written, and only take_down may follow. It gives up if the mailbox is closed. */
muster_status muster_restore_world(muster_behaviour *self, const muster_platform *platform,
                                   const muster_origin *home, muster_error *error);

#endif
