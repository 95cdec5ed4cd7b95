#include "world/dense_areas.h"

#include "base/density.h"
#include "world/state.h"

typedef struct {
    uint32_t survey;  /* The last in which it was above the limit, counting from 1. */
    uint32_t seconds; /* For how many in a row by then. */
    float per_m2;
    bool is_taken; /* By an area of that survey. */
} dense_spot;

/* Of one surface, in the plan's coordinates, so that its spots are those of the report. */
typedef struct muster_density_gauge {
    muster_density *density;
    uint32_t surveys;
    MUSTER_ARRAY(dense_spot) spots;
    MUSTER_ARRAY(uint32_t) frontier;
} gauge;

static muster_status add_gauge(muster_dense_areas *self, const muster_world *world,
                               muster_error *error)
{
    const size_t surface = self->gauges.count;
    const muster_point origin = muster_world_sheet(world)->frames[surface].anchor;
    GEOSGeometry *plan = muster_shape_shift(world->scenario->surfaces.items[surface].plan, origin);
    if (!plan)
        return muster_terrain_fail(&world->terrain, error);
    muster_outline outline = {0};
    muster_shape_trace(plan, &outline);
    muster_density_wall *walls = MUSTER_NEW(muster_density_wall, outline.count);
    for (size_t i = 0; i < outline.count; i++) {
        const muster_segment edge = outline.items[i];
        walls[i] = (muster_density_wall){{origin.x + edge.a.x, origin.y + edge.a.y},
                                         {origin.x + edge.b.x, origin.y + edge.b.y}};
    }
    MUSTER_PUSH(self->gauges, (gauge){.density = muster_density_create(walls, outline.count)});
    free(walls);
    free(outline.items);
    muster_geos_destroy(plan);
    return MUSTER_OK;
}

static void note_reading(gauge *self, muster_density_reading reading)
{
    if (!(reading.per_m2 > MUSTER_CONGESTED_PER_M2))
        return;
    while (self->spots.count <= reading.spot)
        MUSTER_PUSH(self->spots, (dense_spot){0});
    dense_spot *spot = &self->spots.items[reading.spot];
    const uint32_t before = spot->survey + 1 == self->surveys ? spot->seconds : 0;
    *spot = (dense_spot){self->surveys, before + 1, reading.per_m2, false};
}

/* Moves a congested spot to the frontier, unless an area has it already. */
static bool take(gauge *self, uint32_t number)
{
    if (number >= self->spots.count)
        return false;
    dense_spot *spot = &self->spots.items[number];
    if (spot->survey != self->surveys || spot->seconds < MUSTER_CONGESTED_FOR_S || spot->is_taken)
        return false;
    spot->is_taken = true;
    MUSTER_PUSH(self->frontier, number);
    return true;
}

/* Spreads from the frontier. */
static muster_dense_area grow_area(gauge *self, uint32_t surface)
{
    muster_dense_area area = {0};
    while (self->frontier.count > 0) {
        const uint32_t spot = self->frontier.items[--self->frontier.count];
        area.area_m2 += MUSTER_DENSITY_SPACING_M * MUSTER_DENSITY_SPACING_M;
        if (self->spots.items[spot].per_m2 > area.per_m2) {
            const muster_density_point peak = muster_density_locate(self->density, spot);
            area.peak = (muster_plan_point){surface, peak.x, peak.y};
            area.per_m2 = self->spots.items[spot].per_m2;
        }
        for (int step = 0; step < 9; step++)
            take(self, muster_density_neighbour(self->density, spot, step % 3 - 1, step / 3 - 1));
    }
    return area;
}

static void read_gauge(muster_dense_areas *self, uint32_t surface)
{
    gauge *here = &self->gauges.items[surface];
    size_t count;
    const muster_density_reading *readings = muster_density_read(here->density, &count);
    here->surveys++;
    for (size_t i = 0; i < count; i++)
        note_reading(here, readings[i]);
    for (size_t i = 0; i < count; i++)
        if (take(here, readings[i].spot))
            MUSTER_PUSH(self->areas, grow_area(here, surface));
}

muster_status muster_dense_areas_survey(muster_dense_areas *self, muster_world *world,
                                        muster_error *error)
{
    while (self->gauges.count < world->scenario->surfaces.count)
        MUSTER_TRY(add_gauge(self, world, error));
    const muster_rows *rows;
    const uint32_t *order;
    uint32_t present;
    MUSTER_TRY(muster_crowd_roll_call(world->crowd, &rows, &order, &present, error));
    for (uint32_t i = 0; i < present; i++) {
        const muster_plan_point at =
            muster_sheet_to_plan(muster_world_sheet(world), muster_rows_position(rows, order[i]));
        muster_density_add(self->gauges.items[at.surface].density, at.x, at.y);
    }
    self->areas.count = 0;
    for (uint32_t surface = 0; surface < self->gauges.count; surface++)
        read_gauge(self, surface);
    return MUSTER_OK;
}

void muster_dense_areas_release(muster_dense_areas *self)
{
    for (size_t i = 0; i < self->gauges.count; i++) {
        muster_density_destroy(self->gauges.items[i].density);
        free(self->gauges.items[i].spots.items);
        free(self->gauges.items[i].frontier.items);
    }
    free(self->gauges.items);
    free(self->areas.items);
    *self = (muster_dense_areas){0};
}
