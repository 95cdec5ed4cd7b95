#include "world/paths/navmesh/search.h"

/* A view can take in most of a huge hall. So it is cut short after this many triangles, and looked
 * at again, four times as far, only when nothing nearer holds more promise. */
enum { FIRST_LOOK = 512 };

/* Ways of one length differ by rounding, which must not reopen a bend. */
static const double LEAST_GAIN_M = 1e-10;

typedef struct {
    muster_bend_search *search;
    const muster_navmesh *navmesh;
    muster_navmesh_searcher *searcher;
    uint32_t start;                  /* Its node. */
    const muster_eye *goal;          /* NULL to reach every bend. */
    const muster_bearings *bearings; /* NULL without landmarks. */
} run;

muster_navmesh_searcher *muster_navmesh_searcher_create(void)
{
    return MUSTER_NEW(muster_navmesh_searcher, 1);
}

void muster_navmesh_searcher_destroy(muster_navmesh_searcher *searcher)
{
    if (!searcher)
        return;
    free(searcher->nodes);
    free(searcher->open.items);
    muster_view_release(&searcher->view);
    free(searcher);
}

static void enqueue(muster_navmesh_searcher *searcher, uint32_t node, double key)
{
    searcher->nodes[node].key = key;
    muster_heap_push(&searcher->open, key, node);
}

/* NONE when there are no more. */
static uint32_t dequeue(muster_navmesh_searcher *searcher)
{
    while (searcher->open.count > 0) {
        muster_heap_entry entry = muster_heap_pop(&searcher->open);
        if (searcher->nodes[entry.value].key == entry.key) {
            searcher->nodes[entry.value].key = -1.0;
            return entry.value;
        }
    }
    return NONE;
}

static run begin(muster_bend_search *search)
{
    muster_navmesh_searcher *searcher = search->searcher;
    uint32_t start = search->navmesh->mesh->point_count;
    if (searcher->capacity <= start || searcher->generation == UINT32_MAX) {
        free(searcher->nodes);
        searcher->capacity = (size_t)start + 1;
        searcher->nodes = MUSTER_NEW(muster_bend_node, searcher->capacity);
        searcher->generation = 0;
    }
    searcher->open.count = 0;
    muster_bend_node origin = {.key = -1.0, .parent = NONE, .generation = ++searcher->generation};
    searcher->nodes[start] = origin;
    if (search->start.corner != NONE)
        searcher->nodes[search->start.corner] = origin;
    return (run){
        .search = search, .navmesh = search->navmesh, .searcher = searcher, .start = start};
}

/* Of the whole way through a bend that has just been reached. */
static inline double estimate(const run *self, uint32_t bend)
{
    muster_bend_node *node = &self->searcher->nodes[bend];
    if (!self->goal)
        return node->cost;
    double straight = distance(self->navmesh->corners[bend], self->goal->at);
    if (!self->bearings)
        return node->cost + straight;
    double bound = muster_landmarks_bound(self->search->sightlines, self->bearings, bend);
    node->is_hidden = bound > straight;
    return node->cost + (bound > straight ? bound : straight);
}

/* Returns the bend's node, if this way to it is the shortest so far. */
static inline muster_bend_node *improve(const run *self, uint32_t parent, muster_point from,
                                        uint32_t bend)
{
    muster_navmesh_searcher *searcher = self->searcher;
    muster_bend_node *node = &searcher->nodes[bend];
    double cost = searcher->nodes[parent].cost + distance(from, self->navmesh->corners[bend]);
    if (node->generation == searcher->generation && cost > node->cost - LEAST_GAIN_M)
        return NULL;
    *node = (muster_bend_node){.cost = cost,
                               .key = -1.0,
                               .parent = parent == self->start ? NONE : parent,
                               .generation = searcher->generation};
    return node;
}

static inline void relax(const run *self, uint32_t parent, muster_point from, uint32_t bend)
{
    muster_bend_node *node = improve(self, parent, from, bend);
    if (!node)
        return;
    node->hand = (uint8_t)hand_past(self->navmesh, bend, from);
    if (node->hand != NEITHER)
        enqueue(self->searcher, bend, estimate(self, bend));
}

/* The shortest way from a point to the goal that touches a side, if there were no walls. */
static double detour(const run *self, muster_point from, uint32_t side)
{
    muster_point right = side_end(self->navmesh, side, RIGHT),
                 left = side_end(self->navmesh, side, LEFT);
    muster_point goal = self->goal->at, along = towards(right, left);
    double depth = turn(right, left, goal) / dot(along, along);
    if (depth > 0.0) /* On the near side, so mirror it. */
        goal = (muster_point){goal.x + 2 * depth * along.y, goal.y - 2 * depth * along.x};
    if (turn(from, right, goal) >= 0.0 && turn(from, left, goal) <= 0.0)
        return distance(from, goal);
    return fmin(distance(from, right) + distance(right, goal),
                distance(from, left) + distance(left, goal));
}

/* Goes on from a node to the bends in a view that has just been begun. */
static void explore(const run *self, uint32_t index)
{
    muster_view *view = &self->searcher->view;
    muster_bend_node *node = &self->searcher->nodes[index];
    uint64_t most = self->goal ? (uint64_t)FIRST_LOOK << 2 * node->looks : UINT64_MAX;
    bool is_complete = muster_view_spread(view, self->navmesh, most, &self->search->allowance);
    for (size_t i = 0; i < view->bends.count; i++)
        relax(self, index, view->from, view->bends.items[i]);
    if (is_complete || !self->goal)
        return;

    double least = INFINITY;
    for (size_t i = view->passed; i < view->windows.count; i++)
        if (!side_is_wall(self->navmesh, view->windows.items[i].side))
            least = fmin(least, detour(self, view->from, view->windows.items[i].side));
    node->looks++;
    enqueue(self->searcher, index, node->cost + least);
}

