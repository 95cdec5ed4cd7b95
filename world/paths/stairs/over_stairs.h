/* The rows of an inquiry that go over stairs. Points count from their surface's origin. */
#ifndef MUSTER_WORLD_OVER_STAIRS_H
#define MUSTER_WORLD_OVER_STAIRS_H

#include "world/paths/building.h"

/* As muster_chart_answer, within one surface. */
muster_status muster_storey_answer(const muster_storey *storey, muster_chart_def def,
                                   const muster_inquiry *inquiry, muster_findings *findings,
                                   muster_error *error);

/* `findings` holds what can be done without stairs. Replaces the rows that they improve. */
muster_status muster_take_stairs(const muster_building *building, const muster_passage *passage,
                                 const muster_inquiry *inquiry, muster_findings *findings,
                                 muster_error *error);

#endif
