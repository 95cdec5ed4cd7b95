#include "daemon/world_agent/sights.h"

#include <inttypes.h>

#include "daemon/world_agent/report.h"
#include "proto/lens.h"
#include "world/spectator.h"

enum { MOST_ARROWS = 1 << 14, VALUES_PER_ARROW = 5, VALUES_PER_POINT = 3 };

static void list_switched(const muster_world *world, Muster__Snapshot *snapshot,
                          muster_answer *answer)
{
    const muster_scenario *scenario = muster_world_scenario(world);
    bool *closed = muster_answer_alloc(answer, scenario->sites.count, sizeof *closed);
    muster_world_closed_sites(world, closed);
    snapshot->closed = muster_answer_alloc(answer, scenario->sites.count, sizeof(uint32_t));
    for (uint32_t site = 0; site < scenario->sites.count; site++)
        if (closed[site])
            snapshot->closed[snapshot->n_closed++] = site;
    snapshot->active = muster_answer_alloc(answer, scenario->zones.count, sizeof(uint32_t));
    for (uint32_t zone = 0; zone < scenario->zones.count; zone++)
        if (muster_world_zone_is_active(world, zone))
            snapshot->active[snapshot->n_active++] = zone;
}

static muster_status gather(muster_world *world, muster_lens *lens, muster_error *error)
{
    const muster_rows *rows;
    MUSTER_TRY(muster_world_rows(world, &rows, error));
    const muster_sheet *sheet = muster_world_sheet(world);
    const uint8_t *states = muster_world_states(world);
    for (uint32_t row = 0; row < rows->count; row++) {
        if (rows->activity[row] == MUSTER_GONE || states[rows->id[row]] == MUSTER_REMOVED)
            continue;
        const muster_plan_point at = muster_sheet_to_plan(sheet, muster_rows_position(rows, row));
        muster_portrait *shown = muster_lens_add(lens, rows->id[row], at.surface, at.x, at.y);
        if (!shown)
            continue;
        const muster_demeanour seen = muster_world_demeanour(world, rows, row, at.surface);
        shown->heading_x = seen.heading.x;
        shown->heading_y = seen.heading.y;
        shown->speed = seen.speed;
        shown->radius = rows->radius[row];
        shown->group = rows->group[row];
        shown->doing = (uint16_t)seen.doing;
    }
    return MUSTER_OK;
}

static muster_status show_crowd(muster_behaviour *self, const Muster__Lens *wish,
                                Muster__Sight *sight, muster_answer *answer)
{
    const muster_scenario *scenario = muster_world_scenario(self->world);
    muster_lens lens;
    MUSTER_TRY(
        muster_lens_open(&lens, wish, scenario->surfaces.count, &answer->arena, &answer->error));
    MUSTER_TRY(gather(self->world, &lens, &answer->error));
    Muster__Snapshot *snapshot = sight->snapshot = lens.snapshot;
    const muster_progress now = muster_world_progress(self->world);
    snapshot->left = now.agents - now.roaming - now.arrived - now.removed -
                     muster_world_people_to_come(self->world);
    snapshot->alarm_s = now.alarm_s;
    snapshot->speed = self->run.wall_s_per_tick > 0 ? scenario->dt / self->run.wall_s_per_tick : 0;
    list_switched(self->world, snapshot, answer);
    return MUSTER_OK;
}

static muster_status identify(const muster_world *world, uint32_t id, Muster__Person *person,
                              muster_answer *answer)
{
    size_t count;
    const muster_roster *rosters = muster_world_rosters(world, &count);
    for (person->group = 0; person->group < count; person->group++) {
        const muster_roster *roster = &rosters[person->group];
        if (id - roster->first_id >= roster->count)
            continue;
        const size_t size = strlen(roster->name) + sizeof ".4294967295";
        person->name = muster_answer_alloc(answer, size, 1);
        snprintf(person->name, size, "%s.%" PRIu32, roster->name, id - roster->first_id);
        if (roster->is_body)
            person->name = roster->name;
        person->is_body = roster->is_body;
        return MUSTER_OK;
    }
    return muster_fail(&answer->error, MUSTER_INVALID, "there is no agent %" PRIu32, id);
}

