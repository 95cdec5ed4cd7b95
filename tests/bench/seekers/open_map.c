#include "tests/bench/seekers/open_map.h"

#include <muster/random.h>

#include "kernels/fields/nodes.h"

static const float DT_S = 0.25f, SPEED_M_S = 4.0f, RADIUS_M = 0.01f * MAP_SIZE;

static muster_outline square(float inset)
{
    const float half = 0.5f * MAP_SIDE_M - inset;
    muster_outline outline = {0};
    muster_outline_add_box(&outline, muster_vec(-half, -half), muster_vec(half, half), false);
    return outline;
}

static float random_centre(uint32_t bits)
{
    return (float)(bits % MAP_SIDE_M) + 0.5f - 0.5f * MAP_SIDE_M;
}

static muster_rows draw_seekers(const muster_kind *kind, uint32_t count)
{
    muster_rows rows = muster_rows_create(count, kind->column_count);
    for (uint32_t id = 0; id < count; id++) {
        muster_bits bits = muster_philox(1, id, 0, 0, MUSTER_DRAW_PERSON);
        rows.id[id] = id;
        rows.x[id] = random_centre(bits.a);
        rows.y[id] = random_centre(bits.b);
        rows.radius[id] = RADIUS_M;
        rows.speed[id] = rows.free_speed[id] = SPEED_M_S;
        rows.goal[id] = MUSTER_GOAL_POINT;
        MUSTER_OWN(&rows, float, muster_goal_x)[id] = random_centre(bits.c);
        MUSTER_OWN(&rows, float, muster_goal_y)[id] = random_centre(bits.d);
    }
    return rows;
}

static muster_board free_board(muster_vec2 origin)
{
    muster_board board = {muster_cells_create(MAP_SIDE_M, MAP_SIDE_M), origin, 1.0f};
    for (int32_t y = 0; y < MAP_SIDE_M; y++)
        for (int32_t x = 0; x < MAP_SIDE_M; x++)
            muster_cells_set(&board.cells, x, y, true);
    return board;
}

muster_status open_map_build(open_map *map, const muster_kind *kind, uint32_t seekers,
                             muster_error *error)
{
    const float half = 0.5f * MAP_SIDE_M, clearance = 5.0f / 32; /* On the mesh's grid. */
    *map = (open_map){.seekers = draw_seekers(kind, seekers)};
    for (uint32_t param = 0; param < kind->param_count; param++)
        map->group.params[param] = (float)kind->params[param].preset;
    muster_outline outline = square(0.0f);
    map->scene = (muster_scene){
        .low = {-half, -half},
        .high = {half, half},
        .walls = muster_walls_create(&outline, NULL, 0, 1.0f + RADIUS_M + SPEED_M_S * DT_S),
        .meshes = map->meshes,
        .fields = map->fields,
        .boards = map->boards,
        .size_count = MAP_SIZE + 1,
        .groups = &map->group,
        .group_count = 1,
        .batches = {{kind, 2 * RADIUS_M}},
        .batch_count = 1,
    };
    free(outline.items);
    muster_scene_choose_tick(&map->scene, RADIUS_M);
    map->boards[MAP_SIZE] = free_board(map->scene.low);

    outline = square(clearance);
    muster_status status =
        muster_mesh_create(&outline, 2 * clearance, &map->meshes[MAP_SIZE], error);
    free(outline.items);
    return status;
}

void open_map_release(open_map *map)
{
    muster_mesh_release(&map->meshes[MAP_SIZE]);
    free(map->boards[MAP_SIZE].cells.words);
    free(map->scene.clearance.metres);
    muster_walls_release(&map->scene.walls);
    muster_rows_release(&map->seekers);
}

muster_orders open_map_orders(uint32_t tick)
{
    return (muster_orders){.seed = 1, .number = tick, .dt = DT_S, .alarm_tick = MUSTER_NEVER};
}

void journey_note(journey *sum, uint32_t tick, const muster_report *reports, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (reports[i].type != MUSTER_REPORT_FINISHED)
            continue;
        sum->steps += tick + 1;
        sum->arrivals += muster_hash_mix((uint64_t)tick << 32, reports[i].id);
    }
}
