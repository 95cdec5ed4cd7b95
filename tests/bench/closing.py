"""Times the tick in which an exit closes, against the world's set-up."""

from statistics import median

import targets
from figures import show
from service import SCENARIOS, start_world

ROUNDS = 5
STEP_S = 0.05


def close_west(backend: str) -> tuple[float, float, float]:
    """The seconds of the set-up, of that tick, and of the longest in the second after it."""
    with start_world(SCENARIOS / "streets.yaml", backend, threads=2) as world:
        spent_s = world.command("world", "run", "bench", "--until", 10)["step_wall_s"]
        world.command("world", "event", "bench", "{close: west}")
        ticks = []
        for _ in range(21):
            world.command("world", "step", "bench")
            summary = world.summary()
            ticks.append(summary["step_wall_s"] - spent_s)
            spent_s = summary["step_wall_s"]
        return summary["setup_wall_s"], ticks[0], max(ticks[1:])


def against_set_up(backend: str) -> None:
    print(f"streets.yaml, closing exit west at 10 s, two threads, median of {ROUNDS}")
    rounds = [close_west(backend) for _ in range(ROUNDS)]
    set_up_s, closing_s, later_s = map(median, zip(*rounds, strict=True))
    show("set-up", 1e3 * set_up_s, "ms")
    show("the tick that closes it", 1e3 * closing_s, "ms")
    show("the longest of the next twenty", 1e3 * later_s, "ms")
    longest_s = max(max(each[1:]) for each in rounds)
    show("the longest tick of all rounds", 1e3 * longest_s, "ms")
    targets.LONGEST_TICK.reached = longest_s / STEP_S
    targets.CLOSING.reached = closing_s / set_up_s
    show("ratio", closing_s / set_up_s, "of the set-up")
