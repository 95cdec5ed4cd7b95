"""Every back end gives the same bits. CUDA runs on the driver's test stand-in, never on a GPU."""

import json
import subprocess
from typing import Any

import pytest
from conftest import BUILD, HANG_S, ROOT, Muster

STAND_IN = {"LD_LIBRARY_PATH": str(BUILD / "tests/cuda"), "CUDA_VISIBLE_DEVICES": "0"}
NO_DEVICE = {"CUDA_VISIBLE_DEVICES": ""}
LIBRARY = ROOT / "examples/library/scenario.yaml"

# Enough people that two threads share the sort too. Some stand on each side of a thin wall.
CROWD = """
format: 1
plan: >
  POLYGON ((0 0, 60 0, 60 50, 0 50, 0 0), (30 5, 30.05 5, 30.05 45, 30 45, 30 5),
  (10 10, 12 10, 11 13, 10 10))
exits:
  east: LINESTRING (60 15, 60 35)
groups:
  - {name: all, count: 5000, area: "POLYGON ((0 0, 60 0, 60 50, 0 50, 0 0))"}
"""

# All start nearer to the west, some in the fire.
ZONES = """
plan: POLYGON ((0 0, 10 0, 10 4, 0 4, 0 0))
exits:
  west: {shape: "LINESTRING (0 0, 0 4)", max_flow: 0.4}
  east: LINESTRING (10 0, 10 4)
zones:
  fire: {shape: "POLYGON ((3 0, 6 0, 6 2, 3 2, 3 0))", hazard: true, speed_factor: 0.5}
groups: [{count: 12, area: "POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0))"}]
events: [{at: 8, deactivate: fire}]
"""

# By scenario, what the plainest back end gave.
references: dict[str, dict[str, Any]] = {}


def figures(muster: Muster, scenario: str, backend: str, threads: int) -> dict[str, Any]:
    """The summary, without what depends on the machine."""
    words = (
        [LIBRARY] if scenario == "library" else [muster.write("crowd.yaml", CROWD), "--until", 0.5]
    )
    options = ["--backend", backend, "--threads", threads, "--no-record", "--out", "out", "--json"]
    done = muster("run", *words, *options, code=None, env=STAND_IN)
    if "this processor cannot run" in done.stderr:
        pytest.skip(f"this processor cannot run {backend}")
    assert done.returncode == 0, done.stderr
    summary = json.loads(done.stdout)
    assert summary.pop("backend") == backend
    assert summary["arrived"] > 0
    return {name: value for name, value in summary.items() if not name.endswith("_wall_s")}


@pytest.mark.parametrize(
    "scenario",
    [
        pytest.param("library", marks=pytest.mark.slow),
        pytest.param("crowd", marks=pytest.mark.threaded),
    ],
)
@pytest.mark.parametrize(
    ("backend", "threads"),
    [
        ("cpu-baseline", 2),
        ("cpu-avx2", 1),
        ("cpu-avx2", 2),
        ("cpu-avx512", 1),
        ("cpu-avx512", 2),
        pytest.param("cuda", 1, id="cuda-stand-in"),
    ],
)
def test_one_state_hash(muster: Muster, scenario: str, backend: str, threads: int) -> None:
    found = figures(muster, scenario, backend, threads)
    if scenario not in references:
        references[scenario] = figures(muster, scenario, "cpu-baseline", 1)
    assert found["state_hash"] == references[scenario]["state_hash"]
    assert found == references[scenario]


def test_zones_and_exit_choice_are_the_same_on_cuda(muster: Muster) -> None:
    scenario = muster.write("zones.yaml", ZONES)
    cpu, cuda = (
        muster.json("run", scenario, "--backend", backend, "--out", backend, env=STAND_IN)
        for backend in ("cpu", "cuda")
    )
    assert cpu["exits"]["west"] > 0 < cpu["exits"]["east"]
    assert cuda["state_hash"] == cpu["state_hash"]


@pytest.mark.parametrize("env", [NO_DEVICE, STAND_IN | NO_DEVICE], ids=["as-installed", "stand-in"])
def test_cuda_without_a_gpu_is_a_clear_error(muster: Muster, env: dict[str, str]) -> None:
    done = muster("run", LIBRARY, "--backend", "cuda", "--out", "out", code=1, env=env)
    assert "cannot use a GPU: " in done.stderr
    assert "use --backend cpu" in done.stderr


def test_auto_stays_on_the_cpu(muster: Muster) -> None:
    summary = muster.json("run", LIBRARY, "--until", 1, "--out", "out", env=STAND_IN)
    assert summary["backend"].startswith("cpu-")


# The stand-in counts calls: these fall into the set-up of the world, and into its run.
@pytest.mark.parametrize("failing_call", [90, 1000])
def test_a_driver_error_fails_the_run_in_its_words(muster: Muster, failing_call: int) -> None:
    env = STAND_IN | {"STAND_IN_FAILING_CALL": str(failing_call)}
    done = muster("run", LIBRARY, "--backend", "cuda", "--out", "out", code=1, env=env)
    assert 'the NVIDIA driver says "out of memory"' in done.stderr
    assert "cannot use a GPU" not in done.stderr  # Then it fell into loading the kinds.


@pytest.mark.parametrize(
    ("env", "note", "checked"),
    [(STAND_IN, "stand-in on the CPU, not a GPU", True), (NO_DEVICE, "No GPU was checked", False)],
)
def test_parity_says_what_it_checked(
    environment: dict[str, str], env: dict[str, str], note: str, checked: bool
) -> None:
    words = [BUILD / "tests/parity/muster-parity", "--agents", "50", "--ticks", "5"]
    out = subprocess.check_output(words, env=environment | env, text=True, timeout=HANG_S)
    assert note in out
    assert any(line.split()[:2] == ["walker", "cuda"] for line in out.splitlines()) == checked
