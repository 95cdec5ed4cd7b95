/* Every agent's life-cycle state, on the host. Rows learn of a change with the next tick. */
#ifndef MUSTER_KERNELS_LIVES_H
#define MUSTER_KERNELS_LIVES_H

#include "base/life_cycle.h"
#include "kernels/tick.h"

/* Empty when zeroed. */
typedef struct {
    uint32_t count;
    uint8_t *states;  /* By id: a muster_life_state. An id that was never used is removed. */
    uint8_t *in_rows; /* The same, as the rows have it. */
    bool *reads_mail; /* By id. */
    bool *is_to_come; /* By id: it is initiated, and has no row yet. */
    uint32_t to_come;
    uint32_t low, end; /* Outside these ids, the rows are up to date. */
    MUSTER_ARRAY(muster_change) changes;
} muster_lives;

void muster_lives_release(muster_lives *lives);

/* Makes room for the ids below `count`. */
void muster_lives_extend(muster_lives *lives, uint32_t count);

/* For a state that the agent's row has already. */
void muster_lives_note(muster_lives *lives, uint32_t id, muster_life_state state);
void muster_lives_hear(muster_lives *lives, const muster_report *report);

void muster_lives_set_to_come(muster_lives *lives, uint32_t id, bool is_to_come);

/* Returns whether the state allowed it. One who is to come can only be destroyed. */
bool muster_lives_move(muster_lives *lives, uint32_t id, muster_transition transition);

/* Puts into the orders what the rows have yet to learn. It lasts until the next call. */
void muster_lives_hand_over(muster_lives *lives, muster_orders *orders);

/* Marks the rows of those who are removed as gone, ahead of the tick that would. */
void muster_lives_strike_off(const muster_lives *lives, const muster_rows *rows);

/* Initiated or suspended: mail does not wake it. */
bool muster_lives_is_halted(const muster_lives *lives, uint32_t id);

#endif
