/* What others see of a body, side by side in memory. Each lane has another neighbour, and to load
 * their portraits and turn them round takes half as long as to gather from the columns. */
#ifndef MUSTER_KERNELS_PORTRAITS_H
#define MUSTER_KERNELS_PORTRAITS_H

#include "kernels/cpu/simd.h"

/* In this order, the five that are always wanted take the fewest shuffles. */
/* clang-format off */
#define MUSTER_TRAITS(X)                                        \
    X(float, x) X(float, y) X(float, radius) X(float, facing_x) \
    X(float, vx) X(float, vy) X(uint32_t, id) X(float, facing_y)
/* clang-format on */

typedef uint32_t __attribute__((vector_size(16), may_alias)) muster_four_words;

typedef union {
    muster_eight_words whole;
    muster_four_words halves[2];
} muster_portrait;

/* A portrait for each lane. */
typedef union {
    struct {
#define MUSTER_TRAIT_BY_LANE(type, name) type name[MUSTER_MAX_LANES];
        MUSTER_TRAITS(MUSTER_TRAIT_BY_LANE)
    };
    _Alignas(64) uint32_t words[8][MUSTER_MAX_LANES];
} muster_gallery;

#ifdef __clang__
#define MUSTER_SHUFFLE __builtin_shufflevector
#else
#define MUSTER_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#endif

/* Swaps the rows and columns of four vectors, in blocks of four by four. */
#define MUSTER_TRANSPOSE(type, v, SHUFFLE)                       \
    do {                                                         \
        const type low_a = SHUFFLE((v)[0], (v)[1], 0, 4, 1, 5);  \
        const type low_b = SHUFFLE((v)[2], (v)[3], 0, 4, 1, 5);  \
        const type high_a = SHUFFLE((v)[0], (v)[1], 2, 6, 3, 7); \
        const type high_b = SHUFFLE((v)[2], (v)[3], 2, 6, 3, 7); \
        (v)[0] = SHUFFLE(low_a, low_b, 0, 1, 4, 5);              \
        (v)[1] = SHUFFLE(low_a, low_b, 2, 3, 6, 7);              \
        (v)[2] = SHUFFLE(high_a, high_b, 0, 1, 4, 5);            \
        (v)[3] = SHUFFLE(high_a, high_b, 2, 3, 6, 7);            \
    } while (0)

/* Does to each half of eight words what the indices would do to four. */
#define MUSTER_IN_HALF(i, half) ((i) + (i) / 4 * 4 + 4 * (half))
#define MUSTER_ALL_IN_HALF(i, j, k, l, half)                                   \
    MUSTER_IN_HALF(i, half), MUSTER_IN_HALF(j, half), MUSTER_IN_HALF(k, half), \
        MUSTER_IN_HALF(l, half)
#define MUSTER_SHUFFLE_HALVES(a, b, ...) \
    MUSTER_SHUFFLE(a, b, MUSTER_ALL_IN_HALF(__VA_ARGS__, 0), MUSTER_ALL_IN_HALF(__VA_ARGS__, 1))

MUSTER_FN void muster_transpose_fours(muster_four_words v[8])
{
    MUSTER_TRANSPOSE(muster_four_words, v, MUSTER_SHUFFLE);
    MUSTER_TRANSPOSE(muster_four_words, v + 4, MUSTER_SHUFFLE);
}

MUSTER_FN void muster_hang_four(muster_gallery *gallery, size_t lane,
                                const muster_portrait *portraits, const size_t *rows)
{
    muster_four_words v[8];
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++)
        v[i] = portraits[rows[lane + i % 4]].halves[i / 4];
    muster_transpose_fours(v);
#pragma GCC unroll 8
    for (size_t trait = 0; trait < 8; trait++)
        *(muster_four_words *)&gallery->words[trait][lane] = v[trait];
}

MUSTER_FN void muster_turn_eight(muster_eight_words traits[8], const muster_portrait *portraits,
                                 const size_t *rows)
{
    muster_eight_words v[8];
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++)
        v[i] = portraits[rows[i]].whole;
    MUSTER_TRANSPOSE(muster_eight_words, v, MUSTER_SHUFFLE_HALVES);
    MUSTER_TRANSPOSE(muster_eight_words, v + 4, MUSTER_SHUFFLE_HALVES);
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++) {
        traits[i] = MUSTER_SHUFFLE(v[i], v[i + 4], 0, 1, 2, 3, 8, 9, 10, 11);
        traits[i + 4] = MUSTER_SHUFFLE(v[i], v[i + 4], 4, 5, 6, 7, 12, 13, 14, 15);
    }
}

/* With 16 lanes as one vector, for it is read as one. Only from version 12 can gcc join two. */
MUSTER_FN void muster_store_eights(uint32_t *to, const muster_eight_words *low,
                                   const muster_eight_words *high, size_t width)
{
#if defined(__clang__) || __GNUC__ >= 12
    if (width == 16) {
        *(muster_sixteen_words *)to = __builtin_shufflevector(*low, *high, 0, 1, 2, 3, 4, 5, 6, 7,
                                                              8, 9, 10, 11, 12, 13, 14, 15);
        return;
    }
#endif
    muster_copy_words(to + width - 8, high, 8);
    muster_copy_words(to, low, 8);
}

/* Gives each lane the portrait of its row. The compiler drops the work for traits that are never
 * read. Unless its registers are `wide`, it would shuffle eight words one by one. */
MUSTER_FN void muster_hang(muster_gallery *gallery, const muster_portrait *portraits,
                           const size_t *rows, size_t width, bool wide)
{
    if (!wide) {
#pragma GCC unroll 4
        for (size_t lane = 0; lane < width; lane += 4)
            muster_hang_four(gallery, lane, portraits, rows);
        return;
    }
    muster_eight_words low[8], high[8];
    muster_turn_eight(low, portraits, rows);
    muster_turn_eight(high, portraits, rows + width - 8);
#pragma GCC unroll 8
    for (size_t trait = 0; trait < 8; trait++)
        muster_store_eights(gallery->words[trait], &low[trait], &high[trait], width);
}

#endif
