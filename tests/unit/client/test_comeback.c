/* libmuster when its daemon restarts, or its link breaks. */
#include <signal.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "tests/unit/client/live.h"

static const char HALL[] = "plan: POLYGON ((0 0, 10 0, 10 10, 0 10, 0 0))\n"
                           "exits: {east: 'LINESTRING (10 4, 10 6)'}\n";

static void create_hall(muster_client *client, uint64_t flags)
{
    muster_world_options options = {sizeof options, .name = "hall", .text = HALL, .flags = flags};
    assert_ok(muster_create_world(client, "hall.yaml", &options, NULL, &error));
}

/* Ends both clients' links on their side alone: the daemon is left with open connections. */
static void cut_links(void)
{
    int links[2], count = 0;
    for (int fd = 0; fd < 256 && count < 2; fd++) {
        struct sockaddr_un peer = {0};
        socklen_t size = sizeof peer;
        if (getpeername(fd, (struct sockaddr *)&peer, &size) == 0 && peer.sun_family == AF_UNIX &&
            strcmp(peer.sun_path, endpoint + strlen("ipc://")) == 0)
            links[count++] = fd;
    }
    ck_assert_int_eq(count, 2);
    for (int i = 0; i < count; i++) {
        ck_assert_int_ge(dup(links[i]), 0);
        ck_assert_int_eq(shutdown(links[i], SHUT_RD), 0);
    }
}

static void break_links(int how)
{
    if (how == 0) {
        cut_links();
    } else {
        end_daemon(how == 1 ? SIGKILL : SIGTERM);
        start_daemon();
    }
}

static void assert_warns(const muster_message *message, const char *words)
{
    ck_assert_ptr_nonnull(message->notice);
    ck_assert_int_eq(message->notice->status, MUSTER_UNAVAILABLE);
    ck_assert_str_eq(message->notice->exception, "link-broken");
    ck_assert_msg(strstr(message->notice->reason, words), "%s", message->notice->reason);
}

START_TEST(agents_and_entries_come_back_as_they_were)
{
    ENROL(here, "ann", "bob", "gone");
    assert_ok(muster_modify_agent(here, "ann", "hers", "crew", &error));
    assert_ok(muster_change_state(there, "bob", MUSTER_SUSPEND, NULL, &error));
    ck_assert_int_eq(receive(here, NULL)->notice->state, MUSTER_SUSPENDED);
    assert_ok(muster_deregister_agents(here, (const char *[]){"gone"}, 1, &error));
    const muster_entry entry = {sizeof entry, .protocols = {1, (const char *[]){"fipa-query"}}};
    assert_ok(muster_register_entry(here, "ann", &entry, NULL, &error));
    muster_conversation *changes = NULL;
    assert_ok(muster_subscribe_entries(here, &entry, &changes, &error));
    ck_assert(next_of(changes)->notice->changes->afresh);

    break_links(_i);
    const muster_entry_changes *now = next_of(changes)->notice->changes;
    ck_assert(now->afresh && now->matching_count == 1);
    const muster_agent_info *ann = NULL, *bob = NULL;
    assert_ok(muster_describe_agent(there, "ann", &ann, &error));
    assert_ok(muster_describe_agent(there, "bob", &bob, &error));
    ck_assert_str_eq(ann->group, "crew");
    ck_assert_int_eq(bob->state, MUSTER_SUSPENDED);
    release_later(ann);
    release_later(bob);
    ck_assert_int_eq(muster_describe_agent(there, "gone", NULL, &error), MUSTER_NOT_FOUND);
    muster_conversation_close(changes);
    assert_no_mail(here);
}
END_TEST

START_TEST(mail_that_may_be_lost_is_told_of_and_never_comes_twice)
{
    ENROL(here, "ann");
    ENROL(there, "bob");
    assert_ok(
        muster_send(here, MESSAGE(INFORM, "ann", MUSTER_TO("bob"), MUSTER_TEXT("old")), &error));
    muster_conversation *asked = NULL;
    assert_ok(muster_conversation_open(here, MESSAGE(REQUEST, "ann", MUSTER_TO("bob")),
                                       MUSTER_FOREVER, &asked, &error));
    settle();

    break_links(_i);
    assert_warns(next_of(asked), "conversation");
    muster_conversation_close(asked);
    assert_warns(receive(here, LIKE(.agent = "ann")), "may have been lost");
    settle();
    assert_warns(receive(there, NULL), "may have been lost");
    assert_ok(
        muster_send(here, MESSAGE(INFORM, "ann", MUSTER_TO("bob"), MUSTER_TEXT("new")), &error));
    assert_says(receive(there, NULL), INFORM, "new");
    assert_no_mail(there);
}
END_TEST

