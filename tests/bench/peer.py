"""JuPedSim's Collision Free Speed Model, on a scenario's plan and with its step."""

import time
from dataclasses import dataclass
from pathlib import Path

import jupedsim
import shapely
import yaml
from service import Cost

# Muster's defaults, which the benchmarks use. The model's other parameters are JuPedSim's own.
RADIUS_M = 0.15
SPEED_M_S = 1.34
DT_S = 0.05
FRAMES_A_SECOND = 10


@dataclass
class Person:
    start: tuple[float, float]
    exit: str | None = None  # The scenario's first.
    speed: float = SPEED_M_S
    wait_s: float = 0


def read_plan(scenario: Path, plan: str) -> shapely.Geometry:
    return shapely.from_wkt((scenario.parent / plan).read_text() if plan.endswith(".wkt") else plan)


class JuPedSim:
    name = f"JuPedSim {jupedsim.__version__}"

    def __init__(self, scenario: Path, people: list[Person], tracks: Path | None = None) -> None:
        keys = yaml.safe_load(scenario.read_text())
        self.dt = float(keys.get("dt", DT_S))
        self.writer = tracks and jupedsim.SqliteTrajectoryWriter(
            output_file=tracks, every_nth_frame=round(1 / (FRAMES_A_SECOND * self.dt))
        )
        self.simulation = jupedsim.Simulation(
            model=jupedsim.CollisionFreeSpeedModel(),
            geometry=read_plan(scenario, keys["plan"]),
            dt=self.dt,
            trajectory_writer=self.writer,
        )
        ways = {name: self.add_way(shape) for name, shape in keys["exits"].items()}
        self.waiting: list[tuple[float, int, float]] = []  # The next to set off is last.
        for person in people:
            agent = self.simulation.add_agent(
                jupedsim.CollisionFreeSpeedModelAgentParameters(
                    position=person.start,
                    radius=RADIUS_M,
                    desired_speed=0 if person.wait_s else person.speed,
                    **ways[person.exit or next(iter(ways))],
                )
            )
            if person.wait_s:
                self.waiting.append((person.wait_s, agent, person.speed))
        self.waiting.sort(reverse=True)

    def add_way(self, shape: str) -> dict[str, int]:
        stage = self.simulation.add_exit_stage(shapely.from_wkt(shape))
        journey = self.simulation.add_journey(jupedsim.JourneyDescription([stage]))
        return {"stage_id": stage, "journey_id": journey}

    def walk(self, until_s: float) -> None:
        steps = round(until_s / self.dt) - self.simulation.iteration_count()
        if steps > 0:  # Else it would write its first frame twice.
            self.simulation.iterate(steps)

    def run(self, until_s: float, cost: Cost) -> None:
        first_step, before = self.simulation.iteration_count(), self.simulation.agent_count()
        began = time.perf_counter()
        while self.waiting and self.waiting[-1][0] <= until_s:
            wait_s, agent, speed = self.waiting.pop()
            self.walk(wait_s)
            self.simulation.agent(agent).model.desired_speed = speed
        self.walk(until_s)
        steps = self.simulation.iteration_count() - first_step
        cost.add(time.perf_counter() - began, steps, before, self.simulation.agent_count())

    def close(self) -> None:
        if self.writer:
            self.writer.close()
