#include "world/choice/necks.h"

#include "kernels/body/pace.h"
#include "kernels/stairs/climb.h"
#include "world/stairs.h"

/* In persons a metre and second: what a door passes, and an exit that can be reached from all
 * sides. See docs/walker.md. */
static const float DOOR_FLOW = 2.0f, EXIT_FLOW = 6.0f;

/* The share of a queue's headway that is spent walking one's own length, and so grows when slowed.
 */
static const float WALKED_SHARE = 0.3f;

static const float WIDEST_M = 12.0f;

/* Legs are looked along in steps of twice a usual sill, but at least of this length. */
static const float LEAST_STEP_M = 2.0f;

typedef struct {
    muster_necks *necks;
    const muster_scene *scene;
    const muster_mesh *mesh;
    float clearance;
} search;

static float length_of(muster_segment line)
{
    return muster_length(muster_sub(line.b, line.a));
}

static muster_vec2 middle_of(muster_segment line)
{
    return muster_scale(muster_add(line.a, line.b), 0.5f);
}

static float headway_at(const muster_scene *scene, muster_vec2 point, float flow)
{
    if (muster_scene_is_lean(scene))
        return 0.0f; /* Solitary kinds walk through each other. */
    if (muster_is_on_stair(&scene->stairways, point))
        flow *= MUSTER_USUAL_STAIR_SHARES.down;
    return (1.0f - WALKED_SHARE + WALKED_SHARE / muster_zone_factor(scene, point, &(float){0})) /
           flow;
}

static void add_site(const search *self, uint32_t index, double cap)
{
    const muster_scene_site *site = &self->scene->sites[index];
    const muster_segment box = {site->low, site->high};
    const muster_segment *edges = self->scene->edges + site->first_edge;
    muster_neck neck = {middle_of(box), .headway = cap > 0.0 ? (float)(1.0 / cap) : 0.0f};
    if (site->is_exit) {
        const float flow = EXIT_FLOW * muster_max(length_of(box), 2.0f * self->clearance);
        neck.headway = muster_max(neck.headway, headway_at(self->scene, neck.middle, flow));
    } else if (muster_is_on_stair(&self->scene->stairways, neck.middle)) {
        neck.headway = muster_max(neck.headway,
                                  headway_at(self->scene, neck.middle, DOOR_FLOW * length_of(box)));
    }
    if (!site->is_exit && neck.headway > 0.0f) {
        neck.middle = middle_of(edges[site->edge_count / 2]);
        for (uint32_t i = 0; i < site->edge_count; i++)
            MUSTER_PUSH(self->necks->sills, (muster_sill){edges[i], index});
    }
    MUSTER_PUSH(self->necks->all, neck);
}

/* `gap` spans the mesh, which keeps clear of the walls. */
static void add_gap(const search *self, muster_segment gap)
{
    const float width = length_of(gap) + 2.0f * self->clearance;
    if (width > WIDEST_M)
        return;
    const muster_vec2 along = muster_unit(muster_sub(gap.b, gap.a)), middle = middle_of(gap);
    const muster_sill sill = {
        {muster_along(gap.a, along, -self->clearance), muster_along(gap.b, along, self->clearance)},
        (uint32_t)self->necks->all.count};
    MUSTER_PUSH(self->necks->sills, sill);
    MUSTER_PUSH(self->necks->all, (muster_neck){middle, .width = width});
}

/* The side of a triangle that has just one wall, or -1. All who enter it go on by the third. */
static int lone_wall(const muster_triangle *triangle)
{
    const int32_t *across = triangle->across;
    if ((across[0] < 0) + (across[1] < 0) + (across[2] < 0) != 1)
        return -1;
    return (across[1] < 0) + 2 * (across[2] < 0);
}

/* From the corner that faces the wall to the wall's nearest point. */
static muster_segment gap_across(const muster_mesh *mesh, uint32_t triangle, int wall)
{
    const muster_vec2 corner = mesh->points[mesh->triangles[triangle].corner[(wall + 2) % 3]];
    const muster_vec2 offset =
        muster_segment_offset(muster_mesh_side(mesh, triangle, wall), corner);
    return (muster_segment){corner, muster_add(corner, offset)};
}

/* In whole centimetres, so that rounding makes no necks along an even passage. */
static int32_t centimetres(muster_segment line)
{
    return (int32_t)(100.0f * length_of(line));
}

/* Whether the passage is narrower in `other` than `gap` is in `triangle`. Of equals, one wins. */
static bool narrows(const muster_mesh *mesh, uint32_t triangle, muster_segment gap, int32_t other)
{
    const int wall = lone_wall(&mesh->triangles[other]);
    if (wall < 0)
        return false;
    const int32_t there = centimetres(gap_across(mesh, (uint32_t)other, wall));
    return there < centimetres(gap) || (there == centimetres(gap) && (uint32_t)other < triangle);
}

