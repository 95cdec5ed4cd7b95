"""Sources, parties and caps, as a user meets them."""

import csv

import pytest

STOREYS = """
profile: code
floors:
  ground: {plan: "POLYGON ((26 0, 40 0, 40 10, 26 10, 26 0))", level: 0}
  first: {plan: "POLYGON ((10 0, 20 0, 20 10, 10 10, 10 0))", level: 3.2}
stairs:
  east:
    top: {floor: first, shape: "LINESTRING (20 0, 20 2)"}
    bottom: {floor: ground, shape: "LINESTRING (26 0, 26 2)"}
    length: 6.8
exits:
  out: {floor: ground, shape: "LINESTRING (40 4, 40 5.2)"}
"""
LATE = "{name: late, floor: first, count: 6, party: 2, population: imo, enter: {from: 5, rate: 1}}"


def test_a_source_upstairs_is_recorded_from_each_entry_on(muster):
    scenario = muster.write("s.yaml", STOREYS + f"groups: [{LATE}, {{floor: ground, count: 2}}]")
    assert muster.json("check", scenario)["max_flows"] == {"out": 1.17, "east": 1.717}
    summary = muster.json("run", scenario, "--out", "out")
    assert (summary["arrived"], summary["cautions"]) == (8, [])

    muster("export", "out", "--format", "csv", "--output", "tracks.csv")
    rows = list(csv.DictReader((muster.folder / "tracks.csv").read_text().splitlines()))
    firsts = {int(row["id"]): row for row in reversed(rows)}
    lasts = {int(row["id"]): float(row["time_s"]) for row in rows}
    assert [float(firsts[id]["time_s"]) for id in range(8)] == [5.1, 5.1, 7.1, 7.1, 9.1, 9.1, 0, 0]
    assert {firsts[id]["floor"] for id in range(6)} == {"first"}
    assert [lasts[id] for id in (0, 2, 4)] == pytest.approx([lasts[id] for id in (1, 3, 5)], abs=4)


def test_a_running_world_takes_a_source_and_a_cap(muster, daemon):
    def states():
        return [each["state"] for each in muster.json("agent", "list", "--group", "w.late")]

    muster("world", "create", "w", muster.write("s.yaml", STOREYS))
    muster("world", "step", "w")
    muster("agent", "spawn", "w", LATE)
    muster("world", "event", "w", "{cap: out, max_flow: 0.01}")
    assert states() == ["initiated"] * 6
    assert "initiated" in muster("agent", "show", "w.late.5").stdout
    assert "yet to come in" in muster("agent", "resume", "w.late.5", code=1).stderr
    muster("world", "run", "w", "--until", 8)
    assert states() == ["active"] * 4 + ["initiated"] * 2
    assert muster.json("world", "run", "w")["egress_time_s"] > 500
