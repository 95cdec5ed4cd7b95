#include "world/paths/navmesh/sight.h"

muster_eye muster_eye_at(const muster_navmesh *navmesh, muster_spot spot)
{
    muster_eye eye = {on_lattice(spot.point), NONE, 3 * spot.triangle};
    for (uint32_t side = 3 * spot.triangle; side < 3 * spot.triangle + 3; side++) {
        if (side_turn(navmesh, side, eye.at) == 0.0) {
            uint32_t corner = corner_at(navmesh, spot.triangle, eye.at);
            if (corner != NONE)
                return muster_eye_on(navmesh, corner);
            eye.first_side = side_beside(side, LEFT);
        }
    }
    return eye;
}

/* The next of the sides that surround the eye, or NONE after the last. */
static uint32_t next_around(const muster_navmesh *navmesh, muster_eye eye, uint32_t side)
{
    uint32_t next = side_beside(side, LEFT);
    if (eye.corner != NONE || side_turn(navmesh, next, eye.at) == 0.0)
        next = navmesh->beyond[next].sides[RIGHT];
    return next == eye.first_side ? NONE : next;
}

static bool spend(uint64_t *allowance)
{
    if (*allowance == 0)
        return false;
    --*allowance;
    return true;
}

/* Follows a line to the triangle that holds the target, or else to the first corner in its way,
 * which is written to `grazed`. Returns a side of that triangle, or NONE. */
static uint32_t follow_line(const muster_navmesh *navmesh, muster_eye eye, muster_point target,
                            uint32_t *grazed, uint64_t *allowance)
{
    uint32_t side = eye.first_side;
    for (; side != NONE; side = next_around(navmesh, eye, side)) {
        double right = turn(eye.at, target, side_end(navmesh, side, RIGHT));
        double left = turn(eye.at, target, side_end(navmesh, side, LEFT));
        if (right <= 0.0 && left >= 0.0) {
            if (right == 0.0 || left == 0.0)
                *grazed = side_corner(navmesh, side, right == 0.0 ? RIGHT : LEFT);
            break;
        }
    }
    while (side != NONE && spend(allowance)) {
        if (side_turn(navmesh, side, target) >= 0.0)
            return side;
        if (*grazed != NONE || side_is_wall(navmesh, side))
            return NONE;
        const muster_beyond *beyond = &navmesh->beyond[side];
        double apex = turn(eye.at, target, navmesh->corners[beyond->apex]);
        if (apex == 0.0)
            *grazed = beyond->apex;
        side = beyond->sides[apex > 0.0 ? RIGHT : LEFT];
    }
    return NONE;
}

bool muster_eye_sees(const muster_navmesh *navmesh, muster_eye eye, muster_eye target,
                     uint64_t *allowance)
{
    for (;;) {
        uint32_t grazed = NONE, side = follow_line(navmesh, eye, target.at, &grazed, allowance);
        if (side != NONE) /* Where walls touch, it may have come to the other side. */
            return target.corner == NONE ||
                   corner_at(navmesh, side / 3, target.at) == target.corner;
        if (grazed == NONE || *allowance == 0)
            return false;
        eye = muster_eye_on(navmesh, grazed);
    }
}

bool muster_navmesh_sees(const muster_navmesh *navmesh, muster_spot from, muster_spot to)
{
    uint64_t allowance = UINT64_MAX;
    return muster_eye_sees(navmesh, muster_eye_at(navmesh, from), muster_eye_at(navmesh, to),
                           &allowance);
}

static void begin(muster_view *view, muster_point from)
{
    view->from = from;
    view->bends.count = view->windows.count = view->passed = 0;
}

static inline void notice(muster_view *view, const muster_navmesh *navmesh, uint32_t corner)
{
    if (navmesh->is_bend[corner])
        MUSTER_PUSH(view->bends, corner);
}

static inline void add_window(muster_view *view, uint32_t side, muster_point right,
                              muster_point left)
{
    MUSTER_PUSH(view->windows, (muster_window){{right, left}, side});
}

void muster_view_around(muster_view *view, const muster_navmesh *navmesh, muster_eye eye)
{
    begin(view, eye.at);
    uint32_t last = eye.first_side;
    for (uint32_t side = last; side != NONE; side = next_around(navmesh, eye, side)) {
        notice(view, navmesh, side_corner(navmesh, side, RIGHT));
        add_window(view, side, towards(eye.at, side_end(navmesh, side, RIGHT)),
                   towards(eye.at, side_end(navmesh, side, LEFT)));
        last = side;
    }
    if (side_corner(navmesh, last, LEFT) != side_corner(navmesh, eye.first_side, RIGHT))
        notice(view, navmesh, side_corner(navmesh, last, LEFT));
}

