/* muster: the command that drives musterd. */
#include <stdlib.h>

#include "client/command/commands.h"
#include "client/command/help.h"
#include "client/command/output.h"
#include "client/command/patience.h"
#include "client/command/progress.h"
#include "client/command/signals.h"

enum { EXIT_BAD_INPUT = 2, EXIT_PEOPLE_LEFT = 3 };

#define CONTENT_OPTIONS (OPTION(PROTOCOL) | OPTION(ONTOLOGY) | OPTION(LANGUAGE))
#define SERVICE_OPTIONS \
    (OPTION(TYPE) | OPTION(SERVICE) | OPTION(PROPERTY) | OPTION(OWNERSHIP) | CONTENT_OPTIONS)
#define PATH_OPTIONS                                                                          \
    (OPTION(START) | OPTION(GOAL) | OPTION(QUERIES) | OPTION(GRAPH) | OPTION(PLANNER) |       \
     OPTION(RADIUS) | OPTION(SMOOTH) | OPTION(CELL_SIZE) | OPTION(BUDGET) | OPTION(PICTURE) | \
     OPTION(START_FLOOR) | OPTION(GOAL_FLOOR))
#define VARIANT_OPTIONS \
    (OPTION(OUT) | OPTION(RUNS) | OPTION(SEED) | OPTION(UNTIL) | OPTION(BACKEND) | OPTION(THREADS))

