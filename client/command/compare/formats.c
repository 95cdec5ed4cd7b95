/* A comparison for programs and spreadsheets. */
#include "client/command/compare/comparison.h"
#include "client/command/output.h"
#include "client/command/variants/files.h"

json_t *comparison_to_json(const comparison *match)
{
    json_t *kinds = json_array();
    for (size_t k = 0; k < match->kinds.count; k++) {
        const contender *entry = &match->kinds.items[k];
        muster_texts notes = {entry->notes.count, (const char *const *)entry->notes.items};
        json_t *object =
            json_pack("{ss so}", "kind", entry->kind->name, "notes", json_texts(notes));
        tally_to_json(&entry->all, COMPARED_FIGURES, object);
        json_array_append_new(kinds, object);
    }
    return json_pack("{si sI so}", "format", 1, "agents",
                     (json_int_t)match->scenario.start->summary->world->agents, "kinds", kinds);
}

char *comparison_kinds_csv(const comparison *match)
{
    text_stream text;
    FILE *out = text_stream_open(&text);
    fputs("kind,runs", out);
    for (run_end end = 0; end < END_COUNT; end++)
        fprintf(out, ",%s", end_names[end]);
    for (figure_id id = 0; id < FIGURE_COUNT; id++)
        if (COMPARED_FIGURES & FIGURE_BIT(id))
            fprintf(out, ",%s,%s_sd", figure_specs[id].key, figure_specs[id].key);
    fputc('\n', out);

    for (size_t k = 0; k < match->kinds.count; k++) {
        const tally *all = &match->kinds.items[k].all;
        text_write_csv(out, match->kinds.items[k].kind->name);
        fprintf(out, ",%zu", all->count);
        for (run_end end = 0; end < END_COUNT; end++)
            fprintf(out, ",%zu", all->ends[end]);
        for (figure_id id = 0; id < FIGURE_COUNT; id++) {
            if (COMPARED_FIGURES & FIGURE_BIT(id)) {
                csv_add_number(out, all->figures[id].mean);
                csv_add_number(out, all->figures[id].sd);
            }
        }
        fputc('\n', out);
    }
    return text_stream_close(&text);
}

char *comparison_runs_csv(const comparison *match)
{
    text_stream text;
    FILE *out = text_stream_open(&text);
    outcome_write_csv_headings(out, "kind", COMPARED_FIGURES);
    for (size_t k = 0; k < match->kinds.count; k++)
        for (size_t i = 0; i < match->run_count; i++) {
            text_write_csv(out, match->kinds.items[k].kind->name);
            outcome_write_csv(out, &match->kinds.items[k].runs[i], COMPARED_FIGURES);
        }
    return text_stream_close(&text);
}
