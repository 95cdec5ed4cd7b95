/* The fixtures in format-1/ were saved from these scenarios, so leave their plans and sites alone.
 */
#include "kernels/rows.h"
#include "tests/unit/world/snapshot/snapshots.h"

#define DOOR "doors: {middle: " OPENING "}\n"
#define STOREY "plan: 'POLYGON ((0 0, 20 0, 20 6, 0 6, 0 0))'"

const play plays[PLAY_COUNT] = {
    [HALL] =
        {.name = "hall",
         TWO_ROOMS DOOR
         "dt: 0.1\nseed: 5\n"
         "exits: {east: {shape: " EAST_EXIT ", max_flow: 0.4}, west: {shape: " WEST_EXIT
         ", max_flow: 0.3}, north: 'LINESTRING (17 6, 18 6)'}\n"
         "places: {canteen: {shape: " CANTEEN ", capacity: 7},"
         " desk: 'POLYGON ((7 4, 9 4, 9 6, 7 6, 7 4))'}\n"
         "zones: {fire: {shape: 'POLYGON ((3 1, 5 1, 5 5, 3 5, 3 1))', hazard: true},"
         " smoke: {shape: " CANTEEN ", speed_factor: 0.5, active: false}}\n"
         "groups:\n"
         "- {name: staff, count: 40, premovement: {uniform: [0, 9]}, params: {earshot: 1}}\n"
         "- {name: tour, count: 6, party: 3, speed: {uniform: [1, 2]}, goal: canteen, via:"
         " [{place: desk, wait: {uniform: [1, 3]}, together: true}, {place: canteen, wait: 1}]}\n"
         "- {name: guests, count: 8, goal: canteen, radius: 0.18}\n"
         "- {name: late, count: 30, party: 2, enter: {from: 1, rate: 6},"
         " area: 'POLYGON ((1 0, 2 0, 2 1, 1 1, 1 0))'}\n"
         "- {name: fast, kind: orca, count: 4}\n"
         "events: [{at: 14, send: guests, to: west}]",
         {"{close: middle}", "{open: middle}", "{close: north}", "{open: north}",
          "{activate: smoke}", "{deactivate: fire}", "{activate: fire}",
          "{cap: middle, max_flow: 1}", "{cap: east, max_flow: none}",
          "{at: 16, send: fast, to: north}", "{at: 15, send: tour, to: desk}",
          "{at: 18, alarm: true}"},
         {"{count: 2, kind: clearpath}", "{count: 3, enter: {from: 12, rate: 2}, radius: 0.2}",
          "{count: 2, goal: desk}", "{count: 9000, goal: desk, radius: 0.3}"},
         {"east", "west", "desk"},
         .has_bodies = true},
    [VISIT] = {.name = "visit",
               "plan: POLYGON ((0 0, 8 0, 8 4, 0 4, 0 0))\ndt: 0.1\n"
               "exits: {west: 'LINESTRING (0 1, 0 3)', east: 'LINESTRING (8 1, 8 3)'}\n"
               "places: {desk: 'POLYGON ((2 0, 4 0, 4 2, 2 2, 2 0))', shop: 'POLYGON ((4 2, 6 2, 6 "
               "4, 4 4, 4 2))'}\n"
               "zones: {a: {shape: 'POLYGON ((1 -1, 1.5 -1, 1.5 5, 1 5, 1 -1))', hazard: true, "
               "active: false},"
               " b: {shape: 'POLYGON ((6.5 -1, 7 -1, 7 5, 6.5 5, 6.5 -1))', hazard: true, active: "
               "false}}\n"
               "groups: [{count: 10, goal: shop, premovement: {uniform: [0, 4]}, via: [{place: "
               "desk, wait: {uniform: [1, 3]}},"
               " {place: shop, wait: {gamma: [2, 1], min: 1, max: 3}}, {place: desk, wait: 1}]}, "
               "{count: 3, goal: shop}]\n"
               "events: [{at: 15, alarm: true}, {at: 15, activate: a}, {at: 15, activate: b},"
               " {at: 17, cap: west, max_flow: 0.5}]",
               {NULL},
               {"{count: 2, goal: desk, premovement: 5}"}},
    [TOWER] = {.name = "tower",
               "dt: 0.1\nprofile: code\nawait_alarm: true\n"
               "floors: {ground: {" STOREY ", level: 0}, first: {" STOREY ", level: 2}}\n"
               "stairs: {flight: {top: {floor: first, shape: 'LINESTRING (20 1, 20 3)'},"
               " bottom: {floor: ground, shape: 'LINESTRING (20 3.5, 20 5.5)'}, length: 4}}\n"
               "exits: {out: {floor: ground, shape: 'LINESTRING (14 0, 15 0)'}}\n"
               "groups: [{floor: first, count: 16, area: " CANTEEN ", params: {earshot: 2}},"
               " {floor: ground, count: 4, enter: {rate: 0.5}}]\nevents: [{at: 2, alarm: true}]",
               {"{close: flight}", "{open: flight}", "{open: flight}"},
               {"{floor: first, count: 2, stair_speed: {down: 0.9, up: 0.5}}"},
               {"out"},
               .floor = "first",
               .has_bodies = true},
    [SEEKERS] = {.name = "seekers",
                 TWO_ROOMS DOOR
                 "dt: 0.1\ngroups:\n"
                 "- {name: red, kind: seeker, count: 12, premovement: {uniform: [0, 8]}}\n"
                 "- {name: blue, kind: momentum, count: 4, route: {smooth: true, clearance: 0.3}}\n"
                 "- {kind: pilgrim, count: 6, params: {stays_until: 12}, route: {graph: grid},"
                 " premovement: {uniform: [0, 8]}}\n"
                 "- {kind: seeker, count: 20, enter: {from: 3, rate: 2}, params: {memory: 0}}",
                 {"{close: middle}", "{open: middle}", "{send: red, to: [1, 1]}",
                  "{at: 15, send: blue, to: [19, 5]}"},
                 {"{kind: pilgrim, count: 2, route: {graph: quadtree, planner: theta}}"}},
    [STAGES] = {.name = "stages",
                TWO_ROOMS DOOR
                "dt: 0.1\nexits: {east: " EAST_EXIT "}\ngroups:\n"
                "- {kind: continuum, count: 8, params: {cell_size: 1}}\n"
                "- {name: red, kind: squad, count: 6, goal: [18, 5]}\n"
                "- {name: blue, kind: grid, count: 6, via: [[5, 5]], params: {cell: 1, stay: 1}}",
                {"{close: middle}", "{open: middle}", "{open: middle}", "{send: red, to: [1, 1]}",
                 "{at: 12, send: blue, to: [15, 3]}"},
                {"{kind: continuum, count: 2, params: {cell_size: 1}}", "{kind: squad, count: 2}"}},
    [SENTRIES] = {.name = "sentries",
                  TWO_ROOMS "dt: 0.1\ngroups: [{kind: sentry, count: 12, params: {drift: 0.1}}]",
                  {NULL},
                  {"{kind: sentry, count: 1}"}},
    /* It starts with nobody, and stalls or completes now and then. */
    [LEAN] = {.name = "lean",
              TWO_ROOMS "dt: 0.25\nexits: {east: " EAST_EXIT ", west: " WEST_EXIT "}",
              {"{close: east}", "{close: west}", "{close: west}", "{open: east}"},
              {"{kind: seeker, count: 2}", "{kind: seeker, count: 1, enter: {rate: 1}}",
               "{count: 2, enter: {from: 40, rate: 1}}", "{count: 0, kind: continuum}"}},
};

