/* What a world agent does, all of it on its own thread: set up, tick, and keep everyone informed.
 */
#ifndef MUSTER_DAEMON_BEHAVIOUR_H
#define MUSTER_DAEMON_BEHAVIOUR_H

#include "daemon/mail/answered.h"
#include "daemon/paths/guide.h"
#include "daemon/world_agent/bulletins.h"
#include "daemon/world_agent/embodiment.h"
#include "daemon/world_agent/feeds.h"
#include "daemon/world_agent/inputs.h"
#include "daemon/world_agent/recorder.h"
#include "daemon/world_agent/relay.h"
#include "daemon/world_agent/run.h"
#include "daemon/world_agent/subscribers.h"
#include "daemon/world_agent/timekeeper.h"

/* The agent fills in the first part, and zeroes the rest. */
typedef struct {
    const char *name;
    muster_mailbox *mailbox;
    muster_census *census;
    muster_subscribers *subscribers;
    muster_feeds *feeds;
    muster_guide *guide;
    muster_bulletins bulletins;
    muster_answered *answered;
    muster_error *notice; /* For its progress. Written only before the first is announced. */
    /* Hears of every change before any client does. */
    void (*on_progress)(void *context, const Muster__Progress *progress);
    void *context;

    struct muster_journal *journal; /* NULL unless the world outlasts the daemon. */
    bool is_replaying;
    double work_s; /* What a replay would take: the time spent since the last snapshot. */

    muster_world *world;
    muster_recorder *recorder; /* NULL if it does not record. */
    muster_timekeeper timekeeper;
    muster_inputs inputs;
    muster_run run;
    muster_error run_failure; /* What cut the last run short, or "". */
    muster_relay relay;
    muster_embodiment bodies;
    MUSTER_ARRAY(muster_news) untold;
    muster_letter *stepper; /* A `step` that awaits its answer. */
    muster_status fault;    /* Of the back end, after which the world only says what happened. */
    muster_error fault_error;
} muster_behaviour;

/* Begin with one of these two. After a check, only take_down may follow. Nobody hears of a world
 * that is set up until it is settled. */
muster_status muster_behaviour_check(muster_behaviour *self, const Muster__CheckScenario *order,
                                     const muster_platform *platform, muster_answer *answer);
muster_status muster_behaviour_setup(muster_behaviour *self, const Muster__CreateWorld *order,
                                     const muster_platform *platform, const char *spool_folder,
                                     muster_answer *answer);
/* Takes a world that was made elsewhere. */
void muster_behaviour_adopt(muster_behaviour *self, muster_world *world);

/* Brings everyone up to date after a tick or a command. The AMS and the stream hear first, so that
 * a client who has been answered finds them in agreement. */
void muster_behaviour_settle(muster_behaviour *self, bool pausing);
/* Settles too. Returns how many could make the transition. */
uint32_t muster_behaviour_change_state(muster_behaviour *self, muster_id_range agents,
                                       muster_transition transition);
Muster__Progress muster_behaviour_progress(const muster_behaviour *self);
void muster_behaviour_tell_progress(const muster_behaviour *self, muster_answer *answer);

/* Takes a step now, which is then to be settled. */
void muster_behaviour_tick(muster_behaviour *self);
/* Takes a step if one is due, and serves the stream. */
void muster_behaviour_action(muster_behaviour *self);
/* Gives this reason to all who still wait for something, and releases the world. */
void muster_behaviour_take_down(muster_behaviour *self, muster_status status,
                                const muster_error *error);

#endif
