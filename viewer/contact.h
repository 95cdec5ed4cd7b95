/* How the viewer reaches its daemon. */
#ifndef MUSTER_VIEWER_CONTACT_H
#define MUSTER_VIEWER_CONTACT_H

#include <muster/client.h>

typedef struct {
    const char *endpoint;
    const char *key_file, *server_key_file; /* Both NULL for a daemon without keys. */
} viewer_contact;

static inline muster_status contact_connect(viewer_contact contact, muster_client *client,
                                            muster_error *error)
{
    muster_set_reconnect(client, 0); /* A page had better hear at once that the daemon is gone. */
    const muster_status status =
        muster_use_keys(client, contact.key_file, contact.server_key_file, error);
    return status == MUSTER_OK ? muster_connect(client, contact.endpoint, error) : status;
}

#endif
