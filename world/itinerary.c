#include "world/itinerary.h"

#include "base/life_cycle.h"
#include "world/people/dice.h"
#include "world/people/recruit.h"

void muster_itinerary_release(muster_itinerary *itinerary)
{
    for (size_t i = 0; i < itinerary->count; i++) {
        free(itinerary->items[i].stops);
        free(itinerary->items[i].travellers);
    }
    free(itinerary->items);
}

void muster_itinerary_enrol(muster_itinerary *itinerary, const muster_group *group,
                            const muster_rows *rows)
{
    muster_tour tour = {
        .first_id = rows->id[0],
        .count = rows->count,
        .stop_count = (uint32_t)group->via.count,
        .party = group->party ? group->party : 1,
        .stops = muster_copy(group->via.items, group->via.count, sizeof(muster_stop)),
        .travellers = MUSTER_NEW(muster_traveller, rows->count),
    };
    for (uint32_t row = 0; row < rows->count; row++) {
        tour.travellers[row].goal = rows->goal[row];
        rows->goal[row] = tour.stops[0].place;
    }
    MUSTER_PUSH(*itinerary, tour);
}

static muster_tour *tour_of(const muster_itinerary *itinerary, uint32_t id)
{
    uint32_t i = muster_count_below(itinerary->items, (uint32_t)itinerary->count,
                                    sizeof(muster_tour), id + 1);
    muster_tour *tour = i > 0 ? &itinerary->items[i - 1] : NULL;
    return tour && id - tour->first_id < tour->count ? tour : NULL;
}

void muster_itinerary_cancel(muster_itinerary *itinerary, uint32_t first_id, uint32_t count)
{
    muster_tour *tour = count > 0 ? tour_of(itinerary, first_id) : NULL;
    if (tour)
        tour->count = tour->waiting = 0;
}

static void set_waiting(muster_tour *tour, muster_traveller *traveller, bool waits)
{
    tour->waiting += (uint32_t)waits - traveller->waits;
    traveller->waits = waits;
}

static uint64_t draw_wait(const muster_tour *tour, uint32_t id, uint32_t stop,
                          const muster_scenario *scenario)
{
    muster_dice dice = {scenario->seed, id - (id - tour->first_id) % tour->party,
                        MUSTER_DICE_WAIT + stop, 0};
    return muster_ticks_in(
        muster_distribution_draw(&tour->stops[stop].wait, muster_dice_roll, &dice), scenario->dt);
}

void muster_itinerary_hear(muster_itinerary *itinerary, const muster_report *report,
                           const muster_scenario *scenario, uint32_t tick)
{
    const bool settled = report->type == MUSTER_REPORT_SETTLED;
    muster_tour *tour =
        settled || report->type == MUSTER_REPORT_DEPARTED ? tour_of(itinerary, report->id) : NULL;
    if (!tour)
        return;
    muster_traveller *traveller = &tour->travellers[report->id - tour->first_id];
    set_waiting(tour, traveller, settled && traveller->stop < tour->stop_count);
    if (traveller->waits)
        traveller->until = tick + draw_wait(tour, report->id, traveller->stop, scenario);
}

bool muster_itinerary_holds(const muster_itinerary *itinerary, uint32_t id)
{
    const muster_tour *tour = tour_of(itinerary, id);
    return tour && tour->travellers[id - tour->first_id].waits;
}

/* How many stops all who are still present have reached. */
static uint32_t stops_reached(const muster_tour *tour, const uint8_t *states)
{
    uint32_t least = tour->stop_count;
    for (uint32_t i = 0; i < tour->count; i++) {
        uint32_t reached = tour->travellers[i].stop + tour->travellers[i].waits;
        if (states[tour->first_id + i] != MUSTER_REMOVED && reached < least)
            least = reached;
    }
    return least;
}

static bool move_tour_on(muster_tour *tour, const uint8_t *states, uint32_t tick,
                         muster_notice_list *notices)
{
    const uint32_t reached = stops_reached(tour, states);
    bool timed = false;
    for (uint32_t i = 0; i < tour->count; i++) {
        muster_traveller *traveller = &tour->travellers[i];
        const bool early = traveller->waits && tick < traveller->until;
        timed |= early && states[tour->first_id + i] != MUSTER_REMOVED;
        if (!traveller->waits || early ||
            (tour->stops[traveller->stop].together && traveller->stop >= reached))
            continue;
        set_waiting(tour, traveller, false);
        muster_notice notice = {.id = tour->first_id + i, .site = MUSTER_MOVE_ON};
        notice.next_goal = ++traveller->stop < tour->stop_count ? tour->stops[traveller->stop].place
                                                                : traveller->goal;
        MUSTER_PUSH(*notices, notice);
    }
    return timed;
}

bool muster_itinerary_move_on(muster_itinerary *itinerary, const uint8_t *states, uint32_t tick,
                              muster_notice_list *notices)
{
    bool timed = false;
    for (size_t i = 0; i < itinerary->count; i++)
        if (itinerary->items[i].waiting > 0)
            timed |= move_tour_on(&itinerary->items[i], states, tick, notices);
    return timed;
}
