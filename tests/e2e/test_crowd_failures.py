"""The ways in which crowd simulators are known to fail, each as a small input."""

import re

import numpy as np
import pytest
import shapely
from shapely import LineString, Point
from tracks import RADIUS, box, evacuate, write_scenario

TOUCHING = RADIUS - 0.002  # The wall limit's tolerance, and the export's rounding.


def two_rooms(*openings, wall=0.2):
    """10 by 10 m, then a wall at x = 10 with openings (bottom, top), then 5 m more."""
    gaps = [box(9, bottom, 11 + wall, top) for bottom, top in openings]
    return shapely.union_all([box(0, 0, 10, 10), box(10 + wall, 0, 15, 10), *gaps])


FAR_END = {"out": box(14, 0, 15, 10)}


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 20))]
)
def test_a_hundred_against_a_hundred_all_arrive(muster, seed):
    plan = shapely.union_all([box(0, 0, 10, 10), box(10, 4, 20, 6), box(20, 0, 30, 10)])
    exits = {"left": LineString([(0, 0), (0, 10)]), "right": LineString([(30, 0), (30, 10)])}
    groups = [
        {"count": 100, "goal": "right", "area": box(2, 0, 8, 10)},
        {"count": 100, "goal": "left", "area": box(22, 0, 28, 10)},
    ]
    scenario = write_scenario(muster, plan, exits, groups, seed=seed)
    summary = muster.json("run", scenario, "--no-record", "--threads", 1)
    assert summary["exits"] == {"left": 100, "right": 100}
    assert summary["collisions"] == 0


def test_people_who_meet_in_single_file_sort_it_out(muster):
    plan = two_rooms((4.75, 5.25), wall=3)
    exits = {"left": box(0, 0, 1, 10), "right": box(14.5, 0, 15, 10)}
    groups = [{"at": [(10.5, 5)], "goal": "right"}, {"at": [(12.5, 5)], "goal": "left"}]
    assert min(evacuate(muster, plan, exits, groups).gaps()) > 0.29


@pytest.mark.slow
def test_nobody_enters_a_pillar_before_the_door(muster):
    plan = two_rooms((4.5, 5.5)) - Point(8.9, 5).buffer(0.4)
    tracks = evacuate(muster, plan, FAR_END, [{"count": 150, "area": box(2, 0, 10, 10)}])
    assert tracks.wall_clearance() > TOUCHING
    assert min(tracks.gaps()) > 0.27


