/* Exits, places and doors. */
#include <string.h>

#include "base/suggest.h"
#include "world/scenario/reader.h"
#include "world/scenario/shape/shape.h"

enum { MAX_SITES = 10000 };

static const struct {
    const char *section, *noun, *example;
    muster_shape_use use;
    const char *keys[4];
} types[] = {
    [MUSTER_EXIT] = {"exits",
                     "an exit",
                     "main: LINESTRING (0 4, 0 6)",
                     MUSTER_AS_AREA_OR_LINE,
                     {"shape", "max_flow", "floor"}},
    [MUSTER_PLACE] = {"places",
                      "a place",
                      "cafe: POLYGON ((0 0, 4 0, 4 4, 0 0))",
                      MUSTER_AS_AREA,
                      {"shape", "capacity", "floor"}},
    [MUSTER_DOOR] = {"doors",
                     "a door",
                     "lobby: LINESTRING (10 4, 10 6)",
                     MUSTER_AS_LINE,
                     {"shape", "max_flow", "floor"}},
    [MUSTER_STAIR] = {.noun = "a stair"},
};

static int index_of(const muster_scenario *scenario, const char *name)
{
    for (size_t i = 0; i < scenario->sites.count; i++)
        if (strcmp(scenario->sites.items[i].name, name) == 0)
            return (int)i;
    return -1;
}

static muster_status read_site(muster_reader *reader, const muster_field *field, muster_site *site)
{
    muster_error *error = reader->error;
    muster_shape_use use = types[site->type].use;
    const char *noun = types[site->type].noun;
    if (field->value->type != MUSTER_MAPPING) {
        if (reader->scenario->floor_count > 1)
            return muster_reject(error, field->source,
                                 "'%s' is on no floor; write {floor: %s, shape: \"...\"}",
                                 site->name, reader->scenario->surfaces.items[0].name);
        return muster_read_shape(reader, field, use, &site->shape);
    }

    MUSTER_TRY(muster_field_check_keys(field, noun, types[site->type].keys, error));
    MUSTER_TRY(muster_read_floor(reader, field, noun, &site->surface));
    uint64_t capacity = 0;
    MUSTER_TRY(muster_field_whole(muster_field_find(field, "capacity"), 1, MUSTER_MAX_AGENTS,
                                  &capacity, error));
    site->capacity = (uint32_t)capacity;
    MUSTER_TRY(muster_field_number(muster_field_find(field, "max_flow"), muster_flows,
                                   &site->max_flow, error));
    const muster_field *shape = muster_field_find(field, "shape");
    if (!shape)
        return muster_reject(error, field->source, "'%s' has no shape; add 'shape'", site->name);
    return muster_read_shape(reader, shape, use, &site->shape);
}

muster_status muster_add_site(const muster_field *field, muster_site_type type,
                              muster_scenario *scenario, muster_error *error)
{
    MUSTER_TRY(muster_name_check(field->key, field->source, error));
    int twin = index_of(scenario, field->key);
    if (twin >= 0)
        return muster_reject(error, field->source, "'%s' already names %s on line %d; rename one",
                             field->key, types[scenario->sites.items[twin].type].noun,
                             scenario->sites.items[twin].source.line);
    if (scenario->sites.count == MAX_SITES)
        return muster_reject(error, field->source,
                             "there are over %d exits, places, doors and stairs; use fewer",
                             MAX_SITES);
    muster_site site = {
        .source = field->source, .type = type, .name = muster_copy_text(field->key)};
    MUSTER_PUSH(scenario->sites, site);
    return MUSTER_OK;
}

muster_status muster_read_sites(muster_reader *reader, const muster_field *root,
                                muster_scenario *scenario)
{
    for (muster_site_type type = MUSTER_EXIT; type <= MUSTER_DOOR; type++) {
        const muster_field *section = muster_field_find(root, types[type].section);
        if (!section)
            continue;
        MUSTER_TRY(muster_field_check_collection(section, MUSTER_MAPPING, types[type].example,
                                                 reader->error));
        for (size_t i = 0; i < section->value->fields.count; i++) {
            const muster_field *field = &section->value->fields.items[i];
            MUSTER_TRY(muster_add_site(field, type, scenario, reader->error));
            MUSTER_TRY(read_site(reader, field, &scenario->sites.items[scenario->sites.count - 1]));
        }
    }
    return MUSTER_OK;
}

static bool will_do(muster_site_type type, muster_site_type other)
{
    return type == MUSTER_EXIT || type == other || (type == MUSTER_STAIR && other == MUSTER_DOOR);
}

muster_status muster_find_site(const muster_reader *reader, const char *name,
                               muster_site_type other, muster_source source, int *site)
{
    const muster_site *sites = reader->scenario->sites.items;
    *site = index_of(reader->scenario, name);
    if (*site >= 0 && will_do(sites[*site].type, other))
        return MUSTER_OK;
    if (*site >= 0)
        return muster_reject(reader->error, source, "'%s' is %s; name an exit or %s here", name,
                             types[sites[*site].type].noun, types[other].noun);

    muster_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < reader->scenario->sites.count; i++)
        if (will_do(sites[i].type, other))
            muster_suggestion_offer(&suggestion, sites[i].name);
    if (!suggestion.nearest)
        return muster_reject(reader->error, source,
                             "'%s' is not an exit or %s; add it under 'exits' or '%s'", name,
                             types[other].noun, types[other].section);
    return muster_reject(reader->error, source, "'%s' is not an exit or %s; did you mean '%s'?",
                         name, types[other].noun, suggestion.nearest);
}
