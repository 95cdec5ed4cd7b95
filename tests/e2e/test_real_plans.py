"""Scenarios on real plans and experiments run as they stand, and pass an independent audit."""

import json
import subprocess
import sys

import pedpy
import pytest
import shapely

pytestmark = pytest.mark.slow

SMALL = ["counterflow", "door-1m", "gate-50cm", "opening-3m", "stadium-block", "university"]
# The audit makes millions of objects, and no cycles.
WITHOUT_GC = (
    "import gc, runpy, sys; gc.disable(); runpy.run_path(sys.argv.pop(1), run_name='__main__')"
)


def audit(muster, shared, *options):
    muster("export", "out", "--format", "jupedsim", "--output", "tracks.sqlite")
    tool = shared / "tools/audit-trajectory"
    command = [sys.executable, "-c", WITHOUT_GC, tool, "tracks.sqlite", *options]
    done = subprocess.run(command, cwd=muster.folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def run(muster, shared, name, *options):
    return muster.json("run", shared / f"scenarios/{name}.yaml", "--out", "out", *options)


@pytest.mark.parametrize("name", SMALL)
def test_small_scenarios_complete_on_ten_seeds(muster, shared, name):
    for seed in range(10):
        summary = run(muster, shared, name, "--seed", seed, "--no-record", "--threads", 1)
        assert (summary["status"], summary["collisions"]) == ("complete", 0), seed


@pytest.mark.parametrize("name", [*SMALL, pytest.param("town", marks=pytest.mark.first)])
def test_exports_are_sound_and_load_in_pedpy(muster, shared, name):
    summary = run(muster, shared, name, "--threads", 1)
    assert summary["status"] == "complete"
    assert audit(muster, shared)["agents"] == summary["agents"]

    export = muster.folder / "tracks.sqlite"
    tracks = pedpy.load_trajectory_from_jupedsim_sqlite(trajectory_file=export)
    area = pedpy.load_walkable_area_from_jupedsim_sqlite(trajectory_file=export)
    assert tracks.data.id.nunique() == summary["agents"]
    assert shapely.contains_xy(area.polygon, tracks.data.x, tracks.data.y).all()


def test_the_audit_finds_the_measured_flow_at_the_door(muster, shared):
    run(muster, shared, "door-1m")
    line = audit(muster, shared, "--line", "LINESTRING (10.15 0, 10.15 10)")["line"]
    assert line["crossed"] == 150
    assert 1.6 <= line["flow_per_s"] <= 2.2


@pytest.mark.first
def test_the_streets_empty(muster, shared):
    summary = run(muster, shared, "streets", "--no-record", "--threads", 1)
    assert (summary["status"], summary["arrived"]) == ("complete", 10000)


@pytest.mark.parametrize("name", ["hall-10k", "hall-100k", "hall-1m"])
def test_halls_run_until_told(muster, shared, name):
    summary = run(muster, shared, name, "--until", 0.5, "--no-record")
    assert (summary["status"], summary["steps"], summary["collisions"]) == ("stopped", 10, 0)
