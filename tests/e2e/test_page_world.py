"""The viewer's page in a browser: live worlds and replays."""

import re
import signal

import numpy as np
import pytest
from browsers import (  # noqa: F401
    Picture,
    assert_colour,
    assert_discs,
    chromium,
    devtools,
    eventually,
    visit,
)
from house import CROWD, house
from playwright.sync_api import expect
from viewers import view_command, view_daemon

pytestmark = pytest.mark.slow

# In UTM, where a float is half a metre coarse.
LOW = np.array([691234.567, 5334567.891])
HIGH = LOW + np.array([20, 10])
REGION = ",".join(map(str, [*LOW, *HIGH]))
OUTLINE = [(0, 0), (20, 0), (20, 10), (15, 10), (15, 2), (14, 2), (14, 10), (0, 10), (0, 0)]
MARKUP = "<script>alert(1)</script>"
STARTS = {MARKUP: [(7.3, 3.1), (9.2, 6.7), (11.6, 4.4)], "guests": [(8.1, 8.2), (12.4, 7.3)]}


def listed(points):
    return ", ".join(f"{x:.3f} {y:.3f}" for x, y in LOW + points)


@pytest.fixture
def scenario(muster):
    """A room whose east exit is behind a wall with a door. Nobody moves before an alarm."""
    text = f"""
plan: POLYGON (({listed(OUTLINE)}))
await_alarm: true
exits:
  west: LINESTRING ({listed([(0, 4), (0, 6)])})
  east: LINESTRING ({listed([(20, 4), (20, 6)])})
doors:
  <b>gate: LINESTRING ({listed([(14.5, 0), (14.5, 2)])})
groups:
"""
    for index, (name, starts) in enumerate(STARTS.items()):
        muster.write(f"{index}.csv", "x y\n" + listed(starts).replace(", ", "\n"))
        text += f"  - {{name: '{name}', positions: {index}.csv, radius: 0.25, speed: 1.2}}\n"
    return muster.write("room.yaml", text.replace("'guests'", "guests, goal: east"))


@pytest.fixture
def viewer(start_daemon, scratch, muster):
    return view_daemon(start_daemon, scratch, muster)


@pytest.fixture
def room(viewer, muster, scenario):
    muster("world", "create", "room", scenario)
    return viewer


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def await_plan(page):
    assert_colour(page, "g0")
    return Picture(page).projection(LOW, HIGH)


def assert_drawn(page, project, frame):
    for group in np.unique(frame.people["group"]):
        assert_discs(page, f"g{group}", project(frame.points[frame.people["group"] == group]))


