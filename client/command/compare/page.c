/* compare.html: one file, with no script, in the style of a run's report. */
#include <inttypes.h>
#include <math.h>

#include "client/command/compare/comparison.h"
#include "client/results/cautions.h"
#include "client/results/report/sections.h"
#include "client/results/summary.h"
#include "compare_style.h"

enum { MOST_DOTS = 200 };

static void write_header(FILE *out, const comparison *match, const char *title)
{
    fputs("<header>\n<p class=\"brand\"><b>Muster</b>Comparison of kinds</p>\n<h1>", out);
    text_write_html(out, title);
    fprintf(out, "</h1>\n<p>%s agents, on %s seed%s from %" PRIu64 ".</p>\n</header>\n",
            text_count(match->scenario.start->summary->world->agents).text,
            text_count(match->run_count).text, match->run_count == 1 ? "" : "s",
            match->scenario.first_seed);
}

static void write_row(FILE *out, const contender *entry, size_t index)
{
    fprintf(out, "<tr><td class=\"text g%zu\"><i class=\"key\"></i>", index % GROUP_HUES);
    text_write_html(out, entry->kind->name);
    fputs("</td><td class=\"text\">", out);
    for (run_end end = 0; end < END_COUNT; end++)
        if (entry->all.ends[end])
            fprintf(out, "<span class=\"badge %s\">%zu %s</span>", end_names[end],
                    entry->all.ends[end], end_names[end]);
    fputs("</td>", out);
    for (figure_id id = 0; id < FIGURE_COUNT; id++)
        if (COMPARED_FIGURES & FIGURE_BIT(id))
            fprintf(out, "<td>%s</td>",
                    spread_text(entry->all.figures[id], figure_specs[id].decimals).text);
    fputs("</tr>\n", out);
}

static void write_table(FILE *out, const comparison *match)
{
    fputs("<section>\n<div class=\"rows\"><table>\n"
          "<thead><tr><th class=\"text\">Kind</th><th class=\"text\">Runs</th>",
          out);
    for (figure_id id = 0; id < FIGURE_COUNT; id++)
        if (COMPARED_FIGURES & FIGURE_BIT(id))
            fprintf(out, "<th>%s<small>%s</small></th>", figure_specs[id].name,
                    figure_specs[id].unit);
    fputs("</tr></thead>\n", out);
    for (size_t k = 0; k < match->kinds.count; k++)
        write_row(out, &match->kinds.items[k], k);
    fputs("</table></div>\n<p class=\"note\">Means over the seeds, ± their standard deviation. "
          "Times, paths and smoothness are of complete runs alone. In the plots a dot is a run, a "
          "ring is one that is not complete, and the bar is the mean.</p>\n</section>\n",
          out);
}

static void write_cautions(FILE *out, const comparison *match)
{
    caution_list cautions = cautions_find(match->scenario.start->description, NULL);
    for (size_t i = 0; i < cautions.count; i++)
        page_caution(out, "Caution", cautions.items[i]);
    cautions_release(&cautions);
    for (size_t k = 0; k < match->kinds.count; k++) {
        const contender *entry = &match->kinds.items[k];
        for (size_t i = 0; i < entry->notes.count; i++)
            page_caution(out, entry->kind->name, entry->notes.items[i]);
    }
}

static void write_strip(FILE *out, const tally *all, figure_id id, double end)
{
    for (size_t i = 0; i < all->count && i < MOST_DOTS; i++)
        if (!isnan(all->runs[i].figures[id]))
            fprintf(out, "<i%s style=\"left:%.2f%%\"></i>",
                    all->runs[i].end == END_COMPLETE ? "" : " class=\"open\"",
                    100 * all->runs[i].figures[id] / end);
    if (all->figures[id].count)
        fprintf(out, "<b style=\"left:%.2f%%\"></b>", 100 * all->figures[id].mean / end);
    else
        fputs("<span>no figure</span>", out);
}

/* A row of dots for each kind, on an axis from 0. */
static void write_plot(FILE *out, const comparison *match, figure_id id)
{
    const figure_spec *spec = &figure_specs[id];
    double most = 0;
    for (size_t k = 0; k < match->kinds.count; k++)
        most = fmax(most, match->kinds.items[k].all.figures[id].max);
    const double step = most > 0 ? report_round_step(most / 2.5) : 1;
    const int steps = (int)fmax(1, ceil(most / step));

    fprintf(
        out,
        "<section>\n<h2>%s<small>%s</small></h2>\n<div class=\"dots\" style=\"--step:%.4f%%\">\n",
        spec->name, spec->unit, 100.0 / steps);
    for (size_t k = 0; k < match->kinds.count; k++) {
        fputs("<p>", out);
        text_write_html(out, match->kinds.items[k].kind->name);
        fprintf(out, "</p><p class=\"strip g%zu\">", k % GROUP_HUES);
        write_strip(out, &match->kinds.items[k].all, id, steps * step);
        fputs("</p>\n", out);
    }
    fputs("<p></p><p class=\"axis\">", out);
    for (int i = 0; i <= steps; i++)
        fprintf(out, "<span style=\"left:%.2f%%\">%s</span>", 100.0 * i / steps,
                text_number(i * step, 6).text);
    fprintf(out, "</p>\n</div>\n<p class=\"note\">%s</p>\n</section>\n", spec->meaning);
}

static void write_tracks(FILE *out, contender *entry)
{
    if (!entry->picture.results)
        return;
    char *heading = text_format("%s: seed %" PRIu64 ", %s", entry->kind->name, entry->runs->seed,
                                end_names[entry->runs->end]);
    report_plan(out, heading, entry->picture.results, &entry->picture.tracks);
    free(heading);
}

char *comparison_page(comparison *match, const char *title)
{
    text_stream text;
    FILE *out = text_stream_open(&text);
    report_head(out, title, compare_style);
    fputs("<body>\n", out);
    write_header(out, match, title);
    fputs("<main>\n", out);
    write_table(out, match);
    write_cautions(out, match);
    fputs("<div class=\"pairs\">\n", out);
    for (figure_id id = 0; id < FIGURE_COUNT; id++)
        if (COMPARED_FIGURES & FIGURE_BIT(id))
            write_plot(out, match, id);
    for (size_t k = 0; k < match->kinds.count; k++)
        write_tracks(out, &match->kinds.items[k]);
    fputs("</div>\n</main>\n</body>\n</html>\n", out);
    return text_stream_close(&text);
}
