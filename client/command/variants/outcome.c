#include "client/command/variants/outcome.h"

#include <inttypes.h>
#include <math.h>

#include "base/memory.h"
#include "client/command/variants/files.h"

const char *const end_names[END_COUNT] = {
    [END_COMPLETE] = "complete", [END_STALLED] = "stalled", [END_STOPPED] = "stopped",
    [END_REFUSED] = "refused",   [END_FAILED] = "failed",   [END_SKIPPED] = "skipped",
};

/* clang-format off */
const figure_spec figure_specs[FIGURE_COUNT] = {
    [FIGURE_TIME_TO_GOAL] = {"time_to_goal_s", "Time to goal", "s", 1,
        "The mean time at which people arrived."},
    [FIGURE_EGRESS] = {"egress_time_s", "Egress time", "s", 1,
        "The time at which the last arrived."},
    [FIGURE_COLLISIONS] = {"collisions", "Collisions", "a run", 1,
        "Times that two bodies came to overlap by over a tenth."},
    [FIGURE_PATH] = {"path_length_m", "Path length", "m", 2,
        "The mean distance that people walked."},
    [FIGURE_ACCELERATION] = {"acceleration_m_s2", "Smoothness", "m/s²", 2,
        "The mean acceleration while moving. Less is smoother."},
    [FIGURE_COST] = {"agent_step_ns", "Cost", "ns", 0,
        "Wall time for each agent and step."},
    [FIGURE_FLOW] = {"flow_per_s", "Flow", "1/s", 3,
        "People a second, from the first to the last."},
};
/* clang-format on */

outcome outcome_for(uint64_t seed)
{
    outcome run = {.seed = seed, .end = END_SKIPPED};
    for (figure_id id = 0; id < FIGURE_COUNT; id++)
        run.figures[id] = NAN;
    return run;
}

void outcome_fail(outcome *run, run_end end, const char *why)
{
    *run = outcome_for(run->seed);
    run->end = end;
    run->why = why ? text_printable(why) : NULL;
}

void outcomes_release(outcome *runs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        free(runs[i].why);
    free(runs);
}

/* By Welford's method. */
static spread spread_of(const outcome *runs, size_t count, figure_id id)
{
    spread values = {.min = NAN, .max = NAN};
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        double value = runs[i].figures[id], step = value - values.mean;
        if (isnan(value))
            continue;
        values.mean += step / (double)++values.count;
        squares += step * (value - values.mean);
        values.min = fmin(values.min, value);
        values.max = fmax(values.max, value);
    }
    values.mean = values.count > 0 ? values.mean : NAN;
    values.sd = values.count > 1 ? sqrt(squares / (double)(values.count - 1)) : NAN;
    return values;
}

tally tally_of(const outcome *runs, size_t count)
{
    tally all = {.runs = runs, .count = count};
    for (size_t i = 0; i < count; i++)
        all.ends[runs[i].end]++;
    for (figure_id id = 0; id < FIGURE_COUNT; id++)
        all.figures[id] = spread_of(runs, count, id);
    return all;
}

json_t *number_or_null(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *outcome_to_json(const outcome *run, figure_set figures)
{
    /* Jansson's integers have a sign. */
    json_t *seed = run->seed <= INT64_MAX ? json_integer((json_int_t)run->seed)
                                          : json_sprintf("%" PRIu64, run->seed);
    bool ran = outcome_ran(run);
    json_t *object =
        json_pack("{so ss ss? so? so?}", "seed", seed, "status", end_names[run->end], "reason",
                  run->why, "arrived", ran ? json_integer(run->arrived) : NULL, "state_hash",
                  ran ? json_sprintf("%016" PRIx64, run->state_hash) : NULL);
    for (figure_id id = 0; id < FIGURE_COUNT; id++)
        if (figures & FIGURE_BIT(id))
            json_object_set_new(object, figure_specs[id].key, number_or_null(run->figures[id]));
    return object;
}

void outcome_write_csv_headings(FILE *out, const char *first, figure_set figures)
{
    fprintf(out, "%s,seed,status,arrived", first);
    for (figure_id id = 0; id < FIGURE_COUNT; id++)
        if (figures & FIGURE_BIT(id))
            fprintf(out, ",%s", figure_specs[id].key);
    fputs(",reason\n", out);
}

void outcome_write_csv(FILE *out, const outcome *run, figure_set figures)
{
    fprintf(out, ",%" PRIu64 ",%s", run->seed, end_names[run->end]);
    csv_add_number(out, outcome_ran(run) ? (double)run->arrived : NAN);
    for (figure_id id = 0; id < FIGURE_COUNT; id++)
        if (figures & FIGURE_BIT(id))
            csv_add_number(out, run->figures[id]);
    fputc(',', out);
    text_write_csv(out, run->why ? run->why : "");
    fputc('\n', out);
}

void tally_to_json(const tally *runs, figure_set figures, json_t *object)
{
    json_object_set_new(object, "runs", json_integer((json_int_t)runs->count));
    for (run_end end = 0; end < END_COUNT; end++)
        json_object_set_new(object, end_names[end], json_integer((json_int_t)runs->ends[end]));
    for (figure_id id = 0; id < FIGURE_COUNT; id++) {
        spread values = runs->figures[id];
        if (figures & FIGURE_BIT(id))
            json_object_set_new(object, figure_specs[id].key,
                                json_pack("{so so so so}", "mean", number_or_null(values.mean),
                                          "sd", number_or_null(values.sd), "min",
                                          number_or_null(values.min), "max",
                                          number_or_null(values.max)));
    }
    json_t *by_seed = json_array();
    for (size_t i = 0; i < runs->count; i++)
        json_array_append_new(by_seed, outcome_to_json(&runs->runs[i], figures));
    json_object_set_new(object, "by_seed", by_seed);
}

muster_status tally_judge(const tally *runs, bool *people_left, muster_error *error)
{
    const size_t lost = runs->ends[END_REFUSED] + runs->ends[END_FAILED];
    *people_left = runs->ends[END_STALLED] > 0;
    return lost ? muster_fail(error, MUSTER_FAILED, "%zu of %zu runs were refused or failed", lost,
                              runs->count)
                : MUSTER_OK;
}

char *tally_ends(const tally *runs)
{
    text_stream text;
    FILE *out = text_stream_open(&text);
    const char *comma = "";
    for (run_end end = 0; end < END_COUNT; end++) {
        if (runs->ends[end]) {
            fprintf(out, "%s%zu %s", comma, runs->ends[end], end_names[end]);
            comma = ", ";
        }
    }
    return text_stream_close(&text);
}

number_text spread_text(spread values, int decimals)
{
    number_text shown = {"—"};
    if (values.count == 1)
        snprintf(shown.text, sizeof shown.text, "%.*f", decimals, values.mean);
    if (values.count > 1)
        snprintf(shown.text, sizeof shown.text, "%.*f ± %.*f", decimals, values.mean, decimals,
                 values.sd);
    return shown;
}
