/* The connection to the daemon, and what all calls share. */
#ifndef MUSTER_CLIENT_H
#define MUSTER_CLIENT_H

#include <muster/status.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MUSTER_API __attribute__((visibility("default")))

/* The library's release, such as "0.1.0". */
MUSTER_API const char *muster_version(void);

/* Releases an answer, with all that it points to. An answer is a struct that a call returned
 * through its `answer` parameter. It is NULL after a failure, and may outlive its client.
 * A caller who wants no answer passes NULL. */
MUSTER_API void muster_free(const void *answer);

/* A patience, in wall seconds, that never runs out. */
#define MUSTER_FOREVER (-1.0)

/* A list of texts. This struct will never grow. */
typedef struct {
    size_t count;
    const char *const *items;
} muster_texts;

typedef struct {
    double x, y;
} muster_vector;

/* Where a search goes on. It is part of the answer that held the page before. */
typedef struct muster_page muster_page;

typedef struct muster_client muster_client;

MUSTER_API muster_status muster_client_create(muster_client **client, muster_error *error);
/* Close its watches and conversations first. It waits until the daemon has what was sent, and
 * deregisters its agents, so that the senders of mail that was not received get failures.
 * Takes NULL too. */
MUSTER_API void muster_client_destroy(muster_client *client);

/* Reads your NAME.key_secret and the daemon's server.key, for every later muster_connect over TCP,
 * which is then encrypted or fails. NULL for both goes back to having no keys. */
MUSTER_API muster_status muster_use_keys(muster_client *client, const char *key_file,
                                         const char *server_key_file, muster_error *error);

/* For every later muster_connect: how long to try, in wall seconds, when the link breaks or the
 * daemon restarts. It is 60 at first; 0 is for never, and MUSTER_FOREVER will do. */
MUSTER_API void muster_set_reconnect(muster_client *client, double patience_s);

/* `endpoint` is "ipc://PATH" or "tcp://HOST:PORT". NULL tries muster/bus under $XDG_RUNTIME_DIR,
 * then under /run. It fails at once if there is no daemon. MUSTER_REFUSED means
 * that the keys, or the lack of them, did not pass. */
MUSTER_API muster_status muster_connect(muster_client *client, const char *endpoint,
                                        muster_error *error);

/* Makes the client's calls, present and future, return MUSTER_INTERRUPTED until muster_resume.
 * A request that was already sent may still take effect. Safe in any thread or signal handler. */
MUSTER_API void muster_interrupt(muster_client *client);
/* Also calls off a path query that was interrupted. */
MUSTER_API void muster_resume(muster_client *client);

#ifdef __cplusplus
}
#endif

#endif
