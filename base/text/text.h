/* Users' text: decoding it, reading numbers from it, and quoting it in messages. */
#ifndef MUSTER_BASE_TEXT_H
#define MUSTER_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* A file's name and bytes, which need not end in NUL. */
typedef struct {
    const char *name;
    const char *bytes;
    size_t size;
} muster_file;

/* Turns a file as an editor saved it (UTF-8, UTF-16 or Windows-1252, with any line ends) into
 * UTF-8 whose only control characters are tab and line feed. The caller frees `text`. */
muster_status muster_text_decode(muster_file file, char **text, muster_error *error);

/* The first control character other than tab and line feed in UTF-8 text, or NULL. */
const char *muster_text_find_control(const char *text, size_t size);

/* The line, counted from 1, on which `text[offset]` stands. */
int muster_text_line(const char *text, size_t offset);

/* Reads a finite decimal number from the start of `text`. Returns its length, or 0 for none. */
size_t muster_text_scan_number(const char *text, double *value);

/* Whether all of `text` is such a number. */
bool muster_text_to_number(const char *text, double *value);

/* The start of UTF-8 text, on one line and safe for a terminal: `muster_excerpt_of(name).text`. */
typedef struct {
    char text[64];
} muster_excerpt;

muster_excerpt muster_excerpt_of(const char *text);

/* FNV-1a. Studies store it, so it must stay as it is. */
uint64_t muster_text_hash(const char *text);

#endif
