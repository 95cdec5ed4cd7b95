"""What earlier releases have stored is still read. make_fixtures.py wrote the files."""

import csv
import shutil

import numpy as np
import pytest
from conftest import ROOT
from durable import Service, checksum, query
from raw_protocol import Progress, directory, hall, ontology

FIXTURES = ROOT / "tests/fixtures"
ZSTD_MAGIC = bytes.fromhex("28b52ffd")
Input = ontology.Input


def test_a_world_of_state_format_1_goes_on(tmp_path):
    service = Service(tmp_path)
    service.file("office").parent.mkdir(parents=True)
    shutil.copyfile(FIXTURES / "world-1.sqlite", service.file("office"))
    with service:
        client = service.client.register("warden")
        results = client.ask("office", results={})
        description, progress = results.description, results.summary.progress
        assert (progress.status, progress.steps, progress.agents) == (Progress.STOPPED, 168, 42)
        assert (description.seed, results.summary.alarm_s) == (7, pytest.approx(3))
        assert [group.count for group in description.groups] == [30, 6, 1, 5]
        assert [(one.type, one.text) for one in description.inputs[1:]] == [
            (Input.EVENT, "{close: west}"),
            (Input.GROUP, "{count: 5}"),
            (Input.CHANGE, "suspend office.staff.3"),
            (Input.EVENT, "{alarm: true}"),
            (Input.EVENT, "{at: 17, open: west}"),  # From here on they are in the journal.
            (Input.CHANGE, "resume office.staff.3"),
            (Input.CHANGE, "destroy office.guests.5"),
        ]
        assert client.describe("office.staff.3").state == directory.ACTIVE
        assert client.ask("office", "warden", locate={}).id == 36

        end = client.run("office")
        assert (end.status, end.arrived + end.removed) == (Progress.COMPLETE, 42)
        assert list(client.recording("office")[1]) == list(range(end.steps + 1))


def test_a_directory_of_format_1_is_searched(tmp_path):
    service = Service(tmp_path)
    service.state.mkdir()
    shutil.copyfile(FIXTURES / "directory-1.sqlite", service.state / "directory.sqlite")
    with service:
        entries = service.client.ask("df", search_entries={}).entries
    assert [(one.agent.name, one.services[0].type) for one in entries] == [
        ("guide@muster", "guide"),
        ("doctor@muster", "doctor"),
    ]


def test_a_recording_of_format_1_is_exported(muster):
    shutil.copyfile(FIXTURES / "recording-1.sqlite", muster.write("out/recording.sqlite", b""))
    muster("export", "out", "--format", "csv", "--output", "tracks.csv")
    with (muster.folder / "tracks.csv").open() as tracks:
        rows = list(csv.DictReader(tracks))
    assert [(float(row["x"]), float(row["y"])) for row in rows[:2]] == [(1, 1), (2, 2)]
    assert len(rows) == 66
    assert float(rows[-1]["x"]) > 5.8


def test_a_chunk_of_several_pieces_is_exported(muster):
    stored = muster.write("out/recording.sqlite", b"")
    shutil.copyfile(FIXTURES / "recording-1-pieces.sqlite", stored)
    [(chunk,)] = query(stored, "SELECT data FROM chunks WHERE number = 0")
    assert chunk.count(ZSTD_MAGIC) == 2
    muster("export", "out", "--format", "pedpy", "--output", "tracks.txt")
    frames = np.loadtxt(muster.folder / "tracks.txt", usecols=(2, 3)).reshape(251, 1200, 2)
    assert (frames[:248] == [(1 + i % 40, 1 + i // 40) for i in range(1200)]).all()
    assert list(frames[248:, 0, 0]) == [1.1034, 1.2165, 1.3184]
    assert list(frames[248:, -1, 0]) == [40.0604, 40.0792, 40.0968]


@pytest.mark.parametrize(("kill", "whence"), [(False, "state at 1 s"), (True, "last snapshot at")])
def test_a_world_of_another_release_goes_on_and_says_so(tmp_path, muster, capfd, kill, whence):
    with Service(tmp_path) as service:
        service.client.create("w", hall())
        service.client.ask("w", step={"count": 20})
        release = service.client.ask("ams", platform={}).version
        assert not service.client.worlds()["w"].notice
        if kill:
            service.client.ask("w", run={"speed": 0.0001})
            service.kill()
    [(position,)] = query(service.file("w"), "SELECT body FROM position")
    other = position.replace(release.encode(), b"9" * len(release))
    sql = "UPDATE position SET body = ?, checksum = ?"
    query(service.file("w"), sql, other, checksum("position", 0, other))

    notice = f"Muster {'9' * len(release)}, and Muster {release} went on from its {whence}"
    with service:
        assert service.client.ask("w", pause={}).steps == 20
        client = service.restart()
        assert client.run("w").status == Progress.COMPLETE
        muster.environment["MUSTER_CONNECT"] = service.daemon.endpoint
        assert notice in muster("world", "status", "w").stdout
        assert notice in muster.json("world", "list")[0]["notice"]
        assert notice in " ".join(muster.json("world", "status", "w")["cautions"])
    assert capfd.readouterr().err.count(notice) == 1
