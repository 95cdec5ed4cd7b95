/* The events that a world has yet to meet. */
#include "world/dispatch.h"

enum { MOST_PENDING_EVENTS = 100000 };

muster_status muster_world_schedule(muster_world *world, const muster_event *event, uint64_t *tick,
                                    muster_error *error)
{
    *tick = isnan(event->at) ? world->tick : muster_world_tick_at(world, event->at);
    if (*tick < world->tick)
        return muster_fail(error, MUSTER_REFUSED,
                           "the event's time, %g s, has passed: the world is at %g s; leave out "
                           "'at' to apply it now",
                           event->at, world->tick * world->scenario->dt);
    if (world->events.count == MOST_PENDING_EVENTS)
        return muster_fail(error, MUSTER_REFUSED, "%d events are pending; let some pass first",
                           MOST_PENDING_EVENTS);

    muster_due_event due = {
        .tick = *tick, .type = event->type, .site = event->site, .max_flow = event->max_flow};
    if (event->type == MUSTER_SEND)
        MUSTER_TRY(muster_dispatch_check(world, event, &due, error));
    MUSTER_PUSH(world->events, due);
    size_t slot = world->events.count - 1;
    for (; slot > 0 && world->events.items[slot - 1].tick > due.tick; slot--)
        world->events.items[slot] = world->events.items[slot - 1];
    world->events.items[slot] = due;
    return MUSTER_OK;
}

static bool closes_or_opens(muster_due_event event)
{
    return event.type == MUSTER_CLOSE || event.type == MUSTER_OPEN;
}

void muster_world_closed_sites(const muster_world *world, bool *closed)
{
    for (uint32_t site = 0; site < world->terrain.site_count; site++)
        closed[site] = world->terrain.sites[site].closed;
    for (size_t i = 0; i < world->events.count && world->events.items[i].tick <= world->tick; i++)
        if (closes_or_opens(world->events.items[i]))
            closed[world->events.items[i].site] = world->events.items[i].type == MUSTER_CLOSE;
}

void muster_world_closed_doors(const muster_world *world, bool *closed)
{
    muster_world_closed_sites(world, closed);
    for (uint32_t site = 0; site < world->terrain.site_count; site++)
        closed[site] &= world->scenario->sites.items[site].type >= MUSTER_DOOR;
}

bool muster_world_has_pending(const muster_world *world, muster_event_type type)
{
    for (size_t i = 0; i < world->events.count; i++)
        if (world->events.items[i].type == type)
            return true;
    return false;
}

bool muster_world_expects_alarm(const muster_world *world)
{
    return world->alarm_tick == MUSTER_NEVER && muster_world_has_pending(world, MUSTER_ALARM);
}

muster_status muster_world_apply_events(muster_world *world, bool *any, muster_error *error)
{
    size_t due = 0;
    for (; due < world->events.count && world->events.items[due].tick <= world->tick; due++) {
        muster_due_event event = world->events.items[due];
        if (closes_or_opens(event)) {
            world->terrain.sites[event.site].closed = event.type == MUSTER_CLOSE;
            world->scene_is_stale = true;
            muster_helm_forget_ways(&world->helm);
            muster_hazards_forget_ways(&world->hazards);
        } else if (muster_switches_zone(event.type)) {
            world->zones.active[event.site] = event.type == MUSTER_ACTIVATE;
            if (world->scenario->zones.items[event.site].hazard)
                muster_hazards_forget_ways(&world->hazards);
            world->scene_is_stale = true;
        } else if (event.type == MUSTER_CAP) {
            world->scene_is_stale |=
                muster_gates_cap(&world->gates, &world->terrain, event.site, event.max_flow);
        } else if (event.type == MUSTER_ALARM && world->alarm_tick == MUSTER_NEVER) {
            world->alarm_tick = world->tick;
            muster_ledger_evacuate(&world->ledger);
        }
    }
    *any = due > 0;
    if (due == 0)
        return MUSTER_OK;
    MUSTER_TRY(muster_dispatch(world, world->events.items, due, error));
    world->events.count -= due;
    memmove(world->events.items, world->events.items + due,
            world->events.count * sizeof(muster_due_event));
    return MUSTER_OK;
}
