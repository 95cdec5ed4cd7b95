/* A world's life: its creation and its tick. */
#include "base/clock.h"
#include "world/allowance.h"
#include "world/people/headcount.h"
#include "world/state.h"

static const double STALL_S = 60.0;

static muster_status schedule_written(muster_world *world, bool orders, muster_error *error)
{
    for (size_t i = 0; i < world->scenario->events.count; i++) {
        const muster_event *event = &world->scenario->events.items[i];
        uint64_t tick;
        if ((event->type == MUSTER_SEND) == orders)
            MUSTER_TRY(muster_world_schedule(world, event, &tick, error));
    }
    return MUSTER_OK;
}

muster_status muster_world_lay_out(muster_scenario *scenario, const muster_platform *platform,
                                   muster_world **created, muster_error *error)
{
    muster_world *world = *created = MUSTER_NEW(muster_world, 1);
    world->scenario = scenario;
    world->platform = platform;
    world->alarm_tick = MUSTER_NEVER;
    world->smallest_radius = MUSTER_MAX_RADIUS_M;
    world->gates = muster_gates_create(scenario);
    MUSTER_TRY(muster_terrain_create(scenario, &world->terrain, error));
    MUSTER_TRY(muster_terrain_afford_walls(&world->terrain, error));
    MUSTER_TRY(muster_zones_create(&world->terrain, &world->zones, error));
    MUSTER_TRY(muster_gates_set_up(&world->gates, &world->terrain, error));
    world->scene = muster_terrain_scene(&world->terrain);
    world->navigation = muster_navigation_create(&world->terrain, muster_platform_pool(platform));
    world->wayfinder = (muster_wayfinder){.platform = platform, .navigation = world->navigation};
    return muster_crowd_create(platform, muster_wayfinder_router(&world->wayfinder), &world->crowd,
                               error);
}

/* Groups must know of an alarm, and orders of the groups. */
static muster_status populate(muster_world *world, muster_error *error)
{
    const muster_scenario *scenario = world->scenario;
    MUSTER_TRY(schedule_written(world, false, error));
    MUSTER_TRY(
        muster_world_add_groups(world, scenario->groups.items, scenario->groups.count, error));
    return schedule_written(world, true, error);
}

muster_status muster_world_create(muster_scenario *scenario, const muster_platform *platform,
                                  muster_world **world, muster_error *error)
{
    double began = muster_clock_s();
    muster_world *self;
    muster_status status = muster_world_lay_out(scenario, platform, &self, error);
    if (status == MUSTER_OK)
        status = populate(self, error);
    if (status != MUSTER_OK) {
        muster_world_destroy(self);
        return status;
    }
    self->setup_wall_s = muster_clock_s() - began;
    *world = self;
    return MUSTER_OK;
}

void muster_world_destroy(muster_world *world)
{
    if (!world)
        return;
    muster_headcount_claim(&world->headcount, 0, (muster_source){0}, NULL);
    muster_crowd_destroy(world->crowd);
    muster_choice_release(&world->choice);
    muster_wayfinder_release(&world->wayfinder);
    free(world->scene.clearance.metres);
    muster_walls_release(&world->scene.walls);
    muster_index_release(&world->scene.stairways.index);
    muster_navigation_destroy(world->navigation);
    muster_navigation_destroy(world->all_open);
    muster_hazards_release(&world->hazards);
    muster_zones_release(&world->zones);
    muster_terrain_release(&world->terrain);
    muster_helm_release(&world->helm);
    muster_itinerary_release(&world->itinerary);
    muster_sources_release(&world->sources);
    muster_parties_release(&world->parties);
    muster_gates_release(&world->gates);
    muster_scenario_destroy(world->scenario);
    for (size_t i = 0; i < world->rosters.count; i++) {
        free(world->rosters.items[i].name);
        free(world->rosters.items[i].kind);
    }
    free(world->rosters.items);
    for (size_t i = 0; i < world->groups.count; i++)
        free(world->groups.items[i].via);
    free(world->groups.items);
    free(world->top_speeds.items);
    free(world->stair_shares.items);
    free(world->permits.items);
    free(world->events.items);
    muster_ledger_release(&world->ledger);
    free(world->stuck.items);
    free(world->news.items);
    free(world);
}

