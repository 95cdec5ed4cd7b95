/* The one place where a row's `speed`, which kinds read, is made from its `free_speed`. */
#ifndef MUSTER_KERNELS_PACE_H
#define MUSTER_KERNELS_PACE_H

#include "kernels/body/site.h"
#include "kernels/rows.h"

/* The speed factor of the slowest zone at `here`, or 1. Lowers `leeway` to the nearest rim. */
MUSTER_FN float muster_zone_factor(const muster_scene *scene, muster_vec2 here, float *leeway)
{
    float factor = 1.0f;
    for (uint32_t i = 0; i < scene->zone_count; i++) {
        const muster_scene_site *area = &scene->zones[i].area;
        if (!muster_site_may_be_within(area, here, muster_max(*leeway, 0.0f)))
            continue;
        *leeway = muster_min(*leeway, muster_length(muster_site_rim_offset(scene, area, here)));
        if (muster_site_holds(scene, area, here))
            factor = muster_min(factor, scene->zones[i].speed_factor);
    }
    return factor;
}

/* Call it whenever the row's leeway is renewed, which it shortens to where the pace may change. */
MUSTER_FN void muster_set_pace(const muster_scene *scene, const muster_rows *rows, uint32_t row)
{
    rows->speed[row] =
        rows->free_speed[row] *
        muster_zone_factor(scene, muster_rows_position(rows, row), &rows->leeway[row]);
}

#endif
