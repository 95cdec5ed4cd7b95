"""What a run asks of the GPU's driver, and in which order, as the stand-in logs it."""

import re

from conftest import Muster
from test_backends import STAND_IN

PEOPLE, TICKS, TICKS_PER_FRAME = 40, 60, 2

# People pass a stair and leave. Nothing here has the host look at rows between ticks.
HOUSE = f"""
dt: 0.05
record: {{fps: 10}}
floors:
  ground: {{plan: &plan "POLYGON ((0 0, 9 0, 9 6, 0 6, 0 0))", level: 0}}
  upper: {{plan: *plan, level: 3}}
stairs:
  stair:
    top: {{floor: upper, shape: "LINESTRING (9 0.5, 9 2.5)"}}
    bottom: {{floor: ground, shape: "LINESTRING (9 3, 9 5)"}}
exits: {{out: {{floor: ground, shape: "LINESTRING (0 2, 0 4)"}}}}
groups: [{{floor: ground, count: {PEOPLE // 2}}}, {{floor: upper, count: {PEOPLE // 2}}}]
"""

LETTERS = {"alloc": "a", "free": "a", "write": "u", "fill": "f", "launch": "l", "wait": "w"}
LETTERS |= {"read": "r", "read-pinned": "p"}

# The driver may wait in a read into common memory, and in allocating: no launch comes after those.
TICK = "[au]*f[fl]*lrw"
# On its own stream. It is waited for after the tick, and not before.
FRAME = f"a*FLWP{TICK}W"


def run(muster: Muster, backend: str) -> list[list[str]]:
    log = muster.folder / "calls"
    log.touch()
    words = [muster.write("house.yaml", HOUSE), "--until", TICKS * 0.05, "--backend", backend]
    muster("run", *words, "--out", backend, env=STAND_IN | {"STAND_IN_LOG": str(log)})
    muster("export", backend, "--format", "csv", "--output", f"{backend}.csv")
    return [line.split() for line in log.read_text().splitlines()]


def test_a_tick_waits_once_and_frames_travel_meanwhile(muster: Muster) -> None:
    calls = run(muster, "cuda")
    (frame_stream,) = {stream for deed, stream, _ in calls if deed == "read-pinned"}
    word = "".join(
        LETTERS[deed].upper() if stream == frame_stream else LETTERS[deed]
        for deed, stream, _ in calls
    )
    rounds = f"({FRAME}({TICK}){{{TICKS_PER_FRAME - 1}}}){{{TICKS // TICKS_PER_FRAME}}}"
    assert re.search(rounds, word), word
    assert {int(size) for deed, _, size in calls if deed == "read-pinned"} == {8 * PEOPLE}

    run(muster, "cpu")
    cpu, cuda = ((muster.folder / f"{name}.csv").read_text() for name in ("cpu", "cuda"))
    assert cuda == cpu and ",stair\n" in cpu
