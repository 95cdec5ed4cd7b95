#include "world/scenario/scenario.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "world/scenario/reader.h"

enum { MAX_GROUPS = 10000 };

/* Comes first, since a later format's keys would otherwise be called unknown. */
static muster_status check_format(const muster_field *root, muster_error *error)
{
    const muster_field *field = muster_field_find(root, "format");
    uint64_t format = 1;
    if (field && muster_field_whole(field, 1, 1, &format, error) != MUSTER_OK)
        return muster_field_reject(field, "1, the only format that this release reads", error);
    return MUSTER_OK;
}

static muster_status read_profile(const muster_field *field, muster_scenario *scenario,
                                  muster_error *error)
{
    const char *name = "measured";
    MUSTER_TRY(muster_field_name(field, &name, error));
    scenario->by_code = strcmp(name, "code") == 0;
    if (!scenario->by_code && strcmp(name, "measured") != 0)
        return muster_field_reject(field, "measured or code", error);
    return MUSTER_OK;
}

static muster_status read_settings(const muster_field *root, muster_scenario *scenario,
                                   muster_error *error)
{
    static const muster_range steps = {MUSTER_MIN_DT_S, MUSTER_MAX_DT_S, " s"};
    static const muster_range rates = {0.001, 1 / MUSTER_MIN_DT_S, " frames a second"};
    static const char *const record_keys[] = {"fps", NULL};
    MUSTER_TRY(
        muster_field_whole(muster_field_find(root, "seed"), 0, UINT64_MAX, &scenario->seed, error));
    MUSTER_TRY(muster_field_number(muster_field_find(root, "dt"), steps, &scenario->dt, error));
    MUSTER_TRY(read_profile(muster_field_find(root, "profile"), scenario, error));

    const muster_field *record = muster_field_find(root, "record");
    if (!record)
        return MUSTER_OK;
    MUSTER_TRY(muster_field_check_keys(record, "'record'", record_keys, error));
    return muster_field_number(muster_field_find(record, "fps"), rates, &scenario->record_fps,
                               error);
}

static const muster_group *find_group(const muster_scenario *scenario, const char *name)
{
    for (size_t i = 0; i < scenario->groups.count; i++)
        if (strcmp(scenario->groups.items[i].name, name) == 0)
            return &scenario->groups.items[i];
    return NULL;
}

/* The third group, if unnamed, is "group3", or has the next number that is free. */
static muster_status name_groups(muster_scenario *scenario, muster_error *error)
{
    size_t number = 0;
    for (size_t i = 0; i < scenario->groups.count; i++) {
        muster_group *group = &scenario->groups.items[i];
        const muster_group *first = find_group(scenario, group->name);
        if (*group->name && first && first != group)
            return muster_reject(error, group->source,
                                 "'%s' already names the group on line %d; rename one", group->name,
                                 first->source.line);
        if (*group->name)
            continue;
        char name[32];
        number = number > i ? number : i;
        do
            snprintf(name, sizeof name, "group%zu", ++number);
        while (find_group(scenario, name));
        free(group->name);
        group->name = muster_copy_text(name);
    }
    return MUSTER_OK;
}

static muster_status read_groups(muster_reader *reader, const muster_field *list,
                                 muster_scenario *scenario)
{
    muster_error *error = reader->error;
    if (!list)
        return MUSTER_OK;
    MUSTER_TRY(
        muster_field_check_collection(list, MUSTER_LIST, "- {name: staff, count: 20}", error));
    if (list->value->fields.count > MAX_GROUPS)
        return muster_reject(error, list->source,
                             "there are over %d groups; list people in a 'positions' file instead",
                             MAX_GROUPS);
    size_t people = 0;
    for (size_t i = 0; i < list->value->fields.count; i++) {
        MUSTER_PUSH(scenario->groups, (muster_group){0});
        muster_group *group = &scenario->groups.items[i];
        MUSTER_TRY(muster_read_group(reader, &list->value->fields.items[i], group));
        people += group->count;
        if (people > MUSTER_MAX_AGENTS)
            return muster_reject(error, group->source,
                                 "with this group there are over %u people; use fewer",
                                 MUSTER_MAX_AGENTS);
    }
    return name_groups(scenario, error);
}

