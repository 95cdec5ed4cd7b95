/* When people think again. */
#include "world/choice/round.h"

static const double PAUSE_S = 2.0;

/* What rounds may cost for each tick between them, in steps of one agent: a tenth of the tick, and
 * enough that small worlds never wait. Counting work, and not time, keeps runs repeatable. */
enum { PEOPLE_PER_ALLOWED_STEP = 10, LEAST_ALLOWANCE = 500 };

void muster_choice_release(muster_choice *choice)
{
    muster_guidebook_destroy(choice->book);
    muster_necks_release(&choice->necks);
    free(choice->groups.items);
    free(choice->minds.items);
}

void muster_choice_enrol(muster_choice *choice, const muster_group *group, const muster_kind *kind,
                         uint32_t first_id)
{
    const bool follows = !group->is_body && muster_kind_follows_choice(kind);
    MUSTER_PUSH(choice->groups, (muster_choosers){first_id, group->count,
                                                  follows && group->party > 1 ? group->party : 1,
                                                  follows && !group->takes_nearest});
}

void muster_choice_overrule(muster_choice *choice, uint32_t group)
{
    choice->groups.items[group].weighs = false;
    choice->groups.items[group].party = 1;
}

void muster_choice_forget_ways(muster_choice *choice)
{
    muster_guidebook_destroy(choice->book);
    choice->book = NULL;
}

void muster_choice_reopen(muster_choice *choice, uint32_t tick, double dt)
{
    muster_choice_forget_ways(choice);
    for (size_t id = 0; id < choice->minds.count; id++)
        choice->minds.items[id].changes = 0;
    const uint32_t soonest = choice->last_tick + (uint32_t)(PAUSE_S / dt);
    if (choice->next_tick > soonest && choice->next_tick > tick)
        choice->next_tick = soonest;
}

static bool is_there_a_choice(const muster_choice *choice, const muster_scene *scene)
{
    uint32_t exits = 0;
    for (uint32_t site = 0; site < scene->site_count; site++)
        exits += scene->sites[site].is_exit;
    for (size_t i = 0; exits > 1 && i < choice->groups.count; i++)
        if (choice->groups.items[i].weighs || choice->groups.items[i].party > 1)
            return true;
    return false;
}

muster_status muster_choice_consider(muster_choice *choice, const muster_situation *now,
                                     muster_notice_list *notices, muster_error *error)
{
    if (now->tick < choice->next_tick || now->tick == 0)
        return MUSTER_OK;
    const uint32_t present = muster_crowd_count(now->crowd);
    uint64_t work = 0;
    if (present > 0 && is_there_a_choice(choice, now->scene)) {
        if (!choice->book)
            choice->book = muster_guidebook_create(now->scene, now->navigation, now->smallest_size,
                                                   now->caps, &choice->necks);
        MUSTER_TRY(muster_hold_round(choice, now, notices, &work, error));
        choice->rounds++;
    }
    const double earned =
        (double)work / (LEAST_ALLOWANCE + (double)present / PEOPLE_PER_ALLOWED_STEP);
    choice->last_tick = now->tick;
    choice->next_tick = (uint32_t)fmin(now->tick + fmax(PAUSE_S / now->dt, earned), MUSTER_NEVER);
    return MUSTER_OK;
}
