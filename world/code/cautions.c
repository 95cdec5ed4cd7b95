/* Where `profile: code` may allow more than its user expects. */
#include "kernels/body/site.h"
#include "world/code/widths.h"

/* A neck between these widths looks like a doorway. */
static const float NARROWEST_M = 0.35f, WIDEST_M = 2.45f;

static const float STEP_M = 0.1f, SLACK_M = 0.05f;

typedef struct {
    const muster_terrain *terrain;
    const muster_width *widths;
    muster_scene scene; /* With walls. */
} survey;

/* From a corner that juts into the floor to the nearest wall that it faces; or infinite. */
static muster_vec2 neck_at(const muster_walls *walls, const muster_wall *jamb)
{
    const muster_vec2 corner = jamb->line.a, in = muster_unit(jamb->lead_in);
    const muster_vec2 out = muster_unit(muster_sub(jamb->line.b, corner));
    muster_vec2 neck = {INFINITY, 0.0f};
    if (muster_cross(in, out) >= 0.0f)
        return neck;
    const muster_bucket near = muster_index_near(&walls->index, corner);
    for (const uint32_t *item = near.begin; item < near.end; item++) {
        const muster_vec2 offset = muster_segment_offset(walls->items[*item].line, corner);
        const float length = muster_length(offset), skew = 0.05f * length;
        if (length > MUSTER_TOUCH_M && length < muster_length(neck) &&
            muster_dot(offset, in) >= -skew && muster_dot(offset, out) <= skew)
            neck = offset;
    }
    return neck;
}

static float room_at(const muster_walls *walls, muster_vec2 point)
{
    float room = walls->margin;
    const muster_bucket near = muster_index_near(&walls->index, point);
    for (const uint32_t *item = near.begin; item < near.end; item++)
        room =
            muster_min(room, muster_length(muster_segment_offset(walls->items[*item].line, point)));
    return room;
}

/* By a site that is no wider, or one that has its own caution. */
static bool is_capped_at(const survey *self, muster_vec2 point, float width)
{
    for (uint32_t index = 0; index < self->terrain->scenario->sites.count; index++) {
        const muster_scene_site *site = &self->scene.sites[index];
        const muster_width cap = self->widths[index];
        if (cap.flow > 0.0 && (cap.metres <= width + SLACK_M || cap.doubt == MUSTER_SHARED_WIDTH) &&
            muster_site_may_be_within(site, point, 3 * STEP_M) &&
            muster_length(muster_site_offset(&self->scene, site, point)) <= 3 * STEP_M)
            return true;
    }
    return false;
}

/* Follows the passage, for as long as it keeps its width. */
static bool leads_to_cap(const survey *self, muster_vec2 point, muster_vec2 onward, float width)
{
    for (float room = 0.5f * width; room > STEP_M && room < 0.5f * width + SLACK_M;) {
        if (is_capped_at(self, point, width))
            return true;
        point = muster_along(point, onward, STEP_M);
        room = room_at(&self->scene.walls, point);
    }
    return false;
}

/* The stair's own cap holds there. */
static bool is_at_a_stair(const muster_terrain *terrain, muster_vec2 point)
{
    const muster_scenario *scenario = terrain->scenario;
    const muster_plan_point at = muster_sheet_to_plan(&terrain->sheet, point);
    bool found = at.surface >= scenario->floor_count;
    for (size_t i = 0; i < 2 * scenario->stairs.count; i++) {
        const muster_stair *stair = &scenario->stairs.items[i / 2];
        const muster_stair_end end = i % 2 ? stair->top : stair->bottom;
        found |= end.floor == at.surface &&
                 hypot((end.a.x + end.b.x) / 2 - at.x, (end.a.y + end.b.y) / 2 - at.y) < 3 * STEP_M;
    }
    return found;
}

static void caution_of_necks(const survey *self, muster_error *caution)
{
    const muster_walls *walls = &self->scene.walls;
    float narrowest = WIDEST_M;
    muster_vec2 where = {0};
    for (const muster_wall *wall = walls->items; wall < walls->items + walls->count; wall++) {
        const muster_vec2 neck = neck_at(walls, wall);
        const float width = muster_length(neck);
        if (width < NARROWEST_M || width >= narrowest)
            continue;
        const muster_vec2 middle = muster_along(wall->line.a, neck, 0.5f);
        const muster_vec2 onward = muster_unit(muster_vec(-neck.y, neck.x));
        if (!is_at_a_stair(self->terrain, middle) && !leads_to_cap(self, middle, onward, width) &&
            !leads_to_cap(self, middle, muster_scale(onward, -1.0f), width)) {
            narrowest = width;
            where = middle;
        }
    }
    if (narrowest == WIDEST_M)
        return;
    const muster_scenario *scenario = self->terrain->scenario;
    const muster_plan_point at = muster_sheet_to_plan(&self->terrain->sheet, where);
    muster_error_write(caution, (muster_source){0},
                       "'profile: code' caps only the doors and exits that are drawn, and the "
                       "opening of %.2f m at (%.2f, %.2f) on floor '%s' has none of its width. "
                       "Draw a door straight across each opening that people must pass.",
                       narrowest, at.x, at.y, scenario->surfaces.items[at.surface].name);
}

static void caution_of_doubt(const survey *self, muster_width_doubt doubt, const char *advice,
                             muster_error *caution)
{
    const muster_scenario *scenario = self->terrain->scenario;
    size_t first = 0, count = 0;
    for (size_t index = 0; index < scenario->sites.count; index++)
        if (self->widths[index].doubt == doubt && count++ == 0)
            first = index;
    if (count > 0)
        muster_error_write(
            caution, (muster_source){0}, "'profile: code' takes %s '%s' to be %.2f m wide%s%s",
            muster_site_noun(&scenario->sites.items[first]), scenario->sites.items[first].name,
            self->widths[first].metres, advice, count > 1 ? " Others are drawn like it." : "");
}

void muster_widths_caution(const muster_terrain *terrain, const muster_width *widths,
                           muster_error *cautions)
{
    survey self = {terrain, widths, muster_terrain_scene(terrain)};
    self.scene.walls = muster_walls_create(&terrain->outline, NULL, 0, WIDEST_M);
    caution_of_doubt(&self, MUSTER_BENT_WIDTH,
                     ", which is a guess, as it is no straight opening. Draw it as a line from "
                     "jamb to jamb.",
                     &cautions[0]);
    caution_of_doubt(&self, MUSTER_SHARED_WIDTH,
                     " in all. Its openings share one cap, so a busy one may pass too many. Give "
                     "each a name of its own.",
                     &cautions[1]);
    caution_of_necks(&self, &cautions[2]);
    muster_walls_release(&self.scene.walls);
}
