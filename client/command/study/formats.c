/* A study for programs and spreadsheets. */
#include "client/command/output.h"
#include "client/command/study/study.h"
#include "client/command/variants/files.h"

static json_t *interval_to_json(interval bounds)
{
    return json_pack("[oo]", number_or_null(bounds.low), number_or_null(bounds.high));
}

static json_t *egress_to_json(const study_case *one)
{
    const statistics *egress = &one->egress;
    json_t *values = json_array();
    for (size_t i = 0; i < one->all.count; i++)
        json_array_append_new(values, number_or_null(one->runs[i].figures[FIGURE_EGRESS]));
    return json_pack("{so so so so so so so so so}", "mean", number_or_null(egress->mean),
                     "mean_ci95", interval_to_json(egress->mean_ci95), "p95",
                     number_or_null(egress->p95), "p95_ci95", interval_to_json(egress->p95_ci95),
                     "sd", number_or_null(egress->sd), "min", number_or_null(egress->min), "median",
                     number_or_null(egress->median), "max", number_or_null(egress->max), "values",
                     values);
}

/* A study that has skipped a run writes nothing. */
static void add_tally(const tally *runs, figure_set figures, json_t *object)
{
    tally_to_json(runs, figures, object);
    json_object_del(object, end_names[END_SKIPPED]);
}

static void add_case(const study_case *one, json_t *object)
{
    add_tally(&one->all, STUDIED_FIGURES, object);
    json_object_set_new(object, figure_specs[FIGURE_EGRESS].key, egress_to_json(one));
}

json_t *study_to_json(const study *work)
{
    json_t *whole = json_pack("{si ss}", "format", 1, "release", muster_version());
    if (!work->varied.key) {
        add_case(work->cases, whole);
        return whole;
    }
    /* Times pooled over different cases would mean nothing. */
    const tally all = tally_of(work->runs, work->run_count);
    add_tally(&all, 0, whole);
    json_object_del(whole, "by_seed");
    json_t *cases = json_array();
    for (size_t i = 0; i < work->case_count; i++) {
        const caution_list *cautions = &work->cases[i].cautions;
        json_t *object = json_pack(
            "{ss so}", "value", work->cases[i].label, "cautions",
            json_texts((muster_texts){cautions->count, (const char *const *)cautions->items}));
        add_case(&work->cases[i], object);
        json_array_append_new(cases, object);
    }
    json_object_update_new(whole, json_pack("{sn ss? so}", figure_specs[FIGURE_EGRESS].key,
                                            "varied", work->varied.key, "cases", cases));
    return whole;
}

char *study_cases_csv(const study *work)
{
    text_stream text;
    FILE *out = text_stream_open(&text);
    fputs("value,runs", out);
    for (run_end end = 0; end < END_SKIPPED; end++)
        fprintf(out, ",%s", end_names[end]);
    fputs(",mean_s,mean_low_s,mean_high_s,p95_s,p95_low_s,p95_high_s,sd_s,min_s,median_s,max_s\n",
          out);
    for (const study_case *one = work->cases; one < work->cases + work->case_count; one++) {
        const statistics *time = &one->egress;
        text_write_csv(out, one->label ? one->label : "");
        fprintf(out, ",%zu", one->all.count);
        for (run_end end = 0; end < END_SKIPPED; end++)
            fprintf(out, ",%zu", one->all.ends[end]);
        const double cells[] = {time->mean, time->mean_ci95.low, time->mean_ci95.high,
                                time->p95,  time->p95_ci95.low,  time->p95_ci95.high,
                                time->sd,   time->min,           time->median,
                                time->max};
        for (size_t i = 0; i < MUSTER_COUNT_OF(cells); i++)
            csv_add_number(out, cells[i]);
        fputc('\n', out);
    }
    return text_stream_close(&text);
}

char *study_runs_csv(const study *work)
{
    text_stream text;
    FILE *out = text_stream_open(&text);
    outcome_write_csv_headings(out, "value", STUDIED_FIGURES);
    for (size_t job = 0; job < work->run_count; job++) {
        const outcome *run = &work->runs[job];
        const char *label = study_case_of(work, job)->label;
        text_write_csv(out, label ? label : "");
        outcome_write_csv(out, run, STUDIED_FIGURES);
    }
    return text_stream_close(&text);
}
