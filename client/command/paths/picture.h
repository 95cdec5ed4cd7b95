/* A plan, its graph and some paths, as an SVG file. */
#ifndef MUSTER_COMMAND_PATHS_PICTURE_H
#define MUSTER_COMMAND_PATHS_PICTURE_H

#include <muster/muster.h>
#include <stdio.h>

/* By muster_path_graph and muster_path_planner. Each ends with NULL. */
extern const char *const graph_words[], *const planner_words[];

typedef struct {
    const char *title;
    const muster_path_options *options;
    const muster_graph_drawing *graph;
    const muster_path_ends *ends;
    const muster_path_info *paths;
    size_t count, asked; /* So many are drawn, of so many queries. */
} path_picture;

/* It shows the floor where its paths start, for which NULL stands too. */
bool picture_shows_floor(const path_picture *picture, const char *floor);

void picture_write(FILE *out, const path_picture *picture);

#endif
