"""Figures that should not be taken at face value come with a caution, and others without."""

import html

import pytest
from rooms import PLAN, ROOM
from shapely import from_wkt, to_geojson
from tracks import box, write_scenario

HALL = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))"
DESK = "POLYGON ((1 1, 2 1, 2 2, 1 2, 1 1))"


def cautions(process):
    return [line for line in process.stderr.splitlines() if line.startswith("muster: caution: ")]


@pytest.mark.parametrize(
    ("plan", "place"),
    [
        (f"GEOMETRYCOLLECTION (\n{DESK},\n{HALL})", "plan:2: "),
        (to_geojson(from_wkt(f"GEOMETRYCOLLECTION ({HALL}, {DESK})")), "plan: "),
    ],
)
def test_an_obstacle_that_is_not_a_hole(muster, plan, place):
    muster.write("plan", plan)
    checked = muster("check", muster.write("s.yaml", "plan: plan\n"))
    assert "on 81 m²" in checked.stdout
    (line,) = cautions(checked)
    assert f"{place}the polygon at (1 1) lies within another" in line


@pytest.mark.parametrize(("others", "expected"), [("", 0), (", {count: 1}", 1)])
def test_seekers_alone_form_no_queues(muster, others, expected):
    seekers = f"{{kind: seeker, count: 1, goal_area: '{DESK}'}}"
    text = f"plan: {HALL}\nexits: {{out: '{DESK}'}}\ndt: 0.25\ngroups: [{seekers}{others}]\n"
    checked = muster("check", muster.write("s.yaml", text))
    assert sum("queues" in line for line in cautions(checked)) == expected


@pytest.mark.parametrize(("dt", "expected"), [(0.1, 0), (0.2, 1)])
def test_a_long_step(muster, dt, expected):
    scenario = muster.write("s.yaml", f"{ROOM}dt: {dt}\n")
    found = cautions(muster("check", scenario))
    assert len(found) == expected
    assert cautions(muster("run", scenario, "--out", "out")) == found
    report = html.unescape((muster.folder / "out/report.html").read_text())
    assert report.count("queues move too slowly") == expected


@pytest.mark.parametrize(
    ("doors", "loose_ends"),
    [
        ('a: "LINESTRING (11 3, 11 5)"', []),
        ('a: "LINESTRING (11 2, 11 6)"', []),
        ('a: "LINESTRING (11 3.05, 11 4.95)"', []),
        ('a: "LINESTRING (11 3, 11 4)", b: "LINESTRING (11 4, 11 5)"', []),
        ('a: "MULTILINESTRING ((11 3, 11 4), (11 4, 11 5))"', []),
        ('a: "LINESTRING (1 1, 2 1, 2 2, 1 1)"', []),
        ('a: "LINESTRING (11 3, 11 4.5)"', ["(11.00, 4.50)"]),
        ('a: "LINESTRING (9.6 3, 9.6 5)"', ["(9.60, 3.00)"]),
        ('a: "MULTILINESTRING ((11 3, 11 5), (12 4, 12 5))"', ["(12.00, 4.00)"]),
    ],
)
def test_a_door_that_can_be_walked_round(muster, doors, loose_ends):
    scenario = muster.write("s.yaml", f"plan: {PLAN}\ndoors: {{{doors}}}\n")
    for line, end in zip(cautions(muster("check", scenario)), loose_ends, strict=True):
        assert f"door 'a' ends on open floor, at {end}" in line


@pytest.mark.parametrize(("door", "expected"), [("4 2, 4 4", 0), ("4 2, 4 3", 1)])
def test_a_door_may_end_on_the_sides_of_a_stair(muster, door, expected):
    scenario = f"""
floors: {{low: {{plan: "{HALL}", level: 0}}, high: {{plan: "{HALL}", level: 3}}}}
stairs:
  s:
    top: {{floor: high, shape: "LINESTRING (4 2, 4 4)"}}
    bottom: {{floor: low, shape: "LINESTRING (7 2, 7 4)"}}
doors: {{a: {{floor: high, shape: "LINESTRING ({door})"}}}}
"""
    assert len(cautions(muster("check", muster.write("s.yaml", scenario)))) == expected


@pytest.mark.parametrize(("count", "expected"), [(5, 0), (7, 1)])
def test_a_crammed_place(muster, count, expected):
    scenario = muster.write(
        "s.yaml",
        f"plan: {PLAN}\n"
        "places:\n  nook: POLYGON ((2 2, 3 2, 3 3, 2 3, 2 2))\n"
        f"groups:\n  - {{count: {count}, goal: nook}}\n",
    )
    found = cautions(muster("run", scenario, "--out", "out"))
    assert len(found) == expected
    assert all("place 'nook' counts 7 people on 1.0 m²" in line for line in found)


@pytest.mark.parametrize(("start", "expected"), [(10.5, 1), (11, 0), (11.5, 0)])
def test_a_door_within_an_exit(muster, start, expected):
    scenario = muster.write(
        "s.yaml",
        f"plan: {PLAN}\n"
        f"exits:\n  out: POLYGON (({start} 3, 13 3, 13 5, {start} 5, {start} 3))\n"
        "doors:\n  gate: LINESTRING (11 3, 11 5)\n",
    )
    found = cautions(muster("check", scenario))
    assert len(found) == expected
    assert all("door 'gate' lies within exit 'out'" in line for line in found)


def test_every_kind_but_the_walker_says_that_it_gives_no_egress_times(muster):
    kinds = ["continuum", "orca", "clearpath", "seeker", "momentum", "grid", "squad"]
    groups = [{"kind": kind, "count": 1} for kind in ["walker", *kinds]]
    scenario = write_scenario(muster, box(0, 0, 9, 9), {"west": box(0, 0, 1, 9)}, groups)
    found = cautions(muster("run", scenario, "--no-record"))
    assert [line.split("'")[1] for line in found if "no egress times" in line] == kinds
