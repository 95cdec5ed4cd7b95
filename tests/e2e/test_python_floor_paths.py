"""Path queries in a world with floors."""

from math import hypot, pi

import numpy as np
import pytest
from house import STAIRS, house
from python_package import endpoint, platform  # noqa: F401

import muster as package

DOWN = {"floor": "first", "to_floor": "ground"}
# Unfolded, the east stair runs from x = 20 to 26, and the ground's (x, y) lies at (46 - x, 10 - y).
START, GOAL = (16, 0.5), (15, 8.5)
BY_EAST_M = hypot(15, 1)
BY_WEST_M = hypot(16, 3.5) + 8 + hypot(15, 6.5)
WALL = 'doors: {wall: {floor: first, shape: "LINESTRING (10 0, 10 10)"}}\n'


@pytest.fixture
def world(platform):
    return platform.create_world("w", text=house(WALL))


def test_a_taut_way_is_a_straight_line_once_the_floors_are_unfolded(world):
    path = world.path(START, GOAL, **DOWN)
    assert path.length == pytest.approx(BY_EAST_M, abs=1e-5)
    assert path.floors.tolist() == ["first", "first", "east", "east", "ground", "ground"]
    top, foot = 0.5 + 4 / 15, 0.5 + 10 / 15
    corners = [START, (20, top), (20, top), (26, foot), (20, 10 - foot), GOAL]
    np.testing.assert_allclose(path.points, corners, atol=0.005)
    up = world.path(GOAL, START, floor="ground", to_floor="first")
    assert up.length == pytest.approx(BY_EAST_M, abs=1e-5)


def test_a_body_keeps_its_radius_from_the_sides_of_a_stair(world):
    # It turns by 90 degrees round either end of the stair's inner side.
    path = world.path((19.5, 5), (19.5, 5), radius=0.5, **DOWN)
    assert path.length == pytest.approx(3 + 6 + 3 + 0.5 * pi, abs=0.03)
    assert world.path((10, 5), (10, 5), radius=0.99, **DOWN).status == "found"
    assert world.path((10, 5), (10, 5), radius=1.01, **DOWN).status == "unreachable"


def by_trying_every_crossing(start, goal):
    shares = np.linspace(0, 1, 201)
    best = np.inf
    for length, top, bottom in STAIRS.values():
        above, below = (
            np.linalg.norm(np.linspace(*line, len(shares)) - end, axis=1)
            for line, end in ((top, start), (bottom, goal))
        )
        flight = np.hypot(length, 2 * (shares[:, None] - shares))
        best = min(best, (above[:, None] + flight + below).min())
    return best


@pytest.mark.parametrize(("angle", "origin"), [(0, (0, 0)), (0.7, (512_345.6, 5_412_345.7))])
def test_lengths_are_the_least_over_all_crossings(platform, angle, origin):
    def place(points):
        return points @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]] + origin

    starts, goals = np.random.default_rng(6).uniform((0.1, 0.1), (19.9, 9.9), (2, 100, 2))
    world = platform.create_world("w", text=house(place=place))
    paths = world.paths(place(starts), place(goals), points=True, **DOWN)
    np.testing.assert_allclose(
        paths.length, list(map(by_trying_every_crossing, starts, goals)), atol=0.004
    )
    for points, floors, length in zip(paths.points, paths.floors, paths.length, strict=True):
        steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
        assert steps[floors[1:] == floors[:-1]].sum() == pytest.approx(length)
    assert [points[0].tolist() for points in paths.points] == place(starts).tolist()


@pytest.mark.parametrize(
    "method",
    [
        {"graph": "grid"},
        {"graph": "grid", "planner": "phi"},
        {"graph": "quadtree", "planner": "theta"},
        {"planner": "cone"},
        {"smooth": True},
    ],
    ids=str,
)
def test_every_method_answers_within_a_floor_and_between_floors(world, method):
    level = world.path((2, 2), (8, 2), floor="first", radius=0.2, **method)
    assert set(level.floors) == {"first"} and level.length == pytest.approx(6, rel=0.1)
    down = world.path(START, GOAL, radius=0.2, **DOWN, **method)
    assert list(dict.fromkeys(down.floors)) == ["first", "east", "ground"]
    assert BY_EAST_M - 1e-3 < down.length < 1.15 * BY_EAST_M


def test_a_subscribed_path_follows_stairs_and_doors(world):
    with world.watch_path(START, GOAL, nearest=True, **DOWN) as news:
        assert news.receive().length == pytest.approx(BY_EAST_M, abs=1e-5)
        world.event({"close": "east"})
        assert news.receive().length == pytest.approx(BY_WEST_M, abs=1e-5)
        world.event({"close": "wall"})
        shut_in = news.receive()
        assert (shut_in.status, shut_in.nearest) == ("unreachable", None)
        world.event({"open": "east"})
        assert news.receive().length == pytest.approx(BY_EAST_M, abs=1e-5)


def test_whoever_is_on_a_closed_stair_walks_off_it(world):
    world.event({"close": "east"})
    path = world.path((23, 1), (15, 9), floor="east", to_floor="ground")
    assert path.length == pytest.approx(3 + 5)
    assert world.path((15, 9), (23, 1), floor="ground", to_floor="east").status == "unreachable"


@pytest.mark.parametrize("method", [{}, {"graph": "grid", "planner": "phi"}], ids=str)
def test_the_way_within_one_floor_may_lead_through_another(world, method):
    with world.watch_path((18, 2), (2, 4), floor="first", nearest=True, **method) as news:
        assert set(news.receive().floors) == {"first"}
        world.event({"close": "wall"})
        path = news.receive()
        assert path.length == pytest.approx(2 + 6 + hypot(20, 6) + 8 + 2, rel=0.02 if method else 0)
        assert set(path.floors) == {"first", "east", "ground", "west"}
        world.event({"close": "west"})
        assert news.receive().nearest == pytest.approx((10, 4), abs=0.01)


def test_each_row_of_a_batch_has_its_own_status(world):
    paths = world.paths([(-1, 1), START, (np.nan, 1), (23, 1)], GOAL, points=True, **DOWN)
    assert paths.status.tolist() == ["blocked", "found", "invalid", "blocked"]
    assert [len(floors) for floors in paths.floors] == [0, 6, 0, 0]
    coarse = world.path(START, GOAL, graph="grid", cell_size=3, **DOWN)
    assert (coarse.status, coarse.too_coarse, len(coarse.points)) == ("unreachable", True, 0)


def test_a_floor_must_be_named(world):
    with pytest.raises(package.Invalid, match=r"several floors; .* one of 'ground', 'first'"):
        world.path(START, GOAL)
    with pytest.raises(package.Invalid, match="no floor 'attic'; choose from 'ground'"):
        world.path(START, GOAL, floor="first", to_floor="attic")


def test_the_command_takes_a_scenario_with_floors(muster):
    scenario = muster.write("house.yaml", house())
    floors = "--floor", "first", "--to-floor", "ground"
    ends = "--from", "16,0.5", "--to", "15,8.5"
    path = muster.json("path", scenario, *ends, *floors, "--picture", "way.svg")
    assert path["length"] == pytest.approx(BY_EAST_M, abs=1e-5)
    assert path["floors"] == ["first", "first", "east", "east", "ground", "ground"]
    picture = (muster.folder / "way.svg").read_text()
    assert "on first, towards ground" in picture and 'class="goal"' not in picture
    queries = muster.write("queries.csv", "sx,sy,gx,gy\n16,1,15,9\n")
    assert muster("path", scenario, "--queries", queries, *floors).stdout.endswith("found,15\n")