static muster_status read_events(const muster_reader *reader, const muster_field *list,
                                 muster_scenario *scenario)
{
    if (!list)
        return MUSTER_OK;
    MUSTER_TRY(
        muster_field_check_collection(list, MUSTER_LIST, "- {at: 20, alarm: true}", reader->error));
    for (size_t i = 0; i < list->value->fields.count; i++) {
        muster_event event;
        MUSTER_TRY(muster_read_event(reader, &list->value->fields.items[i], &event));
        if (isnan(event.at))
            return muster_reject(reader->error, event.source,
                                 "this event has no time; add 'at', in seconds");
        scenario->await_alarm |= event.type == MUSTER_ALARM;
        MUSTER_PUSH(scenario->events, event);
    }
    return MUSTER_OK;
}

static muster_status read_await_alarm(const muster_field *field, muster_scenario *scenario,
                                      muster_error *error)
{
    bool has_alarm_event = scenario->await_alarm;
    MUSTER_TRY(muster_field_flag(field, &scenario->await_alarm, error));
    if (field && has_alarm_event && !scenario->await_alarm)
        return muster_reject(error, field->source,
                             "'await_alarm' is false, yet people wait for the alarm under "
                             "'events'; remove this line or that event");
    return MUSTER_OK;
}

static muster_status read_root(muster_reader *reader, const muster_field *root,
                               muster_scenario *scenario)
{
    static const char *const keys[] = {"plan",   "exits",     "places", "doors",  "groups",
                                       "events", "seed",      "dt",     "record", "await_alarm",
                                       "format", "obstacles", "tune",   "floors", "stairs",
                                       "zones",  "profile",   NULL};
    MUSTER_TRY(check_format(root, reader->error));
    MUSTER_TRY(muster_field_check_keys(root, "a scenario", keys, reader->error));
    MUSTER_TRY(read_settings(root, scenario, reader->error));
    MUSTER_TRY(muster_read_floors(reader, root, scenario));
    MUSTER_TRY(muster_read_sites(reader, root, scenario));
    MUSTER_TRY(muster_read_zones(reader, muster_field_find(root, "zones"), scenario));
    MUSTER_TRY(muster_read_stairs(reader, muster_field_find(root, "stairs"), scenario));
    MUSTER_TRY(read_groups(reader, muster_field_find(root, "groups"), scenario));
    MUSTER_TRY(read_events(reader, muster_field_find(root, "events"), scenario));
    MUSTER_TRY(muster_check_zone_events(scenario, reader->error));
    MUSTER_TRY(muster_read_tuning(reader, muster_field_find(root, "tune"), &scenario->tuning));
    return read_await_alarm(muster_field_find(root, "await_alarm"), scenario, reader->error);
}

muster_status muster_scenario_read(muster_file text, muster_files files, muster_scenario **scenario,
                                   muster_error *error)
{
    muster_scenario *read = MUSTER_NEW(muster_scenario, 1);
    *read = (muster_scenario){.file = muster_copy_text(text.name), .dt = 0.05, .record_fps = 10};
    text.name = read->file;

    muster_reader reader = {.scenario = read, .files = files, .error = error};
    muster_tree tree;
    muster_status status = muster_tree_read(text, &tree, error);
    if (status == MUSTER_OK)
        status = read_root(&reader, &tree.root, read);
    muster_tree_release(&tree);
    if (status != MUSTER_OK) {
        muster_scenario_destroy(read);
        read = NULL;
    }
    *scenario = read;
    return status;
}

void muster_scenario_destroy(muster_scenario *scenario)
{
    if (!scenario)
        return;
    for (size_t i = 0; i < scenario->sites.count; i++) {
        free(scenario->sites.items[i].name);
        muster_geos_destroy(scenario->sites.items[i].shape);
    }
    for (size_t i = 0; i < scenario->zones.count; i++) {
        free(scenario->zones.items[i].name);
        muster_geos_destroy(scenario->zones.items[i].shape);
    }
    free(scenario->zones.items);
    for (size_t i = 0; i < scenario->groups.count; i++)
        muster_group_release(&scenario->groups.items[i]);
    for (size_t i = 0; i < scenario->tuning.params.count; i++)
        free(scenario->tuning.params.items[i].name);
    free(scenario->tuning.params.items);
    free(scenario->sites.items);
    free(scenario->groups.items);
    free(scenario->events.items);
    for (size_t i = 0; i < scenario->surfaces.count; i++) {
        free(scenario->surfaces.items[i].name);
        muster_geos_destroy(scenario->surfaces.items[i].plan);
    }
    free(scenario->surfaces.items);
    free(scenario->stairs.items);
    free(scenario->file);
    free(scenario);
}
