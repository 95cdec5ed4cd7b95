/* The bus thread's loop, which owns every socket and the AMS. It never waits for a step, a set-up,
 * a client or the disk. */
#ifndef MUSTER_DAEMON_BUS_H
#define MUSTER_DAEMON_BUS_H

#include <stdbool.h>

#include "daemon/bus/endpoint.h"
#include "daemon/keys/keyring.h"
#include "daemon/monitor/probe.h"
#include "kernels/platform.h"

/* What it points at must outlast the bus. */
typedef struct {
    const char *platform_name;
    const muster_platform *platform;
    const char *spool_folder;
    const char *state_folder; /* Claimed already; or NULL. */
    const muster_endpoint *endpoints;
    size_t endpoint_count;
    muster_keyring *keyring; /* Without one, every client is an administrator. */
} muster_bus_def;

typedef struct muster_bus muster_bus;

muster_status muster_bus_open(const muster_bus_def *def, muster_bus **bus, muster_error *error);

/* One of the endpoints, as bound. */
const char *muster_bus_endpoint(const muster_bus *bus, size_t index);

/* Binds MUSTER_GATEWAY_ENDPOINT, and from then on sends other platforms' mail there. Their agents
 * reach worlds and batched agents only if they `may_command`. With keys, all
 * of them together are one user. Copies the address. */
muster_status muster_bus_admit_gateway(muster_bus *bus, const char *address, bool may_command,
                                       muster_error *error);

/* From then on it answers the probe, which must outlast it. Takes NULL too. */
void muster_bus_admit_probe(muster_bus *bus, muster_probe *probe);

/* Serves clients until `stop_fd` can be read. */
void muster_bus_serve(muster_bus *bus, int stop_fd);
/* Between two calls of that, on a bus that has a keyring. */
void muster_bus_reread_keys(muster_bus *bus);

/* Ends the worlds, tells their clients, and removes the sockets. Returns false if a world was too
 * busy to end promptly: its thread still uses the platform, so leave by _exit. */
bool muster_bus_close(muster_bus *bus);

#endif
