#include "client/results/cautions.h"

#include <math.h>
#include <string.h>

#include "client/results/shapes.h"
#include "client/results/text.h"

/* Persons per metre and second: the most in the bottleneck experiments (Daamen, 2010). */
static const double FASTEST_DOOR = 2.8;

static const double DENSEST_PLACE = 5.0; /* Persons per square metre. */

/* A flow is taken over this many people, so that one rank arriving abreast is no rush. */
enum { SPELL = 30 };

typedef struct {
    int32_t site;
    double time_s;
} departure;

static int by_site_and_time(const void *a, const void *b)
{
    const departure *first = a, *second = b;
    if (first->site != second->site)
        return first->site < second->site ? -1 : 1;
    return (first->time_s > second->time_s) - (first->time_s < second->time_s);
}

static double width_of(const muster_site_info *site)
{
    GEOSGeometry *shape = shape_read(site->wkt);
    if (!shape)
        return INFINITY;
    shape_box box = shape_bounds(shape);
    GEOSGeom_destroy(shape);
    return hypot(box.max_x - box.min_x, box.max_y - box.min_y);
}

/* A wide exit needs a longer spell to show the same. */
static double peak_flow(const departure *departures, size_t count, double width_m)
{
    double peak = 0.0, people = SPELL * fmax(width_m, 1.0);
    size_t spell = (size_t)fmin(people, (double)count);
    for (size_t last = spell; last < count; last++) {
        double spell_s = departures[last].time_s - departures[last - spell].time_s;
        peak = spell_s > 0.0 ? fmax(peak, (double)spell / spell_s) : peak;
    }
    return peak;
}

static void judge_exit(const muster_site_info *site, const departure *departures, size_t count,
                       const char *cause, caution_list *cautions)
{
    double width_m = width_of(site), flow = peak_flow(departures, count, width_m);
    if (flow > FASTEST_DOOR * width_m && cautions->count < MOST_CAUTIONS)
        MUSTER_PUSH(*cautions,
                    text_format("exit '%s' took up to %.1f persons a second, more than a door "
                                "%.1f m wide can%s",
                                site->name, flow, width_m, cause));
}

static const char *cause_of_haste(const muster_description *description)
{
    for (size_t i = 0; i < description->group_count; i++)
        if (strcmp(description->groups[i]->kind, "walker") != 0)
            return ". Only the kind 'walker' is made to pass doors as people do; use it for egress "
                   "times, or give the exit a max_flow.";
    return ", because people leave as soon as they touch it. If it stands for a door, draw the "
           "opening with the exit beyond it, or give it a max_flow.";
}

static void judge_exits(const muster_results *results, caution_list *cautions)
{
    const muster_site_info *const *sites = results->description->sites;
    departure *departures = MUSTER_NEW(departure, results->summary->world->agents);
    size_t count = 0;
    for (uint32_t id = 0; id < results->summary->world->agents; id++) {
        int32_t site = results->arrival_site[id];
        if (site >= 0 && sites[site]->kind == MUSTER_SITE_EXIT)
            departures[count++] = (departure){site, results->arrival_s[id]};
    }
    qsort(departures, count, sizeof *departures, by_site_and_time);

    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && departures[end].site == departures[first].site)
            end++;
        judge_exit(sites[departures[first].site], departures + first, end - first,
                   cause_of_haste(results->description), cautions);
    }
    free(departures);
}

static void judge_places(const muster_results *results, caution_list *cautions)
{
    for (size_t i = 0; i < results->description->site_count; i++) {
        const muster_site_info *site = results->description->sites[i];
        GEOSGeometry *shape = site->kind == MUSTER_SITE_PLACE ? shape_read(site->wkt) : NULL;
        if (!shape)
            continue;
        double area_m2 = 0.0;
        GEOSArea(shape, &area_m2);
        GEOSGeom_destroy(shape);
        uint32_t people = results->summary->sites[i]->count;
        if (people > ceil(DENSEST_PLACE * area_m2) && cautions->count < MOST_CAUTIONS)
            MUSTER_PUSH(*cautions,
                        text_format("place '%s' counts %s people on %.1f m², so some may have been "
                                    "pushed out of it. Draw it larger, or give it a capacity.",
                                    site->name, text_count(people).text, area_m2));
    }
}

caution_list cautions_find(const muster_description *description, const muster_results *results)
{
    caution_list cautions = {0};
    for (size_t i = 0; i < description->caution_count; i++)
        MUSTER_PUSH(cautions, muster_copy_text(description->cautions[i]));
    if (results) {
        judge_exits(results, &cautions);
        judge_places(results, &cautions);
    }
    for (size_t i = 0; i < description->floor_count; i++)
        cautions_judge_doors(description, description->floors[i], &cautions);
    return cautions;
}

void cautions_release(caution_list *cautions)
{
    for (size_t i = 0; i < cautions->count; i++)
        free(cautions->items[i]);
    free(cautions->items);
}

json_t *cautions_to_json(const muster_description *description, const muster_results *results)
{
    caution_list cautions = cautions_find(description, results);
    json_t *list = json_array();
    for (size_t i = 0; i < cautions.count; i++)
        json_array_append_new(list, json_string(cautions.items[i]));
    cautions_release(&cautions);
    return list;
}
