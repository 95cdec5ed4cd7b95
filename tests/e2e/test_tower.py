"""examples/tower, as it is and with a fault in it."""

import shutil

import pytest
from conftest import ROOT

TOWER = ROOT / "examples/tower"


@pytest.mark.slow
def test_the_tower_begins_to_empty_over_both_stairs(muster):
    summary = muster.json(
        "run", TOWER / "scenario.yaml", "--until", 45, "--no-record", "--out", "o"
    )
    assert summary["agents"] == 3000
    assert summary["collisions"] == 0
    totals = (muster.folder / "o/report-totals.csv").read_text().splitlines()
    passages = [int(row.split(",")[3]) for row in totals if row.startswith("stair,")]
    assert len(passages) == 18
    assert min(passages) > 0


@pytest.mark.parametrize("command", ["check", "run"])
def test_a_storey_without_stairs_is_refused(muster, command):
    shutil.copy(TOWER / "storey.wkt", muster.folder)
    text = (TOWER / "scenario.yaml").read_text()
    text = text.replace("stairs:", "  attic: {plan: storey.wkt, level: 35}\nstairs:")
    text = text.replace("groups:", "groups:\n  - {name: cut-off, floor: attic, count: 1}")
    refusal = muster(command, muster.write("tower.yaml", text), code=2).stderr
    assert "group 'cut-off' cannot reach any exit from 'attic'" in refusal
