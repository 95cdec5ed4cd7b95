/* The AMS's paged search. It lists `ams` and `df`, the worlds, the registered agents from the
 * oldest on, and then each world's batched agents by id. One that lives through a search is listed
 * once. */
#ifndef MUSTER_DAEMON_SEARCH_H
#define MUSTER_DAEMON_SEARCH_H

#include "daemon/ams/ams.h"

muster_status muster_ams_search(const muster_ams *ams, const Muster__SearchAgents *request,
                                muster_answer *answer);

#endif
