#include "base/limit.h"

#include <inttypes.h>
#include <stdio.h>

/* A later release may widen a range, but never narrow it: configs and stored worlds rely on it. */
const muster_limit_spec muster_limit_specs[MUSTER_LIMIT_COUNT] = {
    /* musterd starts by lowering this one to suit its machine. */
    [MUSTER_LIMIT_MEMORY_MIB] = {"memory_mib", 1 << 30, 64, 1 << 30, "MiB of memory"},
    [MUSTER_LIMIT_MESSAGE_MIB] = {"message_mib", 128, 1, 1024, "MiB in a message"},
    [MUSTER_LIMIT_FILE_MIB] = {"file_mib", 100, 1, 1000, "MiB in a file"},
    [MUSTER_LIMIT_NESTING] = {"nesting", 32, 8, 128, "levels"},
    [MUSTER_LIMIT_VERTICES] = {"vertices", 4000000, 4, 40000000, "vertices in a scenario"},
    [MUSTER_LIMIT_AREA_M2] = {"area_m2", 256000000, 1, 256000000, "square metres"},
    [MUSTER_LIMIT_PEOPLE] = {"people", 20000000, 1, 1000000000, "people in all worlds"},
    [MUSTER_LIMIT_AGENTS] = {"agents", 1000000, 1, 100000000, "registered agents"},
    [MUSTER_LIMIT_WORLDS] = {"worlds", 64, 1, MUSTER_MOST_WORLDS, "worlds"},
    [MUSTER_LIMIT_MAILBOX_MESSAGES] = {"mailbox_messages", 10000, 1, 10000000, "messages"},
    [MUSTER_LIMIT_MAILBOX_MIB] = {"mailbox_mib", 64, 1, 2048, "MiB"},
    [MUSTER_LIMIT_WORLD_MAILBOX_MESSAGES] = {"world_mailbox_messages", 1024, 16, 1000000,
                                             "messages"},
    [MUSTER_LIMIT_SUBSCRIPTIONS] = {"subscriptions", 256, 1, 65536, "subscriptions"},
    [MUSTER_LIMIT_QUERY_TRIPS] = {"query_trips", 2000000, 1, 16000000, "trips in a query"},
    [MUSTER_LIMIT_QUERY_NODES] = {"query_nodes", 100000000000, 1, 1000000000000000,
                                  "nodes searched for a query"},
};

static uint64_t chosen[MUSTER_LIMIT_COUNT]; /* 0 for the usual value. */
static _Thread_local bool are_waived;

void muster_limit_set(muster_limit_id limit, uint64_t value)
{
    chosen[limit] = value;
}

uint64_t muster_limit(muster_limit_id limit)
{
    if (are_waived)
        return muster_limit_specs[limit].most;
    return chosen[limit] ? chosen[limit] : muster_limit_specs[limit].usual;
}

void muster_limits_waive(bool waived)
{
    are_waived = waived;
}

muster_limit_name muster_limit_named(muster_limit_id limit)
{
    muster_limit_name name;
    snprintf(name.text, sizeof name.text, "the limit of %" PRIu64 " %s (musterd's limits.%s)",
             muster_limit(limit), muster_limit_specs[limit].unit, muster_limit_specs[limit].key);
    return name;
}
