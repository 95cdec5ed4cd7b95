/* The platform's own work on one row, as every back end calls it. A tick runs in this order:
 *
 *   on `now`, if muster_tick_needs_briefing:  muster_change_row (if there are changes), each kind's
 *       setup (if muster_tick_needs_setup), muster_brief_row
 *   on `now`, if there is mail:  each kind's read
 *   on `now`, if muster_tick_needs_search:  the search of each kind that seeks
 *   on `now`, if there are portals:  muster_cast_ghosts
 *   sort `now` by place into `next`, leaving out the rows that are gone
 *   on `next`:  each kind's action, muster_move_freely, muster_settle_row, each kind's done
 *
 * Only `action` reads other rows, and those of `now`, so rows may go through the last line at
 * their own pace. Afterwards `next` becomes `now`.
 *
 * In a lean scene there is no sort: `next` is `now` itself, with the rows that are gone. */
#ifndef MUSTER_KERNELS_STAGES_H
#define MUSTER_KERNELS_STAGES_H

#include "kernels/body/pace.h"
#include "kernels/body/schedule.h"
#include "kernels/body/shy.h"
#include "kernels/stairs/ghosts.h"

static inline bool muster_tick_needs_setup(const muster_orders *orders)
{
    return orders->replan || orders->change_count > 0;
}

static inline bool muster_tick_needs_briefing(const muster_orders *orders)
{
    bool answers = false;
    for (uint32_t i = 0; i < orders->notice_count; i++)
        answers |= orders->notices[i].site < 0;
    return muster_tick_needs_setup(orders) || answers || orders->command_count > 0;
}

/* `before` is of the last tick. Otherwise nobody has an urge that can be acted on. */
static inline bool muster_tick_needs_search(const muster_orders *orders, const muster_tally *before)
{
    return before->urges || muster_tick_needs_briefing(orders) ||
           muster_round_has_mail(&orders->round);
}

MUSTER_FN void muster_change_row(const muster_tick *tick, uint32_t row)
{
    const muster_rows *rows = &tick->now;
    const muster_change *change = muster_find_change(&tick->orders, rows->id[row]);
    if (!change || rows->activity[row] == MUSTER_GONE)
        return;
    if (change->state == MUSTER_REMOVED)
        rows->activity[row] = MUSTER_GONE;
    else if (change->state == MUSTER_ACTIVE)
        muster_row_rouse(rows, row);
    else
        muster_row_halt(rows, row, change->state == MUSTER_WAITING ? MUSTER_ASLEEP : MUSTER_HALTED);
}

/* An agent that is not active gets its answer all the same, and finds it when it goes on. */
MUSTER_FN void muster_take_answer(const muster_tick *tick, uint32_t row)
{
    const muster_rows *rows = &tick->now;
    uint32_t inactivity = rows->activity[row] & MUSTER_INACTIVE;
    bool seeks = muster_row_seeks(&tick->scene, rows, row);
    if (rows->activity[row] != (MUSTER_ASKING | inactivity))
        return;
    const muster_notice *answer = muster_find_notice(&tick->orders, rows->id[row], -1);
    if (!answer)
        return;
    rows->activity[row] = answer->activity | inactivity;
    rows->aim_x[row] = answer->aim.x;
    rows->aim_y[row] = answer->aim.y;
    if (seeks)
        muster_quest_set_route(rows, row, answer->route_first, answer->route_size);
    else
        rows->best[row] = INFINITY;
}

/* Returns whether the agent now needs guidance. */
MUSTER_FN bool muster_take_command(const muster_tick *tick, uint32_t row)
{
    const muster_rows *rows = &tick->now;
    if (tick->scene.groups[rows->group[row]].guidance != MUSTER_STEERED)
        return false;
    const muster_command *command = muster_find_command(&tick->orders, rows->id[row]);
    if (!command)
        return false;
    rows->activity[row] = command->activity;
    rows->goal[row] = command->goal;
    rows->aim_x[row] = command->aim.x;
    rows->aim_y[row] = command->aim.y;
    rows->free_speed[row] = command->speed;
    muster_set_pace(&tick->scene, rows, row);
    rows->leash[row] = muster_min(command->leash, MUSTER_LONGEST_LEASH_M);
    rows->best[row] = INFINITY;
    return command->goal != MUSTER_GOAL_POINT;
}

