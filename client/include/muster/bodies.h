/* Bodies in a world for a client's agents. A body shares its agent's life cycle. */
#ifndef MUSTER_BODIES_H
#define MUSTER_BODIES_H

#include <muster/conversations.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct muster_whereabouts {
    uint32_t id; /* As in frames and recordings. */
    muster_vector position, velocity;
    double time_s;
    const char *site;  /* The exit or place that it has arrived at, or "". */
    const char *floor; /* Or the stair. */
} muster_whereabouts;

/* The defaults are those of a scenario's group. */
typedef struct {
    size_t size;
    double radius;
    double speed;      /* Its free walking speed. */
    const char *floor; /* Needed if the world has several. */
} muster_body_options;

/* The body stands until it is steered. */
MUSTER_API muster_status muster_embody(muster_client *client, const char *world, const char *agent,
                                       muster_vector position, const muster_body_options *options,
                                       const muster_whereabouts **answer, muster_error *error);
MUSTER_API muster_status muster_disembody(muster_client *client, const char *world,
                                          const char *agent, muster_error *error);

/* Set exactly one. */
typedef struct {
    size_t size;
    const char *goal; /* An exit, by which the body leaves the world, or a place. */
    const muster_vector *point;
    const muster_vector *velocity; /* Kept up as far as walls and others allow. */
    const char *floor;             /* Of the point; by default, the one that the body is on. */
} muster_steering;

/* Returns once the world has taken the order. `journey` may be NULL. Its one answer is an inform
 * with a notice of `whereabouts`, on arrival or for a velocity at once; or a failure, as when
 * another order replaces this one. */
MUSTER_API muster_status muster_steer(muster_client *client, const char *world, const char *agent,
                                      const muster_steering *order, muster_conversation **journey,
                                      muster_error *error);

/* `agent` is any batched agent of the world, or any agent with a body in it. */
MUSTER_API muster_status muster_locate(muster_client *client, const char *world, const char *agent,
                                       const muster_whereabouts **answer, muster_error *error);

#ifdef __cplusplus
}
#endif

#endif
