/* Those who are present at a round, and who belongs to whom. A rank is a place in the order of
 * their ids. */
#ifndef MUSTER_CHOICE_ROLL_H
#define MUSTER_CHOICE_ROLL_H

#include "world/choice/choice.h"

typedef struct {
    muster_choice *choice;
    const muster_rows *rows;
    const uint32_t *order; /* The row of each rank. */
    uint32_t count;
} muster_roll;

static inline muster_mind muster_roll_mind(const muster_roll *roll, uint32_t row)
{
    const uint32_t id = roll->rows->id[row];
    return id < roll->choice->minds.count ? roll->choice->minds.items[id] : (muster_mind){-1, 0};
}

static inline const muster_choosers *muster_roll_group(const muster_roll *roll, uint32_t row)
{
    return &roll->choice->groups.items[roll->rows->group[row]];
}

static inline const muster_mesh *muster_roll_mesh(const muster_roll *roll, uint32_t row)
{
    return &roll->choice->book->navigation->meshes[muster_body_size(roll->rows->radius[row])];
}

/* Their goal is not one that the scenario names. */
static inline bool muster_roll_is_free(const muster_roll *roll, uint32_t row)
{
    const int32_t goal = roll->rows->goal[row];
    return goal == -1 || goal == muster_roll_mind(roll, row).exit;
}

static inline bool muster_roll_may_turn(const muster_roll *roll, uint32_t row)
{
    return roll->rows->activity[row] == MUSTER_WALKING && muster_roll_is_free(roll, row);
}

/* The rank after those of the party that has `rank`. */
static inline uint32_t muster_roll_party_end(const muster_roll *roll, uint32_t rank)
{
    const muster_choosers *group = muster_roll_group(roll, roll->order[rank]);
    if (group->party == 1)
        return rank + 1;
    const uint32_t *ids = roll->rows->id, place = ids[roll->order[rank]] - group->first_id;
    const uint32_t after = place - place % group->party + group->party;
    const uint32_t end_id = group->first_id + (after < group->count ? after : group->count);
    while (rank < roll->count && ids[roll->order[rank]] < end_id)
        rank++;
    return rank;
}

#endif
