/* Inside a crowd. For crowd.c and for snapshots alone. */
#ifndef MUSTER_KERNELS_CROWD_STATE_H
#define MUSTER_KERNELS_CROWD_STATE_H

#include "kernels/crowd.h"
#include "kernels/lineup.h"
#include "kernels/stage/stagehand.h"

struct muster_crowd {
    muster_backend *backend;
    muster_scene scene;
    muster_stagehand stagehand;
    muster_errands errands;
    muster_notice_list notices;
    muster_lives lives;
    muster_postroom postroom;
    uint32_t present;
    bool changed;
    uint32_t *order;
    muster_lineup lineup;
};

/* For the ids below `id_count`. */
void muster_crowd_make_room(muster_crowd *crowd, uint32_t id_count);

/* The most that any of the scene's kinds has. */
uint32_t muster_scene_own_columns(const muster_scene *scene);

#endif
