"""Worlds as agents: creation, files, runs, commands and results."""

import math
import resource
import time

import pytest
import shapely
from raw_protocol import Daemon, Progress, Refusal, acl, document, hall, wait_until

CLOSED = "events: [{at: 0, close: east}]\n"


@pytest.fixture
def client(tmp_path):
    with Daemon(tmp_path) as daemon:
        yield daemon.client()


def state_of(progress):
    return progress.status, progress.steps


def test_a_world_starts_paused_and_runs_to_completion(client):
    assert state_of(client.create("w", hall()).progress) == (Progress.STOPPED, 0)
    assert state_of(client.run("w", until_s=0)) == (Progress.STOPPED, 0)
    assert state_of(client.run("w", until_s=1)) == (Progress.STOPPED, 20)
    assert not client.ask("w", summary={}).HasField("egress_time_s")

    end = client.run("w", until_s=500)
    summary = client.ask("w", summary={})
    assert (end.status, end.agents, end.arrived) == (Progress.COMPLETE, 10, 10)
    assert summary.progress == end == client.worlds()["w"] == client.run("w")
    assert summary.egress_time_s == pytest.approx(end.time_s) and end.time_s < 60
    assert [(site.name, site.count) for site in summary.sites] == [("east", 10)]
    assert not summary.HasField("alarm_s") and not summary.stuck


@pytest.mark.threaded
def test_the_course_depends_on_the_seed_and_not_on_how_it_is_driven(client):
    for name, seed in [("plain", 5), ("paced", 5), ("stepped", 5), ("other", 0)]:
        client.create(name, hall(50, more="seed: 9"), seed=seed, record=name == "paced")
    client.ask("paced", run={"speed": 20, "until_s": 3})
    client.ask("other", run={"until_s": 3})
    client.ask("stepped", step={})
    client.ask("stepped", results={})
    assert client.ask("stepped", step={"count": 59}).steps == 60
    client.run("plain", until_s=3)
    wait_until(lambda: all(world.steps == 60 for world in client.worlds().values()))
    plain, *same, other = (client.ask(name, summary={}).state_hash for name in client.worlds())
    assert same == [plain, plain] and other != plain
    assert client.ask("other", results={}).description.seed == 0


def test_a_paced_run_is_never_ahead_of_the_clock(client):
    client.create("w", hall())
    start = time.monotonic()
    client.run("w", until_s=1, speed=4)
    assert time.monotonic() - start >= 0.25


@pytest.mark.threaded
def test_commands_reach_a_running_world(client):
    client.create("w", hall())
    subscription = client.subscribe("w")
    assert client.ask("w", run={"speed": 1e-300}).status == Progress.RUNNING
    with pytest.raises(Refusal, match="pause it before stepping"):
        client.ask("w", step={})
    assert state_of(client.ask("w", pause={})) == (Progress.STOPPED, 0)
    assert state_of(client.expect(subscription)) == (Progress.STOPPED, 0)
    client.ask("w", pause={})
    client.ask("w", run={"speed": 1e-3})
    client.ask("w", run={})
    assert client.expect(subscription).status == Progress.COMPLETE

    client.cancel("w", subscription)
    client.ask("w", step={})
    with pytest.raises(Refusal, match="NOT_FOUND"):
        client.cancel("w", subscription)
    assert client.inbox == []


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ({"until_s": 0.5}, "REFUSED: .*the world is at 1 s"),
        ({"until_s": math.nan}, "INVALID"),
        ({"until_s": 1e300}, "INVALID"),
        ({"speed": -1}, "INVALID"),
        ({"speed": math.inf}, "INVALID"),
    ],
)
def test_a_senseless_run_is_refused(client, order, cause):
    client.create("w", hall())
    client.run("w", until_s=1)
    with pytest.raises(Refusal, match=cause) as refusal:
        client.ask("w", run=order)
    assert refusal.value.performative == acl.REFUSE
    assert state_of(client.ask("w", progress={})) == (Progress.STOPPED, 20)


