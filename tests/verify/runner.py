"""Runs scenario files with the muster command, and reads back the positions that it exports."""

import json
import os
import sqlite3
import subprocess
import warnings
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from positions import Tracks
from service import BUILD, ROOT

SCENARIOS = Path(__file__).with_name("scenarios")
STALLED = 3


class Failed(Exception):
    """There is nothing to judge, which is a miss."""


class Skipped(Exception):
    """This machine lacks something that the case needs."""


def experiment(name: str) -> Path:
    """A file or a folder of the measurements, which are not part of the repository."""
    path = ROOT / os.environ.get("MUSTER_TEST_DATA", "../shared") / "data/experiments" / name
    if not path.exists():
        raise Skipped(f"no {path}; set MUSTER_TEST_DATA")
    return path


def _plain_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith("MUSTER_")}


@dataclass
class Runner:
    """A scenario is a path, or the name of a file in scenarios/ without its ending."""

    folder: Path
    """For results, figures, and any scenario that a case writes itself."""
    environment: dict[str, str] = field(default_factory=_plain_environment)

    def tracks(self, scenario: str | Path, seed: int = 0, until: float | None = None) -> Tracks:
        (only,) = self.floors(scenario, seed, until).values()
        return only

    def floors(
        self, scenario: str | Path, seed: int = 0, until: float | None = None
    ) -> dict[str, Tracks]:
        """The tracks on each floor and stair. Without `until`, the run must be complete."""
        path = SCENARIOS / f"{scenario}.yaml" if isinstance(scenario, str) else scenario
        limit = () if until is None else ("--until", until)
        summary = json.loads(self._muster("run", path, "--seed", seed, "--out", "out", *limit))
        if until is None and summary["status"] != "complete":
            raise Failed(f"{path.name} {summary['status']} with seed {seed}")
        with closing(sqlite3.connect(self.folder / "out/recording.sqlite")) as recording:
            names = recording.execute("SELECT name FROM floors ORDER BY number").fetchall()
            return {name: self._export(recording, name, summary) for (name,) in names}

    def _export(self, recording: sqlite3.Connection, floor: str, summary: Any) -> Tracks:
        (fps,) = recording.execute("SELECT fps FROM run").fetchone()
        number, plan, floors = recording.execute(
            "SELECT number, wkt, (SELECT count(*) FROM floors) FROM floors WHERE name = ?", (floor,)
        ).fetchone()
        exits = recording.execute(
            "SELECT name, wkt FROM sites WHERE type = 'exit' AND floor IN (?, ?)", (number, floor)
        )
        which = ("--floor", floor) if floors > 1 else ()
        self._muster("export", "out", "--format", "pedpy", "--output", "tracks.txt", *which)
        with warnings.catch_warnings(action="ignore"):  # Of a stair that nobody took.
            rows = np.loadtxt(self.folder / "tracks.txt", usecols=range(4), ndmin=2)
        return Tracks(
            summary,
            shapely.from_wkt(plan),
            rows[:, 0].astype(np.int64),
            rows[:, 1] / fps,
            rows[:, 2:],
            {name: shapely.from_wkt(wkt) for name, wkt in exits},
        )

    def _muster(self, *words: object) -> str:
        line = [str(BUILD / "client/muster"), *map(str, words), "--json"]
        done = subprocess.run(
            line, cwd=self.folder, env=self.environment, capture_output=True, text=True
        )
        if done.returncode not in (0, STALLED) or "Sanitizer" in done.stderr:
            raise Failed(done.stderr.strip())
        return done.stdout
