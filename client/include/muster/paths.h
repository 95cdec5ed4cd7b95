/* Paths through a world's plan, round its closed doors. Points are in plan coordinates. */
#ifndef MUSTER_PATHS_H
#define MUSTER_PATHS_H

#include <muster/client.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    MUSTER_GRAPH_DEFAULT = 0, /* The grid for a Moving AI map, and otherwise the navmesh. */
    MUSTER_GRAPH_GRID = 1,
    MUSTER_GRAPH_QUADTREE = 2,
    MUSTER_GRAPH_NAVMESH = 3,
} muster_path_graph;

typedef enum {
    MUSTER_PLANNER_SHORTEST = 0, /* The optimum on the graph, by the fastest means. */
    MUSTER_PLANNER_ASTAR = 1,
    MUSTER_PLANNER_THETA = 2,
    MUSTER_PLANNER_PHI = 3, /* On the grid alone. */
    MUSTER_PLANNER_CONE = 4,
} muster_path_planner;

enum {
    MUSTER_SMOOTH = 1 << 0,       /* Corners become curves, and points come with speeds. */
    MUSTER_WANT_POINTS = 1 << 1,  /* For a batch. A single path always has them. */
    MUSTER_WANT_NEAREST = 1 << 2, /* The nearest that one gets to a goal that is out of reach. */
};

typedef struct {
    size_t size;
    muster_path_graph graph;
    muster_path_planner planner;
    double radius;    /* A path keeps this far from walls and closed doors. */
    double cell_size; /* Of a grid, or a quadtree's smallest; by default, the daemon picks one. */
    uint64_t budget;  /* How many nodes one search may visit; by default, the daemon's limit. */
    double top_speed, acceleration; /* For MUSTER_SMOOTH; by default, 1.34 m/s and 1 m/s². */
    uint64_t flags;
    const char *floor; /* Where paths start, or what is drawn. Needed if the world has several. */
    const char *to_floor; /* Where they end; by default, on the floor where they start. */
} muster_path_options;

/* This struct will never grow. */
typedef struct {
    muster_vector from, to;
} muster_path_ends;

typedef enum {
    MUSTER_PATH_FOUND = 0,
    MUSTER_PATH_UNREACHABLE = 1,
    MUSTER_PATH_BLOCKED = 2, /* An end lies in a wall, within the radius of one, or off the plan. */
    MUSTER_PATH_BUDGET = 3,
    MUSTER_PATH_INVALID = 4, /* A number is not finite. */
} muster_path_status;

/* "found", "unreachable", "blocked", "budget" or "invalid". */
MUSTER_API const char *muster_path_status_name(muster_path_status status);

typedef struct {
    muster_path_status status;
    bool too_coarse; /* It is unreachable only because the cells are too large for a passage. */
    double length;   /* NAN unless found. */
    size_t point_count;
    const muster_vector *points; /* Both ends, and the corners between. */
    const double *speeds;        /* With MUSTER_SMOOTH, one for each point. */
    muster_vector nearest; /* With MUSTER_WANT_NEAREST, for a goal out of reach; otherwise NAN. */
    uint64_t visited;      /* Nodes. */
    double cell_size;      /* As used; 0 on the navmesh. */
    /* The floor or stair of each point. Where a path enters or leaves a stair, it has a point on
     * either side. */
    const char *const *floors;
} muster_path_info;

/* MUSTER_OK means that the world answered. Whether there is a path is in the answer's status. */
MUSTER_API muster_status muster_find_path(muster_client *client, const char *world,
                                          muster_path_ends ends, const muster_path_options *options,
                                          const muster_path_info **answer, muster_error *error);

/* The same in columns: row i answers ends[i]. What was not wanted is NULL. */
typedef struct {
    size_t count;
    const uint8_t *statuses; /* Each is a muster_path_status. */
    const bool *too_coarse;
    const double *lengths;
    const size_t *first_point; /* Row i has the points from first_point[i] to first_point[i + 1]. */
    const muster_vector *points;
    const double *speeds;
    const muster_vector *nearest;
    uint64_t visited;
    double cell_size;
    const char *const *floors;
} muster_path_batch;

/* Takes any number of rows. A batch with over a million rows, or with points, may travel in parts,
 * and each part sees the doors as they then are. */
MUSTER_API muster_status muster_find_paths(muster_client *client, const char *world,
                                           const muster_path_ends *ends, size_t count,
                                           const muster_path_options *options,
                                           const muster_path_batch **answer, muster_error *error);

/* ---- Following a path ---- */

typedef struct muster_path_watch muster_path_watch;

/* The first news is the path as it is. More comes as doors close and open. */
MUSTER_API muster_status muster_path_watch_open(muster_client *client, const char *world,
                                                muster_path_ends ends,
                                                const muster_path_options *options,
                                                muster_path_watch **watch, muster_error *error);
/* Takes NULL too. */
MUSTER_API void muster_path_watch_close(muster_path_watch *watch);

/* The latest news; older news that was not taken is dropped. MUSTER_TIMEOUT if none came in
 * `patience_s` of wall time; MUSTER_NOT_FOUND once the world is gone. */
MUSTER_API muster_status muster_path_watch_next(muster_path_watch *watch, double patience_s,
                                                const muster_path_info **answer,
                                                muster_error *error);

/* ---- Pictures ---- */

/* `count` items of so many points each. This struct will never grow. */
typedef struct {
    size_t count;
    const muster_vector *points;
} muster_figures;

typedef struct {
    muster_path_graph graph; /* As used. */
    double cell_size;
    bool is_map;     /* The plan is a Moving AI map, whose y grows downwards. */
    bool incomplete; /* A list was left empty, since it would have over 500,000 items. */
    muster_figures walls,
        room; /* Edges, ring by ring: of the plan, and of where a centre can be. */
    muster_figures open_doors, closed_doors; /* Edges. */
    muster_figures boxes; /* Lowest and highest corner: a quadtree's cells, or a grid's cover. */
    muster_figures triangles; /* A navmesh's cells. */
} muster_graph_drawing;

/* What a search with these options runs on. */
MUSTER_API muster_status muster_draw_graph(muster_client *client, const char *world,
                                           const muster_path_options *options,
                                           const muster_graph_drawing **answer,
                                           muster_error *error);

#ifdef __cplusplus
}
#endif

#endif
