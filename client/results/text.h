/* Turning numbers and users' names into text. */
#ifndef MUSTER_RESULTS_TEXT_H
#define MUSTER_RESULTS_TEXT_H

#include <stdint.h>
#include <stdio.h>

/* As sprintf, into memory that the caller frees. */
char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Text that is written bit by bit. Closing it returns the whole, to be freed. */
typedef struct {
    FILE *out;
    char *text;
    size_t size;
} text_stream;

FILE *text_stream_open(text_stream *stream) __attribute__((returns_nonnull));
char *text_stream_close(text_stream *stream) __attribute__((returns_nonnull));

/* The path, to be freed, of a file in a folder. */
char *text_path(const char *folder, const char *name) __attribute__((returns_nonnull));

/* A copy, to be freed, in which control characters other than newline and bytes that are not
 * UTF-8 have become \xNN. */
char *text_printable(const char *text) __attribute__((returns_nonnull));

/* Writes text that stays text in an HTML element or a quoted attribute. */
void text_write_html(FILE *out, const char *text);

/* A CSV field, to be freed, that a spreadsheet shows as text and never evaluates. */
char *text_csv_field(const char *text) __attribute__((returns_nonnull));
void text_write_csv(FILE *out, const char *text);

enum { NUMBER_TEXT_SIZE = 32 };

typedef struct {
    char text[NUMBER_TEXT_SIZE];
} number_text;

/* Such as "12,500". */
number_text text_count(uint64_t count);

/* Writes `value`, rounded to at most `decimals` (0 to 6) and without trailing zeros, several
 * times faster than printf. Needs NUMBER_TEXT_SIZE bytes; adds no NUL; returns the end.
 * Values beyond 1e12 are cut to that. */
char *text_put_number(char *out, double value, int decimals);

/* The same, for use as an argument of printf. */
number_text text_number(double value, int decimals);

#endif
