/* A world as an agent: a name, a mailbox and a thread of its own. This is the bus thread's side of
 * it, and no call but muster_agent_destroy waits for that thread. */
#ifndef MUSTER_DAEMON_AGENT_H
#define MUSTER_DAEMON_AGENT_H

#include "daemon/mail/letter.h"
#include "daemon/world_agent/census.h"
#include "kernels/platform.h"
#include "proto/certificate.h"

typedef struct muster_agent muster_agent;

/* The platform and the folders must outlast the agent. */
typedef struct {
    const char *name; /* "" for a check. */
    const muster_platform *platform;
    const char *spool_folder;
    const char *state_folder; /* Or NULL. */
    muster_key owner;         /* As muster_keyring_name_owner has it. */
} muster_agent_def;

/* Starts on an opened `create_world` or `check_scenario`, which on success it takes and will
 * answer. */
muster_status muster_agent_start(const muster_agent_def *def, muster_letter *order,
                                 muster_agent **agent, muster_error *error);
/* Starts on a world of the state folder, which had come so far. */
muster_status muster_agent_recall(const muster_agent_def *def, const Muster__Progress *progress,
                                  const muster_origin *home, muster_agent **agent,
                                  muster_error *error);
/* Obeys a `destroy_world`. True if it has taken the order, to answer it once the file is gone. */
bool muster_agent_condemn(muster_agent *agent, muster_letter *order);
/* Makes it finish after what it is doing. Whoever waits for it is given this reason. */
void muster_agent_stop(muster_agent *agent, muster_status status, const muster_error *error);
/* Waits for the thread, which takes no time once it has finished. */
void muster_agent_destroy(muster_agent *agent);

/* False once it was stopped, or its set-up failed. */
bool muster_agent_is_alive(muster_agent *agent);
/* Whether it has a file to write before it finishes. */
bool muster_agent_must_save(muster_agent *agent);
bool muster_agent_has_finished(const muster_agent *agent);
bool muster_agent_is_transient(const muster_agent *agent);
const char *muster_agent_name(const muster_agent *agent);
/* Whether it is set up, or restored. */
bool muster_agent_is_up(muster_agent *agent);
/* As of the last tick, or as stored. False until a new world is set up. */
bool muster_agent_progress(muster_agent *agent, Muster__Progress *progress);

/* Its batched agents. It lasts as long as the agent, and is empty until the world is set up. */
muster_census *muster_agent_census(muster_agent *agent);

/* Takes the letter, and answers it. It is one of three things:
 *   - a command or query, if its receiver is the world itself;
 *   - mail, of any performative, if its receiver is WORLD.group.N or WORLD.group. A failure from
 *     `ams` is mail too: it tells a batched agent that what it sent did not arrive;
 *   - an opened change_state for such a target, if its receiver is `ams`. */
void muster_agent_deliver(muster_agent *agent, muster_letter *letter);
/* A client agent that has written to a world is now in this state, which its body shares. Takes
 * effect after the letters that were delivered before, and is never lost to a full mailbox. */
void muster_agent_follow(muster_agent *agent, const char *name, muster_life_state state);
/* Ends the peer's subscriptions, and the agent itself if it is the peer's transient world. */
void muster_agent_forget(muster_agent *agent, const muster_peer *peer);

/* Starts and ends a feed of frames. If the agent ends first, the feed's last frame says why. */
void muster_agent_watch(muster_agent *agent, uint64_t feed, const Muster__Watch *watch);
void muster_agent_unwatch(muster_agent *agent, uint64_t feed);
bool muster_agent_is_watched(muster_agent *agent, uint64_t feed);

#endif
