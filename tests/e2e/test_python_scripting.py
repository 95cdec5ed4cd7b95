"""Scripts that wait for conditions, and change a world at stated ticks."""

import functools
import json
import re

import pytest
from conftest import ROOT
from halls import HALL, WEST_ROOM, box, hall, staff
from python_package import endpoint, finish, platform, start_python  # noqa: F401

import muster


@pytest.mark.parametrize(
    ("when", "goal", "measure", "holds"),
    [
        ({"arrived": 7}, "west", lambda now: now.arrived, range(7, 31)),
        ({"passed": "west", "at_least": 5}, "west", lambda now: now.exits["west"], range(5, 31)),
        ({"passed": "middle", "at_least": 9}, "east", lambda n: n.doors["middle"], range(9, 31)),
        ({"queue": "west", "at_least": 20}, "west", lambda n: n.queues.get("west"), range(20, 31)),
        ({"queue": "desk", "at_least": 4}, "desk", lambda n: n.queues.get("desk"), range(4, 31)),
    ],
)
def test_a_run_ends_at_the_first_tick_at_which_it_holds(platform, when, goal, measure, holds):
    waited = hall(platform, groups=staff(goal=goal)).run(when=when)
    assert (waited.status, waited.met) == ("stopped", 1)
    stepped = hall(platform, "stepped", groups=staff(goal=goal))
    while measure(now := stepped.summary()) not in holds:
        stepped.step()
    assert (waited.steps, waited.state_hash) == (now.steps, now.state_hash)


def test_met_says_which_condition_ended_the_last_run(platform):
    world = hall(platform)
    either = [{"arrived": 25}, {"queue": "west", "at_least": 20}]
    first = world.run(when=either)
    assert (first.met, world.status().met) == (2, 2)
    assert world.run(when=either).steps == first.steps, "it holds already"
    assert world.step().met == 0
    assert world.run(when=either[0], until_s=first.time_s + 1).met == 0
    shrunk = world.run(when="{queue: west, at_most: 10}")
    assert (shrunk.met, shrunk.queues) == (1, {"west": 10})
    end = world.run(when={"arrived": 31})
    assert (end.status, end.met) == ("complete", 0)


@pytest.mark.parametrize(
    ("when", "words"),
    [
        ("{queue: wets, at_least: 3}", "did you mean 'west'"),
        ("{passed: desk, at_least: 3}", "'desk' is a place"),
        ("{queue: west}", "add 'at_least' or 'at_most'"),
        ("{queue: west, at_lest: 3}", "at_least"),
        ("{queue: west, at_least: 3, at_most: 2}", "can never hold"),
        ("{queue: west, at_least: -1}", "at_least"),
        ("{queue: [west], at_least: 1}", "queue"),
        ("{arrived: 3, at_least: 3}", "write {arrived: 100}"),
        ("{arrived: 2.5}", "arrived"),
        ("{arrived: 3, queue: west}", "queue"),
        ("[]", "from 1 to 64"),
        ([{"arrived": 1}] * 65, "from 1 to 64"),
        ("[[]]", "a condition"),
        ("soon", "a condition"),
        ("", "<condition>"),
    ],
)
def test_a_bad_condition_is_refused_and_nothing_runs(platform, when, words):
    world = hall(platform, groups=[])
    with pytest.raises(muster.Invalid, match=re.escape(words)) as refusal:
        world.run(when=when, until_s=1)
    assert str(refusal.value).startswith("<condition>")
    assert world.status().steps == 0


# ---- Queues ----


def test_a_queue_is_those_who_are_held_up_before_the_site(platform):
    bystanders = {"name": "idle", "count": 4, "area": box(0, 0, 2, 1), "premovement": 500}
    now = hall(platform, groups=[*staff(), bystanders]).run(until_s=12)
    assert now.queues.keys() == {"west"}
    assert 30 - now.arrived - 2 <= now.queues["west"] <= 30 - now.arrived


def test_people_who_walk_freely_are_no_queue(platform):
    world = hall(platform, groups=staff(count=4, goal="east"))
    end = world.run(when=[{"queue": site, "at_least": 1} for site in ("middle", "east")])
    assert (end.status, end.met) == ("complete", 0)


def test_a_queue_does_not_reach_through_a_wall(platform):
    exits = {
        name: {"shape": f"LINESTRING ({x} 0, {x} 1)", "max_flow": 0.01}
        for name, x in (("left", 10), ("right", 10.2))
    }
    groups = [
        {"count": 6, "area": box(7, 0, 10, 2), "goal": "left"},
        {"count": 4, "area": box(11, 0, 14, 2), "goal": "right"},
    ]
    now = hall(platform, exits=exits, groups=groups).run(until_s=10)
    assert (now.queues["left"], now.queues["right"]) == (5, 3)


