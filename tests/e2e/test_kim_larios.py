"""Kim and Larios's five scenes under each kind's defaults, judged from positions."""

import pytest
import shapely
from scenes import DIAMETER, SCENES, play

KINDS = ["continuum", "orca", "clearpath"]


# On these seeds, those who pass through a place could sweep off one who rests there.
SWEEPING = [("lanes", "clearpath", seed) for seed in (2, 3, 8)]
CASES = [(name, kind, 1) for name in SCENES for kind in KINDS] + SWEEPING


@pytest.mark.parametrize(
    ("name", "kind", "seed"),
    [pytest.param(*case, marks=[] if case[0] == "alarm" else pytest.mark.slow) for case in CASES],
)
def test_all_arrive_clear_of_walls_and_of_each_other(muster, name, kind, seed):
    scene = play(muster, name, kind, seed)
    tracks = scene.tracks
    assert tracks.wall_clearance() > DIAMETER / 2 - 0.002
    assert min(tracks.gaps(), default=DIAMETER) >= 0.9 * DIAMETER
    assert tracks.summary["collisions"] == 0
    assert tracks.summary["arrived"] == len(scene.teams)
    for agent, goal in enumerate(scene.goals):
        # One who leaves is last seen a step earlier, and one who rests can be jostled.
        assert goal.distance(shapely.Point(tracks.of(agent)[-1])) < 2 * DIAMETER
