"""The scenario that the tests of scripting share."""


def box(x0, y0, x1, y1):
    return f"POLYGON (({x0} {y0}, {x1} {y0}, {x1} {y1}, {x0} {y1}, {x0} {y0}))"


WEST_ROOM = box(1, 0, 9, 6)
# Two rooms, joined by an opening in a wall from x = 10 to 10.2.
HALL = {
    "plan": "POLYGON ((0 0, 10 0, 10 2, 10.2 2, 10.2 0, 20 0, 20 6, 10.2 6, 10.2 4, 10 4, 10 6,"
    " 0 6, 0 0))",
    "exits": {
        "west": {"shape": "LINESTRING (0 2, 0 4)", "max_flow": 1},
        "east": "LINESTRING (20 2, 20 4)",
    },
    "doors": {"middle": "LINESTRING (10.1 2, 10.1 4)"},
    "places": {"desk": {"shape": box(14, 0, 16, 2), "capacity": 2}},
    "groups": [{"name": "staff", "count": 30, "area": WEST_ROOM, "goal": "west"}],
}


def hall(platform, name="hall", **changes):
    return platform.create_world(name, text=HALL | changes)


def staff(**changes):
    return [HALL["groups"][0] | changes]
