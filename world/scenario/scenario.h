/* A scenario as its author wrote it: read, checked for form, and with defaults filled in.
 * Whether it can be simulated (kinds, room, reach) is for the world to say.
 * Lengths are in metres and times in seconds. Shapes are valid, finite, two-dimensional, not
 * empty, and in the plan's own coordinates. */
#ifndef MUSTER_WORLD_SCENARIO_H
#define MUSTER_WORLD_SCENARIO_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text/text.h"
#include "world/geometry/geos.h"
#include "world/geometry/point.h"
#include "world/paths/method.h"

#define MUSTER_MIN_DT_S 0.001
#define MUSTER_MAX_DT_S 0.25
#define MUSTER_MAX_TIME_S 1e6
#define MUSTER_MIN_RADIUS_M 0.05
#define MUSTER_MAX_RADIUS_M 1.0
#define MUSTER_MIN_SPEED_M_S 0.05
#define MUSTER_MAX_SPEED_M_S 10.0
#define MUSTER_USUAL_RADIUS_M 0.15
#define MUSTER_USUAL_SPEED_M_S 1.34
#define MUSTER_MAX_EXTENT_M 16000.0 /* Of a plan: beyond it a float steps by a millimetre. */
#define MUSTER_MAX_AGENTS 20000000u
#define MUSTER_LARGEST_PARTY 30u

typedef enum {
    MUSTER_CONSTANT,
    MUSTER_NORMAL,
    MUSTER_LOGNORMAL,
    MUSTER_UNIFORM,
    MUSTER_GAMMA,
    MUSTER_WEIBULL,
} muster_law;

/* A per-person number. `min` and `max` are finite, and within the limits of the quantity. */
typedef struct {
    muster_law law;
    double a, b; /* In the order written; a constant has only `a`. */
    double min, max;
    double shift; /* Added to each draw, before it is cut. */
} muster_distribution;

/* Draws from the distribution, cut to its bounds. `uniform` yields numbers in (0, 1). */
double muster_distribution_draw(const muster_distribution *distribution,
                                double (*uniform)(void *state), void *state);

/* People of one age, sex and mobility. Speeds are from lowest to highest. */
typedef struct {
    const char *name;
    double share;
    double level[2], down[2], up[2];
} muster_class;

/* Zeroed for none. The classes are static. */
typedef struct {
    const char *name;
    const muster_class *classes;
    size_t class_count;
} muster_population;

/* A floor, or a stair unrolled. No two share a name. */
typedef struct {
    muster_source source;
    char *name;
    GEOSGeometry *plan; /* The walkable area: a polygon or a multipolygon. */
    double level;       /* Of a stair, that of its top. */
} muster_surface;

/* As wide as the stair. The floor lies on the left from `a` to `b`, and the stair on the right. */
typedef struct {
    uint32_t floor;
    muster_point a, b;
} muster_stair_end;

/* Unrolled, it is a rectangle with one edge on `top`. */
typedef struct {
    muster_stair_end top, bottom;
    muster_point foot[2]; /* Where the bottom's `a` and `b` lie on that rectangle. */
    double width, length;
    int site;
} muster_stair;

typedef enum { MUSTER_EXIT, MUSTER_PLACE, MUSTER_DOOR, MUSTER_STAIR } muster_site_type;

/* An exit (polygons or lines), a place (polygons), a door (lines), or a stair: the line across its
 * middle, where passages are counted. No two share a name. */
typedef struct {
    muster_source source;
    muster_site_type type;
    char *name;
    GEOSGeometry *shape;
    uint32_t surface;
    double max_flow;   /* Persons a second; 0 for no cap. */
    uint32_t capacity; /* Of a place; 0 for no limit. */
} muster_site;

typedef struct {
    muster_source source;
    char *name;
    GEOSGeometry *shape; /* Polygons. */
    uint32_t surface;
    double speed_factor; /* 1 if it slows nobody. */
    bool hazard;
    bool active; /* At time 0. */
} muster_zone;

/* Stands for "the quickest open exit" where a site's index is expected. */
enum { MUSTER_ANY_EXIT = -1 };

/* A row of a `positions` file. */
typedef struct {
    int line;
    double x, y;
    double start, speed;   /* Pre-movement time and free speed; NAN for the group's. */
    int goal;              /* The group's, unless the row names one. */
    double goal_x, goal_y; /* Likewise; NAN for no point. */
} muster_person;

typedef struct {
    muster_source source;
    char *name;
    double value;
} muster_setting;

/* On the way to a group's goal. */
typedef struct {
    muster_source source;
    int place;     /* An index in `sites`, or -1 for the point. */
    bool together; /* Nobody goes on until all have come. */
    double x, y;
    muster_distribution wait;
} muster_stop;

