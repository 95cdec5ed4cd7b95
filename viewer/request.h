/* One request of the page, and what routes need to answer it. */
#ifndef MUSTER_VIEWER_REQUEST_H
#define MUSTER_VIEWER_REQUEST_H

#include <jansson.h>

#include "viewer/state.h"

typedef struct {
    viewer *server;
    struct MHD_Connection *connection;
    bool has_token, has_stand_in;
    muster_client *client; /* Taken by request_client. */
    muster_arena arena;
    muster_error error;

    json_t *json; /* The answer is this, or else the bytes. Both are released for the route. */
    void *bytes;
    size_t size;
} page_request;

/* NULL if the query lacks it. */
const char *request_text(const page_request *request, const char *name);

/* These leave the values as they are if the query lacks the argument. */
muster_status request_numbers(page_request *request, const char *name, double *values,
                              size_t count);
muster_status request_index(page_request *request, const char *name, uint32_t *index);
/* `words` ends with NULL. */
muster_status request_word(page_request *request, const char *name, const char *const *words,
                           uint32_t *index);
/* The list lives in the arena. */
muster_status request_indexes(page_request *request, const char *name, uint32_t **indexes,
                              size_t *count);

/* Gives back all that it has taken, but keeps the answer. */
void request_end(page_request *request, muster_status outcome);

muster_status request_check_is_live(page_request *request);
/* Sets `request->client`. */
muster_status request_client(page_request *request);
/* Sets it too. The replay's world is its stand-in, which stays as it is until the request ends. */
muster_status request_world(page_request *request, const char **world);

/* Asks the world that the query names. The reply lives in the arena. */
muster_status request_ask(page_request *request, muster_performative act,
                          const Muster__Request *question, Muster__Reply **reply);

bool request_is_for_replay(const page_request *request);
/* Looks at the query's world, or at the replay. The sight lives in the arena. */
muster_status request_look(page_request *request, const Muster__Look *look, Muster__Sight *sight);
muster_status request_plan(page_request *request, Muster__Sight *sight);

/* Null unless it is finite. */
json_t *json_figure(double value);

#endif
