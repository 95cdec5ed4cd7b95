/* A world agent's thread, and what that shares with the bus thread's side of it in agent.c. */
#ifndef MUSTER_DAEMON_WORLD_AGENT_LIFE_H
#define MUSTER_DAEMON_WORLD_AGENT_LIFE_H

#include <pthread.h>
#include <stdatomic.h>

#include "daemon/world_agent/agent.h"
#include "daemon/world_agent/durable/tenure.h"

struct muster_agent {
    muster_agent_def def; /* Owns the name. */
    bool transient;
    muster_origin creator;

    muster_mailbox *mailbox;
    muster_census *census;
    muster_subscribers *subscribers;
    muster_feeds *feeds;
    muster_guide *guide;
    muster_tenure *tenure; /* NULL unless the world outlasts the daemon. */
    muster_error notice;

    pthread_t thread;
    muster_letter *order; /* The thread's, once it has started. NULL for a stored world. */
    atomic_bool finished;

    pthread_mutex_t lock; /* Guards what follows. */
    bool set_up, has_progress;
    Muster__Progress progress;
};

/* The thread's function, which takes the agent. */
void *muster_agent_live(void *context);

#endif
