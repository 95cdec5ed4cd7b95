/* A run's folder: summary.json, report.html, its figures as CSV, and the recording. */
#ifndef MUSTER_RESULTS_FOLDER_H
#define MUSTER_RESULTS_FOLDER_H

#include "client/results/report/report.h"

#define SUMMARY_FILE "summary.json"
#define REPORT_FILE "report.html"

/* Makes the folder and those above it. */
muster_status folder_make(const char *folder, muster_error *error);

/* The same, and tries whether results can be written there. */
muster_status folder_prepare(const char *folder, muster_error *error);

/* Fetches the recording, and replaces the folder's results. They stay as they were unless all the
 * new files could be written, and a summary never stands beside files of another run.
 * `opening` may be NULL. */
muster_status folder_save(const char *folder, const char *title, const report_opening *opening,
                          muster_client *client, const muster_results *results,
                          muster_error *error);

#endif
