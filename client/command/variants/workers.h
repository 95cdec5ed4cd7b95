/* A connection for each thread of a command that keeps several worlds going. */
#ifndef MUSTER_COMMAND_WORKERS_H
#define MUSTER_COMMAND_WORKERS_H

#include <muster/muster.h>

enum { MOST_WORKERS = 48 }; /* A daemon usually holds 64 worlds. */

/* Empty when zeroed. */
typedef struct {
    uint32_t count;
    muster_client *clients[MOST_WORKERS];
} workers;

/* 0 threads means one per processor. The clients have yet to connect. */
muster_status workers_create(workers *crew, uint32_t threads, muster_error *error);
muster_status workers_connect(const workers *crew, const char *endpoint, muster_error *error);
void workers_release(workers *crew);

#endif
