/* The folder of --keys: the daemon's own key, and those that it lets in, each with its role. */
#ifndef MUSTER_DAEMON_KEYRING_H
#define MUSTER_DAEMON_KEYRING_H

#include "daemon/keys/caller.h"
#include "proto/certificate.h"

typedef struct muster_keyring muster_keyring;

/* Fails only for want of the daemon's own key. The folder's name must outlast the keyring. */
muster_status muster_keyring_open(const char *folder, muster_keyring **keyring,
                                  muster_error *error);
/* Takes NULL too. */
void muster_keyring_close(muster_keyring *keyring);

/* From now on, allows just the keys that it can read. Logs each file that it passes over. */
void muster_keyring_reread(muster_keyring *keyring);

const muster_key *muster_keyring_secret(const muster_keyring *keyring);
/* MUSTER_NOBODY unless the key is allowed. */
muster_caller muster_keyring_find(const muster_keyring *keyring, const muster_key *key);
/* The present role of an owner that muster_keyring_find has given. */
muster_role muster_keyring_role(const muster_keyring *keyring, muster_owner owner);

/* An owner's number lasts only while the daemon runs, so files hold this: its public key, "gateway"
 * or "". Both take NULL for a keyring. A key that is not allowed now keeps what is its own. */
muster_key muster_keyring_name_owner(const muster_keyring *keyring, muster_owner owner);
muster_owner muster_keyring_owner_named(muster_keyring *keyring, const char *name);

#endif
