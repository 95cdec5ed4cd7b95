/* Joins congested spots into places, and names them by what is near. */
#include <math.h>
#include <string.h>

#include "client/results/figures/survey.h"
#include "client/results/shapes.h"

static const double NEAR_M = 5;

static bool is_congested(const survey *all, const surveyed_floor *floor, uint32_t spot)
{
    const double rounding_s = 1e-6;
    return spot < floor->spots.count &&
           survey_congested_s(all, floor->spots.items[spot]) >= MUSTER_CONGESTED_FOR_S - rounding_s;
}

static void add_spot(const survey *all, congestion *place, uint32_t number, spot_record *worst)
{
    const spot_record spot = place->floor->spots.items[number];
    if (spot.congested > worst->congested ||
        (spot.congested == worst->congested && spot.peak_per_m2 > worst->peak_per_m2)) {
        *worst = spot;
        place->worst = muster_density_locate(place->floor->density, number);
    }
    place->first_s = fmin(place->first_s, spot.first * all->sample_s);
    place->last_s = fmax(place->last_s, spot.last * all->sample_s);
    place->peak_per_m2 = fmax(place->peak_per_m2, spot.peak_per_m2);
    place->area_m2 += MUSTER_DENSITY_SPACING_M * MUSTER_DENSITY_SPACING_M;
}

static congestion flood(const survey *all, const surveyed_floor *floor, uint32_t start, bool *taken)
{
    congestion place = {.floor = floor, .first_s = INFINITY};
    spot_record worst = {0};
    MUSTER_ARRAY(uint32_t) open = {0};
    MUSTER_PUSH(open, start);
    taken[start] = true;
    while (open.count > 0) {
        const uint32_t spot = open.items[--open.count];
        add_spot(all, &place, spot, &worst);
        for (int way = 0; way < 9; way++) {
            uint32_t next =
                muster_density_neighbour(floor->density, spot, way % 3 - 1, way / 3 - 1);
            if (is_congested(all, floor, next) && !taken[next]) {
                taken[next] = true;
                MUSTER_PUSH(open, next);
            }
        }
    }
    free(open.items);
    place.duration_s = survey_congested_s(all, worst);
    place.share = place.duration_s / survey_evacuation_s(all);
    return place;
}

/* The line at which a site is met on this floor, or NULL. A stair is met at its ends. */
static const char *line_of(const muster_description *description, const muster_site_info *site,
                           const muster_floor_info *floor, bool at_top)
{
    const muster_stair_info *stair = NULL;
    for (size_t i = 0; i < description->floor_count && !stair; i++)
        if (strcmp(description->floors[i]->name, site->floor) == 0)
            stair = description->floors[i]->stair;
    if (stair) {
        const muster_stair_end_info *end = at_top ? stair->top : stair->bottom;
        return strcmp(end->floor, floor->name) == 0 ? end->wkt : NULL;
    }
    bool here = at_top && site->kind != MUSTER_SITE_PLACE && strcmp(site->floor, floor->name) == 0;
    return here ? site->wkt : NULL;
}

static void find_near(const muster_description *description, congestion *places, size_t count)
{
    double *nearest_m = MUSTER_NEW(double, count);
    for (size_t k = 0; k < 2 * description->site_count; k++) {
        const muster_site_info *site = description->sites[k / 2];
        const char *wkt = line_of(description, site, places->floor->info, k % 2);
        GEOSGeometry *shape = wkt ? shape_read(wkt) : NULL;
        for (size_t i = 0; shape && i < count; i++) {
            GEOSGeometry *spot = GEOSGeom_createPointFromXY(places[i].worst.x, places[i].worst.y);
            double distance_m = INFINITY;
            GEOSDistance(shape, spot, &distance_m);
            if (distance_m < (places[i].near ? nearest_m[i] : NEAR_M)) {
                places[i].near = site;
                nearest_m[i] = distance_m;
            }
            GEOSGeom_destroy(spot);
        }
        GEOSGeom_destroy(shape);
    }
    free(nearest_m);
}

void survey_find_congestion(survey *all, const surveyed_floor *floor)
{
    const size_t first = all->places.count;
    bool *taken = MUSTER_NEW(bool, floor->spots.count);
    for (uint32_t spot = 0; spot < floor->spots.count; spot++) {
        if (taken[spot] || !is_congested(all, floor, spot))
            continue;
        congestion place = flood(all, floor, spot, taken);
        MUSTER_PUSH(all->places, place);
    }
    free(taken);
    if (all->places.count > first)
        find_near(all->results->description, all->places.items + first, all->places.count - first);
}
