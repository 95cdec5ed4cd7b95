"""Writes files of state and a recording in today's formats, for test_stored_formats.py.

Run it once for each new format, and never replace what a release has written:

    MUSTER_BUILD=build-dev .venv/bin/python tests/e2e/make_fixtures.py
"""

import shutil
import subprocess
import tempfile
from pathlib import Path

from durable import Service, perform, query, request, script
from raw_protocol import MUSTERD, ROOT

FIXTURES = ROOT / "tests/fixtures"
IN_SNAPSHOT, IN_JOURNAL = 10, 15  # How far into the script each goes.
WALK = """\
plan: POLYGON ((0 0, 6 0, 6 3, 0 3, 0 0))
exits: {east: 'LINESTRING (6 1, 6 2)'}
groups: [{name: pair, positions: pair.csv}]
"""
# So many frames of so many that a chunk has several pieces. Standing, they take little room.
WAIT = """\
plan: POLYGON ((0 0, 45 0, 45 35, 0 35, 0 0))
exits: {east: 'LINESTRING (45 1, 45 2)'}
groups: [{name: rows, positions: rows.csv, premovement: 24.7}]
"""


def keep(path, kind, suffix=""):
    [(version,)] = query(path, "PRAGMA user_version")
    kept = FIXTURES / f"{kind}-{version}{suffix}.sqlite"
    if not kept.exists():
        query(path, "VACUUM")
        shutil.copyfile(path, kept)
        print(kept)


def make_world(folder):
    with Service(folder) as service:
        client = service.client.register("warden")
        messages = script(client, "office")
        for message in messages[:IN_SNAPSHOT]:
            perform(client, "office", message)
        client = service.restart(kill=False).register("warden")
        for message in messages[IN_SNAPSHOT:IN_JOURNAL]:
            perform(client, "office", message)
        client.ask("office", step={"count": 10})
        service.kill()
    keep(service.file("office"), "world")


def make_directory(folder):
    service = Service(folder, state=folder / "directory")
    with service:
        for name in ("guide", "doctor"):
            entry = {"agent": {"name": name}, "services": [{"name": "visits", "type": name}]}
            order = request(service.client, "df", register_entry=entry)
            service.client.expect(service.client.send(order))
    keep(service.state / "directory.sqlite", "directory")


def record(folder, scenario, *options):
    (folder / "scenario.yaml").write_text(scenario)
    command = [MUSTERD.parents[1] / "client/muster", "run", "scenario.yaml", "--out", "out"]
    subprocess.run([*command, *options], cwd=folder, check=True)
    return folder / "out/recording.sqlite"


def make_recordings(folder):
    (folder / "pair.csv").write_text("x,y\n1,1\n2,2\n")
    keep(record(folder, WALK), "recording")
    rows = "".join(f"{1 + i % 40},{1 + i // 40}\n" for i in range(1200))
    (folder / "rows.csv").write_text(f"x,y\n{rows}")
    keep(record(folder, WAIT, "--until", "25"), "recording", "-pieces")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make_world(Path(scratch))
        make_directory(Path(scratch))
        make_recordings(Path(scratch))
