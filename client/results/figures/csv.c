#include "client/results/figures/csv.h"

#include <inttypes.h>
#include <math.h>

#include "client/results/figures/totals.h"
#include "client/results/text.h"

static void put_text(FILE *out, const char *text, char end)
{
    text_write_csv(out, text);
    fputc(end, out);
}

/* Leaves the field empty if there is no such figure. */
static void put_number(FILE *out, double value, int decimals, char end)
{
    char field[NUMBER_TEXT_SIZE + 1];
    char *next = isfinite(value) ? text_put_number(field, value, decimals) : field;
    *next++ = end;
    fwrite(field, 1, (size_t)(next - field), out);
}

void csv_write_people(FILE *out, const survey *all)
{
    const muster_timeline *timeline = all->results->timeline;
    fputs("time_s,left,arrived,removed,to_come\n", out);
    for (size_t i = 0; i < timeline->moment_count; i++) {
        const muster_moment *now = timeline->moments[i];
        fprintf(out, "%s,%" PRIu32 ",%" PRIu32 ",%" PRIu32 ",%" PRIu32 "\n",
                text_number(now->time_s, 3).text, now->left, now->arrived, now->removed,
                now->to_come);
    }
}

void csv_write_flows(FILE *out, const survey *all)
{
    const muster_timeline *timeline = all->results->timeline;
    fputs("type,name,time_s,people,flow_per_s\n", out);
    for (size_t site = 0; site < all->results->description->site_count; site++) {
        const muster_site_info *info = all->results->description->sites[site];
        char *name = text_csv_field(info->name);
        for (size_t i = 0; i < timeline->moment_count; i++) {
            const bool flows = i > 0 && info->kind != MUSTER_SITE_PLACE;
            fprintf(out, "%s,%s,", muster_site_kind_name(info->kind), name);
            put_number(out, timeline->moments[i]->time_s, 3, ',');
            put_number(out, timeline->moments[i]->site_counts[site], 0, ',');
            put_number(out, flows ? flow_between(timeline, site, i - 1, i) : NAN, 3, '\n');
        }
        free(name);
    }
}

static void put_total(FILE *out, const char *type, const char *name, const char *floor, total sum,
                      double person_s)
{
    put_text(out, type, ',');
    put_text(out, name, ',');
    put_text(out, floor, ',');
    put_number(out, sum.people, 0, ',');
    put_number(out, sum.first_s, 3, ',');
    put_number(out, sum.last_s, 3, ',');
    put_number(out, sum.mean_flow, 3, ',');
    put_number(out, sum.peak_flow, 3, ',');
    put_number(out, person_s, 1, '\n');
}

void csv_write_totals(FILE *out, const survey *all)
{
    const muster_description *description = all->results->description;
    fputs("type,name,floor,people,first_s,last_s,mean_flow_per_s,peak_flow_per_s,person_s\n", out);
    for (size_t i = 0; i < description->site_count; i++) {
        const muster_site_info *site = description->sites[i];
        put_total(out, muster_site_kind_name(site->kind), site->name, site->floor,
                  total_of_site(all->results, i), NAN);
    }
    for (size_t i = 0; i < description->group_count; i++)
        put_total(out, "group", description->groups[i]->name, "", total_of_group(all->results, i),
                  NAN);
    for (size_t i = 0; all->results->recorded && i < description->zone_count; i++) {
        const zone_use *use = &all->zones[i];
        put_total(out, "zone", use->info->name, use->info->floor,
                  (total){use->people, use->first_s, use->last_s, NAN, NAN}, use->person_s);
    }
}

void csv_write_congestion(FILE *out, const survey *all)
{
    fputs("rank,floor,x,y,near,duration_s,share,first_s,last_s,peak_per_m2,area_m2\n", out);
    for (size_t i = 0; i < all->places.count; i++) {
        const congestion *place = &all->places.items[i];
        fprintf(out, "%zu,", i + 1);
        put_text(out, place->floor->info->name, ',');
        put_number(out, place->worst.x, 2, ',');
        put_number(out, place->worst.y, 2, ',');
        put_text(out, place->near ? place->near->name : "", ',');
        put_number(out, place->duration_s, 3, ',');
        put_number(out, place->share, 4, ',');
        put_number(out, place->first_s, 3, ',');
        put_number(out, place->last_s, 3, ',');
        put_number(out, place->peak_per_m2, 2, ',');
        put_number(out, place->area_m2, 2, '\n');
    }
}

void csv_write_density(FILE *out, const survey *all)
{
    fputs("floor,x,y,peak_per_m2,congested_s\n", out);
    for (size_t i = 0; i < all->results->description->floor_count; i++) {
        const surveyed_floor *floor = &all->floors[i];
        char *name = text_csv_field(floor->info->name);
        for (uint32_t number = 0; number < floor->spots.count; number++) {
            const spot_record spot = floor->spots.items[number];
            if (spot.peak_per_m2 < 0.005f) /* It would read 0. */
                continue;
            muster_density_point at = muster_density_locate(floor->density, number);
            fputs(name, out);
            fputc(',', out);
            put_number(out, at.x, 2, ',');
            put_number(out, at.y, 2, ',');
            put_number(out, spot.peak_per_m2, 2, ',');
            put_number(out, survey_congested_s(all, spot), 3, '\n');
        }
        free(name);
    }
}
