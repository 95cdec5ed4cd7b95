/* When each neck will be busy, if all keep to their treks. They are played through at one speed,
 * and each neck serves them in the order in which they reach it. Times count from now. */
#ifndef MUSTER_CHOICE_FORECAST_H
#define MUSTER_CHOICE_FORECAST_H

#include "base/pool.h"
#include "world/choice/trail.h"

typedef struct {
    float arrival;
    float free_at; /* For the next in line. */
} muster_turn;

typedef struct {
    MUSTER_ARRAY(muster_turn) turns; /* By arrival. */
    float joined;                    /* Since the forecast, less those who have left. */
    float first_joiner;              /* When they arrive. */
} muster_lane;

typedef struct {
    const muster_necks *necks;
    float speed, weight;
    muster_lane *lanes;
    uint64_t hops; /* How many were played: a measure of its cost. */
} muster_forecast;

static inline float muster_forecast_walk(const muster_forecast *forecast, muster_hop hop)
{
    return (hop.metres + hop.drag) / forecast->speed;
}

static inline float muster_forecast_headway(const muster_forecast *forecast, uint32_t lane)
{
    return forecast->necks->all.items[lane / 2].headway;
}

/* Each trek stands for `weight` people. */
muster_forecast muster_forecast_create(const muster_necks *necks, const muster_trek *treks,
                                       uint32_t count, float weight, float speed,
                                       muster_pool *pool);
void muster_forecast_release(muster_forecast *forecast);

typedef struct {
    float total;       /* Until the exit. */
    float delay;       /* The part of it that is due to others, and to slow ground. */
    float first_ahead; /* Until the first neck is passed. */
    uint32_t hops;
    int32_t exit; /* At which the trek ends, or -1 if it peters out. */
} muster_estimate;

muster_estimate muster_forecast_estimate(const muster_forecast *forecast, muster_trek trek);

enum { MUSTER_ESTIMATES_AT_ONCE = 16 };

/* The same for up to so many, and quicker than one by one. */
void muster_forecast_estimate_all(const muster_forecast *forecast, const muster_trek *treks,
                                  uint32_t count, muster_estimate *estimates);

/* So many people take up the trek; if negative, they give it up. */
void muster_forecast_amend(muster_forecast *forecast, muster_trek trek, float people);

#endif
