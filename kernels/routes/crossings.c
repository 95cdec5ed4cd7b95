#include "kernels/routes/crossings.h"

static bool lies_within(const muster_outline *rings, muster_vec2 point)
{
    int winding = 0;
    for (size_t i = 0; i < rings->count; i++) {
        const muster_segment edge = rings->items[i];
        const bool rises = edge.b.y > edge.a.y;
        if ((edge.a.y > point.y) != (edge.b.y > point.y) &&
            muster_segment_has_on_left(edge, point) == rises)
            winding += rises ? 1 : -1;
    }
    return winding != 0;
}

/* Returns whether a body can stand there. */
static bool add_probe(muster_crossings *self, const muster_mesh *mesh, const muster_outline *goal,
                      uint32_t portal, float along)
{
    const muster_vec2 point = muster_portal_point(&self->tolls.portals[portal], along, 0.0f);
    const muster_footing footing = muster_mesh_locate(mesh, point);
    if (footing.triangle < 0 || muster_length(muster_sub(footing.point, point)) > 1e-3f)
        return false;
    MUSTER_PUSH(self->probes, (muster_probe){point, lies_within(goal, point) ? 0.0 : INFINITY,
                                             portal, self->first_in[footing.triangle]});
    self->first_in[footing.triangle] = (uint32_t)self->probes.count;
    self->unsettled[portal]++;
    return true;
}

muster_crossings muster_crossings_create(const muster_mesh *mesh, const muster_outline *goal,
                                         muster_tolls tolls)
{
    muster_crossings self = {.tolls = tolls};
    if (tolls.count == 0)
        return self;
    self.first_in = MUSTER_NEW(uint32_t, mesh->triangle_count);
    self.unsettled = MUSTER_NEW(uint32_t, tolls.count);
    self.taken = MUSTER_NEW(bool, tolls.count);
    for (uint32_t portal = 0; portal < tolls.count; portal++) {
        const float side = tolls.portals[portal].half_width - mesh->margin;
        if (add_probe(&self, mesh, goal, portal, 0.0f) && side > 0.0f) {
            add_probe(&self, mesh, goal, portal, -side);
            add_probe(&self, mesh, goal, portal, side);
        }
    }
    return self;
}

void muster_crossings_release(muster_crossings *crossings)
{
    free(crossings->probes.items);
    free(crossings->first_in);
    free(crossings->unsettled);
    free(crossings->taken);
}

/* Ways lead into one of two twins at most, so nobody dithers between them. */
int32_t muster_crossings_settle(muster_crossings *crossings, uint32_t probe)
{
    const uint32_t portal = crossings->probes.items[probe].portal;
    const uint32_t twin = muster_portal_twin(portal);
    if (--crossings->unsettled[portal] > 0 || crossings->taken[portal] ||
        isinf(crossings->tolls.metres[twin]))
        return -1;
    crossings->taken[twin] = true;
    return (int32_t)twin;
}
