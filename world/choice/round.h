/* One round of exit choice. */
#ifndef MUSTER_CHOICE_ROUND_H
#define MUSTER_CHOICE_ROUND_H

#include "world/choice/choice.h"

/* The choice must have its guidebook. Sets `work` to the cost, in steps of one agent. */
muster_status muster_hold_round(muster_choice *choice, const muster_situation *now,
                                muster_notice_list *notices, uint64_t *work, muster_error *error);

#endif
