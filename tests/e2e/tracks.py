"""Runs a scenario and judges it by the exported positions alone."""

import json

import numpy as np
import shapely
from positions import Tracks

RADIUS = 0.15


def box(left, bottom, right, top):
    return shapely.box(left, bottom, right, top)


def write_scenario(muster, plan, exits, groups, **more):
    """Shapes are shapely's. A group's `at` lists its starts."""
    for number, group in enumerate(groups := [dict(group) for group in groups]):
        if "at" in group:
            rows = "".join(f"{x},{y}\n" for x, y in group.pop("at"))
            group["positions"] = muster.write(f"starts-{number}.csv", f"x,y\n{rows}").name
    scenario = {"plan": plan, "exits": exits, "groups": groups} | more
    return muster.write("scenario.yaml", json.dumps(scenario, default=lambda shape: shape.wkt))


def evacuate(muster, plan, exits, groups, **more):
    scenario = write_scenario(muster, plan, exits, groups, **more)
    return follow(muster, scenario, plan, more.get("record", {"fps": 10})["fps"])


def follow(muster, scenario, plan, fps):
    """Runs to the end, which must be complete."""
    summary = muster.json("run", scenario, "--out", "out", "--threads", 1)
    assert summary["status"] == "complete"
    muster("export", "out", "--format", "pedpy", "--output", "tracks.txt")
    rows = np.loadtxt(muster.folder / "tracks.txt", usecols=range(4), ndmin=2)
    return Tracks(summary, plan, rows[:, 0].astype(int), rows[:, 1] / fps, rows[:, 2:])