def test_a_live_world_is_drawn_and_commanded(visit, room):
    def now():
        return room.frame(REGION, world="room")

    page = visit(room.url)
    project = await_plan(page)
    assert "token" not in page.url
    assert_drawn(page, project, now())
    diameter = (project(LOW + 0.5) - project(LOW))[0]
    assert Picture(page).discs("g0")[1] == pytest.approx(diameter, abs=3)
    expect(page.locator("#legend li")).to_have_text([MARKUP, "guests"])

    page.get_by_label("State", exact=True).check()
    assert_discs(page, "zone", project(now().points))
    page.get_by_role("radio", name="Speed").check()
    assert_discs(page, "bad", project(now().points))
    page.get_by_role("radio", name="Group").check()

    page.reload()  # The token outlasts it.
    press(page, "Alarm")
    expect(page.get_by_role("alert")).to_contain_text("with the next step")
    press(page, "Step")
    expect(page.locator("#alarm-time")).to_have_text("alarm at 0:00")
    assert now()["steps"] == 1
    page.locator("#stage").press(".")
    eventually(lambda: np.testing.assert_equal(now()["steps"], 2))
    page.get_by_label("Trails").check()
    for _ in range(3):
        room.post("step", world="room", count=10)
        expect(page.locator("#clock")).to_have_text(re.compile(f"0:0{int(now()['time_s'])}"))
        assert_drawn(page, project, now())
    with_trails = Picture(page).where("floor", 2).sum()
    page.get_by_label("Trails").uncheck()
    eventually(
        lambda: np.testing.assert_array_less(
            with_trails + 50, Picture(page).where("floor", 2).sum()
        )
    )

    page.get_by_text("Doors").click()
    for name in ("west", "<b>gate"):
        press(page, f"Close {name}")
        expect(page.get_by_role("button", name=f"Open {name}")).to_be_visible()
    assert len(now()["closed"]) == 2
    assert_colour(page, "bad")

    page.get_by_role("combobox", name="Speed").select_option("2")
    press(page, "Run")  # Nobody can leave, so the run lasts.
    expect(page.locator("#status")).to_have_text("running")
    assert now()["speed"] == 2
    page.locator("#stage").press("Space")
    expect(page.locator("#status")).to_have_text("paused")
    page.get_by_role("combobox", name="Speed").select_option("8")
    room.post("run", world="room", speed=2)  # Another's command shows here too.
    expect(page.get_by_role("combobox", name="Speed")).to_have_value("2")
    press(page, "Pause")
    expect(page.locator("#status")).to_have_text("paused")
    press(page, "Open <b>gate")
    page.get_by_role("combobox", name="Speed").select_option(label="Flat out")
    press(page, "Run")
    expect(page.locator("#status")).to_have_text("complete")
    expect(page.locator(".figures dd#left, #arrived")).to_have_text(["0", "5"])
    expect(page.locator("#exits small")).to_contain_text(["0 passed", "5 passed"])
    curve = page.get_by_role("img", name="People left").locator(".curve")
    expect(curve).to_have_attribute("d", re.compile(r"^M0,0 .* 1000,1000$"))


def test_the_camera_follows_mouse_keys_and_fingers(visit, room):
    page = visit(room.url, has_touch=True)
    project = await_plan(page)
    home, middle = project(LOW + STARTS[MARKUP]), project((LOW + HIGH) / 2)

    def assert_moved(points):
        assert_discs(page, "g0", points)
        page.locator("#stage").press("0")

    page.mouse.move(*middle)
    page.mouse.down()
    page.mouse.move(middle[0] + 40, middle[1] - 25)
    page.mouse.up()
    assert_moved(home + np.array([40, -25]))
    page.mouse.move(*home[0])
    page.mouse.wheel(0, -150)
    assert_moved(home[0] + (home - home[0]) * 2**0.5)
    for key in ("ArrowLeft", "Shift+ArrowDown"):
        page.keyboard.press(key)
    assert_moved(home + np.array([60, -6]))
    page.keyboard.press("+")
    assert_moved(middle + (home - middle) * 1.5)
    page.keyboard.press("-")
    for name in ("Zoom out", "Zoom in", "Zoom in", "Zoom in"):
        press(page, name)
    assert_discs(page, "g0", middle + (home - middle) * 1.5)
    press(page, "Fit the plan")
    assert_discs(page, "g0", home)

    for kind, offsets in (("touchStart", (-50, 50)), ("touchMove", (-70, 70)), ("touchEnd", ())):
        fingers = [{"x": middle[0] + dx, "y": middle[1], "id": i} for i, dx in enumerate(offsets)]
        devtools(page).send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    assert_discs(page, "g0", middle + (home - middle) * 1.4)

    page.mouse.move(*(middle + (home[1] - middle) * 1.4))
    page.mouse.down()
    page.mouse.move(*middle)
    page.mouse.up()
    page.keyboard.press("Enter")
    expect(page.locator("#agent-name")).to_have_text(f"room.{MARKUP}.1")


