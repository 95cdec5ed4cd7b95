/* How much clients can make the DF hold. docs/directory.md lists these for users. */
#ifndef MUSTER_DAEMON_DF_QUOTAS_H
#define MUSTER_DAEMON_DF_QUOTAS_H

enum {
    /* Of one entry or template. */
    MUSTER_DF_MAX_ENTRY_BYTES = 16 << 10,
    MUSTER_DF_MAX_ENTRY_PARTS = 256,

    /* An entry weighs its packed size, and this much for each part. */
    MUSTER_DF_PART_WEIGHT = 128,
    MUSTER_DF_MAX_WEIGHT = 512 << 20,
    MUSTER_DF_MAX_ENTRIES = 250000,

    /* Of changes that wait for the disk. Each weighs this much, and twice its entry's size. */
    MUSTER_DF_CHANGE_WEIGHT = 1024,
    MUSTER_DF_MAX_WAITING_WEIGHT = 128 << 20,
    MUSTER_DF_PROVISIONAL_S = 60, /* How long a client's entry stands after a restart. */

    MUSTER_DF_ENTRIES_PER_PAGE = 1000,
    MUSTER_DF_WEIGHT_PER_ANSWER = 16 << 20,

    MUSTER_DF_FULL_SUBSCRIBERS = 4, /* All together may hold the subscriptions of so many. */
};

#define MUSTER_DF_LONGEST_LEASE_S (100 * 365.25 * 86400)

#endif
