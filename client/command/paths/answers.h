/* Paths, as `muster path` prints them. */
#ifndef MUSTER_COMMAND_PATHS_ANSWERS_H
#define MUSTER_COMMAND_PATHS_ANSWERS_H

#include "client/command/paths/inputs.h"

/* Fails, saying why, unless the path was found. */
muster_status print_path(const muster_path_info *path, bool with_floors, bool json,
                         muster_error *error);

/* `file` is where the queries came from. */
void print_batch(const char *file, const query_list *queries, const muster_path_batch *batch,
                 bool json);

#endif