def test_without_the_token_it_shows_all_and_commands_nothing(visit, room):
    room.post("alarm", world="room")
    room.post("step", world="room", count=20)
    frame = room.frame(REGION, world="room")
    page = visit(room.url.partition("#")[0], color_scheme="dark")
    project = await_plan(page)
    expect(page.get_by_text("Read-only")).to_be_visible()
    for name in ("Run", "Step", "Alarm", "Close west"):
        expect(page.get_by_role("button", name=name, exact=True)).to_be_disabled()

    picture, radius = Picture(page), (project(LOW + 0.25) - project(LOW))[0]
    for person, centre in zip(frame.people, project(frame.points), strict=True):
        assert picture.heading(centre, radius) @ [person["heading_x"], person["heading_y"]] > 0.7

    page.mouse.click(*project(frame.points[1]))
    expect(page.locator("#agent-name")).to_have_text(f"room.{MARKUP}.1")
    expect(page.locator("#agent dd")).to_contain_text(["walking", MARKUP, "west"])
    assert_colour(page, "ink")  # Its route.
    press(page, "Let go of this person")
    expect(page.locator("#agent")).to_be_hidden()

    press(page, "Find a path")
    page.get_by_label("Radius").fill("0")
    for end in ((11, 6), (18, 6)):
        page.mouse.click(*project(LOW + end))
    result = page.locator("#path-result")
    expect(result).to_contain_text("nodes visited")
    shortest = result.inner_text()
    assert float(shortest.split()[0]) == pytest.approx(5 + 1 + 5, abs=0.1)
    assert_colour(page, "place")
    page.get_by_label("Graph").select_option("grid")
    with page.expect_response(re.compile("graph=grid&planner=astar")) as answer:
        page.get_by_label("Planner").select_option("astar")
    expect(result).to_contain_text(f"{answer.value.json()['length']:.2f} m")
    room.post("close", world="room", site=2)
    expect(result).to_contain_text("No way leads there")
    room.post("open", world="room", site=2)
    assert_colour(page, "place")
    page.locator("#stage").press("Escape")
    assert_colour(page, "place", False)

    page.get_by_role("checkbox", name="Density").check()
    assert_colour(page, "d1", tolerance=0)
    page.get_by_role("checkbox", name="Density").uncheck()
    assert_colour(page, "d1", False, tolerance=0)  # A disc's rim comes near it.
    bare = Picture(page).where("floor", 2).sum()
    page.get_by_label("Route field").check()
    with page.expect_response(re.compile(r"/field\?.*goal=1")):
        page.get_by_label("Field towards").select_option(label="east")
    eventually(
        lambda: np.testing.assert_array_less(Picture(page).where("floor", 2).sum(), 0.97 * bare)
    )

    page.goto(room.url)
    expect(page.get_by_role("button", name="Run")).to_be_enabled()
    assert "token" not in page.url


def test_a_run_is_watched_and_then_replayed(visit, muster, scenario):
    scenario.write_text(scenario.read_text() + "events: [{at: 0, alarm: true}]\n")
    running = view_command(muster, "run", scenario, "--out", "out", "--view")
    page = visit(running.url)
    expect(page.locator("#clock")).to_have_text(re.compile(r"0:(?!00\.0)"))
    hurry = f"/_page/run?world={running.get('session')['world']}&speed=0"  # Unless it is over.
    running.request("POST", hurry, {"Authorization": f"Bearer {running.token}"})
    page.get_by_role("link", name="Watch the replay").click()
    expect(page.get_by_role("slider", name="Time")).to_be_visible()
    running.get("path", replay=1, **dict.fromkeys(("from", "to"), f"0,{LOW[0] + 1},{LOW[1] + 1}"))
    page.get_by_role("link", name="Platform").click()
    expect(page.locator("#worlds a")).to_have_count(2)  # The run's, and one for that path.
    page.locator("#worlds a").last.click()
    expect(page.get_by_text("Read-only")).to_be_visible()
    page.get_by_label("World or replay").select_option(index=0)
    expect(page.locator("#source option")).to_have_count(2)
    page.close()
    running.process.send_signal(signal.SIGINT)
    muster.finish(running.process)

    replay = view_command(muster, "view", "out")
    page = visit(replay.url)
    project = await_plan(page)
    assert_discs(page, "g0", project(LOW + STARTS[MARKUP]))
    page.get_by_role("slider", name="Time").fill("2.5")
    frame = replay.frame(REGION, replay=1, time=2.5)
    assert_drawn(page, project, frame)
    press(page, "Step")
    expect(page.locator("#clock")).to_have_text("0:02.6")
    page.mouse.click(*project(frame.points[0]))
    expect(page.locator("#agent-name")).to_contain_text(f"{MARKUP}.0")
    page.get_by_role("combobox", name="Speed").select_option("16")
    press(page, "Play")
    expect(page.locator("#arrived")).to_have_text("5")
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(page.locator("#exits small")).to_contain_text(["2 passed", "3 passed"])


