"""The walker against laboratory experiments, with JuPedSim on its defaults beside it."""

import csv
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import shapely
from cases import Case, Finding, span
from evidence import count_heads
from positions import Choice, Floats, Tracks
from runner import Failed, Runner, Skipped, experiment
from service import SCENARIOS

FLOW_TOLERANCE = 0.15
SPEED_TOLERANCE_M_S = 0.15
DENSITY_TOLERANCE = 0.1

# Persons per metre and second, from the bottleneck experiments that docs/verification.md lists.
NARROW, WIDE = (1.6, 2.2), (1.7, 2.4)
DOOR_WIDTHS_M = (0.8, 0.9, 1.0, 1.1, 1.2, 1.5, 2.0, 2.5)
PEER_WIDTHS_M = (1.0, 2.0)

ONE_WAY = ("corridor_uni_500", "uo-050-180-180", "uo-060-180-180", "uo-070-180-180")
ONE_WAY_DENSE = ("uo-100-180-180", "uo-180-180-180", "uo-180-180-120", "uo-180-180-070")
TWO_WAY = "corridor_bi_400"

# A corridor's speed is taken within so far of its middle, between these times.
MIDDLE_M, SETTLED_S, END_S = 8, 10, 26
SPACING_M = 0.31


@dataclass(frozen=True)
class Trial:
    """How thoroughly a case is run."""

    seeds: range = range(10)
    with_peer: bool = True

    def peer(self, walkers: Tracks, until: float, describe: Callable[[Tracks], str]) -> str:
        """What JuPedSim makes of the same starts. It is slow, so it gets one seed."""
        if not self.with_peer:
            return ""
        try:
            import jupedsim_defaults
        except ModuleNotFoundError as missing:
            raise Skipped(f"no {missing.name}; see tests/bench/requirements.txt") from None
        return f". JuPedSim: {describe(jupedsim_defaults.repeat(walkers, until))}"


def measured(name: str) -> dict[str, str]:
    with experiment("measured.csv").open(encoding="utf-8") as file:
        return next(row for row in csv.DictReader(file) if row["run"].endswith(name))


def write(run: Runner, name: str, plan: shapely.Geometry, **keys: Any) -> Path:
    path = run.folder / f"{name}.yaml"
    path.write_text(json.dumps({"plan": plan, **keys}, default=lambda shape: shape.wkt))
    return path


def describe_flow(tracks: Tracks, beyond: Callable[[Tracks], Choice], width: float) -> str:
    people, through = len(np.unique(tracks.id)), len(tracks.entries(beyond(tracks)))
    if through < people:
        return f"stalls with {through} of {people} through"
    return f"{tracks.flow(beyond(tracks)) / width:.2f}"


def bottleneck(
    run: Runner, trial: Trial, name: str, scenario: str, beyond: Callable[[Tracks], Choice]
) -> Iterator[Finding]:
    real = measured(name)
    width, wanted = float(real["width_m"]), float(real["specific_flow"])
    runs = [run.tracks(SCENARIOS / scenario, seed) for seed in trial.seeds]
    for tracks in runs:
        count_heads(tracks.where(beyond(tracks)), int(real["persons"]))
    flows = [tracks.flow(beyond(tracks)) / width for tracks in runs]
    error = mean(flows) / wanted - 1
    yield Finding(
        f"The mean flow is within 15 % of {wanted:.2f}",
        f"**{mean(flows):.2f}** ({span(flows, 2)}), off by {100 * error:+.0f} %"
        + trial.peer(runs[0], 300, partial(describe_flow, beyond=beyond, width=width)),
        abs(error) <= FLOW_TOLERANCE,
    )


def gate(run: Runner, trial: Trial) -> Iterator[Finding]:
    return bottleneck(run, trial, "bottleneck_050_hminus", "gate-50cm.yaml", lambda t: t.y < -0.5)


def opening(run: Runner, trial: Trial) -> Iterator[Finding]:
    return bottleneck(run, trial, "bottleneck_300", "opening-3m.yaml", lambda t: t.y > 0)


def door_band(width: float) -> tuple[float, float]:
    return NARROW if width <= 1.2 else WIDE


def past_door(tracks: Tracks) -> Choice:
    return tracks.x > 10.15


def door_tracks(run: Runner, width: float, seed: int, **keys: Any) -> Tracks:
    door = shapely.box(10, 5 - width / 2, 10.3, 5 + width / 2)
    plan = shapely.union_all([shapely.box(0, 0, 10, 10), door, shapely.box(10.3, 0, 15, 10)])
    group = {"count": 150, "area": shapely.box(3, 0, 10, 10)}
    exits = {"out": shapely.box(14, 0, 15, 10)}
    return run.tracks(write(run, f"door-{width}", plan, exits=exits, groups=[group], **keys), seed)


