/* libmuster against a scripted daemon, for what the real one cannot be made to do on cue. */
#include <fcntl.h>
#include <math.h>
#include <muster/muster.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zmq.h>

#include "base/memory.h"
#include "proto/wire.h"
#include "tests/unit/unit.h"

static muster_error error;
static muster_client *client;
static const char FOLDER_PATTERN[] = "/tmp/muster-test-XXXXXX";
static char folder[sizeof FOLDER_PATTERN];

static struct {
    void *context, *socket;
    pthread_t thread;
    muster_arena arena;
    char peer[256];
    size_t peer_size;
    const Muster__Message *message; /* The last one heard. */
} mock;

static const Muster__Request *hear(void)
{
    char bytes[4096];
    mock.peer_size = (size_t)zmq_recv(mock.socket, mock.peer, sizeof mock.peer, 0);
    size_t size = (size_t)zmq_recv(mock.socket, bytes, sizeof bytes, 0);
    const Muster__Envelope *envelope =
        muster_unpack(&muster__envelope__descriptor, bytes, size, &mock.arena, NULL);
    mock.message = envelope->messages[0];
    return muster_unpack(&muster__request__descriptor, mock.message->content.data,
                         mock.message->content.len, &mock.arena, NULL);
}

static void answer(Muster__Performative performative, Muster__Reply reply)
{
    reply.base = (ProtobufCMessage)PROTOBUF_C_MESSAGE_INIT(&muster__reply__descriptor);
    Muster__Message message = MUSTER__MESSAGE__INIT;
    message.performative = performative;
    message.language = MUSTER_LANGUAGE;
    message.ontology = MUSTER_ONTOLOGY;
    message.conversation_id = mock.message->conversation_id;
    message.in_reply_to = mock.message->reply_with;
    message.content = muster_pack(&reply.base);
    Muster__Envelope envelope = MUSTER__ENVELOPE__INIT;
    envelope.version = MUSTER_PROTOCOL_VERSION;
    envelope.n_messages = 1;
    envelope.messages = (Muster__Message *[]){&message};
    ProtobufCBinaryData packed = muster_pack(&envelope.base);
    zmq_send(mock.socket, mock.peer, mock.peer_size, ZMQ_SNDMORE);
    zmq_send(mock.socket, packed.data, packed.len, 0);
    free(packed.data);
    free(message.content.data);
}

