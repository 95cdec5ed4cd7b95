/* The route field, against Dijkstra's algorithm on a visibility graph. */
#include <muster/random.h>

#include "kernels/routes/field.h"
#include "tests/unit/kernels/plans.h"

typedef struct {
    vec where;
    double to_goal;
    bool settled;
} node;

typedef struct {
    const muster_outline *walls, *goal;
    MUSTER_ARRAY(node) nodes;
} graph;

/* A way may run along a wall, but through no corner: it goes by that corner's node instead. */
static bool in_sight(const muster_outline *walls, vec a, vec b)
{
    for (size_t i = 0; i < walls->count; i++) {
        vec corner = widen(walls->items[i].a);
        bool amid = (corner.x - a.x) * (corner.x - b.x) + (corner.y - a.y) * (corner.y - b.y) < 0;
        if ((amid && turn(a, b, corner) == 0) || crossing(walls->items[i], a, b) < 1 - 1e-9)
            return false;
    }
    vec middle = between(a, b, 0.5);
    return outline_holds(walls, middle) || outline_distance(walls, middle) < 1e-9;
}

static void try_way(const graph *self, vec from, vec to, double onward, double *best)
{
    double length = distance(from, to) + onward;
    if (length < *best && in_sight(self->walls, from, to))
        *best = length;
}

/* A straight way ends at the nearest point of a goal's edge, or where that edge enters a wall. */
static double straight_to_goal(const graph *self, vec from)
{
    double best = outline_holds(self->goal, from) ? 0 : INFINITY;
    for (size_t i = 0; i < self->goal->count; i++) {
        muster_segment edge = self->goal->items[i];
        try_way(self, from, nearest_on(edge, from), 0, &best);
        for (size_t j = 0; j < self->walls->count; j++) {
            double share = crossing(self->walls->items[j], widen(edge.a), widen(edge.b));
            if (share <= 1)
                try_way(self, from, between(widen(edge.a), widen(edge.b), share), 0, &best);
        }
    }
    return best;
}

/* Where rings touch there is no way through, and so no node. */
static bool is_pinch(const muster_outline *walls, vec corner)
{
    int meeting = 0;
    for (size_t i = 0; i < walls->count; i++)
        meeting += distance(corner, nearest_on(walls->items[i], corner)) < 1e-9;
    return meeting > 2;
}

static graph graph_solve(const muster_outline *walls, const muster_outline *goal)
{
    graph self = {.walls = walls, .goal = goal};
    for (size_t i = 0; i < walls->count; i++) {
        vec corner = widen(walls->items[i].a);
        if (!is_pinch(walls, corner))
            MUSTER_PUSH(self.nodes, (node){corner, straight_to_goal(&self, corner), false});
    }
    node *nodes = self.nodes.items;
    for (size_t round = 0; round < self.nodes.count; round++) {
        size_t next = 0;
        for (size_t i = 0; i < self.nodes.count; i++)
            if (nodes[next].settled ||
                (!nodes[i].settled && nodes[i].to_goal < nodes[next].to_goal))
                next = i;
        nodes[next].settled = true;
        for (size_t i = 0; i < self.nodes.count; i++)
            try_way(&self, nodes[i].where, nodes[next].where, nodes[next].to_goal,
                    &nodes[i].to_goal);
    }
    return self;
}

static double graph_distance(const graph *self, vec from)
{
    double best = straight_to_goal(self, from);
    for (size_t i = 0; i < self->nodes.count; i++)
        try_way(self, from, self->nodes.items[i].where, self->nodes.items[i].to_goal, &best);
    return best;
}

/* A star, whose every other corner may be a notch. */
static void add_star(plan *ground, muster_vec2 centre, muster_outline *goal)
{
    enum { CORNERS = 6 };
    muster_vec2 corners[CORNERS];
    for (int i = 0; i < CORNERS; i++) {
        double angle = (i + unit_random(&ground->random, 0, 0.9)) * 2 * M_PI / CORNERS;
        float reach = (float)unit_random(&ground->random, 0.1, 2);
        corners[i] = muster_along(centre, muster_vec((float)cos(angle), (float)sin(angle)), reach);
    }
    for (int i = 0; i < CORNERS; i++)
        MUSTER_PUSH(*goal, (muster_segment){corners[i], corners[(i + 1) % CORNERS]});
}

static void goal_in_the_open(plan *ground, muster_outline *goal)
{
    add_star(ground, plan_free_point(ground, 0.5), goal);
}

static void goal_on_a_wall(plan *ground, muster_outline *goal)
{
    size_t index = (size_t)unit_random(&ground->random, 0, (double)ground->outline.count);
    muster_segment wall = ground->outline.items[index];
    add_star(ground, muster_along(wall.a, muster_sub(wall.b, wall.a), 0.3f), goal);
}