uint64_t muster_world_tick_at(const muster_world *world, double time_s)
{
    return muster_ticks_in(time_s, world->scenario->dt);
}

/* Returns whether the report is of an arrival. */
static bool note_arrival(muster_world *world, const muster_report *report)
{
    muster_arrival arrival = {world->tick * world->scenario->dt, report->site};
    if (report->type == MUSTER_REPORT_DEPARTED || report->type == MUSTER_REPORT_SET_OFF)
        muster_ledger_unsettle(&world->ledger, report->id);
    muster_itinerary_hear(&world->itinerary, report, world->scenario, world->tick);
    if (report->type == MUSTER_REPORT_SETTLED &&
        muster_itinerary_holds(&world->itinerary, report->id)) {
        muster_ledger_stop_over(&world->ledger, report->id, report->site);
        return true;
    }
    if (report->type == MUSTER_REPORT_SETTLED)
        return muster_ledger_settle(&world->ledger, report->id, arrival);
    return report->type == MUSTER_REPORT_FINISHED &&
           muster_ledger_finish(&world->ledger, report->id, arrival);
}

/* Returns whether anyone made progress. */
static bool hear_outcome(muster_world *world, const muster_outcome *outcome)
{
    const muster_tally *tally = &outcome->tally;
    bool progress = tally->gains || tally->warned;
    world->collisions += tally->collisions;
    if (tally->last_start > world->last_start)
        world->last_start = tally->last_start;
    /* Word of mouth begins an evacuation too. Were those whom it never reaches to count as arrived
     * in their places, the run would give an egress time with people still inside. */
    if (tally->warned)
        muster_ledger_evacuate(&world->ledger);

    for (uint32_t i = 0; i < tally->reports; i++) {
        const muster_report *report = &outcome->reports[i];
        muster_gates_hear(&world->gates, report, world->tick - 1);
        if (report->type == MUSTER_REPORT_ROUTE)
            muster_ledger_note_request(&world->ledger, report->id);
        muster_hazards_hear(&world->hazards, report);
        progress |= note_arrival(world, report);
        progress |= muster_world_hear_body(world, report);
        if (report->type == MUSTER_REPORT_WOKE || report->type == MUSTER_REPORT_WAITS ||
            report->type == MUSTER_REPORT_FINISHED)
            muster_world_announce(world, MUSTER_NEWS_STATE, report->id, -1);
    }
    return progress;
}

static muster_world_state state_of(const muster_world *world)
{
    const muster_ledger *ledger = &world->ledger;
    /* It may be an alarm. */
    if (world->has_fresh_mail && ledger->present[MUSTER_GUIDED] > 0)
        return MUSTER_WORLD_UNDER_WAY;
    if (ledger->awaited == 0 && muster_crowd_lives(world->crowd)->to_come == 0 &&
        (ledger->present[MUSTER_GUIDED] == 0 ||
         !(muster_world_expects_alarm(world) || muster_world_has_pending(world, MUSTER_SEND))))
        return MUSTER_WORLD_COMPLETE;
    uint32_t since =
        world->last_start > world->last_progress ? world->last_start : world->last_progress;
    bool idle = world->tick >= since + muster_world_tick_at(world, STALL_S);
    return idle && world->events.count == 0 ? MUSTER_WORLD_STALLED : MUSTER_WORLD_UNDER_WAY;
}

static muster_status choose_exits(muster_world *world, bool changed, muster_error *error)
{
    muster_navigation *ways = world->hazards.safe ? world->hazards.safe : world->navigation;
    const muster_situation now = {&world->scene,
                                  ways,
                                  world->gates.flows,
                                  world->crowd,
                                  muster_platform_pool(world->platform),
                                  world->tick,
                                  world->scenario->dt,
                                  muster_body_size(world->smallest_radius)};
    if (changed)
        muster_choice_reopen(&world->choice, now.tick, now.dt);
    MUSTER_TRY(muster_choice_consider(&world->choice, &now, &world->permits, error));
    MUSTER_TRY(muster_hazards_share_goals(&world->hazards, world->navigation, error));
    return world->navigation->has_new_fields ? muster_world_show_ways(world, error) : MUSTER_OK;
}

