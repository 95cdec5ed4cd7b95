/* Inside a world. For the files of this folder alone. */
#ifndef MUSTER_WORLD_STATE_H
#define MUSTER_WORLD_STATE_H

#include "kernels/crowd.h"
#include "world/choice/choice.h"
#include "world/gates.h"
#include "world/hazards.h"
#include "world/helm.h"
#include "world/itinerary.h"
#include "world/ledger.h"
#include "world/navigation.h"
#include "world/parties.h"
#include "world/people/recruit.h"
#include "world/society.h"
#include "world/sources/sources.h"
#include "world/wayfinder.h"
#include "world/zones.h"

/* Beyond this, an agent would look at much of a large crowd on every tick. */
#define MUSTER_LONGEST_RANGE_M 100.0f

typedef struct {
    uint64_t tick;
    muster_event_type type;
    int site; /* Or of an order MUSTER_GOAL_POINT. */
    uint32_t group;
    muster_vec2 point;
    double max_flow;
} muster_due_event;

struct muster_world {
    muster_scenario *scenario;
    const muster_platform *platform;
    muster_terrain terrain;
    muster_zones zones;
    muster_hazards hazards;
    muster_navigation *navigation;
    muster_navigation *all_open; /* For checking newcomers while something is closed; or NULL. */
    muster_scene scene;
    bool scene_is_stale; /* It is staged before the next tick. */
    muster_crowd *crowd;
    muster_wayfinder wayfinder;
    muster_gates gates;
    muster_notice_list permits;
    muster_itinerary itinerary;
    muster_sources sources;
    muster_parties parties;
    muster_helm helm;
    muster_choice choice;
    uint64_t headcount;  /* Its share of the limit on people. */
    uint32_t body_count; /* Including those that are gone. */

    /* By group. */
    MUSTER_ARRAY(muster_roster) rosters;
    MUSTER_ARRAY(muster_scene_group) groups;
    MUSTER_ARRAY(float) top_speeds;
    float smallest_radius, largest_radius; /* Of all but the sources that have yet to open. */

    MUSTER_ARRAY(muster_stair_shares) stair_shares; /* By id, if there are stairs. */

    MUSTER_ARRAY(muster_due_event) events; /* Pending, by tick and then as they came. */
    uint32_t tick, alarm_tick;
    uint32_t last_start;    /* The tick by which every pre-movement time under way has passed. */
    uint32_t last_progress; /* The stall clock counts from this tick. */
    bool has_fresh_mail;    /* From outside, and to be read in the next tick. */

    muster_ledger ledger;
    uint64_t collisions;
    double setup_wall_s, step_wall_s;

    /* What the last call handed out. */
    MUSTER_ARRAY(muster_stuck) stuck;
    MUSTER_ARRAY(muster_news) news;
};

/* A world with no groups and no events, which is not staged yet. Destroy it on failure too. */
muster_status muster_world_lay_out(muster_scenario *scenario, const muster_platform *platform,
                                   muster_world **created, muster_error *error);

muster_status muster_world_add_groups(muster_world *world, const muster_group *groups, size_t count,
                                      muster_error *error);

/* With no occupancy. */
muster_recruiter muster_world_recruiter(muster_world *world);

/* Hands the back end a scene that reflects the groups and the closed sites. */
muster_status muster_world_stage(muster_world *world, muster_error *error);
/* The same, unnoticed by the agents. */
muster_status muster_world_extend(muster_world *world, muster_error *error);
/* Likewise, for new fields alone. So it has no bearing on the course when a field was first asked
 * for, or whether a refused command asked for it. */
muster_status muster_world_show_ways(muster_world *world, muster_error *error);

bool muster_world_has_pending(const muster_world *world, muster_event_type type);
bool muster_world_expects_alarm(const muster_world *world);

/* Those that are due. Sets `any` to whether there were some. */
muster_status muster_world_apply_events(muster_world *world, bool *any, muster_error *error);

void muster_world_announce(muster_world *world, muster_news_type type, uint32_t id, int site);
/* What the postroom has for outsiders. */
void muster_world_announce_outgoing(muster_world *world);

/* Frees the agent's room in a place, if it has any, and takes back its arrival. */
void muster_world_unsettle(muster_world *world, uint32_t id);

/* Takes any agent's report. Returns whether a body has gained on its point. */
bool muster_world_hear_body(muster_world *world, const muster_report *report);

#endif
