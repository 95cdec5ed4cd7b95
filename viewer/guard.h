/* Who may ask what. Any page in the user's browser can send requests to loopback, and by rebinding
 * its name can even read the answers; so each request must show that it is meant for loopback, and
 * comes from our own page. */
#ifndef MUSTER_VIEWER_GUARD_H
#define MUSTER_VIEWER_GUARD_H

#include <stdbool.h>

#include "base/error.h"

typedef struct {
    char text[128 + 1];
} viewer_token;

muster_status guard_make_token(viewer_token *token, muster_error *error);

/* These take headers, each NULL if it is absent. */
bool guard_admits_token(const viewer_token *token, const char *authorization);
/* By the token's SHA-256 in hexadecimal, which a scraper can hold without being able to command. */
bool guard_admits_scraper(const viewer_token *token, const char *authorization);
/* With any port, since a tunnel may lead here. */
bool guard_admits_host(const char *host);
bool guard_admits_origin(const char *host, const char *origin);
bool guard_admits_site(const char *sec_fetch_site);

#endif
