/* People left, and flows, over time. */
#include <math.h>

#include "client/results/figures/totals.h"
#include "client/results/report/chart.h"
#include "client/results/report/sections.h"
#include "client/results/summary.h"

enum { MOST_FLOW_CHARTS = 60, MOST_BARS = 50, SHORTEST_BAR_S = 5 };

static void mark_time(const chart *frame, const char *class, const char *what, double time_s,
                      int tier)
{
    char *label = text_format("%s at %s s", what, text_number(time_s, 2).text);
    chart_mark(frame, class, label, time_s, tier);
    free(label);
}

static void write_marks(const chart *frame, const muster_summary *summary)
{
    const char *status = muster_run_status_name(summary->world->status);
    bool complete = !isnan(summary->egress_time_s);
    mark_time(frame, status, status, complete ? summary->egress_time_s : summary->world->time_s, 0);
    if (!isnan(summary->alarm_s)) /* Above the other label, where the two could meet. */
        mark_time(frame, "", "alarm", summary->alarm_s,
                  summary->alarm_s > 0.15 * summary->world->time_s);
}

void report_people_left(FILE *out, const muster_results *results)
{
    if (!summary_people(results->summary->world))
        return;
    const size_t count = results->timeline->moment_count;
    chart_point *left = MUSTER_NEW(chart_point, 2 * count), *to_come = left + count;
    chart frame = {.out = out, .max_x = fmax(results->summary->world->time_s, 1), .counts = true};
    bool has_sources = false;
    for (size_t i = 0; i < count; i++) {
        const muster_moment *now = results->timeline->moments[i];
        left[i] = (chart_point){now->time_s, now->left};
        to_come[i] = (chart_point){now->time_s, now->to_come};
        frame.max_y = fmax(frame.max_y, fmax(now->left, now->to_come));
        has_sources |= now->to_come > 0;
    }
    page_section_begin(out, "People left over time", false);
    chart_begin(&frame, "People left over time", "Time (s)");
    chart_area(&frame, "under", left, count);
    if (has_sources)
        chart_line(&frame, "curve second", to_come, count);
    chart_line(&frame, "curve", left, count);
    write_marks(&frame, results->summary);
    chart_end(&frame);
    page_note(out, "Everyone who is there, and has yet to arrive at an exit or a place.%s",
              has_sources ? " The dashed line counts those who have yet to come in." : "");
    page_section_end(out);
    free(left);
}

/* A last bar of under half the length would be mostly chance, so it joins the one before. */
static size_t flow_bars(const muster_timeline *timeline, size_t site, size_t per_bar,
                        chart_point *points)
{
    const size_t last = timeline->moment_count - 1;
    size_t count = 0;
    for (size_t from = 0, to; from < last; from = to) {
        to = from + per_bar + (per_bar + 1) / 2 < last ? from + per_bar : last;
        points[count++] =
            (chart_point){timeline->moments[from]->time_s, flow_between(timeline, site, from, to)};
    }
    points[count] = (chart_point){timeline->moments[last]->time_s, 0};
    return count + 1;
}

static void write_flow_chart(chart frame, const muster_site_use *site, const chart_point *points,
                             size_t count)
{
    const char *kind = muster_site_kind_name(site->kind);
    fprintf(frame.out, "<figure class=\"%s\"><figcaption>", kind);
    text_write_html(frame.out, site->name);
    fprintf(frame.out, "<small>%s</small></figcaption>\n", kind);
    chart_begin(&frame, "Flow over time", "");
    chart_bars(&frame, "bars", points, count);
    chart_end(&frame);
    fputs("</figure>\n", frame.out);
}

void report_flows(FILE *out, const muster_results *results)
{
    const muster_summary *summary = results->summary;
    const muster_timeline *timeline = results->timeline;
    size_t used[MOST_FLOW_CHARTS], used_count = 0, unshown = 0;
    for (size_t site = 0; site < summary->site_count; site++) {
        if (!summary->sites[site]->count || summary->sites[site]->kind == MUSTER_SITE_PLACE)
            continue;
        if (used_count < MOST_FLOW_CHARTS)
            used[used_count++] = site;
        else
            unshown++;
    }
    if (!used_count)
        return;

    const double bar_s =
        fmax(SHORTEST_BAR_S, report_round_step(2.5 * summary->world->time_s / MOST_BARS));
    const size_t per_bar = (size_t)fmax(1, round(bar_s / timeline->interval_s));
    chart_point *points = MUSTER_NEW(chart_point, timeline->moment_count);
    chart frame = {.out = out, .max_x = summary->world->time_s, .is_small = true};
    for (size_t i = 0; i < used_count; i++)
        for (size_t bar = flow_bars(timeline, used[i], per_bar, points); bar-- > 0;)
            frame.max_y = fmax(frame.max_y, points[bar].y);

    page_section_begin(out, "Flow over time", used_count > 3);
    fputs("<div class=\"multiples\">\n", out);
    for (size_t i = 0; i < used_count; i++)
        write_flow_chart(frame, summary->sites[used[i]], points,
                         flow_bars(timeline, used[i], per_bar, points));
    fputs("</div>\n", out);
    page_note(out, "Persons a second against the time in seconds, in bars of %s s.%s",
              text_number((double)per_bar * timeline->interval_s, 2).text,
              unshown ? " More are in " FLOWS_FILE "." : "");
    page_section_end(out);
    free(points);
}
