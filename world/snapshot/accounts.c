/* What is kept for each id, on the host. */
#include "world/snapshot/parts.h"

static bool is_state(uint8_t state)
{
    return muster_life_state_word(state) != NULL;
}

static void make_room_for_lives(muster_archive *archive, muster_world *world)
{
    const size_t groups = world->rosters.count;
    uint32_t count = 0;
    for (size_t group = 0; group < groups; group++)
        count += world->rosters.items[group].count;
    if (!muster_archive_expect(archive, muster_archive_length(archive, "state", 0) == count,
                               "lives"))
        return;
    muster_crowd_make_room(world->crowd, count);
    for (uint32_t group = 0; group < groups; group++)
        memset(world->crowd->lives.reads_mail + world->rosters.items[group].first_id,
               muster_kind_of_group(world, group)->reads_mail, world->rosters.items[group].count);
}

void muster_keep_lives(muster_archive *archive, muster_world *world)
{
    muster_lives *lives = &world->crowd->lives;
    if (muster_archive_reads(archive))
        make_room_for_lives(archive, world);
    MUSTER_KEEP_ALL(archive, "state", lives->states, lives->count);
    MUSTER_KEEP_ALL(archive, "state_in_row", lives->in_rows, lives->count);
    MUSTER_KEEP_ALL(archive, "is_to_come", lives->is_to_come, lives->count);
    MUSTER_KEEP(archive, "first_changed", lives->low);
    MUSTER_KEEP(archive, "end_changed", lives->end);
    MUSTER_KEEP_LENGTH(archive, "stair_down", world->stair_shares);
    MUSTER_KEEP_MEMBER(archive, "stair_down", world->stair_shares, down);
    MUSTER_KEEP_MEMBER(archive, "stair_up", world->stair_shares, up);
    if (!muster_archive_reads(archive))
        return;

    bool sound = lives->end <= lives->count &&
                 world->stair_shares.count == (world->scenario->stairs.count ? lives->count : 0);
    for (uint32_t id = 0; id < lives->count; id++) {
        sound &=
            is_state(lives->states[id]) && is_state(lives->in_rows[id]) &&
            (lives->states[id] == lives->in_rows[id] || (id >= lives->low && id < lives->end)) &&
            (!lives->is_to_come[id] || lives->states[id] == MUSTER_INITIATED);
        lives->to_come += lives->is_to_come[id];
    }
    const double most = MUSTER_MAX_SPEED_M_S / MUSTER_MIN_SPEED_M_S + 1;
    for (size_t id = 0; id < world->stair_shares.count; id++)
        sound &= muster_is_within(world->stair_shares.items[id].down, 1 / most, most) &&
                 muster_is_within(world->stair_shares.items[id].up, 1 / most, most);
    muster_archive_expect(archive, sound, "lives");
}

void muster_keep_ledger(muster_archive *archive, muster_world *world)
{
    muster_ledger *ledger = &world->ledger;
    for (size_t i = 0; muster_archive_reads(archive) && i < world->groups.count; i++)
        muster_ledger_enrol(ledger, world->groups.items[i].guidance, world->rosters.items[i].count);
    MUSTER_KEEP_MEMBER(archive, "arrival_s", ledger->arrivals, time_s);
    MUSTER_KEEP_MEMBER(archive, "arrival_site", ledger->arrivals, site);
    MUSTER_KEEP_MEMBER(archive, "place", ledger->accounts, place);
    MUSTER_KEEP_MEMBER(archive, "is_awaited", ledger->accounts, awaited);
    MUSTER_KEEP_MEMBER(archive, "is_routed", ledger->accounts, routed);
    MUSTER_KEEP(archive, "removed", ledger->removed);
    MUSTER_KEEP(archive, "evacuating", ledger->evacuating);
    MUSTER_KEEP(archive, "last_arrival_s", ledger->last_arrival_s);
    MUSTER_KEEP(archive, "last_is_void", ledger->last_is_void);
    if (!muster_archive_reads(archive))
        return;

    const double now_s = world->tick * world->scenario->dt;
    bool sound = muster_is_within(ledger->last_arrival_s, 0.0, now_s) &&
                 ledger->removed <= ledger->accounts.count;
    ledger->awaited = 0;
    for (uint32_t id = 0; id < ledger->accounts.count; id++) {
        const muster_account account = ledger->accounts.items[id];
        const muster_arrival arrival = ledger->arrivals.items[id];
        sound &= muster_is_goal(world, account.place) && muster_is_goal(world, arrival.site) &&
                 !(arrival.time_s < 0.0 || arrival.time_s > now_s);
        ledger->arrived += !isnan(arrival.time_s);
        ledger->awaited += account.awaited;
        ledger->routed += account.routed;
        ledger->present[account.guidance] -= muster_world_states(world)[id] == MUSTER_REMOVED;
    }
    muster_archive_expect(archive, sound, "ledger");
}

void muster_keep_choice(muster_archive *archive, muster_world *world)
{
    muster_choice *choice = &world->choice;
    MUSTER_KEEP_MEMBER(archive, "groups.party", choice->groups, party);
    MUSTER_KEEP_MEMBER(archive, "groups.weighs", choice->groups, weighs);
    MUSTER_KEEP_LENGTH(archive, "exit", choice->minds);
    MUSTER_KEEP_MEMBER(archive, "exit", choice->minds, exit);
    MUSTER_KEEP_MEMBER(archive, "changes", choice->minds, changes);
    MUSTER_KEEP(archive, "rounds", choice->rounds);
    MUSTER_KEEP(archive, "last_tick", choice->last_tick);
    MUSTER_KEEP(archive, "next_tick", choice->next_tick);
    if (!muster_archive_reads(archive))
        return;

    bool sound = true;
    for (uint32_t i = 0; i < choice->groups.count; i++) {
        const muster_choosers group = choice->groups.items[i];
        sound &= muster_is_within(group.party, 1, MUSTER_LARGEST_PARTY) &&
                 (!muster_kind_of_group(world, i)->seeks || (group.party == 1 && !group.weighs));
    }
    for (size_t id = 0; id < choice->minds.count; id++)
        sound &= muster_is_goal(world, choice->minds.items[id].exit);
    muster_archive_expect(archive, sound, "choice of exits");
}