def test_queues_and_dense_areas_are_found_upstairs_and_on_a_stair(platform):
    room, line = box(100, 50, 110, 58), "LINESTRING (109 53, 109 54.2)"
    stair = {"top": {"floor": "first", "shape": line}, "length": 8}
    stair["bottom"] = {"floor": "ground", "shape": "LINESTRING (101 53, 101 54.2)"}
    building = {
        "floors": {"ground": {"plan": room, "level": 0}, "first": {"plan": room, "level": 3}},
        "stairs": {"east": stair},
        "exits": {"out": {"floor": "ground", "shape": "LINESTRING (105 50, 107 50)"}},
        "groups": [{"floor": "first", "count": 200, "area": box(100, 50, 108, 58)}],
        "events": [{"at": 0, "cap": "east", "max_flow": 0.2}],
    }
    world = platform.create_world("building", text=building)
    news = world.subscribe("congestion")
    assert world.run(when={"queue": "east", "at_least": 8}, until_s=30).met
    assert world.run(when={"passed": "east", "at_least": 3}, until_s=30).met
    world.run(until_s=30)
    last = next(bulletin for bulletin in news if bulletin.time_s == 30).congestion
    area = max(last.dense_areas, key=lambda area: area.area_m2)
    assert (area.floor, 105 < area.x < 110, 50 < area.y < 58) == ("first", True, True)


# ---- The same course as the scenario's ----

STEWARD = ROOT / "examples/steward/scenario.yaml"
CHOOSERS = {"name": "staff", "count": 30, "area": WEST_ROOM}
EVENTS = [
    {"at": 1, "alarm": True},
    {"at": 2, "deactivate": "smoke"},
    {"at": 4, "close": "west"},
    {"at": 5, "cap": "middle", "max_flow": 0.8},
    {"at": 6.5, "close": "middle"},
    {"at": 7, "activate": "smoke"},
    {"at": 8, "open": "middle"},
    {"at": 9, "open": "west"},
    {"at": 9, "send": "staff", "to": "east"},
]


def test_a_script_gives_the_course_of_the_same_events_in_the_scenario(platform):
    zones = {"smoke": {"shape": box(5, 0, 15, 6), "speed_factor": 0.7}}
    drill = functools.partial(hall, platform, await_alarm=True, zones=zones, groups=[CHOOSERS])
    written = drill("written", events=EVENTS).run()
    assert written.status == "complete"
    assert written.state_hash != drill("other", events=EVENTS[:-2]).run().state_hash

    ahead = drill("ahead")
    ahead.run(until_s=0.5)
    assert [ahead.event(event) for event in EVENTS] == [event["at"] for event in EVENTS]
    assert ahead.run().state_hash == written.state_hash

    live = drill("live")
    for event in EVENTS:
        live.run(until_s=event["at"])
        assert live.event({key: event[key] for key in event.keys() - {"at"}}) == event["at"]
    assert live.run().state_hash == written.state_hash


@pytest.mark.parametrize("sent_s", [0, 2, 5])
@pytest.mark.parametrize(("pace", "radius"), [({}, 0.2), ({"rate": 2}, 0.08)])
def test_a_group_with_a_time_gives_one_course_whenever_it_is_sent(platform, sent_s, pace, radius):
    late = {"name": "late", "count": 10, "area": WEST_ROOM, "radius": radius, "goal": "east"}
    late["enter"] = {"from": 4.98} | pace
    written = hall(platform, "written", groups=[CHOOSERS, late]).run()
    world = hall(platform, groups=[CHOOSERS])
    world.run(until_s=sent_s)
    assert world.spawn(late).time_s == 5
    end = world.run()
    assert (end.arrived, end.state_hash) == (40, written.state_hash)
    with pytest.raises(muster.Refused, match="has passed"):
        world.spawn(late | {"name": "later"})


def test_smaller_people_who_are_yet_to_come_sway_nobodys_choice_of_exit(platform):
    text = STEWARD.read_text().replace("goal: front", f'area: "{box(0, 0, 12, 13)}"')
    late = "{name: late, count: 3, radius: 0.06, enter: {from: 20}}"
    for seed in range(3):
        with (
            platform.create_world("written", text=f"{text}  - {late}", seed=seed) as written,
            platform.create_world("live", text=text, seed=seed) as live,
        ):
            live.run(until_s=19)
            live.spawn(late)
            assert live.run(until_s=21).state_hash == written.run(until_s=21).state_hash


@pytest.mark.slow
def test_the_steward_example_is_the_scenario_with_its_events(platform):
    out, _ = finish(start_python("examples/steward/steward.py", cwd=ROOT))
    queue, at = re.search(r"(\d+) queue at the front at (\S+) s", out).groups()
    alone, helped = re.findall(r"200 out by (\S+) s, .*, (\w+)", out)
    assert int(queue) >= 40
    assert float(helped[0]) < 0.75 * float(alone[0])

    events = f"events: [{{at: {at}, close: front}}, {{at: {at}, send: visitors, to: yard}}]"
    text = STEWARD.read_text() + events
    assert platform.create_world("written", text=text).run().state_hash == helped[1]


def test_the_command_waits_for_a_condition_too(platform, daemon, muster):
    muster("world", "create", "hall", muster.write("hall.json", json.dumps(HALL)))
    when = "[{arrived: 30}, {queue: west, at_least: 20}]"
    now = muster.json("world", "run", "hall", "--when", when)
    same = hall(platform).run(when=when)
    assert (now["met"], now["queues"], now["state_hash"]) == (2, same.queues, same.state_hash)
    shown = muster("world", "status", "hall").stdout
    assert "condition 2" in shown
    assert f"west: {same.arrived}, and {same.queues['west']} in its queue" in shown
    assert "did you mean" in muster("world", "run", "hall", "--when", "{arived: 1}", code=2).stderr
    assert "met" not in muster.json("world", "run", "hall")
