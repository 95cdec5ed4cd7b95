"""Time and memory at 1, 10 and 100 times a usual size, in one respect at a time."""

import json
import math
import random
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from service import Cost, start_daemon, start_world

import muster

Scenario = dict[str, Any]
FACTORS = (1, 10, 100)


@dataclass
class Sample:
    size: int
    set_up_ms: float
    step_ms: float  # For clients: a message to each of them.
    megabytes: float


SAMPLES: dict[str, list[Sample]] = {}


def ring(x: float, y: float, width: float, height: float) -> str:
    corners = [(x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)]
    return "(" + ", ".join(f"{a:.2f} {b:.2f}" for a, b in corners) + ")"


def box(x: float, y: float, width: float, height: float) -> str:
    return f"POLYGON ({ring(x, y, width, height)})"


def hall(side: float, pillars: int, people: int) -> Scenario:
    """A square with an exit in one corner. Pillars stand one to a cell, somewhere within it."""
    rng, across = random.Random(1), math.ceil(math.sqrt(pillars))
    cell = (side - 4) / across
    rings = [ring(0, 0, side, side)]
    for index in range(pillars):
        x, y = (2 + cell * (at + rng.uniform(0.2, 0.6)) for at in divmod(index, across))
        rings.append(ring(x, y, 0.5, 0.5))
    return {
        "plan": f"POLYGON ({', '.join(rings)})",
        "exits": {"corner": box(0, 0, 1, 2)},
        "groups": [{"name": "crowd", "count": people}],
    }


def with_agents(count: int) -> Scenario:
    return hall(math.sqrt(count / 2), 9, count)


def with_area(square_metres: int) -> Scenario:
    return hall(math.sqrt(square_metres), 9, 10_000)


def with_vertices(count: int) -> Scenario:
    return hall(400, count // 4 - 1, 10_000)


def with_goals(count: int) -> Scenario:
    places = {f"p{i}": box(2 + 5 * (i % 20), 2 + 5 * (i // 20), 2, 2) for i in range(count)}
    groups = [{"name": name, "count": 10_000 // count, "goal": name} for name in places]
    return hall(100, 100, 0) | {"places": places, "groups": groups}


def sample_world(make: Callable[[int], Scenario], size: int, backend: str) -> Sample:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scenario.json"
        path.write_text(json.dumps(make(size)))
        with start_world(path, backend, threads=1) as world:
            world.run(1, Cost())
            before, cost = world.summary(), Cost()
            world.run(3, cost)
            step_s = cost.seconds / (world.summary()["steps"] - before["steps"])
            return Sample(size, 1e3 * before["setup_wall_s"], 1e3 * step_s, world.peak_megabytes())


def sample_clients(count: int) -> Sample:
    """Each has a connection and an agent. The times are the daemon's processor time."""
    rounds = 10_000 // count
    with start_daemon() as daemon, ExitStack() as stack:
        began_s = daemon.processor_seconds()
        clients = [stack.enter_context(muster.connect(daemon.endpoint)) for _ in range(count)]
        agents = [client.agent(f"agent-{index}") for index, client in enumerate(clients)]
        ready_s = daemon.processor_seconds()
        for _ in range(rounds):
            for index, agent in enumerate(agents):
                agents[index - 1].send(agent, "inform", "hello")
                agent.receive(timeout=60)
        round_s = (daemon.processor_seconds() - ready_s) / rounds
        return Sample(count, 1e3 * (ready_s - began_s), 1e3 * round_s, daemon.peak_megabytes())


def measure(backend: str) -> None:
    def worlds(make: Callable[[int], Scenario]) -> Callable[[int], Sample]:
        return lambda size: sample_world(make, size, backend)

    respects = {
        "agents": (10_000, worlds(with_agents)),
        "walkable m²": (10_000, worlds(with_area)),
        "wall vertices": (1_000, worlds(with_vertices)),
        "goals": (4, worlds(with_goals)),
        "clients": (2, sample_clients),
    }
    print(f"{'growth, one thread':<26}{'set-up ms':>12}{'step ms':>12}{'peak MB':>12}")
    for name, (usual, sample) in respects.items():
        for factor in FACTORS:
            found = sample(usual * factor)
            SAMPLES.setdefault(name, []).append(found)
            figures = f"{found.set_up_ms:>12.1f}{found.step_ms:>12.2f}{found.megabytes:>12.0f}"
            print(f"  {found.size:>9,} {name:<14}{figures}", flush=True)
