/* The files in which a command leaves what it found. Each appears whole, or not at all. */
#ifndef MUSTER_COMMAND_FILES_H
#define MUSTER_COMMAND_FILES_H

#include <jansson.h>

#include "base/error.h"

/* Frees `text`. */
muster_status files_save(const char *folder, const char *name, char *text, muster_error *error);
muster_status files_save_json(const char *folder, const char *name, const json_t *value,
                              muster_error *error);

/* After a comma. The cell is empty unless the number is finite. */
void csv_add_number(FILE *out, double value);

#endif
