#include "world/gates.h"

#include <muster/random.h>

/* A gate saves up its flow for this long, so that someone who fumbles a turn does not lower it. */
static const double SAVING_S = 0.25;

enum { FEWEST_FOR_A_FLOW = 10 };

muster_gates muster_gates_create(const muster_scenario *scenario)
{
    return (muster_gates){
        .scenario = scenario,
        .counts = MUSTER_NEW(uint32_t, scenario->sites.count),
        .widths = MUSTER_NEW(muster_width, scenario->sites.count),
        .flows = MUSTER_NEW(double, scenario->sites.count),
        .allowances = MUSTER_NEW(double, scenario->sites.count),
        .passers = MUSTER_NEW(uint32_t, scenario->sites.count),
        .passages = MUSTER_NEW(muster_passages, scenario->sites.count),
    };
}

void muster_gates_release(muster_gates *gates)
{
    free(gates->counts);
    free(gates->widths);
    free(gates->flows);
    free(gates->allowances);
    free(gates->passers);
    free(gates->passages);
    free(gates->claims.items);
}

bool muster_gates_cap(muster_gates *gates, muster_terrain *terrain, int site, double max_flow)
{
    const double by_code = gates->widths[site].flow;
    const bool was_capped = gates->flows[site] > 0.0;
    if (!was_capped)
        gates->allowances[site] = 1.0;
    gates->flows[site] =
        by_code > 0.0 && (max_flow == 0.0 || by_code < max_flow) ? by_code : max_flow;
    const bool is_capped = gates->flows[site] > 0.0;
    terrain->sites[site].gated = is_capped;
    return is_capped != was_capped;
}

muster_status muster_gates_set_up(muster_gates *gates, muster_terrain *terrain, muster_error *error)
{
    const muster_scenario *scenario = gates->scenario;
    if (scenario->by_code)
        MUSTER_TRY(muster_widths_measure(terrain, gates->widths, error));
    for (size_t site = 0; site < scenario->sites.count; site++)
        if (scenario->sites.items[site].type != MUSTER_PLACE)
            muster_gates_cap(gates, terrain, (int)site, scenario->sites.items[site].max_flow);
    return MUSTER_OK;
}

static void add_claim(muster_gates *gates, const muster_report *report, uint32_t tick)
{
    if (gates->passers[report->site] == report->id + 1)
        return;
    /* A fresh draw each tick: no id is favoured, and one who is wedged in holds nobody up. */
    uint32_t turn = muster_philox(gates->scenario->seed, report->id, tick, 0, MUSTER_DRAW_TURN).a;
    MUSTER_PUSH(gates->claims, (muster_claim){report->id, turn, report->site});
}

void muster_gates_hear(muster_gates *gates, const muster_report *report, uint32_t tick)
{
    if (report->site < 0 || report->type == MUSTER_REPORT_ROUTE)
        return;
    if (report->type == MUSTER_REPORT_CLAIM) {
        add_claim(gates, report, tick);
    } else if (report->type == MUSTER_REPORT_DEPARTED ||
               report->type == MUSTER_REPORT_TURNED_BACK) {
        gates->counts[report->site]--;
        gates->allowances[report->site]++;
    } else {
        if (gates->counts[report->site]++ == 0)
            gates->passages[report->site].first = tick;
        gates->passages[report->site].last = tick;
        gates->allowances[report->site]--;
        gates->passers[report->site] = report->id + 1;
    }
}

static int by_gate_and_turn(const void *a, const void *b)
{
    const muster_claim *first = a, *second = b;
    if (first->site != second->site)
        return first->site < second->site ? -1 : 1;
    if (first->turn != second->turn)
        return first->turn < second->turn ? -1 : 1;
    return (first->id > second->id) - (first->id < second->id);
}

bool muster_gates_grant(muster_gates *gates, muster_notice_list *notices)
{
    const muster_site *sites = gates->scenario->sites.items;
    for (size_t site = 0; site < gates->scenario->sites.count; site++)
        gates->allowances[site] =
            fmin(gates->allowances[site] + gates->flows[site] * gates->scenario->dt,
                 1.0 + gates->flows[site] * SAVING_S);
    memset(gates->passers, 0, gates->scenario->sites.count * sizeof *gates->passers);
    if (gates->claims.count == 0)
        return false;

    bool waiting = false;
    double room = 0.0;
    qsort(gates->claims.items, gates->claims.count, sizeof(muster_claim), by_gate_and_turn);
    for (size_t i = 0; i < gates->claims.count; i++) {
        muster_claim claim = gates->claims.items[i];
        const muster_claim *before = i > 0 ? &gates->claims.items[i - 1] : NULL;
        if (before && before->site == claim.site && before->id == claim.id)
            continue;
        if (!before || before->site != claim.site) {
            bool is_place = sites[claim.site].type == MUSTER_PLACE;
            room = is_place ? (double)sites[claim.site].capacity - gates->counts[claim.site]
                            : gates->allowances[claim.site];
            waiting |= !is_place && room < 1.0;
        }
        if (room-- >= 1.0)
            MUSTER_PUSH(*notices, (muster_notice){.id = claim.id, .site = claim.site});
    }
    gates->claims.count = 0;
    return waiting;
}

double muster_gates_flow(const muster_gates *gates, size_t site)
{
    uint32_t ticks = gates->passages[site].last - gates->passages[site].first;
    if (gates->counts[site] < FEWEST_FOR_A_FLOW || ticks == 0)
        return 0;
    return (gates->counts[site] - 1) / (ticks * gates->scenario->dt);
}

bool muster_gates_is_full(const muster_gates *gates, int32_t site)
{
    uint32_t capacity = site < 0 ? 0 : gates->scenario->sites.items[site].capacity;
    return capacity > 0 && gates->counts[site] >= capacity;
}
