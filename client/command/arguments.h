/* The command line: which commands and options there are, and what the user chose. */
#ifndef MUSTER_COMMAND_ARGUMENTS_H
#define MUSTER_COMMAND_ARGUMENTS_H

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/memory.h"

/* In the order that help lists them. Every command takes those from OPTION_JSON on. */
typedef enum {
    OPTION_FORMAT,
    OPTION_OUTPUT,
    OPTION_KIND_NAMES,
    OPTION_OUT,
    OPTION_UNIT,
    OPTION_LAYER,
    OPTION_OUTLINE,
    OPTION_THICKNESS,
    OPTION_RUNS,
    OPTION_TRIALS,
    OPTION_VARY,
    OPTION_SEED,
    OPTION_UNTIL,
    OPTION_WHEN,
    OPTION_NO_RECORD,
    OPTION_VIEW,
    OPTION_START,
    OPTION_GOAL,
    OPTION_START_FLOOR,
    OPTION_GOAL_FLOOR,
    OPTION_QUERIES,
    OPTION_GRAPH,
    OPTION_PLANNER,
    OPTION_RADIUS,
    OPTION_SMOOTH,
    OPTION_CELL_SIZE,
    OPTION_BUDGET,
    OPTION_PICTURE,
    OPTION_BACKEND,
    OPTION_THREADS,
    OPTION_KINDS,
    OPTION_KINDS_DIR,
    OPTION_SPEED,
    OPTION_DETACH,
    OPTION_FRAMES,
    OPTION_FLOOR,
    OPTION_REGION,
    OPTION_FPS,
    OPTION_INITIATED,
    OPTION_FROM,
    OPTION_TO,
    OPTION_PERFORMATIVE,
    OPTION_CONTENT,
    OPTION_WAIT,
    OPTION_ADDRESS,
    OPTION_TYPE,
    OPTION_SERVICE,
    OPTION_PROPERTY,
    OPTION_LEASE,
    OPTION_PROTOCOL,
    OPTION_ONTOLOGY,
    OPTION_LANGUAGE,
    OPTION_ENCODING,
    OPTION_CONVERSATION_ID,
    OPTION_REPLY_WITH,
    OPTION_IN_REPLY_TO,
    OPTION_REPLY_TO,
    OPTION_REPLY_BY,
    OPTION_EXTENSION,
    OPTION_GROUP,
    OPTION_STATE,
    OPTION_KIND,
    OPTION_CONTAINER,
    OPTION_OWNERSHIP,
    OPTION_LIMIT,
    OPTION_MESSAGES,
    OPTION_JSON,
    OPTION_CONNECT,
    OPTION_KEY,
    OPTION_SERVER_KEY,
    OPTION_RECONNECT,
    OPTION_HELP,
    OPTION_COUNT,

    /* These are passed on to a private daemon. */
    FIRST_DAEMON_OPTION = OPTION_BACKEND,
    LAST_DAEMON_OPTION = OPTION_KINDS_DIR,
} option_id;

__extension__ typedef unsigned __int128 option_set;
static_assert(OPTION_COUNT < 128, "each option needs a bit");

#define OPTION_BIT(id) ((option_set)1 << (id))
#define OPTION(name) OPTION_BIT(OPTION_##name)
#define COMMON_OPTIONS (OPTION_BIT(OPTION_COUNT) - OPTION(JSON))

typedef struct {
    const char *name;
    const char *value; /* What help calls the value; NULL for a switch. */
    const char *help;
    const char *variable; /* Stands in for the option, if there is one. */
} option_spec;

extern const option_spec option_specs[OPTION_COUNT];

typedef struct invocation invocation;

enum { MAX_OPERANDS = 2 };

/* Which daemon a command uses where no endpoint is named. */
typedef enum { DAEMON_DEFAULT, DAEMON_OWN, DAEMON_NONE } daemon_need;

typedef struct {
    const char *group; /* "world" in "world run", or NULL. */
    const char *verb;
    const char *operands[MAX_OPERANDS]; /* The last may be "[OPTIONAL]", "SEVERAL..." or both. */
    option_set options, required;
    daemon_need daemon;
    bool side_by_side; /* It runs a world on each thread, and not one world on all. */
    const char *summary;
    muster_status (*run)(invocation *call, muster_error *error);
} command_spec;

typedef MUSTER_ARRAY(const char *) word_list;

typedef struct {
    const command_spec *command; /* NULL only if help or the version was asked for. */
    const char *group;
    bool version;
    const char *operands[MAX_OPERANDS];
    const char *options[OPTION_COUNT]; /* As typed; NULL where not given, "" for a switch. */
    word_list all_operands, all_values[OPTION_COUNT]; /* For those that may be repeated. */

    /* The values of the numeric options, checked; 0 where not given. */
    uint64_t seed, threads, frames, limit, messages, budget, runs, trials;
    double until_s, speed, fps, wait_s, reply_by_s, lease_s, reconnect_s, region[4];
    double start[2], goal[2], radius, cell_size, thickness;
} arguments;

/* `commands` ends with one that has no verb. `words` ends with NULL, and lacks the program. */
muster_status arguments_parse(const command_spec *commands, char *const *words, arguments *parsed,
                              muster_error *error);

void arguments_release(arguments *parsed);

/* Reads exactly `count` finite numbers with commas between them. */
bool arguments_scan_numbers(const char *text, double *values, size_t count);

bool command_is_in(const command_spec *command, const char *group);

/* Such as "muster world run". */
typedef struct {
    char text[48];
} command_name;

command_name command_name_of(const char *group, const char *verb);

#endif
