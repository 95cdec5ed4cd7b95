/* A compiled kind, as the platform sees it. <muster/kind_end.h> fills it in. */
#ifndef MUSTER_KERNELS_DESCRIPTOR_H
#define MUSTER_KERNELS_DESCRIPTOR_H

#include <muster/stage.h>

#include "kernels/cpu/portraits.h"
#include "kernels/tick.h"

/* What is kept of a neighbour from one pass to the next. */
typedef enum {
    MUSTER_OFFSET_X,
    MUSTER_OFFSET_Y,
    MUSTER_DISTANCE,
    MUSTER_INVERSE,
    MUSTER_VELOCITY_X,
    MUSTER_VELOCITY_Y,
    MUSTER_RADIUS,
    MUSTER_MEASURES
} muster_measure;

/* Neighbours are dealt out to the lanes this many at a time. */
enum { MUSTER_DEAL_STEP = 64 };

/* Consecutive rows of `next`, one to a SIMD lane, and all that they may meet. */
typedef struct {
    uint32_t first_row;
    uint32_t batch;
    uint32_t lanes; /* A bit for each lane that holds one of the batch's active agents. */

    /* These arrays have MUSTER_DEAL_STEP to spare, in which nobody is seen. */
    uint32_t neighbour_count;
    uint32_t *neighbours; /* Rows of `now`. */
    float *x, *y;         /* Of those rows. */
    /* For each, a bit for each lane that sees it. Unless the kind `meets`, it may be out of range.
     */
    uint32_t *seen_by;
    uint32_t *marks;  /* For the kind to fill in: a word for each, */
    uint32_t *places; /* one for each and each lane, */
    float *measures;  /* and MUSTER_MEASURES for each and each lane. */

    const muster_portrait *portraits; /* By row of `now`, if the kind `meets`. */

    /* Rows of either table, in its first column, that later blocks will need. */
    const muster_word *later[3];
    uint32_t later_count;

    uint32_t wall_count;
    uint32_t *walls; /* Solid ones. */
} muster_block;

typedef void muster_block_fn(const muster_tick *tick, const muster_block *block);

enum { MUSTER_SWATH_ROWS = 1024 };

/* Consecutive rows of a lean scene, of which those of one group act. */
typedef struct {
    uint32_t first_row, count; /* Multiples of the most lanes. */
    uint32_t group;
    const uint32_t *members; /* For each row, 1 if it is of the group, or else 0. */
    /* Does muster_settle_row for those listed. It is large, so kinds get no copy of their own. */
    void (*settle)(const muster_tick *tick, const uint32_t *listed, size_t count);
} muster_swath;

typedef void muster_swath_fn(const muster_tick *tick, const muster_swath *swath);

/* Works on the batch's agents among rows `first` to `end`. */
typedef void muster_span_fn(const muster_tick *tick, uint32_t batch, uint32_t first, uint32_t end);

typedef struct {
    const char *name;
    double preset, min, max;
} muster_param;

typedef struct {
    const char *name;
    enum { MUSTER_OF_FLOATS, MUSTER_OF_SIGNED, MUSTER_OF_UNSIGNED } type;
} muster_column;

typedef struct muster_kind {
    const char *name;
    const char *caution; /* May be NULL. */
    const muster_param *params;
    const muster_column *columns; /* Beyond the common ones. */
    uint32_t param_count, column_count;
    bool roams, seeks, searches, takes_via, solitary, reads_mail, sends_mail;
    bool meets; /* It has a function for each neighbour. */

    float (*range)(const float *params, float speed, float radius);
    float (*acceleration)(const float *params, float speed, float radius);
    void (*vet)(const muster_stage *stage);    /* May be NULL. */
    void (*serial)(const muster_stage *stage); /* May be NULL. */
    uint32_t shared_count, memory_layout;

    muster_span_fn *setup, *read, *done;
    muster_block_fn *action[MUSTER_ISA_COUNT];
    muster_swath_fn *sweep[MUSTER_ISA_COUNT]; /* If solitary. */

    /* If it seeks. */
    void (*search)(const muster_tick *tick, uint32_t batch, uint32_t first, uint32_t end,
                   uint32_t *workspace);
    uint32_t workspace_words;

    /* The CUDA module of kernels/kind/threads.h; NULL for a kind built for CPUs alone. */
    const void *gpu_image;
} muster_kind;

/* The others plan ways of their own, which know of no portals. */
static inline bool muster_kind_takes_stairs(const muster_kind *kind)
{
    return !kind->seeks && !kind->serial;
}

/* The most that any of the scene's kinds needs. */
static inline uint32_t muster_scene_workspace_words(const muster_scene *scene)
{
    uint32_t words = 0;
    for (uint32_t batch = 0; batch < scene->batch_count; batch++)
        if (scene->batches[batch].kind->workspace_words > words)
            words = scene->batches[batch].kind->workspace_words;
    return words;
}

/* Call it once the scene has its walls and batches. */
static inline void muster_scene_choose_tick(muster_scene *scene, float largest_radius)
{
    bool lean = scene->batch_count > 0 && scene->stairways.portal_count == 0;
    for (uint32_t batch = 0; batch < scene->batch_count; batch++)
        lean &= scene->batches[batch].kind->solitary;
    free(scene->clearance.metres);
    scene->clearance =
        lean ? muster_clearance_create(&scene->walls, scene->low, scene->high, largest_radius)
             : (muster_clearance){0};
}

#endif