static uint32_t pick(uint64_t *dice, uint32_t count)
{
    return (uint32_t)unit_random(dice, 0, count);
}

static const char *pick_text(uint64_t *dice, const char *const *texts)
{
    uint32_t count = 0;
    while (texts[count])
        count++;
    return texts[pick(dice, count)];
}

static bool write_to(uint64_t *dice, muster_id_range some)
{
    const muster_mail mails[] = {
        {MUSTER_TOPIC("speed"), TEST_OUTSIDER, MUSTER_QUERY_REF, {0}},
        {MUSTER_TOPIC("ping"), TEST_OUTSIDER, MUSTER_REQUEST, {(float)pick(dice, 16), 2, 3, 4}},
        {MUSTER_TOPIC("shout"), TEST_OUTSIDER, MUSTER_REQUEST, {6, 2}},
        {MUSTER_TOPIC("wait"), TEST_OUTSIDER, MUSTER_REQUEST, {0}},
        {MUSTER_TOPIC("report"), TEST_OUTSIDER, MUSTER_REQUEST, {0}},
        {MUSTER_TOPIC("alarm"), TEST_OUTSIDER, MUSTER_INFORM, {0}}};
    const uint32_t choices = MUSTER_COUNT_OF(mails) - (progress().time_s < 13);
    return muster_world_post(world, some, &mails[pick(dice, choices)], NULL) == MUSTER_OK;
}

static bool steer(uint64_t *dice, const play *script)
{
    size_t count;
    const muster_roster *rosters = muster_world_rosters(world, &count);
    muster_steering order = {.type = pick(dice, 3)};
    order.goal = pick_text(dice, script->goals);
    const bool drives = order.type == MUSTER_STEER_AT_VELOCITY;
    order.x = drives ? unit_random(dice, -4, 4) : unit_random(dice, 0, 20);
    order.y = unit_random(dice, 0, 6);
    const uint32_t id = rosters[pick(dice, (uint32_t)count)].first_id;
    return muster_world_steer(world, id, &order, NULL) == MUSTER_OK;
}

bool meddle(const play *script, uint64_t seed)
{
    uint64_t dice = muster_hash_mix(seed, 0);
    const uint32_t agents = progress().agents, what = pick(&dice, 100);
    const muster_id_range some = {pick(&dice, agents - (agents > 0)), agents > 1 ? 2 : 0};
    const muster_body_def body = {
        .name = "warden", .x = unit_random(&dice, 0, 20), .y = 3, .floor = script->floor};
    if (what < 30)
        return muster_world_change_state(world, some, 1 + pick(&dice, what < 6 ? 6 : 5)) > 0;
    if (what < 60)
        return write_to(&dice, some);
    if (what < 64)
        return script->events[0] && send_event(pick_text(&dice, script->events)) == MUSTER_OK;
    if (what < 67)
        return spawn(pick_text(&dice, script->groups), NULL) == MUSTER_OK;
    if (what < 70)
        return script->has_bodies &&
               muster_world_embody(world, &body, &(uint32_t){0}, NULL) == MUSTER_OK;
    return script->has_bodies && steer(&dice, script);
}

snapshot save_midway(const play *script)
{
    start(script->scenario, NULL);
    for (uint64_t tick = 0; tick < 60; tick++) {
        step();
        meddle(script, 2 * tick);
        meddle(script, 2 * tick + 1);
    }
    return save();
}
