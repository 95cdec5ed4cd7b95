/* What kernels read and never write: it changes only when a group or a route field is added,
 * a door or an exit closes or opens, or a zone is switched. */
#ifndef MUSTER_KERNELS_SCENE_H
#define MUSTER_KERNELS_SCENE_H

#include "kernels/fields/cells.h"
#include "kernels/routes/field.h"
#include "kernels/space/clearance.h"
#include "kernels/space/walls.h"
#include "kernels/stairs/portal.h"

enum { MUSTER_MAX_PARAMS = 16, MUSTER_MAX_KINDS = 16 };

/* A body this near to its goal touches it. */
#define MUSTER_TOUCH_M 0.01f

/* An exit, a place or a door. */
typedef struct {
    uint32_t first_edge, edge_count;
    muster_vec2 low, high;
    uint32_t is_exit, is_place;
    uint32_t is_area; /* Its edges form rings. */
    uint32_t closed;
    uint32_t gated; /* Passing needs a permit. */
} muster_scene_site;

typedef struct {
    muster_scene_site area;
    float speed_factor;
    uint32_t is_hazard;
} muster_scene_zone;

/* Who decides where a group's agents go. */
typedef enum {
    MUSTER_GUIDED,   /* The platform, by their goals and the alarm. */
    MUSTER_UNGUIDED, /* Their kind, which roams. */
    MUSTER_STEERED,  /* Someone outside the world. */
    MUSTER_GUIDANCE_COUNT
} muster_guidance;

typedef struct {
    uint32_t batch;
    uint32_t guidance; /* A muster_guidance. */
    float params[MUSTER_MAX_PARAMS];
    muster_vec2 *via; /* For the host alone. */
    uint32_t via_count;
} muster_scene_group;

/* The agents of one kind in one world. */
typedef struct {
    const struct muster_kind *kind; /* For the host alone. */
    float range;
} muster_batch;

/* Where a body of one size can stand, for kinds that search. */
typedef struct {
    muster_cells cells; /* Free if the centre is, and so are the steps from it. */
    muster_vec2 origin; /* The low corner of cell (0, 0). */
    float cell_size;
} muster_board;

/* How far back ends search for walls and neighbours: the range, and a little for rounding. */
MUSTER_FN float muster_batch_reach(const muster_batch *batch)
{
    return batch->range + 0.005f;
}

/* Bodies are routed by size: their radius, rounded up to whole centimetres. */
MUSTER_FN uint32_t muster_body_size(float radius)
{
    return (uint32_t)(radius * 100.0f + 0.999f);
}

/* How far a size's mesh keeps from the walls: a little over the radius, since it rounds corners
 * with chords and lies on a grid. */
MUSTER_FN float muster_mesh_clearance(uint32_t size)
{
    return 0.0102f * (float)size + 0.001f;
}

/* How far from a goal its field ends: enough that a goal on a wall reaches into the mesh. */
MUSTER_FN float muster_goal_reach(uint32_t size)
{
    return muster_mesh_clearance(size) + 0.005f;
}

/* As a scene's meshes and fields are laid out. NULL while no hazard is active. */
typedef struct {
    const muster_mesh *meshes; /* These two keep out of the hazards. */
    const muster_field *fields;
    const muster_field *escapes; /* On the scene's own meshes, to where those have a way. */
} muster_hazard_ways;

typedef struct {
    muster_vec2 low, high;      /* Of the plan. */
    bool is_map;                /* Of Moving AI. */
    muster_walls walls;         /* Their margin is at least every batch's range. */
    muster_clearance clearance; /* Zeroed unless the scene is lean. */
    muster_stairways stairways;

    const muster_scene_site *sites;
    const muster_segment *edges;
    uint32_t site_count, edge_count;
    const muster_scene_zone *zones; /* Those that are active. */
    uint32_t zone_count;

    /* By size, and by size and goal. Those that nobody needs are zeroed. */
    const muster_mesh *meshes;
    const muster_field *fields;
    const muster_board *boards;
    muster_hazard_ways hazards;
    uint32_t size_count;

    const muster_scene_group *groups;
    uint32_t group_count;
    muster_batch batches[MUSTER_MAX_KINDS];
    uint32_t batch_count;
} muster_scene;

/* All its kinds are solitary, so its ticks need no sort. */
MUSTER_FN bool muster_scene_is_lean(const muster_scene *scene)
{
    return scene->clearance.metres != NULL;
}

/* Where `fields` has the way to a site, or with goal -1 to the nearest open exit. */
MUSTER_FN uint32_t muster_field_slot(uint32_t site_count, uint32_t size, int32_t goal)
{
    return size * (site_count + 1) + (uint32_t)(goal + 1);
}

#endif
