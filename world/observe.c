/* Reading a world without changing its course. */
#include "kernels/kind/descriptor.h"
#include "kernels/lineup.h"
#include "world/state.h"

const muster_scenario *muster_world_scenario(const muster_world *world)
{
    return world->scenario;
}

const muster_sheet *muster_world_sheet(const muster_world *world)
{
    return &world->terrain.sheet;
}

const muster_roster *muster_world_rosters(const muster_world *world, size_t *count)
{
    *count = world->rosters.count;
    return world->rosters.items;
}

void muster_world_kind_cautions(const muster_world *world, muster_error *cautions)
{
    const double longest_sound_step_s = 0.1;
    for (uint32_t batch = 0; batch < world->scene.batch_count; batch++) {
        const muster_kind *kind = world->scene.batches[batch].kind;
        if (kind->caution)
            muster_error_write(cautions++, (muster_source){0}, "kind '%s' %s", kind->name,
                               kind->caution);
    }
    /* Solitary kinds form no queues. */
    if (world->scenario->dt > longest_sound_step_s && !muster_scene_is_lean(&world->scene))
        muster_error_write(cautions, (muster_source){0},
                           "with steps of %g s, queues move too slowly. For times that you can "
                           "rely on, set dt to %g or less.",
                           world->scenario->dt, longest_sound_step_s);
}

muster_cap muster_world_cap(const muster_world *world, size_t site)
{
    return (muster_cap){world->gates.flows[site], world->gates.widths[site].metres};
}

bool muster_world_zone_is_active(const muster_world *world, size_t zone)
{
    return world->zones.active[zone];
}

void muster_world_people_cautions(const muster_world *world, muster_error *cautions)
{
    muster_hazards_caution(&world->hazards, cautions);
    cautions += MUSTER_HAZARD_CAUTIONS;
    if (world->scenario->by_code)
        muster_widths_caution(&world->terrain, world->gates.widths, cautions);
    muster_sources_caution(world, &cautions[MUSTER_WIDTH_CAUTIONS]);
}

uint32_t muster_world_people_to_come(const muster_world *world)
{
    uint32_t people = muster_crowd_lives(world->crowd)->to_come;
    for (size_t i = 0; i < world->sources.all.count; i++) {
        const muster_source_group *source = &world->sources.all.items[i];
        const bool roams = world->groups.items[source->group].guidance == MUSTER_UNGUIDED;
        for (uint32_t row = source->next; roams && row < source->rows.count; row++)
            people -= muster_world_is_to_come(world, source->rows.id[row]);
    }
    return people;
}

const muster_arrival *muster_world_arrivals(const muster_world *world)
{
    return world->ledger.arrivals.items;
}

static muster_positions positions_of(const muster_world *world, const muster_lineup *all)
{
    const muster_point origin = world->terrain.origin;
    return (muster_positions){origin.x, origin.y, all->count, all->id, all->x, all->y};
}

muster_status muster_world_positions(muster_world *world, muster_positions *positions,
                                     muster_error *error)
{
    const muster_lineup *all;
    MUSTER_TRY(muster_crowd_line_up(world->crowd, &all, error));
    *positions = positions_of(world, all);
    return MUSTER_OK;
}

bool muster_world_begin_frame(muster_world *world)
{
    return muster_crowd_begin_frame(world->crowd);
}

muster_status muster_world_collect_frame(muster_world *world, muster_positions *positions,
                                         muster_error *error)
{
    const muster_lineup *all;
    MUSTER_TRY(muster_crowd_collect_frame(world->crowd, &all, error));
    *positions = positions_of(world, all);
    return MUSTER_OK;
}

static const char *reason_for(const muster_world *world, const muster_rows *rows, uint32_t row)
{
    muster_life_state state = muster_world_states(world)[rows->id[row]];
    if (muster_world_is_to_come(world, rows->id[row]))
        return "no room to come in";
    if (state != MUSTER_ACTIVE)
        return state == MUSTER_WAITING ? "waiting for mail" : muster_life_state_word(state);
    if (muster_itinerary_holds(&world->itinerary, rows->id[row]))
        return "waiting for the group";
    if (rows->activity[row] == MUSTER_STANDING || rows->activity[row] == MUSTER_RESTING)
        return "waiting for an alarm";
    if (rows->activity[row] == MUSTER_CUT_OFF || rows->activity[row] == MUSTER_NO_ROUTE)
        return "no open way to the goal";
    if (rows->activity[row] == MUSTER_GAVE_UP)
        return "gave up";
    if (muster_gates_is_full(&world->gates, rows->goal[row]))
        return "the place is full";
    return "blocked";
}

static void note_if_stuck(void *context, const muster_rows *rows, uint32_t row)
{
    muster_world *world = context;
    muster_plan_point at =
        muster_sheet_to_plan(&world->terrain.sheet, muster_rows_position(rows, row));
    if (world->ledger.accounts.items[rows->id[row]].awaited)
        MUSTER_PUSH(world->stuck, (muster_stuck){rows->id[row], at.x, at.y,
                                                 reason_for(world, rows, row), at.surface});
}

static int by_id(const void *a, const void *b)
{
    const muster_stuck *first = a, *second = b;
    return (first->id > second->id) - (first->id < second->id);
}

muster_status muster_world_stuck(muster_world *world, const muster_stuck **stuck, size_t *count,
                                 muster_error *error)
{
    world->stuck.count = 0;
    if (muster_world_progress(world).state == MUSTER_WORLD_STALLED) {
        const muster_rows *rows;
        MUSTER_TRY(muster_crowd_rows(world->crowd, &rows, error));
        for (uint32_t row = 0; row < rows->count; row++)
            if (rows->activity[row] != MUSTER_GONE)
                note_if_stuck(world, rows, row);
        muster_sources_edit(world, note_if_stuck, world);
    }
    if (world->stuck.count > 1)
        qsort(world->stuck.items, world->stuck.count, sizeof(muster_stuck), by_id);
    *stuck = world->stuck.items;
    *count = world->stuck.count;
    return MUSTER_OK;
}

muster_status muster_world_hash(muster_world *world, uint64_t *hash, muster_error *error)
{
    MUSTER_TRY(muster_crowd_hash(world->crowd, hash, error));
    *hash = muster_helm_hash(&world->helm, *hash);
    for (size_t id = 0; id < world->ledger.arrivals.count; id++) {
        muster_arrival arrival = world->ledger.arrivals.items[id];
        uint64_t tick =
            isnan(arrival.time_s) ? UINT64_MAX : muster_world_tick_at(world, arrival.time_s);
        *hash = muster_hash_mix(muster_hash_mix(*hash, tick), (uint64_t)arrival.site);
    }
    return MUSTER_OK;
}
