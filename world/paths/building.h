/* Paths through all of a world's floors and stairs. Each has an atlas of its own. Points are in
 * the plan's coordinates. One thread at a time may use a building. */
#ifndef MUSTER_WORLD_BUILDING_H
#define MUSTER_WORLD_BUILDING_H

#include "world/paths/atlas.h"

typedef struct {
    muster_atlas *atlas;
    muster_point origin; /* Of its charts. */
} muster_storey;

typedef struct {
    muster_storey *storeys; /* By surface. */
    muster_stair *stairs;
    uint32_t floor_count, stair_count;
} muster_building;

/* Keeps nothing of the scenario. */
muster_building muster_building_create(const muster_scenario *scenario);
void muster_building_release(muster_building *building);

/* What all legs of an inquiry have in common. Nobody steps onto a stair that is closed. */
typedef struct {
    muster_chart_def chart;
    uint32_t from, to; /* Surfaces. */
} muster_passage;

/* As muster_chart_answer, and with the surface of each point. The navmesh chooses the stairs and
 * where to step on and off them; the inquiry's method finds each stretch between. Only a search
 * within one surface is kept for repair. */
muster_status muster_building_answer(muster_building *building, const muster_passage *passage,
                                     const muster_inquiry *inquiry, muster_findings *findings,
                                     muster_error *error);

#endif
