/* A* over the bends of a navmesh. A shortest path is taut, so from each bend it tries only those in
 * sight that it could wrap round to. Without a goal it is Dijkstra's search, and reaches them all.
 */
#ifndef MUSTER_WORLD_NAVMESH_SEARCH_H
#define MUSTER_WORLD_NAVMESH_SEARCH_H

#include "base/heap.h"
#include "world/paths/navmesh/sightlines.h"

typedef struct {
    double cost;
    double key;      /* Of its entry in the heap that counts, or negative if none does. */
    uint32_t parent; /* NONE for the start. */
    uint32_t generation;
    uint32_t onward; /* That of the sightline it was reached by, if any. */
    bool is_hidden;  /* From the goal, as the landmarks tell. */
    uint8_t hand;    /* Which way it turns. */
    uint8_t looks;   /* How often its view has been cut short. */
} muster_bend_node;

struct muster_navmesh_searcher {
    muster_bend_node *nodes; /* By corner, and one more for the start. */
    size_t capacity;
    uint32_t generation; /* Nodes of another have not been reached. */
    muster_heap open;
    muster_view view;
};

typedef struct {
    const muster_navmesh *navmesh;
    const muster_sightlines *sightlines; /* May be NULL. */
    muster_navmesh_searcher *searcher;
    muster_eye start;
    uint64_t allowance; /* How many more visits it may make. */
} muster_bend_search;

/* For a goal in the start's region. Sets the last bend of the path, or NONE if it has none. Both
 * return false if the allowance runs out. */
bool muster_bend_search_to(muster_bend_search *search, muster_eye goal, uint32_t *last);
bool muster_bend_search_all(muster_bend_search *search);

#endif
