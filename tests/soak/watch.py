"""A daemon with a walking crowd, and what an operator would see of it."""

import http.client
import json
import math
import subprocess
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from service import BUILD, Daemon
from visitor import WORLD

PATIENCE_S = 5  # An answer that takes longer counts as none.
WIDTH_M = 100
FASTEST_M_S = 2.5
SCENARIO = """
plan: POLYGON ((0 0, {end} 0, {end} {width}, 0 {width}, 0 0))
record: {{fps: 1}}
exits: {{east: 'LINESTRING ({end} 0, {end} {width})'}}
groups:
  - name: all
    count: {walkers}
    area: POLYGON ((0 0, {front} 0, {front} {width}, 0 {width}, 0 0))
"""


@dataclass
class Watch:
    daemon: Daemon
    folder: Path
    latencies_s: list[float] = field(default_factory=list)  # Infinite for no answer.
    samples: list[dict[str, float]] = field(default_factory=list)

    def command(self, *words: object, timeout: float | None = None) -> Any:
        line = [BUILD / "client/muster", *words, "--connect", self.daemon.endpoint, "--json"]
        done = subprocess.run(
            list(map(str, line)), stdout=subprocess.PIPE, timeout=timeout, check=True
        )
        return json.loads(done.stdout)

    def start_crowd(self, walkers: int, seconds: float) -> None:
        """One to a square metre, in a hall so long that nobody gets to its end in time."""
        front = math.ceil(walkers / WIDTH_M)
        end = front + math.ceil(FASTEST_M_S * seconds)
        scenario = self.folder / "crowd.yaml"
        scenario.write_text(SCENARIO.format(width=WIDTH_M, front=front, end=end, walkers=walkers))
        self.command("world", "create", WORLD, scenario)
        self.command("world", "run", WORLD, "--speed", 1, "--detach")

    def open_directory(self) -> None:
        """Its file is opened with the first entry, and must not pass for one that was left open."""
        self.command("df", "register", "operator", "--type", "watch")

    def eastings(self) -> dict[int, float]:
        frame = self.command("watch", WORLD, "--frames", 1, timeout=60)
        return {walker: x for walker, x, _ in frame["agents"]}

    def time_status(self) -> None:
        start = time.monotonic()
        try:
            self.command("status", timeout=PATIENCE_S)
            self.latencies_s.append(time.monotonic() - start)
        except subprocess.SubprocessError:
            self.latencies_s.append(math.inf)

    def metrics(self) -> dict[str, float]:
        (file,) = (self.folder / "state").glob("viewer-*.url")
        server = http.client.HTTPConnection(urlsplit(file.read_text()).netloc, timeout=60)
        server.request("GET", "/metrics")
        lines = server.getresponse().read().decode().splitlines()
        server.close()
        pairs = (line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return {name.replace(f'{{world="{WORLD}"}}', ""): float(value) for name, value in pairs}
