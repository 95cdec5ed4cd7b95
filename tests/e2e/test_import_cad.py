"""muster import: the habits of CAD programs and of those who draw with them."""

import re

import pytest
import shapely
from drawings import (
    arc,
    block,
    box,
    dxf,
    hall,
    hatch,
    insert,
    label,
    line,
    needs_gdal,
    pairs,
    plan,
    refusal,
    take,
)

pytestmark = needs_gdal
ROLES = ["--layer", "walls=W", "--layer", "doors=D"]


def floor_along(muster, *points):
    return round(plan(muster).intersection(shapely.LineString(points)).length, 2)


def doors(muster):
    found = re.findall(r"door\d+: (.*)", (muster.folder / "made/scenario.yaml").read_text())
    return sorted(tuple(round(edge, 2) for edge in shapely.from_wkt(one).bounds) for one in found)


@pytest.mark.parametrize(
    "symbol",
    [
        line(0, (0, 0), (0, 1)) + arc(0, 0, 0, 1, 0, 90),
        box(0, 0, 0, 0.04, 1) + arc(0, 0, 0, 1, 0, 90) + line(0, (0, 0), (1, 0)),
        pairs(
            0, "LWPOLYLINE", 8, 0, 90, 3, 10, 0, 20, 0, 10, 0, 20, 1, 42, -0.41421356, 10, 1, 20, 0
        ),
    ],
    ids=["leaf", "leaf and sill", "one line"],
)
def test_a_swing_opens_its_own_wall_and_not_the_one_behind_its_leaf(muster, symbol):
    drawing = dxf(
        *hall(),
        line("W", (0, 4), (6.06, 4)),
        line("W", (7.06, 4), (20, 4)),
        line("W", (6, 4), (6, 10)),
        insert("D", "door", 6.06, 4),
        insert("D", "door", 2, 4),
        insert("D", "door", 10, 4),
        insert("D", "door", 12, 4, 41, -1),
        blocks=block("door", symbol),
    )
    take(muster, drawing, *ROLES)
    assert doors(muster) == [(2, 4, 3, 4), (6.06, 4, 7.06, 4), (10, 4, 12, 4)]
    assert floor_along(muster, (0, 4), (20, 4)) == 4
    assert floor_along(muster, (6, 4), (6, 10)) == 0


@pytest.mark.parametrize("inwards", [0, 0.18, 0.365])
def test_a_door_cuts_all_of_a_thick_wall(muster, inwards):
    drawing = dxf(
        box("W", 0, 0, 12, 8),
        box("W", 0.365, 0.365, 11.635, 7.635),
        hatch("W", 6, 0.365, 6.365, 7.635),
        line("D", (6 + inwards, 3), (6 + inwards, 4)),
        line("D", (12 - inwards, 3), (12 - inwards, 3.5), (12 - inwards, 4)),
    )
    made = take(muster, drawing, *ROLES, "--thickness", 0.01)
    assert (made["doors"], made["exits"], plan(muster).geom_type) == (1, 1, "Polygon")
    for x in (6.01, 6.35, 11.7, 11.99, 12.4):
        assert floor_along(muster, (x, 0), (x, 8)) == 1


def test_a_hatched_wall_is_as_thick_as_drawn(muster):
    wall = ("W", 6, 0, 6.3, 9)
    take(muster, dxf(*hall(), box(*wall), hatch(*wall)), "--layer", "walls=W")
    assert plan(muster).area == pytest.approx(200 - 0.3 * 9)


@pytest.mark.parametrize("wall", [box, hatch])
def test_a_room_that_is_open_to_the_outside_is_missed_aloud(muster, wall):
    wing = [wall("W", 6, 0, 14, 0.3), wall("W", 6, 5.7, 14, 6), wall("W", 13.7, 0, 14, 4)]
    made = take(muster, dxf(box("W", 0, 0, 6, 6), *wing), "--layer", "walls=W", "--thickness", 0.01)
    assert made["area_m2"] == pytest.approx(36, abs=0.2)
    assert "border on no floor" in " ".join(made["assumptions"])


def test_what_is_drawn_twice_counts_once(muster):
    drawing = dxf(
        *hall(),
        hatch("exits", 19, 0, 20, 1),
        box("distributions", 1, 1, 9, 9),
        hatch("distributions", 1, 1, 9, 9),
        box("distributions", 2, 2, 4, 4),
        label(3, 3, "number=5"),
        label(7, 7, "number=20"),
        line("D", (12, 0), (12, 10)),
        line("D", (12, 10), (12, 0)),
    )
    made = take(muster, drawing, "--layer", "doors=D")
    assert (made["exits"], made["doors"], made["agents"]) == (1, 1, 25)


def test_a_block_gives_all_that_shows_and_nothing_else(muster):
    parts = [
        pairs(0, "POINT", 8, "grid", 10, 1, 20, 1) * 10_001,
        box(0, 5, 2, 9, 8),
        line(0, (12, 0), (12, 9)) + pairs(60, 1),
    ]
    drawing = dxf(
        *hall(),
        insert("obstacles", "storey", 0, 0),
        pairs(0, "DIMENSION", 8, "obstacles", 10, 18, 20, 6, 13, 14, 23, 2, 14, 18, 24, 2),
        blocks=block("storey", *parts),
    )
    assert take(muster, drawing)["area_m2"] == 200 - 24


def test_what_is_lost_is_said(muster):
    drawing = dxf(
        *hall(),
        pairs(0, "AEC_WALL", 8, "obstacles"),
        line("obstacles", (3, 0), (3, 5)) + pairs(43, 0.4),
        box("obstacles", 8, 2, 9, 6),
        pairs(0, "LINE", 8, "obstacles", 10, 1, 20, 1, 30, 3.2, 11, 2, 21, 1, 31, 3.2),
        line("D", (8, 3), (8, 4)),
        arc("D", 14, 5, 1, 0, 90),
        insert(0, "core", 0, 0),
        blocks=block("core", flags=4),
    )
    said = " ".join(take(muster, drawing, "--layer", "doors=D")["assumptions"])
    assert "Objects on 'obstacles', such as AEC_WALL, are not read" in said
    assert "widths of the polylines on 'obstacles'" in said
    assert "external reference 'core'" in said
    assert "heights from 0.0 to 3.2 m" in said
    assert "Nobody can pass door1, at (8.0, 3.5)" in said
    assert "hinged at (14.0, 5.0) is left out" in said


def test_walls_that_cannot_be_read_are_refused(muster):
    drawing = dxf(*hall(), pairs(0, "ACAD_PROXY_ENTITY", 8, "W"))
    assert "'W' holds only objects that cannot" in refusal(muster, drawing, "--layer", "walls=W")
