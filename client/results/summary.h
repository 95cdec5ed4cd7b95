/* A summary, for programs and for people. */
#ifndef MUSTER_RESULTS_SUMMARY_H
#define MUSTER_RESULTS_SUMMARY_H

#include <jansson.h>
#include <muster/muster.h>

/* Fifteen digits show 84.2 where the sum of the steps is 84.20000000000002. */
#define JSON_STYLE (JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15))

/* What summary.json holds. The cautions are null without `results`. */
json_t *summary_to_json(const muster_summary *summary, const muster_results *results);

/* Those who are meant to arrive: all but the agents that roam. */
static inline uint32_t summary_people(const muster_world_info *world)
{
    return world->agents - world->roaming;
}

/* What must be said beside the egress time, to be freed; NULL if everybody arrived. */
char *summary_left_out(const muster_summary *summary);

/* How things stand, in a sentence or a few, to be freed. */
char *summary_sentence(const muster_world_info *world);

/* Such as "staff.3", to be freed. */
char *agent_name(const muster_description *description, uint32_t id);

#endif
