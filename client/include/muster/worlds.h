/* Scenarios, and the worlds that are made of them. */
#ifndef MUSTER_WORLDS_H
#define MUSTER_WORLDS_H

#include <muster/client.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    MUSTER_RUN_STOPPED = 0, /* Paused, or at its time limit. */
    MUSTER_RUN_RUNNING = 1,
    MUSTER_RUN_COMPLETE = 2,
    MUSTER_RUN_STALLED = 3,
} muster_run_status;

/* "stopped", "running", "complete" or "stalled". */
MUSTER_API const char *muster_run_status_name(muster_run_status status);

typedef struct {
    const char *name;
    muster_run_status status;
    uint64_t steps;
    double time_s;
    uint32_t agents, arrived;
    uint32_t removed; /* Who had a goal, and left the world without having arrived. */
    uint32_t roaming; /* Whose kind has no goal, present or not. */
    uint32_t met;     /* Which condition ended the last run, counting from 1; or 0. */
    /* Usually "". Or that it is being restored, cannot be, or comes from another release. */
    const char *notice;
} muster_world_info;

typedef struct {
    const char *floor;
    const char *wkt;       /* The line on that floor. */
    const char *stair_wkt; /* The same line on the unrolled stair, point for point. */
} muster_stair_end_info;

typedef struct {
    const muster_stair_end_info *top, *bottom;
    double length_m; /* Along the slope. */
} muster_stair_info;

/* A floor or a stair. A stair is unrolled: a rectangle of its width by its length along the slope,
 * which starts at its top line. */
typedef struct {
    const char *name;
    const char *wkt; /* The walkable area. */
    double area_m2;
    double level_m;                 /* Of a stair, that of its top. */
    const muster_stair_info *stair; /* NULL for a floor. */
} muster_floor_info;

typedef enum {
    MUSTER_SITE_EXIT = 0,
    MUSTER_SITE_PLACE = 1,
    MUSTER_SITE_DOOR = 2,
    MUSTER_SITE_STAIR = 3, /* The line across its middle, on the stair itself. */
} muster_site_kind;

/* "exit", "place", "door" or "stair". */
MUSTER_API const char *muster_site_kind_name(muster_site_kind kind);

typedef struct {
    const char *name, *floor, *wkt;
    muster_site_kind kind;
    double max_flow; /* The cap in force, in persons a second; 0 for none. */
    double width_m;  /* The clear width by which `profile: code` caps it; or 0. */
} muster_site_info;

typedef struct {
    const char *name, *floor, *wkt;
    double speed_factor; /* 1 if it slows nobody. */
    bool hazard;
    bool active; /* When the world was described. */
} muster_zone_info;

/* A number that differs from person to person. */
typedef struct {
    const char *stated;       /* For people: its distribution, with defaults filled in. */
    double least, mean, most; /* Of the values drawn; NAN for an empty group. */
} muster_trait_info;

typedef struct {
    const char *name, *kind;
    uint32_t first_id, count;                              /* Its agents have consecutive ids. */
    const muster_trait_info *speed, *radius, *premovement; /* NULL for a body. */
    const muster_trait_info *stair_down, *stair_up;        /* NULL without stairs, too. */
    uint64_t tick; /* Its people come in from when the world has taken this many steps. */
    double time_s;
} muster_group_info;

typedef enum {
    MUSTER_INPUT_SCENARIO = 0,
    MUSTER_INPUT_EVENT = 1,
    MUSTER_INPUT_GROUP = 2,
    MUSTER_INPUT_CHANGE = 3, /* Of agents' states. It has only a time and a text. */
} muster_input_kind;

typedef struct {
    const char *name, *sha256; /* The checksum is in hexadecimal. */
    uint64_t size;
} muster_input_file;

/* Something that a world was told, and accepted. */
typedef struct {
    muster_input_kind kind;
    double time_s; /* When it came, which need not be when it took effect. */
    const char *name, *sha256;
    const char *text; /* Empty if it was too long to keep. */
    uint64_t size;
    size_t file_count;
    const muster_input_file *const *files;
} muster_input_info;

