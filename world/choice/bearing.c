#include "world/choice/bearing.h"

muster_trek muster_bearing_trek(const muster_bearing *bearing, muster_trail *trail)
{
    if (!trail)
        return (muster_trek){.first.lane = MUSTER_NO_LANE};
    return bearing->walks ? muster_trail_join(trail, bearing->from)
                          : muster_trail_end_at(trail, bearing->from.point);
}

/* As kernels have it: the nearest exit will do for one to which there is no way. */
void muster_bearing_take(muster_bearing *bearing, const muster_roll *roll, uint32_t row)
{
    const muster_guidebook *book = roll->choice->book;
    const muster_rows *rows = roll->rows;
    const uint32_t size = bearing->size = muster_body_size(rows->radius[row]);
    bearing->walks = rows->activity[row] == MUSTER_WALKING;
    bearing->from =
        muster_mesh_locate(muster_roll_mesh(roll, row), muster_rows_position(rows, row));
    bearing->trek =
        muster_bearing_trek(bearing, muster_guidebook_trail(book, size, rows->goal[row]));
    bearing->tries = 1;
    if (!bearing->trek.trail && rows->goal[row] >= 0) {
        bearing->trek = muster_bearing_trek(bearing, muster_guidebook_trail(book, size, -1));
        bearing->tries++;
    }
}
