/* A world's agents as FIPA agents: their life cycles and their mail. What is asked here between
 * two ticks holds from the next one on, and belongs to the commands that decide a world's course.
 */
#ifndef MUSTER_WORLD_SOCIETY_H
#define MUSTER_WORLD_SOCIETY_H

#include <muster/mail.h>

#include "base/life_cycle.h"
#include "world/world.h"

/* Agents with consecutive ids, all of which the world has given out. */
typedef struct {
    uint32_t first_id, count;
} muster_id_range;

/* By id, for all `agents`; each a muster_life_state. Who has left by an exit is removed. */
const uint8_t *muster_world_states(const muster_world *world);

/* Whether its source has yet to let it in. Then it is initiated, and can only be destroyed. */
bool muster_world_is_to_come(const muster_world *world, uint32_t id);

/* Returns how many could make the transition. Who is not active stands still as an obstacle, and a
 * run waits for it as before. Pre-movement counts from the invocation, and runs on during a
 * suspension. Who is destroyed has not arrived, even in a place. */
uint32_t muster_world_change_state(muster_world *world, muster_id_range agents,
                                   muster_transition transition);

/* Hands an outsider's mail to those of the agents who are not removed: at the next tick, or once
 * they are active. If any of them cannot take it, as when too much is held for it or its kind
 * reads no mail, none gets it, and the error is a clause that says why. While anyone whom an alarm
 * could move is present, the world is under way until the mail is read. */
muster_status muster_world_post(muster_world *world, muster_id_range agents,
                                const muster_mail *mail, muster_error *error);

typedef enum {
    MUSTER_NEWS_STATE,   /* Agent `id` has changed state: see muster_world_states. */
    MUSTER_NEWS_MAIL,    /* Agent `mail.from` writes to the outsider `id`. */
    MUSTER_NEWS_BOUNCE,  /* Agent `id` was removed before it read the outsider's `mail`. */
    MUSTER_NEWS_ARRIVAL, /* Body `id` has reached its point, or its goal `site`. */
    MUSTER_NEWS_NO_WAY,  /* Body `id` can no longer reach it, and has stopped. */
} muster_news_type;

typedef struct {
    muster_news_type type;
    uint32_t id;
    int site; /* Or -1. */
    muster_mail mail;
} muster_news;

/* What came of the last step or change of state, in a fixed order. */
const muster_news *muster_world_news(const muster_world *world, size_t *count);

/* The outsiders' mail that has not been read yet, as the bounces that it would give. This replaces
 * the news. */
const muster_news *muster_world_unread(muster_world *world, size_t *count);

#endif
