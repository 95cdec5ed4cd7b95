/* Makes each tick's portraits. */
#ifndef MUSTER_KERNELS_PORTRAITIST_H
#define MUSTER_KERNELS_PORTRAITIST_H

#include "base/pool.h"
#include "kernels/cpu/portraits.h"

/* Of the first `count` rows. `portraits` has room for the table's stride. */
void muster_portray(muster_portrait *portraits, const muster_rows *rows, uint32_t count,
                    muster_pool *pool);

#endif
