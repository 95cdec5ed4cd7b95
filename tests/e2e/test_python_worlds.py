"""Worlds, their files and their frames, through the Python package."""

import dataclasses
import os
import signal
import threading

import numpy as np
import pytest
from conftest import HANG_S, ROOT
from python_package import endpoint, finish, platform, start_python  # noqa: F401
from raw_protocol import hall

import muster
from muster._document import Document, mentions

LIBRARY = ROOT / "examples/library/scenario.yaml"
SQUARE = "POLYGON ((0 0, 10 0, 10 10, 0 10, 0 0))"


def test_a_scenario_with_files_gives_what_the_command_gives(platform, muster):
    summary = dataclasses.asdict(platform.create_world("library", LIBRARY).run(until_s=2))
    printed = muster.json("run", LIBRARY, "--until", 2, "--backend", "cpu", "--no-record")
    for key in printed.keys() - {"format", "stuck", "cautions", "setup_wall_s", "step_wall_s"}:
        assert summary[key] == printed[key], key
    assert (summary["status"], summary["egress_time_s"]) == ("stopped", None)


def test_cautions_are_those_that_the_command_gives(platform, muster):
    scenario = muster.write("coarse.yaml", "dt: 0.2\n" + hall(2))
    printed = muster.json("run", scenario, "--no-record")["cautions"]
    assert list(platform.create_world("coarse", scenario).cautions()) == printed != []


def test_arrivals_agree_with_the_summary(platform):
    world = platform.create_world("hall", text=hall(10), seed=3)
    early = world.run(until_s=3)
    arrivals = world.arrivals()
    assert 0 < early.arrived == np.isfinite(arrivals.time_s).sum() < 10
    assert list(arrivals.site) == ["" if np.isnan(time) else "east" for time in arrivals.time_s]

    summary = world.run()
    assert (summary.status, summary.exits) == ("complete", {"east": 10})
    assert summary.egress_time_s == world.arrivals().time_s.max()


def test_commands(platform):
    with platform.create_world("hall", text=hall(0)) as world:
        assert [each.name for each in platform.worlds()] == ["hall"]
        assert platform.world("hall").step(3).time_s == 0.15
        assert world.spawn("{name: early, count: 2}").ids == range(2)
        late = world.spawn({"name": "late", "count": np.int64(3)})
        assert late == muster.Group("hall.late", "walker", range(2, 5), 0.15, 3)
        assert world.event({"at": 1, "close": "east"}) == 1

        world.start(speed=0.01)
        assert world.status().status == "running"
        with pytest.raises(muster.Timeout):
            world.wait(0)
        assert world.pause().status == "stopped"

        world.start()
        summary = world.wait()
        assert (summary.status, summary.egress_time_s) == ("stalled", None)
        assert len(summary.stuck) == 5 - summary.arrived > 0
    with pytest.raises(muster.NotFound):
        platform.world("hall")


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda world: world.step(0), "at least 1"),
        (lambda world: world.step(1 << 40), "cannot step"),
        (lambda world: world.run(speed=0), "above 0"),
        (lambda world: world.event({"close": "est"}), "<event>.*east"),
        (lambda world: world.spawn("{cuont: 1}"), "<group>.*count"),
        (lambda world: world.frames(floor="x" * 300), "so long a name"),
    ],
)
def test_bad_input_is_named_and_harms_nothing(platform, mistake, words):
    world = platform.create_world("hall", text=hall())
    with pytest.raises(muster.Invalid, match=words):
        mistake(world)
    assert world.step().steps == 1


def test_frames_are_arrays_in_plan_coordinates(platform, tmp_path):
    (tmp_path / "two.csv").write_text("x,y\n500001.25,5000002.5\n500008,5000007.125\n")
    scenario = {
        "plan": "POLYGON ((5e5 5e6, 500010 5e6, 500010 5000010, 5e5 5000010, 5e5 5e6))",
        "exits": {"east": "LINESTRING (500010 5000004, 500010 5000006)"},
        "groups": [{"name": "two", "positions": tmp_path / "two.csv"}],
    }
    world = platform.create_world("utm", text=scenario)
    with world.frames() as frames, world.frames(region=(500005, 5e6, 500010, 6e6)) as east:
        first = frames.receive()
        assert (first.time_s, first.floor, first.ids.tolist()) == (0, "ground", [0, 1])
        assert first.positions.tolist() == [[500001.25, 5000002.5], [500008, 5000007.125]]
        assert east.receive().ids.tolist() == [1]
        with pytest.raises(muster.Timeout):
            frames.receive(0)

        end_s = world.run().time_s
        last = next(frame for frame in frames if frame.time_s == end_s)
        assert (last.ids.shape, last.positions.shape) == ((0,), (0, 2))
        world.destroy()
        with pytest.raises(muster.NotFound):
            frames.receive(HANG_S)


