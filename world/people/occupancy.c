#include "world/people/occupancy.h"

static const float SAME_SPOT_M = 0.0005f;

muster_occupancy muster_occupancy_create(size_t expected, float largest_radius)
{
    muster_occupancy self = {.grid = {.cells_per_metre = 0.5f / (largest_radius + MUSTER_SPACING_M),
                                      .bucket_count = 64}};
    while (self.grid.bucket_count < 2 * expected)
        self.grid.bucket_count *= 2;
    self.latest = MUSTER_NEW(uint32_t, self.grid.bucket_count);
    return self;
}

void muster_occupancy_release(muster_occupancy *occupancy)
{
    free(occupancy->latest);
    free(occupancy->occupants.items);
}

static uint32_t *bucket_at(const muster_occupancy *self, muster_vec2 centre, int right, int up)
{
    return &self->latest[muster_index_hash(&self->grid,
                                           muster_index_cell(&self->grid, centre.x) + right,
                                           muster_index_cell(&self->grid, centre.y) + up)];
}

void muster_occupancy_add(muster_occupancy *occupancy, muster_vec2 centre, float radius)
{
    uint32_t *latest = bucket_at(occupancy, centre, 0, 0);
    MUSTER_PUSH(occupancy->occupants, (muster_occupant){centre, radius, *latest});
    *latest = (uint32_t)occupancy->occupants.count;
}

void muster_occupancy_rewind(muster_occupancy *occupancy, size_t count)
{
    while (occupancy->occupants.count > count) {
        muster_occupant last = occupancy->occupants.items[--occupancy->occupants.count];
        *bucket_at(occupancy, last.centre, 0, 0) = last.earlier;
    }
}

uint32_t muster_occupancy_around(const muster_occupancy *occupancy, muster_vec2 centre, int cell)
{
    return *bucket_at(occupancy, centre, cell % 3 - 1, cell / 3 - 1);
}

/* Whether anyone is nearer than `distance` plus `share` of their radius. */
static bool is_anyone_within(const muster_occupancy *self, muster_vec2 centre, float distance,
                             float share)
{
    for (int cell = 0; cell < MUSTER_CELLS_AROUND; cell++) {
        for (uint32_t next = muster_occupancy_around(self, centre, cell); next;) {
            const muster_occupant *other = &self->occupants.items[next - 1];
            muster_vec2 offset = muster_sub(other->centre, centre);
            float limit = distance + share * other->radius;
            if (muster_dot(offset, offset) < limit * limit)
                return true;
            next = other->earlier;
        }
    }
    return false;
}

bool muster_occupancy_is_free(const muster_occupancy *occupancy, muster_vec2 centre, float radius)
{
    return !is_anyone_within(occupancy, centre, radius, 1.0f);
}

bool muster_occupancy_coincides(const muster_occupancy *occupancy, muster_vec2 centre)
{
    return is_anyone_within(occupancy, centre, SAME_SPOT_M, 0.0f);
}
