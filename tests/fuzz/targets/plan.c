/* A file in WKT, GeoJSON or Moving AI's map format: as a plan, or else as an exit. A small plan is
 * also triangulated, and the triangles must cover it exactly. */
#include <math.h>

#include "kernels/routes/mesh.h"
#include "tests/fuzz/scenarios.h"
#include "world/terrain.h"

/* Exact, since corners lie on the mesh's grid. */
static double area_within(const muster_outline *outline)
{
    double twice = 0;
    for (size_t i = 0; i < outline->count; i++) {
        const muster_segment *edge = &outline->items[i];
        twice += (double)edge->a.x * edge->b.y - (double)edge->a.y * edge->b.x;
    }
    return twice / 2;
}

static void triangulate(const GEOSGeometry *area)
{
    muster_outline outline = {0};
    if (muster_shape_trace_on_grid(area, &outline)) {
        muster_mesh mesh;
        muster_error error;
        EXPECT_OK(muster_mesh_create(&outline, 0.25f, &mesh, &error));
        double covered = 0;
        for (uint32_t i = 0; i < mesh.triangle_count; i++) {
            EXPECT(muster_mesh_area(&mesh, i) > 0);
            covered += muster_mesh_area(&mesh, i);
        }
        EXPECT(fabs(covered - area_within(&outline)) < 1e-7);
        muster_mesh_release(&mesh);
    }
    free(outline.items);
}

/* Paths for a point use the plan itself, and bodies what is left of it when it is shrunk. */
static void lay_out(const muster_scenario *scenario)
{
    muster_terrain terrain;
    muster_error error;
    if (muster_terrain_create(scenario, &terrain, &error) == MUSTER_OK) {
        triangulate(terrain.plan);
        GEOSGeometry *room = muster_shape_shrink(terrain.plan, MUSTER_USUAL_RADIUS_M);
        triangulate(room);
        muster_geos_destroy(room);
    } else {
        expect_printable(error.message);
    }
    muster_terrain_release(&terrain);
}

bool fuzz_plan(const char *bytes, size_t size)
{
    const muster_file data = {"data", bytes, size};
    muster_scenario *scenario = read_scenario_with("plan: data", data);
    if (!scenario)
        scenario =
            read_scenario_with("{plan: 'POLYGON ((0 0, 9 0, 9 9, 0 0))', exits: {a: data}}", data);
    if (!scenario)
        return false;
    if (is_small(scenario))
        lay_out(scenario);
    muster_scenario_destroy(scenario);
    return true;
}
