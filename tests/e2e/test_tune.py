"""muster tune."""

import json
import signal

import pytest
from rooms import PLAN, ROOM, SHUT_IN, names_in

DOOR = """\
# One metre wide.
plan: plans/a room.wkt   # as built
exits:
  east: east
doors:
  gate: LINESTRING (6.5 2, 6.5 3)
groups:
  - name: staff # all of them
    count: 25
    area: POLYGON ((2 0, 6 0, 6 5, 2 5, 2 0))
    goal: east
"""
GAP = "tune: {params: {time_gap: [0.4, 2]}}\n"

# The faster it goes the sooner it is out, but above a pace of 2 someone never sets off.
STRIDER = """\
#define MUSTER_KIND strider
#define MUSTER_PARAMS(X) X(pace, 1, 0, 5) X(turn, 0, 0, 2)
#define MUSTER_COLUMNS(X) X(float, age)
#include <muster/kind.h>
MUSTER_FN void stride(muster_self *me)
{
    float dx = me->aim_x - me->x, dy = me->aim_y - me->y;
    bool stands = (me->pace > 2 && me->id == 0) || me->age < me->turn * me->id;
    me->age += me->dt;
    float pace = stands ? 0 : me->pace / (sqrtf(dx * dx + dy * dy) + 1e-6f);
    me->vx = dx * pace;
    me->vy = dy * pace;
}
MUSTER_FN bool has_left(const muster_self *me) { return me->activity == MUSTER_AT_EXIT; }
#define MUSTER_ACTION stride
#define MUSTER_DONE has_left
#include <muster/kind_end.h>
"""


def tune(muster, scenario, *words, code=0):
    muster.write("in/plans/a room.wkt", "POLYGON ((0 0, 6 0, 6 2, 8 2, 8 3, 6 3, 6 5, 0 5, 0 0))")
    muster.write("in/east", "LINESTRING (8 2, 8 3)")
    found = muster.json(
        "tune", muster.write("in/s.yaml", scenario), "--out", "out/new", *words, code=code
    )
    assert found == json.loads((muster.folder / "out/new/tune.json").read_text())
    return found


@pytest.mark.slow
def test_it_recovers_the_parameter_that_gave_a_flow(muster):
    aim = "tune:\n  params: {time_gap: [0.4, 2]}\n  for: {flow: %g, at: gate}\n"
    known = DOOR + "    params: {time_gap: 1.4}\n" + aim % 1
    flow = tune(muster, known, "--trials", 1, "--runs", 30, "--seed", 100)["untuned"]["flow_per_s"]

    scenario = DOOR + aim % flow["mean"]
    found = tune(muster, "\ufeff" + scenario.replace("\n", "\r\n"), "--trials", 20, "--runs", 12)
    gap = found["params"]["time_gap"]
    assert gap == pytest.approx(1.4, rel=0.15)
    assert found["tuned"]["flow_per_s"]["mean"] == pytest.approx(flow["mean"], rel=0.05)
    assert found["untuned"]["flow_per_s"]["mean"] > 1.15 * flow["mean"]
    assert [run["seed"] for run in found["tuned"]["by_seed"]] == [*range(12, 24)]

    assert (muster.folder / "out/new/scenario.yaml").read_text() == (
        scenario.replace("plans/a room.wkt", '"../../in/plans/a room.wkt"')
        .replace("east: east", "east: ../../in/east")
        .replace("tune:", f"    params: {{time_gap: {gap}}}\ntune:")
    )
    for name, path in (("tuned", "out/new/scenario.yaml"), ("untuned", "in/s.yaml")):
        alone = muster.json("run", path, "--seed", 12)
        assert alone["state_hash"] == found[name]["by_seed"][0]["state_hash"]


def test_it_shortens_the_time_alike_on_any_threads(muster):
    one, three = (
        tune(muster, DOOR + GAP, "--trials", 12, "--runs", 1, "--threads", n) for n in (1, 3)
    )
    assert one == three
    assert one["trials"] == 12
    assert 0.4 <= one["params"]["time_gap"] < 0.75
    assert one["tuned"]["egress_time_s"]["mean"] < one["untuned"]["egress_time_s"]["mean"]


def test_it_says_when_a_flow_is_out_of_reach(muster):
    aim = "tune: {params: {time_gap: [0.7, 0.9]}, for: {flow: 9, at: east}}"
    [note] = tune(muster, DOOR + aim, "--trials", 2, "--runs", 1)["notes"]
    assert "misses 9 by" in note


