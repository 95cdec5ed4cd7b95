#include "viewer/replay/stand_in.h"

#include <jansson.h>

static json_t *shape_on(const char *floor, const char *wkt)
{
    return json_pack("{ss ss}", "floor", floor, "shape", wkt);
}

static void put(json_t *scenario, const char *section, const char *name, json_t *value)
{
    if (!json_object_get(scenario, section))
        json_object_set_new(scenario, section, json_object());
    json_object_set_new(json_object_get(scenario, section), name, value);
}

/* JSON is YAML, and quotes any name. */
static json_t *scenario_of(const Muster__Description *plan)
{
    json_t *scenario = json_object();
    for (size_t i = 0; i < plan->n_floors; i++) {
        const Muster__Floor *floor = plan->floors[i];
        const Muster__Stair *stair = floor->stair;
        if (stair && stair->top && stair->bottom)
            put(scenario, "stairs", floor->name,
                json_pack("{sf so so}", "length", stair->length_m, "top",
                          shape_on(stair->top->floor, stair->top->wkt), "bottom",
                          shape_on(stair->bottom->floor, stair->bottom->wkt)));
        else
            put(scenario, "floors", floor->name,
                json_pack("{ss sf}", "plan", floor->wkt, "level", floor->level_m));
    }
    for (size_t i = 0; i < plan->n_sites; i++) {
        const Muster__Site *site = plan->sites[i];
        const bool is_exit = site->type == MUSTER__SITE_TYPE__EXIT;
        if (is_exit || site->type == MUSTER__SITE_TYPE__DOOR)
            put(scenario, is_exit ? "exits" : "doors", site->name,
                shape_on(site->floor, site->wkt));
    }
    for (size_t i = 0; i < plan->n_zones; i++) {
        const Muster__Zone *zone = plan->zones[i];
        if (zone->hazard)
            put(scenario, "zones", zone->name,
                json_pack("{ss ss sb sb}", "floor", zone->floor, "shape", zone->wkt, "hazard", true,
                          "active", false));
    }
    return scenario;
}

static json_t *walker_of(const stand_in *self)
{
    const double x = self->start.x, y = self->start.y, reach = 2 * self->radius;
    json_t *area = json_sprintf("POLYGON ((%f %f, %f %f, %f %f, %f %f, %f %f))", x - reach, y, x,
                                y - reach, x + reach, y, x, y + reach, x - reach, y);
    return json_pack("[{ss si ss so sf}]", "name", "walker", "count", 1, "floor",
                     self->tables->description.floors[self->start.floor]->name, "area", area,
                     "radius", self->radius);
}

static muster_status create(stand_in *self, const json_t *scenario, muster_error *error)
{
    char *text = json_dumps(scenario, JSON_INDENT(1));
    const muster_world_options options = {
        .size = sizeof options, .flags = MUSTER_NO_RECORD | MUSTER_TRANSIENT, .text = text};
    const muster_status status = text ? muster_create_world(self->client, "<the recording's plan>",
                                                            &options, &self->world, error)
                                      : muster_fail(error, MUSTER_FAILED, "out of memory");
    free(text);
    return status;
}

/* A world may ask for the files that its scenario names; this one is to name none. */
static bool is_wkt(const char *text)
{
    const size_t word = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return word > 0 && text[word] == ' ' && strchr(text, '(') &&
           !text[word + strspn(text + word, " (),.+-0123456789e")];
}

static bool is_all_wkt(const Muster__Description *plan)
{
    bool sound = true;
    for (size_t i = 0; i < plan->n_floors; i++) {
        const Muster__Stair *stair = plan->floors[i]->stair;
        sound &= is_wkt(plan->floors[i]->wkt);
        if (stair && stair->top && stair->bottom)
            sound &= is_wkt(stair->top->wkt) && is_wkt(stair->bottom->wkt);
    }
    for (size_t i = 0; i < plan->n_sites; i++)
        sound &= is_wkt(plan->sites[i]->wkt);
    for (size_t i = 0; i < plan->n_zones; i++)
        sound &= is_wkt(plan->zones[i]->wkt);
    return sound;
}

static muster_status set_up(stand_in *self, muster_error *error)
{
    const Muster__Description *plan = &self->tables->description;
    if (!is_all_wkt(plan))
        return muster_fail(error, MUSTER_INVALID, "the recording is damaged: a shape is not WKT");
    if (!self->client)
        MUSTER_TRY(muster_client_create(&self->client, error));
    MUSTER_TRY(contact_connect(self->contact, self->client, error));
    json_t *scenario = scenario_of(plan);
    json_object_set_new(scenario, "groups", walker_of(self));
    muster_status status = create(self, scenario, error);
    if (status == MUSTER_INVALID) { /* With no exit for the walker, there are still paths. */
        json_object_del(scenario, "groups");
        status = create(self, scenario, error);
    }
    json_decref(scenario);
    if (status == MUSTER_OK)
        self->is_on = MUSTER_NEW(bool, plan->n_sites + plan->n_zones);
    return status;
}

static muster_status send_switch(stand_in *self, size_t index, bool on, muster_error *error)
{
    const Muster__Description *plan = &self->tables->description;
    const Muster__Zone *zone = index < plan->n_sites ? NULL : plan->zones[index - plan->n_sites];
    if (zone ? !zone->hazard : plan->sites[index]->type == MUSTER__SITE_TYPE__PLACE)
        return MUSTER_OK;
    json_t *event = zone ? json_pack("{ss}", on ? "activate" : "deactivate", zone->name)
                         : json_pack("{ss}", on ? "close" : "open", plan->sites[index]->name);
    char *text = json_dumps(event, 0);
    json_decref(event);
    const muster_status status =
        text ? muster_send_event(self->client, self->world->name, text, NULL, error)
             : muster_fail(error, MUSTER_FAILED, "out of memory");
    free(text);
    return status;
}

static muster_status catch_up(stand_in *self, const bool *wanted, muster_error *error)
{
    const Muster__Description *plan = &self->tables->description;
    bool changed = false;
    for (size_t i = 0; i < plan->n_sites + plan->n_zones; i++) {
        if (self->is_on[i] == wanted[i])
            continue;
        MUSTER_TRY(send_switch(self, i, wanted[i], error));
        self->is_on[i] = wanted[i];
        changed = true;
    }
    /* Fields are laid anew in a step. */
    return changed ? muster_step_world(self->client, self->world->name, 1, error) : MUSTER_OK;
}

muster_status stand_in_at(stand_in *self, double time_s, const char **world, muster_error *error)
{
    if (!self->world)
        MUSTER_TRY(set_up(self, error));
    *world = self->world->name;
    bool *wanted = tables_switched_on(self->tables, time_s);
    const muster_status status = catch_up(self, wanted, error);
    free(wanted);
    return status;
}

void stand_in_release(stand_in *self)
{
    muster_free(self->world);
    muster_client_destroy(self->client);
    free(self->is_on);
}
