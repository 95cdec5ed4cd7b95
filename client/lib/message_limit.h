/* How large a message the daemon takes. It hangs up on a larger one, so the client asks first. */
#ifndef MUSTER_LIB_MESSAGE_LIMIT_H
#define MUSTER_LIB_MESSAGE_LIMIT_H

#include <muster/muster.h>

enum { MESSAGE_LIMIT_LEAST = 1 << 20 }; /* Every daemon takes this much. */
#define MESSAGE_LIMIT_FORMAT "the limit of %zu MiB in a message (musterd's limits.message_mib)"

/* In bytes. Where the daemon cannot be asked, it is the usual limit. */
size_t message_limit(muster_client *client);

/* Asks only about a message that some daemon might refuse. */
muster_status message_limit_check(muster_client *client, size_t size, muster_error *error);

#endif