def doors(run: Runner, trial: Trial) -> Iterator[Finding]:
    for width in DOOR_WIDTHS_M:
        runs = [door_tracks(run, width, seed) for seed in trial.seeds]
        flows = [tracks.flow(past_door(tracks)) / width for tracks in runs]
        low, high = door_band(width)
        describe = partial(describe_flow, beyond=past_door, width=width)
        yield Finding(
            f"At {width} m, each flow is from {low} to {high}",
            f"**{mean(flows):.2f}** ({span(flows, 2)})"
            + (trial.peer(runs[0], 400, describe) if width in PEER_WIDTHS_M else ""),
            low <= min(flows) and max(flows) <= high,
        )


def scatter(density: float, length: float, width: float, dice: np.random.Generator) -> Floats:
    """One person anywhere in each cell of a grid, so that every stretch has the density."""
    files = max(1, round(width * density**0.5))
    cell = np.array([files / (density * width), width / files])
    cells = np.array(list(np.ndindex(int(length / cell[0]), files)))
    spots: Floats = (cells + 0.5) * cell + dice.uniform(-0.5, 0.5, cells.shape) * (cell - SPACING_M)
    return spots


def corridor_tracks(run: Runner, density: float, width: float, two_way: bool, seed: int) -> Tracks:
    """The crowd is so long that neither of its ends reaches the middle in time."""
    dice = np.random.default_rng(seed)
    half = MIDDLE_M + 1.5 * END_S
    spots = scatter(density, 2 * half, width, dice) - (half, 0)
    goals = dice.permutation(np.resize(["east", "west"] if two_way else ["east"], len(spots)))
    rows = (f"{x:.3f},{y:.3f},{goal}\n" for (x, y), goal in zip(spots, goals, strict=True))
    (run.folder / "starts.csv").write_text("x,y,goal\n" + "".join(rows))
    end = half + 8
    exits = {
        "east": shapely.box(end - 1, 0, end, width),
        "west": shapely.box(-end, 0, 1 - end, width),
    }
    plan, groups = shapely.box(-end, 0, end, width), [{"positions": "starts.csv"}]
    scenario = write(
        run, f"corridor-{density}", plan, exits=exits, groups=groups, record={"fps": 2.5}
    )
    return run.tracks(scenario, seed, END_S)


def in_the_middle(tracks: Tracks, width: float) -> tuple[float, float]:
    """The density, and the speed over 0.4 s as the experiments took it."""
    speeds = tracks.speeds()
    rows = (np.abs(tracks.x) < MIDDLE_M) & (tracks.time >= SETTLED_S) & ~np.isnan(speeds)
    if not rows.any():
        raise Failed("nobody was in the corridor's middle")
    frames = len(np.unique(tracks.time[rows]))
    return np.count_nonzero(rows) / frames / (2 * MIDDLE_M * width), float(speeds[rows].mean())


def corridor(run: Runner, trial: Trial, name: str) -> Finding:
    real = measured(name)
    width, density, speed = (float(real[key]) for key in ("width_m", "density", "speed"))
    runs = [corridor_tracks(run, density, width, name == TWO_WAY, seed) for seed in trial.seeds]
    densities, speeds = zip(*(in_the_middle(tracks, width) for tracks in runs), strict=True)
    return Finding(
        f"{width:g} m wide at {density:.2f} per m²: the mean speed is within 0.15 of {speed:.2f}",
        f"**{mean(speeds):.2f}** ({span(speeds, 2)}) at {mean(densities):.2f}"
        + trial.peer(
            runs[0], END_S, lambda t: "{1:.2f} at {0:.2f}".format(*in_the_middle(t, width))
        ),
        abs(mean(speeds) - speed) <= SPEED_TOLERANCE_M_S
        and abs(mean(densities) / density - 1) <= DENSITY_TOLERANCE,
    )


def corridors(run: Runner, trial: Trial, names: tuple[str, ...]) -> Iterator[Finding]:
    return (corridor(run, trial, name) for name in names)


def cases(trial: Trial) -> list[Case]:
    along = partial(corridors, trial=trial)
    return [
        Case("gate", "75 people at a 0.5 m gate", partial(gate, trial=trial)),
        Case("opening", "348 people at a 3 m opening", partial(opening, trial=trial)),
        Case("doors", "150 people at a door in a 0.3 m wall", partial(doors, trial=trial)),
        Case("sparse", "Corridors, one way", partial(along, names=ONE_WAY)),
        Case("dense", "Corridors, one way", partial(along, names=ONE_WAY_DENSE)),
        Case(
            "two-way", "A corridor, half of the people each way", partial(along, names=(TWO_WAY,))
        ),
    ]


CASES = cases(Trial())
