/* For a kind that plans for all its agents at once. MUSTER_SERIAL runs on the host before each
 * tick, is shown the whole world, and hands its results to the agents through shared memory. Part
 * of <muster/kind.h>; agents/continuum.c shows the form.
 *
 * It is plain C that may loop and branch, and can be hidden from nvcc by `#ifndef __CUDACC__`. What
 * lasts between ticks belongs in muster_stage_memory, and holds no pointers. A stored world has
 * that memory as it is. When you change what it means, define MUSTER_MEMORY_LAYOUT as a higher
 * number (it is 0 at first), and such a world is refused instead of misread.
 *
 * MUSTER_VET may refuse a group of the kind as bad input, by muster_stage_fail, before it enters
 * the world. Its stage has the plan's bounds, the groups, and as bodies the kind's own agents with
 * the newcomers, in no order and with no routes. Its memory is fresh and is thrown away. It may
 * call muster_stage_memory, _group, _via, _lattice and _fail, and no others. */
#ifndef MUSTER_STAGE_H
#define MUSTER_STAGE_H

#include <stddef.h>

#include <muster/agent.h>

/* As the last tick left it. In its first tick, an agent's activity is MUSTER_NEW. */
typedef struct {
    uint32_t id, group;
    muster_vec2 position, velocity;
    float radius, speed;
    uint32_t kind;     /* The stage's, if it is one of its agents. */
    uint32_t activity; /* A muster_activity. */
    bool active;       /* If not, it stands still in this tick, unless mail wakes it. */
    int32_t site;      /* Its exit or place, or MUSTER_GOAL_ANY_EXIT or MUSTER_GOAL_POINT. */
    muster_vec2 goal;  /* If its kind seeks; otherwise the same as the aim. */
    muster_vec2 aim;
    const muster_route_point *route; /* If its kind seeks, and while it is MUSTER_TO_CORNER or */
    uint32_t route_count;            /* MUSTER_TO_TARGET; otherwise NULL and 0. */
} muster_body;

/* An exit, a place, or if neither a door. */
typedef struct {
    muster_vec2 low, high;
    bool is_exit, is_place, closed;
} muster_stage_site;

/* Square cells over the plan. Cell (x, y) is number y * width + x. */
typedef struct {
    muster_vec2 origin; /* The low corner of cell (0, 0), in whole metres. */
    float cell_size;
    int32_t width, height;
} muster_lattice;

/* In the word of a cell. Bit h says that a body can go straight to the centre of the neighbour
 * that lies h eighths of a turn from +x towards +y; so can it come back. */
enum { MUSTER_CELL_STEPS = 0xff, MUSTER_CELL_FREE = 0x100 };

enum { MUSTER_STAGE_SLOTS = 16 };

typedef struct muster_stage muster_stage;
typedef void muster_stage_task(void *context, uint32_t task);

/* The platform's, and may change. */
typedef struct {
    void *(*memory)(const muster_stage *stage, uint32_t slot, size_t size);
    float *(*share)(const muster_stage *stage, size_t count);
    const float *(*params)(const muster_stage *stage, uint32_t group);
    const muster_vec2 *(*via)(const muster_stage *stage, uint32_t group, uint32_t *count);
    muster_stage_site (*site)(const muster_stage *stage, uint32_t site);
    muster_vec2 (*to_site)(const muster_stage *stage, uint32_t site, muster_vec2 from);
    bool (*sees)(const muster_stage *stage, muster_vec2 from, muster_vec2 to, float radius);
    void (*lay)(const muster_stage *stage, muster_lattice lattice, float radius, uint16_t *cells);
    void (*spread)(const muster_stage *stage, muster_stage_task *run, void *context,
                   uint32_t count);
    void (*gain)(const muster_stage *stage);
    void (*fail)(const muster_stage *stage, const char *why);
} muster_stage_calls;

struct muster_stage {
    uint64_t seed;
    uint32_t tick;
    float dt;
    uint32_t kind;
    bool changed; /* Since the last run, agents have come or an event has; true in the first. */
    muster_vec2 low, high;     /* Of the plan. */
    bool is_map;               /* The plan is a Moving AI map. */
    const muster_body *bodies; /* Everyone in the world, of any kind, by rising id. */
    uint32_t body_count;
    uint32_t id_count, group_count, site_count; /* The first two can rise. */
    float *shared; /* MUSTER_SHARED floats, zero at first and kept; see muster_stage_share. */

