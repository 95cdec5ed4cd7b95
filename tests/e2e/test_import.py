"""muster import: from drawings to scenarios that run."""

import itertools
import json
import random
from xml.etree import ElementTree

import pytest
import shapely
from drawings import box, circle, dxf, evacuate, hall, label, line, needs_gdal, plan, refusal, take


@needs_gdal
def test_jupedsim_layers_become_a_scenario(muster):
    drawing = dxf(
        *hall(),
        box("jps-exits", 0, 9, 1, 10),
        circle("jps-obstacles", 10, 5, 1),
        box("old-obstacles", 12, 0, 13, 10),
        box("jps-distributions", 1, 5, 4, 8),
        label(2, 6, r"number=7\Pradius=0.2\Pcolour=red"),
        circle("jps-waypoints", 10, 8.5, 0.5),
        line("jps-journeys", (10, 8.5), (2, 7)),
        line("jps-journeys", (10, 8.5), (19.5, 0.5)),
        hidden="old-obstacles",
    )
    said = " ".join(take(muster, drawing)["assumptions"])
    assert "'old-obstacles' (1, hidden)" in said
    assert "'colour=red' at (2.0, 6.0) is left out" in said
    assert plan(muster).area == pytest.approx(200 - 3.1416, abs=0.01)
    scenario = (muster.folder / "made/scenario.yaml").read_text()
    assert "radius: 0.2\n    via: [waypoint1]\n    goal: exit1\n" in scenario
    assert evacuate(muster)["exits"] == {"exit1": 7, "exit2": 0}


@needs_gdal
def test_loose_walls_get_a_thickness_and_doors_open_them(muster):
    corners = [(0, 0), (12, 0), (12, 6), (0, 6), (0, 0.02)]
    drawing = dxf(
        *(line("Wände", a, b) for a, b in itertools.pairwise(corners)),
        line("Wände", (6, 0), (6, 6)),
        line("Türen", (6, 2), (6, 3)),
        line("Türen", (12, 2), (12, 3)),
        box("Leute", 1, 1, 5, 5),
    )
    roles = ["--layer", "walls=Wände", "--layer", "doors=T*", "--layer", "people=leute"]
    made = take(muster, drawing.encode("cp1252"), *roles, "--thickness", 0.2)
    assert (made["exits"], made["doors"], made["agents"]) == (1, 1, 16)
    assert "no head count: 1. Each gets 1 person a square metre" in " ".join(made["assumptions"])
    for x in (6, 12, 12.5):
        across = plan(muster).intersection(shapely.LineString([(x, -1), (x, 7)]))
        assert across.length == pytest.approx(1, abs=0.001)
    along = plan(muster).intersection(shapely.LineString([(-1, 5), (13, 5)]))
    assert along.length == pytest.approx(12 - 0.4, abs=0.001)
    assert evacuate(muster)["arrived"] == 16


@needs_gdal
@pytest.mark.parametrize(("code", "scale"), [(4, 1000), (5, 100), (2, 1 / 0.3048), (0, 1)])
def test_a_plausible_header_is_believed(muster, code, scale):
    assert take(muster, dxf(*hall(scale), unit=code))["area_m2"] == pytest.approx(200)


@needs_gdal
@pytest.mark.parametrize(
    ("code", "scale", "unit"), [(4, 1, "m"), (6, 100, "cm"), (0, 1 / 0.0254, "in"), (7, 1, "m")]
)
def test_an_implausible_unit_is_questioned_and_settled(muster, code, scale, unit):
    drawing = dxf(*hall(scale), unit=code)
    assert f"--unit {unit} (20 x 10 m)" in refusal(muster, drawing)
    assert take(muster, drawing, "--unit", unit)["area_m2"] == pytest.approx(200)


@needs_gdal
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_drawing_from_windows_reads_the_same(muster, encoding):
    saved = dxf(*hall()).replace("\n", " \r\n").encode(encoding)
    assert take(muster, saved, name="Ground floor.DXF")["area_m2"] == 200


