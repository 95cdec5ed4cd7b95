/* What Muster's pages are made of. Arguments named `html` are written as they are; all other text
 * may be a user's, and stays text. */
#ifndef MUSTER_REPORT_PAGE_H
#define MUSTER_REPORT_PAGE_H

#include <stdbool.h>

#include "client/results/text.h"

enum { GROUP_HUES = 8 }; /* The classes g0 to g7 of style.css. */

void report_head(FILE *out, const char *title, const char *more_style);

/* The largest of 1, 2 or 5 times a power of ten that is at most `limit`. */
double report_round_step(double limit);

/* A card within <dl class="figures">. NAN shows as a dash. */
void page_figure(FILE *out, const char *name, double value, int decimals, const char *unit,
                 const char *remark);
void page_caution(FILE *out, const char *about, const char *text);
void page_note(FILE *out, const char *html_format, ...) __attribute__((format(printf, 2, 3)));

/* In print, a section stays on one page unless it `is_long`. */
void page_section_begin(FILE *out, const char *heading, bool is_long);
void page_section_end(FILE *out);

/* Headings are parted by '|'. One that starts with '<' is of a column of text. */
void page_table_begin(FILE *out, const char *headings);
/* Says so if there were more rows than were shown, and `where` they all are, unless NULL. */
void page_table_end(FILE *out, size_t rows, size_t most_rows, const char *where);

void page_text_cell(FILE *out, const char *html_before, const char *text);
void page_number_cell(FILE *out, double value, int decimals);
void page_count_cell(FILE *out, uint64_t count);
/* A bar, of a share from 0 to 1. */
void page_bar_cell(FILE *out, double share);

#endif