static muster_status show_person(muster_world *world, uint32_t id, Muster__Sight *sight,
                                 muster_answer *answer)
{
    Muster__Person *person = sight->person =
        muster_answer_message(answer, &muster__person__descriptor);
    MUSTER_TRY(identify(world, id, person, answer));
    const muster_rows *rows;
    MUSTER_TRY(muster_world_rows(world, &rows, &answer->error));
    uint32_t row = 0;
    while (row < rows->count && (rows->id[row] != id || rows->activity[row] == MUSTER_GONE))
        row++;
    if (row == rows->count || muster_world_states(world)[id] == MUSTER_REMOVED) {
        const muster_arrival arrival = muster_world_arrivals(world)[id];
        person->state = MUSTER_IS_GONE;
        person->goal = isnan(arrival.time_s) ? -1 : arrival.site;
        return MUSTER_OK;
    }

    muster_way_ahead way = muster_world_way_ahead(world, rows, row);
    const muster_demeanour seen =
        muster_world_demeanour(world, rows, row, way.points.items[0].surface);
    person->state = seen.doing;
    person->speed = seen.speed;
    person->goal = way.goal;
    person->route = muster_answer_alloc(answer, way.points.count, sizeof(double[VALUES_PER_POINT]));
    for (size_t i = 0; i < way.points.count; i++) {
        const muster_plan_point at = way.points.items[i];
        const double values[VALUES_PER_POINT] = {at.surface, at.x, at.y};
        memcpy(person->route + person->n_route, values, sizeof values);
        person->n_route += VALUES_PER_POINT;
    }
    free(way.points.items);
    return MUSTER_OK;
}

static muster_status check_field(const muster_world *world, const Muster__Lens *wish,
                                 uint32_t *size, muster_error *error)
{
    const muster_scenario *scenario = muster_world_scenario(world);
    MUSTER_TRY(muster_lens_check(wish, scenario->surfaces.count, error));
    if (wish->n_floors != 1 || wish->cell == 0 || wish->goal < -1 ||
        wish->goal >= (int32_t)scenario->sites.count)
        return muster_fail(error, MUSTER_INVALID, "a field needs one floor, a cell and a goal");
    if (!muster_world_field_size(world, wish->goal, size))
        return muster_fail(error, MUSTER_REFUSED, "nobody in this world follows a field to %s",
                           wish->goal < 0 ? "an exit" : scenario->sites.items[wish->goal].name);
    return MUSTER_OK;
}

static muster_status show_field(const muster_world *world, const Muster__Lens *wish,
                                Muster__Sight *sight, muster_answer *answer)
{
    uint32_t size;
    MUSTER_TRY(check_field(world, wish, &size, &answer->error));
    const muster_lens_grid grid = muster_lens_lay_grid(wish, MOST_ARROWS);
    Muster__Arrows *arrows = sight->arrows =
        muster_answer_message(answer, &muster__arrows__descriptor);
    arrows->cell = grid.cell;
    arrows->values = muster_answer_alloc(answer, (size_t)grid.columns * grid.rows,
                                         sizeof(double[VALUES_PER_ARROW]));
    for (uint32_t row = 0; row < grid.rows; row++)
        for (uint32_t column = 0; column < grid.columns; column++) {
            const muster_plan_point at = {wish->floors[0], grid.x + (column + 0.5) * grid.cell,
                                          grid.y + (row + 0.5) * grid.cell};
            muster_vec2 way;
            float to_go;
            if (!muster_world_field_at(world, size, wish->goal, at, &way, &to_go))
                continue;
            const double values[VALUES_PER_ARROW] = {at.x, at.y, way.x, way.y, to_go};
            memcpy(arrows->values + arrows->n_values, values, sizeof values);
            arrows->n_values += VALUES_PER_ARROW;
        }
    return MUSTER_OK;
}

muster_status muster_answer_look(muster_behaviour *self, const Muster__Look *look,
                                 muster_answer *answer)
{
    Muster__Sight *sight = muster_answer_message(answer, &muster__sight__descriptor);
    MUSTER_ANSWER_WITH(answer, SIGHT, sight, sight);
    const Muster__Progress progress = muster_run_progress(&self->run, self->world);
    sight->progress = muster_answer_copy(answer, &progress, sizeof progress);
    switch (look->at_case) {
    case MUSTER__LOOK__AT_PLAN:
        sight->description = muster_report_description(self->world, answer);
        return sight->description ? MUSTER_OK : MUSTER_FAILED;
    case MUSTER__LOOK__AT_HISTORY:
        sight->timeline = muster_timekeeper_report(&self->timekeeper, self->world, answer);
        return MUSTER_OK;
    case MUSTER__LOOK__AT_CROWD:
        return show_crowd(self, look->crowd, sight, answer);
    case MUSTER__LOOK__AT_AGENT:
        return show_person(self->world, look->agent, sight, answer);
    case MUSTER__LOOK__AT_FIELD:
        return show_field(self->world, look->field, sight, answer);
    default:
        return muster_fail(&answer->error, MUSTER_INVALID, "the request names nothing to look at");
    }
}