@needs_gdal
@pytest.mark.parametrize(
    ("drawing", "words", "message"),
    [
        (dxf(box("Floor", 0, 0, 9, 9)), [], "Layers with no role: 'Floor' (1)"),
        (dxf(box("Floor", 0, 0, 9, 9)), ["--layer", "walkable=Flor"], "did you mean 'Floor'"),
        (dxf(*hall()), ["--layer", "wall=x"], "did you mean 'walls'"),
        (dxf(*hall()), ["--unit", "yd"], "m, cm, mm, ft or in"),
        (dxf(*hall()), ["--outline", "0,0,0,0"], "encloses nothing"),
        (dxf(line("walkablearea", (0, 0), (9, 0), (9, 9), (0, 9))), [], "is open at (0.00, "),
        (dxf(line("w", (0, 0), (9, 0), (9, 9))), ["--layer", "walls=w"], "no floor is left"),
        (dxf(*hall())[:-30], [], "cut short"),
        (dxf(), [], "no shape"),
        (b"AutoCAD Binary DXF\r\n\x1a\0", [], "as an ASCII DXF"),
        (b"AC1032\0\0", [], "as an ASCII DXF"),
        ("A plan of the house", [], "neither DXF, GeoJSON nor WKT"),
        ("POLYGON ((0 0, 1e400 0, 9 9, 0 0))", [], "neither DXF"),
        ("POLYGON ((7.75 49.44, 7.76 49.44, 7.76 49.45, 7.75 49.44))", [], "longitude"),
        ('{"type": "Polygon", "coordinates": [[[0, 0], [1, 1]]]}', [], "shape 1, on layer '0'"),
        ('{"type":\n"Polygon",}', [], "plan.dxf:2"),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else "",
)
def test_what_cannot_be_imported_says_why(muster, drawing, words, message):
    assert message in refusal(muster, drawing, *words)


def test_without_ogr2ogr_it_says_what_to_install(muster):
    muster.write("plan.dxf", dxf(*hall()))
    done = muster("import", "plan.dxf", "--out", "made", env={"PATH": "/nowhere"}, code=1)
    assert "gdal-bin" in done.stderr


def geojson(shapes, layer):
    geometries = [json.loads(shapely.to_geojson(shape)) for shape in shapes]
    features = [{"geometry": one, "properties": {"LAYER": layer}} for one in geometries]
    return json.dumps({"type": "FeatureCollection", "features": features})


@pytest.mark.parametrize("seed", range(4))
def test_footprints_are_taken_out_of_the_outline(muster, seed):
    draw = random.Random(seed).uniform
    centres = [(410_000 + draw(0, 90), 5_476_000 + draw(0, 90)) for _ in range(30)]
    houses = [shapely.Point(at).buffer(draw(2, 9), quad_segs=2) for at in centres]
    site = shapely.box(410_000, 5_476_000, 410_100, 5_476_100)
    outline = site.wkt if seed % 2 else ",".join(map(str, site.bounds))
    take(muster, geojson(shapely.force_3d(houses), "houses"), "--outline", outline, name="a.json")
    assert plan(muster).symmetric_difference(site - shapely.union_all(houses)).area < 0.5


def test_names_from_the_drawing_stay_text(muster):
    layer = "<b>\nplan: x\u2028seed: 5\x85"
    drawing = geojson([shapely.box(2, 2, 3, 3)], layer)
    take(muster, drawing, "--outline", "0,0,9,9", name="<i>&.json")
    assert "<i>&.json" in ElementTree.parse(muster.folder / "made/plan.svg").getroot().itertext()
    lines = (muster.folder / "made/scenario.yaml").read_text().splitlines()
    assert [line for line in lines if line[0] != "#"] == ["format: 1", "plan: plan.wkt"]


def test_an_edited_scenario_is_set_aside(muster):
    room = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))"
    take(muster, room, name="room.wkt")
    take(muster, room, name="room.wkt")
    assert not list(muster.folder.glob("made/*~"))
    muster.write("made/scenario.yaml", "my work")
    take(muster, room, name="room.wkt")
    assert (muster.folder / "made/scenario.yaml.~1~").read_text() == "my work"


@needs_gdal
@pytest.mark.parametrize(
    ("name", "words", "area_m2", "exits"),
    [
        ("ISO-Office.dxf", [], 205, {"exit1": 9, "exit2": 4}),
        ("turns.dxf", ["--unit", "m"], 120, {"exit1": 6}),
        ("SiB2023_entrance_jupedsim.dxf", [], 62_990, None),
        ("SiB2023_entrance_jupedsim.dxf", ["--layer", "obstacles=entranceGates"], 62_975, None),
        ("bateau.dxf", ["--layer", "walls=Raum_*", "--layer", "doors=Tueren"], 534, None),
        ("Geometrie_verwinkelt_v1.wkt", [], 38_747, None),
        (
            "kaiserslautern_pollichstrasse.geojson",
            ["--outline", "410000,5476600,410400,5476900"],
            400 * 300 - 15_620,  # Its footprints overlap; this is their union.
            None,
        ),
    ],
)
def test_real_drawings(muster, shared, name, words, area_m2, exits):
    made = muster.json("import", shared / "data/plans" / name, "--out", "made", *words)
    assert made["area_m2"] == pytest.approx(area_m2, abs=1)
    if exits:
        assert evacuate(muster)["exits"] == exits
