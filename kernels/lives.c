#include "kernels/lives.h"

void muster_lives_release(muster_lives *lives)
{
    free(lives->states);
    free(lives->in_rows);
    free(lives->reads_mail);
    free(lives->is_to_come);
    free(lives->changes.items);
}

void muster_lives_extend(muster_lives *lives, uint32_t count)
{
    lives->states = muster_resize(lives->states, count, sizeof *lives->states);
    lives->in_rows = muster_resize(lives->in_rows, count, sizeof *lives->in_rows);
    lives->reads_mail = muster_resize(lives->reads_mail, count, sizeof *lives->reads_mail);
    lives->is_to_come = muster_resize(lives->is_to_come, count, sizeof *lives->is_to_come);
    for (; lives->count < count; lives->count++) {
        muster_lives_note(lives, lives->count, MUSTER_REMOVED);
        lives->reads_mail[lives->count] = lives->is_to_come[lives->count] = false;
    }
}

void muster_lives_note(muster_lives *lives, uint32_t id, muster_life_state state)
{
    lives->states[id] = lives->in_rows[id] = (uint8_t)state;
}

void muster_lives_hear(muster_lives *lives, const muster_report *report)
{
    if (report->type == MUSTER_REPORT_WOKE)
        muster_lives_note(lives, report->id, MUSTER_ACTIVE);
    else if (report->type == MUSTER_REPORT_WAITS)
        muster_lives_note(lives, report->id, MUSTER_WAITING);
    else if (report->type == MUSTER_REPORT_FINISHED)
        muster_lives_note(lives, report->id, MUSTER_REMOVED);
}

void muster_lives_set_to_come(muster_lives *lives, uint32_t id, bool is_to_come)
{
    lives->to_come += (uint32_t)is_to_come - lives->is_to_come[id];
    lives->is_to_come[id] = is_to_come;
}

bool muster_lives_move(muster_lives *lives, uint32_t id, muster_transition transition)
{
    muster_life_state state = lives->states[id];
    if ((lives->is_to_come[id] && transition != MUSTER_DESTROY) ||
        !muster_life_move(&state, transition))
        return false;
    muster_lives_set_to_come(lives, id, false);
    lives->states[id] = (uint8_t)state;
    if (lives->end == 0 || id < lives->low)
        lives->low = id;
    if (id >= lives->end)
        lives->end = id + 1;
    return true;
}

void muster_lives_hand_over(muster_lives *lives, muster_orders *orders)
{
    lives->changes.count = 0;
    muster_change *last = NULL;
    for (uint32_t id = lives->low; id < lives->end; id++) {
        uint8_t state = lives->states[id];
        if (state == lives->in_rows[id])
            continue;
        lives->in_rows[id] = state;
        if (!last || last->first_id + last->count != id || last->state != state) {
            MUSTER_PUSH(lives->changes, (muster_change){id, 0, state});
            last = &lives->changes.items[lives->changes.count - 1];
        }
        last->count++;
    }
    lives->low = lives->end = 0;
    orders->changes = lives->changes.items;
    orders->change_count = (uint32_t)lives->changes.count;
}

void muster_lives_strike_off(const muster_lives *lives, const muster_rows *rows)
{
    for (uint32_t row = 0; lives->end > 0 && row < rows->count; row++)
        if (lives->states[rows->id[row]] == MUSTER_REMOVED)
            rows->activity[row] = MUSTER_GONE;
}

bool muster_lives_is_halted(const muster_lives *lives, uint32_t id)
{
    return lives->states[id] == MUSTER_INITIATED || lives->states[id] == MUSTER_SUSPENDED;
}
