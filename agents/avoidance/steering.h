/* All that orca and clearpath share: what an agent meets and wishes for, before its solver has a
 * say, and the brake that keeps bodies apart after it. docs/avoidance.md describes both kinds. */
#ifndef MUSTER_AVOIDANCE_STEERING_H
#define MUSTER_AVOIDANCE_STEERING_H

#define MUSTER_NEAREST 10
#define MUSTER_CAUTION                                                                          \
    "passes doors far faster than people do, so its times are no egress times. For those, use " \
    "the walker."

/* clang-format off */
#define MUSTER_PARAMS(X)           \
    X(horizon, 1, 0.1, 10)         \
    X(wall_horizon, 0.3, 0.05, 10) \
    X(sight, 3, 1, 20)             \
    X(margin, 0.02, 0.005, 0.5)    \
    X(keep_right, 2, -5, 5)        \
    X(jitter, 0.7, 0, 5)

#define MUSTER_COLUMNS(X)                                            \
    X(float, hindrance)  /* The share of its pace lost, of late. */  \
    X(float, opposition) /* How much of late someone was against it. */

#define MUSTER_SCRATCH(X)                                                        \
    X(float, want_x) X(float, want_y) /* Towards the aim; zero without one. */   \
    X(float, pace)                                                               \
    X(float, push_x) X(float, push_y) /* Away from the closest. */               \
    X(float, overlap)                                                            \
    X(uint32_t, opposed)              /* Someone ahead is not going its way. */  \
    X(uint32_t, faced)                /* Someone right ahead is coming at it. */
/* clang-format on */

#include <muster/kind.h>

#include "limits.h"

#define SHUFFLE_M_S 0.3f
#define MEMORY_S 1.0f
#define JITTER_PERIOD_S 0.5f
#define LEAST_JITTER 0.01f
#define SHYNESS 4.0f
#define SHY_RANGE_M 0.1f
#define CLOSE_M 0.7f
#define HELD_UP 0.8f
#define PRIORITY_PERIOD_S 45.0f
#define WIDEST_BERTH 2.0f
#define SAME_SPOT_M 1e-6f

enum { FOR_JITTER, FOR_PRIORITY };
enum { CLOSEST = 4 }; /* The ranks that bear on the wish. */

/* The neighbours of one rank, for each member of a gang. */
typedef struct {
    vectors towards, velocity;
    float distance[MUSTER_GANG_ROOM], contact[MUSTER_GANG_ROOM];
} ranked;

MUSTER_FN float range(const muster_self *me)
{
    return muster_max(me->sight, 2.0f * me->radius + me->margin + 0.5f * me->speed);
}

MUSTER_FN muster_vec2 want(const muster_self *me)
{
    return muster_vec(me->want_x, me->want_y);
}

MUSTER_FN muster_vec2 push(const muster_self *me)
{
    return muster_vec(me->push_x, me->push_y);
}

MUSTER_FN muster_vec2 velocity(const muster_self *me)
{
    return muster_vec(me->vx, me->vy);
}

MUSTER_FN void face_aim(muster_self *me)
{
    const muster_vec2 way = muster_vec(me->aim_x - me->x, me->aim_y - me->y);
    const float to_aim = muster_length(way);
    const bool walks = (me->activity >= MUSTER_WALKING) & (me->activity <= MUSTER_DRIVEN);
    const bool goes = walks | ((me->activity == MUSTER_RESTING) & (to_aim > 2.0f * me->radius));
    const float scale = muster_choose(goes, 1.0f / (to_aim + 1e-9f), 0.0f);
    me->want_x = way.x * scale;
    me->want_y = way.y * scale;
    /* At full speed, one who has arrived would be swept off by those who pass through the place. */
    const bool is_swept = (me->activity == MUSTER_RESTING) & (me->hindrance > HELD_UP);
    const float speed = muster_choose(is_swept, muster_min(SHUFFLE_M_S, me->speed), me->speed);
    /* A long step must not carry the body clean over an exit. */
    me->pace = muster_choose(goes, muster_min(speed, (to_aim + me->radius) / me->dt), 0.0f);
}

/* Two on the very same spot have no direction to part in. They ignore each other, until jitter
 * gives them one. */
