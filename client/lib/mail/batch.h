/* Messages that are packed and have yet to be sent, as the `messages` fields of an Envelope. */
#ifndef MUSTER_LIB_MAIL_BATCH_H
#define MUSTER_LIB_MAIL_BATCH_H

#include "client/lib/answer.h"
#include "proto/fields.h"

/* Empty when zeroed. Release `bytes` with free(). */
typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
    size_t largest; /* Of its messages. */
} message_batch;

/* `message` is of this release, as options_read makes. */
muster_status batch_add(message_batch *batch, const muster_message *message, muster_error *error);
muster_status batch_add_wire(message_batch *batch, const Muster__Message *message,
                             muster_error *error);

/* Takes what is good for one envelope from the start of `rest`, which is not empty. */
muster_span batch_cut(muster_span *rest);

#endif
