/* A world's frames, live. */
#ifndef MUSTER_WATCH_H
#define MUSTER_WATCH_H

#include <muster/results.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct muster_watch muster_watch;

typedef struct {
    double min_x, min_y, max_x, max_y;
} muster_region;

typedef struct {
    size_t size;
    const char *floor;           /* Or a stair; by default, a frame comes for each of them. */
    const muster_region *region; /* By default, everywhere. */
    double fps;                  /* Per simulated second; by default, the recording's rate. */
} muster_watch_options;

typedef struct {
    const char *floor;
    double time_s;
    const muster_crowd *crowd;
    bool more_floors; /* The next frame is of the same moment, and is already at hand. */
} muster_frame;

/* The first frame shows the world as it is. A watcher that falls behind misses frames, and never
 * slows the world. */
MUSTER_API muster_status muster_watch_open(muster_client *client, const char *world,
                                           const muster_watch_options *options,
                                           muster_watch **watch, muster_error *error);
/* Takes NULL too. */
MUSTER_API void muster_watch_close(muster_watch *watch);

/* The frame belongs to the watch, and lasts until its next call. MUSTER_TIMEOUT if none came in
 * `patience_s` of wall time; MUSTER_NOT_FOUND if there is no such world, or no longer. */
MUSTER_API muster_status muster_watch_next(muster_watch *watch, double patience_s,
                                           const muster_frame **frame, muster_error *error);

#ifdef __cplusplus
}
#endif

#endif
