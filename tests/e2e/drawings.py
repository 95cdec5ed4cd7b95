"""Writes small DXF files, and imports them."""

import shutil

import pytest
import shapely

needs_gdal = pytest.mark.skipif(not shutil.which("ogr2ogr"), reason="ogr2ogr is not installed")


def pairs(*words):
    return "".join(f"{word}\n" for word in words)


def line(layer, *points, closed=False):
    corners = [word for x, y in points for word in (10, x, 20, y)]
    return pairs(0, "LWPOLYLINE", 8, layer, 90, len(points), 70, int(closed), *corners)


def box(layer, x0, y0, x1, y1):
    return line(layer, (x0, y0), (x1, y0), (x1, y1), (x0, y1), closed=True)


def circle(layer, x, y, radius):
    return pairs(0, "CIRCLE", 8, layer, 10, x, 20, y, 40, radius)


def label(x, y, text):
    return pairs(0, "MTEXT", 8, "jps-parameters", 10, x, 20, y, 1, text)


def dxf(*entities, unit=6, hidden="old", blocks=""):
    header = pairs(0, "SECTION", 2, "HEADER", 9, "$INSUNITS", 70, unit, 0, "ENDSEC")
    layers = pairs(0, "TABLE", 2, "LAYER", 0, "LAYER", 2, hidden, 70, 0, 62, -7, 0, "ENDTAB")
    tables = pairs(0, "SECTION", 2, "TABLES") + layers + pairs(0, "ENDSEC")
    tables += pairs(0, "SECTION", 2, "BLOCKS") + blocks + pairs(0, "ENDSEC")
    body = pairs(0, "SECTION", 2, "ENTITIES") + "".join(entities) + pairs(0, "ENDSEC", 0, "EOF")
    return header + tables + body


def arc(layer, x, y, radius, start, end):
    return pairs(0, "ARC", 8, layer, 10, x, 20, y, 40, radius, 50, start, 51, end)


def hatch(layer, x0, y0, x1, y1):
    corners = pairs(93, 4, 10, x0, 20, y0, 10, x1, 20, y0, 10, x1, 20, y1, 10, x0, 20, y1)
    return (
        pairs(0, "HATCH", 8, layer, 2, "SOLID", 70, 1, 91, 1, 92, 2, 72, 0, 73, 1)
        + corners
        + pairs(97, 0)
    )


def block(name, *entities, flags=0):
    return pairs(0, "BLOCK", 8, 0, 2, name, 70, flags) + "".join(entities) + pairs(0, "ENDBLK")


def insert(layer, name, x, y, *more):
    return pairs(0, "INSERT", 8, layer, 2, name, 10, x, 20, y, *more)


def hall(scale=1):
    return [
        box("jps-walkablearea", 0, 0, 20 * scale, 10 * scale),
        box("JPS-Exits", 19 * scale, 0, 20 * scale, scale),
    ]


def take(muster, content, *words, name="plan.dxf"):
    muster.write(name, content)
    return muster.json("import", name, "--out", "made", *words)


def refusal(muster, content, *words, name="plan.dxf"):
    muster.write(name, content)
    done = muster("import", name, "--out", "made", *words, code=2)
    assert not (muster.folder / "made").exists()
    return done.stderr


def plan(muster):
    return shapely.from_wkt((muster.folder / "made/plan.wkt").read_text())


def evacuate(muster):
    return muster.json("run", "made/scenario.yaml", "--no-record")
