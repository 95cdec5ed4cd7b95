/* The commands, and what they share. Each prints its result, or returns a failure for main. */
#ifndef MUSTER_COMMAND_COMMANDS_H
#define MUSTER_COMMAND_COMMANDS_H

#include <muster/muster.h>

#include "client/command/arguments.h"
#include "client/command/private_daemon.h"

struct invocation {
    arguments given;
    bool json;
    muster_client *client; /* Connected before the command starts, unless it needs no daemon. */
    workers crew;          /* Likewise, for a command that runs worlds side by side. */
    private_daemon daemon;
    bool people_left;    /* The run ended with people who did not arrive. */
    bool ends_by_signal; /* Its work is done, so that a signal cuts nothing short. */
};

typedef muster_status command_fn(invocation *call, muster_error *error);

command_fn command_run, command_check, command_export, command_path, command_status, command_watch;
command_fn command_world_create, command_world_run, command_world_pause, command_world_step;
command_fn command_world_status, command_world_destroy, command_world_list, command_world_event;
command_fn command_world_results, command_agent_spawn, command_kind_build, command_kind_list;
command_fn command_keygen, command_world_subscribe;
command_fn command_agent_list, command_agent_show, command_agent_change, command_agent_listen;
command_fn command_agent_send, command_sniff, command_df_register, command_df_search,
    command_df_deregister;
command_fn command_view, command_import, command_study, command_compare, command_tune;

/* "office" for "plans/office.yaml", and for "office/scenario.yaml". To be freed. */
char *scenario_title(const char *path);

/* Sets a world up as --seed and --no-record say. One without a name ends with the command. */
muster_status create_world(invocation *call, const char *name, const char *scenario,
                           const muster_world_info **world, muster_error *error);

/* Runs a world as --until, --when and --speed say and, unless --detach, follows it to its end with
 * a progress bar. A signal pauses the world, and counts as success. With --view it runs in real
 * time, and a pause is not its end. */
muster_status run_world(invocation *call, const char *world, muster_error *error);

/* Fetches the world's results, saves them, and prints the summary. */
muster_status save_results(invocation *call, const char *world, const char *title,
                           const char *folder, muster_error *error);

#endif
