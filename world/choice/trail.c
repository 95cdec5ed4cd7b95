#include "world/choice/trail.h"

#include "kernels/body/pace.h"
#include "kernels/stairs/climb.h"
#include "world/stairs.h"

/* From this far wide of a corner, the next is in sight. */
static const float ROUNDING_M = 0.02f;

/* A way that rounding has made to circle ends after so many straights without a neck. */
enum { MOST_STRAIGHTS = 1000, MOST_PROBES = 64 };

static const muster_hop NO_HOP = {MUSTER_NO_LANE, 1.0f, 0.0f};

muster_trail *muster_trail_create(muster_trail given)
{
    given.to_go = MUSTER_NEW(_Atomic float, given.necks->all.count);
    given.from_neck = MUSTER_NEW(muster_noted_hop, given.necks->all.count);
    given.from_corner = MUSTER_NEW(muster_noted_hop, given.field->waypoint_count);
    return muster_copy(&given, 1, sizeof given);
}

void muster_trail_destroy(muster_trail *trail)
{
    if (!trail)
        return;
    free(trail->to_go);
    free(trail->from_neck);
    free(trail->from_corner);
    free(trail);
}

muster_straight muster_trail_straight(const muster_trail *trail, muster_footing from)
{
    const muster_way way =
        from.triangle < 0 ? (muster_way){0} : muster_field_way(trail->field, from);
    if (!way.waypoint)
        return (muster_straight){.to_go = INFINITY};
    const muster_vec2 end =
        muster_along(muster_add(from.point, way.offset), way.waypoint->outward, ROUNDING_M);
    const uint32_t portal = way.waypoint->portal;
    const muster_vec2 onward =
        portal ? muster_portal_carry(trail->scene->stairways.portals, portal - 1, end) : end;
    return (muster_straight){
        {from.point, end}, onward, way.waypoint, way.distance, way.waypoint->distance == 0.0f};
}

static muster_straight straight_at(const muster_trail *trail, muster_vec2 point)
{
    return muster_trail_straight(trail, muster_mesh_locate(trail->mesh, point));
}

static float to_go_from(muster_trail *trail, uint32_t neck)
{
    if (trail->to_go[neck] == 0.0f)
        trail->to_go[neck] = straight_at(trail, trail->necks->all.items[neck].middle).to_go;
    return trail->to_go[neck];
}

static uint32_t exit_lane(const muster_trail *trail, muster_vec2 point)
{
    if (trail->goal >= 0)
        return muster_lane_of((uint32_t)trail->goal, false);
    uint32_t lane = MUSTER_NO_LANE;
    float nearest = INFINITY;
    for (uint32_t index = 0; index < trail->scene->site_count; index++) {
        const muster_scene_site *site = &trail->scene->sites[index];
        if (!site->is_exit || site->closed || !muster_site_may_be_within(site, point, nearest))
            continue;
        const float distance = muster_length(muster_site_offset(trail->scene, site, point));
        if (distance < nearest) {
            nearest = distance;
            lane = muster_lane_of(index, false);
        }
    }
    return lane;
}

static void walk(const muster_trail *trail, muster_segment line, float share, muster_hop *hop)
{
    const muster_vec2 run = muster_scale(muster_sub(line.b, line.a), share);
    const float metres = muster_length(run);
    const bool on_stair = muster_is_on_stair(&trail->scene->stairways, line.a);
    hop->metres += on_stair ? metres / MUSTER_USUAL_STAIR_SHARES.down : metres;
    if (trail->scene->zone_count == 0)
        return;
    const uint32_t probes = (uint32_t)muster_min(metres + 1.0f, MOST_PROBES);
    for (uint32_t i = 0; i < probes; i++) {
        const muster_vec2 probe = muster_along(line.a, run, ((float)i + 0.5f) / (float)probes);
        const float factor = muster_zone_factor(trail->scene, probe, &(float){0});
        hop->drag += (1.0f / factor - 1.0f) * metres / (float)probes;
    }
}

