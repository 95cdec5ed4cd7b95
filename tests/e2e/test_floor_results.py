"""What a world with floors shows: frames, recordings, exports, the stuck, and bodies."""

import csv
import json
import resource
import sqlite3
from contextlib import closing
from itertools import groupby

import numpy as np
import pedpy
import pytest
import shapely
from house import CROWD, SURFACES, house
from python_package import endpoint, platform  # noqa: F401

import muster as package


def export(muster, *words, to="tracks.csv", code=0):
    layout = {"csv": "csv", "txt": "pedpy", "sqlite": "jupedsim"}[to.split(".")[1]]
    return muster("export", "out", "--format", layout, "--output", to, *words, code=code)


def rows_of(muster, *words):
    export(muster, *words)
    with (muster.folder / "tracks.csv").open() as file:
        return list(csv.DictReader(file))


def test_exports_hold_everyone_once_in_each_frame_and_on_their_floor(muster):
    # At this rate the recording has several rounds of chunks.
    scenario = muster.write("house.yaml", house(CROWD + "record: {fps: 20}"))
    muster("run", scenario, "--out", "out")
    with closing(sqlite3.connect(muster.folder / "out/recording.sqlite")) as db:
        plans = dict(db.execute("SELECT name, wkt FROM floors"))
        assert db.execute("SELECT level_m FROM floors").fetchall() == [(0,), (3,), (3,), (3,)]
        stairs = db.execute("SELECT number, length_m, top_floor, bottom_floor FROM stairs")
        assert stairs.fetchall() == [(2, 6, "first", "ground"), (3, 8, "first", "ground")]
        assert db.execute("SELECT chunks FROM run").fetchone()[0] > 2 * len(SURFACES)

    rows = rows_of(muster)
    assert list(rows[0]) == ["id", "frame", "time_s", "x", "y", "group", "floor"]
    for person in range(16):
        track = [row for row in rows if row["id"] == str(person)]
        assert [int(row["frame"]) for row in track] == list(range(len(track)))
        floors = [floor for floor, _ in groupby(row["floor"] for row in track)]
        ways = [["first", stair, "ground"] for stair in ("east", "west")]
        assert floors in (ways if person < 12 else [["ground"]])
    for floor in SURFACES:
        there = [row for row in rows if row["floor"] == floor]
        assert [{**row, "floor": floor} for row in rows_of(muster, "--floor", floor)] == there
        points = shapely.points([(float(row["x"]), float(row["y"])) for row in there])
        assert shapely.distance(shapely.from_wkt(plans[floor]), points).max() < 0.001

    on_stair = sum(row["floor"] == "east" for row in rows)
    export(muster, "--floor", "east", to="east.txt")
    export(muster, "--floor", "east", to="east.sqlite")
    text, database = muster.folder / "east.txt", muster.folder / "east.sqlite"
    assert len(pedpy.load_trajectory(trajectory_file=text).data) == on_stair
    assert (
        len(pedpy.load_trajectory_from_jupedsim_sqlite(trajectory_file=database).data) == on_stair
    )
    assert pedpy.load_walkable_area_from_jupedsim_sqlite(trajectory_file=database).area == 12

    for name in ("all.txt", "all.sqlite"):
        refusal = export(muster, to=name, code=2).stderr
        assert "--floor from 'ground', 'first', 'east', 'west'" in refusal
        assert not (muster.folder / name).exists()
    with closing(sqlite3.connect(muster.folder / "out/recording.sqlite")) as db, db:
        db.execute(
            "UPDATE chunks SET data = (SELECT data FROM chunks WHERE number = 5) WHERE number = 1"
        )
    assert "damaged" in export(muster, code=2).stderr


def test_a_disk_that_fills_up_within_a_round_of_chunks_loses_nothing(muster, daemon):
    scenario = muster.write("house.yaml", house(CROWD + "record: {fps: 20}"))

    def saved(world):
        muster("world", "results", world, "--out", "out")
        return rows_of(muster)

    for name in ("undisturbed", "w"):
        muster("world", "create", name, scenario)
    muster("world", "run", "undisturbed", "--until", 14)
    whole = saved("undisturbed")
    with closing(sqlite3.connect(muster.folder / "out/recording.sqlite")) as db:
        [(first_chunk,)] = db.execute("SELECT length(data) FROM chunks WHERE number = 0")

    limits = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (first_chunk + 1, limits[1]))
    muster("world", "run", "w", "--until", 14, code=1)
    assert saved("w") == [row for row in whole if int(row["frame"]) <= 256]
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, limits)
    muster("world", "run", "w", "--until", 14)
    assert saved("w") == whole


