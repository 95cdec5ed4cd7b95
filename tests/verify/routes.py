"""Judges of where a crowd goes, and of how long it takes to get there."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import mean

import numpy as np
from cases import Finding, series, span
from evidence import FEW_SEEDS, SEEDS, egress_time, exits_taken
from runner import Failed, Runner


def storeys(run: Runner) -> Iterator[Finding]:
    speeds = (0.75, 1, 1.25, 1.5)
    times = [egress_time(run.floors(f"rimea-8-{speed}")["ground"], 448) for speed in speeds]
    yield Finding(
        f"The time falls as the speed rises: {series(speeds, 2)} m/s",
        f"{series(times, 0)} s",
        all(slow > fast for slow, fast in pairwise(times)),
        own=True,
    )


def closed_exits(scenario: str, run: Runner) -> Iterator[Finding]:
    four, two = (
        np.array([egress_time(run.tracks(f"{scenario}-{exits}", seed), 1000) for seed in FEW_SEEDS])
        for exits in ("four", "two")
    )
    ratios = two / four
    yield Finding(
        "Two exits take 1.5 to 2.5 times as long as four",
        f"{span(ratios, 2)} times: {four.mean():.0f} and {two.mean():.0f} s",
        all((ratios >= 1.5) & (ratios <= 2.5)),
    )


def cabins(scenario: str, run: Runner) -> Iterator[Finding]:
    tracks = run.tracks(scenario)
    taken = exits_taken(tracks, 23)
    assigned = np.where(tracks.x[tracks.first_rows(tracks.time == 0)] < 12, "main", "secondary")
    main, strayed = np.count_nonzero(taken == "main"), np.count_nonzero(taken != assigned)
    yield Finding(
        "15 use the main exit and 8 the other, as assigned",
        f"{main} and {23 - main}; {strayed} not as assigned",
        main == 15 and strayed == 0,
    )


def exit_choice(run: Runner) -> Iterator[Finding]:
    runs = (run.tracks("rimea-11", seed) for seed in FEW_SEEDS)
    near = [100 * np.mean(exits_taken(tracks, 1000) == "near") for tracks in runs]
    far = [100 - share for share in near]
    yield Finding("The nearer exit is preferred", f"{span(near, 0)} %", min(near) > 50)
    yield Finding("Over 10 % take the farther", f"{span(far, 0)} %", min(far) > 10, own=True)


def route_choice(run: Runner) -> Iterator[Finding]:
    for people in (100, 150):
        floors = run.floors(f"rimea-14-{people}")
        ground = floors["ground"]
        took = egress_time(ground, people)
        short = set(floors["west"].id) & set(floors["basement"].id) & set(floors["east"].id)
        long = set(ground.id[ground.inside((10, 15, 20, 20))])
        yield Finding(
            f"Each of {people} takes one of the two routes",
            f"{len(short)} by the stairs, {len(long)} on the level; {took:.0f} s",
            len(short ^ long) == people,
            own=True,
        )


def wide_corner(run: Runner) -> Iterator[Finding]:
    short, corner, long = (
        [egress_time(run.tracks(f"rimea-15-{shape}", seed), 500) for seed in FEW_SEEDS]
        for shape in ("short", "corner", "long")
    )
    yield Finding(
        "The corner's time lies between the straight ones'",
        f"Short {span(short, 0)} s, corner {span(corner, 0)} s, long {span(long, 0)} s",
        max(short) < min(corner) and max(corner) < min(long),
    )


def last_into_east_room(run: Runner, against: int, seed: int) -> float:
    tracks = run.tracks(f"imo-8-{against}", seed)
    taken = exits_taken(tracks, 100 + against)
    if list(taken) != ["east"] * 100 + ["west"] * against:
        raise Failed(f"some turned back, with {against} against them and seed {seed}")
    return float(tracks.entries((tracks.id < 100) & (tracks.x >= 20))[-1])


def counterflow(run: Runner) -> Iterator[Finding]:
    times = [
        mean(last_into_east_room(run, against, seed) for seed in SEEDS)
        for against in (0, 10, 50, 100)
    ]
    yield Finding(
        "The last arrives later each time",
        f"{series(times, 0)} s",
        all(fewer < more for fewer, more in pairwise(times)),
    )
