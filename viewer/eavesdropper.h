/* The platform's latest messages. Sniffing slows all mail, so it goes on only while a page keeps
 * asking for them. For any thread. */
#ifndef MUSTER_VIEWER_EAVESDROPPER_H
#define MUSTER_VIEWER_EAVESDROPPER_H

#include <jansson.h>
#include <stdint.h>

#include "base/error.h"
#include "viewer/contact.h"

typedef struct eavesdropper eavesdropper;

/* Destroy it even if this fails. */
muster_status eavesdropper_create(viewer_contact contact, eavesdropper **made, muster_error *error);
/* Ends all calls, present and future. These two take NULL too. */
void eavesdropper_interrupt(eavesdropper *self);
void eavesdropper_destroy(eavesdropper *self);

/* Those that are still kept, with a serial above `after`. Returns once it is listening. */
muster_status eavesdropper_tell(eavesdropper *self, uint64_t after, json_t **news,
                                muster_error *error);

#endif
