/* The default pedestrian: the Collision Free Speed Model (Tordeux, Chraibi and Seyfried, 2016).
 * Neighbours and walls bend the heading; the gap ahead sets the speed. To pass wide openings as
 * people do, walkers also keep up with whoever draws away, and are slow to start after a queue.
 * On its own the model freezes in jams and counterflow, and piles up on corners, so they follow
 * the release rules below too. docs/walker.md has the equations and the calibration. */
#define MUSTER_KIND walker

/* clang-format off */
#define MUSTER_PARAMS(X)                \
    X(time_gap, 0.75, 0.3, 5)           \
    X(repulsion, 8, 0, 50)              \
    X(repulsion_range, 0.1, 0.01, 0.5)  \
    X(wall_repulsion, 5, 0, 50)         \
    X(wall_range, 0.01, 0.005, 0.5)     \
    X(keep_right, 2.5, -5, 5)           \
    X(jitter, 0.7, 0, 5)                \
    X(earshot, 3, 0, 20)

#define MUSTER_COLUMNS(X)                                       \
    X(float, headway)  /* The pace towards the aim, of late. */ \
    X(float, sidestep) /* To the right. */                      \
    X(uint32_t, giving_way)                                     \
    X(uint32_t, overlapping)

#define MUSTER_SCRATCH(X)                                                                    \
    X(float, want_x) X(float, want_y)                /* Towards the aim; zero without one. */ \
    X(float, to_aim)                                                                         \
    X(muster_sum, push_x) X(muster_sum, push_y)      /* From neighbours. */                  \
    X(muster_sum, wall_x) X(muster_sum, wall_y)                                              \
    X(muster_sum, crowding)                          /* Ahead; positive on the left. */      \
    X(float, oncoming)                               /* How far into view the nearest is. */ \
    X(uint32_t, faced)                               /* By how many, at close range. */      \
    X(float, overlap)                                                                        \
    X(float, heading_x) X(float, heading_y)                                                  \
    X(float, pace_per_gap)                                                                   \
    X(float, pace)
/* clang-format on */

#include <muster/kind.h>

#define VIEW_M 1.3f
#define FORWARD_BIAS 0.035f
#define SHOULDERS 0.84f       /* Of the bodies' width: people turn to slip past. */
#define OWN_SHARE_PER_S 0.24f /* Of the time gap: how little the leader's pace counts. */
#define QUEUE_DELAY 0.65f     /* What a standstill adds to the time gap, as a share of it. */
#define PASSING_SHARE 0.267f  /* Of the time gap: what is kept to someone not in the way. */
#define ACCELERATION_M_S2 3.0f
#define BRISK_M_S 1.34f
#define SLOW_M_S 0.2f
#define JITTER_PERIOD_S 0.5f
#define VEER_PER_M 0.03f
#define VEER_ONCOMING_PER_M 1.0f
#define WIDEST_BERTH 2.0f
#define BERTH_MEMORY_S 3.0f
#define HELD_UP_M_S 0.04f
#define HEADWAY_MEMORY_S 5.0f
#define CLOSE_M 0.5f
#define PRIORITY_PERIOD_S 45.0f
#define SHUFFLE_M_S 0.3f
#define FIRST_CALL_S 0.5f
#define CALL_PERIOD_S 2.0f

enum { FOR_JITTER, FOR_PRIORITY };

/* Someone further ahead than this slows nobody. */
MUSTER_FN float heeded_gap(const muster_self *me)
{
    return muster_max(me->speed, BRISK_M_S) * me->time_gap;
}

MUSTER_FN float range(const muster_self *me)
{
    float repelled = 8.0f * muster_max(me->repulsion_range, me->wall_range);
    return muster_max(2.0f * me->radius + muster_max(heeded_gap(me), repelled), VIEW_M);
}

MUSTER_FN bool is_walking(const muster_self *me)
{
    return (me->activity >= MUSTER_WALKING) & (me->activity <= MUSTER_DRIVEN);
}

MUSTER_FN muster_vec2 want(const muster_self *me)
{
    return muster_vec(me->want_x, me->want_y);
}

MUSTER_FN float last_pace(const muster_self *me)
{
    return muster_length(muster_vec(me->vx, me->vy));
}

MUSTER_FN uint32_t ticks_in(const muster_self *me, float time_s)
{
    return (uint32_t)(time_s / me->dt + 0.5f);
}

MUSTER_FN uint32_t period_number(const muster_self *me, float period_s)
{
    return me->tick / ticks_in(me, period_s);
}

MUSTER_FN void start_fresh(muster_self *me)
{
    me->headway = me->speed;
}

