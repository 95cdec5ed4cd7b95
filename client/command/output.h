/* What the command prints. Names come from users' files and other users' worlds, so nothing
 * printed here can drive a terminal. */
#ifndef MUSTER_COMMAND_OUTPUT_H
#define MUSTER_COMMAND_OUTPUT_H

#include <jansson.h>
#include <muster/client.h>
#include <stdio.h>

#include "base/error.h"
#include "client/contents/contents.h"

/* As fprintf, but shows control characters other than newline, and broken UTF-8, as \xNN. */
void output_text(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* How many of a terminal's columns a name takes. */
int output_width(const char *name);
/* Pads to `width` columns what stays on one line, whatever `text` holds. */
void output_field(const char *text, int width);
/* The same for any bytes, without padding. */
void output_bytes(const char *bytes, size_t size);

/* Prints one line of ASCII to standard output, and releases `value`. */
void output_json(json_t *value);

/* Fails if standard output could not be written, unless that is because its reader has gone. */
muster_status output_flush(muster_error *error);

/* Whether standard output is a pipe that nobody reads any more. */
bool output_is_abandoned(void);
/* How soon a command that prints news ends after its reader has, as with `| head`. */
#define LOOK_AT_READER_S 0.05

/* "" becomes null. */
json_t *json_text_or_null(const char *text);
/* In ISO 8601, from milliseconds since 1970; 0 becomes null. */
json_t *json_date(int64_t date_ms);

#endif