/* clang-format off */
static const command_spec commands[] = {
    {.verb = "run", .operands = {"SCENARIO"}, .daemon = DAEMON_OWN, .run = command_run,
     .options = OPTION(OUT) | OPTION(SEED) | OPTION(UNTIL) | OPTION(NO_RECORD) | OPTION(BACKEND) |
                OPTION(THREADS) | OPTION(KINDS) | OPTION(VIEW),
     .summary = "Simulate, and save the results (by default in out/NAME)"},
    {.verb = "check", .operands = {"SCENARIO"}, .daemon = DAEMON_OWN, .run = command_check,
     .options = OPTION(KINDS),
     .summary = "Find what is wrong with a scenario, without running it"},
    {.verb = "export", .operands = {"DIR"}, .daemon = DAEMON_NONE, .run = command_export,
     .options = OPTION(FORMAT) | OPTION(OUTPUT) | OPTION(FLOOR),
     .required = OPTION(FORMAT) | OPTION(OUTPUT),
     .summary = "Write a run's tracks for other programs"},
    {.verb = "view", .operands = {"DIR"}, .daemon = DAEMON_OWN, .run = command_view,
     .summary = "Replay a finished run in the browser"},
    {.verb = "import", .operands = {"DRAWING"}, .daemon = DAEMON_OWN, .run = command_import,
     .options = OPTION(OUT) | OPTION(UNIT) | OPTION(LAYER) | OPTION(OUTLINE) | OPTION(THICKNESS),
     .required = OPTION(OUT),
     .summary = "Make a scenario from a DXF, GeoJSON or WKT drawing"},
    {.verb = "study", .operands = {"SCENARIO"}, .daemon = DAEMON_OWN, .run = command_study,
     .options = VARIANT_OPTIONS | OPTION(VARY) | OPTION(KINDS), .side_by_side = true,
     .required = OPTION(RUNS) | OPTION(OUT),
     .summary = "Run many seeds, for the spread of the egress time"},
    {.verb = "compare", .operands = {"SCENARIO"}, .daemon = DAEMON_OWN, .run = command_compare,
     .options = VARIANT_OPTIONS | OPTION(KIND_NAMES) | OPTION(KINDS_DIR), .side_by_side = true,
     .required = OPTION(KIND_NAMES) | OPTION(OUT),
     .summary = "Run a scenario under several kinds, for a table and plots"},
    {.verb = "tune", .operands = {"SCENARIO"}, .daemon = DAEMON_OWN, .run = command_tune,
     .options = VARIANT_OPTIONS | OPTION(TRIALS) | OPTION(KINDS), .side_by_side = true,
     .required = OPTION(OUT),
     .summary = "Search for the parameters that a scenario's 'tune' asks for"},
    {.verb = "path", .operands = {"PLAN"}, .daemon = DAEMON_OWN, .run = command_path,
     .options = PATH_OPTIONS | OPTION(BACKEND) | OPTION(THREADS) | OPTION(KINDS),
     .summary = "Find paths through a plan, a .map or a scenario"},
    {.verb = "status", .run = command_status,
     .summary = "Show the daemon, its containers and its worlds"},
    {.verb = "watch", .operands = {"WORLD"}, .run = command_watch,
     .options = OPTION(FRAMES) | OPTION(FLOOR) | OPTION(REGION) | OPTION(FPS),
     .summary = "Print a world's positions as JSON Lines"},
    {.group = "world", .verb = "create", .operands = {"NAME", "SCENARIO"},
     .run = command_world_create, .options = OPTION(SEED) | OPTION(NO_RECORD),
     .summary = "Set a world up, paused at time 0"},
    {.group = "world", .verb = "run", .operands = {"NAME"}, .run = command_world_run,
     .options = OPTION(UNTIL) | OPTION(WHEN) | OPTION(SPEED) | OPTION(DETACH),
     .summary = "Run a world, and wait for it to stop"},
    {.group = "world", .verb = "pause", .operands = {"NAME"}, .run = command_world_pause,
     .summary = "Pause a world"},
    {.group = "world", .verb = "step", .operands = {"NAME"}, .run = command_world_step,
     .summary = "Advance a paused world by one tick"},
    {.group = "world", .verb = "status", .operands = {"NAME"}, .run = command_world_status,
     .summary = "Show a world's summary"},
    {.group = "world", .verb = "event", .operands = {"NAME", "EVENT"}, .run = command_world_event,
     .summary = "Send an event, such as '{close: north}'"},
    {.group = "world", .verb = "subscribe", .operands = {"NAME", "[TOPIC...]"},
     .run = command_world_subscribe,
     .summary = "Print arrivals, congestion and stalls as JSON Lines"},
    {.group = "world", .verb = "path", .operands = {"NAME"}, .run = command_path,
     .options = PATH_OPTIONS,
     .summary = "Find paths through a world, as its doors now are"},
    {.group = "world", .verb = "results", .operands = {"NAME"}, .run = command_world_results,
     .options = OPTION(OUT), .required = OPTION(OUT),
     .summary = "Save a world's results so far"},
    {.group = "world", .verb = "destroy", .operands = {"NAME"}, .run = command_world_destroy,
     .summary = "Remove a world and its recording"},
    {.group = "world", .verb = "list", .run = command_world_list,
     .summary = "List the worlds"},
    {.group = "agent", .verb = "spawn", .operands = {"WORLD", "GROUP"}, .run = command_agent_spawn,
     .options = OPTION(INITIATED),
     .summary = "Add a group, such as '{name: late, count: 20}'"},
    {.group = "agent", .verb = "list", .run = command_agent_list,
     .options = OPTION(GROUP) | OPTION(STATE) | OPTION(KIND) | OPTION(CONTAINER) |
                OPTION(OWNERSHIP) | OPTION(LIMIT),
     .summary = "List the agents"},
    {.group = "agent", .verb = "show", .operands = {"NAME"}, .run = command_agent_show,
     .summary = "Show an agent's state and, in a crowd, its position"},
    {.group = "agent", .verb = "suspend", .operands = {"NAME..."}, .run = command_agent_change,
     .summary = "Suspend agents or groups: they stand, and their mail is held"},
    {.group = "agent", .verb = "resume", .operands = {"NAME..."}, .run = command_agent_change,
     .summary = "Let suspended agents or groups go on"},
    {.group = "agent", .verb = "invoke", .operands = {"NAME..."}, .run = command_agent_change,
     .summary = "Start initiated agents or groups"},
    {.group = "agent", .verb = "wake", .operands = {"NAME..."}, .run = command_agent_change,
     .summary = "Wake waiting agents or groups"},
    {.group = "agent", .verb = "kill", .operands = {"NAME..."}, .run = command_agent_change,
     .summary = "Remove agents or groups"},
    {.group = "agent", .verb = "listen", .operands = {"NAME"}, .run = command_agent_listen,
     .options = OPTION(MESSAGES),
     .summary = "Register an agent, and print its mail"},
    {.group = "agent", .verb = "send", .run = command_agent_send,
     .options = OPTION(FROM) | OPTION(TO) | OPTION(PERFORMATIVE) | OPTION(CONTENT) | OPTION(WAIT) |
                OPTION(ADDRESS) | CONTENT_OPTIONS | OPTION(ENCODING) | OPTION(CONVERSATION_ID) |
                OPTION(REPLY_WITH) | OPTION(IN_REPLY_TO) | OPTION(REPLY_TO) | OPTION(REPLY_BY) |
                OPTION(EXTENSION),
     .required = OPTION(TO) | OPTION(PERFORMATIVE),
     .summary = "Send a message, and see it delivered"},
    {.verb = "sniff", .operands = {"[AGENT...]"}, .run = command_sniff,
     .options = OPTION(MESSAGES),
     .summary = "Print these agents' conversations, or all, live"},
    {.group = "df", .verb = "register", .operands = {"NAME"}, .run = command_df_register,
     .options = SERVICE_OPTIONS | OPTION(LEASE), .required = OPTION(TYPE),
     .summary = "Advertise a service under an agent's name"},
    {.group = "df", .verb = "search", .operands = {"[NAME]"}, .run = command_df_search,
     .options = SERVICE_OPTIONS | OPTION(LIMIT),
     .summary = "List the entries that have such a service"},
    {.group = "df", .verb = "deregister", .operands = {"NAME"}, .run = command_df_deregister,
     .summary = "Remove an entry that 'muster df register' made"},
    {.group = "kind", .verb = "list", .run = command_kind_list,
     .summary = "List the daemon's kinds, with their parameters"},
    {.group = "kind", .verb = "build", .operands = {"FILE.c"}, .daemon = DAEMON_NONE,
     .run = command_kind_build, .options = OPTION(OUT), .required = OPTION(OUT),
     .summary = "Compile a kind of agent, for musterd --kinds"},
    {.verb = "keygen", .operands = {"NAME"}, .daemon = DAEMON_NONE, .run = command_keygen,
     .options = OPTION(OUT), .required = OPTION(OUT),
     .summary = "Make a pair of keys, for a client or for musterd --keys"},
    {0},
};
/* clang-format on */