/* Adds the straight to the hop, and returns whether the hop ends on it. Only a neck with less than
 * `below` to go counts, so that no chain of hops comes back on itself. */
static bool take(muster_trail *trail, muster_straight straight, float below, muster_hop *hop)
{
    if (!straight.waypoint) {
        *hop = NO_HOP;
        return true;
    }
    muster_crossing crossing = {.share = -1.0f};
    while (muster_necks_next(trail->necks, straight.line, &crossing)) {
        if (to_go_from(trail, crossing.lane / 2) < below) {
            hop->lane = crossing.lane;
            walk(trail, straight.line, crossing.share, hop);
            return true;
        }
    }
    walk(trail, straight.line, 1.0f, hop);
    if (straight.is_last)
        hop->lane = exit_lane(trail, straight.line.b);
    return straight.is_last;
}

static muster_hop hop_from(muster_trail *trail, muster_vec2 point, float below)
{
    muster_hop hop = {.metres = 1e-6f};
    for (int straights = 0; straights < MOST_STRAIGHTS; straights++) {
        const muster_straight straight = straight_at(trail, point);
        if (take(trail, straight, below, &hop))
            return hop;
        point = straight.onward;
    }
    return NO_HOP;
}

static void note(muster_noted_hop *noted, muster_hop hop)
{
    atomic_store_explicit(&noted->lane, hop.lane, memory_order_relaxed);
    atomic_store_explicit(&noted->drag, hop.drag, memory_order_relaxed);
    atomic_store_explicit(&noted->metres, hop.metres, memory_order_release);
}

muster_trek muster_trail_join(muster_trail *trail, muster_footing from)
{
    const muster_straight straight = muster_trail_straight(trail, from);
    muster_trek trek = {straight.waypoint ? trail : NULL, .metres = straight.to_go};
    if (take(trail, straight, INFINITY, &trek.first))
        return trek;

    /* A corner is a point, but the way on from a line depends on where it is met. */
    const muster_segment met = straight.waypoint->line;
    muster_noted_hop unshared = {0}, *noted = &unshared;
    if (met.a.x == met.b.x && met.a.y == met.b.y)
        noted = &trail->from_corner[straight.waypoint - trail->field->waypoints];
    if (noted->metres == 0.0f)
        note(noted, hop_from(trail, straight.onward, INFINITY));
    const muster_hop rest = muster_hop_recall(noted);
    trek.first =
        (muster_hop){rest.lane, trek.first.metres + rest.metres, trek.first.drag + rest.drag};
    return trek;
}

muster_trek muster_trail_end_at(muster_trail *trail, muster_vec2 point)
{
    return (muster_trek){trail, {exit_lane(trail, point), 0.0f, 0.0f}, 0.0f};
}

void muster_trail_explore(muster_trail *trail, uint32_t neck)
{
    const muster_vec2 middle = trail->necks->all.items[neck].middle;
    const bool ends = muster_is_exit_lane(trail->scene, muster_lane_of(neck, false));
    note(&trail->from_neck[neck], ends ? NO_HOP : hop_from(trail, middle, to_go_from(trail, neck)));
}

void muster_trek_explore(muster_trek trek)
{
    uint32_t lane = trek.first.lane;
    while (lane != MUSTER_NO_LANE && trek.trail->from_neck[lane / 2].metres == 0.0f)
        lane = muster_trail_on(trek.trail, lane).lane;
}

int32_t muster_trek_exit(muster_trek trek)
{
    uint32_t lane = trek.trail ? trek.first.lane : MUSTER_NO_LANE;
    while (lane != MUSTER_NO_LANE && !muster_is_exit_lane(trek.trail->scene, lane))
        lane = muster_trail_on(trek.trail, lane).lane;
    return lane == MUSTER_NO_LANE ? -1 : (int32_t)(lane / 2);
}
