/* The stops that a group makes on the way to its goal. */
#include <math.h>
#include <string.h>

#include "world/scenario/reader.h"

enum { MOST_STOPS = 1000 };

static muster_status read_place(const muster_reader *reader, const muster_field *field,
                                muster_stop *stop)
{
    const char *name = "";
    MUSTER_TRY(muster_field_name(field, &name, reader->error));
    const muster_status found =
        muster_find_site(reader, name, MUSTER_PLACE, field->source, &stop->place);
    if (found != MUSTER_OK && name[strspn(name, "-.0123456789")] == '\0')
        return muster_reject(reader->error, field->source,
                             "'%s' is no place; for a point, write 'via: [[x, y]]'", name);
    MUSTER_TRY(found);
    if (reader->scenario->sites.items[stop->place].type != MUSTER_PLACE)
        return muster_reject(reader->error, field->source,
                             "'%s' is an exit, from which nobody goes on; make it the 'goal'",
                             name);
    return MUSTER_OK;
}

static muster_status read_stop(const muster_reader *reader, const muster_field *field,
                               muster_stop *stop)
{
    static const char *const keys[] = {"place", "together", "wait", NULL};
    if (field->value->type == MUSTER_LIST)
        return muster_read_point(field, &stop->x, &stop->y, reader->error);
    if (field->value->type != MUSTER_MAPPING)
        return read_place(reader, field, stop);

    MUSTER_TRY(muster_field_check_keys(field, "a stop", keys, reader->error));
    const muster_field *place = muster_field_find(field, "place");
    if (!place)
        return muster_reject(reader->error, field->source, "the stop has no place; add 'place'");
    MUSTER_TRY(read_place(reader, place, stop));
    MUSTER_TRY(muster_read_distribution(muster_field_find(field, "wait"), muster_times, 0,
                                        &stop->wait, reader->error));
    return muster_field_flag(muster_field_find(field, "together"), &stop->together, reader->error);
}

static muster_status check_room(const muster_reader *reader, const muster_group *group,
                                muster_stop stop)
{
    const muster_site *place = &reader->scenario->sites.items[stop.place];
    if (place->capacity > 0 && place->capacity < group->count)
        return muster_reject(reader->error, stop.source,
                             "place '%s' holds %u, so %u people can never be there together; raise "
                             "its capacity, or remove 'together'",
                             place->name, place->capacity, group->count);
    return MUSTER_OK;
}

muster_status muster_read_via(const muster_reader *reader, const muster_field *via,
                              muster_group *group)
{
    if (!via)
        return MUSTER_OK;
    MUSTER_TRY(muster_field_check_collection(via, MUSTER_LIST, "- canteen", reader->error));
    if (via->value->fields.count > MOST_STOPS)
        return muster_reject(reader->error, via->source, "'via' has over %d stops; use fewer",
                             MOST_STOPS);
    for (size_t i = 0; i < via->value->fields.count; i++) {
        muster_field item = via->value->fields.items[i];
        muster_stop stop = {.source = item.source, .place = -1, .x = NAN, .y = NAN};
        item.key = via->key;
        MUSTER_TRY(read_stop(reader, &item, &stop));
        if (stop.together)
            MUSTER_TRY(check_room(reader, group, stop));
        MUSTER_PUSH(group->via, stop);
    }
    return MUSTER_OK;
}
