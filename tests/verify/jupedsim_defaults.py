"""Repeats a run in JuPedSim's Collision Free Speed Model, with every parameter at its default."""

from dataclasses import replace

import jupedsim
import numpy as np
import shapely
from positions import Floats, Tracks
from runner import Failed
from scipy.spatial import cKDTree

RADIUS_M = jupedsim.CollisionFreeSpeedModelAgentParameters().radius
MARGIN_M = 0.01
STALL_S = 60


def make_room(starts: Floats, plan: shapely.Geometry) -> Floats:
    """Nudges people apart, since its bodies are wider than walkers' and must not touch."""
    floor = plan.buffer(-RADIUS_M - MARGIN_M)
    spots = starts
    for _ in range(1000):
        ways_in = shapely.shortest_line(floor, shapely.points(spots))
        spots = np.asarray(shapely.get_coordinates(shapely.get_point(ways_in, 0)))
        first, second = cKDTree(spots).query_pairs(2 * RADIUS_M + MARGIN_M, output_type="ndarray").T
        if not len(first):
            return spots
        apart = spots[first] - spots[second]
        nudge = MARGIN_M * apart / np.linalg.norm(apart, axis=1, keepdims=True)
        np.add.at(spots, first, nudge)
        np.add.at(spots, second, -nudge)
    raise Failed("there is no room for JuPedSim's bodies")


def goal_of(track: Floats, exits: dict[str, shapely.Geometry]) -> str:
    """The exit on which the track gains most."""
    start, end = shapely.points(track[[0, -1]])
    return max(exits, key=lambda name: exits[name].distance(start) - exits[name].distance(end))


def populate(walkers: Tracks) -> jupedsim.Simulation:
    simulation = jupedsim.Simulation(
        model=jupedsim.CollisionFreeSpeedModel(), geometry=walkers.plan
    )
    ways = {}
    for name, shape in walkers.exits.items():
        stage = simulation.add_exit_stage(shape)
        journey = simulation.add_journey(jupedsim.JourneyDescription([stage]))
        ways[name] = {"stage_id": stage, "journey_id": journey}
    first = walkers.where(walkers.time == 0)
    for person, spot in zip(first.id, make_room(first.xy, walkers.plan), strict=True):
        way = ways[goal_of(walkers.of(person), walkers.exits)]
        simulation.add_agent(
            jupedsim.CollisionFreeSpeedModelAgentParameters(position=tuple(spot), **way)
        )
    return simulation


def repeat(walkers: Tracks, until: float) -> Tracks:
    """Its tracks from the walkers' starts, at their frame rate. Stops once nobody leaves."""
    simulation = populate(walkers)
    steps = round(np.unique(walkers.time)[1] / simulation.delta_time())
    rows: list[tuple[float, ...]] = []
    last_left = 0.0
    while (now := simulation.elapsed_time()) <= min(until, last_left + STALL_S):
        if not (present := simulation.agent_count()):
            break
        rows += ((agent.id, now, *agent.position) for agent in simulation.agents())
        simulation.iterate(steps)
        last_left = now if simulation.agent_count() < present else last_left
    table = np.array(rows)
    return replace(
        walkers, summary={}, id=table[:, 0].astype(np.int64), time=table[:, 1], xy=table[:, 2:]
    )
