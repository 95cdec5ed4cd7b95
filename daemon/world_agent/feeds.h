/* The frames that a world owes the stream: one feed for each topic that has a subscriber.
 * The bus thread adds and removes feeds, and the world's thread serves them. */
#ifndef MUSTER_DAEMON_FEEDS_H
#define MUSTER_DAEMON_FEEDS_H

#include "base/pool.h"
#include "daemon/mail/outbox.h"
#include "world/world.h"

typedef struct muster_feeds muster_feeds;

muster_feeds *muster_feeds_create(muster_outbox *outbox, muster_pool *pool);
void muster_feeds_destroy(muster_feeds *feeds);

/* Frames go to the outbox under `id`. */
void muster_feeds_add(muster_feeds *feeds, uint64_t id, const Muster__Watch *watch);
void muster_feeds_remove(muster_feeds *feeds, uint64_t id);
bool muster_feeds_has(muster_feeds *feeds, uint64_t id);

/* Sends the frames that are due. Call it after every tick and every command. */
muster_status muster_feeds_serve(muster_feeds *feeds, muster_world *world, bool at_rest,
                                 muster_error *error);
/* Tells every feed why it ends, and removes it. */
void muster_feeds_end(muster_feeds *feeds, muster_status status, const muster_error *error);

/* The frame that says so. */
zmsg_t *muster_frame_of_end(muster_status status, const muster_error *error);

#endif
