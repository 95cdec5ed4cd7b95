/* What a run's recording shows: tracks, densities, congestion and the use of zones. */
#ifndef MUSTER_FIGURES_SURVEY_H
#define MUSTER_FIGURES_SURVEY_H

#include "base/density.h"
#include "client/results/figures/tracks.h"
#include "client/results/figures/zone_use.h"

/* Counts and times are in samples. */
typedef struct {
    float peak_per_m2; /* 0 where nobody came. */
    uint32_t congested, first, last;
} spot_record;

/* A floor or a stair. */
typedef struct {
    const muster_floor_info *info;
    muster_density *density;         /* NULL if the run was not recorded. */
    MUSTER_ARRAY(spot_record) spots; /* By the density's numbers. */
    float peak_per_m2;
    uint32_t most_people;
    track_set tracks;
} surveyed_floor;

/* Adjoining spots that were each congested for long enough. */
typedef struct {
    const surveyed_floor *floor;
    muster_density_point worst; /* The spot that was congested longest. */
    double duration_s;          /* At that spot, in sum. */
    double share;               /* Of the evacuation; NAN unless the run is complete. */
    double first_s, last_s, peak_per_m2, area_m2;
    const muster_site_info *near; /* NULL if no exit, door or stair is. */
} congestion;

/* IMO MSC.1/Circ.1533 calls congestion significant beyond this share. */
#define SIGNIFICANT_SHARE 0.1

typedef struct {
    const muster_results *results;
    uint64_t frames_per_sample;
    double sample_s;
    surveyed_floor *floors;          /* As in the description. */
    zone_use *zones;                 /* Likewise. */
    MUSTER_ARRAY(congestion) places; /* The longest first. */
} survey;

/* Begin, add each chunk of the recording if there is one, and end. */
survey survey_begin(const muster_results *results);
muster_status survey_add(survey *all, const char *floor, const void *chunk, size_t size,
                         muster_error *error);
void survey_end(survey *all);
void survey_release(survey *all);

/* How long a spot was congested. */
double survey_congested_s(const survey *all, spot_record spot);

/* From the alarm, or else from time 0, to the last arrival. NAN unless the run is complete. */
double survey_evacuation_s(const survey *all);

/* Part of survey_end. */
void survey_find_congestion(survey *all, const surveyed_floor *floor);

#endif
