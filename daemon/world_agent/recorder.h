/* A world's recording: full chunks on disk, and a growing one for each floor in memory.
 * A tick is recorded as the world leaves it, so that its frame shows those spawned at that tick,
 * and asking for the recording never changes it. */
#ifndef MUSTER_DAEMON_RECORDER_H
#define MUSTER_DAEMON_RECORDER_H

#include "daemon/world_agent/spool.h"
#include "world/world.h"

/* How many ticks lie between frames, for the rate nearest to `fps`; 0 is the scenario's. */
uint64_t muster_ticks_per_frame(const muster_scenario *scenario, double fps);

typedef struct muster_recorder muster_recorder;

/* Takes the spool. The world must outlast the recorder. */
muster_recorder *muster_recorder_create(muster_world *world, const muster_platform *platform,
                                        muster_spool *spool);
/* For a new one: goes on with the last chunks that muster_recorder_report_past once gave. */
muster_status muster_recorder_resume(muster_recorder *recorder, const ProtobufCBinaryData *chunks,
                                     size_t count, muster_error *error);
void muster_recorder_destroy(muster_recorder *recorder);

/* Call before every step. After a failure nothing is lost, and it may be called again. */
muster_status muster_recorder_capture(muster_recorder *recorder, muster_error *error);
/* Call after every step, for the frame that a GPU has sent meanwhile. After a failure that is lost,
 * and the recording cannot go on. `recorder` may be NULL. */
muster_status muster_recorder_collect(muster_recorder *recorder, muster_error *error);

/* Fills in the fields that tell of the recording. */
muster_status muster_recorder_report(muster_recorder *recorder, Muster__Results *results,
                                     muster_answer *answer);
/* The same, without the frame of the present tick. */
muster_status muster_recorder_report_past(muster_recorder *recorder, Muster__Results *results,
                                          muster_answer *answer);
muster_status muster_recorder_page(muster_recorder *recorder, uint64_t first, Muster__Chunks *page,
                                   muster_answer *answer);

#endif
