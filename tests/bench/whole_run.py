"""Times what surrounds the steps: a whole `muster run`, and recording with a subscriber."""

import csv
import json
import random
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import shapely
import targets
import yaml
from figures import show
from peer import FRAMES_A_SECOND, JuPedSim, Person
from service import BUILD, SCENARIOS, Cost, start_world

import muster

UNTIL_S, TURN_S = 60, 6
ROUNDS, TURNS, STEPS_A_TURN = 5, 8, 100


def command(*words: object) -> Any:
    line = [str(BUILD / "client/muster"), *map(str, words), "--json"]
    return json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout)


def time_run(scenario: Path, backend: str, folder: Path) -> tuple[float, Any]:
    began = time.perf_counter()
    summary = command("run", scenario, "--until", UNTIL_S, "--backend", backend, "--out", folder)
    return time.perf_counter() - began, summary


def read_people(scenario: Path, folder: Path) -> Iterator[Person]:
    """They start where Muster's did, and make for the exit that those ended nearest to."""
    keys = yaml.safe_load(scenario.read_text())
    exits = {name: shapely.from_wkt(shape) for name, shape in keys["exits"].items()}
    groups = {group["name"]: group for group in keys["groups"]}
    command("export", folder, "--format", "csv", "--output", folder / "tracks.csv")
    with (folder / "tracks.csv").open(newline="") as tracks:
        rows = list(csv.DictReader(tracks))
    last = {row["id"]: row for row in rows}
    draw = random.Random(0)
    for row in (row for row in rows if row["frame"] == "0"):
        end = shapely.Point(float(last[row["id"]]["x"]), float(last[row["id"]]["y"]))
        group, speed = groups[row["group"]], 0.0
        while speed < group["speed"]["min"]:
            speed = draw.gauss(*group["speed"]["normal"])
        yield Person(
            start=(float(row["x"]), float(row["y"])),
            exit=min((shape.distance(end), name) for name, shape in exits.items())[1],
            speed=speed,
            wait_s=draw.uniform(*group["premovement"]["uniform"]),
        )


def against_jupedsim(backend: str) -> None:
    """Muster's side is the whole process, from its start to its exit, with its own daemon, its
    recording and its report: the median of ten. JuPedSim runs once, a tenth of the way after each.
    It has the same step, starts, radius and frame rate, and speeds and waits from the same
    distributions. It is charged for its set-up, steps and SQLite writer, but not for starting
    Python, for placing people or choosing their exits, or for any report. Its crowd leaves more
    slowly, so it has somewhat more to do: the figures say how many were out at the end."""
    scenario = SCENARIOS / "university.yaml"
    print(f"{scenario.name}, the first {UNTIL_S} s, recorded {FRAMES_A_SECOND} times a second")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _, summary = time_run(scenario, backend, folder)
        people = list(read_people(scenario, folder))
        began = time.perf_counter()
        peer = JuPedSim(scenario, people, tracks=folder / "peer.sqlite")
        theirs = Cost(seconds=time.perf_counter() - began)
        runs = []
        for until_s in range(TURN_S, UNTIL_S + 1, TURN_S):
            wall_s, summary = time_run(scenario, backend, folder)
            runs.append((wall_s, summary["setup_wall_s"], summary["step_wall_s"]))
            peer.run(until_s, theirs)
        peer.close()
    whole_s, set_up_s, steps_s = map(median, zip(*runs, strict=True))
    show(f"Muster, with {summary['arrived']} of {len(people)} out", 1e3 * whole_s, "ms")
    show("  of that, set-up", 1e3 * set_up_s, "ms")
    show("  of that, steps", 1e3 * steps_s, "ms")
    out = len(people) - peer.simulation.agent_count()
    show(f"{peer.name}, with {out} out", 1e3 * theirs.seconds, "ms")
    targets.WHOLE_RUN.reached = theirs.seconds / whole_s
    show("ratio", theirs.seconds / whole_s, "times")


def time_turn(world: muster.World) -> float:
    began = time.perf_counter()
    world.step(STEPS_A_TURN)
    return time.perf_counter() - began


def race_recording(scenario: Path, backend: str) -> tuple[float, float, int, int]:
    """The seconds with neither and with both; the frames that were due, and those that came."""
    with (
        start_world(scenario, backend, threads=2) as bare,
        start_world(scenario, backend, threads=2, record=True) as busy,
        muster.connect(bare.endpoint) as bare_platform,
        muster.connect(busy.endpoint) as busy_platform,
    ):
        worlds = bare_platform.world("bench"), busy_platform.world("bench")
        line = [str(BUILD / "tests/bench/subscriber/bench-subscriber"), busy.endpoint, "bench"]
        with subprocess.Popen(line, stdout=subprocess.PIPE) as subscriber:
            try:
                if not (subscriber.stdout and subscriber.stdout.readline()):
                    raise SystemExit("the subscriber did not start")
                turns = [[time_turn(world) for world in worlds] for _ in range(TURNS)]
                time_s = worlds[1].status().time_s
            finally:
                worlds[1].destroy()
            got = json.load(subscriber.stdout)
    bare_s, busy_s = map(sum, zip(*turns, strict=True))
    return bare_s, busy_s, round(time_s * FRAMES_A_SECOND), got["frames"]


def against_neither(backend: str) -> None:
    """Two daemons take turns at the same steps of the same crowd, by the wall clock. One records,
    and streams everyone at the same rate to a C program that unpacks every frame it gets. That
    program shares the machine, so with two cores its own work counts too."""
    scenario = SCENARIOS / "hall-100k.yaml"
    rounds = [race_recording(scenario, backend) for _ in range(ROUNDS)]
    rounds.sort(key=lambda each: each[1] / each[0])
    ratios = [busy_s / bare_s for bare_s, busy_s, *_ in rounds]
    bare_s, busy_s, frames, got = rounds[ROUNDS // 2]
    print(f"{scenario.name}, the first {frames / FRAMES_A_SECOND:.0f} s, median of {ROUNDS}")
    show("with neither", 1e3 * bare_s / frames, "ms from frame to frame")
    show("recorded, and with a subscriber", 1e3 * busy_s / frames, "ms from frame to frame")
    show("the subscriber got", got, f"of {frames} frames")
    show("ratio", busy_s / bare_s, f"times, of {ratios[0]:.2f} to {ratios[-1]:.2f}")
    targets.RECORDING.reached = busy_s / bare_s
