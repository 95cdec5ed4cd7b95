/* What an export format provides. */
#ifndef MUSTER_RESULTS_EXPORT_FORMAT_H
#define MUSTER_RESULTS_EXPORT_FORMAT_H

#include "client/results/recording.h"
#include "client/results/staged_file.h"

enum { EXPORT_DECIMALS = 4 }; /* As fine as a recording is. */

typedef struct {
    const char *name;
    bool holds_floors; /* Otherwise it is given a single one. */
    /* Sets `writer`, the context of the other two, unless it fails. */
    muster_status (*begin)(const recording *from, staged_file *file, void **writer,
                           muster_error *error);
    floor_frame_fn *add;
    /* Releases the writer. Unless `whole`, the file will be discarded, and this cannot fail. */
    muster_status (*end)(void *writer, bool whole, muster_error *error);
} export_format;

extern const export_format export_jupedsim, export_pedpy, export_csv;

#endif
