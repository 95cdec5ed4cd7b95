#include "tests/fuzz/scenarios.h"

#include <math.h>
#include <string.h>

static void expect_sound_shape(const GEOSGeometry *shape)
{
    GEOSContextHandle_t geos = muster_geos();
    EXPECT(GEOSisValid_r(geos, shape) == 1 && GEOSisEmpty_r(geos, shape) == 0);
    EXPECT(GEOSGeomTypeId_r(geos, shape) != GEOS_GEOMETRYCOLLECTION);
}

static void expect_sound_area(const GEOSGeometry *shape)
{
    expect_sound_shape(shape);
    EXPECT(GEOSGeom_getDimensions_r(muster_geos(), shape) == 2);
}

static double draw_uniform(void *count)
{
    return fmod(0.5 + ++*(int *)count * 0.6180339887, 1);
}

static void expect_within(const muster_distribution *distribution, double min, double max)
{
    EXPECT(min <= distribution->min && distribution->max <= max);
    const double drawn = muster_distribution_draw(distribution, draw_uniform, &(int){0});
    EXPECT(distribution->min <= drawn && drawn <= distribution->max);
}

static bool is_goal(const muster_scenario *scenario, int goal)
{
    return goal >= MUSTER_ANY_EXIT && goal < (int)scenario->sites.count;
}

void expect_sound_group(const muster_scenario *scenario, const muster_group *group)
{
    if (*group->name) /* The world names a spawned group that has no name. */
        expect_printable(group->name);
    EXPECT(is_goal(scenario, group->goal) && group->surface < scenario->floor_count);
    EXPECT(group->count <= MUSTER_MAX_AGENTS && group->party <= MUSTER_LARGEST_PARTY);
    expect_within(&group->speed, MUSTER_MIN_SPEED_M_S, MUSTER_MAX_SPEED_M_S);
    expect_within(&group->radius, MUSTER_MIN_RADIUS_M, MUSTER_MAX_RADIUS_M);
    expect_within(&group->premovement, 0, MUSTER_MAX_TIME_S);
    if (group->area)
        expect_sound_area(group->area);
    for (size_t i = 0; i < group->via.count; i++)
        EXPECT(is_goal(scenario, group->via.items[i].place));
    for (size_t i = 0; group->people && i < group->count; i++) {
        const muster_person *person = &group->people[i];
        EXPECT(isfinite(person->x) && isfinite(person->y) && is_goal(scenario, person->goal));
        EXPECT(!(person->start < 0) && !(person->speed < MUSTER_MIN_SPEED_M_S));
    }
}

void expect_sound_event(const muster_scenario *scenario, const muster_event *event)
{
    EXPECT(isnan(event->at) || (event->at >= 0 && event->at <= MUSTER_MAX_TIME_S));
    if (muster_switches_zone(event->type))
        EXPECT(event->site >= 0 && (size_t)event->site < scenario->zones.count);
    else
        EXPECT(is_goal(scenario, event->site));
}

static void expect_sound(const muster_scenario *scenario)
{
    EXPECT(scenario->dt >= MUSTER_MIN_DT_S && scenario->dt <= MUSTER_MAX_DT_S);
    EXPECT(scenario->floor_count > 0);
    for (size_t i = 0; i < scenario->surfaces.count; i++)
        expect_sound_area(scenario->surfaces.items[i].plan);
    for (size_t i = 0; i < scenario->sites.count; i++) {
        expect_printable(scenario->sites.items[i].name);
        expect_sound_shape(scenario->sites.items[i].shape);
        EXPECT(scenario->sites.items[i].surface < scenario->surfaces.count);
    }
    for (size_t i = 0; i < scenario->zones.count; i++)
        expect_sound_area(scenario->zones.items[i].shape);
    for (size_t i = 0; i < scenario->groups.count; i++)
        expect_sound_group(scenario, &scenario->groups.items[i]);
    for (size_t i = 0; i < scenario->events.count; i++)
        expect_sound_event(scenario, &scenario->events.items[i]);
}

muster_scenario *read_scenario(muster_file text, muster_files files)
{
    muster_scenario *scenario;
    muster_error error;
    const muster_status status = muster_scenario_read(text, files, &scenario, &error);
    if (status != MUSTER_OK) {
        EXPECT_OF(error.message, status == MUSTER_INVALID);
        expect_printable(error.message);
        return NULL;
    }
    expect_sound(scenario);
    return scenario;
}

static muster_status find_data(void *data, const char *name, muster_file *file, muster_error *error)
{
    (void)name, (void)error;
    *file = *(muster_file *)data;
    return MUSTER_OK;
}

muster_files only_file(muster_file *data)
{
    return (muster_files){find_data, data};
}

muster_scenario *read_scenario_with(const char *text, muster_file data)
{
    return read_scenario((muster_file){"s.yaml", text, strlen(text)}, only_file(&data));
}

bool is_small(const muster_scenario *scenario)
{
    const double widest_m = 200;
    const size_t most_corners = 200, most_people = 100;
    size_t corners = 0, people = 0;
    for (size_t i = 0; i < scenario->surfaces.count; i++) {
        const GEOSGeometry *plan = scenario->surfaces.items[i].plan;
        muster_point low, high;
        GEOSGeom_getExtent_r(muster_geos(), plan, &low.x, &low.y, &high.x, &high.y);
        if (high.x - low.x > widest_m || high.y - low.y > widest_m)
            return false;
        corners += (size_t)GEOSGetNumCoordinates_r(muster_geos(), plan);
    }
    for (size_t i = 0; i < scenario->groups.count; i++)
        people += scenario->groups.items[i].count;
    return corners <= most_corners && people <= most_people;
}
