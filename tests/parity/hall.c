#include "tests/parity/hall.h"

#include <muster/random.h>

#include "kernels/fields/nodes.h"

static const float RADIUS_M = 0.2f, TOP_SPEED_M_S = 1.6f, SPACING_M = 0.8f, LOBBY_M = 4.0f;

enum {
    PILLARS_IN_A_ROW = 4,
    PILLARS = PILLARS_IN_A_ROW * PILLARS_IN_A_ROW,
    OBSTACLES = PILLARS + 2
};

typedef struct {
    muster_vec2 low, high;
} box;

static box grown(box shape, float by)
{
    return (box){{shape.low.x - by, shape.low.y - by}, {shape.high.x + by, shape.high.y + by}};
}

static void add_box(muster_outline *outline, box shape, bool hole)
{
    muster_outline_add_box(outline, shape.low, shape.high, hole);
}

static box obstacle(float side, int index)
{
    const float thickness = 0.0625f, gap = 1.5f, half_door = 1.0f;
    if (index == PILLARS)
        return (box){{side, gap}, {side + thickness, side / 2 - half_door}};
    if (index == PILLARS + 1)
        return (box){{side, side / 2 + half_door}, {side + thickness, side - gap}};
    int column = index % PILLARS_IN_A_ROW + 1, line = index / PILLARS_IN_A_ROW + 1;
    float step = side / (PILLARS_IN_A_ROW + 1);
    muster_vec2 centre = muster_vec((float)column * step, (float)line * step);
    return grown((box){centre, centre}, 0.5f);
}

/* All that is at least `clearance` from the walls. */
static muster_outline floor_outline(const test_hall *hall, float clearance)
{
    muster_outline outline = {0};
    add_box(&outline, grown((box){hall->scene.low, hall->scene.high}, -clearance), false);
    for (int i = 0; i < OBSTACLES; i++)
        add_box(&outline, grown(obstacle(hall->side, i), clearance), true);
    return outline;
}

/* Returns the longest range. */
static float enrol_kinds(test_hall *hall, const muster_kind *const *kinds)
{
    muster_scene *scene = &hall->scene;
    float longest = 0.0f;
    for (uint32_t i = 0; kinds[i]; i++) {
        hall->groups[i].batch = i;
        hall->groups[i].guidance = kinds[i]->roams ? MUSTER_UNGUIDED : MUSTER_GUIDED;
        for (uint32_t param = 0; param < kinds[i]->param_count; param++)
            hall->groups[i].params[param] = (float)kinds[i]->params[param].preset;
        float range = kinds[i]->range(hall->groups[i].params, TOP_SPEED_M_S, RADIUS_M);
        scene->batches[i] = (muster_batch){kinds[i], range};
        scene->batch_count = scene->group_count = i + 1;
        longest = muster_max(longest, range);
    }
    scene->groups = hall->groups;
    return longest;
}

static void build_walls_and_sites(test_hall *hall, box way_out, float margin)
{
    muster_scene *scene = &hall->scene;
    muster_segment door = {{hall->side, obstacle(hall->side, PILLARS).high.y},
                           obstacle(hall->side, PILLARS + 1).low};
    muster_outline outline = floor_outline(hall, 0.0f);
    scene->walls =
        muster_walls_create(&outline, &(muster_door_leaf){door, HALL_DOOR, false}, 1, margin);
    free(outline.items);

    add_box(&hall->edges, way_out, false);
    MUSTER_PUSH(hall->edges, door);
    hall->sites[HALL_EXIT] = (muster_scene_site){
        .edge_count = 4, .low = way_out.low, .high = way_out.high, .is_exit = 1, .is_area = 1};
    hall->sites[HALL_DOOR] =
        (muster_scene_site){.first_edge = 4, .edge_count = 1, .low = door.a, .high = door.b};
    scene->sites = hall->sites;
    scene->site_count = HALL_SITE_COUNT;
    scene->edges = hall->edges.items;
    scene->edge_count = (uint32_t)hall->edges.count;
}