MUSTER_FN void face_aim(muster_self *me)
{
    muster_vec2 way = muster_vec(me->aim_x - me->x, me->aim_y - me->y);
    me->to_aim = muster_length(way);
    bool seeks_spot = (me->activity == MUSTER_RESTING) & (me->to_aim > 2.0f * me->radius);
    float scale = (is_walking(me) | seeks_spot) ? 1.0f / (me->to_aim + 1e-9f) : 0.0f;
    me->want_x = way.x * scale;
    me->want_y = way.y * scale;
}

MUSTER_FN void feel_wall(muster_self *me, muster_wall_point wall)
{
    float inverse = muster_quick_rsqrt(wall.distance_squared);
    float gap = wall.distance_squared * inverse - me->radius;
    float force = muster_decay(gap, me->wall_range) * inverse;
    me->wall_x -= muster_term(force * wall.offset.x);
    me->wall_y -= muster_term(force * wall.offset.y);
}

MUSTER_FN void feel_neighbour(muster_self *me, muster_neighbour other)
{
    float gap = other.distance - (me->radius + other.radius);
    float bias = muster_dot(muster_scale(want(me), FORWARD_BIAS), other.offset);
    float force = muster_decay(gap - bias, me->repulsion_range) * other.inverse_distance;
    me->push_x -= muster_term(force * other.offset.x);
    me->push_y -= muster_term(force * other.offset.y);
}

MUSTER_FN void glance_at(muster_self *me, muster_neighbour other)
{
    float contact = me->radius + other.radius;
    me->overlap = muster_quick_max(me->overlap, contact - other.distance);

    float ahead = muster_dot(want(me), other.offset), left = muster_cross(want(me), other.offset);
    bool in_view = (ahead > 0.0f) & (other.distance < VIEW_M);
    bool opposed = muster_dot(want(me), other.facing) < -0.5f;
    float close = contact + CLOSE_M;
    bool unpassed = left < close;
    float weight = opposed ? VEER_ONCOMING_PER_M : VEER_PER_M;
    me->crowding += muster_term(muster_choose(in_view, left * weight, 0.0f));
    me->oncoming =
        muster_quick_max(me->oncoming, (in_view & opposed & unpassed) ? VIEW_M - ahead : 0.0f);
    /* Within 45 degrees, or two who back away side by side would keep each other at it. */
    me->faced += opposed & (ahead > fabsf(left)) & (ahead < close);
}

/* Release rule: in a standoff one side backs away, and with it those who wait behind. Which side
 * is drawn for everyone at once, as a direction that has priority. */
MUSTER_FN bool gives_way(const muster_self *me)
{
    muster_bits bits = muster_draw_for_all(me, period_number(me, PRIORITY_PERIOD_S), FOR_PRIORITY);
    muster_vec2 priority =
        muster_vec(muster_fraction(bits.a) - 0.5f, muster_fraction(bits.b) - 0.5f);
    bool standoff = (me->headway < HELD_UP_M_S) & (me->faced != 0);
    bool outranked = muster_dot(want(me), priority) < 0.0f;
    return standoff & outranked;
}

/* Release rule, to the right: keep right of oncoming people. With none in the way, someone who is
 * not nearly at the aim veers to the emptier side. */
MUSTER_FN float choose_side(const muster_self *me)
{
    float veer = muster_total(me->crowding) * muster_clamp(0.2f * (me->to_aim - 2.0f), 0.0f, 1.0f);
    return me->oncoming > 0.0f ? me->keep_right * me->oncoming * (1.0f / VIEW_M) : veer;
}

MUSTER_FN void reflect(muster_self *me)
{
    me->overlapping = me->overlap > 0.001f;
    me->giving_way = gives_way(me);
    me->sidestep = choose_side(me);
}

/* Release rule: those who are slow jitter, which breaks arches and ties. */
MUSTER_FN muster_vec2 jitter(const muster_self *me)
{
    muster_bits key = muster_draw_for_all(me, period_number(me, JITTER_PERIOD_S), FOR_JITTER);
    uint32_t bits = muster_scramble(me->id ^ key.a);
    muster_vec2 noise =
        muster_vec(muster_fraction(bits) - 0.5f, muster_fraction(bits << 16) - 0.5f);
    float slowness = muster_max(1.0f - last_pace(me) * (1.0f / SLOW_M_S), 0.0f);
    bool jitters = (me->activity == MUSTER_WALKING) | (me->activity == MUSTER_ARRIVING);
    return muster_scale(noise, jitters ? 2.0f * me->jitter * slowness : 0.0f);
}

/* Beside a wall, the heading runs along it at worst: the gap is then measured the way that the
 * body really goes. An exit may lie on a wall, so the last steps to it ignore the walls, as does a
 * body that is driven. */
