/* People are thrown onto the area one by one. That jams at some 55 % cover, so a crowd that is
 * denser still is drawn from a honeycomb instead. */
#include "kernels/body/site.h"
#include "world/people/ground.h"
#include "world/people/placement.h"

enum { THROWS = 1000, MOST_NOOK_TRIANGLES = 64 };

/* A sealed pocket with less standing room than this is a flaw of the drawing and gets nobody.
 * A larger one is a room with no way out, which the user must hear of. */
static const double NOOK_M2 = 0.25;

static const float WIDER_BY_THROW_M = 0.02f;

typedef struct {
    const muster_placement *job;
    muster_scene scene;
    muster_ground ground; /* Where the smallest of the group can stand. */
    float largest_radius;
} scatter;

static bool is_nook(const muster_mesh *mesh, int32_t first)
{
    int32_t found[MOST_NOOK_TRIANGLES] = {first};
    size_t count = 1;
    double area = 0.0;
    for (size_t i = 0; i < count; i++) {
        area += muster_mesh_area(mesh, (uint32_t)found[i]);
        for (int side = 0; side < 3; side++) {
            int32_t next = mesh->triangles[found[i]].across[side];
            bool known = next < 0;
            for (size_t j = 0; j < count; j++)
                known |= found[j] == next;
            if (!known && count == MOST_NOOK_TRIANGLES)
                return false;
            if (!known)
                found[count++] = next;
        }
    }
    return area < NOOK_M2;
}

static bool touches_exit(const scatter *self, muster_vec2 spot, float radius)
{
    float near = radius + 2 * MUSTER_TOUCH_M;
    for (uint32_t index = 0; index < self->scene.site_count; index++) {
        const muster_scene_site *site = &self->scene.sites[index];
        if (site->is_exit && muster_site_may_be_within(site, spot, near) &&
            muster_length(muster_site_offset(&self->scene, site, spot)) <= near)
            return true;
    }
    return false;
}

/* Someone may stand just across it, whom the occupancy has elsewhere. */
static bool touches_portal(const scatter *self, muster_vec2 spot, float radius)
{
    const muster_stairways *stairways = &self->scene.stairways;
    for (uint32_t i = 0; i < stairways->portal_count; i += 2)
        if (muster_portal_distance(&stairways->portals[i], spot) < 2 * radius &&
            muster_portal_locate(&stairways->portals[i], spot).y >= 0.0f)
            return true;
    return false;
}

static bool suits(const scatter *self, muster_vec2 spot, float radius)
{
    const muster_navigation *navigation = self->job->navigation;
    uint32_t size = muster_body_size(radius);
    const muster_occupancy *others = self->job->occupancy;
    if ((others && !muster_occupancy_is_free(others, spot, radius + MUSTER_SPACING_M)) ||
        touches_exit(self, spot, radius) || touches_portal(self, spot, radius))
        return false;
    muster_footing footing = muster_mesh_locate(&navigation->meshes[size], spot);
    return footing.triangle >= 0 && muster_length(muster_sub(footing.point, spot)) < 1e-4f &&
           ((self->job->rows->goal[0] != MUSTER_GOAL_POINT &&
             muster_navigation_reaches(navigation, size, self->job->group->goal, footing)) ||
            !is_nook(&navigation->meshes[size], footing.triangle));
}

static muster_dice dice_for(const scatter *self, uint32_t row)
{
    return (muster_dice){self->job->navigation->terrain->scenario->seed, self->job->rows->id[row],
                         MUSTER_DICE_SPOT, 0};
}

static void put(const scatter *self, uint32_t row, muster_vec2 spot)
{
    self->job->rows->x[row] = spot.x;
    self->job->rows->y[row] = spot.y;
    if (self->job->occupancy)
        muster_occupancy_add(self->job->occupancy, spot, self->job->rows->radius[row]);
}

/* In the area and in sight of the party's first, and as near to them as there is room. */
static bool join_party(const scatter *self, uint32_t row, muster_vec2 *spot)
{
    const muster_rows *rows = self->job->rows;
    const uint32_t party = self->job->group->party;
    if (!party || row % party == 0)
        return false;
    const muster_mesh *mesh = &self->ground.mesh;
    const muster_footing first =
        muster_mesh_locate(mesh, muster_rows_position(rows, row - row % party));
    muster_dice dice = dice_for(self, row);
    while (dice.rolls < THROWS && first.triangle >= 0) {
        const float reach = 4 * self->largest_radius + WIDER_BY_THROW_M * (float)dice.rolls;
        const muster_bits bits = muster_dice_bits(&dice);
        const muster_vec2 step = muster_scale(
            muster_vec(2 * muster_fraction(bits.a) - 1, 2 * muster_fraction(bits.b) - 1), reach);
        *spot = muster_add(first.point, step);
        if (muster_mesh_cast(mesh, first, step) >= 1.0f && suits(self, *spot, rows->radius[row]))
            return true;
    }
    return false;
}