static bool is_junction(const muster_triangle *triangle)
{
    return triangle->across[0] >= 0 && triangle->across[1] >= 0 && triangle->across[2] >= 0;
}

static void add_gaps_in(const search *self, uint32_t index)
{
    const muster_mesh *mesh = self->mesh;
    const muster_triangle *triangle = &mesh->triangles[index];
    const int wall = lone_wall(triangle);
    if (wall >= 0) {
        const muster_segment gap = gap_across(mesh, index, wall);
        if (!narrows(mesh, index, gap, triangle->across[(wall + 1) % 3]) &&
            !narrows(mesh, index, gap, triangle->across[(wall + 2) % 3]))
            add_gap(self, gap);
    }
    for (int side = 0; is_junction(triangle) && side < 3; side++)
        if (triangle->across[side] > (int32_t)index &&
            is_junction(&mesh->triangles[triangle->across[side]]))
            add_gap(self, muster_mesh_side(mesh, index, side));
}

static void sill_corners(const void *sills, uint32_t item, muster_vec2 corners[3])
{
    const muster_segment line = ((const muster_sill *)sills)[item].line;
    corners[0] = line.a;
    corners[1] = corners[2] = line.b;
}

static void index_sills(muster_necks *necks)
{
    float metres = 0.0f;
    for (size_t i = 0; i < necks->sills.count; i++)
        metres += muster_min(length_of(necks->sills.items[i].line), WIDEST_M);
    necks->step = muster_max(2.0f * metres / (float)(necks->sills.count + 1), LEAST_STEP_M);
    necks->index = muster_index_create(necks->sills.items, (uint32_t)necks->sills.count,
                                       sill_corners, necks->step, 0.5f * necks->step);
}

/* Whether the old ones lie where the new would, of which only the sites are known yet. */
static bool lie_alike(const muster_necks *old, const muster_necks *sites)
{
    if (!old->index.starts || old->edition != sites->edition ||
        old->site_sills != sites->site_sills)
        return false;
    for (size_t i = 0; i < sites->site_sills; i++)
        if (old->sills.items[i].neck != sites->sills.items[i].neck)
            return false;
    return true;
}

void muster_necks_renew(muster_necks *necks, const muster_scene *scene,
                        const muster_navigation *navigation, uint32_t size, const double *caps)
{
    const bool has_gaps = !muster_scene_is_lean(scene);
    muster_necks fresh = {.edition = has_gaps ? navigation->editions[size] : 0};
    const search self = {&fresh, scene, &navigation->meshes[size], muster_mesh_clearance(size)};
    for (uint32_t site = 0; site < scene->site_count; site++)
        add_site(&self, site, caps[site]);
    fresh.site_sills = fresh.sills.count;

    if (lie_alike(necks, &fresh)) {
        for (size_t site = 0; site < fresh.all.count; site++)
            necks->all.items[site] = fresh.all.items[site];
        muster_necks_release(&fresh);
    } else {
        for (uint32_t index = 0; has_gaps && index < self.mesh->triangle_count; index++)
            add_gaps_in(&self, index);
        index_sills(&fresh);
        muster_necks_release(necks);
        *necks = fresh;
    }
    for (size_t i = scene->site_count; i < necks->all.count; i++) {
        muster_neck *gap = &necks->all.items[i];
        gap->headway = headway_at(scene, gap->middle, DOOR_FLOW * gap->width);
    }
}

void muster_necks_release(muster_necks *necks)
{
    free(necks->all.items);
    free(necks->sills.items);
    muster_index_release(&necks->index);
    *necks = (muster_necks){0};
}

bool muster_necks_next(const muster_necks *necks, muster_segment leg, muster_crossing *crossing)
{
    const muster_vec2 run = muster_sub(leg.b, leg.a);
    const uint32_t steps = (uint32_t)(muster_length(run) / necks->step) + 1;
    const float beyond = crossing->share;
    const float stride = 1.0f / (float)steps;
    muster_crossing first = {.share = INFINITY};
    for (uint32_t step = (uint32_t)(muster_max(beyond, 0.0f) * (float)steps);
         step < steps && first.share * (float)steps > (float)step; step++) {
        const muster_bucket near = muster_index_near(
            &necks->index, muster_along(leg.a, run, ((float)step + 0.5f) * stride));
        for (const uint32_t *item = near.begin; item < near.end; item++) {
            const muster_sill *sill = &necks->sills.items[*item];
            if (!muster_segments_cross(sill->line, leg))
                continue;
            const muster_vec2 across = muster_sub(sill->line.b, sill->line.a);
            const float rate = muster_cross(across, run);
            const float share = muster_cross(across, muster_sub(sill->line.a, leg.a)) / rate;
            if (share > beyond && share < first.share)
                first = (muster_crossing){muster_lane_of(sill->neck, rate > 0.0f), share};
        }
    }
    *crossing = first;
    return first.share < INFINITY;
}