MUSTER_FN void look_round(const muster_gang *gang, ranked *near)
{
    for (uint32_t rank = 0; rank < MUSTER_NEAREST; rank++) {
        MUSTER_EACH_MEMBER (i, muster_gang_size(gang)) {
            const muster_neighbour other = muster_gang_neighbour(gang, i, rank);
            const bool apart = other.distance_squared > SAME_SPOT_M * SAME_SPOT_M;
            set_vector(&near[rank].towards, i,
                       choose_vector(apart, other.offset, muster_vec(MUSTER_FAR_M, 0.0f)));
            set_vector(&near[rank].velocity, i, other.velocity);
            near[rank].contact[i] = muster_gang_member(gang, i).radius + other.radius;
        }
    }
    /* In a loop of its own, the processor overlaps the roots of several ranks. */
    for (ranked *other = near; other < near + MUSTER_NEAREST; other++) {
        MUSTER_EACH_MEMBER (i, muster_gang_size(gang)) {
            const muster_vec2 offset = vector_of(&other->towards, i);
            other->distance[i] = muster_length(offset);
            set_vector(&other->towards, i, muster_scale(offset, 1.0f / other->distance[i]));
        }
    }
}

/* Half the avoiding falls to each of two who move, and all of it to one who meets a body at rest.
 */
MUSTER_FN encounter meet(const muster_self *me, const ranked *other, size_t i)
{
    const muster_vec2 its = vector_of(&other->velocity, i);
    const float clearance = other->contact[i] + me->margin;
    const bool seen = other->distance[i] < muster_quick_max(me->sight, clearance);
    encounter met = {vector_of(&other->towards, i),
                     muster_choose(seen, other->distance[i], MUSTER_FAR_M), clearance, its,
                     muster_choose((its.x != 0.0f) | (its.y != 0.0f), 0.5f, 1.0f)};
    return met;
}

/* The way to a wall's nearest point must last for the horizon, or for one step where the goal may
 * lie on the wall. Returns how many limits it wrote. */
MUSTER_FN uint32_t mind_walls(const muster_gang *gang, limits *rules)
{
    const uint32_t count = muster_gang_wall_count(gang);
    for (uint32_t rank = 0; rank < count; rank++) {
        MUSTER_EACH_MEMBER (i, muster_gang_size(gang)) {
            const muster_self me = muster_gang_member(gang, i);
            const muster_wall_point wall = muster_gang_wall(gang, i, rank);
            const float distance = sqrtf(wall.distance_squared + 1e-12f);
            const float horizon = muster_choose(me.activity == MUSTER_ARRIVING, me.dt,
                                                muster_max(me.wall_horizon, me.dt));
            set_limit(&rules[rank], i,
                      limit_from(muster_scale(wall.offset, -1.0f / distance),
                                 muster_min(me.radius - distance, 0.0f) / horizon));
        }
    }
    return count;
}

MUSTER_FN void size_up(muster_self *me, muster_vec2 towards, float gap, muster_vec2 facing)
{
    const float ahead = muster_dot(want(me), towards), alike = muster_dot(want(me), facing);
    const float force = muster_decay(gap, SHY_RANGE_M);
    me->push_x -= force * towards.x;
    me->push_y -= force * towards.y;
    me->overlap = muster_quick_max(me->overlap, -gap);
    me->opposed |= (gap < CLOSE_M) & (ahead > 0.0f) & (alike < 0.5f);
    me->faced |= (gap < CLOSE_M) & (ahead > 0.5f) & (alike < -0.5f);
}

/* The same for everyone, and drawn anew after each period. */
MUSTER_FN muster_bits draw_every(muster_self me, float period_s, uint32_t purpose)
{
    const uint32_t ticks = (uint32_t)muster_max(period_s / me.dt + 0.5f, 1.0f);
    return muster_draw_for_all(&me, me.tick / ticks, purpose);
}

MUSTER_FN muster_vec2 random_vector(uint32_t bits)
{
    return muster_vec(2.0f * muster_fraction(bits) - 1.0f,
                      2.0f * muster_fraction(bits << 16) - 1.0f);
}

/* Straight for the aim, both solvers lock in a symmetric meeting or an arch. So the more an agent
 * is hindered, the more it jitters, shies from the closest, and keeps right of those against it.
 * In a standoff, those who head against the direction that has priority back away. */
MUSTER_FN muster_vec2 walking_wish(muster_self *me, muster_vec2 noise, muster_vec2 priority)
{
    const bool yields =
        (me->faced != 0) & (me->hindrance > HELD_UP) & (muster_dot(want(me), priority) < 0.0f);
    muster_vec2 way = muster_scale(want(me), muster_choose(yields, -1.0f, 1.0f));
    me->facing_x = way.x;
    me->facing_y = way.y;

    const float stuck = me->hindrance * me->hindrance;
    const float least = muster_choose(me->activity == MUSTER_DRIVEN, 0.0f, LEAST_JITTER);
    way = muster_along(way, left_of(want(me)), -me->keep_right * me->opposition * me->hindrance);
    way = muster_along(way, push(me), SHYNESS * stuck);
    way = muster_along(way, noise, me->jitter * (least + stuck));
    return muster_scale(muster_unit(way), me->pace);
}

