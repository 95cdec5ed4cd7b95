/* Those outside a world who have written to its batched agents. An id stands for one sender in one
 * conversation, awaiting one reply. Ids follow from the order of the letters alone, and are never
 * given twice, so an answer that comes too late cannot reach the wrong agent. */
#ifndef MUSTER_DAEMON_OUTSIDERS_H
#define MUSTER_DAEMON_OUTSIDERS_H

#include "base/memory.h"
#include "daemon/mail/letter.h"
#include "world/society.h"

typedef struct {
    uint32_t id;           /* With the bit MUSTER_OUTSIDER. */
    muster_letter *letter; /* The first with this return address, without its content. */
    bool has_sent_failure;
    bool has_unread_mail; /* As of the last time that room was made. */
    uint64_t last_use;
} muster_outsider;

/* Empty when zeroed. */
typedef struct {
    MUSTER_ARRAY(muster_outsider *) by_id;
    void *by_address; /* The root for tsearch. */
    uint32_t ids_given;
    uint64_t uses;
} muster_outsiders;

void muster_outsiders_release(muster_outsiders *outsiders);

/* Finds the letter's sender, or else enters it and keeps the letter. A full table forgets the half
 * that was used longest ago, but nobody whose mail is unread. NULL if that makes no room. */
muster_outsider *muster_outsiders_enter(muster_outsiders *outsiders, muster_letter *letter,
                                        muster_world *world);
/* Takes its letter. Its id must be the highest so far. */
muster_outsider *muster_outsiders_add(muster_outsiders *outsiders, muster_outsider outsider);
/* NULL if it was forgotten, or never given. */
muster_outsider *muster_outsiders_find(muster_outsiders *outsiders, uint32_t id);

#endif
