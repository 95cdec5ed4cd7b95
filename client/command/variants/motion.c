#include "client/command/variants/motion.h"

#include <math.h>

#include "base/error.h"
#include "base/memory.h"

motion motion_begin(uint32_t agents, const double *arrival_s, double fps)
{
    return (motion){.agents = agents,
                    .arrival_s = arrival_s,
                    .fps = fps,
                    .last = MUSTER_NEW(last_sight, agents)};
}

void motion_release(motion *sums)
{
    free(sums->last);
}

static double distance(muster_vector a, muster_vector b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/* The two floors' coordinates cannot be compared, so this step counts as long as the last. */
static void change_floor(motion *sums, last_sight *last, muster_vector position, size_t floor)
{
    sums->distance_m += distance(last->velocity, (muster_vector){0, 0}) / sums->fps;
    *last = (last_sight){position, last->velocity, floor, true, true};
}

static void follow(motion *sums, last_sight *last, muster_vector position, size_t floor)
{
    if (last->seen && last->floor != floor) {
        change_floor(sums, last, position, floor);
        return;
    }
    muster_vector from = last->seen ? last->position : position;
    muster_vector velocity = {(position.x - from.x) * sums->fps, (position.y - from.y) * sums->fps};
    double step_m = distance(position, from);
    double change = last->has_changed_floor ? 0 : distance(velocity, last->velocity);
    sums->distance_m += step_m;
    sums->speed_changes_m_s += change;
    sums->moves += step_m > 0 || change > 0;
    *last = (last_sight){position, velocity, floor, true, false};
}

muster_status motion_add(void *context, const floor_frame *frame, muster_error *error)
{
    motion *sums = context;
    const muster_crowd *crowd = frame->crowd;
    const double time_s = (double)frame->number / sums->fps - 1e-6;
    sums->frames += frame->floor == 0;
    sums->sightings += crowd->count;
    for (uint32_t i = 0; i < crowd->count; i++) {
        uint32_t id = crowd->id[i];
        if (id >= sums->agents)
            return muster_fail(error, MUSTER_FAILED, "the recording holds an unknown agent");
        if (time_s <= sums->arrival_s[id])
            follow(sums, &sums->last[id], (muster_vector){crowd->x[i], crowd->y[i]}, frame->floor);
    }
    return MUSTER_OK;
}
