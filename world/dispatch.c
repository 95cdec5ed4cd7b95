#include "world/dispatch.h"

#include "base/suggest.h"
#include "kernels/body/quest.h"
#include "world/people/ways.h"

static muster_status find_group(const muster_world *world, const muster_event *event,
                                uint32_t *group, muster_error *error)
{
    muster_suggestion suggestion = {.typed = event->group};
    for (*group = 0; *group < world->rosters.count; ++*group) {
        const muster_roster *roster = &world->rosters.items[*group];
        if (roster->is_body)
            continue;
        if (strcmp(roster->name, event->group) == 0)
            return MUSTER_OK;
        muster_suggestion_offer(&suggestion, roster->name);
    }
    if (!suggestion.nearest)
        return muster_reject(error, event->source, "there is no group '%s' to send; add it first",
                             event->group);
    return muster_reject(error, event->source, "there is no group '%s'; did you mean '%s'?",
                         event->group, suggestion.nearest);
}

static bool has_alarm_by(const muster_world *world, uint64_t tick)
{
    bool found = world->ledger.evacuating;
    for (size_t i = 0; i < world->events.count && world->events.items[i].tick <= tick; i++)
        found |= world->events.items[i].type == MUSTER_ALARM;
    return found;
}

static muster_status check_sense(const muster_world *world, const muster_event *event,
                                 const muster_due_event *due, muster_error *error)
{
    const muster_kind *kind = world->scene.batches[world->groups.items[due->group].batch].kind;
    if (kind->roams)
        return muster_reject(error, event->source,
                             "kind '%s' roams, so group '%s' can have no goal; remove this event",
                             kind->name, event->group);
    if (kind->seeks != (event->site < 0))
        return muster_reject(error, event->source, "group '%s' is of kind '%s', which heads for %s",
                             event->group, kind->name,
                             kind->seeks ? "a point; write 'to: [x, y]'"
                                         : "an exit or a place; name one after 'to'");
    if (event->site >= 0 && world->terrain.sites[event->site].is_place &&
        has_alarm_by(world, due->tick))
        return muster_reject(error, event->source,
                             "after an alarm nobody goes to a place; send group '%s' to an exit",
                             event->group);
    return MUSTER_OK;
}

static void add_member(muster_rows *members, const muster_rows *rows, uint32_t row, int32_t goal)
{
    for (uint32_t column = 0; column < MUSTER_COMMON_COLUMNS; column++)
        muster_rows_column(members, column)[members->count] = muster_rows_column(rows, column)[row];
    members->goal[members->count++] = goal;
}

/* Copies of those of the group who are present or to come, by rising id, and bound for `goal`. */
static muster_status call_up(muster_world *world, uint32_t group, int32_t goal,
                             muster_rows *members, muster_error *error)
{
    const muster_rows *rows;
    const uint32_t *order;
    uint32_t count;
    MUSTER_TRY(muster_crowd_roll_call(world->crowd, &rows, &order, &count, error));
    *members = muster_rows_create(world->rosters.items[group].count, MUSTER_QUEST_COUNT);
    members->count = 0;
    for (const uint32_t *row = order; row < order + count; row++)
        if (rows->group[*row] == group)
            add_member(members, rows, *row, goal);
    const muster_source_group *source = muster_source_of(&world->sources, group);
    for (uint32_t row = 0; source && row < source->rows.count; row++)
        if (muster_world_is_to_come(world, source->rows.id[row]))
            add_member(members, &source->rows, row, goal);
    return MUSTER_OK;
}

/* Where the largest body fits, all do. */
static muster_vec2 common_point(const muster_rows *members)
{
    uint32_t largest = 0;
    for (uint32_t row = 1; row < members->count; row++)
        largest = members->radius[row] > members->radius[largest] ? row : largest;
    return muster_vec(MUSTER_OWN(members, float, muster_goal_x)[largest],
                      MUSTER_OWN(members, float, muster_goal_y)[largest]);
}

