/* muster compare. */
#include <string.h>

#include "client/command/compare/comparison.h"
#include "client/command/output.h"
#include "client/command/progress.h"
#include "client/command/show.h"
#include "client/command/variants/files.h"
#include "client/command/variants/table.h"
#include "client/results/folder.h"

enum { USUAL_RUNS = 10 };
#define PAGE_FILE "compare.html"

static muster_status enter_kinds(comparison *match, const word_list *lists, muster_error *error)
{
    muster_status status = MUSTER_OK;
    for (size_t i = 0; status == MUSTER_OK && i < lists->count; i++) {
        char *list = muster_copy_text(lists->items[i]), *rest = list;
        for (char *name; status == MUSTER_OK && (name = strtok_r(rest, ", ", &rest));)
            status = comparison_enter(match, name, error);
        free(list);
    }
    if (status == MUSTER_OK && match->kinds.count == 0)
        return muster_fail(error, MUSTER_INVALID, "--kinds names none; write --kinds walker,orca");
    return status;
}

static muster_status save(comparison *match, const json_t *json, const char *folder,
                          muster_error *error)
{
    char *title = scenario_title(match->scenario.path), *page = comparison_page(match, title);
    free(title);
    MUSTER_TRY(files_save(folder, PAGE_FILE, page, error));
    MUSTER_TRY(files_save(folder, "compare.csv", comparison_kinds_csv(match), error));
    MUSTER_TRY(files_save(folder, "runs.csv", comparison_runs_csv(match), error));
    return files_save_json(folder, "compare.json", json, error);
}

static void print(const comparison *match)
{
    table_row *rows = MUSTER_NEW(table_row, match->kinds.count);
    for (size_t k = 0; k < match->kinds.count; k++)
        rows[k] = (table_row){match->kinds.items[k].kind->name, &match->kinds.items[k].all};
    table_print(rows, match->kinds.count, COMPARED_FIGURES);
    free(rows);
    const char *gap = "\n";
    for (size_t k = 0; k < match->kinds.count; k++) {
        const contender *entry = &match->kinds.items[k];
        for (size_t i = 0; i < entry->notes.count; i++, gap = "")
            output_text(stdout, "%s%s: %s\n", gap, entry->kind->name, entry->notes.items[i]);
    }
}

static muster_status judge(invocation *call, const comparison *match, muster_error *error)
{
    tally all = {.count = match->kinds.count * match->run_count};
    for (size_t k = 0; k < match->kinds.count; k++)
        for (run_end end = 0; end < END_COUNT; end++)
            all.ends[end] += match->kinds.items[k].all.ends[end];
    return tally_judge(&all, &call->people_left, error);
}

static muster_status compare(invocation *call, comparison *match, muster_error *error)
{
    const arguments *given = &call->given;
    const char *folder = given->options[OPTION_OUT];
    MUSTER_TRY(subject_read(call, &match->scenario, error));
    MUSTER_TRY(enter_kinds(match, &given->all_values[OPTION_KIND_NAMES], error));
    MUSTER_TRY(folder_prepare(folder, error));
    comparison_run(match, &call->crew, given->options[OPTION_UNTIL] ? &given->until_s : NULL);

    json_t *json = comparison_to_json(match);
    muster_status saving = save(match, json, folder, error);
    progress_clear();
    if (call->json) /* Even if the files could not be written, the figures are not lost. */
        output_json(json_incref(json));
    else
        print(match);
    json_decref(json);
    MUSTER_TRY(saving);
    if (!call->json) {
        char *page = text_path(folder, PAGE_FILE);
        output_text(stdout, "\nPlots and tracks: %s\n", page);
        free(page);
    }
    show_cautions(match->scenario.start->description, NULL);
    return judge(call, match, error);
}

muster_status command_compare(invocation *call, muster_error *error)
{
    comparison match = {.run_count = call->given.runs ? call->given.runs : USUAL_RUNS};
    muster_status status = compare(call, &match, error);
    comparison_release(&match);
    return status;
}
