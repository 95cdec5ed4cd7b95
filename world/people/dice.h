/* Streams of random numbers for setting people up. Each depends on its seed and names alone. */
#ifndef MUSTER_WORLD_DICE_H
#define MUSTER_WORLD_DICE_H

#include <muster/random.h>

typedef enum {
    MUSTER_DICE_SPEED,
    MUSTER_DICE_RADIUS,
    MUSTER_DICE_DELAY,
    MUSTER_DICE_SPOT,
    MUSTER_DICE_GOAL,
    MUSTER_DICE_CLASS,
    MUSTER_DICE_STAIR,
    MUSTER_DICE_WAIT = 0x100, /* And on, by stop. */
} muster_dice_use;

typedef struct {
    uint64_t seed;
    uint32_t id;
    muster_dice_use use;
    uint32_t rolls;
} muster_dice;

static inline muster_bits muster_dice_bits(muster_dice *dice)
{
    return muster_philox(dice->seed, dice->id, dice->use, dice->rolls++, MUSTER_DRAW_PERSON);
}

/* In (0, 1). */
static inline double muster_dice_roll(void *dice)
{
    muster_bits bits = muster_dice_bits(dice);
    return ((double)((uint64_t)bits.a << 20 | bits.b >> 12) + 0.5) * 0x1p-52;
}

#endif
