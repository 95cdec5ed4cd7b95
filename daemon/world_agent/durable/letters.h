/* Letters as a world's file holds them. */
#ifndef MUSTER_DAEMON_DURABLE_LETTERS_H
#define MUSTER_DAEMON_DURABLE_LETTERS_H

#include "daemon/mail/answered.h"
#include "daemon/store/state.pb-c.h"

/* Borrows from the letter, and takes NULL too. `life` tells this start of the daemon from earlier
 * ones, which gave the same numbers to other connections. */
Muster__Stored__Letter *muster_letter_store(const muster_letter *letter, uint64_t life,
                                            muster_answer *memory);

/* Its answers go nowhere, unless its request is sent again, which `answered` then recognises.
 * NULL if its request cannot be read. */
muster_letter *muster_letter_recall(const Muster__Stored__Letter *stored, const muster_origin *home,
                                    muster_answered *answered);

/* Borrows likewise. */
Muster__Stored__Answer muster_kept_answer_store(const muster_kept_answer *answer);
void muster_kept_answer_recall(const Muster__Stored__Answer *stored, muster_answered *answered);

#endif
