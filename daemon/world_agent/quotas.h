/* How much a world agent keeps. docs/bodies.md and docs/results.md list these for users. */
#ifndef MUSTER_DAEMON_WORLD_AGENT_QUOTAS_H
#define MUSTER_DAEMON_WORLD_AGENT_QUOTAS_H

enum {
    MUSTER_MAX_OUTSIDERS = 8192,
    MUSTER_MAX_BATCHED_NAME_BYTES = 1023, /* More than a world's, a group's and a platform's. */
    MUSTER_MAX_MAIL_TEXT_BYTES = 255,
    MUSTER_MAX_MAILBOX_FAILURES = 1 << 18, /* From the AMS, for batched agents. */

    MUSTER_MAX_LISTED_INPUT_BYTES = 2 << 20, /* About 10,000 events. */
    MUSTER_MAX_KEPT_TEXT_BYTES = 1 << 20,    /* Of all inputs together. */
};

#endif
