"""`muster run --view` and `muster view`."""

import csv
import json
import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest
from house import CROWD, SURFACES, house
from raw_protocol import hall, wait_until
from viewers import view_command, view_daemon

EVENTS = """
zones:
  smoke: {shape: "POLYGON ((4 6, 6 6, 6 8, 4 8, 4 6))", floor: ground, hazard: true, active: false}
events:
  - {at: 1, alarm: true}
  - {at: 2, close: west}
  - {at: 3, activate: smoke}
  - {at: 5, open: west}
record: {fps: 20}
"""


def interrupt(muster, viewer, code=0):
    viewer.process.send_signal(signal.SIGINT)
    return muster.finish(viewer.process, code)


def start_running(muster, scenario, *words, **options):
    path = muster.write("s.yaml", scenario)
    viewer = view_command(muster, "run", path, "--view", "--json", *words, **options)
    world = viewer.get("session")["world"]
    wait_until(lambda: viewer.frame(world=world)["status"] == "running")
    return viewer, world


@pytest.mark.threaded
def test_a_watched_run_outlasts_a_pause_and_saves_what_an_unwatched_one_does(muster):
    viewer, world = start_running(muster, hall(40, more="events: [{at: 0, alarm: true}]"))
    assert viewer.frame(world=world)["speed"] == pytest.approx(1)
    assert viewer.get("session")["may_command"]
    assert "only" in viewer.post("pause", 409, world="other")["error"]
    viewer.post("pause", world=world)
    viewer.post("step", world=world, count=7)
    muster("run", "s.yaml", "--out", "unwatched")
    assert viewer.get("session")["replay"] is None

    viewer.post("run", world=world, speed=0)
    wait_until(lambda: viewer.get("session")["replay"] == "s")
    assert not viewer.get("session")["may_command"]
    assert "over" in viewer.post("step", 409, world=world)["error"]
    assert viewer.frame(replay=1, time=0)["count"] == 40
    assert viewer.frame(world=world)["status"] == "complete"

    ended = interrupt(muster, viewer)
    saved, unwatched = (
        json.loads((muster.folder / folder / "summary.json").read_text())
        for folder in ("out/s", "unwatched")
    )
    assert json.loads(ended.stdout)["state_hash"] == saved["state_hash"] == unwatched["state_hash"]
    assert viewer.token not in ended.stdout + ended.stderr


def test_until_holds_for_runs_that_the_page_begins(muster, daemon):
    viewer, world = start_running(muster, hall(40, side=200), "--until", 30, "--no-record")
    viewer.post("run", world=world, speed=0)
    assert "over" in viewer.process.stderr.readline()
    assert json.loads(interrupt(muster, viewer).stdout)["time_s"] == pytest.approx(30)


def test_a_stall_still_exits_with_3(muster):
    viewer, world = start_running(muster, hall(5, side=100))
    viewer.post("close", world=world, site=0)
    viewer.post("run", world=world, speed=0)
    wait_until(lambda: viewer.get("session")["replay"])
    assert viewer.frame(replay=1, time=1e9)["status"] == "stalled"
    interrupt(muster, viewer, 3)


def test_an_interrupted_run_saves_what_there_is_and_the_browser_got_the_token(muster):
    browser = muster.write("browser", '#!/bin/sh\necho "$1" > new && mv new opened\n')
    browser.chmod(0o755)
    viewer, world = start_running(muster, hall(5, side=200), env={"BROWSER": str(browser)})
    wait_until((muster.folder / "opened").exists)
    assert (muster.folder / "opened").read_text() == viewer.url + "\n"
    viewer.post("pause", world=world)
    interrupt(muster, viewer, 130)
    assert json.loads((muster.folder / "out/s/summary.json").read_text())["status"] == "stopped"


@pytest.fixture
def recorded(muster):
    muster("run", muster.write("house.yaml", house(CROWD + EVENTS)), "--out", "run")
    return muster.folder / "run"


