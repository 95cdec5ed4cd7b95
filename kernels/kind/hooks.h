/* What running a kind means for one agent, on any back end. Part of <muster/kind_end.h>. */
#ifndef MUSTER_KERNELS_HOOKS_H
#define MUSTER_KERNELS_HOOKS_H

#include "kernels/body/quest.h"
#include "kernels/kind/calls.h"

#define MUSTER_PARAM_NUMBER(name, preset, min, max) muster_param_##name,
enum { MUSTER_PARAMS(MUSTER_PARAM_NUMBER) MUSTER_PARAM_COUNT };

#ifdef MUSTER_SEEKS
enum { MUSTER_FIRST_OWN = MUSTER_QUEST_COUNT };
#else
enum { MUSTER_FIRST_OWN };
#endif
enum {
    MUSTER_BEFORE_OWN = MUSTER_FIRST_OWN - 1,
    MUSTER_COLUMNS(MUSTER_OWN_NUMBER) MUSTER_OWN_COUNT
};

/* The columns beyond the common ones that a kind may write. */
#define MUSTER_KEPT(X) MUSTER_QUEST_CHOSEN(X) MUSTER_COLUMNS(X)

/* The members that are kept after each of the kind's per-agent functions. */
#define MUSTER_WRITABLE(X) MUSTER_CHOSEN(X) MUSTER_ROUTE_REQUEST(X) MUSTER_KEPT(X) MUSTER_SCRATCH(X)

#define MUSTER_LOAD(type, name) me.name = rows->name[row];
#define MUSTER_LOAD_OWN(type, name) me.name = MUSTER_OWN(rows, type, name)[row];
#define MUSTER_LOAD_PARAM(name, preset, min, max) me.name = params[muster_param_##name];
#define MUSTER_CLEAR(type, name) me.name = 0;
#define MUSTER_STORE(type, name) rows->name[row] = me->name;
#define MUSTER_STORE_OWN(type, name) MUSTER_OWN(rows, type, name)[row] = me->name;

MUSTER_FN bool muster_is_time_to_glance(const muster_orders *orders)
{
    return orders->number % (uint32_t)muster_max(0.2f / orders->dt + 0.5f, 1.0f) == 0;
}

MUSTER_FN const muster_scene_group *muster_group_of(const muster_tick *tick,
                                                    const muster_rows *rows, uint32_t row)
{
    return &tick->scene.groups[rows->group[row]];
}

MUSTER_FN muster_self muster_self_load(const muster_tick *tick, const muster_rows *rows, size_t row,
                                       uint32_t batch, const float *params)
{
    (void)params;
    muster_self me;
    me.seed = tick->orders.seed;
    me.tick = tick->orders.number;
    me.dt = tick->orders.dt;
    me.shared = tick->orders.shared[batch];
    me.muster_shared_last = tick->orders.shared_counts[batch] - 1;
    me.muster_routes = tick->orders.routes;
    me.kind = batch;
    me.activity = rows->activity[row];
    MUSTER_GIVEN(MUSTER_LOAD)
    MUSTER_CHOSEN(MUSTER_LOAD)
    MUSTER_ROUTE_REQUEST(MUSTER_CLEAR)
    MUSTER_PARAMS(MUSTER_LOAD_PARAM)
    MUSTER_QUEST_GIVEN(MUSTER_LOAD_OWN)
    MUSTER_KEPT(MUSTER_LOAD_OWN)
    MUSTER_SCRATCH(MUSTER_CLEAR)
    return me;
}

MUSTER_FN void muster_self_store(const muster_self *me, const muster_rows *rows, uint32_t row)
{
    MUSTER_CHOSEN(MUSTER_STORE);
    MUSTER_KEPT(MUSTER_STORE_OWN);
}

/* As seen from the origin. */
MUSTER_FN muster_neighbour muster_neighbour_load(const muster_tick *tick, uint32_t row)
{
    const muster_rows *now = &tick->now;
    muster_neighbour other;
    other.offset = muster_rows_position(now, row);
    other.distance_squared = other.distance = other.inverse_distance = 0.0f;
    other.velocity = muster_vec(now->vx[row], now->vy[row]);
    other.facing = muster_vec(now->facing_x[row], now->facing_y[row]);
    other.radius = now->radius[row];
    other.id = now->id[row];
    other.group = now->group[row];
    other.kind = muster_group_of(tick, now, row)->batch;
    return other;
}

MUSTER_FN muster_neighbour muster_neighbour_from(muster_neighbour other, float x, float y)
{
    other.offset = muster_sub(other.offset, muster_vec(x, y));
    other.distance_squared = muster_dot(other.offset, other.offset);
    other.inverse_distance = muster_quick_rsqrt(other.distance_squared);
    other.distance = other.distance_squared * other.inverse_distance;
    return other;
}

/* Nearer than this share of their radii, two bodies overlap by over a tenth of their mean diameter.
 */
#define MUSTER_CONTACT_SHARE 0.9f

MUSTER_FN float muster_contact_squared(float radius, float other_radius)
{
    float least = MUSTER_CONTACT_SHARE * (radius + other_radius);
    return least * least;
}

MUSTER_FN bool muster_contact(const muster_self *me, muster_neighbour other)
{
    return other.distance_squared < muster_contact_squared(me->radius, other.radius);
}

/* Whether a contact is new since the tick before; the lower id counts it, if it is active. I am in
 * `row` of `next`, and the other in `other_row` of `now`. */
MUSTER_FN bool muster_collision(const muster_tick *tick, const muster_self *me, size_t row,
                                muster_neighbour other, uint32_t other_row)
{
    muster_vec2 before = muster_vec(tick->now.last_x[other_row] - tick->next.last_x[row],
                                    tick->now.last_y[other_row] - tick->next.last_y[row]);
    bool were_apart =
        muster_dot(before, before) >= muster_contact_squared(me->radius, other.radius);
    bool mine =
        ((int32_t)other.id > (int32_t)me->id) | !muster_row_is_active(&tick->now, other_row);
    return muster_contact(me, other) & were_apart & mine;
}

MUSTER_FN void muster_post_request(const muster_tick *tick, const muster_rows *rows, uint32_t row,
                                   uint32_t type, muster_vec2 to)
{
#ifdef MUSTER_SEEKS
    if (type == MUSTER_REQUEST_STAY) {
        muster_quest_stay(tick, rows, row);
        return;
    }
    muster_quest_end_stay(tick, rows, row);
    if (type != MUSTER_REQUEST_ROUTE || !muster_row_has_set_off(rows, row)) {
        muster_quest_obey(tick, rows, row, type, to);
        return;
    }
#endif
    (void)type;
    if (rows->activity[row] == MUSTER_ASKING)
        return;
    muster_vec2 from = muster_rows_position(rows, row);
    muster_report request = {
        rows->id[row], MUSTER_REPORT_ROUTE, (int32_t)rows->group[row], from, to, rows->radius[row]};
    muster_post(tick, request);
    rows->activity[row] = MUSTER_ASKING;
    rows->aim_x[row] = from.x;
    rows->aim_y[row] = from.y;
}

MUSTER_FN void muster_setup_row(const muster_tick *tick, uint32_t batch, uint32_t row)
{
    const muster_scene_group *group = muster_group_of(tick, &tick->now, row);
    if (tick->now.activity[row] != MUSTER_NEW || group->batch != batch)
        return;
    muster_self me = muster_self_load(tick, &tick->now, row, batch, group->params);
    muster_call_setup(&me);
    muster_self_store(&me, &tick->now, row);
}

#endif
