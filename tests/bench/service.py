"""A musterd of the benchmark's own, driven through the muster command."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("MUSTER_BUILD", "build-dev")
SCENARIOS = ROOT / os.environ.get("MUSTER_TEST_DATA", "../shared") / "scenarios"


@dataclass
class Cost:
    """Time spent on steps, and the agent-steps that it bought."""

    seconds: float = 0.0
    agent_steps: float = 0.0

    def add(self, seconds: float, steps: int, agents_before: int, agents_after: int) -> None:
        self.seconds += seconds
        self.agent_steps += steps * (agents_before + agents_after) / 2

    @property
    def nanoseconds(self) -> float:
        return 1e9 * self.seconds / self.agent_steps


@dataclass
class Daemon:
    endpoint: str
    pid: int

    def memory_bytes(self, field: str) -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(rf"{field}:\s*(\d+) kB", status)[0]) * 1024

    def peak_megabytes(self) -> float:
        return self.memory_bytes("VmHWM") / 1e6

    def processor_seconds(self) -> float:
        threads = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def bus_seconds(self) -> float:
        """The processor time of its first thread, which runs the bus, the AMS and the DF."""
        return int(Path(f"/proc/{self.pid}/schedstat").read_text().split()[0]) / 1e9


class World(Daemon):
    """One world, alone in its daemon."""

    def command(self, *words: object) -> Any:
        line = [
            str(BUILD / "client/muster"),
            *map(str, words),
            "--connect",
            self.endpoint,
            "--json",
        ]
        return json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout)

    def summary(self) -> Any:
        return self.command("world", "status", "bench")

    def positions(self) -> list[tuple[float, float]]:
        return [(x, y) for _, x, y in self.command("watch", "bench", "--frames", 1)["agents"]]

    def run(self, until_s: float, cost: Cost) -> None:
        before = self.summary()
        after = self.command("world", "run", "bench", "--until", until_s)
        cost.add(
            after["step_wall_s"] - before["step_wall_s"],
            after["steps"] - before["steps"],
            before["agents"] - before["arrived"],
            after["agents"] - after["arrived"],
        )


@contextmanager
def start_daemon(*options: str) -> Iterator[Daemon]:
    """Its log is shown only if something fails."""
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        endpoint = f"ipc://{folder}/bus"
        line = [str(BUILD / "daemon/musterd"), "--listen", endpoint, *options]
        with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=log) as process:
            try:
                if not (process.stdout and process.stdout.readline()):
                    raise SystemExit("musterd did not start")
                yield Daemon(endpoint, process.pid)
            except BaseException:
                print(Path(log.name).read_text(), end="", file=sys.stderr)
                raise
            finally:
                process.terminate()


@contextmanager
def start_world(
    scenario: Path, backend: str, threads: int, *, record: bool = False
) -> Iterator[World]:
    with start_daemon("--backend", backend, "--threads", str(threads)) as daemon:
        world = World(daemon.endpoint, daemon.pid)
        world.command("world", "create", "bench", scenario, *([] if record else ["--no-record"]))
        yield world
