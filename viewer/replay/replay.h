/* A run's recording, for the viewer. */
#ifndef MUSTER_VIEWER_REPLAY_H
#define MUSTER_VIEWER_REPLAY_H

#include "viewer/contact.h"
#include "viewer/viewer.h"

/* MUSTER_INVALID if the folder has no recording, or a damaged one. The contact is that of the
 * viewer's daemon, and is not copied. */
muster_status replay_open(const char *folder, const char *title, viewer_contact contact,
                          viewer_replay **opened, muster_error *error);
/* Takes NULL too. */
void replay_close(viewer_replay *opened);

#endif
