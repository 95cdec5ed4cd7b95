"""Judges of what each person does alone: speed, delay, and keeping within the walls."""

from collections.abc import Iterator

import numpy as np
import shapely
from cases import Finding, span
from evidence import SEEDS, count_heads, exits_taken, passages
from positions import Floats, Tracks
from runner import SCENARIOS, Failed, Runner

SPEED_BY_AGE = {20: 1.62, 30: 1.54, 40: 1.48, 50: 1.41, 60: 1.27, 70: 1.07}


def corridor(scenario: str, low: float, high: float, own: bool, run: Runner) -> Iterator[Finding]:
    tracks = run.tracks(scenario)
    (took,) = passages(tracks, 40, 1) - passages(tracks, 0, 1)
    yield Finding(f"{low:g} to {high:g} s", f"{took:.2f} s", low <= took <= high, own)


def stair(scenario: str, speed: float, run: Runner) -> Iterator[Finding]:
    tracks = run.floors(scenario)["stair"]
    count_heads(tracks, 1)
    took, due = tracks.time[-1] - tracks.time[0], 10 / speed
    walked = float(np.linalg.norm(tracks.xy[-1] - tracks.xy[0]))
    yield Finding(
        f"10 m in {due:.1f} s, within 5 %",
        f"{walked:.2f} m in {took:.2f} s",
        abs(took / due - 1) <= 0.05 and abs(walked / 10 - 1) <= 0.05,
        own=True,
    )


def delays(scenario: str, run: Runner) -> Iterator[Finding]:
    due = np.loadtxt(SCENARIOS / "people/delays.csv", delimiter=",", skiprows=1, usecols=2)
    tracks = run.tracks(scenario)
    count_heads(tracks, len(due))
    began = tracks.time[tracks.first_rows(tracks.speeds() > 0.01)]
    if len(began) != len(due):
        raise Failed(f"only {len(began)} people moved")
    error = np.abs(began - due).max()
    yield Finding("Each starts within 0.5 s of their time", f"Within {error:.1f} s", error <= 0.5)


def corner(scenario: str, run: Runner) -> Iterator[Finding]:
    runs = [run.tracks(scenario, seed) for seed in SEEDS]
    through = sum(len(exits_taken(tracks, 20)) for tracks in runs)
    crossed = sum(
        not tracks.plan.contains(shapely.linestrings(tracks.of(person)))
        for tracks in runs
        for person in range(20)
    )
    clearance = min(tracks.wall_clearance() for tracks in runs)
    yield Finding(
        "All get round, and no track crosses a wall",
        f"{through} got round, {crossed} crossed; no centre within {clearance:.2f} m of a wall",
        crossed == 0,
    )


def free_speeds(tracks: Tracks) -> Floats:
    """By id, over the middle of the open floor."""
    passages(tracks, 15, 50)
    first, last = tracks.first_rows(tracks.x >= 5), tracks.first_rows(tracks.x >= 15)
    return (tracks.x[last] - tracks.x[first]) / (tracks.time[last] - tracks.time[first])


def speed_by_age(run: Runner) -> Iterator[Finding]:
    speeds = free_speeds(run.tracks("rimea-7"))
    error = np.abs(speeds - np.resize(list(SPEED_BY_AGE.values()), 50)).max()
    yield Finding(
        "Each within 0.03 m/s of the speed for their age",
        f"{span(speeds, 2)} m/s, each within {error:.3f}",
        error <= 0.03,
    )


def speed_of_men(run: Runner) -> Iterator[Finding]:
    speeds = np.concatenate([free_speeds(run.tracks("imo-7", seed)) for seed in range(10)])
    # For the mean and the variance, three standard errors of 500 uniform draws.
    for what, measured, due, margin in (
        ("Minimum", speeds.min(), 0.97, 0.01),
        ("Maximum", speeds.max(), 1.62, 0.01),
        ("Mean", speeds.mean(), 1.295, 0.025),
        ("Variance", speeds.var(ddof=1), 0.035, 0.004),
    ):
        passed = abs(measured - due) <= margin
        yield Finding(f"{what} {due}, within {margin}", f"{measured:.3f}", passed, own=True)