MUSTER_FN muster_vec2 mind_walls(const muster_self *me, muster_vec2 sum)
{
    muster_vec2 away = muster_vec(muster_total(me->wall_x), muster_total(me->wall_y));
    bool heedless = (me->activity == MUSTER_ARRIVING) | (me->activity == MUSTER_DRIVEN);
    away = muster_scale(away, heedless ? 0.0f : 1.0f);
    sum = muster_along(sum, away, me->wall_repulsion);
    float nearness = muster_dot(away, away), into = muster_min(muster_dot(sum, away), 0.0f);
    return muster_along(sum, away, nearness > 0.0004f ? -into / nearness : 0.0f);
}

/* Release rule: go straight for the aim, rather than bounce between the sides of a narrow gap with
 * nobody near, or be kept circling just short of the goal. */
MUSTER_FN bool goes_straight(const muster_self *me, muster_vec2 sum, muster_vec2 push)
{
    bool alone = me->repulsion * me->repulsion * muster_dot(push, push) < 1.0f;
    bool turns_about = muster_dot(sum, muster_vec(me->vx, me->vy)) < 0.0f;
    bool circling = (me->activity == MUSTER_ARRIVING) & (me->headway < HELD_UP_M_S);
    return (is_walking(me) & alone & turns_about) | circling;
}

/* Those with nowhere to go shuffle out of an overlap; in a place they also make room. */
MUSTER_FN float idle_pace(const muster_self *me, muster_vec2 sum)
{
    float crowded = me->activity == MUSTER_RESTING ? muster_length(sum) - 0.15f : 0.0f;
    float urge = me->overlapping ? 1.0f : muster_clamp(crowded, 0.0f, 1.0f);
    return muster_min(SHUFFLE_M_S * urge, me->speed);
}

/* The slower someone has been of late, the longer their time gap. Among others, they also take
 * time to pick up speed. */
MUSTER_FN void recall_pace(muster_self *me, muster_vec2 heading, bool among_others)
{
    float slowness = muster_clamp(1.0f - me->headway * (1.0f / BRISK_M_S), 0.0f, 1.0f);
    me->pace_per_gap = 1.0f / (me->time_gap * (1.0f + QUEUE_DELAY * slowness));
    float under_way = muster_max(muster_dot(muster_vec(me->vx, me->vy), heading), 0.0f);
    float reachable = muster_max(under_way + ACCELERATION_M_S2 * me->dt, me->headway);
    me->pace = muster_min(me->pace, muster_choose(among_others, reachable, INFINITY));
}

MUSTER_FN void choose_heading(muster_self *me)
{
    muster_vec2 facing = muster_scale(want(me), me->giving_way ? -1.0f : 1.0f);
    muster_vec2 push = muster_vec(muster_total(me->push_x), muster_total(me->push_y));

    muster_vec2 sum = muster_along(facing, push, me->repulsion);
    sum = muster_along(sum, muster_vec(me->want_y, -me->want_x), me->sidestep);
    muster_vec2 noise = jitter(me), direct = muster_add(facing, noise);
    sum = mind_walls(me, muster_add(sum, noise));

    bool straight = goes_straight(me, sum, push);
    muster_vec2 heading = muster_unit(muster_vec(muster_choose(straight, direct.x, sum.x),
                                                 muster_choose(straight, direct.y, sum.y)));
    me->heading_x = heading.x;
    me->heading_y = heading.y;
    me->facing_x = facing.x;
    me->facing_y = facing.y;
    /* A long step must not carry the body clean over an exit. */
    float striding = muster_min(me->speed, (me->to_aim + me->radius) * (1.0f / me->dt));
    float backing = muster_min(SHUFFLE_M_S, striding), idling = idle_pace(me, sum);
    float walking = muster_dot(heading, facing) < 0.0f ? backing : striding;
    me->pace = muster_dot(facing, facing) > 0.0f ? walking : idling;
    recall_pace(me, heading, muster_dot(push, push) > 0.0f);
}

/* Someone in the way is given the time gap, or kept up with if they draw away. To anyone ahead, a
 * step closes at most half the gap, and so does theirs: bodies do not come to overlap. */
