/* Caps the flow through exits and doors, and the number in places. An agent at such a gate claims
 * a permit, which holds for the next tick alone; only a passage uses up the allowance. */
#ifndef MUSTER_WORLD_GATES_H
#define MUSTER_WORLD_GATES_H

#include "kernels/tick.h"
#include "world/code/widths.h"

typedef struct {
    uint32_t id, turn;
    int32_t site;
} muster_claim;

/* The ticks of the first and the last passage. */
typedef struct {
    uint32_t first, last;
} muster_passages;

typedef struct {
    const muster_scenario *scenario;
    uint32_t *counts;          /* By site: who left by it, stays in it, or passed through it. */
    muster_width *widths;      /* By site. */
    double *flows;             /* By site: the cap in force, in persons a second, or 0. */
    double *allowances;        /* By site: how many may pass now, with fractions. */
    uint32_t *passers;         /* By site: 1 + the id of the last to pass in this tick, or 0. */
    muster_passages *passages; /* By site, where its count is not 0. */
    MUSTER_ARRAY(muster_claim) claims;
} muster_gates;

muster_gates muster_gates_create(const muster_scenario *scenario);
void muster_gates_release(muster_gates *gates);

/* Puts the caps of the scenario and its profile in force. */
muster_status muster_gates_set_up(muster_gates *gates, muster_terrain *terrain,
                                  muster_error *error);

/* Replaces a door's or an exit's own cap; 0 lifts it. The profile's still holds. Returns whether
 * the terrain has changed. */
bool muster_gates_cap(muster_gates *gates, muster_terrain *terrain, int site, double max_flow);

/* Takes a tick's reports in their order, in which an agent's passages precede its claims. */
void muster_gates_hear(muster_gates *gates, const muster_report *report, uint32_t tick);

/* Before each tick: answers the last one's claims. Returns whether someone waits only for time to
 * pass. */
bool muster_gates_grant(muster_gates *gates, muster_notice_list *notices);

/* Persons a second, from the first passage to the last; 0 if too few have passed to say. */
double muster_gates_flow(const muster_gates *gates, size_t site);

bool muster_gates_is_full(const muster_gates *gates, int32_t site);

#endif