static muster_status build_routes(test_hall *hall, box way_out, muster_error *error)
{
    const uint32_t size = muster_body_size(RADIUS_M);
    hall->scene.size_count = size + 1;
    hall->scene.meshes = hall->meshes = MUSTER_NEW(muster_mesh, size + 1);
    hall->scene.boards = hall->boards = MUSTER_NEW(muster_board, size + 1);
    hall->scene.fields = hall->fields =
        MUSTER_NEW(muster_field, muster_field_slot(HALL_SITE_COUNT, size + 1, -1));

    float clearance =
        ceilf(muster_mesh_clearance(size) * MUSTER_MESH_STEPS_PER_M) / MUSTER_MESH_STEPS_PER_M;
    muster_outline outline = floor_outline(hall, clearance);
    muster_status status = muster_mesh_create(&outline, 2 * clearance, &hall->meshes[size], error);
    if (status == MUSTER_OK) {
        outline.count = 0;
        add_box(&outline, grown(way_out, muster_goal_reach(size)), false);
        hall->fields[muster_field_slot(HALL_SITE_COUNT, size, -1)] =
            muster_field_create(&hall->meshes[size], &outline);
    }
    free(outline.items);
    return status;
}

static bool is_free(float side, muster_vec2 point)
{
    for (int i = 0; i < OBSTACLES; i++) {
        box near = grown(obstacle(side, i), RADIUS_M + 0.01f);
        if (point.x > near.low.x && point.x < near.high.x && point.y > near.low.y &&
            point.y < near.high.y)
            return false;
    }
    return true;
}

static bool is_roomy(const test_hall *hall, muster_vec2 point)
{
    const float rim = 2 * RADIUS_M;
    return point.x > rim && point.x < hall->scene.high.x - rim && point.y > rim &&
           point.y < hall->side - rim && is_free(hall->side, point);
}

/* The obstacles are boxes and wider than a cell, so a step between free centres is clear. */
static void lay_board(test_hall *hall)
{
    muster_board *board = &hall->boards[muster_body_size(RADIUS_M)];
    board->cell_size = 0.25f;
    board->cells = muster_cells_create((int32_t)(hall->scene.high.x / board->cell_size),
                                       (int32_t)(hall->side / board->cell_size));
    for (int32_t y = 0; y < board->cells.height; y++)
        for (int32_t x = 0; x < board->cells.width; x++)
            muster_cells_set(
                &board->cells, x, y,
                is_roomy(hall, muster_scale(muster_vec((float)x + 0.5f, (float)y + 0.5f),
                                            board->cell_size)));
}

static void give_goal(const test_hall *hall, uint32_t id)
{
    const float reach = 8.0f;
    const muster_rows *people = &hall->people;
    muster_vec2 goal = {0.0f, 0.0f};
    for (uint32_t attempt = 1; !is_roomy(hall, goal); attempt++) {
        muster_bits bits = muster_philox(1, id, attempt, 0, MUSTER_DRAW_PERSON);
        goal = muster_along(
            muster_rows_position(people, id),
            muster_vec(muster_fraction(bits.a) - 0.5f, muster_fraction(bits.b) - 0.5f), 2 * reach);
    }
    people->goal[id] = MUSTER_GOAL_POINT;
    MUSTER_OWN(people, float, muster_goal_x)[id] = goal.x;
    MUSTER_OWN(people, float, muster_goal_y)[id] = goal.y;
}

static bool has_seekers(const test_hall *hall)
{
    bool found = false;
    for (uint32_t batch = 0; batch < hall->scene.batch_count; batch++)
        found |= hall->scene.batches[batch].kind->seeks;
    return found;
}

