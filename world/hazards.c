#include "world/hazards.h"

enum { CAUGHT = 1, TRAPPED = 2 };

static uint32_t slot_count(const muster_navigation *navigation)
{
    return muster_field_slot(navigation->terrain->site_count, MUSTER_SIZE_COUNT, -1);
}

void muster_hazards_forget_ways(muster_hazards *hazards)
{
    for (uint32_t slot = 0; hazards->safe && slot < slot_count(hazards->safe); slot++)
        if (hazards->escapes[slot].starts)
            muster_field_release(&hazards->escapes[slot]);
    free(hazards->escapes);
    muster_navigation_destroy(hazards->safe);
    muster_geos_destroy(hazards->ground);
    hazards->escapes = NULL;
    hazards->safe = NULL;
    hazards->ground = NULL;
}

void muster_hazards_release(muster_hazards *hazards)
{
    muster_hazards_forget_ways(hazards);
    free(hazards->exposures.items);
}

static muster_status cut_out(muster_hazards *self, const muster_zones *zones,
                             const muster_navigation *plain, muster_error *error)
{
    const muster_terrain *terrain = plain->terrain;
    for (size_t zone = 0; zone < terrain->scenario->zones.count; zone++) {
        if (!zones->active[zone] || !terrain->scenario->zones.items[zone].hazard)
            continue;
        GEOSGeometry *before = self->ground;
        self->ground =
            GEOSDifference_r(muster_geos(), before ? before : terrain->plan, zones->shapes[zone]);
        muster_geos_destroy(before);
        if (!self->ground)
            return muster_terrain_fail(terrain, error);
    }
    if (!self->ground)
        return MUSTER_OK;
    self->safe = muster_navigation_create(terrain, plain->pool);
    self->safe->ground = self->ground;
    self->escapes = MUSTER_NEW(muster_field, slot_count(self->safe));
    return muster_navigation_update(self->safe, error);
}

/* Whether there is a safe way to the goal from the ground that these edges bound. */
static bool leads_on(const muster_navigation *safe, uint32_t size, int32_t goal,
                     const muster_segment *edges, const muster_segment *end)
{
    for (; edges < end; edges++) {
        const muster_vec2 middle = muster_scale(muster_add(edges->a, edges->b), 0.5f);
        if (muster_navigation_reaches(safe, size, goal,
                                      muster_mesh_locate(&safe->meshes[size], middle)))
            return true;
    }
    return false;
}

static muster_status lay_ways(muster_hazards *self, const muster_navigation *plain, uint32_t size,
                              int32_t goal, muster_field *escape, muster_error *error)
{
    MUSTER_TRY(muster_navigation_prepare(self->safe, size, goal, error));
    const muster_outline *rings = &self->safe->outlines[size];
    muster_outline haven = {0};
    for (size_t first = 0, end; first < rings->count; first = end) {
        end = muster_outline_ring_end(rings, first);
        if (leads_on(self->safe, size, goal, rings->items + first, rings->items + end))
            for (size_t i = first; i < end; i++)
                MUSTER_PUSH(haven, rings->items[i]);
    }
    const muster_status status = muster_navigation_field(plain, size, goal, &haven, escape, error);
    free(haven.items);
    return status;
}

muster_status muster_hazards_stage(muster_hazards *hazards, const muster_zones *zones,
                                   const muster_navigation *plain, muster_scene *scene,
                                   muster_error *error)
{
    scene->hazards = (muster_hazard_ways){0};
    if (!hazards->ground)
        MUSTER_TRY(cut_out(hazards, zones, plain, error));
    if (!hazards->ground)
        return MUSTER_OK;
    for (uint32_t size = 0; size < MUSTER_SIZE_COUNT; size++) {
        for (int32_t goal = -1; goal < (int32_t)scene->site_count; goal++) {
            const uint32_t slot = muster_field_slot(scene->site_count, size, goal);
            if (plain->fields[slot].starts && !hazards->escapes[slot].starts)
                MUSTER_TRY(lay_ways(hazards, plain, size, goal, &hazards->escapes[slot], error));
        }
    }
    scene->hazards =
        (muster_hazard_ways){hazards->safe->meshes, hazards->safe->fields, hazards->escapes};
    return MUSTER_OK;
}

muster_status muster_hazards_share_goals(muster_hazards *hazards, muster_navigation *plain,
                                         muster_error *error)
{
    if (!hazards->safe || !hazards->safe->has_new_fields)
        return MUSTER_OK;
    hazards->safe->has_new_fields = false;
    const uint32_t site_count = plain->terrain->site_count;
    for (uint32_t size = 0; size < MUSTER_SIZE_COUNT; size++)
        for (int32_t goal = 0; goal < (int32_t)site_count; goal++)
            if (hazards->safe->fields[muster_field_slot(site_count, size, goal)].starts)
                MUSTER_TRY(muster_navigation_prepare(plain, size, goal, error));
    return MUSTER_OK;
}

void muster_hazards_hear(muster_hazards *hazards, const muster_report *report)
{
    const bool caught = report->type == MUSTER_REPORT_IN_HAZARD;
    if (!caught && report->type != MUSTER_REPORT_NO_SAFE_WAY)
        return;
    while (hazards->exposures.count <= report->id)
        MUSTER_PUSH(hazards->exposures, 0);
    uint8_t *known = &hazards->exposures.items[report->id];
    const uint8_t exposure = caught ? CAUGHT : TRAPPED;
    *(caught ? &hazards->caught : &hazards->trapped) += !(*known & exposure);
    *known |= exposure;
}

void muster_hazards_caution(const muster_hazards *hazards, muster_error *cautions)
{
    if (hazards->trapped > 0)
        muster_error_write(cautions++, (muster_source){0},
                           "%u %s no way round a hazard, and headed through it. The egress time "
                           "assumes that they can.",
                           hazards->trapped, hazards->trapped == 1 ? "person had" : "people had");
    if (hazards->caught > 0)
        muster_error_write(cautions, (muster_source){0},
                           "%u %s inside a hazard. No harm to them is modelled.", hazards->caught,
                           hazards->caught == 1 ? "person walked" : "people walked");
}
