/* Arrivals, congestion and stalls, as they happen. */
#ifndef MUSTER_BULLETINS_H
#define MUSTER_BULLETINS_H

#include <muster/results.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct muster_subscription muster_subscription;

enum {
    MUSTER_TOPIC_ARRIVALS = 1 << 0,
    MUSTER_TOPIC_CONGESTION = 1 << 1,
    MUSTER_TOPIC_STALLS = 1 << 2,
};

typedef struct {
    uint32_t id;
    double time_s;
    const char *site; /* The exit or place; "" at a point. */
} muster_arrival_info;

typedef struct {
    const char *site;
    uint32_t people;
} muster_queue_info;

/* Connected ground on which the density has been above 4 persons per m² for 3 s. */
typedef struct {
    const char *floor;
    double x, y, per_m2; /* Where it is densest. */
    double area_m2;
} muster_dense_area;

/* With neither queues nor dense areas, it says that the last have cleared. */
typedef struct {
    size_t queue_count, dense_area_count;
    const muster_queue_info *const *queues; /* Of the sites that have one. */
    const muster_dense_area *const *dense_areas;
} muster_congestion;

/* What has happened since the last one. */
typedef struct {
    uint64_t tick;
    double time_s;
    size_t arrival_count;
    const muster_arrival_info *const *arrivals; /* By time, and then by id. */
    const muster_congestion *congestion;        /* Or NULL. */
    const muster_summary *stall;                /* Or NULL. It lists at most 16,384 of the stuck. */
    bool follows_gap; /* It is empty, and says that a broken link may have lost those before it. */
} muster_bulletin;

/* `topics` is a set of MUSTER_TOPIC_ bits. Bulletins tell of the ticks from now on. */
MUSTER_API muster_status muster_subscribe(muster_client *client, const char *world, uint64_t topics,
                                          muster_subscription **subscription, muster_error *error);
/* Takes NULL too. */
MUSTER_API void muster_subscription_close(muster_subscription *subscription);

/* The oldest bulletin that was not taken. MUSTER_TIMEOUT if none came in `patience_s` of wall time.
 * After the last, MUSTER_NOT_FOUND if the world is gone, and MUSTER_FAILED if later ones were lost
 * because too many were left untaken. */
MUSTER_API muster_status muster_subscription_next(muster_subscription *subscription,
                                                  double patience_s, const muster_bulletin **answer,
                                                  muster_error *error);

#ifdef __cplusplus
}
#endif

#endif
