/* Moves a body by the velocity that its kind chose, with walls as a hard limit: no step crosses a
 * wall, or brings a body nearer to one than its radius. One that starts nearer may only recede. */
#ifndef MUSTER_KERNELS_MOVE_H
#define MUSTER_KERNELS_MOVE_H

#include "kernels/body/gates.h"
#include "kernels/stairs/climb.h"

/* The leash runs down this fast even at a standstill. */
#define MUSTER_LEASH_M_S 1.0f

/* Rounding at the far end of the largest plan. */
#define MUSTER_WALL_TOLERANCE_M 0.001f

/* More than sliding can add to a step. */
#define MUSTER_SLIDE_SLACK_M (4.0f * MUSTER_WALL_TOLERANCE_M)

enum { MUSTER_MOST_CLOSE_WALLS = 8 };

/* A passage is final once the body is this far from the door, and from any stair. */
#define MUSTER_DOORWAY_M 0.5f

/* The usual case, in vector form. Leaves the body in place if its leeway has run out. */
MUSTER_FN void muster_move_freely(const muster_rows *rows, size_t row, float dt)
{
    float dx = rows->vx[row] * dt, dy = rows->vy[row] * dt;
    float length = muster_length(muster_vec(dx, dy));
    float leeway = rows->leeway[row] - length;
    rows->x[row] += muster_choose(leeway > 0.0f, dx, 0.0f);
    rows->y[row] += muster_choose(leeway > 0.0f, dy, 0.0f);
    rows->leeway[row] = leeway;
    rows->leash[row] -= muster_min(length, 1.0f) + MUSTER_LEASH_M_S * dt;
}

/* Before the move, where collisions are counted. */
MUSTER_FN void muster_note_start(const muster_rows *rows, size_t row)
{
    rows->last_x[row] = rows->x[row];
    rows->last_y[row] = rows->y[row];
}

/* For a body that muster_move_freely left in place. Returns whether it was far from all walls. */
MUSTER_FN bool muster_move_in_the_open(const muster_tick *tick, uint32_t row)
{
    const muster_rows *rows = &tick->next;
    const muster_clearance *clearance = &tick->scene.clearance;
    if (!muster_scene_is_lean(&tick->scene))
        return false;
    muster_vec2 from = muster_rows_position(rows, row);
    muster_vec2 step = muster_scale(muster_vec(rows->vx[row], rows->vy[row]), tick->orders.dt);
    float room = clearance->metres[muster_clearance_cell(clearance, from)];
    float leeway = 0.9f * room - muster_length(step);
    if (!(leeway > 0.0f) || (tick->scene.site_count > 0 && rows->last_door[row]))
        return false;
    rows->x[row] = from.x + step.x;
    rows->y[row] = from.y + step.y;
    rows->leeway[row] = leeway;
    return true;
}

/* What one look round tells a body that is about to step. */
typedef struct {
    uint32_t close[MUSTER_MOST_CLOSE_WALLS]; /* The solid walls that the step could meet. */
    uint32_t close_count;                    /* May be more than are listed. */
    float to_wall, to_door;                  /* To the nearest, or the margin. */
    bool in_doorway;                         /* Still near the door that it last came through. */
} muster_outlook;

MUSTER_FN void muster_look_round(const muster_walls *walls, muster_vec2 here, float reach,
                                 uint32_t last_door, muster_outlook *outlook)
{
    muster_bucket near = muster_index_near(&walls->index, here);
    float to_wall = walls->margin * walls->margin, to_door = to_wall;
    outlook->close_count = 0;
    outlook->in_doorway = false;
    for (const uint32_t *item = near.begin; item < near.end; item++) {
        const muster_wall *wall = &walls->items[*item];
        muster_vec2 offset = muster_segment_offset(wall->line, here);
        float squared = muster_dot(offset, offset);
        if (!wall->solid) {
            to_door = muster_min(to_door, squared);
            outlook->in_doorway |= last_door == (uint32_t)wall->door + 1 &&
                                   squared < MUSTER_DOORWAY_M * MUSTER_DOORWAY_M;
            continue;
        }
        to_wall = muster_min(to_wall, squared);
        if (squared < reach * reach && outlook->close_count++ < MUSTER_MOST_CLOSE_WALLS)
            outlook->close[outlook->close_count - 1] = *item;
    }
    outlook->to_wall = sqrtf(to_wall);
    outlook->to_door = sqrtf(to_door);
}

/* What it takes to push `to` out of the wall that it is deepest in; zero if it is in none. */
MUSTER_FN muster_vec2 muster_deepest_intrusion(const muster_walls *walls, muster_bucket close,
                                               muster_vec2 from, muster_vec2 to, float radius)
{
    const float enough = radius - MUSTER_WALL_TOLERANCE_M;
    muster_vec2 push = {0.0f, 0.0f};
    float deepest = 0.0f;
    for (const uint32_t *item = close.begin; item < close.end; item++) {
        const muster_wall *wall = &walls->items[*item];
        muster_vec2 offset = muster_segment_offset(wall->line, to);
        if (!wall->solid || muster_dot(offset, offset) >= enough * enough)
            continue;
        float distance = muster_length(offset);
        float before = muster_length(muster_segment_offset(wall->line, from));
        float depth = muster_min(radius, before + MUSTER_WALL_TOLERANCE_M) - distance;
        if (distance < before && depth > deepest) {
            deepest = depth;
            /* On the wall itself, the way out is the way back. */
            push =
                muster_scale(muster_unit(distance > 0.0f ? offset : muster_sub(to, from)), -depth);
        }
    }
    return push;
}

