"""Each limit that a config file can set: at its value, and just past it."""

import re
from pathlib import Path

import pytest
import zmq
from raw_protocol import Daemon, Refusal, document, hall, reply_of, wait_until

import muster as package

MIB = 1 << 20
SQUARE = "POLYGON ((0 0, 10 0, 10 10, 0 10, 0 0))"


def limited(folder, **limits):
    (folder / "musterd.yaml").write_text(f"limits: {limits}")
    return Daemon(folder, "--config", "musterd.yaml")


def refused(key, value):
    return pytest.raises(Refusal, match=rf"the limit of {value} [^(]*\(musterd's limits\.{key}\)")


def peak_mib(daemon):
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) >> 10


def spawn(client, world, group):
    client.ask(world, spawn={"group": document(group)})


def test_message_mib_in_both_libraries_and_on_the_wire(muster, scratch):
    with limited(scratch, message_mib=2) as daemon:
        muster.environment["MUSTER_CONNECT"] = daemon.endpoint
        scenario = muster.write("s.yaml", "plan: a.wkt")
        muster.write("a.wkt", SQUARE.ljust(2 * MIB - 1000))
        muster("check", scenario)
        with package.connect(daemon.endpoint) as platform:
            platform.create_world("fits", scenario)
            # With its wrapping the first is too large, and the second even without.
            for size in (2 * MIB - 20, 2 * MIB + 1):
                muster.write("a.wkt", SQUARE.ljust(size))
                assert "limit of 2 MiB in a message" in muster("check", scenario, code=2).stderr
                with pytest.raises(package.Invalid, match=r"limits\.message_mib"):
                    platform.create_world("large", scenario)
            platform.create_world("connected", text=hall())

        client = daemon.client().register("a")
        assert client.ask("ams", platform={}).message_mib == 2
        with refused("message_mib", 2):
            client.expect(client.send(client.mail("a", "a", bytes(2 * MIB))))
        before = peak_mib(daemon)
        hung_up = client.socket.get_monitor_socket(zmq.EVENT_DISCONNECTED)
        client.socket.send(bytes(64 * MIB), copy=False)
        hung_up.recv_multipart()
        assert peak_mib(daemon) - before < 16


def test_file_mib_counts_files_aliases_and_repeats(scratch):
    def check(text, size=0):
        files = [{"name": "a", "content": SQUARE.ljust(size).encode()}]
        client.ask("ams", create_world={"scenario": document(text, files=files)})

    with limited(scratch, file_mib=1) as daemon:
        client = daemon.client()
        check("plan: a", MIB)
        check("plan: a\n#".ljust(MIB))
        check("plan: a\nplaces: {b: a, c: a, d: a, e: a}", MIB)
        doubling = "".join(f"- &a{i + 1} [*a{i}, *a{i}]\n" for i in range(60))
        for text, size in [
            ("plan: a", MIB + 1),
            ("plan: a\n#".ljust(MIB + 1), 0),
            ("plan: a\nplaces: {b: a, c: a, d: a, e: a, f: a}", MIB),
            ("- &a0 [x]\n" + doubling, 0),
        ]:
            with refused("file_mib", 1):
                check(text, size)


def test_nesting(scratch):
    def collections(count):
        return "plan: " + "GEOMETRYCOLLECTION (" * count + SQUARE + ")" * count

    with limited(scratch, nesting=8) as daemon:
        client = daemon.client()
        client.create("deep", collections(7))
        with pytest.raises(Refusal, match="must be a mapping"):
            client.create("w", "[" * 8 + "]" * 8)
        for text in (collections(8), "[" * 9 + "]" * 9):
            with refused("nesting", 8):
                client.create("w", text)


def test_vertices_add_up_over_the_shapes(scratch):
    with limited(scratch, vertices=7) as daemon:
        client = daemon.client()
        client.create("seven", hall())
        with refused("vertices", 7):
            client.create("eight", hall().replace("10 4,", "10 4, 10 5,"))


def test_strips_that_cross_count_as_the_vertices_that_they_would_make(scratch):
    lines = range(2, 6000, 2)
    walls = [f"{{wall: [[0, {i}], [6000, {i}]]}}, {{wall: [[{i}, 0], [{i}, 6000]]}}" for i in lines]
    with Daemon(scratch) as daemon, refused("vertices", 4_000_000):
        daemon.client().create("w", hall(0, 6000, f"obstacles: [{', '.join(walls)}]"))


def test_area_adds_up_over_the_floors(scratch):
    floors = [f"  f{level}: {{plan: '{SQUARE}', level: {level}}}\n" for level in range(5)]
    with limited(scratch, area_m2=400) as daemon:
        client = daemon.client()
        client.create("wide", hall(side=20))
        client.create("high", "floors:\n" + "".join(floors[:4]))
        for text in (hall(side=20.01), "floors:\n" + "".join(floors)):
            with refused("area_m2", 400):
                client.create("w", text)


def test_people_add_up_over_worlds_spawns_and_sources(scratch):
    with limited(scratch, people=30) as daemon:
        client = daemon.client()
        client.create("a", hall(10))
        with pytest.raises(Refusal, match="room for 0"):  # Which must leave nothing claimed.
            spawn(client, "a", "{count: 20, area: 'POLYGON ((50 0, 51 0, 51 1, 50 0))'}")
        client.create("b", hall(10))
        spawn(client, "b", "{count: 10, enter: {rate: 1}}")
        with refused("people", 30):
            spawn(client, "a", "{count: 1}")
        with refused("people", 30):
            client.create("c", hall(1))
        client.ask("ams", destroy_world={"name": "b"})
        wait_until(lambda: is_accepted(spawn, client, "a", "{count: 20}"))


