/* One world at a time, made from scenario text and driven through world/world.h. */
#ifndef MUSTER_TESTS_WORLDS_H
#define MUSTER_TESTS_WORLDS_H

#include <math.h>
#include <string.h>

#include "tests/unit/unit.h"
#include "world/bodies.h"

/* Two rooms of 10 by 6 m, joined by an opening from y = 2 to 4 in a wall from x = 10 to 10.2. */
#define TWO_ROOMS                                                                              \
    "plan: POLYGON ((0 0, 10 0, 10 2, 10.2 2, 10.2 0, 20 0, 20 6, 10.2 6, 10.2 4, 10 4, 10 6," \
    " 0 6, 0 0))\n"
#define WEST_EXIT "'LINESTRING (0 2, 0 4)'"
#define EAST_EXIT "'LINESTRING (20 2, 20 4)'"
#define OPENING "'LINESTRING (10.1 2, 10.1 4)'"
#define WEST_ROOM "'POLYGON ((1 0, 9 0, 9 6, 1 6, 1 0))'"
#define CANTEEN "'POLYGON ((14 0, 18 0, 18 4, 14 4, 14 0))'"

extern muster_world *world;
extern muster_error refusal; /* Of the last call here that returns a status. */

/* Gives each test a platform with the built-in kinds, sentry.c and pilgrim.c, and destroys its
 * world afterwards. */
void use_worlds(TCase *tests);

/* Discards the world, and goes on with the built-in kinds alone. False if there is no such back
 * end. */
bool switch_backend(const char *backend, uint32_t threads);

/* These replace the world. `table` is the text of the file "data", or NULL. */
muster_status try_to_start(const char *text, const char *table);
void start(const char *text, const char *table);

typedef struct {
    uint8_t *bytes; /* Free them. */
    size_t size;
} snapshot;

snapshot save(void);
/* Replaces the world. `text` is its scenario. */
muster_status try_to_restore(const char *text, snapshot stored);

muster_status spawn(const char *group, const char *table);
void spawn_initiated(const char *group, const char *table);
muster_status send_event(const char *event);
void assert_refusal(muster_status status, muster_status expected, const char *words);

void step(void);
void run_until(double time_s);
/* Steps at least once, and on until the world is complete or has stalled. */
void run_to(muster_world_state expected);
void assert_stuck(size_t count, const char *reason);

muster_progress progress(void);
uint32_t count_at(const char *site);
uint64_t state_hash(void);
muster_positions positions(void);

typedef struct {
    double x, y;
} spot;

/* In the plan's coordinates. The agent must be present. */
spot where_is(uint32_t id);
double apart(spot a, spot b);

muster_whereabouts locate(uint32_t id);

muster_life_state state_of(uint32_t id);
/* The transition must be allowed. */
void change(uint32_t id, muster_transition transition);

#define TEST_OUTSIDER (MUSTER_OUTSIDER + 5)
void post(uint32_t id, muster_performative performative, uint64_t topic, float first, float second);

size_t count_news(muster_news_type type);
/* There must be just one of that type. */
muster_news the_news(muster_news_type type);

#endif
