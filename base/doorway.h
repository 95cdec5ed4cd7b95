/* A socket on which an HTTP server listens, at an address that a user has typed. */
#ifndef MUSTER_BASE_DOORWAY_H
#define MUSTER_BASE_DOORWAY_H

#include <stdbool.h>

#include "base/error.h"

typedef struct {
    const char *address; /* HOST:PORT, where the port may be '*'. */
    const char *flag;    /* That it was given with, for messages. */
    const char *path;    /* Ends the URL. */
    const char *mend;    /* If set, any address but loopback is refused with this advice. */
    bool in_numbers;     /* So that the URL's users need no name server. */
} muster_doorway_def;

typedef struct {
    int fd;
    unsigned port;
    char url[320];
} muster_doorway;

muster_status muster_doorway_open(const muster_doorway_def *def, muster_doorway *doorway,
                                  muster_error *error);

#endif
