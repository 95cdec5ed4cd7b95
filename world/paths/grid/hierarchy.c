#include "world/paths/grid/hierarchy.h"

#include "base/heap.h"

enum {
    MOST_SUBGOALS = 1 << 20,
    MOST_ARCS = 1 << 23,
    /* A search for a way round that gives up only makes a shortcut that was not needed. */
    MOST_SETTLED = 60,
};

typedef struct {
    MUSTER_ARRAY(muster_arc) arcs;
    uint32_t level; /* One more than that of any neighbour that was taken out before it. */
} vertex;

/* What the search for ways round knows of a vertex. */
typedef struct {
    uint64_t cost;
    uint64_t to_match; /* If it is a target still: the cost through the vertex in question. */
} label;

typedef struct {
    uint32_t from;
    muster_arc arc;
} shortcut;

typedef struct {
    vertex *vertices;
    uint32_t count;
    uint64_t arc_count, effort_spent;
    label *labels;
    muster_subgoal_list labelled;
    muster_heap open;
    MUSTER_ARRAY(shortcut) shortcuts;
} builder;

static bool connect_subgoals(builder *self, const muster_subgoals *subgoals)
{
    muster_subgoal_list near = {0};
    for (uint32_t i = 0; i < self->count && self->arc_count <= MOST_ARCS; i++) {
        muster_subgoals_around(subgoals, subgoals->cells[i], &near);
        for (size_t k = 0; k < near.count; k++) {
            const uint32_t *to = &near.items[k];
            uint64_t cost = muster_octile_cost(subgoals->cells[i], subgoals->cells[*to]);
            MUSTER_PUSH(self->vertices[i].arcs, (muster_arc){cost, *to, MUSTER_NO_SUBGOAL});
        }
        self->arc_count += near.count;
    }
    free(near.items);
    return self->arc_count <= MOST_ARCS;
}

static void set_cost(builder *self, uint32_t at, uint64_t cost)
{
    if (self->labels[at].cost == UINT64_MAX)
        MUSTER_PUSH(self->labelled, at);
    self->labels[at].cost = cost;
}

/* Clears `to_match` of each target to which it finds a way as cheap, no dearer than `bound`. */
static void search_round(builder *self, uint32_t from, uint32_t avoided, size_t targets,
                         uint64_t bound)
{
    self->open.count = 0;
    set_cost(self, avoided, 0);
    set_cost(self, from, 0);
    muster_heap_push(&self->open, 0, from);
    for (int settled = 0; self->open.count > 0 && targets > 0 && settled < MOST_SETTLED;) {
        muster_heap_entry next = muster_heap_pop(&self->open);
        const uint64_t so_far = self->labels[next.value].cost;
        if (next.key > (double)so_far)
            continue;
        const vertex *at = &self->vertices[next.value];
        settled++;
        self->effort_spent += at->arcs.count;
        for (size_t k = 0; k < at->arcs.count; k++) {
            const muster_arc *arc = &at->arcs.items[k];
            label *reached = &self->labels[arc->to];
            uint64_t cost = so_far + arc->cost;
            if (cost > bound || cost >= reached->cost)
                continue;
            set_cost(self, arc->to, cost);
            muster_heap_push(&self->open, (double)cost, arc->to);
            if (cost <= reached->to_match) {
                reached->to_match = 0;
                targets--;
            }
        }
    }
    while (self->labelled.count > 0)
        self->labels[self->labelled.items[--self->labelled.count]].cost = UINT64_MAX;
}

/* Lists the shortcuts that taking the vertex out would need. */
static void find_shortcuts(builder *self, uint32_t via)
{
    const muster_arc *arcs = self->vertices[via].arcs.items;
    const size_t count = self->vertices[via].arcs.count;
    self->shortcuts.count = 0;
    self->effort_spent += count * count;
    for (size_t i = 0; i + 1 < count; i++) {
        uint64_t bound = 0;
        for (size_t j = i + 1; j < count; j++) {
            uint64_t through = self->labels[arcs[j].to].to_match = arcs[i].cost + arcs[j].cost;
            bound = through > bound ? through : bound;
        }
        search_round(self, arcs[i].to, via, count - i - 1, bound);
        for (size_t j = i + 1; j < count; j++) {
            label *target = &self->labels[arcs[j].to];
            if (target->to_match)
                MUSTER_PUSH(self->shortcuts,
                            (shortcut){arcs[i].to, {target->to_match, arcs[j].to, via}});
            target->to_match = 0;
        }
    }
}

