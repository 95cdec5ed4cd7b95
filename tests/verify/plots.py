"""The figures of docs/verification.md: speed and flow against density."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from positions import Floats

OURS, MEASURED, BAND = "#1f5fa8", "#8a8a8a", "#dddddd"
STYLE: dict[Any, object] = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "muster",  # So that the same figures give the same file.
}


@contextmanager
def speed_and_flow(file: Path, density_unit: str, flow_unit: str) -> Iterator[tuple[Axes, Axes]]:
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(7.5, 2.7), layout="constrained")
        speed, flow = figure.subplots(1, 2)
        yield speed, flow
        for axes, label in ((speed, "Speed, m/s"), (flow, f"Flow, persons per {flow_unit}")):
            axes.set(xlabel=f"Persons per {density_unit}", ylabel=label, xlim=0, ylim=0)
        speed.legend(frameon=False)
        figure.savefig(file, metadata={"Date": None, "Creator": None})


def corridor(file: Path, ours: tuple[Floats, Floats], weidmann: tuple[Floats, Floats]) -> None:
    with speed_and_flow(file, "m²", "m and s") as (left, right):
        for (density, speed), line, color, label in (
            (weidmann, "-", MEASURED, "Weidmann"),
            (ours, "o", OURS, "Muster"),
        ):
            left.plot(density, speed, line, color=color, label=label)
            right.plot(density, density * speed, line, color=color)


def single_file(file: Path, rings: list[Floats], band: Floats) -> None:
    density, speed = np.array([ring.mean(axis=1) for ring in rings]).T
    spread = np.array([np.percentile(ring[1], (10, 90)) for ring in rings]).T
    at, low, high = band[band[:, 0] < 2.6].T
    with speed_and_flow(file, "m", "s") as (left, right):
        for axes, by_band, by_ring in ((left, 1, 1), (right, at, density)):
            axes.fill_between(at, by_band * low, by_band * high, label="Measured", facecolor=BAND)
            axes.vlines(density, *(by_ring * spread), color=OURS)
            axes.plot(density, by_ring * speed, "o", color=OURS, label="Muster")
