/* The report's figures as CSV. docs/results.md gives the columns, to which only more are added. */
#ifndef MUSTER_FIGURES_CSV_H
#define MUSTER_FIGURES_CSV_H

#include <stdio.h>

#include "client/results/figures/survey.h"

/* Named so that no table that a scenario reads is likely to be replaced. */
#define PEOPLE_FILE "report-people.csv"
#define FLOWS_FILE "report-flows.csv"
#define TOTALS_FILE "report-totals.csv"
#define CONGESTION_FILE "report-congestion.csv"
#define DENSITY_FILE "report-density.csv"

void csv_write_people(FILE *out, const survey *all);
void csv_write_flows(FILE *out, const survey *all);
void csv_write_totals(FILE *out, const survey *all);

/* For a run that was recorded. */
void csv_write_congestion(FILE *out, const survey *all);
void csv_write_density(FILE *out, const survey *all);

#endif
