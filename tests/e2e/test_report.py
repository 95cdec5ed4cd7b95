"""report.html, read as a browser would."""

import json
import re
from html.parser import HTMLParser

import numpy as np
import pytest
from rooms import EMPTY, PLAN, ROOM, SHUT_IN


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.elements, self.texts = source, [], []
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        if data.strip() and self.lasttag != "style":
            self.texts.append(data.strip())

    def after(self, text, count=1):
        start = self.texts.index(text) + 1
        return self.texts[start : start + count]

    def paths(self, style):
        drawn = [attrs for tag, attrs in self.elements if tag == "path"]
        return [attrs["d"] for attrs in drawn if attrs["class"].strip() == style]


def report(muster, scenario, *words, name="s.yaml", code=0):
    summary = muster.json("run", muster.write(name, scenario), "--out", "out", *words, code=code)
    page = Page((muster.folder / "out/report.html").read_text())
    assert not re.search(r"\b(nan|inf)\b", page.source)
    return summary, page


def in_metres(page, path):
    """The points of a path on the plan of `rooms`, which is 13 by 8 m."""
    view = next(attrs["viewbox"] for tag, attrs in page.elements if tag == "svg")
    points = []
    for verb, x, y in re.findall(r"([Ml])(-?\d+) (-?\d+)", path):
        points.append(np.array([int(x), int(y)]) + (points[-1] if verb == "l" else 0))
    return np.array(points) * 13 / float(view.split()[2]) * [1, -1] + [0, 8]


def test_a_complete_run(muster):
    summary, page = report(muster, ROOM)
    assert page.after("Egress time") == [f"{summary['egress_time_s']:g} s"]
    assert page.after("Arrived", 2) == ["20", "of 20"]
    assert page.after("State hash") == [summary["state_hash"]]
    rows = page.after("Cap (1/s)", 16)
    east, gate = rows[:8], rows[8:]
    assert (east[:3], gate[:3]) == (["east", "exit", "20"], ["gate", "door", "20"])
    first, last, flow = map(float, east[3:6])
    assert (last, flow) == pytest.approx((summary["egress_time_s"], 19 / (last - first)), abs=0.01)
    assert float(gate[3]) < first
    assert float(gate[4]) < last
    assert float(gate[5]) == pytest.approx(flow, rel=0.2)

    [curve] = page.paths("curve")
    assert curve.startswith("M0 0L")
    assert curve.endswith("L1000 1000")


def test_tracks_lead_from_the_starts_to_the_exit(muster):
    _, page = report(muster, ROOM)
    muster("export", "out", "--format", "pedpy", "--output", "tracks")
    starts = np.loadtxt(muster.folder / "tracks")[:20, 2:]
    tracks = [in_metres(page, path) for path in page.paths("g0")]
    np.testing.assert_allclose([track[0] for track in tracks], starts, atol=0.005)
    assert all(track[-1][0] > 12 and 3 < track[-1][1] < 5 for track in tracks)


def test_a_time_limit_is_not_shown_as_an_egress_time(muster):
    _, page = report(muster, ROOM, "--until", 2)
    assert page.after("Egress time", 2) == ["—", "none: the run is not complete"]
    assert page.after("95 % had arrived by") == ["—"]
    assert "stopped at 2 s" in page.texts


def test_the_stuck_are_marked_even_without_a_recording(muster):
    summary, page = report(muster, SHUT_IN, "--no-record", code=3)
    assert page.after("Egress time") == ["—"]
    assert page.paths("g0") == []
    places = [(person["x"], person["y"]) for person in summary["stuck"]]
    np.testing.assert_allclose(in_metres(page, page.paths("stuck")[0]), places, atol=0.005)
    assert "staff.19" in page.texts


@pytest.mark.parametrize("scenario", [EMPTY, f"plan: {PLAN}"])
def test_a_world_without_people(muster, scenario):
    _, page = report(muster, scenario)
    assert len(page.paths("floor wall")) == 1


def test_names_stay_text_and_nothing_is_fetched(muster):
    name = """<img src=x>"'&amp;</style><script>"""
    scenario = SHUT_IN.replace("staff", json.dumps(name)).replace("east", json.dumps(name + "2"))
    _, page = report(muster, scenario, name="<img src=y>.yaml", code=3)
    assert {name, name + "2", name + ".0", "<img src=y>"} <= set(page.texts)
    assert not {tag for tag, _ in page.elements} & {"script", "img", "link"}
    assert not any({"src", "href"} & set(attrs) for _, attrs in page.elements)
    assert "url(" not in page.source


@pytest.mark.slow
def test_the_report_of_a_large_crowd_is_small(muster):
    hall = "plan: POLYGON ((0 0, 250 0, 250 250, 0 250, 0 0))\ngroups: [{count: 100000}]\n"
    _, page = report(muster, hall + "exits:\n  out: LINESTRING (0 0, 0 250)\n", "--until", 3)
    assert any("of 100,000 people. Each starts" in text for text in page.texts)
    assert len(page.source) < 300_000