#define ANSWER(NAME, field, value)       \
    answer(MUSTER__PERFORMATIVE__INFORM, \
           (Muster__Reply){.body_case = MUSTER__REPLY__BODY_##NAME, .field = (value)})

static void start_mock(void *(*script)(void *))
{
    memcpy(folder, FOLDER_PATTERN, sizeof folder);
    ck_assert_ptr_nonnull(mkdtemp(folder));
    ck_assert_int_eq(chdir(folder), 0);
    mock.context = zmq_ctx_new();
    mock.socket = zmq_socket(mock.context, ZMQ_ROUTER);
    ck_assert_int_eq(zmq_bind(mock.socket, "ipc://bus"), 0);
    assert_ok(muster_client_create(&client, &error));
    assert_ok(muster_connect(client, "ipc://bus", &error));
    pthread_create(&mock.thread, NULL, script, NULL);
}

static void stop_mock(void)
{
    pthread_join(mock.thread, NULL);
    muster_client_destroy(client);
    zmq_close(mock.socket);
    zmq_ctx_term(mock.context);
    muster_arena_release(&mock.arena);
    unlink("bus");
    ck_assert_int_eq(rmdir(folder), 0);
}

static void write_file(const char *name, const char *text)
{
    int file = open(name, O_WRONLY | O_CREAT, 0600);
    ck_assert_int_eq(dprintf(file, "%s", text), (int)strlen(text));
    close(file);
}

static void *ask_for_files(void *unused)
{
    char *names[] = {"plan.wkt", "diary.txt"};
    Muster__Failure failure = MUSTER__FAILURE__INIT;
    failure.code = MUSTER__FAILURE__CODE__INVALID;
    for (size_t i = 0; i < MUSTER_COUNT_OF(names); i++) {
        hear();
        failure.wanted_file = names[i];
        ANSWER(FAILURE, failure, &failure);
    }
    Muster__File **files = hear()->check_scenario->scenario->files;
    char seen[256];
    snprintf(seen, sizeof seen, "%zu bytes, %zu bytes: %s", files[0]->content.len,
             files[1]->content.len, files[1]->unreadable);
    failure.wanted_file = "";
    failure.message = seen;
    ANSWER(FAILURE, failure, &failure);
    return unused;
}

START_TEST(only_files_that_the_scenario_names_are_sent)
{
    start_mock(ask_for_files);
    const char *names[] = {"scenario.yaml", "plan.wkt", "diary.txt"};
    for (size_t i = 0; i < MUSTER_COUNT_OF(names); i++)
        write_file(names[i], "plan: plan.wkt");
    ck_assert_int_eq(muster_check_scenario(client, names[0], NULL, &error), MUSTER_INVALID);
    ck_assert_ptr_nonnull(strstr(error.message, "14 bytes, 0 bytes: the name does not stand"));
    for (size_t i = 0; i < MUSTER_COUNT_OF(names); i++)
        unlink(names[i]);
    stop_mock();
}
END_TEST

static void *answer_late(void *unused)
{
    hear();
    const Muster__Message *first = mock.message;
    muster_interrupt(client);
    hear();
    const Muster__Message *order[] = {first, mock.message};
    for (uint64_t i = 0; i < 2; i++) {
        Muster__Progress progress = MUSTER__PROGRESS__INIT;
        progress.steps = i + 1;
        mock.message = order[i];
        ANSWER(PROGRESS, progress, &progress);
    }
    return unused;
}

START_TEST(the_answer_to_an_interrupted_call_is_not_taken_for_the_next)
{
    start_mock(answer_late);
    const muster_world_info *world = NULL;
    ck_assert_int_eq(muster_get_world(client, "w", &world, &error), MUSTER_INTERRUPTED);
    ck_assert_ptr_null(world);
    ck_assert_int_eq(muster_pause_world(client, "w", &error), MUSTER_INTERRUPTED);
    muster_resume(client);
    assert_ok(muster_get_world(client, "w", &world, &error));
    stop_mock();
    ck_assert_uint_eq(world->steps, 2);
    ck_assert_str_eq(world->name, "w");
    muster_free(world);
}
END_TEST

enum { PAGED_AGENTS = 3 };

/* Pages of one entry each. Agent i is stuck at x = i. */
static void *page_the_stuck(void *unused)
{
    for (int page = 0; page < PAGED_AGENTS; page++) {
        Muster__Stuck stuck = MUSTER__STUCK__INIT;
        stuck.x = stuck.id = hear()->summary->first_stuck;
        Muster__Summary summary = MUSTER__SUMMARY__INIT;
        summary.progress = &(Muster__Progress)MUSTER__PROGRESS__INIT;
        summary.stuck_count = PAGED_AGENTS;
        summary.n_stuck = 1;
        summary.stuck = (Muster__Stuck *[]){&stuck};
        ANSWER(SUMMARY, summary, &summary);
    }
    return unused;
}

START_TEST(the_stuck_are_gathered_from_all_pages)
{
    start_mock(page_the_stuck);
    const muster_summary *summary = NULL;
    assert_ok(muster_get_summary(client, "w", &summary, &error));
    stop_mock();
    ck_assert_double_nan(summary->egress_time_s);
    ck_assert_uint_eq(summary->stuck_count, PAGED_AGENTS);
    for (size_t i = 0; i < PAGED_AGENTS; i++)
        ck_assert_double_eq(summary->stuck[i]->x, (double)i);
    muster_free(summary);
}
END_TEST

static void *talk_nonsense(void *unused)
{
    hear();
    ANSWER(GROUP, group, &(Muster__Group)MUSTER__GROUP__INIT);
    hear();
    ANSWER(SUMMARY, summary, &(Muster__Summary)MUSTER__SUMMARY__INIT);
    hear();
    ANSWER(RESULTS, results, &(Muster__Results)MUSTER__RESULTS__INIT);
    return unused;
}

START_TEST(an_answer_with_parts_missing_is_an_error)
{
    start_mock(talk_nonsense);
    ck_assert_int_eq(muster_get_platform(client, NULL, NULL), MUSTER_FAILED);
    ck_assert_int_eq(muster_get_summary(client, "w", NULL, NULL), MUSTER_FAILED);
    ck_assert_int_eq(muster_get_results(client, "w", NULL, NULL), MUSTER_FAILED);
    stop_mock();
}
END_TEST

START_TEST(options_of_other_releases_are_taken_if_they_can_be_honoured)
{
    assert_ok(muster_client_create(&client, &error));
    struct {
        muster_run_options known;
        double added;
    } newer = {.known.size = sizeof newer};
    /* Options that pass get as far as finding that there is no connection. */
    ck_assert_int_eq(muster_run_world(client, "w", &newer.known, NULL), MUSTER_UNAVAILABLE);
    newer.added = 1;
    ck_assert_int_eq(muster_run_world(client, "w", &newer.known, NULL), MUSTER_INVALID);
    newer.known.size = offsetof(muster_run_options, speed);
    ck_assert_int_eq(muster_run_world(client, "w", &newer.known, NULL), MUSTER_UNAVAILABLE);
    newer.known.size = 0;
    ck_assert_int_eq(muster_run_world(client, "w", &newer.known, NULL), MUSTER_INVALID);
    muster_client_destroy(client);
}
END_TEST

static bool loses_the_last;

/* After the agreement and one bulletin, it skips one, or says that it has dropped answers. */
static void *lose_bulletins(void *unused)
{
    hear();
    Muster__Bulletin bulletin = MUSTER__BULLETIN__INIT;
    for (bulletin.serial = 7; bulletin.serial < 9; bulletin.serial++)
        ANSWER(BULLETIN, bulletin, &bulletin);
    if (!loses_the_last) {
        bulletin.serial++;
        ANSWER(BULLETIN, bulletin, &bulletin);
    } else {
        Muster__Failure dropped = MUSTER__FAILURE__INIT;
        dropped.code = MUSTER__FAILURE__CODE__FAILED;
        mock.message = &(Muster__Message)MUSTER__MESSAGE__INIT;
        answer(MUSTER__PERFORMATIVE__FAILURE,
               (Muster__Reply){.body_case = MUSTER__REPLY__BODY_FAILURE, .failure = &dropped});
    }
    hear();
    ck_assert_int_eq(mock.message->performative, MUSTER__PERFORMATIVE__CANCEL);
    answer(MUSTER__PERFORMATIVE__INFORM, (Muster__Reply){0});
    return unused;
}

START_TEST(a_lost_bulletin_ends_the_subscription)
{
    loses_the_last = _i;
    start_mock(lose_bulletins);
    muster_subscription *news = NULL;
    assert_ok(muster_subscribe(client, "w", MUSTER_TOPIC_ARRIVALS, &news, &error));
    assert_ok(muster_subscription_next(news, MUSTER_FOREVER, NULL, &error));
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(muster_subscription_next(news, MUSTER_FOREVER, NULL, &error),
                         MUSTER_FAILED);
        ck_assert_ptr_nonnull(strstr(error.message, "lost news"));
    }
    muster_subscription_close(news);
    stop_mock();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, only_files_that_the_scenario_names_are_sent);
    tcase_add_test(tests, the_answer_to_an_interrupted_call_is_not_taken_for_the_next);
    tcase_add_test(tests, the_stuck_are_gathered_from_all_pages);
    tcase_add_test(tests, an_answer_with_parts_missing_is_an_error);
    tcase_add_test(tests, options_of_other_releases_are_taken_if_they_can_be_honoured);
    tcase_add_loop_test(tests, a_lost_bulletin_ends_the_subscription, 0, 2);
}
