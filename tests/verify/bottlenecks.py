"""Judges of doors, gaps and stairs: their flow, and where people jam."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import mean

import numpy as np
from cases import Finding, series, span
from evidence import JAM_S, SEEDS, egress_time, jammed_seconds, passages
from positions import Tracks
from runner import Runner

CROWD = 150
DOOR_CAP = 1.33


def whole_flows(run: Runner, profile: str) -> list[float]:
    runs = (run.tracks(f"imo-4-{profile}", seed) for seed in SEEDS)
    return [100 / passages(tracks, 8.3, 100)[-1] for tracks in runs]


def door_flow(run: Runner) -> Iterator[Finding]:
    for profile, words in (("code", "`profile: code`"), ("default", "the default profile")):
        flows = whole_flows(run, profile)
        yield Finding(
            f"With {words}, at most {DOOR_CAP} a second over the whole time",
            f"{span(flows, 2)} a second",
            max(flows) <= DOOR_CAP,
            binding=profile == "code",
        )


def jam(runs: list[Tracks], place: str, x: float, y: float, *, due: bool) -> Finding:
    seconds = [jammed_seconds(tracks, x, y) for tracks in runs]
    return Finding(
        f"{'A' if due else 'No'} jam at {place}",
        f"Jammed for {span(seconds, 0)} s",
        all((each >= JAM_S) == due for each in seconds),
        own=True,
    )


def two_gaps(scenario: str, second: str, x: float, run: Runner) -> Iterator[Finding]:
    runs = [run.tracks(scenario, seed) for seed in SEEDS]
    for tracks in runs:
        passages(tracks, x, CROWD)
    yield jam(runs, "the first gap", 10, 5, due=True)
    yield jam(runs, second, x, 5, due=False)


def mean_time(run: Runner, scenario: str) -> float:
    return mean(egress_time(run.tracks(scenario, seed), CROWD) for seed in SEEDS)


def goal_distance(run: Runner) -> Iterator[Finding]:
    times = [mean_time(run, f"rimea-12a-{distance}") for distance in (10, 5, 0)]
    yield Finding(
        "The time shrinks as the goal nears the gap",
        f"{series(times)} s",
        all(far > near for far, near in pairwise(times)),
    )


def gap_length(run: Runner) -> Iterator[Finding]:
    short, long = mean_time(run, "rimea-12a-10"), mean_time(run, "rimea-12d-1")
    yield Finding("The long one takes longer", f"{series((short, long))} s", long > short)


def gap_width(run: Runner) -> Iterator[Finding]:
    def flow(width: float, seed: int) -> float:
        tracks = run.tracks(f"rimea-12d-{width}", seed)
        passages(tracks, 15, CROWD)
        return tracks.flow(tracks.x >= 15)

    flows = [mean(flow(width, seed) for seed in SEEDS) for width in (0.8, 1, 1.2)]
    yield Finding(
        "The flow rises with the width",
        f"{series(flows, 2)} a second",
        all(narrow < wide for narrow, wide in pairwise(flows)),
    )


def unsteadiness(tracks: Tracks) -> float:
    """How far the flow in a quarter of the time strays from the mean, without the first and the
    last tenth of the people."""
    times = passages(tracks, 6, CROWD)[CROWD // 10 : -CROWD // 10]
    counts, _ = np.histogram(times, bins=4)
    return float(np.abs(counts / counts.mean() - 1).max())


def stair_foot(scenario: str, steady: bool, run: Runner) -> Iterator[Finding]:
    buildings = [run.floors(scenario, seed) for seed in SEEDS]
    for floors in buildings:
        egress_time(floors["upper"], CROWD)
    runs = [floors["lower"] for floors in buildings]
    yield jam(runs, "the room's exit", 0, 1, due=True)
    yield jam(runs, "the foot of the stair", 12, 1, due=True)
    if not steady:
        return
    strays = [100 * unsteadiness(tracks) for tracks in runs]
    yield Finding(
        "Between them, the flow in each quarter of the time is within a third of its mean",
        f"Within {span(strays, 0)} %",
        max(strays) <= 100 / 3,
        own=True,
    )
