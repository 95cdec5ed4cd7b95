#include "daemon/world_agent/plans.h"

char *muster_report_wkt(const GEOSGeometry *shape, muster_answer *answer)
{
    GEOSContextHandle_t geos = muster_geos();
    GEOSWKTWriter *writer = GEOSWKTWriter_create_r(geos);
    GEOSWKTWriter_setTrim_r(geos, writer, true);
    char *written = GEOSWKTWriter_write_r(geos, writer, shape);
    GEOSWKTWriter_destroy_r(geos, writer);
    if (!written) {
        muster_error_write(&answer->error, (muster_source){0}, "cannot write a shape as WKT: %s",
                           muster_geos_error());
        return NULL;
    }
    char *wkt = muster_answer_text(answer, written);
    GEOSFree_r(geos, written);
    return wkt;
}

static char *line_wkt(muster_point a, muster_point b, muster_answer *answer)
{
    const double ends[] = {a.x, a.y, b.x, b.y};
    GEOSGeometry *line = GEOSGeom_createLineString_r(
        muster_geos(), GEOSCoordSeq_copyFromBuffer_r(muster_geos(), ends, 2, false, false));
    char *wkt = muster_report_wkt(line, answer);
    muster_geos_destroy(line);
    return wkt;
}

static Muster__StairEnd *describe_end(const muster_scenario *scenario, muster_stair_end end,
                                      const muster_point *on_stair, muster_answer *answer)
{
    Muster__StairEnd *described = muster_answer_message(answer, &muster__stair_end__descriptor);
    described->floor = scenario->surfaces.items[end.floor].name;
    described->wkt = line_wkt(end.a, end.b, answer);
    described->stair_wkt = line_wkt(on_stair[0], on_stair[1], answer);
    return described->wkt && described->stair_wkt ? described : NULL;
}

bool muster_report_floors(const muster_scenario *scenario, Muster__Description *description,
                          muster_answer *answer)
{
    size_t count = description->n_floors = scenario->surfaces.count;
    description->floors = muster_answer_messages(answer, &muster__floor__descriptor, count);
    for (size_t i = 0; i < count; i++) {
        const muster_surface *surface = &scenario->surfaces.items[i];
        Muster__Floor *floor = description->floors[i];
        floor->name = surface->name;
        floor->level_m = surface->level;
        GEOSArea_r(muster_geos(), surface->plan, &floor->area_m2);
        floor->wkt = muster_report_wkt(surface->plan, answer);
        if (!floor->wkt)
            return false;
        if (i < scenario->floor_count)
            continue;
        const muster_stair *stair = &scenario->stairs.items[i - scenario->floor_count];
        const muster_point head[] = {stair->top.a, stair->top.b};
        floor->stair = muster_answer_message(answer, &muster__stair__descriptor);
        floor->stair->length_m = stair->length;
        floor->stair->top = describe_end(scenario, stair->top, head, answer);
        floor->stair->bottom = describe_end(scenario, stair->bottom, stair->foot, answer);
        if (!floor->stair->top || !floor->stair->bottom)
            return false;
    }
    return true;
}
