/* A world as a whole: what it is made of, and how its run has gone. */
#include <math.h>

#include "viewer/routes/routes.h"

enum { MOST_TIMES = 600, MOST_COUNTS = 200000 };

static json_t *end_to_json(const Muster__StairEnd *end)
{
    return json_pack("{ss ss ss}", "floor", end->floor, "wkt", end->wkt, "stair_wkt",
                     end->stair_wkt);
}

static json_t *floors_to_json(const Muster__Description *world)
{
    json_t *floors = json_array();
    for (size_t i = 0; i < world->n_floors; i++) {
        const Muster__Floor *floor = world->floors[i];
        const Muster__Stair *stair = floor->stair;
        json_t *steps = NULL;
        if (stair && stair->top && stair->bottom)
            steps = json_pack("{so so so}", "length_m", json_figure(stair->length_m), "top",
                              end_to_json(stair->top), "bottom", end_to_json(stair->bottom));
        json_array_append_new(floors,
                              json_pack("{ss ss so so?}", "name", floor->name, "wkt", floor->wkt,
                                        "level_m", json_figure(floor->level_m), "stair", steps));
    }
    return floors;
}

static json_t *sites_to_json(const Muster__Description *world)
{
    json_t *sites = json_array();
    for (size_t i = 0; i < world->n_sites; i++) {
        const Muster__Site *site = world->sites[i];
        json_array_append_new(sites, json_pack("{ss ss ss ss}", "name", site->name, "type",
                                               muster_site_kind_name((muster_site_kind)site->type),
                                               "floor", site->floor, "wkt", site->wkt));
    }
    return sites;
}

static json_t *zones_to_json(const Muster__Description *world)
{
    json_t *zones = json_array();
    for (size_t i = 0; i < world->n_zones; i++) {
        const Muster__Zone *zone = world->zones[i];
        json_array_append_new(zones,
                              json_pack("{ss ss ss so sb}", "name", zone->name, "floor",
                                        zone->floor, "wkt", zone->wkt, "speed_factor",
                                        json_figure(zone->speed_factor), "hazard", zone->hazard));
    }
    return zones;
}

static json_t *groups_to_json(const Muster__Description *world)
{
    json_t *groups = json_array();
    for (size_t i = 0; i < world->n_groups; i++) {
        const Muster__Group *group = world->groups[i];
        json_array_append_new(
            groups, json_pack("{ss ss sI sI}", "name", group->name, "kind", group->kind, "first_id",
                              (json_int_t)group->first_id, "count", (json_int_t)group->count));
    }
    return groups;
}

muster_status route_description(page_request *request)
{
    Muster__Sight sight;
    MUSTER_TRY(request_plan(request, &sight));
    const Muster__Description *world = sight.description;
    const bool is_live = !request_is_for_replay(request);
    request->json = json_pack(
        "{so so so sI so so so so}", "dt_s", json_figure(world->dt_s), "fps",
        json_figure(world->fps), "duration_s", json_figure(is_live ? NAN : sight.progress->time_s),
        "agents", (json_int_t)sight.progress->agents, "floors", floors_to_json(world), "sites",
        sites_to_json(world), "zones", zones_to_json(world), "groups", groups_to_json(world));
    return MUSTER_OK;
}

/* Every so many rows of a timeline, and its last. */
typedef struct {
    const Muster__Timeline *timeline;
    size_t width, rows, stride;
} sampling;

static json_t *column_to_json(const sampling *of, size_t column)
{
    const uint32_t *counts = of->timeline->counts + column;
    json_t *values = json_array();
    for (size_t row = 0; row + 1 < of->rows; row += of->stride)
        json_array_append_new(values, json_integer(counts[row * of->width]));
    json_array_append_new(values, json_integer(counts[(of->rows - 1) * of->width]));
    return values;
}

muster_status route_curves(page_request *request)
{
    Muster__Look look = MUSTER__LOOK__INIT;
    look.at_case = MUSTER__LOOK__AT_HISTORY;
    look.history = &(Muster__Nothing)MUSTER__NOTHING__INIT;
    Muster__Sight sight;
    MUSTER_TRY(request_look(request, &look, &sight));

    sampling of = {sight.timeline, .width = MUSTER_TIMELINE_HEAD + sight.timeline->n_first_s};
    of.rows = of.timeline->n_counts / of.width;
    if (of.rows == 0)
        return muster_fail(&request->error, MUSTER_FAILED, "the world has no timeline");
    of.stride =
        1 + (size_t)fmax((double)of.rows / MOST_TIMES, (double)of.timeline->n_counts / MOST_COUNTS);
    json_t *times = json_array(), *sites = json_array();
    for (size_t row = 0; row + 1 < of.rows; row += of.stride)
        json_array_append_new(times, json_figure((double)row * of.timeline->interval_s));
    json_array_append_new(times, json_figure(sight.progress->time_s));
    for (size_t column = MUSTER_TIMELINE_HEAD; column < of.width; column++)
        json_array_append_new(sites, column_to_json(&of, column));
    request->json = json_pack("{so so so so}", "time_s", times, "left", column_to_json(&of, 0),
                              "arrived", column_to_json(&of, 1), "sites", sites);
    return MUSTER_OK;
}