def read_csv(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_a_replay_shows_any_moment_in_any_order(muster, recorded):
    muster("export", recorded, "--format", "csv", "--output", "tracks.csv")
    frames = {}
    for row in read_csv(muster.folder / "tracks.csv"):
        spot = [SURFACES.index(row["floor"]), float(row["x"]), float(row["y"])]
        frames.setdefault(int(row["frame"]), {})[int(row["id"])] = spot
    assert max(frames) > 512, "it should take three rounds of chunks"

    viewer = view_command(muster, "view", recorded)
    session = viewer.get("session")
    assert (session["replay"], session["live"], session["may_command"]) == ("run", False, False)
    numbers = [max(frames), 0, 255, 256, 257, 255, 512, 511]
    for number in [*numbers, *np.random.default_rng(1).integers(max(frames), size=30)]:
        frame = viewer.frame("-30,-30,30,30", replay=1, time=number / 20)
        ids = sorted(frames[number])
        assert frame.people["id"].tolist() == ids
        shown = np.column_stack([frame.people["floor"], frame.points])
        assert np.allclose(shown, [frames[number][one] for one in ids], rtol=0, atol=1e-3)
        assert (frame["left"], frame["arrived"]) == (len(ids), 16 - len(ids))

    before, after = np.array(frames[40][0][1:]), np.array(frames[41][0][1:])
    between = viewer.frame("-30,-30,30,30", replay=1, time=2.025)
    assert between.points[0] == pytest.approx((before + after) / 2, abs=1e-3)
    assert between.people["speed"][0] == pytest.approx(20 * np.hypot(*(after - before)), abs=0.01)
    assert between.people["radius"][0] == pytest.approx(0.15)

    person = viewer.get("agent", replay=1, time=2, id=0)
    track = [frames[number][0] for number in sorted(frames) if 0 in frames[number]][40:]
    assert (person["name"], person["state"], person["goal"]) == ("up.0", "walking", 0)
    assert all(
        np.abs(np.array(track) - point).max(axis=1).min() < 1e-3 for point in person["route"]
    )
    assert person["route"][-1] == pytest.approx(track[-1], abs=0.1)
    interrupt(muster, viewer)


def test_a_replay_has_the_plan_the_curves_and_what_was_closed(muster, recorded):
    viewer = view_command(muster, "view", recorded)
    plan = viewer.get("description", replay=1)
    summary = json.loads((recorded / "summary.json").read_text())
    assert plan["duration_s"] == summary["time_s"]
    assert [floor["name"] for floor in plan["floors"]] == SURFACES
    assert (plan["floors"][0]["stair"], plan["floors"][3]["stair"]["length_m"]) == (None, 8)
    assert [(zone["name"], zone["hazard"]) for zone in plan["zones"]] == [("smoke", True)]
    assert [site["type"] for site in plan["sites"]] == ["exit", "stair", "stair"]

    moments = [viewer.frame(replay=1, time=time) for time in (0.5, 2, 4, 5)]
    assert [(one["alarm_s"], one["closed"], one["active"]) for one in moments] == [
        (None, [], []),
        (1, [2], []),
        (1, [2], [0]),
        (1, [], [0]),
    ]
    end = viewer.frame(replay=1, time=plan["duration_s"])
    assert (end["status"], end["count"], end["left"]) == ("complete", 0, 0)

    curves = viewer.get("curves", replay=1)
    assert curves["left"] == [int(row["left"]) for row in read_csv(recorded / "report-people.csv")]
    assert curves["sites"][0] == curves["arrived"]
    assert "replay" in viewer.get("platform", 404)["error"]
    viewer.post("pause", 401, world="w")
    interrupt(muster, viewer)


def test_a_replay_finds_the_ways_that_its_world_had_at_the_time(
    muster, recorded, start_daemon, scratch
):
    replay = view_command(muster, "view", recorded)
    live = view_daemon(start_daemon, scratch, muster)
    muster("world", "create", "w", "house.yaml")

    def ways(viewer, **source):
        path = viewer.get("path", **source, **{"from": "1,1,5", "to": "0,1,1"})
        fields = [
            viewer.get("field", **source, floor=floor, region="-10,0,30,10", cell=1)["arrows"]
            for floor in range(4)
        ]
        return path["length"], np.concatenate(fields).astype(float)

    lengths = []
    for time in (1, 4, 6):
        muster("world", "run", "w", "--until", time)
        length, field = ways(replay, replay=1, time=time)
        true_length, true_field = ways(live, world="w")
        assert length == pytest.approx(true_length)
        assert len(field) > 400
        assert np.allclose(field, true_field, atol=1e-3, equal_nan=True)
        lengths.append(length)
    assert lengths[0] == lengths[2] == pytest.approx(10) != lengths[1]
    interrupt(muster, replay)


def test_a_recording_cannot_make_its_replay_read_a_file(muster, recorded):
    line = muster.write("line.wkt", "LINESTRING (9 0, 11 0)")
    with closing(sqlite3.connect(recorded / "recording.sqlite")) as database, database:
        database.execute("UPDATE sites SET wkt = ? WHERE number = 0", [str(line)])
    viewer = view_command(muster, "view", recorded)
    assert "not WKT" in viewer.get("field", 400, replay=1, region="0,0,9,9", cell=1)["error"]
    interrupt(muster, viewer)


@pytest.mark.threaded
def test_many_pages_at_once_each_get_their_own_moment(muster, recorded):
    viewer = view_command(muster, "view", recorded)

    def look(time):
        path = viewer.get("path", replay=1, time=time, **{"from": "1,1,5", "to": "0,1,1"})
        return viewer.frame(replay=1, time=time).points.tolist(), path["length"]

    times = [1, 4, 20, 3, 14, 6] * 4
    with ThreadPoolExecutor(8) as pages:
        together = list(pages.map(look, times))
    assert together == [look(time) for time in times[:6]] * 4
    interrupt(muster, viewer)


def test_a_folder_without_a_sound_recording_says_so(muster, recorded):
    muster("run", "house.yaml", "--out", "bare", "--no-record", "--until", 1)
    for folder in ("bare", "nowhere"):
        assert "without --no-record" in muster("view", folder, code=2).stderr

    file = recorded / "recording.sqlite"
    whole = file.read_bytes()
    for change in [
        "DROP TABLE timeline",
        "UPDATE timeline SET counts = x'00000000'",
        "UPDATE timeline SET interval_s = 0",
        "UPDATE switches SET which = -1",
        "UPDATE arrivals SET site = 3",
        "UPDATE run SET time_s = 1e300",
        "UPDATE chunks SET data = x'' WHERE number = 1",
        "UPDATE chunks SET number = number + 100",
    ]:
        with closing(sqlite3.connect(file)) as database, database:
            database.execute(change)
        assert "damaged" in muster("view", recorded, code=2).stderr, change
        file.write_bytes(whole)

    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE chunks SET data = substr(data, 1, 30) WHERE number = 5")
    viewer = view_command(muster, "view", recorded)
    assert "damaged" in viewer.get("frame", 400, replay=1, time=15, region="0,0,9,9")["error"]
    assert viewer.frame(replay=1, time=1)["count"] == 16
    interrupt(muster, viewer)
