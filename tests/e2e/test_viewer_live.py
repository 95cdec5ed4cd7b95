"""What the viewer's server shows of a daemon and its worlds, and the commands that it passes on."""

import json

import numpy as np
import pytest
from house import CROWD, SURFACES, house
from raw_protocol import wait_until
from viewers import INACTIVE, NO_WAY, STANDING, WALKING, view_daemon

# A wall at x = 10 with two doors; the exit lies east of it, straight behind the south one.
ROOMS = """
plan: POLYGON ((0 0, 20 0, 20 10, 0 10, 0 0), (9.9 3, 10.1 3, 10.1 8, 9.9 8, 9.9 3))
exits: {east: "LINESTRING (20 1, 20 2)"}
doors: {'south "1"': "LINESTRING (10 0, 10 3)", north: "LINESTRING (10 8, 10 10)"}
zones:
  smoke: {shape: "POLYGON ((12 0, 13 0, 13 6, 12 6, 12 0))", hazard: true, active: false}
groups:
  - {name: <script>, positions: one.csv, speed: 1, radius: 0.2}
  - {name: rest, count: 20, area: "POLYGON ((1 4, 6 4, 6 9, 1 9, 1 4))"}
events: [{at: 100, alarm: true}]
"""
EAST, SOUTH, NORTH = range(3)


@pytest.fixture
def viewer(start_daemon, scratch, muster):
    return view_daemon(start_daemon, scratch, muster)


@pytest.fixture
def rooms(viewer, muster):
    muster.write("one.csv", "x,y\n2,1.5\n")
    muster("world", "create", "w", muster.write("rooms.yaml", ROOMS))
    return viewer


def length_of(route):
    return np.linalg.norm(np.diff(np.array(route)[:, 1:], axis=0), axis=1).sum()


def test_frames_show_people_where_the_stream_does_on_every_floor(viewer, muster):
    far = np.array([500_000, 5_400_000])
    people = "exits: {out: {floor: ground, shape: 'LINESTRING (500009 5400000, 500011 5400000)'}}\n"
    people += "groups: [{name: up, floor: first, count: 30}, {name: low, floor: ground, count: 9}]"
    muster("world", "create", "w", muster.write("house.yaml", house(people, lambda at: at + far)))
    viewer.post("step", world="w", count=100)
    region = ",".join(map(str, [*(far - 20), *(far + 40)]))
    frame = viewer.frame(region, world="w")
    floors = viewer.get("description", world="w")["floors"]
    assert [floor["name"] for floor in floors] == SURFACES
    assert floors[2]["stair"]["top"]["floor"] == "first"
    assert (np.diff(frame.people["id"].astype(int)) > 0).all()
    assert frame["by_floor"][2] > 0

    for index, name in enumerate(SURFACES):
        told = json.loads(muster("watch", "w", "--frames", 1, "--floor", name).stdout)
        there = frame.people["floor"] == index
        shown = np.column_stack([frame.people["id"], frame.points])[there]
        assert np.allclose(shown, np.reshape(told["agents"], (-1, 3)), rtol=0, atol=1e-3)
        assert viewer.frame(region, world="w", floors=index)["count"] == frame["by_floor"][index]

    # Headings are on the plan too, though a stair lies turned inside the world.
    viewer.post("step", world="w")
    later = viewer.frame(region, world="w")
    _, before, after = np.intersect1d(frame.people["id"], later.people["id"], return_indices=True)
    same = frame.people["floor"][before] == later.people["floor"][after]
    moves, now = (later.points[after] - frame.points[before])[same], later.people[after][same]
    assert np.allclose(np.hypot(*moves.T) / 0.05, now["speed"], atol=0.02)
    along = (moves[:, 0] * now["heading_x"] + moves[:, 1] * now["heading_y"]) / np.hypot(*moves.T)
    assert np.median(along[now["floor"] >= 2]) > 0.95