MUSTER_FN void mind_gap(muster_self *me, muster_neighbour other)
{
    muster_vec2 heading = muster_vec(me->heading_x, me->heading_y);
    float contact = me->radius + other.radius;
    float gap = other.distance - contact;
    bool near = gap < heeded_gap(me);
    bool in_way = near & (fabsf(muster_cross(heading, other.offset)) < SHOULDERS * contact);
    float own_share = muster_min(OWN_SHARE_PER_S * me->time_gap, 1.0f);
    float keeping_up = gap * (me->pace_per_gap * own_share) +
                       muster_dot(muster_scale(heading, 1.0f - own_share), other.velocity);
    float following = muster_quick_max(gap * me->pace_per_gap, keeping_up);
    float passing = gap * (1.0f / muster_max(PASSING_SHARE * me->time_gap, 2.0f * me->dt));
    float pace = muster_choose(in_way, muster_quick_min(passing, following), passing);
    /* Those behind set no limit. This takes fewer instructions than a choice. */
    float behind = me->speed + muster_dot(muster_scale(heading, -1e9f), other.offset);
    me->pace = muster_quick_min(me->pace, muster_quick_max(pace, behind));
}

/* A running mean. It snaps to zero, or it would dwindle into denormal numbers, which are slow. */
MUSTER_FN float fade(const muster_self *me, float mean, float value, float memory_s)
{
    mean += (value - mean) * (me->dt / memory_s);
    return fabsf(mean) > 1e-6f ? mean : 0.0f;
}

MUSTER_FN void walk(muster_self *me)
{
    float pace = muster_max(me->pace, 0.0f);
    me->vx = pace * me->heading_x;
    me->vy = pace * me->heading_y;

    float headway = muster_dot(muster_vec(me->vx, me->vy), want(me));
    me->headway = is_walking(me) ? fade(me, me->headway, headway, HEADWAY_MEMORY_S) : me->speed;

    /* Release rule: the more someone has been held back or crowded from one side of late, the
     * wider they take a corner. */
    float hindrance = 2.0f * (1.0f - pace / me->speed) + 20.0f * fabsf(me->sidestep);
    float berth = is_walking(me) ? WIDEST_BERTH * muster_min(hindrance, 1.0f) : 0.0f;
    me->berth = fade(me, me->berth, berth, BERTH_MEMORY_S);
}

MUSTER_FN bool warns(muster_mail mail)
{
    return mail.topic == MUSTER_TOPIC("alarm") &&
           (mail.performative == MUSTER_INFORM || mail.performative == MUSTER_CONFIRM ||
            mail.performative == MUSTER_REQUEST || mail.performative == MUSTER_PROPAGATE);
}

MUSTER_FN bool wants_answer(muster_mail mail)
{
    uint32_t act = mail.performative;
    return act == MUSTER_REQUEST || act == MUSTER_REQUEST_WHEN || act == MUSTER_REQUEST_WHENEVER ||
           act == MUSTER_QUERY_IF || act == MUSTER_QUERY_REF || act == MUSTER_SUBSCRIBE ||
           act == MUSTER_CFP || act == MUSTER_PROPOSE;
}

MUSTER_FN void read_mail(muster_self *me, muster_mail mail, muster_voice *voice)
{
    if (warns(mail)) {
        muster_heed_alarm(voice);
    } else if (mail.performative == MUSTER_QUERY_REF && mail.topic == MUSTER_TOPIC("speed")) {
        muster_mail answer = muster_compose(MUSTER_INFORM, mail.topic);
        answer.values[0] = last_pace(me);
        answer.values[1] = me->speed;
        muster_send(voice, mail.from, answer);
    } else if (wants_answer(mail)) {
        mail.performative = MUSTER_NOT_UNDERSTOOD;
        muster_send(voice, mail.from, mail);
    }
}

/* Someone who was warned tells those around them, and then now and again those they walk past. */
MUSTER_FN void spread_alarm(const muster_self *me, muster_voice *voice)
{
    if (!me->warned)
        return;
    uint32_t first = me->warned + ticks_in(me, FIRST_CALL_S) - 1;
    bool again = me->tick > first && is_walking(me) &&
                 (me->tick + me->id) % ticks_in(me, CALL_PERIOD_S) == 0;
    if (me->tick == first || again)
        muster_broadcast(voice, me->earshot, muster_compose(MUSTER_INFORM, MUSTER_TOPIC("alarm")));
}

MUSTER_FN bool has_left(const muster_self *me)
{
    return me->activity == MUSTER_AT_EXIT;
}

#define MUSTER_RANGE range
#define MUSTER_SETUP start_fresh
#define MUSTER_ON_MAIL read_mail
#define MUSTER_PREPARE face_aim
#define MUSTER_ON_WALL feel_wall
#define MUSTER_ON_NEIGHBOUR feel_neighbour
#define MUSTER_GLANCE glance_at
#define MUSTER_REFLECT reflect
#define MUSTER_DECIDE choose_heading
#define MUSTER_RECHECK mind_gap
#define MUSTER_ACTION walk
#define MUSTER_TALK spread_alarm
#define MUSTER_DONE has_left
#include <muster/kind_end.h>
