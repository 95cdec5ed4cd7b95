"""`muster status`, `world`, `agent spawn` and `watch`, against a daemon that goes on."""

import json
import signal
import socket

import pytest
from conftest import HANG_S
from rooms import EMPTY, ROOM, SHUT_IN, names_in


@pytest.fixture
def world(muster, daemon):
    muster("world", "create", "w", muster.write("room.yaml", ROOM))
    return "w"


def test_status_and_list(muster, daemon):
    assert "No worlds" in muster("world", "list").stdout
    created = muster.json("world", "create", "Büro", muster.write("room.yaml", ROOM))
    assert created == {
        "name": "Büro",
        "status": "stopped",
        "agents": 20,
        "arrived": 0,
        "removed": 0,
        "roaming": 0,
        "time_s": 0,
        "steps": 0,
    }
    status = muster.json("status")
    assert status["worlds"] == muster.json("world", "list") == [created]
    assert "walker" in status["kinds"]
    assert all(part in muster("status").stdout for part in (daemon.endpoint, "Büro", "stopped"))
    muster("world", "create", "Büro", "room.yaml", code=1)
    muster("world", "destroy", "Büro")
    assert muster.json("world", "list") == []


def test_the_default_endpoint_is_under_the_runtime_folder(muster, start_daemon, scratch):
    assert start_daemon("--platform", "mine").endpoint == f"ipc://{scratch}/muster/bus"
    assert muster.json("status")["platform"] == "mine"


def test_connect_outranks_the_variable(muster, daemon, start_daemon, scratch):
    other = start_daemon("--listen", f"ipc://{scratch}/other", "--platform", "other")
    assert muster.json("status", "--connect", other.endpoint)["platform"] == "other"


def test_a_world_run_in_pieces_ends_like_one_run(muster, world):
    assert muster.json("world", "step", world)["steps"] == 1
    assert muster.json("world", "run", world, "--until", 2)["time_s"] == 2
    muster("world", "run", world, "--until", 1, code=1)
    assert muster.json("world", "run", world, "--speed", 0.01, "--detach")["status"] == "running"
    muster("world", "step", world, code=1)
    assert muster.json("world", "results", world, "--out", "early")["status"] == "running"
    assert muster.json("world", "pause", world)["status"] == "stopped"
    pieces = muster.json("world", "run", world)
    assert pieces == muster.json("world", "status", world)
    assert pieces == muster.json("world", "results", world, "--out", "pieces")
    assert pieces["state_hash"] == muster.json("run", "room.yaml", "--out", "whole")["state_hash"]
    for run in ("pieces", "whole"):
        muster("export", run, "--format", "csv", "--output", f"{run}.csv")
    assert (muster.folder / "pieces.csv").read_text() == (muster.folder / "whole.csv").read_text()


def test_a_stalled_world_goes_on_after_an_event(muster, daemon):
    muster("world", "create", "w", muster.write("shut.yaml", SHUT_IN))
    assert "id 0, at (" in muster("world", "run", "w", code=3).stderr
    stalled = muster.json("world", "status", "w")
    assert muster.json("world", "event", "w", "{open: gate}")["tick"] == stalled["steps"]
    assert muster.json("world", "run", "w")["status"] == "complete"


def test_events(muster, world):
    assert muster.json("world", "event", world, "{at: 3, close: east}") == {"tick": 60, "time_s": 3}
    assert "east" in muster("world", "event", world, "{close: eats}", code=2).stderr
    muster("world", "run", world, "--until", 2)
    muster("world", "event", world, "{at: 1, close: east}", code=1)


def test_spawn(muster, daemon):
    muster("world", "create", "w", muster.write("plans/empty.yaml", EMPTY))
    assert "w.early: 5" in muster("agent", "spawn", "w", "{name: early, count: 5}").stdout
    muster.write("late.csv", "x,y\n1,1\n2,2\n")
    late = muster.json("agent", "spawn", "w", "{name: late, positions: late.csv}")
    assert late == {
        "name": "late",
        "kind": "walker",
        "first_id": 5,
        "count": 2,
        "tick": 0,
        "time_s": 0,
    }
    assert "count" in muster("agent", "spawn", "w", "{name: x, cuont: 1}", code=2).stderr
    assert muster.json("world", "run", "w")["arrived"] == 7


@pytest.mark.parametrize(
    "line",
    [
        *[f"world {verb} ghost" for verb in ("run", "pause", "step", "status", "destroy")],
        "world event ghost {alarm:true}",
        "world results ghost --out out",
        "agent spawn ghost {count:1}",
        "watch ghost",
    ],
)
def test_no_such_world(muster, daemon, line):
    done = muster(*line.split(), code=1)
    assert "ghost" in done.stderr
    assert done.stdout == ""
    assert names_in(muster.folder) == set()


def test_watch_shows_a_region_of_a_paused_world(muster, world):
    frame = muster.json("watch", world, "--frames", 1, "--floor", "ground")
    assert (frame["time_s"], frame["floor"]) == (0, "ground")
    assert [agent[0] for agent in frame["agents"]] == list(range(20))
    part = muster.json("watch", world, "--frames", 1, "--region", "-1,-1,5,9")["agents"]
    assert part == [agent for agent in frame["agents"] if agent[1] <= 5]
    assert 0 < len(part) < 20
    assert "attic" in muster("watch", world, "--floor", "attic", code=None).stderr


def start_watching(muster, *words):
    watcher = muster.start("watch", *words)
    assert json.loads(watcher.stdout.readline())["time_s"] == 0
    return watcher


@pytest.mark.threaded
def test_watch_follows_a_run_at_its_rate_until_the_world_goes(muster, world):
    watcher = start_watching(muster, world, "--fps", 2)
    muster("world", "run", world, "--until", 2, "--speed", 10)
    times = [0]
    while times[-1] < 2:
        times.append(json.loads(watcher.stdout.readline())["time_s"])
    assert times == sorted(set(times))
    assert set(times) <= {0, 0.5, 1, 1.5, 2}
    muster("world", "destroy", world)
    muster.finish(watcher)


def test_watch_ends_with_its_reader(muster, world):
    watcher = start_watching(muster, world)
    watcher.stdout.close()
    muster("world", "run", world)
    assert watcher.stderr.read() == ""
    assert watcher.wait() == 0


def test_watch_ends_on_ctrl_c_and_leaves_the_world(muster, world):
    watcher = start_watching(muster, world)
    watcher.send_signal(signal.SIGINT)
    muster.finish(watcher, code=130)
    assert len(muster.json("world", "list")) == 1


def test_watch_notices_that_the_daemon_died(muster, daemon, world):
    muster.environment["MUSTER_RECONNECT"] = "0.2"
    watcher = start_watching(muster, world)
    daemon.process.kill()
    daemon.process.wait()
    assert "lost the daemon" in muster.finish(watcher, code=1).stderr


def test_a_command_waits_for_a_daemon_that_is_starting(muster, start_daemon, scratch):
    path = scratch / "bus"
    with socket.socket(socket.AF_UNIX) as early:  # Tells when the first try has been made.
        early.bind(str(path))
        early.listen()
        early.settimeout(HANG_S)
        command = muster.start("world", "list", "--json", "--connect", f"ipc://{path}")
        early.accept()[0].close()
    path.unlink()
    start_daemon("--listen", f"ipc://{path}")
    assert muster.finish(command).stdout == "[]\n"
