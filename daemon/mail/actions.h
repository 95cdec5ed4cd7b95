/* Every action of the ontology: whom it is for, by which performative, and who may ask for it. */
#ifndef MUSTER_DAEMON_ACTIONS_H
#define MUSTER_DAEMON_ACTIONS_H

#include "proto/wire.h"

typedef enum { MUSTER_TO_AMS, MUSTER_TO_DF, MUSTER_TO_WORLD } muster_addressee;

/* An administrator has all of them. */
typedef enum {
    MUSTER_FOR_NOBODY,
    MUSTER_FOR_OBSERVERS, /* And users. */
    MUSTER_FOR_USERS,
    MUSTER_FOR_OWNERS, /* The user whose world, agent or entry it is about. */
    MUSTER_FOR_ADMINISTRATORS,
} muster_right;

typedef struct {
    muster_addressee addressee;
    Muster__Performative performative;
    muster_right right;
} muster_action;

/* By its field's number in Request. NULL for one that the table lacks, which nobody may ask for. */
const muster_action *muster_action_find(unsigned number);

#endif
