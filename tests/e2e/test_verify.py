"""The quick cases of `./dev verify` pass, and miss once their tracks are doctored."""

from dataclasses import replace

import numpy as np
import page
import pytest
import verify
from cases import Case, Finding
from runner import SCENARIOS, Runner, Skipped


def hurried(tracks):
    return replace(tracks, time=tracks.time * 0.6)


def dawdling(tracks):
    return replace(tracks, time=tracks.time * 1.06)


def short_of_one(tracks):
    return tracks.where(tracks.id != 3)


def cut_short(tracks):
    return tracks.where(tracks.time < 0.8 * tracks.time[-1])


def cutting_the_corner(tracks):
    """Every position is still on the floor, but one step goes through the wall."""
    return tracks.where((tracks.id != 3) | ~tracks.inside((8, 0, 12, 4)))


def swapping_exits(tracks):
    """The counts at the exits stay the same."""
    ends = tracks.last_rows()[[0, -1]]
    xy = tracks.xy.copy()
    xy[ends] = xy[ends[::-1]]
    return replace(tracks, xy=xy)


def lingering_at_the_exit(tracks):
    x = np.where((tracks.x > 15) & (tracks.x < 24.9), 23 + (tracks.x - 15) / 5, tracks.x)
    return replace(tracks, xy=np.column_stack([x, tracks.y]))


def helped_by_counterflow(tracks):
    return replace(tracks, time=tracks.time / (tracks.id.max() - 98))


DOCTORS = {
    "rimea-1": [hurried, cut_short],
    "rimea-2": [dawdling, cut_short],
    "rimea-3": [dawdling],
    "rimea-5": [dawdling, short_of_one],
    "rimea-6": [cutting_the_corner, cut_short],
    "rimea-7": [dawdling],
    "rimea-10": [swapping_exits, short_of_one],
    "rimea-12": [lingering_at_the_exit],
    "rimea-16": [hurried],
    "imo-1": [dawdling],
    "imo-4": [hurried, cut_short],
    "imo-7": [dawdling],
    "imo-8": [helped_by_counterflow],
}
QUICK = [case for cases in verify.TABLES.values() for case in cases if case.quick]


class Replaying(Runner):
    """Runs each scenario once, and gives its tracks to a doctor every time."""

    def __init__(self, muster):
        super().__init__(muster.folder, muster.environment)
        self.runs = {}
        self.doctor = lambda tracks: tracks

    def floors(self, scenario, seed=0, until=None):
        if (key := (scenario, seed, until)) not in self.runs:
            self.runs[key] = super().floors(*key)
        return {name: self.doctor(tracks) for name, tracks in self.runs[key].items()}


def misses(case, runner):
    return [finding for finding in verify.examine(case, runner) if finding.fails]


@pytest.mark.slow
@pytest.mark.parametrize("case", QUICK, ids=lambda case: case.name)
def test_a_quick_case_passes_unless_doctored(muster, case):
    runner = Replaying(muster)
    try:
        assert not misses(case, runner)
    except Skipped as reason:
        pytest.skip(str(reason))
    for runner.doctor in DOCTORS.get(case.name, []):
        assert misses(case, runner), runner.doctor.__name__


def test_every_doctor_has_a_quick_case():
    assert DOCTORS.keys() <= {case.name for case in QUICK}


@pytest.mark.slow
def test_the_scenarios_of_the_long_cases_are_valid_too(muster, daemon):
    for scenario in SCENARIOS.glob("*.yaml"):
        if not scenario.match("rimea-4-[1-6].yaml"):
            muster("check", scenario)


@pytest.fixture
def docs(tmp_path, monkeypatch):
    """A page with one table, for a case that passes and one that misses."""
    cases = [
        Case("good", "A room", lambda _: [Finding("Under 9 s", "8 s", passed=True)]),
        Case("bad", "A hall", lambda _: [Finding("a | b", "10 s", passed=False, own=True)]),
    ]
    monkeypatch.setattr(verify, "TABLES", {"ours": cases})
    monkeypatch.setattr(page, "PAGE", tmp_path / "page.md")
    page.PAGE.write_text("Before\n<!-- table: ours -->\nstale\n<!-- end -->\nAfter\n")
    return page.PAGE


def test_a_miss_is_written_down_and_fails_the_command(docs):
    assert verify.main([]) == 1
    assert docs.read_text().splitlines()[4:] == [
        "| `good` | A room | Under 9 s | 8 s | pass |",
        r"| `bad` | A hall | a \| b † | 10 s | MISS |",
        "<!-- end -->",
        "After",
    ]


@pytest.mark.parametrize(("name", "code"), [("good", 0), ("bad", 1), ("ours", 1)])
def test_a_part_leaves_the_page_alone(docs, name, code):
    assert verify.main(["--only", name]) == code
    assert "stale" in docs.read_text()


def test_a_skipped_case_is_no_pass(docs, capsys):
    def skip(_):
        raise Skipped("no data")

    verify.TABLES["ours"][1] = Case("absent", "A lab", skip)
    assert verify.main([]) == 1
    assert "SKIPPED: no data" in capsys.readouterr().out
    assert "stale" in docs.read_text()