def test_an_empty_world_keeps_time_for_those_who_are_spawned(client):
    assert client.create("w", hall(0)).progress.status == Progress.STOPPED
    assert state_of(client.run("w")) == (Progress.COMPLETE, 0)
    assert state_of(client.run("w", until_s=1)) == (Progress.STOPPED, 20)

    client.ask("w", run={"speed": 200})
    for number, name in enumerate(["early", "late"]):
        group = client.ask("w", spawn={"group": document(f"{{name: {name}, count: 4}}")})
        assert (group.name, group.kind, group.first_id, group.count) == (
            name,
            "walker",
            4 * number,
            4,
        )
        wait_until(lambda: (now := client.ask("w", progress={})).arrived == now.agents)
    summary = client.ask("w", summary={})
    assert summary.progress.status == Progress.RUNNING and not summary.HasField("egress_time_s")
    assert client.ask("w", pause={}).status == Progress.COMPLETE


def test_a_stalled_world_pauses_and_can_go_on(client):
    client.create("w", hall(3, more=CLOSED))
    first = client.run("w")
    summary = client.ask("w", summary={"first_stuck": 1})
    assert first.status == Progress.STALLED and not summary.HasField("egress_time_s")
    assert summary.stuck_count == 3 and [person.id for person in summary.stuck] == [1, 2]
    assert all(person.reason and 0 < person.x < 10 for person in summary.stuck)

    second = client.run("w")
    assert second.status == Progress.STALLED and second.time_s >= first.time_s + 59
    with pytest.raises(Refusal, match="REFUSED"):
        client.ask("w", event={"event": document("{at: 1, open: east}")})
    assert client.ask("w", event={"event": document("{open: east}")}).tick == second.steps
    assert client.run("w").status == Progress.COMPLETE


def test_an_alarm_can_be_sent(client):
    client.create("w", hall(more="await_alarm: true"))
    scheduled = client.ask("w", event={"event": document("{at: 2, alarm: true}")})
    assert (scheduled.tick, scheduled.time_s) == (40, 2)
    assert client.run("w").status == Progress.COMPLETE
    assert client.ask("w", summary={}).alarm_s == pytest.approx(2)


def test_files_come_only_from_the_request(client, tmp_path):
    plan = tmp_path / "plan.wkt"
    plan.write_text("POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))")

    def create(*files):
        scenario = document(f"seed: 1\nplan: {plan}", shown_name="s.yaml", files=files)
        return client.ask("ams", create_world={"name": "w", "scenario": scenario})

    for files, wanted, message in [
        ([], str(plan), "s.yaml:2: "),
        ([{"name": str(plan), "unreadable": "Permission denied"}], "", "s.yaml:2: .*denied"),
        ([{"name": str(plan), "shown_name": "shown.wkt", "content": b"POLY\xe9"}], "", "shown.wkt"),
    ]:
        with pytest.raises(Refusal, match=f"INVALID: {message}") as refusal:
            create(*files)
        assert refusal.value.failure.wanted_file == wanted
    create({"name": str(plan), "content": b"POLYGON ((0 0, 2 0, 2 2, 0 2, 0 0))"})
    assert client.ask("w", results={}).description.floors[0].area_m2 == 4


def test_spawn_asks_for_its_file(client):
    client.create("w", hall())
    group = document("{name: late, positions: late.csv}")
    with pytest.raises(Refusal) as refusal:
        client.ask("w", spawn={"group": group})
    group["files"] = [{"name": refusal.value.failure.wanted_file, "content": b"x,y\n5,5\n"}]
    client.run("w")
    assert client.ask("w", spawn={"group": group}).first_id == 10
    assert client.worlds()["w"].status == Progress.STOPPED


def test_a_check_describes_and_leaves_nothing(client):
    ring = "500000.1234 6e6, 500010 6e6, 500010 6000010.0001, 500000.1234 6e6"
    text = f"plan: POLYGON (({ring}))\ndt: 0.04\nrecord: {{fps: 9}}"
    description = client.ask("ams", check_scenario={"scenario": document(text), "seed": 3})
    (floor,) = description.floors
    assert shapely.from_wkt(floor.wkt).equals(shapely.from_wkt(f"POLYGON (({ring}))"))
    assert (floor.name, description.seed, description.ticks_per_frame) == ("ground", 3, 3)
    assert description.fps == pytest.approx(1 / 0.12)
    assert client.worlds() == {}