@pytest.mark.slow
def test_a_finely_divided_curve_acts_like_a_coarse_one(muster):
    def egress_time(pieces, seed):
        ring = Point(0, 0).buffer(12, pieces // 4) - Point(0, 0).buffer(8, pieces // 4)
        group = {"count": 100, "area": box(-12, -4, -8, 4)}
        tracks = evacuate(muster, ring, {"out": box(8, -1, 12, 1)}, [group], seed=seed)
        assert tracks.wall_clearance() > TOUCHING - 0.003  # Detail below 3 mm is dropped.
        return tracks.summary["egress_time_s"]

    fine, coarse = (np.mean([egress_time(n, seed) for seed in range(3)]) for n in (4000, 64))
    assert fine == pytest.approx(coarse, rel=0.05)


def test_routes_pass_up_a_slit_for_the_door(muster):
    plan = two_rooms((1.86, 2.14), (8, 9))
    tracks = evacuate(muster, plan, FAR_END, [{"count": 30, "area": box(6, 0, 10, 4)}])
    assert (tracks.xy[tracks.first_rows(tracks.xy[:, 0] > 10.1), 1] > 8).all()


@pytest.mark.slow
def test_a_wide_crowd_spreads_out_round_a_corner(muster):
    plan = box(0, 0, 40, 40) - box(0, 15, 25, 40)
    group = {"count": 400, "area": box(0, 0, 8, 15)}
    tracks = evacuate(muster, plan, {"out": box(25, 39, 40, 40)}, [group], record={"fps": 2})
    round_the_tip = (tracks.xy[:, 0] > 25) & (tracks.xy[:, 1] > 15)
    from_the_tip = tracks.xy[tracks.first_rows(round_the_tip), 0] - 25
    assert np.median(from_the_tip) > 2
    assert tracks.flow(round_the_tip) > 8  # More than an opening 4 m wide passes.


def test_a_goal_just_round_a_corner_is_reached(muster):
    plan = box(0, 0, 10, 10) - box(5, 0, 5.1, 8)
    exits = {"out": box(5.1, 7.4, 5.4, 7.7)}
    tracks = evacuate(muster, plan, exits, [{"count": 20, "area": box(1, 1, 5, 7)}])
    assert tracks.summary["exits"] == {"out": 20}
    assert all(tracks.of(agent)[-1, 0] > 5.1 for agent in range(20))  # Not through the wall.


@pytest.mark.parametrize("speed", [0.3, 1.34, 5])
@pytest.mark.parametrize("x", [6, 9.95])
def test_an_exit_five_centimetres_deep_is_reached(muster, speed, x):
    group = {"at": [(1, 1)], "speed": speed}
    tracks = evacuate(muster, box(0, 0, 10, 2), {"out": box(x, 0, x + 0.05, 2)}, [group])
    assert tracks.summary["egress_time_s"] == pytest.approx((x - 1 - RADIUS) / speed, abs=0.1)


@pytest.mark.parametrize("command", ["check", "run"])
def test_a_goal_inside_a_wall_is_named(muster, command):
    plan = box(0, 0, 10, 10) - box(4, 4, 6, 6)
    exits = {"open": box(0, 0, 1, 1), "buried": box(4.5, 4.5, 5.5, 5.5)}
    error = muster(command, write_scenario(muster, plan, exits, [{"count": 5}]), code=2).stderr
    assert "scenario.yaml:1: exit 'buried' lies inside a wall" in error


@pytest.mark.parametrize("command", ["check", "run"])
def test_people_in_a_room_with_no_way_out_are_named(muster, command):
    group = {"name": "guests", "at": [(12, 5), (3, 4), (6, 7)]}
    error = muster(command, write_scenario(muster, two_rooms(), FAR_END, [group]), code=2).stderr
    assert "starts-0.csv:3: 2 of the 3 people in group 'guests' cannot reach any exit" in error
    assert "id 1 at (3.00, 4.00), id 2 at (6.00, 7.00)" in error


@pytest.mark.parametrize("seed", range(5))
def test_one_of_two_mirrored_people_yields_at_a_narrow_door(muster, seed):
    plan = two_rooms((4.75, 5.25))
    tracks = evacuate(muster, plan, FAR_END, [{"at": [(8, 3), (8, 7)]}], seed=seed)
    assert tracks.summary["egress_time_s"] < 10  # Alone, each takes 5 s.
    assert min(tracks.gaps()) > 0.29


def test_someone_midway_between_two_exits_keeps_to_one(muster):
    exits = {"left": box(0, 0, 1, 4), "right": box(19, 0, 20, 4)}
    steps = np.diff(evacuate(muster, box(0, 0, 20, 4), exits, [{"at": [(10, 2)]}]).of(0)[:, 0])
    assert (steps > 0.1).all() or (steps < -0.1).all()


def test_nobody_feels_or_passes_a_thin_wall(muster):
    plan = box(0, 0, 20, 4.02) - box(0, 2, 20, 2.02)
    exits = {"east": box(19, 0, 20, 1.5), "west": box(0, 2.5, 1, 4.02)}
    below = {"count": 100, "area": box(2, 0, 18, 2), "goal": "east"}
    above = {"count": 100, "area": box(2, 2.02, 18, 4.02), "goal": "west"}
    alone = evacuate(muster, plan, exits, [below])
    both = evacuate(muster, plan, exits, [below, above])
    assert np.array_equal(both.xy[both.id < 100], alone.xy)
    assert ((both.xy[:, 1] < 2) == (both.id < 100)).all()


@pytest.mark.parametrize("apart", [0.27, 0.1, 0])
@pytest.mark.parametrize("premovement", [0, 5])
def test_starts_that_overlap_ease_apart(muster, apart, premovement):
    starts = [(5 + apart * column, 5 + apart * row) for column in range(2) for row in range(2)]
    group = {"at": starts, "premovement": premovement}
    tracks = evacuate(muster, box(0, 0, 15, 10), FAR_END, [group])
    assert tracks.gaps()[0] == pytest.approx(apart, abs=0.005)
    assert tracks.gaps()[20] > 0.295
    assert max(np.hypot(*np.diff(tracks.of(agent), axis=0).T).max() for agent in range(4)) < 0.135
    assert tracks.summary["collisions"] == 0


def test_too_many_people_are_refused_with_the_number_that_fits(muster):
    def check(count, code):
        group = {"count": count, "area": box(0, 0, 4, 4)}
        return muster(
            "check", write_scenario(muster, box(0, 0, 15, 10), FAR_END, [group]), code=code
        )

    fits = int(re.search(r"only (\d+) fit", check(1000, 2).stderr)[1])
    assert 150 < fits < 210  # A honeycomb of bodies holds 12.8 to the square metre.
    check(fits, 0)
    check(fits + 1, 2)
