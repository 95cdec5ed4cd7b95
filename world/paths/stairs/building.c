#include "world/paths/building.h"

#include "world/paths/stairs/over_stairs.h"
#include "world/sheet.h"

muster_building muster_building_create(const muster_scenario *scenario)
{
    muster_building building = {
        .storeys = MUSTER_NEW(muster_storey, scenario->surfaces.count),
        .stairs = muster_copy(scenario->stairs.items, scenario->stairs.count, sizeof(muster_stair)),
        .floor_count = scenario->floor_count,
        .stair_count = (uint32_t)scenario->stairs.count,
    };
    muster_sheet sheet = muster_sheet_lay_out(scenario);
    for (uint32_t i = 0; i < scenario->surfaces.count; i++) {
        muster_point origin = {round(sheet.frames[i].anchor.x), round(sheet.frames[i].anchor.y)};
        building.storeys[i] = (muster_storey){muster_atlas_create(scenario, i, origin), origin};
    }
    muster_sheet_release(&sheet);
    return building;
}

void muster_building_release(muster_building *building)
{
    for (uint32_t i = 0; i < building->floor_count + building->stair_count; i++)
        muster_atlas_destroy(building->storeys[i].atlas);
    free(building->storeys);
    free(building->stairs);
}

static muster_point less(muster_point point, muster_point origin)
{
    return (muster_point){point.x - origin.x, point.y - origin.y};
}

static muster_point plus(muster_point point, muster_point origin)
{
    return (muster_point){origin.x + point.x, origin.y + point.y};
}

/* The way to local coordinates and back may change an end's last bits. */
static void restore_end(muster_point *end, muster_point asked, muster_point origin)
{
    muster_point there_and_back = plus(less(asked, origin), origin);
    if (end->x == there_and_back.x && end->y == there_and_back.y)
        *end = asked;
}

static void move_to_plan(const muster_building *building, const muster_passage *passage,
                         const muster_inquiry *inquiry, muster_findings *findings)
{
    const muster_storey *storeys = building->storeys;
    for (size_t i = 0; i < findings->point_count; i++)
        findings->points[i] = plus(findings->points[i], storeys[findings->surfaces[i]].origin);
    muster_point *next = findings->points;
    for (uint32_t row = 0; row < inquiry->count; row++) {
        if (findings->nearest)
            findings->nearest[row] = plus(findings->nearest[row], storeys[passage->to].origin);
        if (!findings->point_counts || findings->point_counts[row] == 0)
            continue;
        restore_end(next, inquiry->legs[row].from, storeys[passage->from].origin);
        next += findings->point_counts[row];
        restore_end(next - 1, inquiry->legs[row].to, storeys[passage->to].origin);
    }
}

static muster_status answer_locally(muster_building *building, const muster_passage *passage,
                                    const muster_inquiry *inquiry, muster_findings *findings,
                                    muster_error *error)
{
    bool stays = passage->from == passage->to;
    if (stays)
        MUSTER_TRY(muster_storey_answer(&building->storeys[passage->from], passage->chart, inquiry,
                                        findings, error));
    else
        *findings = muster_findings_blank(inquiry);
    findings->surfaces = MUSTER_NEW(uint32_t, findings->point_count);
    for (size_t i = 0; i < findings->point_count; i++)
        findings->surfaces[i] = passage->from;
    return stays && building->stair_count == 0
               ? MUSTER_OK
               : muster_take_stairs(building, passage, inquiry, findings, error);
}

muster_status muster_building_answer(muster_building *building, const muster_passage *passage,
                                     const muster_inquiry *inquiry, muster_findings *findings,
                                     muster_error *error)
{
    muster_leg *legs = MUSTER_NEW(muster_leg, inquiry->count);
    for (uint32_t row = 0; row < inquiry->count; row++)
        legs[row] =
            (muster_leg){less(inquiry->legs[row].from, building->storeys[passage->from].origin),
                         less(inquiry->legs[row].to, building->storeys[passage->to].origin)};
    muster_inquiry local = *inquiry;
    local.legs = legs;
    muster_status status = answer_locally(building, passage, &local, findings, error);
    free(legs);
    if (status == MUSTER_OK)
        move_to_plan(building, passage, inquiry, findings);
    return status;
}
