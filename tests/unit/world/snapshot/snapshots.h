/* What the tests of snapshots share. */
#ifndef MUSTER_TESTS_SNAPSHOTS_H
#define MUSTER_TESTS_SNAPSHOTS_H

#include "base/archive.h"
#include "tests/unit/world/worlds.h"

/* A scenario, and commands that suit it. Between them they use every feature and every kind. */
typedef struct {
    const char *name, *scenario;
    const char *events[16], *groups[6], *goals[4]; /* Each ends with NULL. */
    const char *floor;
    bool has_bodies;
} play;

enum { HALL, VISIT, TOWER, SEEKERS, STAGES, SENTRIES, LEAN, PLAY_COUNT };
extern const play plays[PLAY_COUNT];

/* Gives the world one command, which the seed chooses. Returns whether it was accepted. */
bool meddle(const play *script, uint64_t seed);

/* Starts the play, and meddles until all its parts are in use. */
snapshot save_midway(const play *script);

/* An archive's columns, in their order, read without the product's help. They point into it. */
typedef struct {
    const char *name;
    muster_stored_type type;
    uint8_t *values;
    size_t count, width;
} column;

typedef MUSTER_ARRAY(column) column_list;

column_list columns_of(snapshot stored);
/* NULL if there is none. */
column *column_named(column_list columns, const char *name);
/* With a good checksum. Columns of no values are left out. */
snapshot archive_of(column_list columns);

void add_course_tests(TCase *tests);
void add_damage_tests(TCase *tests);
void add_release_tests(TCase *tests);

#endif