muster_status muster_world_step(muster_world *world, muster_error *error)
{
    if (world->tick == MUSTER_NEVER - 1)
        return muster_fail(error, MUSTER_FAILED, "the world has reached its last tick");
    double began = muster_clock_s();
    bool resumed = state_of(world) == MUSTER_WORLD_STALLED, changed;
    MUSTER_TRY(muster_world_apply_events(world, &changed, error));
    const bool doors_moved = muster_navigation_has_old_doors(world->navigation);
    muster_sources_open(world);
    if (world->scene_is_stale)
        MUSTER_TRY(muster_world_stage(world, error));
    if (world->navigation->has_new_fields) {
        muster_choice_forget_ways(&world->choice);
        MUSTER_TRY(muster_world_show_ways(world, error));
    }
    bool busy;
    MUSTER_TRY(muster_sources_let_in(world, &busy, error));
    world->permits.count = 0;
    busy |= muster_itinerary_move_on(&world->itinerary, muster_world_states(world), world->tick,
                                     &world->permits);
    for (size_t i = 0; i < world->permits.count; i++)
        muster_world_unsettle(world, world->permits.items[i].id);
    MUSTER_TRY(choose_exits(world, changed, error));
    bool progress =
        muster_gates_grant(&world->gates, &world->permits) || resumed || changed || busy;
    MUSTER_TRY(muster_parties_keep_pace(world, &world->permits, error));

    muster_orders orders = {
        .seed = world->scenario->seed,
        .number = world->tick,
        .dt = (float)world->scenario->dt,
        .awaits_alarm = world->scenario->await_alarm,
        .alarm_tick = world->alarm_tick,
        .replan = changed,
        .doors_moved = doors_moved,
        .notices = world->permits.items,
        .notice_count = (uint32_t)world->permits.count,
    };
    muster_helm_hand_over(&world->helm, muster_world_states(world), &orders);
    muster_outcome outcome;
    MUSTER_TRY(muster_crowd_step(world->crowd, orders, &outcome, error));

    world->tick++;
    world->has_fresh_mail = false;
    world->news.count = 0;
    muster_sources_announce(world);
    /* An agent's last words come before the news that it has left. */
    muster_world_announce_outgoing(world);
    if (hear_outcome(world, &outcome) || progress)
        world->last_progress = world->tick;
    world->step_wall_s += muster_clock_s() - began;
    return MUSTER_OK;
}

double muster_world_flow(const muster_world *world, size_t site)
{
    return muster_gates_flow(&world->gates, site);
}

muster_progress muster_world_progress(const muster_world *world)
{
    const double dt = world->scenario->dt;
    muster_world_state state = state_of(world);
    const muster_ledger *ledger = &world->ledger;
    bool has_egress =
        state == MUSTER_WORLD_COMPLETE && (ledger->arrived > 0 || ledger->arrivals.count == 0);
    return (muster_progress){
        .state = state,
        .steps = world->tick,
        .time_s = world->tick * dt,
        .egress_time_s = has_egress ? ledger->last_arrival_s : NAN,
        .alarm_s = world->alarm_tick == MUSTER_NEVER ? NAN : world->alarm_tick * dt,
        .agents = (uint32_t)ledger->arrivals.count,
        .arrived = ledger->arrived,
        .removed = ledger->removed,
        .roaming = ledger->roaming,
        .present = muster_crowd_count(world->crowd),
        .to_come = muster_crowd_lives(world->crowd)->to_come,
        .routed = ledger->routed,
        .collisions = world->collisions,
        .site_counts = world->gates.counts,
        .backend = muster_platform_backend(world->platform),
        .setup_wall_s = world->setup_wall_s,
        .step_wall_s = world->step_wall_s,
    };
}