/* Where a step ends once it has slid along the walls; `from` if it cannot be taken. */
MUSTER_FN muster_vec2 muster_slide(const muster_walls *walls, muster_bucket close, muster_vec2 from,
                                   muster_vec2 step, float radius)
{
    muster_vec2 to = muster_add(from, step);
    for (int round = 0; round < 6; round++) {
        muster_vec2 push = muster_deepest_intrusion(walls, close, from, to, radius);
        if (push.x == 0.0f && push.y == 0.0f) {
            float excess = muster_length(muster_sub(to, from)) - muster_length(step);
            if (excess <= 2.0f * MUSTER_WALL_TOLERANCE_M &&
                muster_walls_allow(walls, close, muster_segment_between(from, to)))
                return to;
            /* A long step has jumped a wall; a shorter one will meet it. */
            step = muster_scale(step, 0.5f);
            to = muster_add(from, step);
            continue;
        }
        to = muster_add(to, push);
        /* Pushes alone settle slowly in a wedge, so later rounds also shorten the step. */
        if (round >= 2)
            to = muster_along(from, muster_sub(to, from), 0.5f);
    }
    return from;
}

/* For a step that ends behind a portal. What is left of it there meets the walls and doors before
 * the twin. Returns whether it is let in, and then ends the path there, as seen from this side. */
MUSTER_FN bool muster_step_through(const muster_tick *tick, uint32_t row, uint32_t portal,
                                   muster_passage *path)
{
    const muster_rows *rows = &tick->next;
    const muster_walls *walls = &tick->scene.walls;
    const muster_portal *portals = tick->scene.stairways.portals;
    const uint32_t twin = muster_portal_twin(portal);
    const float along = muster_portal_crossing(&portals[portal], path->line);
    const muster_vec2 sill = muster_portal_point(&portals[twin], -along, 0.0f);
    const muster_vec2 rest = muster_sub(muster_portal_carry(portals, portal, path->line.b), sill);
    const muster_passage beyond = {{muster_portal_carry(portals, portal, path->line.a),
                                    muster_slide(walls, muster_index_near(&walls->index, sill),
                                                 sill, rest, rows->radius[row])},
                                   false};
    if (!muster_portal_admits(&tick->scene, portal, rows, row) ||
        !muster_doors_admit(tick, rows, row, *path) || !muster_doors_admit(tick, rows, row, beyond))
        return false;
    muster_doors_pass(tick, rows, row, *path);
    muster_doors_pass(tick, rows, row, beyond);
    path->line.b = muster_portal_carry(portals, twin, beyond.line.b);
    return true;
}

/* For a body that muster_move_freely left in place. */
MUSTER_FN void muster_move_with_care(const muster_tick *tick, uint32_t row)
{
    const muster_rows *rows = &tick->next;
    const muster_walls *walls = &tick->scene.walls;
    const muster_stairways *stairways = &tick->scene.stairways;
    float dt = tick->orders.dt * muster_stair_share(stairways, rows, row);
    float radius = rows->radius[row];
    muster_vec2 from = muster_rows_position(rows, row);
    muster_vec2 step = muster_vec(rows->vx[row] * dt, rows->vy[row] * dt);
    float length = muster_length(step), longest = walls->margin - radius - MUSTER_SLIDE_SLACK_M;
    if (!(length <= longest)) {
        step = length < INFINITY ? muster_scale(step, longest / length) : muster_vec(0.0f, 0.0f);
        length = longest;
    }

    muster_outlook outlook;
    muster_look_round(walls, from, radius + length + MUSTER_SLIDE_SLACK_M, rows->last_door[row],
                      &outlook);
    muster_bucket close = muster_index_near(&walls->index, from);
    if (outlook.close_count <= MUSTER_MOST_CLOSE_WALLS) {
        close.begin = outlook.close;
        close.end = outlook.close + outlook.close_count;
    }
    muster_passage path = {{from, muster_slide(walls, close, from, step, radius)}, false};

    const muster_doorstep doorstep = muster_find_doorstep(stairways, path.line);
    const bool on_stair = muster_is_on_stair(stairways, from);
    if (!outlook.in_doorway && !on_stair && doorstep.distance > MUSTER_DOORWAY_M)
        rows->last_door[row] = 0;
    bool crosses = doorstep.entered >= 0;
    if (crosses) {
        crosses = muster_step_through(tick, row, (uint32_t)doorstep.entered, &path);
        path.line.b = crosses ? path.line.b : from;
    } else if (outlook.to_door < length + MUSTER_SLIDE_SLACK_M) {
        if (muster_doors_admit(tick, rows, row, path))
            muster_doors_pass(tick, rows, row, path);
        else
            path.line.b = from;
    }

    muster_vec2 moved = muster_sub(path.line.b, from);
    rows->x[row] = path.line.b.x;
    rows->y[row] = path.line.b.y;
    rows->vx[row] = moved.x / dt;
    rows->vy[row] = moved.y / dt;
    /* The discount covers the rounding of many small steps. */
    float to_line = muster_min(outlook.to_door, doorstep.distance);
    float leeway = 0.9f * muster_min(outlook.to_wall - radius, to_line) - muster_length(moved);
    bool watched = rows->last_door[row] || crosses || on_stair;
    rows->leeway[row] = watched ? 0.0f : leeway - MUSTER_WALL_TOLERANCE_M;
    if (crosses) {
        muster_carry_row(stairways->portals, (uint32_t)doorstep.entered, rows, row);
        rows->leash[row] = 0.0f;
    }
}

#endif