def test_names(client):
    for name in ["a.b", "a@b", "AMS", "df", "a\nb", "\x1b[2J", "\x9b", "x" * 65]:
        with pytest.raises(Refusal, match="INVALID"):
            client.create(name, hall())
    names = ["Våning 2", "<b>/'%s\\", "run-1"]
    for name in names:
        client.create(name, hall(0))
    with pytest.raises(Refusal, match=r"REFUSED.*already exists"):
        client.create(names[0], hall())
    client.create("", hall(0))
    assert list(client.worlds()) == [*names, "run-2"]


@pytest.mark.threaded
def test_destroying_a_world_answers_all_who_wait_and_frees_its_name(client):
    for _ in range(3):
        client.create("w", hall(), record=True)
        waiting = [client.subscribe("w"), client.send(client.compose("w", step={"count": 10**9}))]
        client.ask("ams", destroy_world={"name": "w"})
        for conversation in waiting:
            with pytest.raises(Refusal, match="NOT_FOUND: world 'w' was destroyed"):
                client.expect(conversation)
    with pytest.raises(Refusal, match="NOT_FOUND"):
        client.ask("ams", destroy_world={"name": "w"})


def test_worlds_have_a_limit(client):
    for _ in range(64):
        client.create("", hall(0))
    with pytest.raises(Refusal, match=r"REFUSED.*limit of 64 worlds"):
        client.create("", hall(0))


def test_results_hold_every_frame_and_arrival(client):
    client.create("w", hall(more="dt: 0.01\nrecord: {fps: 50}"), record=True)
    client.ask("w", results={})
    client.ask("w", spawn={"group": document("{name: late, count: 2}")})
    client.run("w", until_s=1)
    _, early = client.recording("w")
    end = client.run("w")
    results, frames = client.recording("w")

    assert list(early) == list(range(51)) and early.items() <= frames.items()
    assert results.chunk_count > 0 and list(frames) == list(range(end.steps // 2 + 1))
    assert [(group.name, group.first_id) for group in results.description.groups] == [
        ("staff", 0),
        ("late", 10),
    ]
    assert list(results.arrivals.site) == [0] * 12
    for id_, arrival_s in enumerate(results.arrivals.time_s):
        seen = [number for number, people in frames.items() if id_ in people]
        assert seen == list(range(len(seen))) and seen[-1] / 50 == pytest.approx(
            arrival_s, abs=0.03
        )
        assert frames[seen[-1]][id_][0] > 9.5
    assert client.ask("w", arrivals={"first_id": 9}).time_s == results.arrivals.time_s[9:]


def test_results_of_a_world_that_does_not_record(client):
    client.create("w", hall(2))
    results, frames = client.recording("w")
    assert (results.recorded, frames, list(results.arrivals.site)) == (False, {}, [-1, -1])
    assert all(math.isnan(time_s) for time_s in results.arrivals.time_s)


def test_a_full_disk_pauses_the_run_and_loses_nothing(tmp_path):
    with Daemon(tmp_path) as daemon:
        client = daemon.client()
        scenario = hall(more="dt: 0.01\nrecord: {fps: 100}")
        for name in ["undisturbed", "w"]:
            client.create(name, scenario, record=True)
        client.run("undisturbed", until_s=6)

        limits = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (50, limits[1]))
        with pytest.raises(Refusal, match=f"FAILED: cannot write the recording in '{tmp_path}'"):
            client.run("w", until_s=6)
        results, frames = client.recording("w")
        assert results.summary.progress.status == Progress.STOPPED
        assert len(frames) == results.summary.progress.steps + 1

        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, limits)
        client.run("w", until_s=6)
        assert client.recording("w")[1] == client.recording("undisturbed")[1]
        assert not list(tmp_path.glob("muster-recording*"))