/* On a jittered lattice, with speeds and pre-movement times that vary. */
static void place_people(test_hall *hall, uint32_t agents)
{
    muster_rows *people = &hall->people;
    *people = muster_rows_create(agents, has_seekers(hall) ? MUSTER_QUEST_COUNT : 0);
    const uint32_t per_column = (uint32_t)(hall->side / SPACING_M);
    for (uint32_t spot = 0, id = 0; id < agents; spot++) {
        muster_bits bits = muster_philox(1, spot, 0, 0, MUSTER_DRAW_PERSON);
        uint32_t column = spot / per_column, line = spot % per_column;
        float inward = SPACING_M * ((float)column + 0.35f + 0.3f * muster_fraction(bits.a));
        float upward = SPACING_M * ((float)line + 0.35f + 0.3f * muster_fraction(bits.b));
        muster_vec2 point = muster_vec(hall->scene.high.x - inward, upward);
        if (!is_free(hall->side, point))
            continue;
        people->id[id] = id;
        people->group[id] = id % hall->scene.group_count;
        people->x[id] = point.x;
        people->y[id] = point.y;
        people->radius[id] = RADIUS_M;
        people->speed[id] = TOP_SPEED_M_S - 0.6f * muster_fraction(bits.c);
        people->goal[id] = -1;
        if (hall->scene.batches[people->group[id]].kind->seeks)
            give_goal(hall, id);
        people->delay[id++] = bits.d % 8;
    }
}

muster_status hall_build(test_hall *hall, const muster_kind *const *kinds, uint32_t agents,
                         muster_error *error)
{
    /* A multiple of 5 m puts every corner on the mesh's grid. */
    float side = muster_max(5.0f * ceilf(1.05f * SPACING_M * sqrtf((float)agents) / 5.0f), 20.0f);
    *hall = (test_hall){.side = side, .scene.high = {side + LOBBY_M, side}};
    box way_out = {{side + LOBBY_M - 0.5f, side / 2 - 2.0f}, {side + LOBBY_M, side / 2 + 2.0f}};
    build_walls_and_sites(hall, way_out, muster_max(enrol_kinds(hall, kinds), 1.0f));
    place_people(hall, agents);
    muster_scene_choose_tick(&hall->scene, RADIUS_M);
    MUSTER_TRY(build_routes(hall, way_out, error));
    if (has_seekers(hall))
        lay_board(hall);
    return MUSTER_OK;
}

void hall_add_portals(test_hall *hall)
{
    muster_scene *scene = &hall->scene;
    const float side = hall->side;
    hall->portals[0] =
        (muster_portal){{side - 1.0f, side / 2}, {0.0f, 1.0f}, 3.0f, 0.5f, HALL_DOOR};
    hall->portals[1] =
        (muster_portal){{side + 1.5f, side / 4}, {0.28f, -0.96f}, 3.0f, 0.5f, HALL_DOOR};
    hall->stair_shares = MUSTER_NEW(muster_stair_shares, hall->people.count);
    for (uint32_t id = 0; id < hall->people.count; id++)
        hall->stair_shares[id] = (muster_stair_shares){0.6f + 0.1f * (float)(id % 3), 0.5f};
    scene->stairways = (muster_stairways){.portals = hall->portals,
                                          .portal_count = 2,
                                          .border = 0.4f * side,
                                          .shares = hall->stair_shares,
                                          .share_count = hall->people.count};
    muster_stairways_stage(&scene->stairways, scene->batches[0].range, scene->walls.margin);
    muster_scene_choose_tick(scene, RADIUS_M);
}

void hall_release(test_hall *hall)
{
    muster_index_release(&hall->scene.stairways.index);
    free(hall->stair_shares);
    for (uint32_t size = 0; size < hall->scene.size_count; size++) {
        muster_mesh_release(&hall->meshes[size]);
        free(hall->boards[size].cells.words);
        muster_field_release(&hall->fields[muster_field_slot(HALL_SITE_COUNT, size, -1)]);
    }
    free(hall->meshes);
    free(hall->boards);
    free(hall->fields);
    free(hall->scene.clearance.metres);
    free(hall->edges.items);
    muster_walls_release(&hall->scene.walls);
    muster_rows_release(&hall->people);
}