/* Those go first that leave the graph sparse and the hierarchy shallow. */
static double priority_of(builder *self, uint32_t candidate)
{
    const vertex *at = &self->vertices[candidate];
    find_shortcuts(self, candidate);
    return at->level + 4.0 * (double)self->shortcuts.count / (double)(at->arcs.count + 1);
}

static muster_arc *arc_to(const vertex *from, uint32_t to)
{
    for (size_t i = 0; i < from->arcs.count; i++)
        if (from->arcs.items[i].to == to)
            return &from->arcs.items[i];
    return NULL;
}

/* A shortcut is cheaper than any arc between its ends, or that would have been a way round. */
static void add_arc(builder *self, uint32_t from, muster_arc arc)
{
    muster_arc *dearer = arc_to(&self->vertices[from], arc.to);
    if (dearer) {
        *dearer = arc;
    } else {
        MUSTER_PUSH(self->vertices[from].arcs, arc);
        self->arc_count++;
    }
}

/* The shortcuts that were found last are this vertex's. */
static void take_out(builder *self, uint32_t taken)
{
    const vertex *at = &self->vertices[taken];
    for (size_t i = 0; i < at->arcs.count; i++) {
        vertex *neighbour = &self->vertices[at->arcs.items[i].to];
        muster_arc *back = arc_to(neighbour, taken);
        *back = neighbour->arcs.items[--neighbour->arcs.count];
        if (neighbour->level <= at->level)
            neighbour->level = at->level + 1;
    }
    self->arc_count -= at->arcs.count;
    for (size_t i = 0; i < self->shortcuts.count; i++) {
        shortcut added = self->shortcuts.items[i];
        add_arc(self, added.from, added.arc);
        add_arc(self, added.arc.to, (muster_arc){added.arc.cost, added.from, taken});
    }
}

/* A priority is only brought up to date when its vertex comes first. The first is a guess, which
 * puts off the vertices that are dear to judge until they have fewer neighbours. */
static bool contract(builder *self, uint64_t effort)
{
    const double guess_per_arc = 0.25;
    muster_heap waiting = {0};
    for (uint32_t i = 0; i < self->count; i++)
        muster_heap_push(&waiting, guess_per_arc * (double)self->vertices[i].arcs.count, i);
    while (waiting.count > 0 && self->effort_spent < effort && self->arc_count <= MOST_ARCS) {
        muster_heap_entry first = muster_heap_pop(&waiting);
        double priority = priority_of(self, first.value);
        if (waiting.count > 0 && priority > waiting.items[0].key)
            muster_heap_push(&waiting, priority, first.value);
        else
            take_out(self, first.value);
    }
    free(waiting.items);
    return waiting.count == 0;
}

static muster_hierarchy pack(const builder *self)
{
    muster_hierarchy packed = {MUSTER_NEW(uint32_t, self->count + 1),
                               MUSTER_NEW(muster_arc, self->arc_count)};
    uint32_t end = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        for (size_t j = 0; j < self->vertices[i].arcs.count; j++)
            packed.arcs[end++] = self->vertices[i].arcs.items[j];
        packed.starts[i + 1] = end;
    }
    return packed;
}

muster_status muster_hierarchy_create(const muster_subgoals *subgoals, uint64_t effort,
                                      muster_hierarchy *hierarchy, muster_error *error)
{
    builder self = {.count = subgoals->corners.count};
    if (self.count > MOST_SUBGOALS)
        return muster_fail(error, MUSTER_REFUSED, "the grid has %u corners, and an index takes %d",
                           self.count, MOST_SUBGOALS);
    self.vertices = MUSTER_NEW(vertex, self.count);
    self.labels = MUSTER_NEW(label, self.count);
    for (uint32_t i = 0; i < self.count; i++)
        self.labels[i].cost = UINT64_MAX;

    bool is_whole = connect_subgoals(&self, subgoals) && contract(&self, effort);
    if (is_whole)
        *hierarchy = pack(&self);
    for (uint32_t i = 0; i < self.count; i++)
        free(self.vertices[i].arcs.items);
    free(self.vertices);
    free(self.labels);
    free(self.labelled.items);
    free(self.open.items);
    free(self.shortcuts.items);
    return is_whole ? MUSTER_OK
                    : muster_fail(error, MUSTER_REFUSED,
                                  "the grid's corners have too many links for an index");
}

void muster_hierarchy_release(muster_hierarchy *hierarchy)
{
    free(hierarchy->starts);
    free(hierarchy->arcs);
}