    const muster_stage_calls *muster_calls;
    struct muster_stagehand *muster_hand;
};

/* One of MUSTER_STAGE_SLOTS blocks that last between ticks, on the host alone. It grows to `size`
 * bytes if it is smaller, by zeros, and may then move. Beyond 2 GiB in all, the world fails and
 * this is NULL. */
static inline void *muster_stage_memory(const muster_stage *stage, uint32_t slot, size_t size)
{
    return stage->muster_calls->memory(stage, slot, size);
}

/* The same for `shared`, which grows to `count` floats. Agents read it by muster_shared_at. On a
 * GPU, all of it is copied for each tick. */
static inline float *muster_stage_share(const muster_stage *stage, size_t count)
{
    return stage->muster_calls->share(stage, count);
}

/* For a kind that seeks and defines MUSTER_TAKES_VIA: the points that each of the group's agents is
 * to visit, in this order, before its goal. */
static inline const muster_vec2 *muster_stage_via(const muster_stage *stage, uint32_t group,
                                                  uint32_t *count)
{
    return stage->muster_calls->via(stage, group, count);
}

static inline muster_stage_site muster_stage_site_at(const muster_stage *stage, uint32_t site)
{
    return stage->muster_calls->site(stage, site);
}

/* From a point to the site's nearest, whatever walls lie between; zero inside it. */
static inline muster_vec2 muster_stage_to_site(const muster_stage *stage, uint32_t site,
                                               muster_vec2 from)
{
    return stage->muster_calls->to_site(stage, site, from);
}

/* Whether a body of this radius, up to the world's largest, can go straight from a point of the
 * plan to another point, past walls and closed doors. */
static inline bool muster_stage_sees(const muster_stage *stage, muster_vec2 from, muster_vec2 to,
                                     float radius)
{
    return stage->muster_calls->sees(stage, from, to, radius);
}

/* For a size of at least 1 cm. On a Moving AI map, cells of 1 m are the map's, but for any rows and
 * columns at its rim that are wholly blocked. */
static inline muster_lattice muster_stage_lattice(const muster_stage *stage, float cell_size)
{
    muster_vec2 origin = muster_vec(floorf(stage->low.x), floorf(stage->low.y));
    muster_lattice lattice = {origin, cell_size,
                              (int32_t)ceilf((stage->high.x - origin.x) / cell_size),
                              (int32_t)ceilf((stage->high.y - origin.y) / cell_size)};
    return lattice;
}

MUSTER_FN muster_vec2 muster_lattice_centre(muster_lattice lattice, int32_t x, int32_t y)
{
    return muster_along(lattice.origin, muster_vec((float)x + 0.5f, (float)y + 0.5f),
                        lattice.cell_size);
}

/* Writes each cell's word for a body of this radius, as muster_stage_sees has it: MUSTER_CELL_FREE
 * if it fits at the centre, and its steps from there. Do so again when the stage has `changed`. */
static inline void muster_stage_lay(const muster_stage *stage, muster_lattice lattice, float radius,
                                    uint16_t *cells)
{
    stage->muster_calls->lay(stage, lattice, radius, cells);
}

/* Runs tasks 0 to count - 1 on the platform's threads, in no fixed order, and waits for them. They
 * may make those calls above that take no memory. */
static inline void muster_stage_spread(const muster_stage *stage, muster_stage_task *run,
                                       void *context, uint32_t count)
{
    stage->muster_calls->spread(stage, run, context, count);
}

/* Says that someone is nearer to a goal than ever, which keeps the run from stalling. */
static inline void muster_stage_gain(const muster_stage *stage)
{
    stage->muster_calls->gain(stage);
}

/* When the stage returns, the world fails with this cause and mend, which are copied. */
static inline void muster_stage_fail(const muster_stage *stage, const char *why)
{
    stage->muster_calls->fail(stage, why);
}

#endif
