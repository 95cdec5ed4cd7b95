#include "world/people/ways.h"

#include "world/people/casting.h"

muster_status muster_prepare_ways(muster_navigation *navigation, const muster_group *group,
                                  const muster_rows *rows, muster_error *error)
{
    for (uint32_t row = 0; row < rows->count; row++) {
        const uint32_t size = muster_body_size(rows->radius[row]);
        MUSTER_TRY(
            muster_navigation_afford(navigation, size, rows->goal[row], group->source, error));
        for (size_t i = 0; i < group->via.count && group->via.items[i].place >= 0; i++)
            MUSTER_TRY(muster_navigation_afford(navigation, size, group->via.items[i].place,
                                                group->source, error));
    }
    return MUSTER_OK;
}

/* Whether all of the group will follow one field, which is known before they are drawn. */
static bool has_one_way(const muster_recruiter *recruiter, const muster_group *group)
{
    if (group->count == 0 || group->people || group->radius.law != MUSTER_CONSTANT)
        return false;
    muster_recruits trial;
    return muster_cast(recruiter->kinds, group, &recruiter->navigation->terrain->scenario->tuning,
                       &trial.kind, trial.params, &(muster_error){0}) == MUSTER_OK &&
           !trial.kind->seeks;
}

void muster_foresee_ways(const muster_recruiter *recruiter, const muster_group *groups,
                         size_t count)
{
    int32_t goals[MUSTER_FIELDS_AT_ONCE];
    uint32_t found = 0;
    for (; found < count && found < MUSTER_FIELDS_AT_ONCE; found++) {
        if (!has_one_way(recruiter, &groups[found]) || groups[found].radius.a != groups->radius.a)
            break;
        goals[found] = groups[found].goal;
    }
    if (found > 1)
        muster_navigation_foresee(recruiter->navigation, muster_body_size((float)groups->radius.a),
                                  goals, found);
}
