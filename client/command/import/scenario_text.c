/* scenario.yaml, as someone would write it who means to edit it. */
#include <string.h>

#include "client/command/import/draft.h"
#include "client/results/text.h"

/* YAML ends a line at more than a newline, so a comment keeps to plain letters. */
static void write_comment(FILE *out, const char *start, const char *words)
{
    char *printable = text_printable(words);
    fprintf(out, "# %s", start);
    for (const char *next = printable; *next; next++) {
        const bool breaks = !strncmp(next, "\u2028", 3) || !strncmp(next, "\u2029", 3);
        fputc(breaks || *next == '\n' ? ' ' : *next, out);
        next += breaks ? 2 : 0;
    }
    fputc('\n', out);
    free(printable);
}

static void write_shape(FILE *out, const char *indent, const char *key, figure shape)
{
    char *wkt = figure_wkt(shape);
    fprintf(out, "%s%s: %s\n", indent, key, wkt);
    free(wkt);
}

static void write_group(FILE *out, const draft *work, const site *start)
{
    fprintf(out, "  - name: %s\n    count: %ld%s\n", start->name, start->count,
            start->count_is_assumed ? " # Assumed." : "");
    write_shape(out, "    ", "area", start->shape);
    if (start->radius > 0)
        fprintf(out, "    radius: %g\n", start->radius);
    if (start->speed > 0)
        fprintf(out, "    speed: %g\n", start->speed);
    for (size_t i = start->trip.count; i > 1; i--)
        fprintf(out, "%s%s%s", i == start->trip.count ? "    via: [" : ", ",
                work->sites.items[start->trip.items[i - 1]].name, i == 2 ? "]\n" : "");
    if (start->trip.count > 0)
        fprintf(out, "    goal: %s\n", work->sites.items[start->trip.items[0]].name);
}

char *scenario_text(const draft *work)
{
    static const char *const keys[SITE_TYPE_COUNT] = {"exits", "doors", "places", "groups"};
    text_stream text;
    FILE *out = text_stream_open(&text);
    write_comment(out, "Imported from ", basename(work->sketch.path));
    for (size_t i = 0; i < work->assumptions.count; i++)
        write_comment(out, "- ", work->assumptions.items[i]);
    fputs("format: 1\nplan: plan.wkt\n", out);
    for (site_type type = 0; type < SITE_TYPE_COUNT; type++) {
        if (work->site_counts[type] > 0)
            fprintf(out, "%s:\n", keys[type]);
        for (size_t i = 0; i < work->sites.count; i++) {
            const site *one = &work->sites.items[i];
            if (one->type == type && type == SITE_START)
                write_group(out, work, one);
            else if (one->type == type)
                write_shape(out, "  ", one->name, one->shape);
        }
    }
    return text_stream_close(&text);
}
