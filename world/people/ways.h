/* Has the routes built that groups need. */
#ifndef MUSTER_WORLD_PEOPLE_WAYS_H
#define MUSTER_WORLD_PEOPLE_WAYS_H

#include "world/people/recruit.h"

/* Builds the routes that the rows need, to their goals and to the group's stops. */
muster_status muster_prepare_ways(muster_navigation *navigation, const muster_group *group,
                                  const muster_rows *rows, muster_error *error);

/* For groups that are about to be recruited in turn. Builds the routes to the goals of the first
 * few together, so that threads share the work. What fails is left for the recruiting to find. */
void muster_foresee_ways(const muster_recruiter *recruiter, const muster_group *groups,
                         size_t count);

#endif
