/* The DF, bodies and bulletins, through libmuster and a real daemon. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/unit/client/live.h"

#define ENTRY(...)                                 \
    (&(muster_entry){.size = sizeof(muster_entry), \
                     .service_count = 1,           \
                     .services = &(muster_service){__VA_ARGS__}})
#define STEERING(...) (&(muster_steering){.size = sizeof(muster_steering), __VA_ARGS__})

START_TEST(entries_are_found_page_by_page_and_kept_by_their_owners)
{
    ENROL(there, "ann", "bob");
    const muster_property floor = {"floor", "2", true};
    muster_entry *entry =
        ENTRY(.name = "sweep", .type = "warden", .languages = {1, (const char *[]){"en"}},
              .property_count = 1, .properties = &floor);
    assert_ok(muster_register_entry(there, "ann", entry, NULL, &error));
    entry->lease_s = 1000;
    assert_ok(muster_register_entry(there, "bob", entry, NULL, &error));
    ck_assert_int_eq(muster_register_entry(there, "bob", entry, NULL, NULL), MUSTER_REFUSED);
    ck_assert_int_eq(muster_deregister_entry(there, "ann", "bob", NULL), MUSTER_REFUSED);

    muster_entry_search search = {
        .size = sizeof search, .like = ENTRY(.type = "WARDEN"), .limit = 1};
    for (int i = 0; i < 2; i++) {
        const muster_entry_page *page = NULL;
        assert_ok(muster_search_entries(here, &search, &page, &error));
        release_later(page);
        const muster_entry *found = page->entries[0];
        ck_assert_str_eq(found->agent.name, i ? "bob@muster" : "ann@muster");
        ck_assert_int_eq(found->expires_ms > 0, i);
        ck_assert_str_eq(found->services[0].languages.items[0], "en");
        ck_assert(found->services[0].properties[0].term);
        search.page = page->next;
    }
    ck_assert_ptr_null(search.page);
}
END_TEST

START_TEST(a_subscriber_hears_of_entries_that_come_and_go)
{
    ENROL(there, "ann");
    muster_conversation *feed = NULL;
    assert_ok(muster_subscribe_entries(here, ENTRY(.type = "warden"), &feed, &error));
    ck_assert_uint_eq(next_of(feed)->notice->changes->matching_count, 0);
    assert_ok(
        muster_register_entry(there, "ann", ENTRY(.name = "s", .type = "warden"), NULL, &error));
    ck_assert_str_eq(next_of(feed)->notice->changes->matching[0]->agent.name, "ann@muster");
    assert_ok(muster_modify_entry(there, "ann", ENTRY(.name = "s", .type = "medic"), NULL, &error));
    ck_assert_str_eq(next_of(feed)->notice->changes->gone[0]->agent.name, "ann@muster");

    assert_ok(muster_conversation_cancel(feed, HANG_S, &error));
    ck_assert_int_eq(next_of(feed)->performative, MUSTER_INFORM);
    ck_assert_ptr_null(next_of(feed));
    muster_conversation_close(feed);
    assert_ok(muster_deregister_entry(there, "ann", NULL, &error));
}
END_TEST

static void create_room(void)
{
    char path[] = "/tmp/muster-test-XXXXXX";
    int file = mkstemp(path);
    dprintf(file,
            "plan: POLYGON ((0 0, 8 0, 8 4, 0 4, 0 0))\nexits: {east: 'LINESTRING (8 1, 8 3)'}\n");
    close(file);
    muster_world_options options = {.size = sizeof options, .name = "w"};
    muster_status status = muster_create_world(here, path, &options, NULL, &error);
    unlink(path);
    assert_ok(status);
}

START_TEST(a_body_goes_where_it_is_steered)
{
    create_room();
    ENROL(there, "ann");
    const muster_whereabouts *found = NULL;
    muster_conversation *first = NULL, *second = NULL;
    assert_ok(muster_embody(there, "w", "ann", (muster_vector){1, 2}, NULL, NULL, &error));
    assert_ok(muster_steer(there, "w", "ann", STEERING(.velocity = &(muster_vector){0, 0.5}), NULL,
                           &error));
    assert_ok(muster_step_world(here, "w", 40, &error));
    assert_ok(muster_locate(here, "w", "ann", &found, &error));
    ck_assert_double_eq_tol(found->position.y, 3, 0.2);
    muster_free(found);

    ck_assert_int_ne(muster_steer(there, "w", "ann", STEERING(.goal = "west"), &first, &error),
                     MUSTER_OK);
    ck_assert_ptr_nonnull(strstr(error.message, "west"));
    assert_fails(muster_steer(there, "w", "ann", NULL, NULL, &error), INVALID,
                 "one of goal, point");
    assert_ok(
        muster_steer(there, "w", "ann", STEERING(.point = &(muster_vector){4, 1}), &first, &error));
    assert_ok(muster_steer(there, "w", "ann", STEERING(.goal = "east"), &second, &error));
    ck_assert_int_eq(next_of(first)->performative, MUSTER_FAILURE);
    assert_ok(muster_run_world(here, "w", NULL, &error));
    ck_assert_str_eq(next_of(second)->notice->whereabouts->site, "east");
    muster_conversation_close(first);
    muster_conversation_close(second);
    assert_no_mail(there);
}
END_TEST

START_TEST(a_body_that_is_given_up_counts_as_removed)
{
    create_room();
    ENROL(here, "ann");
    assert_ok(muster_embody(here, "w", "ann", (muster_vector){1, 2}, NULL, NULL, &error));
    assert_ok(muster_disembody(here, "w", "ann", &error));
    const muster_world_info *world = NULL;
    assert_ok(muster_get_world(here, "w", &world, &error));
    ck_assert(world->agents == 1 && world->removed == 1 && world->arrived == 0);
    muster_free(world);
}
END_TEST

START_TEST(only_a_world_is_asked_about_bodies)
{
    ENROL(here, "ann", "bob");
    assert_fails(muster_embody(here, "bob", "ann", (muster_vector){1, 2}, NULL, NULL, &error),
                 NOT_FOUND, "not a world");
    assert_fails(muster_steer(here, "bob", "ann", STEERING(.goal = "east"), NULL, &error),
                 NOT_FOUND, "not a world");
    assert_fails(muster_disembody(here, "bob", "ann", &error), NOT_FOUND, "not a world");
    assert_no_mail(here);
}
END_TEST

START_TEST(bulletins_are_kept_in_order_until_they_are_taken)
{
    create_room();
    muster_subscription *news = NULL;
    assert_fails(muster_subscribe(here, "w", 0, &news, &error), INVALID, "name a topic");
    assert_fails(muster_subscribe(here, "v", MUSTER_TOPIC_STALLS, &news, &error), NOT_FOUND, "'v'");
    assert_ok(muster_subscribe(here, "w", MUSTER_TOPIC_ARRIVALS, &news, &error));
    assert_fails(muster_subscription_next(news, 0, NULL, &error), TIMEOUT, "no bulletin");

    const muster_world_info *world = NULL;
    muster_run_options options = {.size = sizeof options, .when = "{arrived: 15}"};
    assert_ok(muster_spawn_group(here, "w", "{count: 20}", NULL, &error));
    assert_ok(muster_run_world(here, "w", &options, &error));
    assert_ok(muster_wait_for_world(here, "w", HANG_S, &world, &error));
    release_later(world);
    ck_assert_uint_eq(world->met, 1);
    assert_ok(muster_destroy_world(here, "w", &error));

    uint64_t tick = 0;
    for (size_t arrived = 0; arrived < world->arrived;) {
        const muster_bulletin *bulletin = NULL;
        assert_ok(muster_subscription_next(news, 0, &bulletin, &error));
        release_later(bulletin);
        ck_assert_uint_gt(bulletin->tick, tick);
        ck_assert_str_eq(bulletin->arrivals[0]->site, "east");
        tick = bulletin->tick;
        arrived += bulletin->arrival_count;
    }
    ck_assert_uint_eq(tick, world->steps);
    assert_fails(muster_subscription_next(news, HANG_S, NULL, &error), NOT_FOUND, "destroyed");
    muster_subscription_close(news);
}
END_TEST

void add_tests(TCase *tests)
{
    use_live_daemon(tests);
    tcase_add_test(tests, entries_are_found_page_by_page_and_kept_by_their_owners);
    tcase_add_test(tests, a_subscriber_hears_of_entries_that_come_and_go);
    tcase_add_test(tests, a_body_goes_where_it_is_steered);
    tcase_add_test(tests, a_body_that_is_given_up_counts_as_removed);
    tcase_add_test(tests, only_a_world_is_asked_about_bodies);
    tcase_add_test(tests, bulletins_are_kept_in_order_until_they_are_taken);
}
