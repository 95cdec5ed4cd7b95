/* How much the path service keeps for one world. docs/limits.md lists these for users. */
#ifndef MUSTER_DAEMON_PATHS_QUOTAS_H
#define MUSTER_DAEMON_PATHS_QUOTAS_H

enum {
    MUSTER_MAX_WAITING_QUERIES = 1024,
    MUSTER_MAX_WAITING_DOOR_CHANGES = 16, /* Beyond that, subscribers miss the oldest. */
    MUSTER_MAX_KEPT_SEARCHES = 16,        /* For repair. Other subscriptions search anew. */
    MUSTER_MAX_DRAWN_ITEMS = 500000,
};

#endif
