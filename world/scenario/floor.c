/* The floors: one under `plan`, or several under `floors`. */
#include <string.h>

#include "base/suggest.h"
#include "world/scenario/reader.h"
#include "world/scenario/shape/shape.h"

enum { MAX_SURFACES = 2000 };

muster_status muster_add_surface(const muster_field *field, muster_scenario *scenario,
                                 muster_error *error)
{
    MUSTER_TRY(muster_name_check(field->key, field->source, error));
    for (size_t i = 0; i < scenario->surfaces.count; i++)
        if (strcmp(scenario->surfaces.items[i].name, field->key) == 0)
            return muster_reject(error, field->source,
                                 "'%s' already names a floor on line %d; rename one", field->key,
                                 scenario->surfaces.items[i].source.line);
    if (scenario->surfaces.count == MAX_SURFACES)
        return muster_reject(error, field->source, "there are over %d floors and stairs; use fewer",
                             MAX_SURFACES);
    MUSTER_PUSH(scenario->surfaces,
                (muster_surface){.source = field->source, .name = muster_copy_text(field->key)});
    return MUSTER_OK;
}

/* Gives the newest floor the `plan` and `obstacles` of `owner`. */
static muster_status read_plan(muster_reader *reader, const muster_field *owner,
                               muster_scenario *scenario)
{
    muster_surface *floor = &scenario->surfaces.items[scenario->floor_count++];
    MUSTER_TRY(
        muster_read_shape(reader, muster_field_find(owner, "plan"), MUSTER_AS_PLAN, &floor->plan));
    return muster_read_obstacles(muster_field_find(owner, "obstacles"), &floor->plan,
                                 reader->error);
}

static muster_status read_floor(muster_reader *reader, const muster_field *field,
                                muster_scenario *scenario)
{
    static const char *const keys[] = {"plan", "level", "obstacles", NULL};
    static const muster_range levels = {-10000, 10000, " m"};
    muster_error *error = reader->error;
    MUSTER_TRY(muster_field_check_keys(field, "a floor", keys, error));
    MUSTER_TRY(muster_add_surface(field, scenario, error));
    const muster_field *level = muster_field_find(field, "level");
    if (!muster_field_find(field, "plan") || !level)
        return muster_reject(error, field->source,
                             "floor '%s' needs a 'plan' and a 'level', which is its height in "
                             "metres; add what is missing",
                             field->key);
    MUSTER_TRY(muster_field_number(level, levels,
                                   &scenario->surfaces.items[scenario->floor_count].level, error));
    return read_plan(reader, field, scenario);
}

static muster_status read_several(muster_reader *reader, const muster_field *root,
                                  const muster_field *floors, muster_scenario *scenario)
{
    const muster_field *stray = muster_field_find(root, "plan");
    if (!stray)
        stray = muster_field_find(root, "obstacles");
    if (stray)
        return muster_reject(reader->error, stray->source,
                             "with 'floors', each floor has its own '%s'; move this under one",
                             stray->key);
    const char *example = "ground: {plan: ground.wkt, level: 0}";
    MUSTER_TRY(muster_field_check_collection(floors, MUSTER_MAPPING, example, reader->error));
    if (floors->value->fields.count == 0)
        return muster_reject(reader->error, floors->source, "'floors' is empty; add one, as in %s",
                             example);
    for (size_t i = 0; i < floors->value->fields.count; i++)
        MUSTER_TRY(read_floor(reader, &floors->value->fields.items[i], scenario));
    return MUSTER_OK;
}

muster_status muster_read_floors(muster_reader *reader, const muster_field *root,
                                 muster_scenario *scenario)
{
    const muster_field *plan = muster_field_find(root, "plan");
    const muster_field *floors = muster_field_find(root, "floors");
    if (floors) {
        MUSTER_TRY(read_several(reader, root, floors, scenario));
    } else if (plan) {
        MUSTER_PUSH(scenario->surfaces,
                    (muster_surface){.source = plan->source, .name = muster_copy_text("ground")});
        MUSTER_TRY(read_plan(reader, root, scenario));
    } else {
        return muster_reject(reader->error, root->source,
                             "the scenario has no plan; add 'plan' with the walkable area, "
                             "as WKT or a file's name");
    }
    scenario->plan_source = (floors ? floors : plan)->source;
    scenario->plan_caution = reader->caution;
    scenario->plan_is_map = reader->plan_is_map && scenario->floor_count == 1;
    return MUSTER_OK;
}

muster_status muster_read_floor(const muster_reader *reader, const muster_field *owner,
                                const char *what, uint32_t *floor)
{
    const muster_scenario *scenario = reader->scenario;
    const muster_field *field = muster_field_find(owner, "floor");
    const char *name = scenario->surfaces.items[0].name;
    if (!field && scenario->floor_count > 1)
        return muster_reject(reader->error, owner->source,
                             "there are several floors, so %s must say which it is on; add "
                             "'floor: %s', or another",
                             what, name);
    MUSTER_TRY(muster_field_name(field, &name, reader->error));
    muster_suggestion suggestion = {.typed = name};
    for (*floor = 0; *floor < scenario->floor_count; ++*floor) {
        if (strcmp(scenario->surfaces.items[*floor].name, name) == 0)
            return MUSTER_OK;
        muster_suggestion_offer(&suggestion, scenario->surfaces.items[*floor].name);
    }
    return muster_reject(reader->error, (field ? field : owner)->source,
                         "'%s' is not a floor; did you mean '%s'?", name, suggestion.nearest);
}