def test_commands_show_in_the_next_frame(rooms, muster):
    frame = rooms.frame(world="w")
    assert (frame["status"], frame["left"], frame["alarm_s"]) == ("stopped", 21, None)
    assert frame.people["group"].tolist() == [0] + [1] * 20
    assert frame.people["radius"][0] == pytest.approx(0.2)
    assert set(frame.people["state"]) == {STANDING}

    rooms.post("alarm", world="w")
    muster("agent", "suspend", "w.rest.0")
    rooms.post("step", world="w", count=3)
    frame = rooms.frame(world="w")
    assert (frame["steps"], frame["alarm_s"]) == (3, 0)
    assert frame.people["state"][:3].tolist() == [WALKING, INACTIVE, WALKING]

    for door in (SOUTH, NORTH):
        rooms.post("close", world="w", site=door)
    assert rooms.frame(world="w")["closed"] == [SOUTH, NORTH]
    muster("world", "event", "w", "{activate: smoke}")
    rooms.post("step", world="w", count=3)
    frame = rooms.frame(world="w")
    assert (frame["active"], frame.people["state"][0]) == ([0], NO_WAY)

    rooms.post("open", world="w", site=NORTH)
    rooms.post("run", world="w", speed=0.001)
    frame = rooms.frame(world="w")
    assert (frame["status"], frame["closed"]) == ("running", [SOUTH])
    assert frame["speed"] == pytest.approx(0.001)
    assert "pause" in rooms.post("step", 409, world="w")["error"]
    rooms.post("pause", world="w")
    assert rooms.frame(world="w")["status"] == "stopped"


def test_a_route_and_the_field_go_round_closed_doors_and_hazards(rooms, muster):
    def ways():
        person = rooms.get("agent", world="w", id=0)
        arrows = rooms.get("field", world="w", floor=0, region="0,0,20,10", cell=1)["arrows"]
        return person, {(x, y): rest for x, y, *rest in arrows}

    person, field = ways()
    assert (person["name"], person["state"], person["goal"]) == ("w.<script>.0", "standing", EAST)
    assert person["route"][0] == [0, 2, 1.5]
    assert length_of(person["route"]) == pytest.approx(18, abs=0.3)
    assert len(field) == 200
    assert field[2.5, 1.5] == pytest.approx([1, 0, 17.5], abs=0.2)

    muster("world", "event", "w", "{activate: smoke}")
    rooms.post("step", world="w")
    person, field = ways()
    assert max(y for _, _, y in person["route"]) > 6
    assert field[11.5, 1.5][1] > 0.9

    rooms.post("close", world="w", site=SOUTH)
    rooms.post("step", world="w")
    person, field = ways()
    assert max(y for _, _, y in person["route"]) > 8
    assert field[9.5, 1.5][1] > 0.9


def test_routes_and_paths_take_the_stairs(viewer, muster):
    muster("world", "create", "w", muster.write("house.yaml", house(CROWD)))
    route = viewer.get("agent", world="w", id=0)["route"]
    floors = list(dict.fromkeys(floor for floor, _, _ in route))
    assert floors in ([1, 2, 0], [1, 3, 0])
    assert route[-1][2] < 0.3

    path = viewer.get("path", world="w", **{"from": "1,19,1", "to": "0,19,9"})
    assert (path["status"], path["length"]) == ("found", pytest.approx(8, abs=0.01))
    assert list(dict.fromkeys(floor for floor, _, _ in path["points"])) == [1, 2, 0]


@pytest.mark.parametrize(("graph", "planner"), [("navmesh", "shortest"), ("grid", "phi")])
def test_a_path_is_the_one_that_the_command_finds(rooms, muster, graph, planner):
    ends = {"from": "0,5,5", "to": "0,15,5"}
    path = rooms.get("path", world="w", graph=graph, planner=planner, radius=0.2, **ends)
    method = ("--graph", graph, "--planner", planner, "--radius", 0.2)
    told = muster.json("world", "path", "w", "--from", "5,5", "--to", "15,5", *method)
    assert path["length"] == pytest.approx(told["length"])
    assert path["length"] > 10.7


def test_a_page_that_comes_late_gets_the_whole_curves_and_looking_changes_nothing(rooms, muster):
    muster("world", "create", "unseen", "rooms.yaml")
    for world in ("w", "unseen"):
        rooms.post("alarm", world=world)
    for turn in range(15):
        rooms.frame(world="w", limit=5, cell=1)
        rooms.get("agent", world="w", id=turn)
        rooms.get("field", world="w", region="0,0,20,10", cell=2)
        rooms.get("path", world="w", **{"from": "0,5,5", "to": "0,15,5"})
        rooms.get("curves", world="w")
        rooms.post("step", world="w", count=20)
    muster("world", "run", "unseen", "--until", 15)
    seen, unseen = (muster.json("world", "status", world) for world in ("w", "unseen"))
    assert seen["state_hash"] == unseen["state_hash"]

    curves = rooms.get("curves", world="unseen")
    assert curves["time_s"] == pytest.approx(range(16))
    assert 0 < curves["arrived"][-1] == unseen["arrived"] == 21 - curves["left"][-1]
    assert curves["sites"][EAST] == curves["arrived"]

    rooms.post("run", world="w", speed=0)
    wait_until(lambda: rooms.frame(world="w")["status"] == "complete")
    gone = rooms.get("agent", world="w", id=0)
    assert (gone["state"], gone["goal"], gone["route"]) == ("gone", EAST, [])
    rooms.post("run", 409, world="w")


