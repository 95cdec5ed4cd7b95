/* The parts of the report. Those with nothing to say write nothing. */
#ifndef MUSTER_REPORT_SECTIONS_H
#define MUSTER_REPORT_SECTIONS_H

#include "client/results/figures/csv.h"
#include "client/results/report/page.h"

enum { MOST_PLACES_SHOWN = 50 }; /* Of congestion. */

/* The first floor's plan, as a section. Simplifies the tracks to the scale at which it draws them.
 */
void report_plan(FILE *out, const char *heading, const muster_results *results, track_set *tracks);

void report_people_left(FILE *out, const muster_results *results);
void report_flows(FILE *out, const muster_results *results);
void report_sites(FILE *out, const muster_results *results);
void report_groups(FILE *out, const muster_results *results);
void report_stuck(FILE *out, const muster_results *results);
void report_congestion(FILE *out, const survey *all);
void report_zones(FILE *out, const survey *all);
/* Density maps; and if there are several floors, their plans. */
void report_floors(FILE *out, survey *all);
void report_inputs(FILE *out, const muster_results *results, bool stands_alone);

/* Whether it takes a floor's name to say where something is. */
static inline bool has_storeys(const muster_description *description)
{
    return description->floor_count > 1;
}

#endif
