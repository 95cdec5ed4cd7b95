/* What a back end does. Each holds the rows of one world, and runs kernels/body/stages.h on them.
 */
#ifndef MUSTER_KERNELS_BACKEND_H
#define MUSTER_KERNELS_BACKEND_H

#include "base/error.h"
#include "kernels/kind/descriptor.h"
#include "kernels/lineup.h"

typedef struct muster_backend muster_backend;

typedef struct {
    muster_tally tally;
    /* In host memory, in no fixed order, and free to be sorted. */
    muster_report *reports;
    muster_missive *sent;
} muster_outcome;

/* Calls come from one thread at a time, though not always the same. Pointers in arguments lead to
 * host memory. What a call hands out lasts until the next. */
struct muster_backend {
    /* The scene and its arrays last until the next is set. */
    muster_status (*set_scene)(muster_backend *self, const muster_scene *scene,
                               muster_error *error);
    /* Replaces all rows by these, none of which is gone, and takes them over. Their stride has
     * room for their ghosts, and for rows to be added. */
    muster_status (*set_rows)(muster_backend *self, muster_rows rows, muster_error *error);
    /* Appends these to the rows that get_rows has just given, which have room for them. */
    muster_status (*add_rows)(muster_backend *self, const muster_rows *rows, muster_error *error);
    /* Includes those that went in the last tick. */
    muster_status (*get_rows)(muster_backend *self, const muster_rows **rows, muster_error *error);
    /* `present` rows are neither gone nor removed by the orders; it is above 0. */
    muster_status (*step)(muster_backend *self, const muster_orders *orders, uint32_t present,
                          muster_outcome *outcome, muster_error *error);
    void (*destroy)(muster_backend *self);

    /* NULL where the rows are in host memory. There are rows, and their ids are below `id_count`.
     * Other calls may come between the two, and the frame is of the time when it was begun. False
     * if the last has not been collected, or the back end has failed. */
    bool (*begin_frame)(muster_backend *self, uint32_t id_count);
    muster_status (*collect_frame)(muster_backend *self, muster_scatter *frame,
                                   muster_error *error);
};

struct muster_platform;
muster_status muster_backend_create(const struct muster_platform *platform,
                                    muster_backend **backend, muster_error *error);

#endif
