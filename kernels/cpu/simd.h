/* Vector code as plain loops over lanes, compiled once for each instruction set. */
#ifndef MUSTER_KERNELS_SIMD_H
#define MUSTER_KERNELS_SIMD_H

#include "kernels/rows.h"

typedef enum {
    MUSTER_ISA_BASELINE,
    MUSTER_ISA_AVX2,
    MUSTER_ISA_AVX512,
    MUSTER_ISA_COUNT
} muster_isa;

#if defined(__x86_64__)
#define MUSTER_TARGET(features) __attribute__((target(features)))
#else
#define MUSTER_TARGET(features)
#endif

/* `define` gets a suffix, the function attributes and the number of lanes.
 * Off x86-64 only the first is ever called. */
/* clang-format off */
#define MUSTER_FOR_EACH_ISA(define)                                                                \
    define(baseline, , 8)                                                                          \
    define(avx2, MUSTER_TARGET("avx2"), 8)                                                         \
    define(avx512, MUSTER_TARGET("avx512f,avx512vl,avx512dq,avx512bw"), 16)
/* clang-format on */

/* Whether a register holds eight words. */
enum { muster_is_wide_baseline = false, muster_is_wide_avx2 = true, muster_is_wide_avx512 = true };

/* Keeps the loop whole for the vectoriser, and tells it that lanes are independent. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" /* A loop that stays scalar is still right. */
#define MUSTER_LANE_LOOP \
    _Pragma("clang loop unroll(disable) interleave(disable) vectorize(assume_safety)")
#else
#define MUSTER_LANE_LOOP _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif
#define MUSTER_EACH_LANE(lane, width) \
    MUSTER_LANE_LOOP for (size_t lane = 0; (lane) < (width); (lane)++)

/* For a short loop round a loop over lanes. gcc would do two rounds at once, which is slower, and
 * no pragma stops it. */
MUSTER_FN void muster_keep_rolled(void)
{
    __asm__ volatile("");
}

/* Among `count` words that are 0 or 1, the first 1 from `i` on; or `count`. */
static inline size_t muster_next_marked(const uint32_t *words, size_t i, size_t count)
{
    const char *mark = (const char *)memchr(words + i, 1, (count - i) * sizeof *words);
    return mark ? (size_t)(mark - (const char *)words) / sizeof *words : count;
}

#define MUSTER_LANE_BITS 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768
static const _Alignas(64) uint32_t muster_lane_bit[MUSTER_MAX_LANES] = {MUSTER_LANE_BITS};

static const _Alignas(64) uint32_t muster_lane_number[MUSTER_MAX_LANES] = {
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
};

/* The lane's bit, or 0. */
MUSTER_FN uint32_t muster_lane_if(bool condition, size_t lane)
{
    return muster_lane_bit[lane] & (0u - (uint32_t)condition);
}

/* `count`, rounded up so that a loop has no scalar rest. */
MUSTER_FN size_t muster_whole_vectors(size_t count, size_t width)
{
    return (count + width - 1) & ~(width - 1);
}

/* Words are moved as these where the next to read them is a vector. Stored in smaller pieces, as
 * gcc's memcpy does, they would first have to reach the cache. */
typedef uint32_t __attribute__((vector_size(32), aligned(4), may_alias)) muster_eight_words;
typedef uint32_t __attribute__((vector_size(64), aligned(4), may_alias)) muster_sixteen_words;

/* `count` is a constant, and a multiple of 8. */
MUSTER_FN void muster_copy_words(void *to, const void *from, size_t count)
{
    if (count == 16) {
        *(muster_sixteen_words *)to = *(const muster_sixteen_words *)from;
        return;
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < count / 8; i++)
        ((muster_eight_words *)to)[i] = ((const muster_eight_words *)from)[i];
}

#endif