START_TEST(a_name_that_another_has_taken_meanwhile_is_lost)
{
    ENROL(here, "ann", "bob");
    break_links(1);
    ENROL(there, "ann");
    const muster_message *notice = receive(here, NULL);
    ck_assert_int_eq(notice->notice->state, MUSTER_REMOVED);
    ck_assert(strncmp(notice->notice->agent, "ann@", 4) == 0);
    assert_ok(muster_describe_agent(there, "bob", NULL, &error));
}
END_TEST

START_TEST(a_journey_and_bulletins_go_on_over_a_cut)
{
    ENROL(here, "ann");
    create_hall(here, 0);
    assert_ok(muster_embody(here, "hall", "ann", (muster_vector){5, 5}, NULL, NULL, &error));
    muster_conversation *replaced = NULL, *journey = NULL;
    muster_steering order = {sizeof order, .point = &(muster_vector){1, 1}};
    assert_ok(muster_steer(here, "hall", "ann", &order, &replaced, &error));
    order = (muster_steering){sizeof order, .goal = "east"};
    assert_ok(muster_steer(here, "hall", "ann", &order, &journey, &error));
    muster_subscription *news = NULL;
    assert_ok(muster_subscribe(here, "hall", MUSTER_TOPIC_ARRIVALS, &news, &error));

    cut_links();
    const muster_bulletin *gap = NULL, *arrival = NULL;
    assert_ok(muster_subscription_next(news, HANG_S, &gap, &error));
    assert_ok(muster_step_world(here, "hall", 400, &error));
    assert_ok(muster_subscription_next(news, HANG_S, &arrival, &error));
    ck_assert(gap->follows_gap && !arrival->follows_gap && arrival->arrival_count == 1);
    release_later(gap);
    release_later(arrival);
    ck_assert_int_eq(next_of(replaced)->notice->status, MUSTER_INTERRUPTED);
    ck_assert_str_eq(next_of(journey)->notice->whereabouts->site, "east");
    muster_conversation_close(replaced);
    muster_conversation_close(journey);
    muster_subscription_close(news);
    assert_no_mail(here);
}
END_TEST

START_TEST(a_lost_body_is_put_back_unless_it_may_have_left)
{
    ENROL(here, "ann", "bob");
    create_hall(there, 0);
    assert_ok(muster_embody(here, "hall", "ann", (muster_vector){2, 3}, NULL, NULL, &error));
    assert_ok(muster_embody(here, "hall", "bob", (muster_vector){5, 5}, NULL, NULL, &error));
    const muster_steering order = {sizeof order, .goal = "east"};
    assert_ok(muster_steer(here, "hall", "bob", &order, NULL, &error));

    break_links(1);
    create_hall(there, 0);
    assert_warns(receive(here, LIKE(.agent = "ann")), "new body");
    const muster_whereabouts *ann = NULL;
    assert_ok(muster_locate(here, "hall", "ann", &ann, &error));
    ck_assert(ann->position.x == 2 && ann->position.y == 3);
    release_later(ann);
    ck_assert_int_eq(muster_locate(here, "hall", "bob", NULL, &error), MUSTER_NOT_FOUND);
}
END_TEST

START_TEST(trying_has_a_bound_and_keeps_to_a_calls_patience)
{
    muster_set_reconnect(there, 0.1);
    assert_ok(muster_connect(there, endpoint, &error));
    end_daemon(SIGKILL);
    ck_assert_int_eq(muster_receive(here, NULL, 0.1, NULL, &error), MUSTER_TIMEOUT);
    assert_fails(muster_get_platform(there, NULL, &error), UNAVAILABLE, "within 0.1 s");
    start_daemon();
    assert_ok(muster_get_platform(here, NULL, &error));
    assert_fails(muster_get_platform(there, NULL, &error), UNAVAILABLE, "muster_connect");
}
END_TEST

START_TEST(a_client_with_a_transient_world_does_not_come_back)
{
    create_hall(here, MUSTER_TRANSIENT);
    break_links(1);
    assert_fails(muster_get_world(here, "hall", NULL, &error), UNAVAILABLE, "lost the daemon");
}
END_TEST

void add_tests(TCase *tests)
{
    use_lasting_daemon(tests);
    tcase_add_loop_test(tests, agents_and_entries_come_back_as_they_were, 0, 3);
    tcase_add_loop_test(tests, mail_that_may_be_lost_is_told_of_and_never_comes_twice, 0, 3);
    tcase_add_test(tests, a_name_that_another_has_taken_meanwhile_is_lost);
    tcase_add_test(tests, a_journey_and_bulletins_go_on_over_a_cut);
    tcase_add_test(tests, a_lost_body_is_put_back_unless_it_may_have_left);
    tcase_add_test(tests, trying_has_a_bound_and_keeps_to_a_calls_patience);
    tcase_add_test(tests, a_client_with_a_transient_world_does_not_come_back);
}
