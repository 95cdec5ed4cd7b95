/* The fixed bounds on what clients can make the daemon hold; base/limit.h has those that can be
 * set. docs/limits.md lists both for users. */
#ifndef MUSTER_DAEMON_QUOTAS_H
#define MUSTER_DAEMON_QUOTAS_H

enum {
    MUSTER_MAX_LISTENERS = 16,
    MUSTER_MAX_MTP_PEERS = 64,
    MUSTER_MAX_NAME_BYTES = 64,
    MUSTER_MAX_TOPICS = 256,

    MUSTER_MAX_FOREIGN_AGENTS = 10000,
    MUSTER_MAX_REGISTRY_BYTES = 512 << 20,
    MUSTER_MAX_AGENT_NAME_BYTES = 255, /* Also of a group's name, and of an ownership. */
    MUSTER_MAX_ADDRESSES = 16,
    MUSTER_MAX_LEASE_S = 86400,
    MUSTER_MAX_SNIFFERS = 64,
    MUSTER_MAX_SNIFFED_NAMES = 1024,

    MUSTER_MAX_MESSAGES = 65536, /* In one envelope. */
    MUSTER_MAX_RECEIVERS = 1024,
    MUSTER_MAX_LISTED = 16384,      /* In all the lists of one message. */
    MUSTER_MAX_ECHOED_BYTES = 1024, /* Of each parameter that an answer repeats. */

    /* Mail for client agents that is held or untaken, in full mailboxes. */
    MUSTER_MAX_OWED_MAILBOXES = 4,     /* For one connection's agents. */
    MUSTER_MAX_CUSTODY_MAILBOXES = 16, /* For all. */

    /* For each connection. */
    MUSTER_MAX_INTAKE_BYTES = 64 << 20, /* Of envelopes that wait for their turn. */
    MUSTER_MAX_BACKLOG_BYTES =
        64 << 20, /* Of mail that it has not read; as much again of answers. */
    MUSTER_MAX_SNIFFED_BYTES = 16 << 20, /* Of anything unread, for a sniffer to be sent more. */

    MUSTER_AGENTS_PER_PAGE = 1000,
    MUSTER_STUCK_PER_PAGE = 16384,
    MUSTER_ARRIVALS_PER_PAGE = 1 << 20,
    MUSTER_ARRIVALS_PER_BULLETIN = 16384,
    MUSTER_CHUNK_BYTES_PER_PAGE = 4 << 20,
};

#endif
