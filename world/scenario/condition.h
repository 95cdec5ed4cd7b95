/* What a script waits for. docs/scripting.md gives the words. */
#ifndef MUSTER_SCENARIO_CONDITION_H
#define MUSTER_SCENARIO_CONDITION_H

#include "world/scenario/scenario.h"

enum { MUSTER_MAX_CONDITIONS = 64 };

typedef enum { MUSTER_COUNT_ARRIVED, MUSTER_COUNT_PASSED, MUSTER_COUNT_QUEUE } muster_headcount;

/* Holds while the headcount is within the bounds, ends included. */
typedef struct {
    muster_headcount headcount;
    int site; /* Where it is taken, or -1. */
    uint32_t least, most;
} muster_condition;

/* Empty when zeroed. */
typedef struct {
    uint32_t count;
    muster_condition items[MUSTER_MAX_CONDITIONS];
} muster_conditions;

/* Reads one condition, or a list of them. */
muster_status muster_conditions_read(const muster_scenario *scenario, muster_file text,
                                     muster_conditions *conditions, muster_error *error);

#endif
