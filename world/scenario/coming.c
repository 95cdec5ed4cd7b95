/* How a group's people come: over time, and in parties. */
#include <math.h>

#include "world/scenario/reader.h"

static muster_status read_entry(const muster_field *enter, muster_group *group, muster_error *error)
{
    static const char *const keys[] = {"from", "rate", NULL};
    muster_entry *entry = &group->entry;
    *entry = (muster_entry){NAN, INFINITY};
    MUSTER_TRY(muster_field_check_keys(enter, "'enter'", keys, error));
    MUSTER_TRY(
        muster_field_number(muster_field_find(enter, "from"), muster_times, &entry->from, error));
    MUSTER_TRY(
        muster_field_number(muster_field_find(enter, "rate"), muster_flows, &entry->rate, error));
    if (group->people)
        return muster_reject(
            error, enter->source,
            "people enter where there is room, not at 'positions'; give 'count' and 'area'");
    if (group->count / entry->rate > MUSTER_MAX_TIME_S)
        return muster_reject(error, enter->source,
                             "at this rate, %u people take over %.0f s to enter; raise it",
                             group->count, MUSTER_MAX_TIME_S);
    group->is_source = group->count > 0;
    return MUSTER_OK;
}

static muster_status check_goals_agree(const muster_group *group, muster_error *error)
{
    for (uint32_t row = 0; group->people && group->party && row < group->count; row++) {
        const muster_person *person = &group->people[row], *first = person - row % group->party;
        if (person->goal != first->goal)
            return muster_reject(error, ((muster_source){group->people_file, person->line}),
                                 "this person is in a party with the one on line %d, but has "
                                 "another goal; give them the same",
                                 first->line);
    }
    return MUSTER_OK;
}

muster_status muster_read_coming(const muster_field *field, muster_group *group,
                                 muster_error *error)
{
    uint64_t party = 1;
    MUSTER_TRY(muster_field_whole(muster_field_find(field, "party"), 1, MUSTER_LARGEST_PARTY,
                                  &party, error));
    group->party = party > 1 ? (uint32_t)party : 0;
    MUSTER_TRY(check_goals_agree(group, error));
    const muster_field *enter = muster_field_find(field, "enter");
    return enter ? read_entry(enter, group, error) : MUSTER_OK;
}
