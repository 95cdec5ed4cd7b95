/* report.html: one file, with no script, that needs nothing else. */
#ifndef MUSTER_REPORT_REPORT_H
#define MUSTER_REPORT_REPORT_H

#include <stdio.h>

#include "client/results/figures/survey.h"

/* What stands in place of the page's header, for a run that is one of many. */
typedef struct {
    const char *style, *html;
} report_opening;

/* `opening` may be NULL. Simplifies the tracks to the scale at which it draws them. */
void report_write(FILE *out, const char *title, const report_opening *opening, survey *all);

#endif
