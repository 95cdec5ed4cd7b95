/* A world's figures and its recording. */
#ifndef MUSTER_RESULTS_H
#define MUSTER_RESULTS_H

#include <muster/worlds.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const char *name;
    muster_site_kind kind;
    uint32_t count; /* Who left by the exit, stays in the place, or passed the door. */
    double flow;    /* Persons a second, from the first to the last; NAN if under ten. */
    uint32_t queue; /* Who is held up before it now. */
} muster_site_use;

typedef struct {
    uint32_t id;
    double x, y;
    const char *reason;
    const char *floor; /* Or the stair. */
} muster_stuck_agent;

typedef struct {
    const muster_world_info *world;
    double egress_time_s; /* NAN unless complete. */
    double alarm_s;       /* NAN until it has sounded. */
    uint64_t collisions, state_hash;
    uint32_t routed; /* Who has asked the path service for a route. */
    const char *backend;
    double setup_wall_s, step_wall_s;
    size_t site_count, stuck_count;
    const muster_site_use *const *sites;    /* In the order of the description's. */
    const muster_stuck_agent *const *stuck; /* By rising id; nobody unless stalled. */
} muster_summary;

MUSTER_API muster_status muster_get_summary(muster_client *client, const char *world,
                                            const muster_summary **answer, muster_error *error);

/* The counts at one time. Roaming agents are in none but the sites'. */
typedef struct {
    double time_s;
    uint32_t left; /* Who is in the world, and has yet to arrive. */
    uint32_t arrived, removed;
    uint32_t to_come;            /* Whom a source has yet to let in. */
    const uint32_t *site_counts; /* As in muster_site_use. */
} muster_moment;

/* A site has closed or opened, or a zone has become active or inactive. */
typedef struct {
    double time_s;
    bool of_zone;
    uint32_t index; /* Into the description's sites or zones. */
    bool on;        /* Closed, or active. */
} muster_switch;

typedef struct {
    double interval_s;                    /* About a second, but more in a long run. */
    size_t moment_count;                  /* At least 1. */
    const muster_moment *const *moments;  /* One an interval from time 0, and then the present. */
    const double *first_s, *last_s;       /* By site: when its count first and last rose, or NAN. */
    size_t switch_count;                  /* At most 65,536. */
    const muster_switch *const *switches; /* By time. Before them, all is open and inactive. */
} muster_timeline;

/* A world at one tick. The arrays are by id, with an entry for each of its agents. */
typedef struct {
    const muster_description *description;
    const muster_summary *summary;
    const double *arrival_s;     /* NAN for someone who has not arrived. */
    const int32_t *arrival_site; /* An index into the sites; -1 with NAN, or at a point. */
    bool recorded;
    const muster_timeline *timeline;
} muster_results;

/* MUSTER_REFUSED for a running world with too many agents for one message: pause it first. */
MUSTER_API muster_status muster_get_results(muster_client *client, const char *world,
                                            const muster_results **answer, muster_error *error);

/* A callback that does not return MUSTER_OK ends the call that it serves, with that status.
 * What it is handed lasts until it returns. */
typedef muster_status muster_chunk_fn(void *context, const char *floor, const void *bytes,
                                      size_t size, muster_error *error);

/* Hands over the recording up to the tick of `results`, in order of time, as chunks: runs of
 * compressed frames that are fit to store, and that every later release can decode. Each floor
 * and stair has chunks of its own, which hold every frame, however empty. */
MUSTER_API muster_status muster_get_recording(muster_client *client, const muster_results *results,
                                              muster_chunk_fn *take, void *context,
                                              muster_error *error);

/* Everyone present, by rising id, in the plan's coordinates. */
typedef struct {
    uint32_t count;
    const uint32_t *id;
    const double *x, *y;
} muster_crowd;

typedef muster_status muster_crowd_fn(void *context, uint64_t frame, const muster_crowd *crowd,
                                      muster_error *error);

/* Hands over each frame of a chunk. MUSTER_INVALID if it is damaged, or of a newer format. */
MUSTER_API muster_status muster_decode_chunk(const void *bytes, size_t size, muster_crowd_fn *take,
                                             void *context, muster_error *error);

#ifdef __cplusplus
}
#endif

#endif