def test_cancelling_frames_ends_another_threads_loop(platform):
    frames = platform.create_world("hall", text=hall()).frames()
    frames.receive()
    reader = threading.Thread(target=list, args=[frames], daemon=True)
    reader.start()
    frames.cancel()
    reader.join(HANG_S)
    assert not reader.is_alive()


def test_ctrl_c_pauses_a_run(platform):
    world = platform.create_world("hall", text=hall())
    script = "import muster; muster.connect().world('hall').run(speed=0.5, until_s=1e6)"
    with world.frames() as frames:
        process = start_python("-c", script, env={"MUSTER_CONNECT": platform.endpoint})
        next(frame for frame in frames if frame.time_s > 0)
    process.send_signal(signal.SIGINT)
    assert finish(process, -signal.SIGINT)[1].endswith("KeyboardInterrupt\n")
    assert world.status().status != "running"


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda path: None, "No such file"),
        (os.mkfifo, "not a regular file"),
        (lambda path: (path.touch(), os.truncate(path, 129 << 20)), "128 MiB"),
    ],
)
def test_an_unreadable_file_is_an_error_at_its_line(platform, tmp_path, make, words):
    make(tmp_path / "plan.wkt")
    (tmp_path / "room.yaml").write_text("seed: 1\nplan: plan.wkt\n")
    with pytest.raises(muster.Invalid, match=rf"room.yaml:2: .*{words}"):
        platform.create_world("room", tmp_path / "room.yaml")


def test_text_in_place_of_a_path_is_explained(platform):
    with pytest.raises(muster.Invalid, match="text="):
        platform.create_world("room", f"plan: {SQUARE}")


def test_a_file_that_the_text_does_not_name_is_not_read(tmp_path):
    (tmp_path / "private.txt").write_text("not for the daemon")
    document = Document("room.yaml", b"plan: a.wkt", tmp_path)
    document._add("private.txt")
    assert "content" not in document._files[0]
    with pytest.raises(muster.Invalid, match="over 1024 files"):
        for _ in range(1024):
            document._add("a.wkt")


@pytest.mark.parametrize(
    ("text", "name", "mentioned"),
    [
        (b"plan: ../plans/first floor.wkt # here\r\n", "../plans/first floor.wkt", True),
        (b'{"plan":"a.wkt"}', "a.wkt", True),
        (b"plan: b\xfcro \x80.wkt", "büro €.wkt", True),
        (rb'plan: "plans\/b\xFCro\ud83d\udeaa"', "plans/büro🚪", True),
        (b"plan: 'Anna''s.wkt'", "Anna's.wkt", True),
        ("plan: 出口🚪.wkt".encode("utf-16-le"), "出口🚪.wkt", True),
        ("plan: 出口🚪.wkt".encode("utf-16-be"), "出口🚪.wkt", True),
        (b"plan: a.wkt", "a.wk", False),
        (b"plan: a.wkt ", "", False),
        (b"plan: ../plans/a.wkt", "/plans/a.wkt", False),
        (rb'plan: "a\u00', "aü", False),
    ],
)
def test_a_name_counts_only_as_a_whole(text, name, mentioned):
    assert mentions(text, name) == mentioned


def test_an_order_sets_off_those_who_had_arrived(platform):
    world = platform.create_world("w", text="plan: POLYGON ((0 0, 9 0, 9 6, 0 6, 0 0))")
    world.spawn({"name": "red", "kind": "squad", "count": 3, "goal": [1, 1]})
    first = world.run()
    assert world.event({"send": "red", "to": [8, 5]}) == first.time_s
    assert (first.arrived, world.step().arrived) == (3, 0)
    assert world.run().egress_time_s > first.egress_time_s + 5