muster_status muster_dispatch_check(muster_world *world, const muster_event *event,
                                    muster_due_event *due, muster_error *error)
{
    MUSTER_TRY(find_group(world, event, &due->group, error));
    MUSTER_TRY(check_sense(world, event, due, error));
    due->site = event->site < 0 ? MUSTER_GOAL_POINT : event->site;
    muster_rows members;
    MUSTER_TRY(call_up(world, due->group, due->site, &members, error));

    const muster_recruiter recruiter = muster_world_recruiter(world);
    const muster_group order = {.source = event->source,
                                .name = (char *)event->group,
                                .count = members.count,
                                .goal_x = event->x,
                                .goal_y = event->y};
    muster_status status = muster_recruit_anew(&recruiter, &order, &members, error);
    if (status == MUSTER_OK)
        status = muster_prepare_ways(world->navigation, &order, &members, error);
    if (members.count > 0)
        due->point = common_point(&members);
    muster_rows_release(&members);
    return status;
}

/* A route that is on its way is taken first, and then dropped. */
static void send_to_point(const muster_rows *rows, uint32_t row, muster_vec2 point)
{
    MUSTER_OWN(rows, float, muster_goal_x)[row] = point.x;
    MUSTER_OWN(rows, float, muster_goal_y)[row] = point.y;
    if (!muster_row_has_set_off(rows, row))
        return;
    MUSTER_OWN(rows, uint32_t, muster_urge)[row] = MUSTER_SEARCH_AFRESH;
    const uint32_t inactivity = rows->activity[row] & MUSTER_INACTIVE;
    if (rows->activity[row] != (MUSTER_ASKING | inactivity))
        rows->activity[row] = MUSTER_WALKING | inactivity;
}

/* The tick of an event guides all who are active anew. */
static void send_to_site(const muster_rows *rows, uint32_t row, int32_t site)
{
    const uint32_t inactivity = rows->activity[row] & MUSTER_INACTIVE;
    rows->goal[row] = site;
    if (rows->activity[row] != (MUSTER_NEW | inactivity))
        rows->activity[row] = MUSTER_STANDING | inactivity;
    rows->aim_x[row] = rows->x[row];
    rows->aim_y[row] = rows->y[row];
}

typedef struct {
    muster_world *world;
    const muster_due_event **orders; /* By group: the last, or NULL. */
} round_of_orders;

static void redirect(void *context, const muster_rows *rows, uint32_t row)
{
    const round_of_orders *job = context;
    const muster_due_event *order = job->orders[rows->group[row]];
    if (!order)
        return;
    const uint32_t activity = rows->activity[row] & ~(uint32_t)MUSTER_INACTIVE;
    const bool has_arrived = !job->world->ledger.accounts.items[rows->id[row]].awaited;
    if (order->site >= 0 && rows->goal[row] == order->site &&
        (has_arrived || activity == MUSTER_AT_EXIT))
        return;
    muster_world_unsettle(job->world, rows->id[row]);
    if (order->site >= 0)
        send_to_site(rows, row, order->site);
    else
        send_to_point(rows, row, order->point);
}

muster_status muster_dispatch(muster_world *world, const muster_due_event *events, size_t count,
                              muster_error *error)
{
    round_of_orders job = {world, NULL};
    for (size_t i = 0; i < count; i++) {
        const muster_due_event *event = &events[i];
        if (event->type != MUSTER_SEND)
            continue;
        if (!job.orders)
            job.orders = MUSTER_NEW(const muster_due_event *, world->groups.count);
        job.orders[event->group] = event;
        world->groups.items[event->group].via_count = 0;
        muster_choice_overrule(&world->choice, event->group);
        muster_itinerary_cancel(&world->itinerary, world->rosters.items[event->group].first_id,
                                world->rosters.items[event->group].count);
        world->scene_is_stale |= event->site >= 0; /* The field to it may be new. */
    }
    if (!job.orders)
        return MUSTER_OK;
    muster_status status = muster_crowd_edit(world->crowd, redirect, &job, error);
    muster_sources_edit(world, redirect, &job);
    muster_ledger_balance(&world->ledger);
    free(job.orders);
    return status;
}