/* A window leaves out its bounds, so one that must show what is straight ahead ends a hair past. */
static muster_point just_past(muster_point ahead, muster_hand hand)
{
    double hair = hand == RIGHT ? 0x1p-40 : -0x1p-40;
    return (muster_point){ahead.x - hair * ahead.y, ahead.y + hair * ahead.x};
}

void muster_view_past(muster_view *view, const muster_navmesh *navmesh, uint32_t bend,
                      muster_point from, muster_hand hand)
{
    const muster_fan *fan = &navmesh->fans[bend];
    muster_hand away = other_hand(hand);
    muster_point at = navmesh->corners[bend], ahead = towards(from, at), bounds[2];
    begin(view, at);
    notice(view, navmesh, fan->wall_ends[hand]);
    bounds[hand] = towards(at, navmesh->corners[fan->wall_ends[hand]]);

    uint32_t side = fan->far_sides[hand];
    while (side != NONE && opening(hand, bounds[hand], ahead) > 0.0) {
        bounds[away] = towards(at, side_end(navmesh, side, away));
        if (opening(hand, ahead, bounds[away]) > 0.0 &&
            opening(hand, just_past(ahead, hand), bounds[away]) > 0.0)
            bounds[away] = just_past(ahead, hand);
        else
            notice(view, navmesh, side_corner(navmesh, side, away));
        add_window(view, side, bounds[RIGHT], bounds[LEFT]);
        bounds[hand] = bounds[away];
        side = navmesh->beyond[side_beside(side, away)].sides[hand];
    }
}

/* Which way a window splits is too hard to predict. So both parts are written, and then counted or
 * not. */
static inline void look_through(muster_view *view, const muster_navmesh *navmesh,
                                const muster_window *window, bool keeps_walls)
{
    const muster_beyond beyond = navmesh->beyond[window->side];
    const muster_point rays[] = {window->bounds[RIGHT],
                                 towards(view->from, navmesh->corners[beyond.apex]),
                                 window->bounds[LEFT]};
    const bool has_right = cross(rays[0], rays[1]) > 0.0;
    const bool has_left = !has_right | (cross(rays[1], rays[2]) > 0.0);
    view->bends.items[view->bends.count] = beyond.apex;
    view->bends.count += has_right & has_left & navmesh->is_bend[beyond.apex];
    view->windows.items[view->windows.count] =
        (muster_window){{rays[0], rays[2 - has_left]}, beyond.sides[RIGHT]};
    view->windows.count += has_right & (keeps_walls | !side_is_wall(navmesh, beyond.sides[RIGHT]));
    view->windows.items[view->windows.count] =
        (muster_window){{rays[has_right], rays[2]}, beyond.sides[LEFT]};
    view->windows.count += has_left & (keeps_walls | !side_is_wall(navmesh, beyond.sides[LEFT]));
}

/* For what shows through so many more windows. */
static void make_room(muster_view *view, size_t windows)
{
    view->bends.items = muster_reserve(view->bends.items, &view->bends.capacity,
                                       view->bends.count + windows, sizeof *view->bends.items);
    view->windows.items =
        muster_reserve(view->windows.items, &view->windows.capacity,
                       view->windows.count + 2 * windows, sizeof *view->windows.items);
}

void muster_view_look_through(muster_view *view, const muster_navmesh *navmesh,
                              muster_window window)
{
    make_room(view, 1);
    look_through(view, navmesh, &window, true);
}

/* Returns how many it looked through. Works on a copy of the view, which stays in registers. */
static uint64_t spread_some(muster_view *view, const muster_navmesh *navmesh, uint64_t most)
{
    make_room(view, most);
    muster_view copy = *view;
    uint64_t looks = 0;
    for (; copy.passed < copy.windows.count; copy.passed++) {
        const muster_window *window = &copy.windows.items[copy.passed];
        if (side_is_wall(navmesh, window->side))
            continue;
        if (looks == most)
            break;
        looks++;
        look_through(&copy, navmesh, window, false);
    }
    *view = copy;
    return looks;
}

bool muster_view_spread(muster_view *view, const muster_navmesh *navmesh, uint64_t most,
                        uint64_t *allowance)
{
    const uint64_t at_once = 256;
    uint64_t left = most < *allowance ? most : *allowance;
    do {
        const uint64_t looks = spread_some(view, navmesh, left < at_once ? left : at_once);
        left -= looks;
        *allowance -= looks;
    } while (left > 0 && view->passed < view->windows.count);
    return view->passed == view->windows.count;
}

void muster_view_release(muster_view *view)
{
    free(view->bends.items);
    free(view->windows.items);
}
