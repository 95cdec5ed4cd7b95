/* Judges a world of several floors by its positions in the plans' coordinates alone. */
#ifndef MUSTER_TESTS_LANDINGS_H
#define MUSTER_TESTS_LANDINGS_H

#include "tests/unit/world/building/building.h"

/* Two floors of 12 by 6 m, at levels 0 and 3. */
#define TWO_FLOORS                                                                \
    "floors:\n"                                                                   \
    "  ground: {plan: &plan 'POLYGON ((0 0, 12 0, 12 6, 0 6, 0 0))', level: 0}\n" \
    "  first: {plan: *plan, level: 3}\n"
#define STAIR(name, top, bottom, more)                                                  \
    "  " name ": {top: {floor: first, shape: 'LINESTRING (" top ")'}, bottom: {floor: " \
    "ground, shape: 'LINESTRING (" bottom ")'}" more "}\n"
#define EXIT_ON(floor, line) "exits: {out: {floor: " floor ", shape: 'LINESTRING (" line ")'}}\n"

/* The agent must be present. */
muster_plan_point find_in_building(uint32_t id);
const char *surface_of(uint32_t id);
uint32_t count_on(const char *surface);

enum { MOST_WATCHED_STAIRS = 8 };

typedef struct {
    double least_gap;      /* Between the centres of two on either side of a stair's end. */
    double longest_step;   /* Also over an end. */
    uint32_t most_changes; /* Of surface, by one person; being jostled to and fro is one. */
    uint32_t passages[MOST_WATCHED_STAIRS];    /* Visits that ended beyond the stair's middle. */
    uint32_t about_turns[MOST_WATCHED_STAIRS]; /* Visits that went to the far end, and back. */
} watch;

/* Steps until the world is complete, which it must become. Nobody may leave their surface but by
 * a stair's end, nor step onto a closed stair. Ids are below 1000. */
watch watch_to_the_end(void);

/* The same, calling `meddle` before each step. */
watch watch_and_meddle(void (*meddle)(void));

#endif
