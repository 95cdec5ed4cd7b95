/* Zones, which slow people or are a hazard, and the events that switch them. */
#include <string.h>

#include "base/suggest.h"
#include "world/scenario/reader.h"
#include "world/scenario/shape/shape.h"

enum { MAX_ZONES = 1000 };

static muster_status read_zone(muster_reader *reader, const muster_field *field, muster_zone *zone)
{
    static const char *const keys[] = {"shape", "speed_factor", "hazard", "active", "floor", NULL};
    static const muster_range factors = {0.05, 1, ""};
    muster_error *error = reader->error;
    if (field->value->type != MUSTER_MAPPING)
        return muster_reject(error, field->source,
                             "zone '%s' must say what it does; write {shape: \"...\", "
                             "speed_factor: 0.5} or {shape: \"...\", hazard: true}",
                             zone->name);
    MUSTER_TRY(muster_field_check_keys(field, "a zone", keys, error));
    MUSTER_TRY(muster_read_floor(reader, field, "a zone", &zone->surface));
    const muster_field *factor = muster_field_find(field, "speed_factor");
    const muster_field *hazard = muster_field_find(field, "hazard");
    const muster_field *shape = muster_field_find(field, "shape");
    MUSTER_TRY(muster_field_number(factor, factors, &zone->speed_factor, error));
    MUSTER_TRY(muster_field_flag(hazard, &zone->hazard, error));
    MUSTER_TRY(muster_field_flag(muster_field_find(field, "active"), &zone->active, error));
    if (!factor && !hazard)
        return muster_reject(error, field->source,
                             "zone '%s' does nothing; add 'speed_factor' or 'hazard: true'",
                             zone->name);
    if (!shape)
        return muster_reject(error, field->source, "'%s' has no shape; add 'shape'", zone->name);
    return muster_read_shape(reader, shape, MUSTER_AS_AREA, &zone->shape);
}

muster_status muster_read_zones(muster_reader *reader, const muster_field *section,
                                muster_scenario *scenario)
{
    muster_error *error = reader->error;
    if (!section)
        return MUSTER_OK;
    MUSTER_TRY(muster_field_check_collection(section, MUSTER_MAPPING,
                                             "smoke: {shape: smoke.wkt, hazard: true}", error));
    if (section->value->fields.count > MAX_ZONES)
        return muster_reject(error, section->source, "there are over %d zones; use fewer",
                             MAX_ZONES);
    for (size_t i = 0; i < section->value->fields.count; i++) {
        const muster_field *field = &section->value->fields.items[i];
        MUSTER_TRY(muster_name_check(field->key, field->source, error));
        MUSTER_PUSH(scenario->zones, (muster_zone){.source = field->source,
                                                   .name = muster_copy_text(field->key),
                                                   .speed_factor = 1,
                                                   .active = true});
        MUSTER_TRY(read_zone(reader, field, &scenario->zones.items[i]));
    }
    return MUSTER_OK;
}

muster_status muster_find_zone(const muster_reader *reader, const char *name, muster_source source,
                               int *zone)
{
    muster_suggestion suggestion = {.typed = name};
    for (*zone = 0; (size_t)*zone < reader->scenario->zones.count; ++*zone) {
        if (strcmp(reader->scenario->zones.items[*zone].name, name) == 0)
            return MUSTER_OK;
        muster_suggestion_offer(&suggestion, reader->scenario->zones.items[*zone].name);
    }
    if (!suggestion.nearest)
        return muster_reject(reader->error, source, "'%s' is not a zone; add it under 'zones'",
                             name);
    return muster_reject(reader->error, source, "'%s' is not a zone; did you mean '%s'?", name,
                         suggestion.nearest);
}

/* NULL if none switches the zone. */
static const muster_event *first_switch(const muster_scenario *scenario, size_t zone)
{
    const muster_event *first = NULL;
    for (size_t i = 0; i < scenario->events.count; i++) {
        const muster_event *event = &scenario->events.items[i];
        if (muster_switches_zone(event->type) && (size_t)event->site == zone &&
            (!first || event->at < first->at))
            first = event;
    }
    return first;
}

muster_status muster_check_zone_events(const muster_scenario *scenario, muster_error *error)
{
    for (size_t i = 0; i < scenario->zones.count; i++) {
        const muster_zone *zone = &scenario->zones.items[i];
        const muster_event *first = first_switch(scenario, i);
        if (zone->active && first && first->type == MUSTER_ACTIVATE)
            return muster_reject(error, first->source,
                                 "zone '%s' is active from the start; give it 'active: false' on "
                                 "line %d, or remove this event",
                                 zone->name, zone->source.line);
    }
    return MUSTER_OK;
}