def is_accepted(request, *arguments):
    """A destroyed world gives its share back on its own thread, a moment later."""
    try:
        request(*arguments)
    except Refusal:
        return False
    return True


def hall_with_holes(side, boxes):
    rings = [f"({a} {b}, {c} {b}, {c} {d}, {a} {d}, {a} {b})" for a, b, c, d in boxes]
    return hall(1, side).replace("0 0))", f"0 0), {', '.join(rings)})")


GREEDY = {
    "long walls": hall_with_holes(15000, [(5, y, 14995, y + 1) for y in range(5, 14000, 10)]),
    "people": hall(10_000_000, 4000),
    "a source": hall(0, more="groups: [{count: 10000000, enter: {rate: 100}}]"),
    "a continuum": hall(0, 2000, "groups: [{kind: continuum, count: 1, params: {cell_size: 0.5}}]"),
}


@pytest.mark.parametrize("name", GREEDY)
def test_memory_mib_refuses_before_it_is_taken(scratch, name):
    with limited(scratch, memory_mib=256) as daemon:
        client = daemon.client()
        before = peak_mib(daemon)
        with refused("memory_mib", 256):
            client.create("greedy", GREEDY[name])
            client.ask("greedy", step={})
        assert peak_mib(daemon) - before < 64
        client.create("modest", hall())


def test_more_people_than_a_floor_holds_are_not_even_drawn(scratch):
    with Daemon(scratch) as daemon:
        before = peak_mib(daemon)
        with pytest.raises(Refusal, match="would cover more than the floor's 100 square"):
            daemon.client().create("w", hall(20_000_000))
        assert peak_mib(daemon) - before < 64


@pytest.mark.slow
def test_memory_mib_stops_routes_that_outgrow_it(scratch):
    rows = range(2, 210, 3)
    pillars = hall_with_holes(212, [(x, y, x + 1, y + 1) for x in rows for y in rows])
    with limited(scratch, memory_mib=128) as daemon:
        with refused("memory_mib", 128) as refusal:
            daemon.client().create("w", pillars)
        assert "so many corners" in str(refusal.value) and peak_mib(daemon) < 160


def test_memory_mib_bounds_the_grid_of_a_query(scratch):
    query = {"trips": [1, 1, 9, 9], "method": {"graph": "GRID", "cell_size": 0.0025}}
    with limited(scratch, memory_mib=256) as daemon:
        client = daemon.client()
        client.create("w", hall())
        with refused("memory_mib", 256):
            client.ask("w", find_paths=query)


def test_agents_and_worlds(scratch):
    with limited(scratch, agents=2, worlds=2) as daemon:
        client = daemon.client().register("a", "b")
        with refused("agents", 2):
            client.register("c")
        client.create("one", hall())
        client.create("two", hall())
        with refused("worlds", 2):
            client.create("three", hall())


def test_a_limit_can_be_raised(scratch):
    with limited(scratch, worlds=70) as daemon:
        client = daemon.client()
        for number in range(70):
            client.create(f"w{number}", hall(0))
        with refused("worlds", 70):
            client.create("more", hall(0))


@pytest.mark.parametrize(("key", "size"), [("mailbox_messages", 1), ("mailbox_mib", 3 * MIB // 4)])
def test_a_mailbox(scratch, key, size):
    with limited(scratch, **{key: {"mailbox_messages": 3, "mailbox_mib": 2}[key]}) as daemon:
        alice, bob = daemon.client().register("alice"), daemon.client().register("bob")
        alice.change("bob", "suspend")  # Only mail that is held counts by its size.
        sent = [alice.send(alice.mail("alice", "bob", bytes(size))) for _ in range(4)]
        (failure,) = alice.drain()
        assert failure.conversation_id == sent[3]
        assert f"(musterd's limits.{key})" in reply_of(failure).failure.message
        alice.change("bob", "resume")
        assert all(bob.take(conversation).content == bytes(size) for conversation in sent[:3])


def test_a_worlds_mailbox(scratch):
    with limited(scratch, world_mailbox_messages=16) as daemon:
        client = daemon.client()
        order = {"name": "w", "scenario": document(hall(30_000, 200))}  # It is busy setting up.
        questions = [client.compose("w", progress={}) for _ in range(17)]
        client.send(client.compose("ams", create_world=order), *questions)
        with refused("world_mailbox_messages", 16):
            client.expect(questions.pop().conversation_id)
        assert all(client.expect(one.conversation_id).agents == 30_000 for one in questions)


@pytest.mark.parametrize(("to", "action"), [("w", "run_ends"), ("df", "watch_entries")])
def test_subscriptions(scratch, to, action):
    with limited(scratch, subscriptions=2) as daemon:
        client = daemon.client()
        client.create("w", hall())
        client.ask(to, **{action: {}})
        client.ask(to, **{action: {}})
        with refused("subscriptions", 2):
            client.ask(to, **{action: {}})


def test_work_per_query(scratch):
    def find(count):
        trips = [x for i in range(count) for x in (1, 1, 9, 9 - i / 2)]
        method = {"graph": "GRID", "planner": "ASTAR"}
        return client.ask("w", find_paths={"trips": trips, "method": method})

    with limited(scratch, query_trips=3) as daemon:
        client = daemon.client()
        client.create("w", hall())
        visited = find(3).visited
        with refused("query_trips", 3):
            find(4)
    with limited(scratch, query_nodes=visited) as daemon:
        client = daemon.client()
        client.create("w", hall())
        assert find(3).visited == visited
        with refused("query_nodes", visited):
            find(4)
