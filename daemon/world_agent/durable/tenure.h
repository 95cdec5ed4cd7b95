/* A durable world's file from its making to its deletion, and the world's loop in between. */
#ifndef MUSTER_DAEMON_DURABLE_TENURE_H
#define MUSTER_DAEMON_DURABLE_TENURE_H

#include "daemon/world_agent/behaviour.h"

typedef struct muster_tenure muster_tenure;

/* ---- For the bus thread ---- */

/* Takes the path. The mailbox is the world's. */
muster_tenure *muster_tenure_create(char *path, bool file_exists, muster_mailbox *mailbox);
/* Takes NULL too. */
void muster_tenure_destroy(muster_tenure *tenure);

/* If there is a file, takes the `destroy_world`, which is answered once that is gone. Otherwise
 * closes the mailbox, so that none is made, and returns false. */
bool muster_tenure_condemn(muster_tenure *tenure, muster_letter *order, const muster_error *why);

/* ---- For the world's thread ---- */

/* Gives the behaviour its journal, before anything else. */
void muster_tenure_attach(muster_tenure *tenure, muster_behaviour *self);

/* Begin with one of these two. The first stores a world that is set up, and the answer to its
 * creation. If that fails, only take_down may follow. */
muster_status muster_tenure_found(muster_tenure *tenure, muster_behaviour *self,
                                  const muster_letter *order, const char *owner,
                                  muster_answer *answer);
muster_status muster_tenure_resume(muster_tenure *tenure, muster_behaviour *self,
                                   const muster_platform *platform, const muster_origin *home,
                                   muster_error *error);

/* End with one of these two, which return once the mailbox is closed. The first leaves the world
 * saved or deleted, and to be taken down. The second is for one that could not be restored, and
 * tells all who ask why not. */
void muster_tenure_serve(muster_tenure *tenure, muster_behaviour *self);
void muster_tenure_hold_name(muster_tenure *tenure, muster_feeds *feeds, const muster_error *why);

#endif
