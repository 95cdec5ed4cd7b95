/* One moment of a crowd: the size of a JSON header (u32), the header, the people as portraits by
 * rising id, and the density (f32). */
#include <assert.h>

#include "base/memory.h"
#include "proto/lens.h"
#include "viewer/routes/routes.h"

static_assert(sizeof(muster_portrait) == 36 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "the page reads portraits as they lie in memory");

enum { USUAL_LIMIT = 50000 };

static json_t *indexes_to_json(const uint32_t *indexes, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_integer(indexes[i]));
    return list;
}

static json_t *density_to_json(const Muster__Density *density, const Muster__Region *region)
{
    if (!density)
        return json_null();
    return json_pack("{sf sf sf sI sI so}", "x", density->x - region->min_x, "y",
                     density->y - region->min_y, "cell", density->cell, "columns",
                     (json_int_t)density->columns, "rows", (json_int_t)density->rows, "floors",
                     indexes_to_json(density->floors, density->n_floors));
}

static json_t *header_of(const Muster__Sight *sight, const Muster__Region *region, size_t count)
{
    const Muster__Progress *now = sight->progress;
    const Muster__Snapshot *seen = sight->snapshot;
    json_t *header = json_pack(
        "{sf sI ss sf sI sI sI so}", "time_s", now->time_s, "steps", (json_int_t)now->steps,
        "status", muster_run_status_name((muster_run_status)now->status), "speed", seen->speed,
        "agents", (json_int_t)now->agents, "left", (json_int_t)seen->left, "arrived",
        (json_int_t)now->arrived, "alarm_s", json_figure(seen->alarm_s));
    json_object_update_new(
        header, json_pack("{so so s[ff] sI sI sI so so}", "closed",
                          indexes_to_json(seen->closed, seen->n_closed), "active",
                          indexes_to_json(seen->active, seen->n_active), "origin", region->min_x,
                          region->min_y, "count", (json_int_t)count, "within",
                          (json_int_t)seen->within, "stride", (json_int_t)seen->stride, "by_floor",
                          indexes_to_json(seen->by_floor, seen->n_by_floor), "density",
                          density_to_json(seen->density, region)));
    return header;
}

static int by_id(const void *a, const void *b)
{
    const muster_portrait *first = a, *second = b;
    return (first->id > second->id) - (first->id < second->id);
}

static void pack(page_request *request, const Muster__Sight *sight, const Muster__Region *region)
{
    const Muster__Snapshot *seen = sight->snapshot;
    const size_t count = seen->people.len / sizeof(muster_portrait);
    const size_t cells = seen->density ? seen->density->n_per_m2 : 0;
    const size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(15);
    json_t *header = header_of(sight, region, count);
    const uint32_t padded = ((uint32_t)json_dumpb(header, NULL, 0, flags) + 3) / 4 * 4;

    request->size =
        sizeof padded + padded + count * sizeof(muster_portrait) + cells * sizeof(float);
    request->bytes = muster_alloc(request->size, 1);
    char *text = mempcpy(request->bytes, &padded, sizeof padded);
    json_dumpb(header, memset(text, ' ', padded), padded, flags);
    json_decref(header);
    muster_portrait *people = (muster_portrait *)(text + padded);
    if (count > 0) /* They are sorted here, so that the world need not spend its time on that. */
        qsort(memcpy(people, seen->people.data, count * sizeof *people), count, sizeof *people,
              by_id);
    if (cells > 0)
        memcpy(people + count, seen->density->per_m2, cells * sizeof(float));
}

muster_status read_lens(page_request *request, Muster__Lens *lens, Muster__Region *region)
{
    double box[4] = {0};
    MUSTER_TRY(request_numbers(request, "region", box, MUSTER_COUNT_OF(box)));
    muster__region__init(region);
    region->min_x = box[0];
    region->min_y = box[1];
    region->max_x = box[2];
    region->max_y = box[3];
    muster__lens__init(lens);
    lens->region = region;
    return request_numbers(request, "cell", &lens->cell, 1);
}

muster_status route_frame(page_request *request)
{
    Muster__Lens lens;
    Muster__Region region;
    MUSTER_TRY(read_lens(request, &lens, &region));
    lens.limit = USUAL_LIMIT;
    MUSTER_TRY(request_index(request, "limit", &lens.limit));
    MUSTER_TRY(request_indexes(request, "floors", &lens.floors, &lens.n_floors));

    Muster__Look look = MUSTER__LOOK__INIT;
    look.at_case = MUSTER__LOOK__AT_CROWD;
    look.crowd = &lens;
    Muster__Sight sight;
    MUSTER_TRY(request_look(request, &look, &sight));
    pack(request, &sight, &region);
    request->server->has_shown_a_frame = true;
    return MUSTER_OK;
}