/* Someone who names a back end expects to get it. */
static muster_status refuse_what_cannot_apply(const arguments *given, muster_error *error)
{
    for (option_id id = FIRST_DAEMON_OPTION; id <= LAST_DAEMON_OPTION; id++)
        if (given->options[id] && given->options[OPTION_CONNECT])
            return muster_fail(error, MUSTER_INVALID,
                               "%s cannot apply to the daemon at %s; give it to musterd, or name "
                               "no endpoint (--connect, MUSTER_CONNECT) to get a private daemon",
                               option_specs[id].name, given->options[OPTION_CONNECT]);
    return MUSTER_OK;
}

static muster_status connect_patiently(muster_client *client, const char *endpoint,
                                       muster_error *error)
{
    const double deadline_s = patience_deadline();
    muster_status status = muster_connect(client, endpoint, error);
    while (status == MUSTER_UNAVAILABLE && patience_pause(deadline_s))
        status = muster_connect(client, endpoint, error);
    return status;
}

static muster_status use_keys(const invocation *call, muster_error *error)
{
    const char *key = call->given.options[OPTION_KEY];
    const char *server_key = call->given.options[OPTION_SERVER_KEY];
    if (!key != !server_key)
        return muster_fail(error, MUSTER_INVALID,
                           "give both --key (MUSTER_KEY) and --server-key (MUSTER_SERVER_KEY), or "
                           "neither");
    for (uint32_t i = 0; i < call->crew.count; i++)
        MUSTER_TRY(muster_use_keys(call->crew.clients[i], key, server_key, error));
    return muster_use_keys(call->client, key, server_key, error);
}

static void set_reconnect(const invocation *call, double patience_s)
{
    muster_set_reconnect(call->client, patience_s);
    for (uint32_t i = 0; i < call->crew.count; i++)
        muster_set_reconnect(call->crew.clients[i], patience_s);
}

static muster_status reach_daemon(invocation *call, muster_error *error)
{
    const char *const *options = call->given.options;
    if (call->given.command->daemon == DAEMON_NONE)
        return MUSTER_OK;
    MUSTER_TRY(muster_client_create(&call->client, error));
    signals_interrupt(call->client);
    if (call->given.command->side_by_side)
        MUSTER_TRY(workers_create(&call->crew, (uint32_t)call->given.threads, error));
    MUSTER_TRY(use_keys(call, error));
    const bool is_private = call->given.command->daemon == DAEMON_OWN && !options[OPTION_CONNECT];
    if (is_private || call->given.command->side_by_side) /* All their worlds are transient. */
        set_reconnect(call, 0);
    else if (options[OPTION_RECONNECT])
        set_reconnect(call, call->given.reconnect_s);
    if (is_private)
        return private_daemon_start(&call->daemon, &call->given, call->client, &call->crew, error);
    MUSTER_TRY(connect_patiently(call->client, options[OPTION_CONNECT], error));
    return workers_connect(&call->crew, options[OPTION_CONNECT], error);
}

static muster_status perform(invocation *call, char *const *words, muster_error *error)
{
    MUSTER_TRY(arguments_parse(commands, words, &call->given, error));
    if (call->given.version) {
        printf("muster %s\n", muster_version());
        return MUSTER_OK;
    }
    if (call->given.options[OPTION_HELP]) {
        help_print(commands, &call->given);
        return MUSTER_OK;
    }
    call->json = call->given.options[OPTION_JSON] != NULL;
    MUSTER_TRY(refuse_what_cannot_apply(&call->given, error));
    MUSTER_TRY(reach_daemon(call, error));
    return call->given.command->run(call, error);
}

static int exit_code(const invocation *call, muster_status status)
{
    if (status != MUSTER_OK && status != MUSTER_INTERRUPTED)
        return status == MUSTER_INVALID ? EXIT_BAD_INPUT : EXIT_FAILURE;
    if (signals_received() && !call->ends_by_signal)
        return signals_exit_code(signals_received());
    if (status == MUSTER_INTERRUPTED) /* By the daemon, as it shut down. */
        return EXIT_FAILURE;
    return call->people_left ? EXIT_PEOPLE_LEFT : EXIT_SUCCESS;
}

int main(int count, char **words)
{
    if (count < 2) {
        help_list(stderr, commands, NULL);
        return EXIT_BAD_INPUT;
    }
    signals_install();
    invocation call = {0};
    muster_error error;
    muster_status status = perform(&call, words + 1, &error);
    progress_clear();
    if (status == MUSTER_OK)
        status = output_flush(&error);
    if (status != MUSTER_OK)
        output_text(stderr, "muster: %s\n", error.message);

    signals_interrupt(NULL);
    workers_release(&call.crew);
    muster_client_destroy(call.client);
    private_daemon_stop(&call.daemon);
    arguments_release(&call.given);
    return exit_code(&call, status);
}
