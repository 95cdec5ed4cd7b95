/* A message that has arrived, and that the application has yet to take. */
#ifndef MUSTER_LIB_MAIL_LETTER_H
#define MUSTER_LIB_MAIL_LETTER_H

#include "client/lib/answer.h"

/* A letter is in the inbox's three queues, or in one other queue, by BY_AGE. */
typedef enum { BY_AGE, BY_AGENT, BY_CONVERSATION, LETTER_ORDERS } letter_order;

typedef struct letter {
    struct {
        struct letter *older, *newer;
    } links[LETTER_ORDERS];
    uint64_t serial; /* The daemon's. */
    uint64_t link;   /* Which of the client's links that serial belongs to. */
    uint64_t number; /* Rises in the inbox. */
    struct letter_queue *chains[LETTER_ORDERS]; /* Its queues in the inbox. */
    answer_header header;
    muster_message message; /* An answer: muster_free of it releases the letter. */
} letter;

/* Empty when zeroed. */
typedef struct letter_queue {
    letter *oldest, *newest;
} letter_queue;

muster_status letter_create(const Muster__Message *message, letter **made, muster_error *error);

void letter_append(letter_queue *queue, letter_order order, letter *mail);
/* Returns `mail`. */
letter *letter_unlink(letter_queue *queue, letter_order order, letter *mail);

#endif
