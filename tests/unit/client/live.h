/* A musterd of the test's own, at $MUSTERD, and two clients of it: `here` and `there`. */
#ifndef MUSTER_TESTS_UNIT_CLIENT_LIVE_H
#define MUSTER_TESTS_UNIT_CLIENT_LIVE_H

#include <muster/muster.h>

#include "tests/unit/unit.h"

#define HANG_S 100.0 /* Only so that a hang ends; no test depends on speed. */

extern muster_error error;
extern muster_client *here, *there;

/* Gives each test of the case its own. */
void use_live_daemon(TCase *tests);
/* Likewise, on a socket file at `endpoint`, to which clients come back. */
void use_lasting_daemon(TCase *tests);
extern char endpoint[];
void start_daemon(void);
void end_daemon(int signal_number);

#define ENROL(client, ...)                                                                         \
    assert_ok(muster_register_agents(client, (const char *[]){__VA_ARGS__},                        \
                                     sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *), NULL, \
                                     &error))

/* MESSAGE(INFORM, "ann", MUSTER_TO("bob")) */
#define MESSAGE(ACT, from, ...)                        \
    (&(muster_message){.size = sizeof(muster_message), \
                       .performative = MUSTER_##ACT,   \
                       .sender.name = (from),          \
                       __VA_ARGS__})
#define LIKE(...) (&(muster_template){.size = sizeof(muster_template), __VA_ARGS__})

/* Each waits for a message, which is released at the end of the test. */
const muster_message *receive(muster_client *client, const muster_template *like);
const muster_message *next_of(muster_conversation *conversation);
/* Has an answer released at the end of the test. */
void release_later(const void *answer);

/* Afterwards, all that either client has sent so far is with its receiver. */
void settle(void);
void assert_no_mail(muster_client *client);

#define assert_says(message, ACT, text)                                 \
    do {                                                                \
        const muster_message *said_ = (message);                        \
        ck_assert_ptr_nonnull(said_);                                   \
        ck_assert_str_eq(muster_performative_name(said_->performative), \
                         muster_performative_name(MUSTER_##ACT));       \
        ck_assert_str_eq(said_->content, text);                         \
    } while (0)

#define assert_fails(call, STATUS, words)                                 \
    do {                                                                  \
        ck_assert_int_eq(call, MUSTER_##STATUS);                          \
        ck_assert_msg(strstr(error.message, words), "%s", error.message); \
    } while (0)

#endif
