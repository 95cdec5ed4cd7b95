/* A study's figures in words, for the terminal and the page. */
#include <math.h>
#include <string.h>

#include "client/command/output.h"
#include "client/command/study/study.h"

number_text study_time_text(double time_s)
{
    number_text shown = {"none"};
    if (!isnan(time_s))
        snprintf(shown.text, sizeof shown.text, "%.2f s", time_s);
    return shown;
}

number_text study_interval_text(interval bounds)
{
    number_text shown = {"none"};
    if (!isnan(bounds.high))
        snprintf(shown.text, sizeof shown.text, "%.2f to %.2f s", bounds.low, bounds.high);
    else if (!isnan(bounds.low))
        snprintf(shown.text, sizeof shown.text, "%.2f s or more", bounds.low);
    return shown;
}

/* 0.95 to the power of 72 is the first below 2.5 %. */
const char *study_size_caution(const study *work)
{
    return work->seed_count < 72 ? "It takes 72 seeds to put an upper bound on the 95th percentile."
                                 : NULL;
}

static char *caution_of_times(const study_case *one)
{
    const size_t timeless = one->all.count - one->all.figures[FIGURE_EGRESS].count;
    if (timeless > 0) {
        const char *reason = NULL;
        for (size_t i = 0; i < one->all.count && !reason; i++)
            reason = one->runs[i].why;
        return text_format("%zu of %zu runs gave no egress time. They count as the slowest, so "
                           "there is no mean%s.%s%s",
                           timeless, one->all.count,
                           isnan(one->egress.p95) ? " and no 95th percentile" : "",
                           reason ? " One said: " : "", reason ? reason : "");
    }
    if (one->all.count > 1 && one->egress.min == one->egress.max)
        return text_format("All runs took the same time: nothing that matters to it is drawn.");
    return NULL;
}

static bool is_of_every_case(const study *work, const char *caution)
{
    bool is_of_all = true;
    for (size_t i = 0; i < work->case_count && is_of_all; i++) {
        const caution_list *known = &work->cases[i].cautions;
        is_of_all = false;
        for (size_t k = 0; k < known->count; k++)
            is_of_all |= strcmp(known->items[k], caution) == 0;
    }
    return is_of_all;
}

/* What holds for every case is said once, with the report's run. */
caution_list study_case_cautions(const study *work, const study_case *one)
{
    caution_list found = {0};
    char *of_times = caution_of_times(one);
    if (of_times)
        MUSTER_PUSH(found, of_times);
    for (size_t i = 0; i < one->cautions.count; i++)
        if (!is_of_every_case(work, one->cautions.items[i]))
            MUSTER_PUSH(found, muster_copy_text(one->cautions.items[i]));
    return found;
}

static void print_case(const study *work, const study_case *one)
{
    const statistics *egress = &one->egress;
    char *ends = tally_ends(&one->all);
    if (one->label)
        output_text(stdout, "%s%s=%s\n", one == work->cases ? "" : "\n", work->varied.key,
                    one->label);
    printf("Runs             %s\n", ends);
    printf("Mean egress      %-10s 95 %% confidence: %s\n", study_time_text(egress->mean).text,
           study_interval_text(egress->mean_ci95).text);
    printf("95th percentile  %-10s 95 %% confidence: %s\n", study_time_text(egress->p95).text,
           study_interval_text(egress->p95_ci95).text);
    printf("Range            %s\n", study_interval_text((interval){egress->min, egress->max}).text);
    caution_list cautions = study_case_cautions(work, one);
    for (size_t i = 0; i < cautions.count; i++)
        output_text(stdout, "Caution: %s\n", cautions.items[i]);
    cautions_release(&cautions);
    free(ends);
}

void study_print(const study *work)
{
    for (size_t i = 0; i < work->case_count; i++)
        print_case(work, &work->cases[i]);
    if (study_size_caution(work))
        printf("\n%s\n", study_size_caution(work));
}
