/* Exit choice. Every few seconds the queues are forecast, and some of those who are bound for any
 * exit think again; see docs/routing.md. It runs on the host, over rows in the order of their ids,
 * so that it is the same on all back ends. */
#ifndef MUSTER_CHOICE_H
#define MUSTER_CHOICE_H

#include "kernels/crowd.h"
#include "kernels/kind/descriptor.h"
#include "world/choice/guidebook.h"

typedef struct {
    uint32_t first_id, count;
    uint32_t party; /* So many consecutive ids take one exit. */
    bool weighs;    /* Otherwise they take the nearest. */
} muster_choosers;

typedef struct {
    int16_t exit; /* The `goal` that choice gave them, or -1. */
    uint8_t changes;
} muster_mind;

/* Other kinds have no exit, or plan their own way to one. */
static inline bool muster_kind_follows_choice(const muster_kind *kind)
{
    return !kind->roams && !kind->seeks && !kind->serial;
}

/* Empty when zeroed. */
typedef struct {
    MUSTER_ARRAY(muster_choosers) groups;
    MUSTER_ARRAY(muster_mind) minds; /* By id, up to the last who has chosen. */
    uint32_t rounds, last_tick, next_tick;
    muster_necks necks;     /* The last book's, of which the next may be able to use most. */
    muster_guidebook *book; /* NULL until a round needs it. */
} muster_choice;

void muster_choice_release(muster_choice *choice);

/* For each of the world's groups, in their order. */
void muster_choice_enrol(muster_choice *choice, const muster_group *group, const muster_kind *kind,
                         uint32_t first_id);

/* The group has been sent somewhere, and chooses no more. */
void muster_choice_overrule(muster_choice *choice, uint32_t group);

/* Call it whenever the scene is staged. */
void muster_choice_forget_ways(muster_choice *choice);

/* Something has closed, opened or changed its flow: all may change their minds again, and soon. */
void muster_choice_reopen(muster_choice *choice, uint32_t tick, double dt);

typedef struct {
    const muster_scene *scene;
    muster_navigation *navigation;
    const double *caps; /* By site, in persons a second, or 0. */
    muster_crowd *crowd;
    struct muster_pool *pool;
    uint32_t tick;
    double dt;
    uint32_t smallest_size; /* Of those who have come in, or begun to. */
} muster_situation;

/* Before each tick. Appends a notice for each who is to take another exit. It may build fields. */
muster_status muster_choice_consider(muster_choice *choice, const muster_situation *now,
                                     muster_notice_list *notices, muster_error *error);

#endif
