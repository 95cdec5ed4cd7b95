/* The limits that an operator may set, under `limits:` in musterd's config file. They hold for the
 * whole process. docs/limits.md is their manual, and a test holds it to this table. */
#ifndef MUSTER_BASE_LIMIT_H
#define MUSTER_BASE_LIMIT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

typedef enum {
    MUSTER_LIMIT_MEMORY_MIB,
    MUSTER_LIMIT_MESSAGE_MIB,
    MUSTER_LIMIT_FILE_MIB,
    MUSTER_LIMIT_NESTING,
    MUSTER_LIMIT_VERTICES,
    MUSTER_LIMIT_AREA_M2,
    MUSTER_LIMIT_PEOPLE,
    MUSTER_LIMIT_AGENTS,
    MUSTER_LIMIT_WORLDS,
    MUSTER_LIMIT_MAILBOX_MESSAGES,
    MUSTER_LIMIT_MAILBOX_MIB,
    MUSTER_LIMIT_WORLD_MAILBOX_MESSAGES,
    MUSTER_LIMIT_SUBSCRIPTIONS,
    MUSTER_LIMIT_QUERY_TRIPS,
    MUSTER_LIMIT_QUERY_NODES,
    MUSTER_LIMIT_COUNT
} muster_limit_id;

enum { MUSTER_MOST_WORLDS = 1024 }; /* The highest that their limit can be. */

typedef struct {
    const char *key;
    uint64_t usual, least, most;
    const char *unit; /* What follows the number, as in "64 worlds". */
} muster_limit_spec;

extern const muster_limit_spec muster_limit_specs[MUSTER_LIMIT_COUNT];

/* Call before any thread starts. */
void muster_limit_set(muster_limit_id limit, uint64_t value);

uint64_t muster_limit(muster_limit_id limit);

/* While they are waived, each limit is at its `most` for the calling thread alone. That is for
 * restoring what was accepted under other limits. */
void muster_limits_waive(bool waived);

/* For a refusal: "the limit of 64 worlds (musterd's limits.worlds)". */
typedef struct {
    char text[112];
} muster_limit_name;

muster_limit_name muster_limit_named(muster_limit_id limit);

#endif
