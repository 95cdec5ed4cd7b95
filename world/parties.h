/* Keeps the members of each party together, by the pace of those who are ahead. Nobody stops for
 * another, so a party cannot lock a door or a crowd. */
#ifndef MUSTER_WORLD_PARTIES_H
#define MUSTER_WORLD_PARTIES_H

#include "kernels/tick.h"
#include "world/world.h"

/* A group that is split into parties. */
typedef struct {
    uint32_t first_id, count, size;
    float *speeds; /* Each one's own, from the first. */
} muster_party_group;

/* By rising id. Empty when zeroed. */
typedef MUSTER_ARRAY(muster_party_group) muster_parties;

void muster_parties_release(muster_parties *parties);

/* For a group with a `party`. Gives all in a party one pre-movement time. */
void muster_parties_enrol(muster_parties *parties, const muster_group *group,
                          const muster_rows *rows);

/* Before each tick: appends a notice for each whose pace is to change. */
muster_status muster_parties_keep_pace(muster_world *world, muster_notice_list *notices,
                                       muster_error *error);

#endif
