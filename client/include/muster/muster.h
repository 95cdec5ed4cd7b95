/* libmuster: the C client of musterd. Build with `pkg-config --cflags --libs muster`.
 *
 * Lengths are in metres, and times in simulated seconds unless they say "wall". Text is UTF-8.
 * A call that can fail returns a status and explains it in `error`, which may be NULL. The library
 * never prints, exits or installs a signal handler.
 *
 * One thread at a time may use a client and what it opened; muster_interrupt is the exception.
 * Calls wait for the daemon's answer however long the work takes, and fail with
 * MUSTER_UNAVAILABLE once the daemon is gone or has been silent for ten seconds.
 *
 * Later releases add fields at the end of structs, and values to enums. So the library allocates
 * every struct that it returns, and options begin with their own size:
 *
 *     muster_run_options options = {.size = sizeof options, .speed = 2};
 *
 * Zero is each option's default, and NULL stands for all the defaults. */
#ifndef MUSTER_MUSTER_H
#define MUSTER_MUSTER_H

#include <muster/acl.h>
#include <muster/agents.h>
#include <muster/bodies.h>
#include <muster/bulletins.h>
#include <muster/client.h>
#include <muster/conversations.h>
#include <muster/directory.h>
#include <muster/paths.h>
#include <muster/platform_info.h>
#include <muster/results.h>
#include <muster/watch.h>
#include <muster/worlds.h>

#endif
