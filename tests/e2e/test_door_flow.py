"""The default walker passes doors as people do in experiments."""

import html

import pytest
import shapely
from experiments import DOOR_WIDTHS_M, door_band, door_tracks, past_door
from runner import Runner
from tracks import box, write_scenario


def is_in_band(muster, width, seed=0, **more):
    tracks = door_tracks(Runner(muster.folder, muster.environment), width, seed, **more)
    low, high = door_band(width)
    return low <= tracks.flow(past_door(tracks)) / width <= high


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("width", DOOR_WIDTHS_M)
def test_flow_lies_in_the_measured_band(muster, width, seed):
    assert is_in_band(muster, width, seed)


@pytest.mark.slow
@pytest.mark.parametrize("dt", [0.01, 0.025, 0.1])
def test_flow_stays_in_the_band_at_other_steps(muster, dt):
    assert is_in_band(muster, 1.0, dt=dt)


@pytest.mark.parametrize(("options", "cautioned"), [({}, True), ({"max_flow": 1.9}, False)])
def test_an_exit_that_outdoes_any_door_draws_a_caution(muster, options, cautioned):
    exits = {"<b>": {"shape": shapely.LineString([(10, 4.5), (10, 5.5)])} | options}
    scenario = write_scenario(muster, box(0, 0, 10, 10), exits, [{"count": 100}])
    error = muster("run", scenario, "--out", "out").stderr
    assert ("caution: exit '<b>' took up to" in error) == cautioned
    report = (muster.folder / "out/report.html").read_text()
    assert ("exit '<b>' took up to" in html.unescape(report)) == cautioned
    assert "'<b>" not in report
