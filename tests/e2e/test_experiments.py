"""The walker matches the experiments of `./dev verify`, on fewer seeds and without JuPedSim."""

import experiments
import pytest
from runner import Skipped
from test_verify import Replaying, hurried, misses

CASES = {case.name: case for case in experiments.cases(experiments.Trial(range(2), False))}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gate", "opening", "dense", "two-way"])
def test_a_case_passes_unless_hurried(muster, name):
    runner = Replaying(muster)
    try:
        assert not misses(CASES[name], runner)
    except Skipped as reason:
        pytest.skip(str(reason))
    runner.doctor = hurried
    assert misses(CASES[name], runner)
