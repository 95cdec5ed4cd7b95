/* Brings a crowd of any size down to what a viewer can draw: some of its people, and the density of
 * all. Who is shown depends on ids alone, so that the same people stay in sight from frame to
 * frame. */
#ifndef MUSTER_PROTO_LENS_H
#define MUSTER_PROTO_LENS_H

#include <stdbool.h>

#include "proto/wire.h"

enum { MUSTER_MOST_PORTRAITS = 1 << 18, MUSTER_MOST_DENSITY_CELLS = 1 << 18 };

/* As it travels, to the page too. */
typedef struct {
    uint32_t id;
    float x, y; /* From the low corner of the region. */
    float heading_x, heading_y, speed, radius;
    uint32_t group;
    uint16_t floor, doing;
} muster_portrait;

/* Square cells that cover a region, with their corners on multiples of their size. */
typedef struct {
    double x, y, cell;
    uint32_t columns, rows;
} muster_lens_grid;

/* MUSTER_INVALID unless it fits a world of so many floors and stairs. */
muster_status muster_lens_check(const Muster__Lens *wish, size_t floor_count, muster_error *error);

/* For a checked lens that has a cell, which is doubled until there are at most `most`. */
muster_lens_grid muster_lens_lay_grid(const Muster__Lens *wish, size_t most);

typedef struct {
    const Muster__Lens *wish;
    Muster__Snapshot *snapshot;
    int32_t *layer_of; /* By floor: its place among those that are looked at, or -1. */
    uint32_t count, halvings;
} muster_lens;

/* The snapshot lives in the arena, and is up to date after each call. */
muster_status muster_lens_open(muster_lens *lens, const Muster__Lens *wish, size_t floor_count,
                               muster_arena *arena, muster_error *error);

/* Takes everyone once, in any order. If this person is to be shown, fill in the portrait that comes
 * back, which has the id, the floor and the position. */
muster_portrait *muster_lens_add(muster_lens *lens, uint32_t id, uint32_t floor, double x,
                                 double y);

#endif
