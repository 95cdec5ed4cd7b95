/* The processes of a study that an MPI launcher has started. Rank 0 leads. Without a launcher there
 * is that rank alone, and MPICH is never loaded. A failure of MPI itself ends all ranks.
 * One thread at a time may call these. */
#ifndef MUSTER_STUDY_RANKS_H
#define MUSTER_STUDY_RANKS_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

typedef struct {
    int own, count;
    int on_this_machine;
} ranks;

enum { ANY_RANK = -1 };

muster_status ranks_join(ranks *team, muster_error *error);
void ranks_leave(const ranks *team);

/* Only where there are several. Both sides must agree on the size. */
void ranks_send(int rank, const void *message, size_t size);
/* Sleeps until a message comes, and returns its sender. */
int ranks_receive(int rank, void *message, size_t size);

#endif
