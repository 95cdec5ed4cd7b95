#include "client/results/report/report.h"

#include <math.h>

#include "client/results/cautions.h"
#include "client/results/report/sections.h"
#include "client/results/summary.h"

typedef struct {
    double *times_s; /* Rising. */
    size_t count;
} arrival_times;

static int compare_times(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static arrival_times sort_arrivals(const muster_results *results)
{
    uint32_t agents = results->summary->world->agents;
    arrival_times arrivals = {.times_s = MUSTER_NEW(double, agents)};
    for (uint32_t id = 0; id < agents; id++)
        if (!isnan(results->arrival_s[id]))
            arrivals.times_s[arrivals.count++] = results->arrival_s[id];
    qsort(arrivals.times_s, arrivals.count, sizeof(double), compare_times);
    return arrivals;
}

static void write_header(FILE *out, const char *title, const muster_world_info *world)
{
    fputs("<header>\n<p class=\"brand\"><b>Muster</b>Evacuation report</p>\n<h1>", out);
    text_write_html(out, title);
    const char *status = muster_run_status_name(world->status);
    char *sentence = summary_sentence(world);
    fprintf(out, "</h1>\n<p><span class=\"badge %s\">%s</span>%s</p>\n</header>\n", status, status,
            sentence);
    free(sentence);
}

static void write_egress_figure(FILE *out, const muster_summary *summary)
{
    char remark[2 * NUMBER_TEXT_SIZE] = "from time 0";
    if (isnan(summary->egress_time_s))
        snprintf(remark, sizeof remark, "none: the run is not complete");
    else if (summary->alarm_s > 0 && summary->alarm_s <= summary->egress_time_s)
        snprintf(remark, sizeof remark, "%s s after the alarm",
                 text_number(summary->egress_time_s - summary->alarm_s, 2).text);
    char *left_out = summary_left_out(summary);
    char *whole = text_format("%s%s%s", remark, left_out ? "; " : "", left_out ? left_out : "");
    page_figure(out, "Egress time", summary->egress_time_s, 2, "s", whole);
    free(whole);
    free(left_out);
}

static void write_share_figure(FILE *out, const char *name, uint64_t percent, uint32_t agents,
                               arrival_times arrivals)
{
    uint64_t needed = (percent * agents + 99) / 100;
    if (needed > 0 && needed <= arrivals.count)
        page_figure(out, name, arrivals.times_s[needed - 1], 2, "s", "from time 0");
    else
        page_figure(out, name, NAN, 2, "s", "not reached");
}

static char *congestion_remark(const survey *all)
{
    if (!all->places.count)
        return text_format("nowhere above %g per m² for %g s", MUSTER_CONGESTED_PER_M2,
                           MUSTER_CONGESTED_FOR_S);
    const double share = all->places.items[0].share;
    if (!isfinite(share))
        return text_format("above %g per m², so far", MUSTER_CONGESTED_PER_M2);
    return text_format("%.1f %% of the evacuation%s", 100 * share,
                       share > SIGNIFICANT_SHARE ? ": significant" : "");
}

static void write_density_figures(FILE *out, const survey *all)
{
    const muster_description *description = all->results->description;
    if (!all->results->recorded) {
        page_figure(out, "Highest density", NAN, 1, "", "not measured: no recording");
        page_figure(out, "Longest congestion", NAN, 1, "", "not measured: no recording");
        return;
    }
    const surveyed_floor *densest = all->floors;
    for (size_t i = 1; i < description->floor_count; i++)
        densest = all->floors[i].peak_per_m2 > densest->peak_per_m2 ? &all->floors[i] : densest;
    char *remark = has_storeys(description) ? text_format("on %s", densest->info->name)
                                            : text_format("at any spot and time");
    page_figure(out, "Highest density", densest->peak_per_m2, 1, "per m²", remark);
    free(remark);
    remark = congestion_remark(all);
    page_figure(out, "Longest congestion", all->places.count ? all->places.items[0].duration_s : 0,
                1, "s", remark);
    free(remark);
}

static void write_figures(FILE *out, const survey *all)
{
    const muster_summary *summary = all->results->summary;
    const uint32_t people = summary_people(summary->world);
    arrival_times arrivals = sort_arrivals(all->results);
    char *of_all = text_format("of %s", text_count(people).text);
    fputs("<dl class=\"figures thirds\">\n", out);
    write_egress_figure(out, summary);
    write_share_figure(out, "Half had arrived by", 50, people, arrivals);
    write_share_figure(out, "95 % had arrived by", 95, people, arrivals);
    page_figure(out, "Arrived", summary->world->arrived, 0, "", of_all);
    write_density_figures(out, all);
    fputs("</dl>\n", out);
    free(of_all);
    free(arrivals.times_s);
}

static void write_cautions(FILE *out, const muster_results *results)
{
    caution_list cautions = cautions_find(results->description, results);
    for (size_t i = 0; i < cautions.count; i++)
        page_caution(out, "Caution", cautions.items[i]);
    cautions_release(&cautions);
}

void report_write(FILE *out, const char *title, const report_opening *opening, survey *all)
{
    const muster_results *results = all->results;
    report_head(out, title, opening ? opening->style : "");
    fputs("<body>\n", out);
    if (opening)
        fputs(opening->html, out);
    else
        write_header(out, title, results->summary->world);
    fputs("<main>\n", out);
    write_figures(out, all);
    write_cautions(out, results);
    track_set *tracks = &all->floors[0].tracks;
    if (!has_storeys(results->description))
        report_plan(out, tracks->count ? "Plan and tracks" : "Plan", results, tracks);
    report_stuck(out, results);
    report_people_left(out, results);
    report_sites(out, results);
    report_flows(out, results);
    report_congestion(out, all);
    report_floors(out, all);
    report_zones(out, all);
    report_groups(out, results);
    report_inputs(out, results, !opening);
    fputs("</main>\n</body>\n</html>\n", out);
}