@pytest.mark.threaded
def test_the_platform_with_its_agents_its_directory_and_their_mail(rooms, muster):
    assert rooms.get("messages")["messages"] == []
    listener = muster.start("agent", "listen", "bob", "--count", 1)
    listener.stderr.readline()
    muster("df", "register", "shop", "--type", "<b>food", "--property", "price=3")

    platform = rooms.get("platform")
    assert [(world["name"], world["agents"]) for world in platform["worlds"]] == [("w", 21)]
    assert {each["type"] for each in platform["containers"]} == {"main", "batch", "client"}
    found = rooms.get("agents", q="REST.1")
    assert (len(found["agents"]), found["more"]) == (11, False)
    assert rooms.get("agents", q="bob", state="suspended")["agents"] == []
    entries = {entry["name"]: entry["services"] for entry in rooms.get("directory")["entries"]}
    (service,) = entries["shop@muster"]
    assert (service["type"], service["properties"]) == (
        "<b>food",
        [{"name": "price", "value": "3"}],
    )

    rooms.frame(world="w")
    mail = ("--performative", "inform", "--content", "é" * 1500)
    muster("agent", "send", "--from", "ann", "--to", "bob", *mail)
    muster.finish(listener)

    def from_ann():
        return [one for one in rooms.get("messages")["messages"] if one["sender"] == "ann@muster"]

    wait_until(from_ann)
    (sent,) = (one for one in from_ann() if one["performative"] == "inform")
    assert (sent["receivers"], sent["content"]) == (["bob@muster"], "é" * 1000)
    later = rooms.get("messages", after=sent["serial"])["messages"]
    assert all(one["serial"] > sent["serial"] for one in later)


def test_a_sniffer_is_spared_the_frames(rooms, muster):
    sniffer = muster.start("sniff", "w", "--count", 1, "--json")
    sniffer.stderr.readline()
    rooms.frame(world="w")
    rooms.post("pause", world="w")
    assert json.loads(muster.finish(sniffer).stdout)["decoded"].keys() == {"pause", "id"}


def test_bad_questions_get_their_reasons(rooms, muster):
    muster.start("agent", "listen", "bob").stderr.readline()
    box = {"world": "w", "region": "0,0,9,9"}
    ends = {"world": "w", "from": "0,5,5", "to": "0,15,5"}
    for route, query, code, reason in [
        ("description", {}, 400, "name a 'world'"),
        ("description", {"world": "none"}, 404, "none"),
        ("description", {"world": b"\xff"}, 400, "UTF-8"),
        ("description", {"world": "df"}, 400, ""),
        ("description", {"world": "bob"}, 409, "no world"),
        ("description", {"world": "w.rest.0"}, 400, "name a 'world'"),
        ("description", {"replay": 1}, 404, "muster view"),
        ("frame", {"world": "w"}, 400, "region"),
        ("frame", box | {"region": "0,0,nan,9"}, 400, "4 numbers"),
        ("frame", box | {"region": "0,0,1e300,9"}, 400, "region"),
        ("frame", box | {"floors": "0,1"}, 400, "no floor 1"),
        ("frame", box | {"floors": "0,"}, 400, "whole numbers"),
        ("frame", box | {"limit": 10**6}, 400, "at most"),
        ("frame", box | {"cell": -1}, 400, "cell"),
        ("agent", {"world": "w", "id": 21}, 400, "no agent 21"),
        ("field", box, 400, "cell"),
        ("field", box | {"cell": 1, "goal": 3}, 400, "goal"),
        ("field", box | {"cell": 1, "goal": NORTH}, 409, "north"),
        ("path", ends | {"to": "1,15,5"}, 400, "'to'"),
        ("path", ends | {"planner": "x"}, 400, "choose from"),
        ("path", ends | {"planner": "phi"}, 400, "grid"),
    ]:
        assert reason in rooms.get(route, code, **query)["error"], (route, query)
    assert "site" in rooms.post("close", 400, world="w", site=3)["error"]
    assert "at most" in rooms.post("step", 400, world="w", count=10**6)["error"]
    assert "speed" in rooms.post("run", 400, world="w", speed=-1)["error"]
    assert rooms.frame("-9e8,-9e8,9e8,9e8", world="w", cell=0.01).density.size <= 1 << 18
    assert rooms.get("field", world="w", region="-9e8,-9e8,9e8,9e8", cell=0.01)["arrows"] == []