/* Returns whether the agent now needs guidance. */
MUSTER_FN bool muster_take_next_goal(const muster_tick *tick, uint32_t row)
{
    const muster_rows *rows = &tick->now;
    uint32_t inactivity = rows->activity[row] & MUSTER_INACTIVE;
    if (rows->activity[row] != (MUSTER_RESTING | inactivity))
        return false;
    const muster_notice *notice = muster_find_notice(&tick->orders, rows->id[row], MUSTER_MOVE_ON);
    if (!notice)
        return false;
    rows->activity[row] = MUSTER_STANDING | inactivity;
    rows->goal[row] = notice->next_goal;
    rows->best[row] = INFINITY;
    return true;
}

/* Each turns when their leash has run out, so not all in one tick. */
MUSTER_FN void muster_take_exit(const muster_tick *tick, uint32_t row)
{
    const muster_rows *rows = &tick->now;
    const muster_notice *notice =
        muster_find_notice(&tick->orders, rows->id[row], MUSTER_TAKE_EXIT);
    if (!notice)
        return;
    rows->goal[row] = notice->next_goal;
    rows->best[row] = INFINITY;
}

MUSTER_FN void muster_brief_row(const muster_tick *tick, uint32_t row)
{
    const muster_rows *rows = &tick->now;
    if (rows->activity[row] == MUSTER_GONE)
        return;
    /* An answer that is still to come will reckon with the doors. */
    const uint32_t activity = rows->activity[row] & ~(uint32_t)MUSTER_INACTIVE;
    if (tick->orders.doors_moved && muster_row_seeks(&tick->scene, rows, row) &&
        muster_row_has_set_off(rows, row) && activity != MUSTER_ASKING &&
        activity != MUSTER_RESTING)
        muster_quest_urge(tick, rows, row, MUSTER_SEARCH_AFRESH);
    muster_take_answer(tick, row);
    muster_take_exit(tick, row);
    bool moves_on = muster_take_next_goal(tick, row);
    if (tick->orders.replan)
        rows->best[row] = INFINITY;
    if (!muster_row_is_active(rows, row))
        return;

    bool is_new = rows->activity[row] == MUSTER_NEW, commanded = muster_take_command(tick, row);
    if (is_new)
        rows->born[row] = tick->orders.number;
    if (tick->orders.replan)
        rows->leeway[row] = 0.0f;
    const muster_notice *pace = muster_find_notice(&tick->orders, rows->id[row], MUSTER_KEEP_PACE);
    if (pace)
        rows->free_speed[row] = pace->speed;
    if (tick->orders.replan || is_new || pace)
        muster_set_pace(&tick->scene, rows, row);
    /* Those in a queue have touched their goal already, and claim a permit after the move. */
    if (is_new || commanded || moves_on ||
        (tick->orders.replan && rows->activity[row] != MUSTER_QUEUING))
        muster_guide(tick, rows, row, tick->orders.number);
}

/* Whether muster_settle_row has anything to do. */
MUSTER_FN bool muster_row_is_unsettled(const muster_rows *rows, size_t row)
{
    bool hindered = !(rows->leeway[row] > 0.0f), due = rows->leash[row] <= 0.0f;
    return hindered | due;
}

MUSTER_FN void muster_settle_row(const muster_tick *tick, uint32_t row)
{
    if (!(tick->next.leeway[row] > 0.0f)) {
        muster_shy_away(tick, row);
        if (!muster_move_in_the_open(tick, row))
            muster_move_with_care(tick, row);
        muster_set_pace(&tick->scene, &tick->next, row);
    }
    if (tick->next.leash[row] <= 0.0f)
        muster_guide(tick, &tick->next, row, tick->orders.number + 1);
}

#endif
