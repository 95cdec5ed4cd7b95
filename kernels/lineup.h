/* Where everyone present stands, by rising id. The recording and the stream both want this of the
 * same tick, so it is kept until the crowd changes. */
#ifndef MUSTER_KERNELS_LINEUP_H
#define MUSTER_KERNELS_LINEUP_H

#include "base/pool.h"
#include "kernels/rows.h"

/* Empty when zeroed. */
typedef struct muster_lineup {
    bool is_current;
    uint32_t count;
    uint32_t *id;
    float *x, *y;
} muster_lineup;

/* The bits of one NaN stand for nobody. */
#define MUSTER_VACANT UINT32_MAX

/* Positions by id: all x, then all y. */
typedef struct {
    uint32_t id_count;
    const muster_word *words;
} muster_scatter;

/* The rows' ids are below `id_count`. */
void muster_lineup_form(muster_lineup *lineup, const muster_rows *rows, uint32_t id_count,
                        muster_pool *pool);
/* The same from what a GPU has sent, which may be of an earlier tick. */
void muster_lineup_close_up(muster_lineup *lineup, muster_scatter scatter, muster_pool *pool);
void muster_lineup_release(muster_lineup *lineup);

#endif
