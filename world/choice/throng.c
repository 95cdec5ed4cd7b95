#include "world/choice/throng.h"

#include <muster/random.h>

/* For each person who crosses one's way. One who comes head on costs twice that. */
static const float CROSSING_S = 1.0f;

static const float LOOKED_AHEAD_M = 12.0f;

enum { MOST_STRAIGHTS = 32 };

/* An empty one if nobody is there. */
static muster_patch *patch_at(const muster_throng *throng, muster_vec2 point)
{
    const uint32_t key =
        (uint32_t)(int32_t)floorf(point.x) << 16 | ((uint32_t)(int32_t)floorf(point.y) & 0xFFFF);
    uint32_t slot = muster_scramble(key) & throng->mask;
    while (throng->patches[slot].count > 0 && throng->patches[slot].key != key)
        slot = (slot + 1) & throng->mask;
    throng->patches[slot].key = key;
    return &throng->patches[slot];
}

muster_throng muster_throng_create(const muster_rows *rows, const uint32_t *order, uint32_t count)
{
    uint32_t slots = 2;
    while (slots <= count + count / 4)
        slots *= 2;
    const muster_throng throng = {MUSTER_NEW(muster_patch, slots), slots - 1};
    for (const uint32_t *row = order; row < order + count; row++) {
        if (rows->activity[*row] != MUSTER_WALKING)
            continue;
        const muster_vec2 here = muster_rows_position(rows, *row);
        const muster_vec2 aim = muster_vec(rows->aim_x[*row], rows->aim_y[*row]);
        muster_patch *patch = patch_at(&throng, here);
        patch->count++;
        patch->headings = muster_add(patch->headings, muster_unit(muster_sub(aim, here)));
    }
    return throng;
}

float muster_throng_hindrance(const muster_throng *throng, const muster_trail *trail,
                              muster_footing from)
{
    float people = 0.0f, walked = 0.0f, probe = 1.0f;
    for (int straights = 0; straights < MOST_STRAIGHTS && probe < LOOKED_AHEAD_M; straights++) {
        const muster_straight straight = muster_trail_straight(trail, from);
        const muster_vec2 run = muster_sub(straight.line.b, straight.line.a),
                          way = muster_unit(run);
        const float length = muster_length(run);
        while (probe < muster_min(walked + length, LOOKED_AHEAD_M)) {
            const muster_patch *patch =
                patch_at(throng, muster_along(straight.line.a, way, probe - walked));
            people += (float)patch->count - muster_dot(patch->headings, way);
            probe += 1.0f;
        }
        if (!straight.waypoint || straight.is_last)
            break;
        walked += length;
        from = muster_mesh_locate(trail->mesh, straight.onward);
    }
    return CROSSING_S * people;
}