/* Returns how many found room. */
static uint32_t throw_people(const scatter *self)
{
    const muster_rows *rows = self->job->rows;
    for (uint32_t row = 0; row < rows->count; row++) {
        muster_dice dice = dice_for(self, row);
        muster_vec2 spot;
        for (bool found = join_party(self, row, &spot); !found;
             found = suits(self, spot, rows->radius[row])) {
            if (dice.rolls == THROWS)
                return row;
            spot = muster_ground_spot(&self->ground, &dice);
        }
        put(self, row, spot);
    }
    return rows->count;
}

typedef MUSTER_ARRAY(muster_vec2) spot_list;

/* The honeycomb's points in one triangle. One on an edge goes to the triangle that locate finds. */
static void comb_triangle(const scatter *self, uint32_t triangle, spot_list *spots)
{
    const float across = 2 * (self->largest_radius + MUSTER_SPACING_M), up = across * 0.8661f;
    muster_segment sides[3];
    muster_vec2 low, high;
    for (int i = 0; i < 3; i++)
        sides[i] = muster_mesh_side(&self->ground.mesh, triangle, i);
    muster_segments_bound(sides, 3, &low, &high);

    for (int row = (int)ceilf(low.y / up); (float)row * up <= high.y; row++) {
        for (int column = (int)floorf(low.x / across); (float)column * across <= high.x; column++) {
            muster_vec2 spot = {((float)column + (row & 1 ? 0.5f : 0.0f)) * across,
                                (float)row * up};
            if (muster_mesh_holds(&self->ground.mesh, triangle, spot) &&
                muster_mesh_locate(&self->ground.mesh, spot).triangle == (int32_t)triangle &&
                suits(self, spot, self->largest_radius))
                MUSTER_PUSH(*spots, spot);
        }
    }
}

/* Places all or nobody, and returns how many there is room for. */
static size_t comb_people(const scatter *self)
{
    const muster_rows *rows = self->job->rows;
    spot_list spots = {0};
    for (uint32_t triangle = 0; triangle < self->ground.mesh.triangle_count; triangle++)
        comb_triangle(self, triangle, &spots);
    for (uint32_t row = 0; spots.count >= rows->count && row < rows->count; row++) {
        muster_dice dice = dice_for(self, row);
        size_t pick = row + (size_t)(muster_dice_roll(&dice) * (double)(spots.count - row));
        put(self, row, spots.items[pick]);
        spots.items[pick] = spots.items[row];
    }
    free(spots.items);
    return spots.count;
}

/* Returns how many there is room for, and leaves nobody placed unless that is all. */
static uint32_t fill(const scatter *self)
{
    if (!self->job->occupancy)
        return throw_people(self);
    size_t before = self->job->occupancy->occupants.count;
    uint32_t count = self->job->rows->count, thrown = throw_people(self);
    if (thrown == count)
        return count;
    muster_occupancy_rewind(self->job->occupancy, before);
    size_t combed = self->job->group->party ? 0 : comb_people(self); /* It would split parties. */
    return combed >= count ? count : combed > thrown ? (uint32_t)combed : thrown;
}

static muster_status try_to_fit(const muster_placement *placement, uint32_t *fitting,
                                muster_error *error)
{
    scatter self = {.job = placement,
                    .scene = muster_terrain_scene(placement->navigation->terrain)};
    float smallest_radius = INFINITY;
    for (uint32_t row = 0; row < placement->rows->count; row++) {
        smallest_radius = muster_min(smallest_radius, placement->rows->radius[row]);
        self.largest_radius = muster_max(self.largest_radius, placement->rows->radius[row]);
    }

    MUSTER_TRY(muster_ground_create(placement->navigation, muster_body_size(smallest_radius),
                                    placement->group->surface, placement->group->area, &self.ground,
                                    error));
    *fitting = self.ground.mesh.triangle_count > 0 ? fill(&self) : 0;
    muster_ground_release(&self.ground);
    return MUSTER_OK;
}

muster_status muster_place_scattered(const muster_placement *placement, muster_error *error)
{
    const muster_group *group = placement->group;
    uint32_t fitting;
    MUSTER_TRY(try_to_fit(placement, &fitting, error));
    if (fitting == group->count)
        return MUSTER_OK;

    /* With mixed radii fewer people fall differently, so a number is tried before it is advised. */
    muster_rows fewer = *placement->rows;
    muster_placement trial = *placement;
    trial.rows = &fewer;
    while (group->radius.law != MUSTER_CONSTANT && fitting > 0 && fitting < fewer.count) {
        fewer.count = fitting;
        MUSTER_TRY(try_to_fit(&trial, &fitting, error));
    }
    if (fitting == 0)
        return muster_reject(
            error, group->source,
            "group '%s' has room for 0 people: its area lies in a wall%s, on an exit, "
            "outside the plan, among others or where no body fits; move the "
            "area, or lower the radius",
            group->name, muster_terrain_recess_words(placement->navigation->terrain));
    return muster_reject(error, group->source,
                         "group '%s' has %u people, but only %u fit in its area, clear of walls, "
                         "exits and others; lower the count or the radius, or widen the area",
                         group->name, group->count, fitting);
}