def test_watch_prints_a_line_for_each_frame_and_floor(muster, daemon):
    muster("world", "create", "w", muster.write("house.yaml", house(CROWD)))

    def watch(*words):
        lines = muster("watch", "w", "--frames", 1, *words).stdout.splitlines()
        return {frame["floor"]: frame["agents"] for frame in map(json.loads, lines)}

    floors = watch()
    assert {name: len(agents) for name, agents in floors.items()} == dict(
        zip(SURFACES, [4, 12, 0, 0], strict=True)
    )
    assert watch("--floor", "first") == {"first": floors["first"]}
    west = {name: [one for one in agents if one[1] <= 10] for name, agents in floors.items()}
    assert watch("--region", "0,0,10,10") == west != floors
    assert (
        "no floor 'attic'; choose from" in muster("watch", "w", "--floor", "attic", code=1).stderr
    )


def test_the_stuck_are_told_with_their_floor(muster):
    events = "events: [{at: 0, close: east}, {at: 0, close: west}]"
    done = muster("run", muster.write("shut.yaml", house(CROWD + events)), "--json", code=3)
    stuck = json.loads(done.stdout)["stuck"]
    assert [person["floor"] for person in stuck] == 12 * ["first"]
    assert all(0 < person["x"] < 20 and 0 < person["y"] < 10 for person in stuck)
    assert "on 'first': no open way" in done.stderr


def test_python_reads_floors_and_their_frames(platform):
    world = platform.create_world("w", text=house(CROWD))
    ground, _, east, _ = world.floors()
    assert (ground.name, ground.area_m2, ground.top) == ("ground", 200, None)
    assert (east.length_m, east.top.floor, east.bottom.floor) == (6, "first", "ground")
    assert east.bottom.wkt == "LINESTRING (20 8, 20 10)"
    assert east.bottom.stair_wkt == "LINESTRING (26 2, 26 0)"

    world.run(until_s=8)
    with world.frames() as frames:
        moment = [frames.receive() for _ in SURFACES]
    assert [frame.floor for frame in moment] == SURFACES and len(moment[2].ids) > 0
    for frame in moment:
        for person, position in zip(frame.ids, frame.positions, strict=True):
            found = world.locate(f"w.up.{person}" if person < 12 else f"w.down.{person - 12}")
            assert (found.floor, found.position) == (frame.floor, pytest.approx(position, abs=1e-4))
    assert sum(world.run().stairs.values()) == 12


def test_a_body_takes_the_stairs(platform):
    world = platform.create_world("w", text=house())
    agent = platform.agent("ann")
    with pytest.raises(package.Invalid, match="several floors"):
        agent.embody("w", (18, 1))
    with pytest.raises(package.Invalid, match="'east' is a stair"):
        agent.embody("w", (23, 1), floor="east")
    body = agent.embody("w", (18, 1), floor="first")

    body.set_velocity((1, 0))
    world.step(80)
    before = body.locate()
    world.step(10)
    after = body.locate()
    assert (before.floor, after.floor) == ("east", "east")
    moved = np.subtract(after.position, before.position)
    assert after.velocity == pytest.approx(moved / 0.5, abs=0.01) and 0.2 < moved[0] < 0.5

    for point, floor in [((15, 5), "ground"), ((3, 3), "first"), ((5, 5), None)]:
        trip = body.walk_to(point, floor=floor)
        world.run()
        arrival = trip.result(10)
        assert arrival.floor == (floor or "first")
        assert arrival.position == pytest.approx(point, abs=0.06)
    with pytest.raises(package.Invalid, match="outside the plan"):
        body.walk_to((5 + 46, 5))
    world.event({"close": "east"})
    world.event({"close": "west"})
    world.step()
    with pytest.raises(package.Invalid, match="no open way"):
        body.walk_to((15, 5), floor="ground")
