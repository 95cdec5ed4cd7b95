#include "daemon/world_agent/run.h"

#include <math.h>

#include "base/clock.h"
#include "world/queues.h"

/* A paced run that falls further behind than this forgets the rest, and does not race after it. */
#define LONGEST_CATCH_UP_S 0.25

static muster_status find_last_tick(const muster_world *world, const Muster__Run *order,
                                    uint64_t *tick, muster_error *error)
{
    *tick = UINT64_MAX;
    if (order->limit_case != MUSTER__RUN__LIMIT_UNTIL_S)
        return MUSTER_OK;
    if (!(order->until_s >= 0 && order->until_s <= MUSTER_MAX_TIME_S))
        return muster_fail(error, MUSTER_INVALID, "'until' must be from 0 to %.0f seconds, not %g",
                           MUSTER_MAX_TIME_S, order->until_s);

    muster_progress now = muster_world_progress(world);
    *tick = muster_world_tick_at(world, order->until_s);
    if (*tick < now.steps)
        return muster_fail(error, MUSTER_REFUSED,
                           "cannot run until %g s, since the world is at %g s; "
                           "'until' counts from time 0",
                           order->until_s, now.time_s);
    return MUSTER_OK;
}

muster_status muster_run_begin(muster_run *run, const muster_world *world, const Muster__Run *order,
                               const muster_conditions *when, muster_error *error)
{
    uint64_t last_tick;
    MUSTER_TRY(find_last_tick(world, order, &last_tick, error));
    if (!(order->speed >= 0 && isfinite(order->speed)))
        return muster_fail(error, MUSTER_INVALID,
                           "the speed must be a positive factor, such as 1 for real time, not %g",
                           order->speed);
    if (run->mode == MUSTER_STEPPING)
        return muster_fail(error, MUSTER_REFUSED, "the world is taking steps; wait, or pause it");

    muster_progress now = muster_world_progress(world);
    bool paced = order->speed > 0;
    bool idle = now.state == MUSTER_WORLD_COMPLETE || run->mode == MUSTER_HOSTING;
    bool bounded = paced || last_tick != UINT64_MAX;
    if (!bounded && now.state == MUSTER_WORLD_COMPLETE && isnan(now.egress_time_s) &&
        now.roaming > 0 && now.present > 0)
        return muster_fail(error, MUSTER_INVALID,
                           "nobody in this world is bound anywhere, so the run would have no end; "
                           "give --until");
    double wall_s_per_tick = paced ? muster_world_scenario(world)->dt / order->speed : 0;
    *run = (muster_run){
        .mode = idle && bounded ? MUSTER_HOSTING : MUSTER_EVACUATING,
        .first_tick = now.steps,
        .last_tick = last_tick,
        .wall_s_per_tick = wall_s_per_tick,
        .due_s = muster_clock_s() + wall_s_per_tick,
        .when = *when,
    };
    return MUSTER_OK;
}

muster_status muster_run_begin_steps(muster_run *run, const muster_world *world, uint32_t count,
                                     muster_error *error)
{
    if (run->mode != MUSTER_PAUSED)
        return muster_fail(error, MUSTER_REFUSED, "the world is running; pause it before stepping");
    uint64_t now = muster_world_progress(world).steps;
    *run = (muster_run){
        .mode = MUSTER_STEPPING,
        .first_tick = now,
        .last_tick = now + (count > 0 ? count : 1),
    };
    return MUSTER_OK;
}

double muster_run_due_s(const muster_run *run)
{
    return run->mode == MUSTER_PAUSED ? INFINITY : run->due_s;
}

void muster_run_count_tick(muster_run *run)
{
    if (run->wall_s_per_tick > 0)
        run->due_s = fmax(run->due_s + run->wall_s_per_tick, muster_clock_s() - LONGEST_CATCH_UP_S);
}

static bool holds(const muster_condition *condition, const muster_progress *now,
                  const uint32_t *queues)
{
    const uint32_t *by_site =
        condition->headcount == MUSTER_COUNT_QUEUE ? queues : now->site_counts;
    const uint32_t people =
        condition->headcount == MUSTER_COUNT_ARRIVED ? now->arrived : by_site[condition->site];
    return people >= condition->least && people <= condition->most;
}

/* Counts only as far as the conditions care. Sets `queues`, to be freed, if any is about one. */
static muster_status count_queues(const muster_conditions *when, muster_world *world,
                                  uint32_t **queues, muster_error *error)
{
    const size_t sites = muster_world_scenario(world)->sites.count;
    uint32_t *enough = NULL;
    for (size_t i = 0; i < when->count; i++) {
        const muster_condition *one = &when->items[i];
        if (one->headcount != MUSTER_COUNT_QUEUE)
            continue;
        if (!enough)
            enough = MUSTER_NEW(uint32_t, sites);
        const uint32_t decisive = one->most < UINT32_MAX ? one->most + 1 : one->least;
        if (decisive > enough[one->site])
            enough[one->site] = decisive;
    }
    if (!enough)
        return MUSTER_OK;
    *queues = MUSTER_NEW(uint32_t, sites);
    const muster_status status = muster_world_queues(world, enough, *queues, error);
    free(enough);
    return status;
}

muster_status muster_run_judge(muster_run *run, muster_world *world, muster_error *error)
{
    uint32_t *queues = NULL;
    const muster_status status = count_queues(&run->when, world, &queues, error);
    const muster_progress now = muster_world_progress(world);
    for (uint32_t i = 0; status == MUSTER_OK && i < run->when.count && !run->met; i++)
        if (holds(&run->when.items[i], &now, queues))
            run->met = i + 1;
    free(queues);
    return status;
}

bool muster_run_is_over(const muster_run *run, const muster_world *world)
{
    if (run->mode == MUSTER_PAUSED)
        return false;
    muster_progress now = muster_world_progress(world);
    if (run->met || now.steps >= run->last_tick)
        return true;
    if (now.state == MUSTER_WORLD_STALLED) /* The stall that a run began in does not end it. */
        return run->mode != MUSTER_STEPPING && now.steps > run->first_tick;
    return now.state == MUSTER_WORLD_COMPLETE && run->mode == MUSTER_EVACUATING;
}

void muster_run_end(muster_run *run, const muster_world *world)
{
    bool complete = muster_world_progress(world).state == MUSTER_WORLD_COMPLETE;
    *run = (muster_run){.met = run->met,
                        .ran_out_of_people = complete && run->mode == MUSTER_EVACUATING};
}

static Muster__Progress__Status status_of(const muster_run *run, const muster_progress *now)
{
    if (run->mode != MUSTER_PAUSED)
        return MUSTER__PROGRESS__STATUS__RUNNING;
    if (now->state == MUSTER_WORLD_STALLED)
        return MUSTER__PROGRESS__STATUS__STALLED;
    if (!isnan(now->egress_time_s) && (now->agents > 0 || run->ran_out_of_people))
        return MUSTER__PROGRESS__STATUS__COMPLETE;
    return MUSTER__PROGRESS__STATUS__STOPPED;
}

Muster__Progress muster_run_progress(const muster_run *run, const muster_world *world)
{
    muster_progress now = muster_world_progress(world);
    Muster__Progress progress = MUSTER__PROGRESS__INIT;
    progress.status = status_of(run, &now);
    progress.steps = now.steps;
    progress.time_s = now.time_s;
    progress.agents = now.agents;
    progress.arrived = now.arrived;
    progress.removed = now.removed;
    progress.roaming = now.roaming;
    progress.met = run->met;
    return progress;
}
