/* All of a recording but its frames, in the words that its world would have used. */
#ifndef MUSTER_VIEWER_TABLES_H
#define MUSTER_VIEWER_TABLES_H

#include "client/results/recording.h"
#include "proto/wire.h"

/* Times that differ by less are the same. */
#define ROUNDING_S 1e-6

typedef struct {
    muster_arena arena;
    Muster__Progress end;
    Muster__Description description;
    Muster__Timeline timeline; /* With at least one row. */
    double alarm_s;
    double *arrival_s; /* By id: NAN for someone who has not arrived. */
    int32_t *arrival_site;
} run_tables;

/* Release the arena even after a failure. */
muster_status tables_read(run_tables *tables, recording *from, muster_error *error);

/* By site and then by zone, whether it was closed or active at that time. To be freed. */
bool *tables_switched_on(const run_tables *tables, double time_s);

/* Zeroed. It aborts if memory is exhausted, as muster_alloc does. */
void *tables_alloc(muster_arena *arena, size_t count, size_t size);

#endif
