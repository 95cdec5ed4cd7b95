#include "client/results/figures/survey.h"

#include <math.h>
#include <string.h>

static muster_density *density_on(const muster_floor_info *floor)
{
    GEOSGeometry *plan = shape_read(floor->wkt);
    if (!plan)
        return NULL;
    shape_edges walls = shape_edges_of(plan);
    muster_density *density = muster_density_create(walls.items, walls.count);
    free(walls.items);
    GEOSGeom_destroy(plan);
    return density;
}

survey survey_begin(const muster_results *results)
{
    const muster_description *description = results->description;
    survey all = {.results = results,
                  .frames_per_sample = (uint64_t)fmax(1, round(description->fps)),
                  .floors = MUSTER_NEW(surveyed_floor, description->floor_count)};
    all.sample_s = (double)all.frames_per_sample / description->fps;
    for (size_t i = 0; i < description->floor_count; i++) {
        surveyed_floor *floor = &all.floors[i];
        floor->info = description->floors[i];
        floor->density = results->recorded ? density_on(floor->info) : NULL;
        if (!floor->info->stair)
            track_set_init(&floor->tracks, results);
    }
    all.zones = MUSTER_NEW(zone_use, description->zone_count);
    for (size_t i = 0; i < description->zone_count; i++)
        all.zones[i] = zone_use_begin(description->zones[i], results->summary->world->agents);
    return all;
}

void survey_release(survey *all)
{
    for (size_t i = 0; i < all->results->description->floor_count; i++) {
        muster_density_destroy(all->floors[i].density);
        free(all->floors[i].spots.items);
        track_set_release(&all->floors[i].tracks);
    }
    for (size_t i = 0; i < all->results->description->zone_count; i++)
        zone_use_release(&all->zones[i]);
    free(all->zones);
    free(all->floors);
    free(all->places.items);
}

static void sample_density(surveyed_floor *floor, uint32_t sample, const muster_crowd *crowd)
{
    for (uint32_t i = 0; i < crowd->count; i++)
        muster_density_add(floor->density, crowd->x[i], crowd->y[i]);
    size_t count;
    const muster_density_reading *readings = muster_density_read(floor->density, &count);
    for (size_t i = 0; i < count; i++) {
        while (floor->spots.count <= readings[i].spot)
            MUSTER_PUSH(floor->spots, (spot_record){0});
        spot_record *spot = &floor->spots.items[readings[i].spot];
        const float per_m2 = readings[i].per_m2;
        spot->peak_per_m2 = per_m2 > spot->peak_per_m2 ? per_m2 : spot->peak_per_m2;
        if (per_m2 > MUSTER_CONGESTED_PER_M2) {
            spot->first = spot->congested++ ? spot->first : sample;
            spot->last = sample;
        }
    }
}

typedef struct {
    survey *all;
    surveyed_floor *floor;
} visit;

static muster_status take_frame(void *context, uint64_t frame, const muster_crowd *crowd,
                                muster_error *error)
{
    survey *all = ((visit *)context)->all;
    surveyed_floor *floor = ((visit *)context)->floor;
    if (crowd->count > floor->most_people)
        floor->most_people = crowd->count;
    if (floor->density && frame % all->frames_per_sample == 0)
        sample_density(floor, (uint32_t)(frame / all->frames_per_sample), crowd);
    const muster_description *description = all->results->description;
    for (size_t i = 0; crowd->count && i < description->zone_count; i++)
        if (strcmp(description->zones[i]->floor, floor->info->name) == 0)
            zone_use_add(&all->zones[i], crowd, frame, description->fps);
    return track_set_add(&floor->tracks, frame, crowd, error);
}

muster_status survey_add(survey *all, const char *floor, const void *chunk, size_t size,
                         muster_error *error)
{
    for (size_t i = 0; i < all->results->description->floor_count; i++)
        if (strcmp(all->floors[i].info->name, floor) == 0)
            return muster_decode_chunk(chunk, size, take_frame, &(visit){all, &all->floors[i]},
                                       error);
    return MUSTER_OK;
}

static int longest_first(const void *a, const void *b)
{
    const congestion *first = a, *second = b;
    if (first->duration_s != second->duration_s)
        return first->duration_s > second->duration_s ? -1 : 1;
    return (first->peak_per_m2 < second->peak_per_m2) - (first->peak_per_m2 > second->peak_per_m2);
}

void survey_end(survey *all)
{
    for (size_t i = 0; i < all->results->description->floor_count; i++) {
        surveyed_floor *floor = &all->floors[i];
        for (size_t spot = 0; spot < floor->spots.count; spot++)
            floor->peak_per_m2 = fmaxf(floor->peak_per_m2, floor->spots.items[spot].peak_per_m2);
        survey_find_congestion(all, floor);
    }
    if (all->places.count)
        qsort(all->places.items, all->places.count, sizeof(congestion), longest_first);
}

double survey_congested_s(const survey *all, spot_record spot)
{
    return fmin(spot.congested * all->sample_s, all->results->summary->world->time_s);
}

double survey_evacuation_s(const survey *all)
{
    const muster_summary *summary = all->results->summary;
    return summary->egress_time_s -
           (summary->alarm_s < summary->egress_time_s ? summary->alarm_s : 0);
}
