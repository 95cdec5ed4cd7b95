/* Only text is judged here: no socket is opened. */
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text/utf8.h"
#include "daemon/bus/endpoint.h"
#include "tests/unit/unit.h"

static muster_error error;

static const struct {
    const char *text, *bus, *stream;
} accepted[] = {
    {"ipc:///a/bus", "ipc:///a/bus", "ipc:///a/bus.stream"},
    {"ipc://bus", "ipc:///dev/bus", "ipc:///dev/bus.stream"},
    {"ipc://@bus", "ipc://@bus", "ipc://@bus.stream"},
    {"tcp://127.0.0.1:7700", "tcp://127.0.0.1:7700", "tcp://127.0.0.1:*"},
    {"tcp://127.1.2.3:0", "tcp://127.1.2.3:*", "tcp://127.1.2.3:*"},
    {"tcp://localhost:*", "tcp://127.0.0.1:*", "tcp://127.0.0.1:*"},
    {"tcp://[::1]:65535", "tcp://[::1]:65535", "tcp://[::1]:*"},
};

START_TEST(local_endpoints_are_accepted)
{
    ck_assert_int_eq(chdir("/dev"), 0);
    muster_endpoint endpoint;
    assert_ok(muster_endpoint_parse(accepted[_i].text, &endpoint, &error));
    ck_assert_str_eq(endpoint.bus, accepted[_i].bus);
    ck_assert_str_eq(endpoint.stream, accepted[_i].stream);
    assert_ok(muster_endpoint_check(&endpoint, false, &error));
}
END_TEST

static const struct {
    const char *text, *bus, *stream;
} remote[] = {
    {"tcp://*:7700", "tcp://0.0.0.0:7700", "tcp://0.0.0.0:7701"},
    {"tcp://0.0.0.0:*", "tcp://0.0.0.0:*", "tcp://0.0.0.0:*"},
    {"tcp://192.0.2.1:7700", "tcp://192.0.2.1:7700", "tcp://192.0.2.1:7701"},
    {"tcp://[::]:7700", "tcp://[::]:7700", "tcp://[::]:7701"},
    {"tcp://[::ffff:192.0.2.1]:1", "tcp://[::ffff:192.0.2.1]:1", "tcp://[::ffff:192.0.2.1]:2"},
};

START_TEST(remote_endpoints_need_keys)
{
    muster_endpoint endpoint;
    assert_ok(muster_endpoint_parse(remote[_i].text, &endpoint, &error));
    ck_assert_str_eq(endpoint.bus, remote[_i].bus);
    ck_assert_str_eq(endpoint.stream, remote[_i].stream);
    assert_ok(muster_endpoint_check(&endpoint, true, &error));
    ck_assert_int_eq(muster_endpoint_check(&endpoint, false, &error), MUSTER_INVALID);
    ck_assert_ptr_nonnull(strstr(error.message, "--keys"));
}
END_TEST

static const struct {
    const char *text, *cause;
} refused[] = {
    {"tcp://:7700", "in numbers"},
    {"tcp://eth0:7700", "in numbers"},
    {"tcp://[]:7700", "in numbers"},
    {"tcp://[:7700", "in numbers"},
    {"tcp://127.0.0.1.invalid:7700", "in numbers"},
    {"tcp://127.0.0.1:1;0.0.0.0:7700", "in numbers"},
    {"tcp://192.0.2.1:65535", "next port"},
    {"tcp://127.0.0.1", "port"},
    {"tcp://127.0.0.1:65536", "port"},
    {"tcp://127.0.0.1:-1", "port"},
    {"tcp://127.0.0.1:80x", "port"},
    {"udp://127.0.0.1:7700", "ipc or tcp"},
    {"/a/bus", "ipc or tcp"},
    {"ipc://", "path"},
    {"ipc://@", "path"},
    {"ipc://*", "path"},
    {"ipc:///caf\xE9", "UTF-8"},
};

START_TEST(all_others_are_refused_with_the_cause)
{
    muster_endpoint endpoint;
    ck_assert_int_eq(muster_endpoint_parse(refused[_i].text, &endpoint, &error), MUSTER_INVALID);
    char *quoted = strdup(refused[_i].text);
    muster_utf8_repair(quoted);
    ck_assert_ptr_nonnull(strstr(error.message, quoted));
    free(quoted);
    ck_assert_ptr_nonnull(strstr(error.message, refused[_i].cause));
}
END_TEST

START_TEST(a_path_must_leave_room_for_the_stream)
{
    char text[200] = "ipc:///";
    memset(text + strlen(text), 'x', 99);
    muster_endpoint endpoint;
    assert_ok(muster_endpoint_parse(text, &endpoint, &error));
    ck_assert_uint_eq(strlen(muster_ipc_path(endpoint.stream)), 107);
    text[strlen(text)] = 'x';
    ck_assert_int_eq(muster_endpoint_parse(text, &endpoint, &error), MUSTER_INVALID);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, local_endpoints_are_accepted, 0, MUSTER_COUNT_OF(accepted));
    tcase_add_loop_test(tests, remote_endpoints_need_keys, 0, MUSTER_COUNT_OF(remote));
    tcase_add_loop_test(tests, all_others_are_refused_with_the_cause, 0, MUSTER_COUNT_OF(refused));
    tcase_add_test(tests, a_path_must_leave_room_for_the_stream);
}