/* When the people of a source come in. */
typedef struct {
    double from; /* NAN for now. */
    double rate; /* Persons a second; infinite for all at once. */
} muster_entry;

/* How the path service answers a group's route requests. */
typedef struct {
    muster_graph_type graph;
    muster_planner_type planner;
    bool smooth;
    double clearance; /* Beyond the radius, where the plan has room for it. */
} muster_routing;

typedef struct {
    muster_source source;
    char *name, *kind;
    uint32_t count;
    uint32_t surface;      /* The floor on which it starts. */
    GEOSGeometry *area;    /* NULL for anywhere walkable. */
    muster_person *people; /* `count` rows from `people_file`, or NULL to scatter over `area`. */
    char *people_file;
    muster_distribution speed, radius, premovement;
    muster_distribution stair_down, stair_up; /* Along the slope, if `has_stair_speed`. */
    bool has_stair_speed;
    MUSTER_ARRAY(muster_setting) params;
    int goal;                /* An exit's or a place's index in `sites`, or MUSTER_ANY_EXIT. */
    double goal_x, goal_y;   /* For a kind that seeks; NAN for no point. */
    GEOSGeometry *goal_area; /* Where those with no point draw one; NULL for anywhere. */
    MUSTER_ARRAY(muster_stop) via;
    muster_routing routing;
    bool takes_nearest;           /* Of the exits, whatever its queue. */
    muster_population population; /* Stands in for the speeds. */
    uint32_t party;               /* So many in a row keep together; 0 for none. */
    bool is_source;
    muster_entry entry;
    bool initiated; /* Not from a scenario: its agents stand until they are invoked. */
    bool is_body;   /* Nor is this: see world/bodies.h. */
} muster_group;

typedef enum {
    MUSTER_ALARM,
    MUSTER_CLOSE,
    MUSTER_OPEN,
    MUSTER_SEND,
    MUSTER_ACTIVATE,
    MUSTER_DEACTIVATE,
    MUSTER_CAP
} muster_event_type;

/* Then the event's `site` is an index in `zones`. */
static inline bool muster_switches_zone(muster_event_type type)
{
    return type == MUSTER_ACTIVATE || type == MUSTER_DEACTIVATE;
}

typedef struct {
    muster_source source;
    muster_event_type type;
    double at;       /* NAN for the next tick. */
    int site;        /* The exit or door to close or open; the exit or place to send to; or -1. */
    double x, y;     /* The point to send to. */
    char group[129]; /* Who is sent: any name fits. */
    double max_flow; /* The new cap; 0 for none. */
} muster_event;

typedef struct {
    muster_source source;
    char *name;
    double low, high;
} muster_bounds;

/* As much of the `tune` key as a world must check. */
typedef struct {
    const char *kind; /* A group's; NULL without the key. */
    MUSTER_ARRAY(muster_bounds) params;
} muster_tuning;

typedef struct {
    char *file; /* What the sources point at. */
    uint64_t seed;
    double dt, record_fps;
    bool await_alarm;
    bool by_code;                          /* `profile: code`. */
    MUSTER_ARRAY(muster_surface) surfaces; /* The floors as written, and then the stairs. */
    uint32_t floor_count;
    MUSTER_ARRAY(muster_stair) stairs;
    bool plan_is_map; /* It came from a Moving AI map. */
    muster_source plan_source;
    muster_error plan_caution; /* Empty unless the plan may not be what was meant. */
    MUSTER_ARRAY(muster_site) sites;
    MUSTER_ARRAY(muster_zone) zones;
    MUSTER_ARRAY(muster_group) groups;
    MUSTER_ARRAY(muster_event) events; /* In the order written. */
    muster_tuning tuning;
} muster_scenario;

/* Supplies the files that a scenario names; the readers open none themselves. `find` gets the
 * name as written, and on success sets `file`, which must outlast the read. Its `name` is the one
 * that messages show. On failure it says why ("No such file or directory"), and the reader
 * returns MUSTER_INVALID with the place that named the file. */
typedef struct {
    muster_status (*find)(void *context, const char *name, muster_file *file, muster_error *error);
    void *context;
} muster_files;

muster_status muster_scenario_read(muster_file text, muster_files files, muster_scenario **scenario,
                                   muster_error *error);
void muster_scenario_destroy(muster_scenario *scenario);

/* Read one group or event for a world that exists. Their sources point at `text.name`. */
muster_status muster_group_read(const muster_scenario *scenario, muster_file text,
                                muster_files files, muster_group *group, muster_error *error);
void muster_group_release(muster_group *group);
muster_status muster_event_read(const muster_scenario *scenario, muster_file text,
                                muster_event *event, muster_error *error);

#endif
