/* The addresses that users give the gateway for its peers. */
#ifndef MUSTER_DAEMON_MTP_ADDRESS_H
#define MUSTER_DAEMON_MTP_ADDRESS_H

/* One spelling for all that mean the same: the host in lower case, a port and a path. NULL for
 * anything but a plain http URL. Release it with free(). */
char *muster_url_normalise(const char *url);

#endif
