/* Which way the people on each square metre are heading, and so what it costs to push through. */
#ifndef MUSTER_CHOICE_THRONG_H
#define MUSTER_CHOICE_THRONG_H

#include "kernels/rows.h"
#include "world/choice/trail.h"

typedef struct {
    uint32_t key, count;
    muster_vec2 headings; /* Their sum. */
} muster_patch;

typedef struct {
    muster_patch *patches; /* A hash table. Release with free(). */
    uint32_t mask;
} muster_throng;

/* Of those who walk, among the `count` rows that `order` lists. */
muster_throng muster_throng_create(const muster_rows *rows, const uint32_t *order, uint32_t count);

/* The seconds that it takes to get past those on the first metres of the way from `from`. */
float muster_throng_hindrance(const muster_throng *throng, const muster_trail *trail,
                              muster_footing from);

#endif
