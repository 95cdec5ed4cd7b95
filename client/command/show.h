/* The daemon's answers, as people or programs read them on standard output. */
#ifndef MUSTER_COMMAND_SHOW_H
#define MUSTER_COMMAND_SHOW_H

#include <jansson.h>
#include <muster/muster.h>

/* The JSON has cautions unless `results` is NULL. */
void show_summary(const muster_summary *summary, const muster_results *results, bool json);
void show_world(const muster_world_info *world, bool json);
void show_worlds(const muster_platform_info *platform, bool json);
json_t *worlds_to_json(const muster_platform_info *platform);
void show_description(const char *scenario, const muster_description *description, bool json);

/* Says on standard error who is stuck and where. Without a description, it knows only their ids. */
void show_stall(const muster_summary *summary, const muster_description *description);
/* `results` is NULL before a run. */
void show_cautions(const muster_description *description, const muster_results *results);

#endif
