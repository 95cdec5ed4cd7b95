/* A world: a scenario's people on its plan, advanced tick by tick on one back end.
 * Its course depends on the scenario, the seed and the commands alone.
 * One thread at a time may use a world. What a call returns by pointer belongs to the world, and
 * lasts until the next call that takes it without `const`. */
#ifndef MUSTER_WORLD_H
#define MUSTER_WORLD_H

#include "kernels/platform.h"
#include "world/geometry/point.h"
#include "world/people/traits.h"
#include "world/scenario/scenario.h"
#include "world/sheet.h"

typedef struct muster_world muster_world;

/* Takes the scenario, also on failure. MUSTER_INVALID names those who cannot be placed, or could
 * not reach their goal. The platform must outlast the world. */
muster_status muster_world_create(muster_scenario *scenario, const muster_platform *platform,
                                  muster_world **world, muster_error *error);
void muster_world_destroy(muster_world *world);

const muster_scenario *muster_world_scenario(const muster_world *world);
/* How its surfaces lie in those coordinates. */
const muster_sheet *muster_world_sheet(const muster_world *world);
/* Says for each site whether it is closed. Events that are due count as applied. */
void muster_world_closed_sites(const muster_world *world, bool *closed);
/* The same, but only for doors and stairs. */
void muster_world_closed_doors(const muster_world *world, bool *closed);

/* Adds a group now; its pre-movement counts from now, or from an alarm that is still awaited.
 * On failure nothing changes. */
muster_status muster_world_spawn(muster_world *world, const muster_group *group,
                                 muster_error *error);

/* Sets `tick` to the one before which the event applies. MUSTER_REFUSED if its time has passed,
 * and MUSTER_INVALID if it sends a group where that cannot go. */
muster_status muster_world_schedule(muster_world *world, const muster_event *event, uint64_t *tick,
                                    muster_error *error);

/* Advances by `dt`, in any state. After a stall, the next step grants another minute.
 * Fails only if the back end does or agents send too much mail, which leaves the world fit only to
 * be destroyed. */
muster_status muster_world_step(muster_world *world, muster_error *error);

typedef enum {
    MUSTER_WORLD_UNDER_WAY,
    /* All who are bound anywhere have arrived or were removed, as in an empty world. A spawn, an
     * alarm or an order to a group or a body undoes it. */
    MUSTER_WORLD_COMPLETE,
    MUSTER_WORLD_STALLED,
} muster_world_state;

typedef struct {
    muster_world_state state;
    uint64_t steps;
    double time_s;
    double egress_time_s; /* NAN unless complete, or if it has agents and none has arrived. */
    double alarm_s;       /* NAN until it has sounded. */
    uint32_t agents, arrived;
    uint32_t removed; /* Who had a goal, and left the world without having arrived. */
    uint32_t roaming; /* Whose kind has no goal, present or not. */
    uint32_t present;
    uint32_t to_come; /* Whom sources have yet to let in. */
    uint32_t routed;  /* Who has asked the path service for a route. */
    uint64_t collisions;
    const uint32_t *site_counts; /* By site: who left by it, stays in it, or passed through it. */
    const char *backend;
    double setup_wall_s, step_wall_s;
} muster_progress;

/* Persons a second at a site, from the first to the last; 0 if too few have passed to say. */
double muster_world_flow(const muster_world *world, size_t site);

typedef struct {
    double max_flow; /* In force now, in persons a second; 0 for no cap. */
    double width_m;  /* The clear width by which `profile: code` caps it; or 0. */
} muster_cap;

muster_cap muster_world_cap(const muster_world *world, size_t site);

bool muster_world_zone_is_active(const muster_world *world, size_t zone);

enum { MUSTER_PEOPLE_CAUTIONS = 6 };

/* Writes up to that many: on hazards, on what `profile: code` may have missed, and on blocked
 * sources. */
void muster_world_people_cautions(const muster_world *world, muster_error *cautions);

/* Costs nothing, whatever the crowd's size. */
muster_progress muster_world_progress(const muster_world *world);

/* Those of `to_come` who do not roam. */
uint32_t muster_world_people_to_come(const muster_world *world);

/* The first tick whose time is not before `time_s`. */
uint64_t muster_world_tick_at(const muster_world *world, double time_s);

/* A group's agents have consecutive ids. */
typedef struct {
    char *name, *kind;
    uint32_t first_id, count;
    bool is_body; /* Of the agent `name`, outside the world. */
    muster_traits traits;
    uint64_t tick; /* Its people come in from when the world has taken this many steps. */
    double time_s;
} muster_roster;

const muster_roster *muster_world_rosters(const muster_world *world, size_t *count);

/* Writes what its kinds say of their own results, one for each kind at most, and one more if the
 * step is too long for them. */
void muster_world_kind_cautions(const muster_world *world, muster_error *cautions);

typedef struct {
    double time_s; /* NAN for someone who has not arrived. */
    int site;
} muster_arrival;

/* By id, for all `agents`. Leaving a place after the alarm takes that arrival back. */
const muster_arrival *muster_world_arrivals(const muster_world *world);

/* Everyone present, by rising id, on the sheet. With one floor, adding the origin in double
 * precision gives plan coordinates; with several, see storeys.h. */
typedef struct {
    double origin_x, origin_y;
    uint32_t count;
    const uint32_t *id;
    const float *x, *y;
} muster_positions;

muster_status muster_world_positions(muster_world *world, muster_positions *positions,
                                     muster_error *error);

/* The same in two halves, between which the world may step while a GPU sends the positions. If the
 * first returns false, as on a CPU, nothing is begun. */
bool muster_world_begin_frame(muster_world *world);
muster_status muster_world_collect_frame(muster_world *world, muster_positions *positions,
                                         muster_error *error);

typedef struct {
    uint32_t id;
    double x, y;
    const char *reason;
    uint32_t surface;
} muster_stuck;

/* Those whom the run waits for, by rising id, if the world has stalled; otherwise nobody. */
muster_status muster_world_stuck(muster_world *world, const muster_stuck **stuck, size_t *count,
                                 muster_error *error);

/* Covers every agent's state, unread mail and arrival time. Reads the whole crowd. */
muster_status muster_world_hash(muster_world *world, uint64_t *hash, muster_error *error);

#endif
