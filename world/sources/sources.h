/* Groups whose people come in over time. They have their ids and traits from the start, and are
 * initiated agents with no row in the crowd until their turn comes and there is room for them. */
#ifndef MUSTER_WORLD_SOURCES_H
#define MUSTER_WORLD_SOURCES_H

#include "kernels/crowd.h"
#include "world/people/recruit.h"
#include "world/world.h"

typedef struct {
    uint32_t group;
    muster_rows rows; /* Of all its people, by rising id, each at the spot that they try first. */
    uint32_t next;    /* The row of the first who is still to come. */
    uint32_t party;   /* So many are due together. */
    uint64_t first_tick;
    double rate;
    bool is_open; /* Until then, the scene takes no account of its people. */
    float smallest_radius, largest_radius;

    muster_rows spares;    /* Further spots, in which all of them fit. */
    muster_vec2 low, high; /* Of all spots. */

    uint32_t late; /* How many came in over a second after their time. */
    uint64_t longest_delay;
} muster_source_group;

/* By rising id. Empty when zeroed. */
typedef struct {
    MUSTER_ARRAY(muster_source_group) all;
    MUSTER_ARRAY(uint32_t) newcomers; /* Of this tick. */
} muster_sources;

void muster_sources_release(muster_sources *sources);

/* Refuses a source that cannot be added to the world now. */
muster_status muster_sources_check(const muster_world *world, const muster_group *group,
                                   muster_error *error);

/* For the group that was enrolled last. Takes the rows, and leaves them empty. */
void muster_sources_enrol(muster_world *world, const muster_group *group,
                          muster_recruits *recruits);

/* NULL unless the group is a source. */
const muster_source_group *muster_source_of(const muster_sources *sources, uint32_t group);

/* Calls `edit` for each who is to come, by rising id. */
void muster_sources_edit(const muster_world *world, muster_row_editor *edit, void *context);

/* Before a tick: has the scene reckon with those whose first person is due. */
void muster_sources_open(muster_world *world);

/* And once it is staged: lets in those who are due and find room. Sets `busy` unless every source
 * is done or blocked. */
muster_status muster_sources_let_in(muster_world *world, bool *busy, muster_error *error);

/* After the tick. */
void muster_sources_announce(muster_world *world);

/* Writes one, if a source has held someone back. */
void muster_sources_caution(const muster_world *world, muster_error *caution);

/* The first tick at which that row may come in. */
uint64_t muster_source_due(const muster_source_group *source, uint32_t row, double dt);

#endif
