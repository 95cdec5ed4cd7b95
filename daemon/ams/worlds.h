/* The worlds, from their creation until their threads have finished. */
#ifndef MUSTER_DAEMON_WORLDS_H
#define MUSTER_DAEMON_WORLDS_H

#include "base/limit.h"
#include "base/suggest.h"
#include "daemon/df/df.h"
#include "daemon/keys/keyring.h"
#include "daemon/quotas.h"
#include "daemon/world_agent/agent.h"

typedef struct {
    muster_agent *agent;
    muster_caller creator;
    uint64_t number;  /* Rises with each creation. */
    bool is_up;       /* Named, set up and not stopped, as of the last survey. */
    bool is_recalled; /* It is older than this daemon. */
} muster_world_slot;

/* Start with those up to `df` set, which must outlast it. */
typedef struct {
    const muster_platform *platform;
    const char *spool_folder;
    const char *state_folder; /* Or NULL, like the next. */
    muster_keyring *keyring;
    double opened_s; /* On muster_clock_s, and before any client could connect. */
    muster_df *df;
    muster_world_slot slots[MUSTER_MOST_WORLDS]; /* In order of creation. */
    size_t count;
    uint64_t started;
} muster_worlds;

/* Starts on an opened `create_world` or `check_scenario`, which on success the new world takes and
 * will answer. A check has the name "". */
muster_status muster_worlds_start(muster_worlds *worlds, const char *name, muster_letter *order,
                                  muster_error *error);
/* Starts on a world of the state folder, which had come so far. */
muster_status muster_worlds_recall(muster_worlds *worlds, const char *name, muster_owner owner,
                                   const Muster__Progress *progress, const muster_origin *home,
                                   muster_error *error);
/* Whether a `destroy_world` was first sent to an earlier daemon, whose world of that name is gone.
 * Any that has the name now is another. */
bool muster_worlds_is_destroyed_already(const muster_worlds *worlds, const Muster__Request *order);
/* Obeys a `destroy_world`, and sets it to NULL if the world will answer it. */
muster_status muster_worlds_destroy(muster_worlds *worlds, muster_letter **order,
                                    muster_error *error);
/* Stops all, and waits for those that save. False if others were still busy after `patience_s`, as
 * in a long set-up. */
bool muster_worlds_stop(muster_worlds *worlds, double patience_s);

/* Keeps the DF in step with the worlds that have come up or gone, and releases the finished. */
void muster_worlds_survey(muster_worlds *worlds);
void muster_worlds_forget(muster_worlds *worlds, muster_peer peer);
void muster_worlds_follow(const muster_worlds *worlds, const char *agent, muster_life_state state);

/* The world that this name is, or starts with before a dot; or NULL. It may be still setting up,
 * and lasts until the next call that changes `worlds`. */
muster_agent *muster_worlds_owner_of(const muster_worlds *worlds, const char *name);
/* Who created a world that muster_worlds_owner_of has given, and so owns it. */
muster_caller muster_worlds_creator(const muster_worlds *worlds, const muster_agent *world);
/* As muster_worlds_owner_of, for a world's own name alone. */
muster_status muster_worlds_find(const muster_worlds *worlds, const char *name,
                                 muster_agent **agent, muster_error *error);
/* MUSTER_NOT_FOUND, with the nearest among the worlds and what the suggestion was offered. */
muster_status muster_worlds_miss(const muster_worlds *worlds, muster_suggestion suggestion,
                                 muster_error *error);

Muster__World **muster_worlds_list(const muster_worlds *worlds, size_t *count,
                                   muster_answer *answer);

#endif
