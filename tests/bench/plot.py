"""Draws the picture of docs/performance.md from one run."""

from pathlib import Path
from typing import Any

import targets
from growth import FACTORS, Sample
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator

STYLE: dict[Any, object] = {"svg.fonttype": "none", "svg.hashsalt": "muster", "font.size": 9}
TIMES = FuncFormatter(lambda value, _: f"{value:g}\N{MULTIPLICATION SIGN}")


def draw_speed_ups(axes: Axes) -> None:
    shown = [target for target in reversed(targets.measured()) if not target.is_cost]
    for row, target in enumerate(shown):
        assert target.reached is not None
        axes.barh(row, target.reached - 1, left=1, height=0.6, color="#9ecae1")
        levels = [level for level in (target.required, target.aim) if level]
        end = (max(target.reached, target.aim), row)
        axes.annotate(f"{target.reached:.3g}", end, (7, 0), textcoords="offset points", va="center")
        axes.plot(levels[:-1], [row] * len(levels[:-1]), "k|", markersize=11)
        axes.plot(target.aim, row, "kd", markersize=5, markerfacecolor="none")
    axes.plot([], [], "k|", markersize=11, label="Required")
    axes.plot([], [], "kd", markersize=5, markerfacecolor="none", label="Aim")
    axes.set_yticks(range(len(shown)), [f"{t.work}, against {t.against}" for t in shown])
    axes.set(xscale="log", xlim=(0.5, 2000), xlabel="Times as fast")
    axes.xaxis.set_major_formatter(TIMES)
    axes.legend(frameon=False, loc="lower right")


def draw_growth(axes: Axes, samples: dict[str, list[Sample]], figure: str, title: str) -> None:
    axes.plot(FACTORS, FACTORS, ":", color="grey", label="In proportion")
    for name, row in samples.items():
        values = [getattr(sample, figure) / getattr(row[0], figure) for sample in row]
        axes.plot(FACTORS, values, "o-", markersize=3, label=name.capitalize())
    axes.set(xscale="log", yscale="log", ylim=(0.5, 400), title=title, xlabel="Size")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(TIMES)
        axis.set_minor_locator(NullLocator())


def save(file: Path, samples: dict[str, list[Sample]]) -> None:
    with rc_context(STYLE):
        figure = Figure(figsize=(8.5, 6), layout="constrained")
        rows = figure.add_gridspec(2, 1)
        top, bottom = figure.add_subfigure(rows[0]), figure.add_subfigure(rows[1])
        draw_speed_ups(top.subplots())
        panels = {"set_up_ms": "Set-up", "step_ms": "A step", "megabytes": "Peak memory"}
        for axes, (name, title) in zip(bottom.subplots(1, 3), panels.items(), strict=True):
            draw_growth(axes, samples, name, title)
        bottom.legend(*axes.get_legend_handles_labels(), frameon=False, loc="outside right center")
        figure.savefig(file, metadata={"Date": None, "Creator": None})
