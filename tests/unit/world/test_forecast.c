/* The forecast of queues, against serving everyone one by one. */
#include <muster/random.h>

#include "tests/unit/unit.h"
#include "world/choice/forecast.h"

enum { NECKS = 12, TRAILS = 3, PEOPLE = 120, EXIT_LANE = 0 };

static uint32_t draws;

static float any_metres(void)
{
    return 1.0f + 30.0f * muster_fraction(muster_scramble(++draws));
}

/* Each neck leads to one that comes before it. If trails do not agree on that, they form rings. */
static muster_trail *any_trail(const muster_scene *scene, const muster_necks *necks, uint32_t shift)
{
    static const muster_field no_field;
    muster_trail *trail = muster_trail_create((muster_trail){scene, necks, .field = &no_field});
    for (uint32_t place = 0; place < NECKS - 1; place++) {
        const uint32_t back = 1 + muster_scramble(++draws) % 2;
        muster_noted_hop *hop = &trail->from_neck[1 + (place + shift) % (NECKS - 1)];
        hop->lane = place < back ? EXIT_LANE
                                 : muster_lane_of(1 + (place - back + shift) % (NECKS - 1), true);
        hop->metres = any_metres();
    }
    return trail;
}

/* At 1 m/s. Sets `out` to when each passes the exit, and returns how many turns were taken. */
static uint64_t serve_one_by_one(const muster_necks *necks, const muster_trek *treks, float *out)
{
    float free_at[NECKS] = {0};
    uint32_t lanes[PEOPLE];
    for (int i = 0; i < PEOPLE; i++) {
        out[i] = treks[i].first.metres;
        lanes[i] = treks[i].first.lane;
    }
    for (uint64_t turns = 0;; turns++) {
        int next = -1;
        for (int i = 0; i < PEOPLE; i++)
            if (lanes[i] != MUSTER_NO_LANE && (next < 0 || out[i] < out[next]))
                next = i;
        if (next < 0)
            return turns;
        const uint32_t neck = lanes[next] / 2;
        const float passing = fmaxf(out[next], free_at[neck]);
        free_at[neck] = passing + necks->all.items[neck].headway;
        const muster_hop hop = muster_trail_on(treks[next].trail, lanes[next]);
        out[next] = passing + (hop.lane == MUSTER_NO_LANE ? 0.0f : hop.metres);
        lanes[next] = hop.lane;
    }
}

START_TEST(each_is_served_in_the_order_of_arrival)
{
    draws = 10000 * (uint32_t)_i;
    muster_scene_site way_out = {.is_exit = true};
    const muster_scene scene = {.sites = &way_out, .site_count = 1};
    muster_necks necks = {0};
    for (int i = 0; i < NECKS; i++)
        MUSTER_PUSH(necks.all, (muster_neck){.headway = any_metres() / 20});
    muster_trail *trails[TRAILS];
    for (uint32_t i = 0; i < TRAILS; i++)
        trails[i] = any_trail(&scene, &necks, i * ((uint32_t)_i % 4));
    muster_trek treks[PEOPLE];
    for (int i = 0; i < PEOPLE; i++) {
        const uint32_t lane = muster_lane_of(1 + muster_scramble(++draws) % (NECKS - 1), true);
        treks[i] = (muster_trek){trails[i % TRAILS], .first = {lane, any_metres(), 0.0f}};
        for (muster_hop hop = treks[i].first; hop.lane != MUSTER_NO_LANE;
             hop = muster_trail_on(treks[i].trail, hop.lane))
            treks[i].metres += hop.metres;
    }

    float out[PEOPLE];
    muster_pool *pool = muster_pool_create(1 + (uint32_t)_i % 3);
    muster_forecast forecast = muster_forecast_create(&necks, treks, PEOPLE, 1.0f, 1.0f, pool);
    muster_pool_destroy(pool);
    ck_assert_uint_eq(forecast.hops, serve_one_by_one(&necks, treks, out));
    muster_estimate estimates[PEOPLE];
    for (uint32_t first = 0, count = 1; first < PEOPLE; first += count++) /* 1 to 15 at once. */
        muster_forecast_estimate_all(&forecast, treks + first, count, estimates + first);
    for (int i = 0; i < PEOPLE; i++) {
        ck_assert_float_eq_tol(estimates[i].total, out[i], 1e-3f);
        ck_assert_int_eq(estimates[i].exit, 0);
    }
    muster_forecast_release(&forecast);
    for (int i = 0; i < TRAILS; i++)
        muster_trail_destroy(trails[i]);
    muster_necks_release(&necks);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_is_served_in_the_order_of_arrival, 0, 16);
}