typedef struct {
    uint64_t seed;
    double dt_s;
    double fps; /* Of the recording: frame n shows time n / fps. */
    size_t floor_count, site_count, group_count;
    const muster_floor_info *const *floors; /* The floors, and then the stairs. */
    const muster_site_info *const *sites;
    const muster_group_info *const *groups;
    size_t caution_count;
    const char *const *cautions; /* For people: what may not be what was meant. */
    const char *release;         /* Of the daemon. */
    size_t input_count, inputs_left_out;
    const muster_input_info *const *inputs; /* The scenario, and then what was sent, in order. */
    const char *profile;                    /* "measured" or "code". */
    size_t zone_count;
    const muster_zone_info *const *zones;
} muster_description;

/* Sends the scenario file, and then the files that the daemon asks for, provided that the
 * scenario names them. The daemon sets a world up, describes it and discards it.
 * MUSTER_INVALID tells what is wrong with the scenario. */
MUSTER_API muster_status muster_check_scenario(muster_client *client, const char *scenario_path,
                                               const muster_description **answer,
                                               muster_error *error);

enum {
    MUSTER_NO_RECORD = 1 << 0,
    MUSTER_TRANSIENT = 1 << 1, /* Destroy the world when this connection ends, however it does. */
    MUSTER_BARE_PLAN = 1 << 2, /* The file is not a scenario, but WKT, GeoJSON or a .map. */
};

typedef struct {
    size_t size;
    const char *name;     /* By default, the daemon picks one. */
    const uint64_t *seed; /* By default, the scenario's. */
    uint64_t flags;
    /* A scenario to send in place of the file's content. The path still names it in messages, and
     * says where its files are. */
    const char *text;
} muster_world_options;

/* The world starts paused, at time 0. */
MUSTER_API muster_status muster_create_world(muster_client *client, const char *scenario_path,
                                             const muster_world_options *options,
                                             const muster_world_info **answer, muster_error *error);
/* Costs the world nothing, whatever its size. */
MUSTER_API muster_status muster_get_world(muster_client *client, const char *world,
                                          const muster_world_info **answer, muster_error *error);
MUSTER_API muster_status muster_destroy_world(muster_client *client, const char *world,
                                              muster_error *error);

/* ---- Commanding a world ---- */

typedef struct {
    size_t size;
    const double *until_s; /* Stop when the world's clock reads this. */
    double speed;          /* Simulated seconds per wall second; by default, as fast as it can. */
    /* Stop at the first tick at which this holds, such as "{queue: north, at_least: 30}", or any
     * of a list of them. */
    const char *when;
} muster_run_options;

/* Returns once the run has begun. For a running world, it replaces that run's options. */
MUSTER_API muster_status muster_run_world(muster_client *client, const char *world,
                                          const muster_run_options *options, muster_error *error);

/* Waits until the world is not running, or for `patience_s` of wall time; the answer's status
 * tells which. MUSTER_FAILED if the daemon's disk or back end ended its last run. */
MUSTER_API muster_status muster_wait_for_world(muster_client *client, const char *world,
                                               double patience_s, const muster_world_info **answer,
                                               muster_error *error);

MUSTER_API muster_status muster_pause_world(muster_client *client, const char *world,
                                            muster_error *error);

/* Takes `count` steps of a world that is not running, and returns once they are taken. */
MUSTER_API muster_status muster_step_world(muster_client *client, const char *world, uint32_t count,
                                           muster_error *error);

typedef struct {
    uint64_t tick; /* The event applies when the world has taken this many steps. */
    double time_s;
} muster_event_info;

/* `event` is a scenario's event, such as "{close: north}". */
MUSTER_API muster_status muster_send_event(muster_client *client, const char *world,
                                           const char *event, const muster_event_info **answer,
                                           muster_error *error);

/* `group` is a scenario's group, such as "{name: late, count: 20}"; the files that it names are
 * relative to the current folder. */
MUSTER_API muster_status muster_spawn_group(muster_client *client, const char *world,
                                            const char *group, const muster_group_info **answer,
                                            muster_error *error);

/* The same, but its agents stand until they are invoked. */
MUSTER_API muster_status muster_spawn_initiated(muster_client *client, const char *world,
                                                const char *group, const muster_group_info **answer,
                                                muster_error *error);

#ifdef __cplusplus
}
#endif

#endif
