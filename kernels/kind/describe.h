/* Defines the kind's descriptor. Part of <muster/kind_end.h>. */
#ifndef MUSTER_KERNELS_DESCRIBE_H
#define MUSTER_KERNELS_DESCRIBE_H

#include "kernels/kind/lanes.h"
#include "kernels/kind/search.h"
#include "kernels/kind/sweep.h"

#ifndef MUSTER_SERIAL
#define MUSTER_SERIAL NULL
#endif
#ifndef MUSTER_VET
#define MUSTER_VET NULL
#endif
#ifndef MUSTER_SHARED
#define MUSTER_SHARED 0
#endif
#ifndef MUSTER_MEMORY_LAYOUT
#define MUSTER_MEMORY_LAYOUT 0
#endif

_Static_assert((int)MUSTER_PARAM_COUNT <= (int)MUSTER_MAX_PARAMS,
               "a kind has at most 16 parameters");
_Static_assert((int)MUSTER_OWN_COUNT - (int)MUSTER_FIRST_OWN <= (int)MUSTER_MAX_OWN_COLUMNS,
               "a kind has at most 32 columns");

_Static_assert((MUSTER_WORKSPACE) >= 0 && (MUSTER_WORKSPACE) <= 1 << 18,
               "a kind's workspace has at most 2^18 words");

#define MUSTER_DEFINE_ACTION(isa, attributes, width)                                            \
    attributes static void muster_act_##isa(const muster_tick *tick, const muster_block *block) \
    {                                                                                           \
        muster_lanes_act(tick, block, width, muster_is_wide_##isa);                             \
    }
MUSTER_FOR_EACH_ISA(MUSTER_DEFINE_ACTION)

#ifdef MUSTER_SOLITARY
#ifdef MUSTER_REFLECT
#define MUSTER_REFLECTS(tick) muster_is_time_to_glance(&(tick)->orders)
#else
#define MUSTER_REFLECTS(tick) false
#endif
/* NOLINTBEGIN(bugprone-macro-parentheses): attributes cannot be parenthesised. */
#define MUSTER_DEFINE_SWEEP(isa, attributes, width)                                               \
    attributes static void muster_sweep_##isa(const muster_tick *tick, const muster_swath *swath) \
    {                                                                                             \
        if (MUSTER_REFLECTS(tick))                                                                \
            muster_sweep(tick, swath, true);                                                      \
        else                                                                                      \
            muster_sweep(tick, swath, false);                                                     \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
MUSTER_FOR_EACH_ISA(MUSTER_DEFINE_SWEEP)
#endif

#ifdef MUSTER_SEEKS
static void muster_search_span(const muster_tick *tick, uint32_t batch, uint32_t first,
                               uint32_t end, uint32_t *workspace)
{
    muster_search_rows(tick, batch, first, end, 1, workspace);
}
#endif

static void muster_setup_span(const muster_tick *tick, uint32_t batch, uint32_t first, uint32_t end)
{
    for (uint32_t row = first; row < end; row++)
        muster_setup_row(tick, batch, row);
}

static void muster_read_span(const muster_tick *tick, uint32_t batch, uint32_t first, uint32_t end)
{
    for (uint32_t row = first; row < end; row++)
        muster_read_row(tick, batch, row);
}

static void muster_done_span(const muster_tick *tick, uint32_t batch, uint32_t first, uint32_t end)
{
    const muster_rows rows = tick->next; /* A copy, so that its pointers stay in registers. */
    const bool alone = tick->scene.batch_count == 1;
    for (uint32_t row = first; row < end; row++)
        if (alone || muster_group_of(tick, &rows, row)->batch == batch)
            muster_done_row(tick, &rows, batch, row);
}

static float muster_range_of(const float *params, float speed, float radius)
{
    (void)params;
    muster_self me = {.speed = speed, .radius = radius};
    MUSTER_PARAMS(MUSTER_LOAD_PARAM)
    /* The platform itself must see bodies that overlap. */
    return muster_max(muster_call_range(&me), 2.0f * me.radius);
}

static float muster_acceleration_of(const float *params, float speed, float radius)
{
    (void)params;
    muster_self me = {.speed = speed, .radius = radius};
    MUSTER_PARAMS(MUSTER_LOAD_PARAM)
    return muster_call_acceleration(&me);
}

#define MUSTER_DESCRIBE_PARAM(name, preset, min, max) {#name, preset, min, max},
static const muster_param muster_params[] = {MUSTER_PARAMS(MUSTER_DESCRIBE_PARAM){0}};

/* clang-format off */
#define MUSTER_DESCRIBE_COLUMN(type, name)                                    \
    {#name, _Generic((type)0, float: MUSTER_OF_FLOATS, int32_t: MUSTER_OF_SIGNED, \
                     default: MUSTER_OF_UNSIGNED)},
static const muster_column muster_columns[] = {
#ifdef MUSTER_SEEKS
    MUSTER_QUEST_COLUMNS(MUSTER_DESCRIBE_COLUMN)
#endif
    MUSTER_COLUMNS(MUSTER_DESCRIBE_COLUMN) {0}};
/* clang-format on */

#define MUSTER_JOIN_(a, b) a##b
#define MUSTER_JOIN(a, b) MUSTER_JOIN_(a, b)
#define MUSTER_QUOTE_(name) #name
#define MUSTER_QUOTE(name) MUSTER_QUOTE_(name)

#ifdef MUSTER_HAS_GPU_IMAGE
#define MUSTER_GPU_IMAGE MUSTER_JOIN(muster_image_, MUSTER_KIND)
extern const unsigned char MUSTER_GPU_IMAGE[];
#else
#define MUSTER_GPU_IMAGE NULL
#endif

const muster_kind MUSTER_JOIN(muster_kind_, MUSTER_KIND) = {
    .name = MUSTER_QUOTE(MUSTER_KIND),
#ifdef MUSTER_CAUTION
    .caution = MUSTER_CAUTION,
#endif
    .params = muster_params,
    .columns = muster_columns,
    .param_count = MUSTER_PARAM_COUNT,
    .column_count = MUSTER_OWN_COUNT,
#ifdef MUSTER_ROAMS
    .roams = true,
#endif
#ifdef MUSTER_SEEKS
    .seeks = true,
    .search = muster_search_span,
#endif
#ifdef MUSTER_SEARCH
    .searches = true,
    .workspace_words = MUSTER_WORKSPACE,
#endif
#ifdef MUSTER_TAKES_VIA
    .takes_via = true,
#endif
#ifdef MUSTER_SOLITARY
    .solitary = true,
    .sweep = {muster_sweep_baseline, muster_sweep_avx2, muster_sweep_avx512},
#endif
#ifdef MUSTER_MEETS
    .meets = true,
#endif
#ifdef MUSTER_ON_MAIL
    .reads_mail = true,
#endif
#if defined(MUSTER_ON_MAIL) || defined(MUSTER_TALK)
    .sends_mail = true,
#endif
    .range = muster_range_of,
    .acceleration = muster_acceleration_of,
    .vet = MUSTER_VET,
    .serial = MUSTER_SERIAL,
    .shared_count = MUSTER_SHARED,
    .memory_layout = MUSTER_MEMORY_LAYOUT,
    .setup = muster_setup_span,
    .read = muster_read_span,
    .done = muster_done_span,
    .action = {muster_act_baseline, muster_act_avx2, muster_act_avx512},
    .gpu_image = MUSTER_GPU_IMAGE,
};

#endif