def test_floors_are_switched(visit, viewer, muster):
    muster("world", "create", "house", muster.write("house.yaml", house(CROWD)))
    frame = viewer.frame(world="house")
    page = visit(viewer.url)
    expect(page.locator("#floors button")).to_have_text(["All16", "first12", "ground4"])
    assert_colour(page, "g0")
    assert_colour(page, "g1")
    assert len(Picture(page).discs("stair")[0]) == 4  # Labels on floors, and none on flights.
    press(page, "first 12")
    assert_colour(page, "g1", False)
    page.locator("#stage").press("PageDown")
    assert_colour(page, "g0", False)
    project = Picture(page).projection((0, 0), (20, 10))
    assert_discs(page, "g1", project(frame.points[frame.people["floor"] == 0]))
    page.keyboard.press("PageUp")
    expect(page.get_by_role("button", pressed=True)).to_have_text("first12")
    viewer.post("step", world="house", count=160)
    flights = viewer.frame(world="house")["by_floor"][2:]
    assert any(flights)
    expect(page.locator("#on-stairs")).to_have_text(str(sum(flights)))


def test_a_crowd_beyond_the_limit_is_called_a_sample(visit, viewer, muster):
    hall = """
plan: POLYGON ((0 0, 200 0, 200 200, 0 200, 0 0))
exits: {east: "LINESTRING (200 99, 200 101)"}
groups: [{count: 40000}]
"""
    muster("world", "create", "hall", muster.write("hall.yaml", hall))
    # A browser that takes a quarter of a second for each frame, by its own clock.
    page = visit(viewer.url, script="let now = 0; performance.now = () => (now += 250);")
    expect(page.locator("#caveat")).to_have_text(re.compile(r"A sample: \d,\d+ of 40,000 people"))
    expect(page.locator("#density-legend")).to_be_visible()
    page.locator("#stage").hover()
    page.mouse.wheel(0, -1200)
    expect(page.locator("#caveat")).to_be_hidden()


def test_a_phone_without_webgl_sees_density_and_the_end_of_an_unrecorded_run(
    visit, muster, scenario
):
    scenario.write_text(scenario.read_text() + "events: [{at: 0.1, alarm: true}]\n")
    running = view_command(muster, "run", scenario, "--view", "--no-record", "--until", "0.4")
    refuse = """
        const getContext = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind) {
          return kind === 'webgl2' ? null : getContext.call(this, kind);
        };"""
    page = visit(running.url, script=refuse, viewport={"width": 360, "height": 700})
    expect(page.locator("#caveat")).to_contain_text("turn on graphics acceleration")
    expect(page.get_by_label("Trails")).to_be_disabled()
    expect(page.locator(".transport p:visible")).to_have_text(
        "The run is over.", use_inner_text=True
    )
    expect(page.locator("#left-chart .alarm")).to_have_attribute("d", "M250,0 V1000")
    assert_colour(page, "d1", tolerance=0)  # What is outside the plan comes near it.
    assert page.evaluate("document.documentElement.scrollWidth") == 360
