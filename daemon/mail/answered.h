/* The requests that an agent of the daemon has lately carried out, by their ids, so that a client's
 * retry gets the first answer and is not applied again. Errors are not kept, since they changed
 * nothing. Any thread may call these. */
#ifndef MUSTER_DAEMON_ANSWERED_H
#define MUSTER_DAEMON_ANSWERED_H

#include "daemon/mail/letter.h"

enum { MUSTER_ANSWERS_KEPT = 4096 };

typedef struct {
    uint8_t id[MUSTER_REQUEST_ID_BYTES];
    int64_t taken_ms;          /* When the request came: since 1970, as zclock_time gives it. */
    ProtobufCBinaryData reply; /* The packed Reply of its inform. */
} muster_kept_answer;

typedef struct muster_answered muster_answered;

/* It must outlast the letters that it admits. */
muster_answered *muster_answered_create(void);
void muster_answered_destroy(muster_answered *table);

/* Whether to carry out an opened letter. If so, and it has an id, its inform is kept as it is sent.
 * If not, it is a repeat, and only to be destroyed: it has been answered, or will be along with the
 * first. A retry so late that the first may have been forgotten fails. */
bool muster_answered_admit(muster_answered *table, muster_letter *letter);

/* For storing them. The visitor gets the oldest first, and must not call the table. */
void muster_answered_each(muster_answered *table,
                          void (*visit)(void *context, const muster_kept_answer *answer),
                          void *context);
/* Copies a stored one, which replaces any of its id. Give the oldest first. */
void muster_answered_restore(muster_answered *table, const muster_kept_answer *answer);

/* For letter.c: an admitted letter is being answered so, or destroyed. */
void muster_answered_note(const muster_letter *letter, Muster__Performative performative,
                          const Muster__Reply *reply);
void muster_answered_abandon(const muster_letter *letter);

#endif
