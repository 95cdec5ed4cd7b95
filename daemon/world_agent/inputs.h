/* What a world was told, kept so that its results can say so. */
#ifndef MUSTER_DAEMON_INPUTS_H
#define MUSTER_DAEMON_INPUTS_H

#include "daemon/mail/answer.h"
#include "world/world.h"

/* Empty when zeroed. */
typedef struct {
    MUSTER_ARRAY(Muster__Input *) kept;
    uint32_t left_out;
    size_t listed_bytes, text_bytes;
    muster_answer store; /* Never sent: it holds their parts. */
} muster_inputs;

void muster_inputs_release(muster_inputs *inputs);

void muster_inputs_note_scenario(muster_inputs *inputs, const Muster__Document *scenario);

/* For a request that the world has accepted. Notes events, spawns and changes of state. */
void muster_inputs_note(muster_inputs *inputs, const Muster__Request *request,
                        const muster_world *world);

/* Takes and returns NULL too. The description lasts until the next note. */
Muster__Description *muster_inputs_add_to(const muster_inputs *inputs,
                                          Muster__Description *description);

#endif