@pytest.mark.slow
def test_a_kind_of_ones_own_whose_incomplete_runs_never_win(muster):
    muster("kind", "build", muster.write("a.c", STRIDER), "--out", "kinds", env={"NVCC": ""})
    scenario = DOOR + "    kind: strider\ntune: {params: {pace: [0.1, 5]}, for: %s}\n"
    found = tune(muster, scenario % "time", "--kinds", "kinds", "--trials", 41, "--runs", 1)
    assert 1.9 < found["params"]["pace"] <= 2
    assert found["tuned"]["complete"] == 10

    words = ["--kinds", "strider,walker", "--kinds-dir", "kinds", "--runs", 2, "--out", "both"]
    strider, walker = muster.json("compare", "out/new/scenario.yaml", *words)["kinds"]
    assert strider["collisions"]["min"] > walker["collisions"]["max"]

    # The slower they go the fewer have collided by the limit, but then not all are out.
    words = ["--kinds", "kinds", "--trials", 25, "--runs", 1, "--until", 12]
    assert tune(muster, scenario % "collisions", *words)["tuned"]["complete"] > 0

    # Setting off in turn is slower, and spares collisions.
    lanes = (
        "plan: POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))\nexits: {a: 'LINESTRING (4.5 0, 4.6 0)'}\n"
        "groups: [{kind: strider, count: 8, area: 'POLYGON ((1 8, 8 8, 8 9, 1 9, 1 8))'}]\n"
        "tune: {params: {turn: [0, 2]}, for: collisions}"
    )
    found = tune(muster, lanes, "--kinds", "kinds", "--trials", 17, "--runs", 3)
    assert found["tuned"]["collisions"]["mean"] < found["untuned"]["collisions"]["mean"] / 2


def test_without_a_complete_trial_nothing_is_written(muster):
    path = muster.write("s.yaml", SHUT_IN + GAP)
    done = muster("tune", path, "--out", "out", "--trials", 2, "--runs", 1, code=3)
    assert "none of 2 trials" in done.stderr
    assert not names_in(muster.folder / "out")


def test_ctrl_c_keeps_the_best_so_far(muster, terminal):
    aim = "tune: {params: {time_gap: [0.4, 2], jitter: [0, 1], repulsion: [4, 9]}}"
    path = muster.write("s.yaml", ROOM + aim)
    process = terminal.start(muster, "tune", path, "--out", "out", "--trials", 10**6)
    terminal.read_until(r"\d trials. Egress time of the best: [\d.]+ s")
    process.send_signal(signal.SIGINT)
    assert "Tuned scenario: out/scenario.yaml" in muster.finish(process, code=130).stdout
    found = json.loads((muster.folder / "out/tune.json").read_text())
    assert (found["interrupted"], found["tuned"]["complete"]) == (True, 10)
    assert (
        f"jitter: {found['params']['jitter']:g}"
        in (muster.folder / "out/scenario.yaml").read_text()
    )


@pytest.mark.parametrize(
    ("scenario", "words"),
    [
        (ROOM, "does not say what to tune"),
        (
            ROOM + "tune: {params: {time_gap: [0.1, 2]}}",
            "8: time_gap is 0.1; give a value from 0.3",
        ),
        (
            ROOM + "tune: {params: {time_gap: [1, 6]}}",
            "8: time_gap is 6; give a value from 0.3 to 5",
        ),
        (ROOM + "tune: {params: {timegap: [1, 2]}}", "did you mean 'time_gap'?"),
        (
            ROOM.replace("20", "5") + "tune: {params: {jitter: [0, 1]}, for: {flow: 1, at: gate}}",
            "'gate' has no flow",
        ),
        (
            f"plan: {PLAN}\ngroups: [{{kind: momentum, count: 1}}]\n"
            "tune: {params: {acceleration: [1, 2]}, for: collisions}",
            "no collision is counted",
        ),
    ],
)
def test_bad_input(muster, scenario, words):
    path = muster.write("s.yaml", scenario)
    assert words in muster("tune", path, "--out", "out", "--trials", 1, code=2).stderr


def test_it_never_replaces_a_scenario_of_the_users(muster):
    mine = muster.write("office/scenario.yaml", ROOM + GAP)
    other = muster.write("other.yaml", ROOM + GAP)
    assert "would replace your" in muster("tune", other, "--out", "office", code=2).stderr
    muster.write("office/tune.json", "{}")
    assert "would replace your" in muster("tune", mine, "--out", "office", code=2).stderr
    assert mine.read_text() == ROOM + GAP
