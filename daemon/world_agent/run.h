/* When a world ticks, and when it stops. docs/protocol.md gives the rules under "Runs". */
#ifndef MUSTER_DAEMON_RUN_H
#define MUSTER_DAEMON_RUN_H

#include "proto/wire.h"
#include "world/scenario/condition.h"
#include "world/world.h"

typedef enum {
    MUSTER_PAUSED,
    MUSTER_EVACUATING, /* Ends with the last arrival. */
    MUSTER_HOSTING,    /* Began with nobody under way, and outlasts those who are spawned. */
    MUSTER_STEPPING,   /* Ends at its last tick, whatever happens. */
} muster_run_mode;

/* Paused when zeroed. */
typedef struct {
    muster_run_mode mode;
    uint64_t first_tick, last_tick;
    double wall_s_per_tick; /* 0 for as fast as possible. */
    double due_s;           /* When the next tick is, on muster_clock_s. */
    muster_conditions when;
    uint32_t met;           /* Which of them has held, counting from 1; or 0. Outlasts the run. */
    bool ran_out_of_people; /* Why the last run ended. */
} muster_run;

/* On failure these change nothing. */
muster_status muster_run_begin(muster_run *run, const muster_world *world, const Muster__Run *order,
                               const muster_conditions *when, muster_error *error);
muster_status muster_run_begin_steps(muster_run *run, const muster_world *world, uint32_t count,
                                     muster_error *error);

/* Infinite while paused. */
double muster_run_due_s(const muster_run *run);
void muster_run_count_tick(muster_run *run);

/* Looks whether a condition holds now. Fails only if the back end does. */
muster_status muster_run_judge(muster_run *run, muster_world *world, muster_error *error);

/* Whether a run is on that should now end. */
bool muster_run_is_over(const muster_run *run, const muster_world *world);
void muster_run_end(muster_run *run, const muster_world *world);

Muster__Progress muster_run_progress(const muster_run *run, const muster_world *world);

#endif