/* From where the search came to a bend. */
static muster_point origin_of(const run *self, uint32_t bend)
{
    const uint32_t parent = self->searcher->nodes[bend].parent;
    return parent == NONE ? self->search->start.at : self->navmesh->corners[parent];
}

static void recall_dead_ends(const run *self, uint32_t bend, muster_hand hand)
{
    const muster_sightlines *sightlines = self->search->sightlines;
    const muster_point *corners = self->navmesh->corners, at = corners[bend];
    const muster_point ahead = towards(origin_of(self, bend), at);
    const muster_outlook outlook = sightlines->outlooks[bend][hand];
    for (uint32_t i = outlook.dead_ends; i < outlook.end; i++) {
        uint32_t next = sightlines->lines.items[i].bend;
        if (opening(hand, towards(at, corners[next]), ahead) >= 0.0)
            improve(self, bend, at, next);
    }
}

/* Goes on from a bend along its sightlines, and returns the node to visit next. That is mostly one
 * of these, which then need not pass through the heap. */
static uint32_t recall(const run *self, uint32_t bend)
{
    const muster_sightlines *sightlines = self->search->sightlines;
    muster_navmesh_searcher *searcher = self->searcher;
    const muster_bend_node *own = &searcher->nodes[bend];
    const muster_point at = self->navmesh->corners[bend];
    const uint32_t first = sightlines->outlooks[bend][own->hand].first;
    const uint32_t count = own->parent != NONE
                               ? own->onward
                               : muster_sightlines_onward(sightlines, self->navmesh,
                                                          self->search->start.at, bend, own->hand);
    if (!self->goal)
        recall_dead_ends(self, bend, own->hand);

    muster_heap_entry best = {INFINITY, NONE};
    for (uint32_t i = first; i < first + count; i++) {
        const muster_sightline line = sightlines->lines.items[i];
        muster_bend_node *node = improve(self, bend, at, line.bend);
        if (!node)
            continue;
        node->hand = line.hand;
        node->onward = line.onward;
        muster_heap_entry entry = {estimate(self, line.bend), line.bend};
        if (line.onward == 0 && node->is_hidden)
            continue;
        if (entry.key < best.key) {
            const muster_heap_entry beaten = best;
            best = entry;
            entry = beaten;
        }
        if (entry.value != NONE)
            enqueue(searcher, entry.value, entry.key);
    }
    if (best.value == NONE)
        return dequeue(searcher);
    if (searcher->open.count == 0 || best.key < searcher->open.items[0].key)
        return best.value;
    enqueue(searcher, best.value, best.key);
    return dequeue(searcher);
}

static bool wraps_to_goal(const run *self, uint32_t bend, muster_hand hand)
{
    const muster_navmesh *navmesh = self->navmesh;
    muster_point at = navmesh->corners[bend], way = towards(at, self->goal->at);
    muster_point wall = towards(at, navmesh->corners[navmesh->fans[bend].wall_ends[hand]]);
    return opening(hand, wall, way) >= 0.0 &&
           opening(hand, way, towards(origin_of(self, bend), at)) >= 0.0 &&
           muster_eye_sees(navmesh, muster_eye_on(navmesh, bend), *self->goal,
                           &self->search->allowance);
}

/* Returns the first bend that sees the goal. Its estimate was exact, so no other can do better. */
static uint32_t advance(const run *self)
{
    muster_bend_search *search = self->search;
    muster_view *view = &self->searcher->view;
    for (uint32_t index = self->start; search->allowance > 0 && index != NONE;) {
        search->allowance--;
        const muster_bend_node *node = &self->searcher->nodes[index];
        if (index == self->start) {
            muster_view_around(view, self->navmesh, search->start);
        } else if (self->goal && node->looks == 0 && !node->is_hidden &&
                   wraps_to_goal(self, index, node->hand)) {
            return index;
        } else if (search->sightlines) {
            index = recall(self, index);
            continue;
        } else {
            muster_view_past(view, self->navmesh, index, origin_of(self, index), node->hand);
        }
        explore(self, index);
        index = dequeue(self->searcher);
    }
    return NONE;
}

bool muster_bend_search_to(muster_bend_search *search, muster_eye goal, uint32_t *last)
{
    *last = NONE;
    if (muster_eye_sees(search->navmesh, search->start, goal, &search->allowance))
        return true;

    run self = begin(search);
    self.goal = &goal;
    muster_bearings bearings;
    if (search->sightlines) {
        muster_view *view = &search->searcher->view;
        muster_view_around(view, search->navmesh, goal);
        muster_view_spread(view, search->navmesh, (uint64_t)2 * FIRST_LOOK, &search->allowance);
        bearings = muster_landmarks_bearings(search->sightlines, search->navmesh, goal, view);
        self.bearings = &bearings;
    }
    *last = advance(&self);
    return *last != NONE;
}

bool muster_bend_search_all(muster_bend_search *search)
{
    run self = begin(search);
    advance(&self);
    return search->allowance > 0;
}
