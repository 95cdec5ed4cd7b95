/* The top of a study's report.html. The report of one of its runs follows. */
#include <inttypes.h>
#include <math.h>

#include "client/command/study/study.h"
#include "client/results/report/chart.h"
#include "client/results/report/page.h"
#include "study_style.h"

enum { FEWEST_BARS = 12, MOST_BARS = 32 };

const char *study_page_style(void)
{
    return study_style;
}

static void write_header(FILE *out, const study *work, const char *title)
{
    const tally all = tally_of(work->runs, work->run_count);
    fputs("<header>\n<p class=\"brand\"><b>Muster</b>Evacuation study</p>\n<h1>", out);
    text_write_html(out, title);
    fputs("</h1>\n<p>", out);
    for (run_end end = 0; end < END_COUNT; end++)
        if (all.ends[end])
            fprintf(out, "<span class=\"badge %s\">%s %s</span>", end_names[end],
                    text_count(all.ends[end]).text, end_names[end]);
    fprintf(out, "Seeds %" PRIu64 " to %" PRIu64, work->runs->seed,
            work->runs[work->seed_count - 1].seed);
    if (work->varied.key) {
        fputs(", for each value of <code>", out);
        text_write_html(out, work->varied.key);
        fputs("</code>", out);
    }
    fputs(".</p>\n</header>\n", out);
}

static void write_estimate(FILE *out, const char *name, double time_s, interval bounds)
{
    char *remark = text_format("95 %% confidence: %s", study_interval_text(bounds).text);
    page_figure(out, name, time_s, 2, "s", remark);
    free(remark);
}

static void write_figures(FILE *out, const statistics *egress)
{
    fputs("<dl class=\"figures\">\n", out);
    write_estimate(out, "95th percentile", egress->p95, egress->p95_ci95);
    write_estimate(out, "Mean egress time", egress->mean, egress->mean_ci95);
    page_figure(out, "Fastest run", egress->min, 2, "s", "from time 0");
    page_figure(out, "Slowest run", egress->max, 2, "s", "from time 0");
    fputs("</dl>\n", out);
}

static void write_table(FILE *out, const study *work)
{
    page_section_begin(out, "Egress time by value", true);
    page_table_begin(out, "<Value|<Runs|Mean (s)|<95 % confidence|95th percentile (s)|"
                          "<95 % confidence|Slowest (s)");
    for (const study_case *one = work->cases; one < work->cases + work->case_count; one++) {
        char *ends = tally_ends(&one->all);
        fputs("<tr>", out);
        page_text_cell(out, "", one->label);
        page_text_cell(out, "", ends);
        page_number_cell(out, one->egress.mean, 2);
        page_text_cell(out, "", study_interval_text(one->egress.mean_ci95).text);
        page_number_cell(out, one->egress.p95, 2);
        page_text_cell(out, "", study_interval_text(one->egress.p95_ci95).text);
        page_number_cell(out, one->egress.max, 2);
        fputs("</tr>\n", out);
        free(ends);
    }
    page_table_end(out, work->case_count, work->case_count, NULL);
    page_section_end(out);
}

static void mark(const chart *frame, const char *what, double time_s, int tier)
{
    char *label = text_format("%s %s", what, study_time_text(time_s).text);
    if (!isnan(time_s))
        chart_mark(frame, "", label, time_s, tier);
    free(label);
}

/* The bars of all cases are alike, and cover `times`. */
static void write_histogram(FILE *out, const study_case *one, spread times)
{
    const double width = report_round_step(fmax(times.max - times.min, 1) / FEWEST_BARS);
    const double first = floor(times.min / width);
    const size_t bars = (size_t)(floor(times.max / width) - first) + 1;
    chart_point points[MOST_BARS + 1] = {0};
    chart frame = {out, first * width, (first + (double)bars) * width, .counts = true};
    for (size_t i = 0; i <= bars; i++)
        points[i].x = (first + (double)i) * width;
    for (size_t i = 0; i < one->all.count; i++) {
        const double time_s = one->runs[i].figures[FIGURE_EGRESS];
        if (!isnan(time_s))
            frame.max_y = fmax(frame.max_y, ++points[(size_t)(floor(time_s / width) - first)].y);
    }
    frame.is_small = one->label != NULL;
    chart_begin(&frame, "Runs by egress time", frame.is_small ? "" : "Egress time (s)");
    chart_bars(&frame, "bars", points, bars + 1);
    if (!frame.is_small)
        mark(&frame, "mean", one->egress.mean, 2);
    mark(&frame, "95th percentile", one->egress.p95, 0);
    chart_end(&frame);
}

static void write_spread(FILE *out, const study *work)
{
    const spread times = tally_of(work->runs, work->run_count).figures[FIGURE_EGRESS];
    if (times.count == 0)
        return;
    page_section_begin(out, "Runs by egress time", work->case_count > 4);
    fputs("<div class=\"cases\">\n", out);
    for (const study_case *one = work->cases; one < work->cases + work->case_count; one++) {
        fputs("<figure><figcaption>", out);
        text_write_html(out, one->label ? one->label : "");
        fputs("</figcaption>\n", out);
        write_histogram(out, one, times);
        fputs("</figure>\n", out);
    }
    fputs("</div>\n", out);
    page_note(out,
              "The 95th percentile is the least time, in seconds from time 0, that 95 %% of the "
              "runs do not exceed. The intervals cover the chance of the draws, and no error "
              "in the inputs or the model. No safety factor is applied.");
    page_section_end(out);
}

static void introduce_run(FILE *out, const study *work, size_t job)
{
    const study_case *one = study_case_of(work, job);
    fprintf(out, "<div class=\"run\">\n<h2>%s</h2>\n<p>All that follows is of seed %" PRIu64,
            isnan(one->egress.p95) ? "One of the slowest runs" : "The run at the 95th percentile",
            work->runs[job].seed);
    if (one->label) {
        fputs(", with the slowest value, <code>", out);
        text_write_html(out, one->label);
        fputs("</code>", out);
    }
    fprintf(out, ". Its status is <b>%s</b>.</p>\n</div>\n", end_names[work->runs[job].end]);
}

char *study_page(const study *work, const char *title, size_t shown_job)
{
    text_stream text;
    FILE *out = text_stream_open(&text);
    write_header(out, work, title);
    if (work->varied.key)
        write_table(out, work);
    else
        write_figures(out, &work->cases->egress);
    for (const study_case *one = work->cases; one < work->cases + work->case_count; one++) {
        caution_list cautions = study_case_cautions(work, one);
        for (size_t i = 0; i < cautions.count; i++)
            page_caution(out, one->label ? one->label : "Caution", cautions.items[i]);
        cautions_release(&cautions);
    }
    if (study_size_caution(work))
        page_caution(out, "Caution", study_size_caution(work));
    write_spread(out, work);
    introduce_run(out, work, shown_job);
    return text_stream_close(&text);
}
