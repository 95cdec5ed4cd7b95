"""Times orca against RVO2, and puts both avoiding kinds through their scenes on ten seeds."""

import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import shapely
import swaps
import targets
import yaml
from figures import show
from service import BUILD, SCENARIOS, Cost, start_world

# The defaults of orca and of a group.
SIGHT_M, NEIGHBOURS, HORIZON_S, WALL_HORIZON_S, MARGIN_M = 3.0, 10, 1.0, 0.3, 0.02
RADIUS_M, SPEED_M_S = 0.15, 1.34
FPS = 10
SEEDS = range(10)


class Rvo2:
    """Heads straight for the one exit. Only RVO2's own step is timed, so its routes are free."""

    def __init__(self, keys: dict[str, Any], starts: list[tuple[float, float]]) -> None:
        import pyrvo  # Here, so that the other benchmarks run without it.

        self.simulator = pyrvo.RVOSimulator(
            keys["dt"],
            SIGHT_M,
            NEIGHBOURS,
            HORIZON_S,
            WALL_HORIZON_S,
            RADIUS_M + MARGIN_M / 2,
            SPEED_M_S,
        )
        # An obstacle runs anticlockwise, and the outline the other way.
        plan = shapely.geometry.polygon.orient(shapely.from_wkt(keys["plan"]), -1)
        for ring in [plan.exterior, *plan.interiors]:
            self.simulator.add_obstacle(list(ring.coords)[:-1])
        self.simulator.process_obstacles()
        self.agents = [self.simulator.add_agent(start) for start in starts]
        (shape,) = keys["exits"].values()
        self.goal = np.array(shapely.from_wkt(shape).centroid.coords[0])

    def run(self, steps: int, cost: Cost) -> None:
        positions = [self.simulator.get_agent_position(agent).to_tuple() for agent in self.agents]
        ways = self.goal - np.array(positions)
        ways *= SPEED_M_S / np.linalg.norm(ways, axis=1, keepdims=True)
        for agent, way in zip(self.agents, ways.tolist(), strict=True):
            self.simulator.set_agent_pref_velocity(agent, way)
        began = time.process_time()
        for _ in range(steps):
            self.simulator.do_step()
        cost.add(time.process_time() - began, steps, len(self.agents), len(self.agents))


def against_rvo2(backend: str) -> None:
    """Both sides are timed by the processor's clock, which counts all of a process's threads."""
    keys = yaml.safe_load((SCENARIOS / "hall-10k.yaml").read_text())
    keys["groups"][0]["kind"] = "orca"
    with tempfile.TemporaryDirectory() as folder:
        scenario = Path(folder, "hall.yaml")
        scenario.write_text(json.dumps(keys))
        with start_world(scenario, backend, threads=1) as world:
            print(
                f"hall-10k.yaml as orca, seconds 5 to 25, one thread, {world.summary()['backend']}"
            )
            peer = Rvo2(keys, world.positions())
            ours, theirs = Cost(), Cost()
            for second in range(1, 26):
                if second == 6:
                    ours, theirs = Cost(), Cost()
                steps, began = Cost(), world.processor_seconds()
                world.run(second, steps)
                ours.seconds += world.processor_seconds() - began
                ours.agent_steps += steps.agent_steps
                peer.run(round(1 / keys["dt"]), theirs)
    show("Muster", ours.nanoseconds, "ns an agent-step")
    show(f"RVO2, in pyrvo {version('pyrvo')}", theirs.nanoseconds, "ns an agent-step")
    show("ratio", theirs.nanoseconds / ours.nanoseconds, "times")
    targets.ORCA.reached = theirs.nanoseconds / ours.nanoseconds


def muster(*words: object) -> bytes:
    line = [str(BUILD / "client/muster"), *map(str, words)]
    done = subprocess.run(line, capture_output=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(line)} ended with {done.returncode}: {done.stderr.decode()}")
    return done.stdout


def run(scenario: Path, seed: int, backend: str, *more: str) -> Any:
    """Everyone must arrive."""
    out = scenario.parent / "out"
    words = ["--out", out, "--seed", seed, "--backend", backend, "--threads", 1, "--json", *more]
    return json.loads(muster("run", scenario, *words))


def door_flow(scenario: Path, seed: int, backend: str) -> float:
    """Persons a second, without the first and the last tenth."""
    run(scenario, seed, backend)
    tracks = scenario.parent / "tracks.txt"
    muster("export", scenario.parent / "out", "--format", "pedpy", "--output", tracks)
    rows = np.loadtxt(tracks, usecols=range(3))
    beyond = rows[rows[:, 2] > swaps.DOOR_X]
    frames = np.sort(beyond[np.unique(beyond[:, 0], return_index=True)[1], 1])
    steady = frames[len(frames) // 10 : -(len(frames) // 10)]
    return float(FPS * (len(steady) - 1) / (steady[-1] - steady[0]))


def on_ten_seeds(backend: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for kind in ("orca", "clearpath"):
            print(f"{kind}, seeds 0 to 9: the least and the most")
            for title, write in {
                "circle of 20": partial(swaps.circle, folder, kind, 20),
                "circle of 1,000": partial(swaps.circle, folder, kind, 1000),
                "1 m door": partial(swaps.door, folder, kind, 1),
                "100 against 100": partial(swaps.counterflow, folder, kind, kind),
            }.items():
                runs = [run(write(), seed, backend, "--no-record") for seed in SEEDS]
                show_range(title, [summary["time_s"] for summary in runs], "s")
                show("  collisions in all", sum(summary["collisions"] for summary in runs), "")
            for width in (1, 2):
                flows = [
                    door_flow(swaps.door(folder, kind, width), seed, backend) for seed in SEEDS
                ]
                show_range(f"flow at {width} m", flows, "persons a second")


def show_range(what: str, values: list[float], unit: str) -> None:
    show(what, min(values), f"to {max(values):.{0 if min(values) >= 100 else 2}f} {unit}")
