"""Times the shortest paths against a plain A* and Detour, on the Moving AI maps."""

import json
import subprocess
from statistics import geometric_mean
from typing import Any

import targets
from figures import show
from service import BUILD, SCENARIOS

PROGRAM = "tests/bench/paths/bench-paths"
YARDSTICK = "plain A*"
MEAN_MAPS = ("den520d", "orz900d", "Berlin_0_256", "16room_000", "maze512-4-0")


def build() -> None:
    subprocess.run(["ninja", "--quiet", "-C", BUILD, PROGRAM], check=True)


def every_map() -> list[str]:
    return sorted(path.stem for path in (SCENARIOS.parent / "data/grid").glob("*.map"))


def run(part: str, name: str) -> list[dict[str, Any]]:
    lines = subprocess.check_output([str(BUILD / PROGRAM), part, name]).splitlines()
    return [json.loads(line) for line in lines]


def race(name: str) -> dict[str, float]:
    """Returns how many times as fast as the yardstick each side is that takes the map."""
    print(f"{name:<26}{'a query':>13}{'ratio':>9}{'preparation':>14}")
    sides = {side["side"]: side for side in run("race", name)}
    ratios = {}
    for what, side in sides.items():
        if "query_s" not in side:
            print(f"  {what:<24}refuses the map")
            continue
        ratios[what] = sides[YARDSTICK]["query_s"] / side["query_s"]
        line = f"  {what:<24}{1e6 * side['query_s']:>10.1f} µs{ratios[what]:>9.1f}"
        line += f"{1e3 * side['preparation_s']:>11.0f} ms"
        if "failures" in side:
            line += f"   too long by {side['mean_excess']:.1%}, at worst {side['worst_excess']:.1%}"
            line += f"; {side['failures']} failed"
        print(line)
    if "Detour" not in sides:
        print("  Detour is skipped: the build found no librecast-dev")
    for batch in run("batches", name):
        what = f"{batch['side']}: all {batch['right']} lengths right, in one batch"
        show(what, 1e3 * batch["batch_s"], "ms, with preparation")
    return ratios


def against_astar(_: str) -> None:
    build()
    ratios = {name: race(name) for name in every_map()}
    print(f"Against {YARDSTICK}, as a geometric mean over {', '.join(MEAN_MAPS)}")
    means = {
        what: geometric_mean(ratios[name][what] for name in MEAN_MAPS)
        for what in ratios[MEAN_MAPS[0]]
        if what != YARDSTICK
    }
    for what, mean in means.items():
        show(what, mean, "times")
    # End Point Search's published ratio leaves that map out.
    open_maps = [ratios[name]["navmesh, sightlines"] for name in MEAN_MAPS if "maze" not in name]
    show("navmesh, sightlines, without the maze", geometric_mean(open_maps), "times")
    targets.GRID.reached = means["grid, index"]
    targets.NAVMESH.reached = means["navmesh, sightlines"]

    (found,) = run("goals", "maze512-4-0")
    print("Shared goals on maze512-4-0")
    show(f"{found['legs']:,} lengths to {found['goals']} goals", found["batch_s"], "s")
    show(f"{found['searches']} searches by {YARDSTICK}", found["searches_s"], "s")


def every_length(_: str) -> None:
    build()
    for name in every_map():
        print(f"The published lengths of {name}")
        for side in run("lengths", name):
            show(side["side"], side["right"], "right, none wrong")
