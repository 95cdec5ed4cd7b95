"""Judges of speed against density: in a corridor, on a stair and in single file."""

import math
from collections.abc import Iterator

import numpy as np
import plots
from cases import Finding, series
from evidence import FEW_SEEDS, SEEDS, count_heads
from positions import Floats, area_of
from runner import Failed, Runner, experiment

DENSITIES = (0.5, 1, 2, 3, 4, 5, 6)
SPOTS = ((449, 4, 451, 6), (499, 4, 501, 6), (499, 2, 501, 4))
RING_CROWDS = (12, 21, 30, 39, 48, 57, 66)

# Density, and the least and greatest speed there, from Corbetta's measurements on a stair.
STAIR_BANDS = {
    "up": np.array([(0.6, 0.40, 1.02), (1.0, 0.41, 0.86), (1.5, 0.43, 0.74)]),
    "down": np.array([(0.6, 0.52, 1.12), (1.0, 0.51, 0.88), (1.5, 0.48, 0.73)]),
}


def weidmann(density: Floats) -> Floats:
    speed: Floats = 1.34 * (1 - np.exp(-1.913 * (1 / density - 1 / 5.4)))
    return speed.clip(0)


def within(band: Floats, density: Floats, speed: Floats) -> float:
    """The percentage of points in a band, whose rows hold a density and two speeds."""
    low, high = (np.interp(density, band[:, 0], band[:, column]) for column in (1, 2))
    return float(100 * np.mean((low <= speed) & (speed <= high)))


def corridor_point(run: Runner, density: float) -> tuple[float, float]:
    """The density and the speed along the corridor in the spots, from 10 to 70 s."""
    everyone = run.tracks(f"rimea-4-{density}", until=71)
    count_heads(everyone, round(density * 10_000))
    tracks = everyone.where(everyone.inside((440, 0, 510, 10)) & (everyone.time >= 10))
    rows = np.any([tracks.inside(spot) for spot in SPOTS], axis=0) & (tracks.time < 70)
    found = np.count_nonzero(rows) / 60 / sum(map(area_of, SPOTS))
    return found, float(tracks.velocities()[rows, 0].mean())


def corridor(run: Runner) -> Iterator[Finding]:
    density, speed = np.array([corridor_point(run, each) for each in DENSITIES]).T
    curve = np.linspace(0.2, 6, 100)
    plots.corridor(run.folder / "rimea-4.svg", (density, speed), (curve, weidmann(curve)))
    yield Finding(
        "The speed falls with density, but not below 0",
        f"{series(speed, 2)} m/s at {series(density)} per m²",
        all(np.diff(speed) < 0) and all(np.diff(density) > 0) and min(speed) >= 0,
    )
    errors = (speed - weidmann(density))[np.array(DENSITIES) <= 3]
    yield Finding(
        "Within 0.2 m/s of Weidmann's curve up to 3 per m²",
        f"Off by {', '.join(f'{error:+.2f}' for error in errors)} m/s",
        all(np.abs(errors) <= 0.2),
        own=True,
    )


def stair_points(run: Runner, way: str) -> Floats:
    """For each person and frame, the density on the stair and their speed."""
    points = []
    for seed in SEEDS:
        tracks = run.floors(f"rimea-13-{way}", seed)["stair"]
        count_heads(tracks, 100)
        _, frames, heads = np.unique(tracks.time, return_inverse=True, return_counts=True)
        rows, _ = tracks.strides()
        points.append([heads[frames[rows]] / tracks.plan.area, tracks.speeds()[rows]])
    return np.hstack(points)


def speeds_by_class(points: Floats) -> dict[float, float]:
    """The mean speed in each density class, 0.5 per m² wide, that has a hundred points."""
    density, speed = points
    classes = np.round(2 * density) / 2
    names, counts = np.unique(classes, return_counts=True)
    return {name: speed[classes == name].mean() for name in names[counts >= 100]}


def stair(run: Runner) -> Iterator[Finding]:
    points = {way: stair_points(run, way) for way in STAIR_BANDS}
    up, down = speeds_by_class(points["up"]), speeds_by_class(points["down"])
    if not (shared := sorted(up.keys() & down.keys())):
        raise Failed("up and down have no density in common")
    yield Finding(
        "Down is faster than up at equal density",
        f"Down {series((down[each] for each in shared), 2)} and up "
        f"{series((up[each] for each in shared), 2)} m/s at {series(shared)} per m²",
        all(down[each] > up[each] for each in shared),
    )
    for way, band in STAIR_BANDS.items():
        density, speed = points[way]
        covered = (band[0, 0] <= density) & (density <= band[-1, 0])
        share = within(band, density[covered], speed[covered]) if covered.any() else 0
        yield Finding(
            f"Going {way}, half the points from 0.6 to 1.5 per m² lie in the measured band",
            f"{share:.0f} % of {np.count_nonzero(covered)}",
            share >= 50,
        )


def ring_points(run: Runner, people: int, seed: int) -> Floats:
    """For each person and frame after 30 s, the line density from the two neighbours, and the
    speed along the ring."""
    tracks = run.tracks(f"rimea-16-{people}", seed, until=90)
    count_heads(tracks, people)
    late = tracks.where(tracks.time >= 30)
    spots = (late.x + 1j * late.y)[np.lexsort((late.id, late.time))].reshape(-1, people)
    spots = spots[:, np.argsort(np.angle(spots[0]))]
    turns = np.angle(np.roll(spots, -1, axis=1) / spots) % math.tau
    if not np.allclose(turns.sum(axis=1), math.tau):
        raise Failed(f"some of {people} overtook")
    ahead = turns * np.abs(spots)
    density = 2 / (ahead + np.roll(ahead, 1, axis=1))
    frame_s = np.diff(np.unique(late.time))[0]
    speed = np.angle(spots[1:] / spots[:-1]) * np.abs(spots[1:]) / frame_s
    return np.array([density[:-1].ravel(), speed.ravel()])


def single_file(run: Runner) -> Iterator[Finding]:
    file = experiment("single_file/rimea16_band.csv")
    band = np.loadtxt(file, delimiter=",", skiprows=1, usecols=(0, 1, 3))
    rings = [
        np.hstack([ring_points(run, people, seed) for seed in FEW_SEEDS]) for people in RING_CROWDS
    ]
    plots.single_file(run.folder / "rimea-16.svg", rings, band)
    share = within(band, *np.hstack(rings))
    yield Finding(
        "75 % of the points lie in the measured 10 to 90 % band",
        f"{share:.0f} %; by ring {series((within(band, *ring) for ring in rings), 0)} %",
        share >= 75,
    )
