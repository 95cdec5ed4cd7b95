"""The report's figures, read from its CSV files, and its account of the inputs."""

import csv
import hashlib
import json

import numpy as np
import pytest
from rooms import EMPTY, ROOM, SHUT_IN
from test_report import Page

# Two rooms of 4 by 4 m with a wall 2 cm thick between them, each with an exit far down a corridor.
TWIN_ROOMS = """\
plan: >-
  MULTIPOLYGON (((0 0, 4 0, 4 4, 1 4, 1 20, 0 20, 0 0)),
  ((4.02 0, 8.02 0, 8.02 20, 7.02 20, 7.02 4, 4.02 4, 4.02 0)))
exits: {out: "LINESTRING (0 20, 8.02 20)"}
record: {fps: 2}
groups: [{name: crowd, positions: crowd.csv, premovement: 20}]
"""


def table(muster, name):
    with (muster.folder / f"out/report-{name}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def column(rows, name):
    return np.array([float(row[name] or "nan") for row in rows])


def page_of(muster):
    return Page((muster.folder / "out/report.html").read_text())


def run(muster, scenario, *words, code=0):
    return muster.json("run", muster.write("s.yaml", scenario), "--out", "out", *words, code=code)


def stand_in_ranks(muster, west, east):
    """So many by so many in each room."""
    spots = [
        f"{left + (i + 0.5) * 4 / count},{(k + 0.5) * 4 / count}"
        for left, count in ((0, west), (4.02, east))
        for i in range(count)
        for k in range(count)
    ]
    muster.write("crowd.csv", "\n".join(["x,y", *spots]))


def test_a_known_density_is_found_up_to_the_wall_and_not_beyond(muster):
    stand_in_ranks(muster, 9, 7)
    run(muster, TWIN_ROOMS, "--until", 10)
    spots = [row for row in table(muster, "density") if float(row["y"]) < 2.5]
    west = column(spots, "x") < 4.01
    assert (west.sum(), (~west).sum()) == (40, 40)
    np.testing.assert_allclose(column(spots, "peak_per_m2"), np.where(west, 81, 49) / 16, rtol=0.04)
    np.testing.assert_array_equal(column(spots, "congested_s"), np.where(west, 10, 0))
    [place] = table(muster, "congestion")
    assert float(place["x"]) < 4
    assert float(place["area_m2"]) == pytest.approx(16, abs=0.5)
    assert (place["duration_s"], place["share"]) == ("10", "")
    assert "so there is no share to judge by" in page_of(muster).source


@pytest.mark.slow
def test_places_are_ranked_and_judged_by_the_time_since_the_alarm(muster):
    stand_in_ranks(muster, 9, 10)
    summary = run(muster, TWIN_ROOMS + "events: [{at: 5, alarm: true}]")
    places = table(muster, "congestion")
    assert list(column(places, "x")[:2] > 4) == [True, False]
    durations = column(places, "duration_s")
    assert durations[0] > durations[1] >= 25
    shares = durations / (summary["egress_time_s"] - 5)
    np.testing.assert_allclose(column(places, "share"), shares, atol=1e-4)
    page = page_of(muster)
    assert page.after("Longest congestion", 2) == [
        f"{durations[0]:g} s",
        f"{100 * shares[0]:.1f} % of the evacuation: significant",
    ]


def test_without_a_recording_density_is_not_measured_and_flows_still_are(muster):
    run(muster, ROOM)
    flows = table(muster, "flows")
    assert table(muster, "congestion") == []
    assert page_of(muster).after("Longest congestion") == ["0 s"]
    run(muster, ROOM, "--no-record")
    for figure in ("Highest density", "Longest congestion"):
        assert page_of(muster).after(figure, 2) == ["—", "not measured: no recording"]
    assert table(muster, "flows") == flows


def test_flows_add_up_and_show_a_cap(muster):
    capped = ROOM.replace(
        "LINESTRING (11 3, 11 5)", '{shape: "LINESTRING (11 3, 11 5)", max_flow: 0.5}'
    )
    summary = run(muster, capped)
    gate = [row for row in table(muster, "flows") if row["name"] == "gate"]
    times = column(gate, "time_s")
    assert list(times) == [*range(len(gate) - 1), summary["time_s"]]
    assert column(gate, "flow_per_s")[1:] @ np.diff(times) == pytest.approx(20)
    totals = {row["name"]: row for row in table(muster, "totals")}
    assert float(totals["gate"]["mean_flow_per_s"]) == pytest.approx(0.5, abs=0.02)
    assert 0.5 <= float(totals["gate"]["peak_flow_per_s"]) <= 0.6
    assert totals["east"]["last_s"] == totals["staff"]["last_s"] == f"{summary['egress_time_s']:g}"


def test_people_count_from_when_they_come_until_they_go(muster, daemon):
    sleepers = "groups: [{name: early, count: 5, premovement: 900}]"
    muster("world", "create", "w", muster.write("s.yaml", EMPTY + sleepers))
    muster("world", "run", "w", "--until", 2)
    late = "{name: late, count: 4, premovement: 900, enter: {from: 4.5, rate: 1}}"
    muster("agent", "spawn", "w", late)
    muster("world", "event", "w", "{at: 3, close: gate}")
    muster("world", "event", "w", "{close: nothing}", code=2)
    muster("world", "run", "w", "--until", 6)
    muster("agent", "kill", "w.early")
    status = muster.json("world", "run", "w", "--until", 9)
    summary = muster.json("world", "results", "w", "--out", "out")

    people = table(muster, "people")
    assert list(column(people, "left")) == [5, 5, 5, 5, 5, 6, 2, 3, 4, 4]
    assert list(column(people, "to_come")) == [0, 0, 4, 4, 4, 3, 2, 1, 0, 0]
    assert list(column(people, "removed")) == [0] * 6 + [5] * 4
    assert page_of(muster).after("Words", 10)[:9] == [
        *("2 s", "group", late),
        *("2 s", "event", "{at: 3, close: gate}"),
        *("6 s", "change of state", "destroy w.early"),
    ]
    assert status["cautions"] == summary["cautions"]
    assert any("5 agents were removed" in caution for caution in summary["cautions"])


def test_a_long_run_has_fewer_rows(muster):
    summary = run(muster, ROOM.replace("20,", "1, premovement: 9000,") + "dt: 0.25", "--no-record")
    people = table(muster, "people")
    times = column(people, "time_s")
    assert list(times) == [*range(0, 2 * len(people) - 2, 2), summary["time_s"]]
    assert list(column(people, "left")) == [1] * (len(people) - 1) + [0]


def test_the_inputs_are_shown_as_they_were_saved(muster):
    rows = muster.write("few.csv", b"\xef\xbb\xbfx;y;speed\r\n1;1;1\r\n2;2;2\r\n")
    words = f"""{EMPTY}profile: code
groups: # Größe
  - {{name: few, positions: few.csv}}
  - {{name: night, count: 9, population: imo-crew, premovement: imo-night}}
"""
    run(muster, words.replace("\n", "\r\n").encode("utf-16"), "--until", 0, "--seed", 5)
    page = page_of(muster)
    for path in (rows, muster.folder / "s.yaml"):
        saved = path.read_bytes()
        assert page.after(path.name, 2) == [str(len(saved)), hashlib.sha256(saved).hexdigest()]
    assert page.after("The scenario, as run", 99) == [line.strip() for line in words.splitlines()]
    assert page.after("Profile") + page.after("Seed") == ["code", "5"]
    traits = page.after("Pre-movement (s)", 11)
    assert traits[:3] == ["few", "as listed", "1.00 to 2.00, mean 1.50"]
    assert "population imo-crew" in traits
    assert "400 + lognormal [3.95, 0.84], from 400 to 700" in traits


def test_a_zone_counts_who_crosses_it(muster):
    scenario = """\
plan: POLYGON ((0 0, 20 0, 20 4, 0 4, 0 0))
exits: {out: "LINESTRING (20 0, 20 4)"}
zones: {mud: {shape: "POLYGON ((5 0, 15 0, 15 4, 5 4, 5 0))", speed_factor: 0.5}}
groups: [{positions: two.csv, speed: 1}]
"""
    muster.write("two.csv", "x,y\n1,2\n17,2\n")
    run(muster, scenario)
    [mud] = [row for row in table(muster, "totals") if row["type"] == "zone"]
    assert mud["people"] == "1"
    assert float(mud["person_s"]) == pytest.approx(20, abs=1)
    assert float(mud["last_s"]) - float(mud["first_s"]) == pytest.approx(20, abs=1)
    assert len(page_of(muster).paths("site area zone")) == 2


def test_each_floor_and_stair_has_its_own_figures(muster):
    scenario = """\
floors:
  low: {plan: "POLYGON ((0 0, 20 0, 20 4, 0 4, 0 0))", level: 0}
  <b>: {plan: "POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0))", level: 3}
stairs:
  <i>:
    top: {floor: <b>, shape: "LINESTRING (4 1, 4 2)"}
    bottom: {floor: low, shape: "LINESTRING (0 1, 0 2)"}
    length: 6
exits: {out: {floor: low, shape: "LINESTRING (20 0, 20 4)"}}
groups: [{floor: <b>, positions: crowd.csv, premovement: 10}]
"""
    stand_in_ranks(muster, 9, 0)
    run(muster, scenario, "--until", 30)
    assert {row["floor"] for row in table(muster, "density")} == {"low", "<b>", "<i>"}
    worst = table(muster, "congestion")[0]
    assert (worst["floor"], worst["near"]) == ("<b>", "<i>")
    totals = {row["type"]: int(row["people"]) for row in table(muster, "totals")}
    assert totals["stair"] > totals["exit"]
    page = page_of(muster)
    assert {"Stairs", "<b> to low", "<i> ↓", "<i> ↑", "0.5 of the free speed"} <= set(page.texts)
    assert len(page.paths("d1")) == 3


def test_no_name_becomes_a_formula(muster):
    name = '=1+1;"x",@A1'
    run(muster, SHUT_IN.replace("gate", json.dumps(name)).replace("staff", "+s"), code=3)
    assert [row["name"] for row in table(muster, "totals")] == ["east", "'" + name, "'+s"]
    assert {row["name"] for row in table(muster, "flows")} == {"east", "'" + name}
