"""Times walkers against JuPedSim's, and against themselves at larger sizes."""

import os

import targets
from figures import show
from peer import JuPedSim, Person
from service import SCENARIOS, Cost, World, start_world

THREADS = len(os.sched_getaffinity(0))


def take_turns(first: World, second: World | JuPedSim, from_s: int, to_s: int) -> tuple[Cost, Cost]:
    """What each spends between those times, a simulated second at a time."""
    first.run(from_s, Cost())
    second.run(from_s, Cost())
    costs = Cost(), Cost()
    for until_s in range(from_s + 1, to_s + 1):
        first.run(until_s, costs[0])
        second.run(until_s, costs[1])
    return costs


def against_jupedsim(backend: str) -> None:
    scenario = SCENARIOS / "hall-10k.yaml"
    with start_world(scenario, backend, threads=1) as world:
        print(f"{scenario.name}, seconds 5 to 25, one thread, {world.summary()['backend']}")
        peer = JuPedSim(scenario, [Person(start) for start in world.positions()])
        ours, theirs = take_turns(world, peer, 5, 25)
    show("Muster", ours.nanoseconds, "ns an agent-step")
    show(peer.name, theirs.nanoseconds, "ns an agent-step")
    show("ratio", theirs.nanoseconds / ours.nanoseconds, "times")
    targets.WALKER.reached = theirs.nanoseconds / ours.nanoseconds


def on_two_threads(backend: str) -> None:
    scenario = SCENARIOS / "hall-100k.yaml"
    with (
        start_world(scenario, backend, threads=1) as alone,
        start_world(scenario, backend, threads=2) as shared,
    ):
        print(f"{scenario.name}, seconds 1 to 11")
        one, two = take_turns(alone, shared, 1, 11)
    show("one thread", one.nanoseconds, "ns an agent-step")
    show("two threads", two.nanoseconds, "ns an agent-step")
    show("ratio", one.nanoseconds / two.nanoseconds, "times")
    targets.THREADS.reached = one.nanoseconds / two.nanoseconds


def at_scale(backend: str) -> None:
    with (
        start_world(SCENARIOS / "hall-100k.yaml", backend, threads=2) as small,
        start_world(SCENARIOS / "hall-1m.yaml", backend, threads=2) as large,
    ):
        print("hall-100k.yaml and hall-1m.yaml, seconds 1 to 6, two threads")
        small_cost, large_cost = take_turns(small, large, 1, 6)
        summary, megabytes = large.summary(), large.peak_megabytes()
    show("100,000 people", small_cost.nanoseconds, "ns an agent-step")
    show("1,000,000 people", large_cost.nanoseconds, "ns an agent-step")
    show("ratio", large_cost.nanoseconds / small_cost.nanoseconds, "times")
    step_s = large_cost.nanoseconds * summary["agents"] / 1e9
    targets.MILLION.reached = summary["time_s"] / summary["steps"] / step_s
    show("a step of the million", 1e3 * step_s, "ms")
    show("set-up of the million", summary["setup_wall_s"] / step_s, "of its steps")
    show("peak memory of the million", megabytes, "MB")


def on_streets(backend: str) -> None:
    with start_world(SCENARIOS / "streets.yaml", backend, threads=THREADS, record=True) as world:
        print(f"streets.yaml, to the end, recorded, {THREADS} threads")
        summary = world.command("world", "run", "bench")
        show("set-up", summary["setup_wall_s"], "s")
        show(f"{summary['time_s']:.0f} simulated seconds", summary["step_wall_s"], "s")
        show("peak memory", world.peak_megabytes(), "MB")
