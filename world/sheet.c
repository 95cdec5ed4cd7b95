#include "world/sheet.h"

#include "world/scenario/stair_end.h"

static uint32_t row_count(const muster_shelf *shelf)
{
    return shelf->count ? (shelf->count - 1) / shelf->columns + 1 : 0;
}

/* Cells are even numbers of metres, so that a floor moves by whole ones. */
static muster_shelf shelf_for(uint32_t first, uint32_t count, muster_point largest)
{
    muster_shelf shelf = {.first = first, .count = count};
    shelf.cell = (muster_point){2 * ceil((largest.x + MUSTER_SHEET_GAP_M) / 2) + 2,
                                2 * ceil((largest.y + MUSTER_SHEET_GAP_M) / 2) + 2};
    shelf.columns = (uint32_t)fmin(ceil(sqrt(count * shelf.cell.y / shelf.cell.x)), count);
    shelf.low.x = -shelf.cell.x * shelf.columns / 2;
    return shelf;
}

static void fill(const muster_shelf *shelf, muster_sheet_frame *frames)
{
    for (uint32_t i = 0; i < shelf->count; i++) {
        const uint32_t column = i % shelf->columns, row = i / shelf->columns;
        frames[shelf->first + i].centre =
            (muster_point){shelf->low.x + (column + 0.5) * shelf->cell.x,
                           shelf->low.y + (row + 0.5) * shelf->cell.y};
    }
}

static muster_shelf shelve_floors(const muster_scenario *scenario, muster_sheet_frame *frames)
{
    muster_point largest = {0, 0};
    for (uint32_t floor = 0; floor < scenario->floor_count; floor++) {
        muster_point low = {0, 0}, high = {0, 0};
        GEOSGeom_getExtent_r(muster_geos(), scenario->surfaces.items[floor].plan, &low.x, &low.y,
                             &high.x, &high.y);
        largest = (muster_point){fmax(largest.x, high.x - low.x), fmax(largest.y, high.y - low.y)};
        frames[floor].anchor =
            (muster_point){round((low.x + high.x) / 2), round((low.y + high.y) / 2)};
        frames[floor].axis = (muster_point){1, 0};
    }
    return shelf_for(0, scenario->floor_count, largest);
}

static muster_shelf shelve_stairs(const muster_scenario *scenario, muster_sheet_frame *frames)
{
    muster_point largest = {0, 0};
    for (size_t i = 0; i < scenario->stairs.count; i++) {
        const muster_stair *stair = &scenario->stairs.items[i];
        const muster_stair_end top = stair->top;
        const double width = muster_stair_end_width(top);
        largest = (muster_point){fmax(largest.x, width), fmax(largest.y, stair->length)};
        frames[scenario->floor_count + i] = (muster_sheet_frame){
            .anchor = muster_stair_end_at(top, 0, -stair->length / 2),
            .axis = {(top.b.x - top.a.x) / width, (top.b.y - top.a.y) / width},
        };
    }
    return shelf_for(scenario->floor_count, (uint32_t)scenario->stairs.count, largest);
}

muster_sheet muster_sheet_lay_out(const muster_scenario *scenario)
{
    muster_sheet sheet = {.frames = MUSTER_NEW(muster_sheet_frame, scenario->surfaces.count)};
    sheet.floors = shelve_floors(scenario, sheet.frames);
    sheet.stairs = shelve_stairs(scenario, sheet.frames);
    const double below = row_count(&sheet.stairs) * sheet.stairs.cell.y;
    sheet.stairs.low.y = -(below + row_count(&sheet.floors) * sheet.floors.cell.y) / 2;
    sheet.floors.low.y = sheet.stairs.low.y + below;
    fill(&sheet.floors, sheet.frames);
    fill(&sheet.stairs, sheet.frames);
    return sheet;
}

void muster_sheet_release(muster_sheet *sheet)
{
    free(sheet->frames);
    *sheet = (muster_sheet){0};
}

static uint32_t cell_at(double distance, double size, uint32_t count)
{
    return (uint32_t)fmin(fmax(distance / size, 0.0), count - 1);
}

static uint32_t surface_at(const muster_sheet *sheet, muster_vec2 point)
{
    if (sheet->floors.count == 1)
        return 0;
    const bool is_stair = sheet->stairs.count > 0 && point.y < sheet->floors.low.y;
    const muster_shelf *shelf = is_stair ? &sheet->stairs : &sheet->floors;
    const uint32_t cell =
        cell_at(point.y - shelf->low.y, shelf->cell.y, row_count(shelf)) * shelf->columns +
        cell_at(point.x - shelf->low.x, shelf->cell.x, shelf->columns);
    return shelf->first + (cell < shelf->count ? cell : shelf->count - 1);
}

/* By the angle of `axis`, or with `way` -1 against it. */
static muster_point turn(double x, double y, muster_point axis, double way)
{
    return (muster_point){x * axis.x - way * y * axis.y, y * axis.x + way * x * axis.y};
}

muster_plan_point muster_sheet_to_plan(const muster_sheet *sheet, muster_vec2 point)
{
    const uint32_t surface = surface_at(sheet, point);
    const muster_sheet_frame *frame = &sheet->frames[surface];
    muster_point way = turn(point.x - frame->centre.x, point.y - frame->centre.y, frame->axis, 1);
    return (muster_plan_point){surface, frame->anchor.x + way.x, frame->anchor.y + way.y};
}

static int move_to_sheet(double *x, double *y, void *context)
{
    const muster_sheet_frame *frame = context;
    muster_point way = turn(*x - frame->anchor.x, *y - frame->anchor.y, frame->axis, -1);
    *x = frame->centre.x + way.x;
    *y = frame->centre.y + way.y;
    return 1;
}

muster_point muster_sheet_from_plan(const muster_sheet *sheet, muster_plan_point point)
{
    move_to_sheet(&point.x, &point.y, &sheet->frames[point.surface]);
    return (muster_point){point.x, point.y};
}

muster_vec2 muster_sheet_turn_to_plan(const muster_sheet *sheet, uint32_t surface,
                                      muster_vec2 direction)
{
    muster_point way = turn(direction.x, direction.y, sheet->frames[surface].axis, 1);
    return muster_vec((float)way.x, (float)way.y);
}

muster_vec2 muster_sheet_turn_from_plan(const muster_sheet *sheet, uint32_t surface,
                                        muster_vec2 direction)
{
    muster_point way = turn(direction.x, direction.y, sheet->frames[surface].axis, -1);
    return muster_vec((float)way.x, (float)way.y);
}

GEOSGeometry *muster_sheet_shape(const muster_sheet *sheet, uint32_t surface,
                                 const GEOSGeometry *shape)
{
    GEOSContextHandle_t geos = muster_geos();
    muster_sheet_frame *frame = &sheet->frames[surface];
    GEOSGeometry *moved = shape ? GEOSGeom_transformXY_r(geos, shape, move_to_sheet, frame) : NULL;
    if (!moved || sheet->floors.count == 1)
        return moved;
    const muster_point cell = (surface < sheet->floors.count ? sheet->floors : sheet->stairs).cell;
    GEOSGeometry *box =
        GEOSGeom_createRectangle_r(geos, frame->centre.x - cell.x / 2, frame->centre.y - cell.y / 2,
                                   frame->centre.x + cell.x / 2, frame->centre.y + cell.y / 2);
    if (GEOSCovers_r(geos, box, moved) != 1) {
        GEOSGeometry *whole = moved;
        moved = GEOSIntersection_r(geos, whole, box);
        muster_geos_destroy(whole);
    }
    muster_geos_destroy(box);
    return moved;
}
