/* Finds doors that people can get past uncounted. */
#include <string.h>

#include "client/results/cautions.h"
#include "client/results/shapes.h"
#include "client/results/text.h"

static const double NARROWEST_BODY_M = 0.1;
static const double TOUCH_M = 0.01;

/* The walls, the sides of stairs, and then each line of each door: all that a door can end on. */
typedef struct {
    const char *door;
    GEOSGeometry *line;
    const GEOSPreparedGeometry *prepared;
} barrier;

typedef MUSTER_ARRAY(barrier) barrier_list;

static void add_barrier(barrier_list *barriers, const char *door, GEOSGeometry *line)
{
    if (line)
        MUSTER_PUSH(*barriers, (barrier){door, line, GEOSPrepare(line)});
}

static void add_jambs(barrier_list *barriers, const muster_stair_end_info *end, const char *floor)
{
    GEOSGeometry *line = strcmp(end->floor, floor) == 0 ? shape_read(end->wkt) : NULL;
    if (line)
        add_barrier(barriers, NULL, GEOSBoundary(line));
    GEOSGeom_destroy(line);
}

static barrier_list barriers_of(const muster_description *description, const char *floor,
                                const GEOSGeometry *plan)
{
    barrier_list barriers = {0};
    add_barrier(&barriers, NULL, GEOSBoundary(plan));
    for (size_t i = 0; i < description->floor_count; i++) {
        const muster_stair_info *stair = description->floors[i]->stair;
        if (stair) {
            add_jambs(&barriers, stair->top, floor);
            add_jambs(&barriers, stair->bottom, floor);
        }
    }
    for (size_t i = 0; i < description->site_count; i++) {
        const muster_site_info *site = description->sites[i];
        bool is_door = site->kind == MUSTER_SITE_DOOR && strcmp(site->floor, floor) == 0;
        GEOSGeometry *shape = is_door ? shape_read(site->wkt) : NULL;
        for (int part = 0; shape && part < GEOSGetNumGeometries(shape); part++)
            add_barrier(&barriers, site->name, GEOSGeom_clone(GEOSGetGeometryN(shape, part)));
        GEOSGeom_destroy(shape);
    }
    return barriers;
}

static bool meets_another(const barrier_list *barriers, const barrier *own, const GEOSGeometry *end)
{
    for (size_t i = 0; i < barriers->count; i++) {
        const barrier *other = &barriers->items[i];
        if (other != own && GEOSPreparedDistanceWithin(other->prepared, end, NARROWEST_BODY_M) == 1)
            return true;
    }
    return false;
}

static void judge_door(const barrier_list *barriers, const barrier *door,
                       const GEOSPreparedGeometry *plan, const char *where, caution_list *cautions)
{
    GEOSGeometry *ends = GEOSBoundary(door->line);
    for (int i = 0; ends && i < GEOSGetNumGeometries(ends); i++) {
        const GEOSGeometry *end = GEOSGetGeometryN(ends, i);
        if (GEOSPreparedIntersects(plan, end) != 1 || meets_another(barriers, door, end))
            continue;
        shape_box at = shape_bounds(end);
        MUSTER_PUSH(*cautions,
                    text_format("door '%s' ends on open floor, at (%.2f, %.2f)%s. Whoever walks "
                                "round it is not counted, capped or shut out. Draw it from wall "
                                "to wall.",
                                door->door, at.min_x, at.min_y, where));
        break;
    }
    GEOSGeom_destroy(ends);
}

/* People leave on touching the exit's edge, before they come to a door that lies deeper. */
static void judge_exit(const barrier_list *barriers, const muster_site_info *site,
                       caution_list *cautions)
{
    GEOSGeometry *shape = shape_read(site->wkt);
    GEOSGeometry *depths = shape ? GEOSBuffer(shape, -TOUCH_M, 1) : NULL;
    for (size_t i = 0; depths && i < barriers->count && cautions->count < MOST_CAUTIONS; i++) {
        const barrier *door = &barriers->items[i];
        if (door->door && GEOSPreparedIntersects(door->prepared, depths) == 1)
            MUSTER_PUSH(*cautions, text_format("door '%s' lies within exit '%s', so people leave "
                                               "before it can count, cap or stop them. Draw the "
                                               "exit on the door or beyond it.",
                                               door->door, site->name));
    }
    GEOSGeom_destroy(depths);
    GEOSGeom_destroy(shape);
}

static bool has_doors(const muster_description *description)
{
    for (size_t i = 0; i < description->site_count; i++)
        if (description->sites[i]->kind == MUSTER_SITE_DOOR)
            return true;
    return false;
}

void cautions_judge_doors(const muster_description *description, const muster_floor_info *floor,
                          caution_list *cautions)
{
    GEOSGeometry *plan = has_doors(description) ? shape_read(floor->wkt) : NULL;
    if (!plan)
        return;
    const GEOSPreparedGeometry *prepared = GEOSPrepare(plan);
    char *where =
        description->floor_count > 1 ? text_format(" on '%s'", floor->name) : muster_copy_text("");
    barrier_list barriers = barriers_of(description, floor->name, plan);
    for (size_t i = 0; i < barriers.count && cautions->count < MOST_CAUTIONS; i++)
        if (barriers.items[i].door)
            judge_door(&barriers, &barriers.items[i], prepared, where, cautions);
    for (size_t i = 0; i < description->site_count; i++)
        if (description->sites[i]->kind == MUSTER_SITE_EXIT &&
            strcmp(description->sites[i]->floor, floor->name) == 0)
            judge_exit(&barriers, description->sites[i], cautions);
    for (size_t i = 0; i < barriers.count; i++) {
        GEOSPreparedGeom_destroy(barriers.items[i].prepared);
        GEOSGeom_destroy(barriers.items[i].line);
    }
    free(barriers.items);
    free(where);
    GEOSPreparedGeom_destroy(prepared);
    GEOSGeom_destroy(plan);
}
