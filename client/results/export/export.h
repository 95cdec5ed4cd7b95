/* Writing a recording's tracks in other programs' formats. */
#ifndef MUSTER_RESULTS_EXPORT_H
#define MUSTER_RESULTS_EXPORT_H

#include <muster/muster.h>

typedef struct {
    const char *folder, *format, *output;
    const char *floor;        /* NULL for all. */
    int (*interrupted)(void); /* Asked once a frame. */
} export_order;

typedef struct {
    uint64_t frames, rows;
    double fps;
} export_tally;

/* On failure, what was at `output` stays as it was. */
muster_status export_tracks(const export_order *order, export_tally *tally, muster_error *error);

#endif
