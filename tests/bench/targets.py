"""The speeds that Muster is held to. A benchmark reports what it reached, and a miss is marked."""

from dataclasses import dataclass


@dataclass
class Target:
    work: str
    against: str
    required: float | None
    aim: float
    is_cost: bool = False  # Less is better.
    reached: float | None = None

    def meets(self, level: float) -> bool:
        assert self.reached is not None
        return self.reached <= level if self.is_cost else self.reached >= level

    @property
    def verdict(self) -> str:
        if self.meets(self.aim):
            return "aim met"
        if self.required is None:
            return "short of the aim"
        return "met" if self.meets(self.required) else "MISSED"


WALKER = Target("walker, hall-10k", "JuPedSim", 70, 100)
THREADS = Target("Two threads, hall-100k", "one thread", 1.6, 1.9)
MILLION = Target("hall-1m, two threads", "real time", None, 1)
WHOLE_RUN = Target("muster run, university", "JuPedSim with its writer", 30, 60)
RECORDING = Target("Recording and a subscriber", "neither", 1.15, 1.05, is_cost=True)
CLOSING = Target("Closing an exit, streets", "its set-up", 0.2, 0.2, is_cost=True)
LONGEST_TICK = Target("Its longest tick", "real time", None, 1, is_cost=True)
ORCA = Target("orca", "RVO2", 7, 10)
GRID = Target("Grid shortest", "plain A*", 120, 200)
NAVMESH = Target("Navmesh shortest", "plain A*", 30, 120)
MAIL = Target("Batched messages", "a bare relay", 1, 2)

ALL = (
    WALKER,
    THREADS,
    MILLION,
    WHOLE_RUN,
    RECORDING,
    CLOSING,
    LONGEST_TICK,
    ORCA,
    GRID,
    NAVMESH,
    MAIL,
)


def measured() -> list[Target]:
    return [target for target in ALL if target.reached is not None]


def print_table() -> None:
    if measured():
        print(f"{'Target':<30}{'against':<26}{'reached':>9}{'required':>10}{'aim':>7}")
    for target in measured():
        figures = f"{target.reached:>9.3g}{target.required or '':>10}{target.aim:>7}"
        print(f"  {target.work:<28}{target.against:<26}{figures}  {target.verdict}")
