/* A navigation mesh: triangles over the area that a body's centre can occupy. */
#ifndef MUSTER_KERNELS_MESH_H
#define MUSTER_KERNELS_MESH_H

#include "base/error.h"
#include "kernels/space/index.h"
#include "kernels/space/outline.h"

/* Corners lie on a grid this fine, so that predicates are exact in integers. */
#define MUSTER_MESH_STEPS_PER_M 1024

/* Anticlockwise. Side i runs from corner i to the next; across[i] is -1 at a wall. */
typedef struct {
    uint32_t corner[3];
    int32_t across[3];
} muster_triangle;

typedef struct {
    muster_vec2 *points; /* Where rings touch, each has its own point. */
    muster_triangle *triangles;
    uint32_t point_count, triangle_count;
    float margin; /* How far outside the mesh a point is still found. */
    muster_index index;
} muster_mesh;

/* A point on the mesh. `triangle` is -1 for none. */
typedef struct {
    muster_vec2 point;
    int32_t triangle;
} muster_footing;

/* Which of the triangle's corners is this point. */
MUSTER_FN int muster_triangle_corner_of(const muster_triangle *triangle, uint32_t point)
{
    return (triangle->corner[1] == point) + 2 * (triangle->corner[2] == point);
}

MUSTER_FN muster_segment muster_mesh_side(const muster_mesh *mesh, uint32_t triangle, int side)
{
    const uint32_t *corner = mesh->triangles[triangle].corner;
    return muster_segment_between(mesh->points[corner[side]],
                                  mesh->points[corner[side == 2 ? 0 : side + 1]]);
}

MUSTER_FN bool muster_mesh_holds(const muster_mesh *mesh, uint32_t triangle, muster_vec2 point)
{
    bool inside = true;
    for (int side = 0; side < 3; side++)
        inside &= muster_segment_has_on_left(muster_mesh_side(mesh, triangle, side), point);
    return inside;
}

/* The point itself if it is on the mesh, or else the nearest within the margin. */
MUSTER_FN muster_footing muster_mesh_locate(const muster_mesh *mesh, muster_vec2 point)
{
    muster_bucket near = muster_index_near(&mesh->index, point);
    muster_footing footing = {point, -1};
    for (const uint32_t *item = near.begin; item < near.end; item++) {
        if (muster_mesh_holds(mesh, *item, point)) {
            footing.triangle = (int32_t)*item;
            return footing;
        }
    }

    float nearest = mesh->margin * mesh->margin;
    for (const uint32_t *item = near.begin; item < near.end; item++) {
        for (int side = 0; side < 3; side++) {
            muster_vec2 offset = muster_segment_offset(muster_mesh_side(mesh, *item, side), point);
            if (muster_dot(offset, offset) < nearest) {
                nearest = muster_dot(offset, offset);
                footing.point = muster_add(point, offset);
                footing.triangle = (int32_t)*item;
            }
        }
    }
    return footing;
}

/* The share, from 0 to 1, of a straight step that stays on the mesh. */
MUSTER_FN float muster_mesh_cast(const muster_mesh *mesh, muster_footing from, muster_vec2 step)
{
    const int most_triangles = 512; /* Rounding could otherwise circle a corner for ever. */
    float reached = 0.0f;
    int32_t triangle = from.triangle;
    for (int walked = 0; triangle >= 0 && walked < most_triangles; walked++) {
        int way_out = -1;
        reached = 1.0f;
        for (int side = 0; side < 3; side++) {
            muster_segment line = muster_mesh_side(mesh, (uint32_t)triangle, side);
            muster_vec2 run = muster_sub(line.b, line.a);
            float approach = muster_cross(step, run);
            float room = muster_cross(run, muster_sub(from.point, line.a));
            if (approach > 0.0f && room < reached * approach) {
                reached = room / approach;
                way_out = side;
            }
        }
        if (way_out < 0)
            break;
        triangle = mesh->triangles[triangle].across[way_out];
    }
    return muster_max(reached, 0.0f);
}

/* The outline's corners must lie on the mesh's grid, within 16 km of the origin. Its rings may
 * touch but not cross. An empty outline gives an empty mesh. */
muster_status muster_mesh_create(const muster_outline *outline, float margin, muster_mesh *mesh,
                                 muster_error *error);
void muster_mesh_release(muster_mesh *mesh);

double muster_mesh_area(const muster_mesh *mesh, uint32_t triangle);

#endif
