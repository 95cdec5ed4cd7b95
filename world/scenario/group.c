#include <float.h>

#include "world/scenario/reader.h"
#include "world/scenario/shape/shape.h"

static muster_status read_names(const muster_reader *reader, const muster_field *field,
                                muster_group *group)
{
    const char *name = "", *kind = "walker";
    MUSTER_TRY(muster_field_name(muster_field_find(field, "name"), &name, reader->error));
    MUSTER_TRY(muster_field_name(muster_field_find(field, "kind"), &kind, reader->error));
    group->name = muster_copy_text(name);
    group->kind = muster_copy_text(kind);
    return MUSTER_OK;
}

static muster_status read_traits(const muster_field *field, muster_group *group,
                                 muster_error *error)
{
    MUSTER_TRY(muster_read_distribution(muster_field_find(field, "speed"), muster_speeds,
                                        MUSTER_USUAL_SPEED_M_S, &group->speed, error));
    MUSTER_TRY(muster_read_distribution(muster_field_find(field, "radius"), muster_radii,
                                        MUSTER_USUAL_RADIUS_M, &group->radius, error));
    MUSTER_TRY(muster_read_population(field, &group->population, error));
    return muster_read_premovement(muster_field_find(field, "premovement"), &group->premovement,
                                   error);
}

static muster_status read_params(const muster_field *params, muster_group *group,
                                 muster_error *error)
{
    static const muster_range floats = {-FLT_MAX, FLT_MAX, ""};
    if (!params)
        return MUSTER_OK;
    MUSTER_TRY(muster_field_check_collection(params, MUSTER_MAPPING, "time_gap: 0.9", error));
    for (size_t i = 0; i < params->value->fields.count; i++) {
        const muster_field *param = &params->value->fields.items[i];
        muster_setting setting = {.source = param->source};
        MUSTER_TRY(muster_name_check(param->key, param->source, error));
        MUSTER_TRY(muster_field_number(param, floats, &setting.value, error));
        setting.name = muster_copy_text(param->key);
        MUSTER_PUSH(group->params, setting);
    }
    return MUSTER_OK;
}

static muster_status read_members(muster_reader *reader, const muster_field *field,
                                  muster_group *group)
{
    enum { SCATTERED, LISTED };
    static const char *const ways[] = {[SCATTERED] = "count", [LISTED] = "positions", NULL};
    int way;
    MUSTER_TRY(muster_field_choose(field, "a group", ways, &way, reader->error));
    const muster_field *members = muster_field_find(field, ways[way]);
    const muster_field *area = muster_field_find(field, "area");
    if (way == LISTED && area)
        return muster_reject(reader->error, area->source,
                             "'positions' already says where people stand; remove 'area'");
    const muster_field *first = muster_field_find(field, "first");
    uint64_t count = 0;
    if (way == LISTED) {
        MUSTER_TRY(muster_read_positions(reader, members, group));
        count = group->count;
        MUSTER_TRY(muster_field_whole(first, 1, group->count, &count, reader->error));
        group->count = (uint32_t)count;
        return MUSTER_OK;
    }
    if (first)
        return muster_reject(reader->error, first->source,
                             "'first' counts the rows of 'positions'; remove it, or give those");
    MUSTER_TRY(muster_field_whole(members, 0, MUSTER_MAX_AGENTS, &count, reader->error));
    group->count = (uint32_t)count;
    return area ? muster_read_shape(reader, area, MUSTER_AS_AREA, &group->area) : MUSTER_OK;
}

muster_status muster_read_group(muster_reader *reader, const muster_field *field,
                                muster_group *group)
{
    static const char *const keys[] = {
        "name",        "kind",   "count",       "area",       "positions",   "speed", "radius",
        "premovement", "params", "goal",        "goal_area",  "exit_choice", "route", "first",
        "via",         "floor",  "stair_speed", "population", "enter",       "party", NULL};
    *group = (muster_group){.source = field->source};
    MUSTER_TRY(muster_field_check_keys(field, "a group", keys, reader->error));
    MUSTER_TRY(read_names(reader, field, group));
    MUSTER_TRY(muster_read_goal(reader, field, group));
    MUSTER_TRY(muster_read_floor(reader, field, "a group", &group->surface));
    MUSTER_TRY(read_traits(field, group, reader->error));
    MUSTER_TRY(
        muster_read_stair_speed(muster_field_find(field, "stair_speed"), group, reader->error));
    MUSTER_TRY(read_params(muster_field_find(field, "params"), group, reader->error));
    MUSTER_TRY(read_members(reader, field, group));
    MUSTER_TRY(muster_read_coming(field, group, reader->error));
    return muster_read_via(reader, muster_field_find(field, "via"), group);
}

muster_status muster_group_read(const muster_scenario *scenario, muster_file text,
                                muster_files files, muster_group *group, muster_error *error)
{
    muster_reader reader = {.scenario = scenario, .files = files, .error = error};
    muster_tree tree;
    *group = (muster_group){0};
    muster_status status = muster_tree_read(text, &tree, error);
    if (status == MUSTER_OK)
        status = muster_read_group(&reader, &tree.root, group);
    muster_tree_release(&tree);
    if (status != MUSTER_OK)
        muster_group_release(group);
    return status;
}

void muster_group_release(muster_group *group)
{
    for (size_t i = 0; i < group->params.count; i++)
        free(group->params.items[i].name);
    free(group->params.items);
    free(group->via.items);
    free(group->name);
    free(group->kind);
    free(group->people);
    free(group->people_file);
    muster_geos_destroy(group->area);
    muster_geos_destroy(group->goal_area);
    *group = (muster_group){0};
}
