/* The agent management system: knows every agent by name, and governs their lives. It lives on the
 * bus thread, and leaves all slow work to the worlds' own. */
#ifndef MUSTER_DAEMON_AMS_H
#define MUSTER_DAEMON_AMS_H

#include "daemon/ams/registry.h"
#include "daemon/ams/worlds.h"
#include "daemon/mail/answered.h"
#include "daemon/post/post.h"

typedef struct muster_ams {
    const char *name;  /* The platform's. */
    char *mtp_address; /* Its own, or NULL. */
    muster_post *post;
    muster_df *df;
    muster_worlds worlds;
    muster_registry registry;
    muster_answered *answered;
    uint64_t names_given;
} muster_ams;

/* All that it is given must outlast it. */
muster_ams *muster_ams_create(muster_post *post, const muster_platform *platform,
                              const char *spool_folder);
/* Ends every agent. False if some world was still busy after `patience_s`. */
bool muster_ams_stop(muster_ams *ams, double patience_s);
/* Only after a stop that returned true. */
void muster_ams_destroy(muster_ams *ams);

/* Takes an unopened request, query-ref, subscribe or cancel in the platform's ontology. */
void muster_ams_obey(muster_ams *ams, muster_connection *from, muster_letter *letter);
/* Ends the subscriptions and the transient worlds of a connection that has closed. */
void muster_ams_forget(muster_ams *ams, muster_peer peer);

#endif