static void several_goals(plan *ground, muster_outline *goal)
{
    for (int i = 0; i < 3; i++) {
        goal_in_the_open(ground, goal);
        goal_on_a_wall(ground, goal);
    }
}

/* Its edges run along walls and the mesh's sides, and its corners fall on theirs. */
static void goal_on_the_grid(plan *ground, muster_outline *goal)
{
    muster_vec2 spot = muster_sub(plan_free_point(ground, 0.01), ground->low);
    muster_vec2 low =
        muster_vec(2 * floorf((spot.x + 1) / 2) - 1, 2 * floorf((spot.y + 1) / 2) - 1);
    low = muster_add(low, ground->low);
    muster_outline_add_box(goal, low, muster_add(low, muster_vec(2, 2)), false);
}

/* Returns from how many points there is no way. */
static int compare(plan *ground, const muster_outline *goal)
{
    muster_mesh mesh;
    muster_error error;
    assert_ok(muster_mesh_create(&ground->outline, 0.3f, &mesh, &error));
    muster_field field = muster_field_create(&mesh, goal);
    graph twin = graph_solve(&ground->outline, goal);

    int cut_off = 0;
    for (int probe = 0; probe < 150; probe++) {
        muster_vec2 from = plan_free_point(ground, 0.002);
        if (outline_holds(goal, widen(from)))
            continue;
        double expected = graph_distance(&twin, widen(from));
        muster_way way = muster_field_way(&field, muster_mesh_locate(&mesh, from));
        cut_off += !way.waypoint;
        ck_assert_msg(way.waypoint ? fabs(way.distance - expected) < 1e-4 + ground->rounding
                                   : isinf(expected),
                      "from (%.9g, %.9g) the way is %.6f long, not %.6f", from.x, from.y, expected,
                      way.distance);
    }
    free(twin.nodes.items);
    muster_field_release(&field);
    muster_mesh_release(&mesh);
    return cut_off;
}

START_TEST(fields_give_the_shortest_way)
{
    void (*const add_goal[])(plan *, muster_outline *) = {goal_in_the_open, goal_on_a_wall,
                                                          several_goals, goal_on_the_grid};
    plan ground = plan_create(_i);
    muster_outline goal = {0};
    add_goal[_i / PLAN_VARIETY % 4](&ground, &goal);
    compare(&ground, &goal);
    free(goal.items);
    free(ground.outline.items);
}
END_TEST

START_TEST(no_way_leads_between_rings_that_touch)
{
    plan ground = {.high = {9, 9}};
    muster_outline goal = {0};
    muster_outline_add_box(&ground.outline, ground.low, ground.high, false);
    const muster_vec2 boxes[] = {{1, 3}, {3, 1}, {5, 3}, {3, 5}};
    for (int i = 0; i < 4; i++)
        muster_outline_add_box(&ground.outline, boxes[i], muster_add(boxes[i], muster_vec(2, 2)),
                               true);
    muster_outline_add_box(&goal, muster_vec(3.5f, 3.5f), muster_vec(4.5f, 4.5f), false);
    ck_assert_int_gt(compare(&ground, &goal), 120);
    free(goal.items);
    free(ground.outline.items);
}
END_TEST

/* Far behind a pillar, many beams cross whose lengths differ by centimetres. */
START_TEST(a_hall_of_pillars_has_few_windows)
{
    plan ground = {.high = {64, 64}, .rounding = 1e-4f};
    muster_outline goal = {0};
    muster_outline_add_box(&ground.outline, ground.low, ground.high, false);
    for (uint32_t pillar = 0; pillar < 81; pillar++) {
        const uint32_t bits = muster_scramble(pillar + 1), column = pillar % 9, row = pillar / 9;
        const muster_vec2 low = {(float)(2 + 7 * column) + (float)(bits % 256) / 64,
                                 (float)(2 + 7 * row) + (float)(bits >> 24) / 64};
        muster_outline_add_box(&ground.outline, low, muster_add(low, muster_vec(0.5f, 0.5f)), true);
    }
    muster_outline_add_box(&goal, muster_vec(0.5f, 0.5f), muster_vec(1, 1), false);
    ck_assert_int_eq(compare(&ground, &goal), 0);

    muster_mesh mesh;
    muster_error error;
    assert_ok(muster_mesh_create(&ground.outline, 0.3f, &mesh, &error));
    muster_field field = muster_field_create(&mesh, &goal);
    ck_assert_uint_lt(field.window_count, 11 * (size_t)mesh.triangle_count);
    muster_field_release(&field);
    muster_mesh_release(&mesh);
    free(goal.items);
    free(ground.outline.items);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, fields_give_the_shortest_way, 0, 4 * PLAN_VARIETY);
    tcase_add_test(tests, no_way_leads_between_rings_that_touch);
    tcase_add_test(tests, a_hall_of_pillars_has_few_windows);
}
