/* What a client asks about paths, checked and with its defaults filled in. */
#ifndef MUSTER_DAEMON_PATHS_QUESTION_H
#define MUSTER_DAEMON_PATHS_QUESTION_H

#include "proto/wire.h"
#include "world/paths/chart.h"
#include "world/scenario/scenario.h"

typedef enum { MUSTER_FIND_PATHS, MUSTER_DRAW_GRAPH, MUSTER_WATCH_PATH } muster_question_type;

typedef struct {
    muster_question_type type;
    muster_method method;
    double radius, cell_size;
    uint32_t from, to; /* Surfaces. */
    muster_leg *legs;  /* In plan coordinates. Release them with free(). */
    uint32_t count;
} muster_question;

/* The request is one of those three. */
muster_status muster_question_read(const Muster__Request *request, const muster_scenario *scenario,
                                   muster_question *question, muster_error *error);

#endif
