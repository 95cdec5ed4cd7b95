/* Those who subscribe to a world. Any thread may call. */
#ifndef MUSTER_DAEMON_SUBSCRIBERS_H
#define MUSTER_DAEMON_SUBSCRIBERS_H

#include "daemon/mail/letter.h"

typedef struct muster_subscribers muster_subscribers;

muster_subscribers *muster_subscribers_create(void);
void muster_subscribers_destroy(muster_subscribers *subscribers);

/* What a subscription is to: the ends of runs, a path (from 1 up), or a set of topics. */
typedef uint64_t muster_subject;
#define MUSTER_RUN_ENDS ((muster_subject)0)
#define MUSTER_BULLETIN_SUBJECTS ((muster_subject)1 << 63)
#define MUSTER_ANY_SUBJECT UINT64_MAX

/* On success it takes the letter, and agrees with `reply`. */
muster_status muster_subscribers_add(muster_subscribers *subscribers, muster_letter *letter,
                                     muster_subject subject, const Muster__Reply *reply,
                                     muster_error *error);
/* Ends the subscription in the letter's conversation. */
muster_status muster_subscribers_cancel(muster_subscribers *subscribers,
                                        const muster_letter *letter, muster_error *error);
void muster_subscribers_forget(muster_subscribers *subscribers, const muster_peer *peer);

bool muster_subscribers_want(muster_subscribers *subscribers, muster_subject subject);
void muster_subscribers_inform(muster_subscribers *subscribers, muster_subject subject,
                               const Muster__Reply *reply);
/* Ends those subscriptions. */
void muster_subscribers_fail(muster_subscribers *subscribers, muster_subject subject, uint64_t tick,
                             muster_status status, const muster_error *error);

#endif
