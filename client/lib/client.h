/* All that a client holds. */
#ifndef MUSTER_LIB_CLIENT_H
#define MUSTER_LIB_CLIENT_H

#include <stdatomic.h>

#include "client/lib/comeback/comeback.h"
#include "client/lib/comeback/ledger.h"
#include "client/lib/connection.h"
#include "client/lib/conversations/responder.h"
#include "client/lib/keys.h"
#include "client/lib/mail/inbox.h"
#include "client/lib/mail/outgoing.h"

struct muster_client {
    void *context;
    void *bus, *monitor;     /* NULL while not connected. */
    int interrupt;           /* An eventfd, readable while interrupted. */
    atomic_bool interrupted; /* The same, to read without a system call. */
    uint64_t serial;         /* Names monitors, questions and conversations. */
    uint64_t connections;    /* How often it has connected. */
    uint64_t links;          /* Rises with that, and whenever the link breaks. */
    uint64_t nonce;          /* Sets its conversations apart from those of other clients. */
    char endpoint[MAX_ENDPOINT_BYTES];
    client_keys keys, next_keys; /* Of this connection, and of those to come. */
    double silent_s;             /* How long it has waited since the daemon last stirred. */
    bool probed;
    comeback comeback;
    ledger ledger;

    bool has_registered, has_mailed; /* On this connection. */
    struct question *question;       /* The one that exchange_ask is waiting on. */
    struct news_feed *news_feeds;
    char *deserted_world; /* Where an interrupted path query may still be at work. */
    void *conversations;  /* A tsearch tree of the open ones. */
    responder_set responders;
    untold_serials untold;
    inbox inbox;
};

#endif
