/* Arithmetic for kernels. Everything here vectorises, and gives the same bits on every back end,
 * which libm's functions (but for sqrtf and fabsf) do not. */
#ifndef MUSTER_MATHS_H
#define MUSTER_MATHS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Marks a function that runs inside kernels. */
#ifdef __CUDACC__
#define MUSTER_FN static __host__ __device__ __forceinline__
#elif defined(__SANITIZE_ADDRESS__)
/* Instrumented and inlined, a kernel takes minutes to build. */
#define MUSTER_FN static inline __attribute__((unused))
#else
#define MUSTER_FN static inline __attribute__((always_inline, unused))
#endif

typedef struct {
    float x, y;
} muster_vec2;

MUSTER_FN float muster_min(float a, float b)
{
#ifdef __CUDA_ARCH__
    /* For a constant b, nvcc would use the GPU's `min`, which takes -0 to be less than 0. */
    float least;
    asm("{ .reg .pred less; setp.lt.f32 less, %1, %2; selp.f32 %0, %1, %2, less; }"
        : "=f"(least)
        : "f"(a), "f"(b));
    return least;
#else
    return a < b ? a : b;
#endif
}

MUSTER_FN float muster_max(float a, float b)
{
    return a > b ? a : b;
}

MUSTER_FN float muster_clamp(float value, float low, float high)
{
    return muster_min(muster_max(value, low), high);
}

MUSTER_FN int32_t muster_float_bits(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

MUSTER_FN float muster_bits_float(int32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* As muster_min and muster_max, unless both are negative, when they give either. They compare as
 * integers, which gcc turns into one instruction where it takes up to four for floats. */
MUSTER_FN float muster_quick_min(float a, float b)
{
    int32_t first = muster_float_bits(a), second = muster_float_bits(b);
    return muster_bits_float(first < second ? first : second);
}

MUSTER_FN float muster_quick_max(float a, float b)
{
    int32_t first = muster_float_bits(a), second = muster_float_bits(b);
    return muster_bits_float(first > second ? first : second);
}

/* Copies a 32-bit word of any type unless `keep`, without a branch. */
MUSTER_FN void muster_restore_unless(bool keep, void *word, const void *old)
{
    uint32_t bits, old_bits;
    memcpy(&bits, word, sizeof bits);
    memcpy(&old_bits, old, sizeof old_bits);
    bits = old_bits ^ ((bits ^ old_bits) & (0u - (uint32_t)keep));
    memcpy(word, &bits, sizeof bits);
}

/* As `?:`, but the compiler cannot make a branch of it. */
MUSTER_FN float muster_choose(bool condition, float yes, float no)
{
    muster_restore_unless(condition, &yes, &no);
    return yes;
}

MUSTER_FN muster_vec2 muster_vec(float x, float y)
{
    muster_vec2 v = {x, y};
    return v;
}

MUSTER_FN muster_vec2 muster_add(muster_vec2 a, muster_vec2 b)
{
    return muster_vec(a.x + b.x, a.y + b.y);
}

MUSTER_FN muster_vec2 muster_sub(muster_vec2 a, muster_vec2 b)
{
    return muster_vec(a.x - b.x, a.y - b.y);
}

MUSTER_FN muster_vec2 muster_scale(muster_vec2 v, float factor)
{
    return muster_vec(v.x * factor, v.y * factor);
}

/* `from` plus `factor` times `step`. */
MUSTER_FN muster_vec2 muster_along(muster_vec2 from, muster_vec2 step, float factor)
{
    return muster_add(from, muster_scale(step, factor));
}

MUSTER_FN float muster_dot(muster_vec2 a, muster_vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

/* Positive when `b` points to the left of `a`. */
MUSTER_FN float muster_cross(muster_vec2 a, muster_vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

MUSTER_FN float muster_length(muster_vec2 v)
{
    return sqrtf(muster_dot(v, v));
}

/* The zero vector stays zero. */
MUSTER_FN muster_vec2 muster_unit(muster_vec2 v)
{
    return muster_scale(v, 1.0f / sqrtf(muster_dot(v, v) + 1e-20f));
}

/* 1 / sqrt(value) within 0.07 %, several times faster than the exact one. Finite for 0. */
MUSTER_FN float muster_quick_rsqrt(float value)
{
    float guess = muster_bits_float(0x5F1FFFF9 - (muster_float_bits(value) >> 1));
    return 0.703952253f * guess * (2.38924456f - value * guess * guess);
}

/* (1 - x / 8)^8 for x = gap / range: falls like exp(-x), but reaches 0 at x = 8, so that a cut-off
 * leaves no step. It stops growing below x = -1. */
MUSTER_FN float muster_decay(float gap, float range)
{
    float base = muster_quick_min(muster_quick_max(1.0f - gap * (0.125f / range), 0.0f), 1.125f);
    base *= base;
    base *= base;
    return base * base;
}

/* A sum in fixed point, whose value does not depend on the order of its terms.
 * It resolves 2^-16; terms and total must stay within +-32767. */
typedef uint32_t muster_sum;

MUSTER_FN muster_sum muster_term(float value)
{
    return (uint32_t)(int32_t)(value * 65536.0f);
}

MUSTER_FN float muster_total(muster_sum sum)
{
    return (float)(int32_t)sum * (1.0f / 65536.0f);
}

#endif