/* Those with nowhere to go shuffle out of an overlap; in a place they also make room. */
MUSTER_FN float idle_pace(const muster_self *me)
{
    const float crowded = muster_clamp(8.0f * muster_length(push(me)) - 0.5f, 0.0f, 1.0f);
    const float urge = muster_choose(me->activity == MUSTER_RESTING, crowded, 0.0f);
    return muster_min(SHUFFLE_M_S * muster_choose(me->overlap > 0.001f, 1.0f, urge), me->speed);
}

MUSTER_FN void make_wishes(const muster_gang *gang, const ranked *near, wishes *wish)
{
    for (uint32_t rank = 0; rank < CLOSEST; rank++) {
        MUSTER_EACH_MEMBER (i, muster_gang_size(gang)) {
            muster_self me = muster_gang_member(gang, i);
            size_up(&me, vector_of(&near[rank].towards, i),
                    near[rank].distance[i] - near[rank].contact[i],
                    muster_gang_neighbour(gang, i, rank).facing);
            muster_gang_keep(gang, i, me);
        }
    }
    const muster_self any = muster_gang_member(gang, 0);
    const uint32_t key = draw_every(any, JITTER_PERIOD_S, FOR_JITTER).a;
    const muster_vec2 priority = random_vector(draw_every(any, PRIORITY_PERIOD_S, FOR_PRIORITY).a);
    MUSTER_EACH_MEMBER (i, muster_gang_size(gang)) {
        muster_self me = muster_gang_member(gang, i);
        const muster_vec2 noise = random_vector(muster_scramble(me.id ^ key));
        const muster_vec2 walking = walking_wish(&me, noise, priority);
        const muster_vec2 aside = muster_unit(muster_along(push(&me), noise, LEAST_JITTER));
        const float shuffle = idle_pace(&me);
        set_vector(&wish->velocity, i,
                   choose_vector(me.pace > 0.0f, walking, muster_scale(aside, shuffle)));
        wish->top_speed[i] = muster_choose(me.pace > 0.0f, me.pace, shuffle);
        muster_gang_keep(gang, i, me);
    }
}

/* The solvers count on others to go on as they do, and may have to give up a limit. So a step
 * closes at most half of any gap, as does the other's: bodies do not come to overlap. */
MUSTER_FN void take_with_care(const muster_gang *gang, const ranked *near, const vectors *best)
{
    const size_t size = muster_gang_size(gang);
    const float rate = 0.5f / muster_gang_member(gang, 0).dt;
    float share[MUSTER_GANG_ROOM];
    MUSTER_EACH_MEMBER (i, size)
        share[i] = 1.0f;
    for (const ranked *other = near; other < near + MUSTER_NEAREST; other++) {
        MUSTER_EACH_MEMBER (i, size) {
            const float closing = muster_dot(vector_of(best, i), vector_of(&other->towards, i));
            const float gap = muster_quick_max(other->distance[i] - other->contact[i], 0.0f);
            const float most = rate * gap + 2.0f * TOLERANCE;
            share[i] = muster_quick_min(share[i], most / muster_quick_max(closing, most));
        }
    }
    MUSTER_EACH_MEMBER (i, size) {
        muster_self me = muster_gang_member(gang, i);
        me.vx = share[i] * best->x[i];
        me.vy = share[i] * best->y[i];
        muster_gang_keep(gang, i, me);
    }
}

/* A running mean. It snaps to zero, or it would dwindle into denormal numbers, which are slow. */
MUSTER_FN float blend(const muster_self *me, float mean, float value)
{
    mean += (value - mean) * muster_min(me->dt / MEMORY_S, 1.0f);
    return muster_choose(mean > 1e-6f, mean, 0.0f);
}

MUSTER_FN void take_stock(muster_self *me)
{
    const float lost = 1.0f - muster_dot(velocity(me), want(me)) / muster_max(me->pace, 1e-6f);
    me->hindrance = blend(me, me->hindrance,
                          muster_choose(me->pace > 0.0f, muster_clamp(lost, 0.0f, 1.0f), 0.0f));
    me->opposition = blend(me, me->opposition, muster_choose(me->opposed, 1.0f, 0.0f));
    me->berth = WIDEST_BERTH * me->hindrance;
}

MUSTER_FN bool has_left(const muster_self *me)
{
    return me->activity == MUSTER_AT_EXIT;
}

#define MUSTER_RANGE range
#define MUSTER_PREPARE face_aim
#define MUSTER_ACTION take_stock
#define MUSTER_DONE has_left

#endif
