#include "world/people/population.h"

#include "world/people/dice.h"

static double within(const double *range, double fraction)
{
    return range[0] + fraction * (range[1] - range[0]);
}

/* The classes lie end to end from 0 to 1, each as long as its share. */
static muster_gait gait_at(muster_population population, double point)
{
    double total = 0.0;
    for (size_t i = 0; i < population.class_count; i++)
        total += population.classes[i].share;
    const muster_class *found = population.classes, *last = found + population.class_count - 1;
    for (point *= total; found < last && point >= found->share; found++)
        point -= found->share;
    const double fraction = point / found->share;
    return (muster_gait){within(found->level, fraction), within(found->down, fraction),
                         within(found->up, fraction)};
}

/* Even steps from a random start, so that small groups too have the right shares between them. */
muster_gait *muster_population_deal(muster_population population, uint32_t count, uint64_t seed,
                                    uint32_t first_id)
{
    muster_gait *gaits = MUSTER_NEW(muster_gait, count);
    muster_dice dice = {seed, first_id, MUSTER_DICE_CLASS, 0};
    const double start = muster_dice_roll(&dice);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = (uint32_t)(muster_dice_roll(&dice) * (i + 1));
        gaits[i] = gaits[other];
        gaits[other] = gait_at(population, (i + start) / count);
    }
    return gaits;
}
