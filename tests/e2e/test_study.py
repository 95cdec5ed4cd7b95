"""muster study: many seeds, on any number of cores and ranks, and resumed."""

import csv
import html
import json
import math
import shutil
import signal
import statistics
import subprocess
import time

import pytest
from conftest import HANG_S

ROOM = """\
plan: room.wkt
exits:
  east: LINESTRING (7 2, 7 3)
groups:
  - name: st.aff
    count: 8
    speed: {normal: [1.34, 0.26], min: 0.5}
    premovement: {uniform: [0, 4]}
"""
PLAN = "POLYGON ((0 0, 6 0, 6 2, 7 2, 7 3, 6 3, 6 5, 0 5, 0 0))"
LAUNCHER = shutil.which("mpiexec.mpich")


@pytest.fixture(autouse=True)
def room(muster):
    muster.write("room.wkt", PLAN)
    return muster.write("room.yaml", ROOM)


def study(muster, *words, out="study", runs=6, code=0):
    printed = muster.json("study", "room.yaml", "--runs", runs, "--out", out, *words, code=code)
    assert printed == json.loads((muster.folder / out / "study.json").read_text())
    return printed


def on_ranks(muster, *words):
    if not LAUNCHER:
        pytest.skip("MPICH is not installed")
    # MPICH and its libraries keep memory to the end.
    options = muster.environment["ASAN_OPTIONS"] + ":detect_leaks=0"
    return subprocess.run(
        [LAUNCHER, *map(str, words)],
        cwd=muster.folder,
        env=muster.environment | {"ASAN_OPTIONS": options},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=HANG_S,
        check=False,
    )


def start_and_await_runs(muster, count, *words):
    process = muster.start("study", "room.yaml", *words, "--out", "cut", "--threads", 1)
    journal = muster.folder / "cut/runs.jsonl"
    while not journal.exists() or journal.read_bytes().count(b"\n") < count:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)
    return process, journal


@pytest.mark.slow
def test_a_hundred_seeds_give_the_same_however_they_are_run(muster):
    alone = study(muster, "--threads", 1, out="one", runs=100)
    assert (alone["runs"], alone["complete"]) == (100, 100)
    assert study(muster, "--threads", 2, out="two", runs=100) == alone

    process, journal = start_and_await_runs(muster, 10, "--runs", 10_000)
    process.kill()
    muster.finish(process, -signal.SIGKILL)
    kept = journal.read_bytes()[:-20]  # As if it died while writing.
    journal.write_bytes(kept)
    assert study(muster, out="cut", runs=100) == alone
    assert journal.read_bytes().startswith(kept)
    lines = journal.read_text().splitlines()
    seeds = [json.loads(line)["seed"] for line in lines if line.endswith("}")]
    assert len(seeds) == len(set(seeds))

    words = ["study", "room.yaml", "--runs", 100, "--out", "ranks", "--json"]
    ranked = on_ranks(muster, "-n", 2, muster.program, *words)
    assert ranked.returncode == 0, ranked.stderr
    assert json.loads(ranked.stdout) == alone
    assert len((muster.folder / "ranks/runs.jsonl").read_text().splitlines()) == 100


@pytest.mark.threaded
@pytest.mark.parametrize(("runs", "student"), [(2, 12.7062), (5, 2.7764), (100, 1.9842)])
def test_the_figures_are_those_of_the_values(muster, runs, student):
    egress = study(muster, runs=runs)["egress_time_s"]
    values, rising = egress["values"], sorted(egress["values"])
    mean, margin = statistics.mean(values), student * statistics.stdev(values) / math.sqrt(runs)
    assert egress["mean"] == pytest.approx(mean)
    assert egress["median"] == pytest.approx(statistics.median(values))
    assert egress["mean_ci95"] == pytest.approx([mean - margin, mean + margin], abs=1e-3)
    assert egress["p95"] == rising[math.ceil(0.95 * runs) - 1]
    # Binomial(n, 0.95) is below these ranks, and reaches the upper one, with at most 2.5 % each.
    bounds = {2: [rising[0], None], 5: [rising[3 % runs], None]}
    assert egress["p95_ci95"] == (bounds.get(runs) or [rising[89], rising[99]])


def test_values_are_the_runs_of_consecutive_seeds(muster):
    found = study(muster, "--seed", 40, runs=3)
    for index, seed in enumerate([40, 41, 42]):
        run = muster.json("run", "room.yaml", "--seed", seed, "--no-record")
        assert found["egress_time_s"]["values"][index] == run["egress_time_s"]
        assert found["by_seed"][index]["state_hash"] == run["state_hash"]
    shown = json.loads((muster.folder / "study/summary.json").read_text())
    assert shown["egress_time_s"] == found["egress_time_s"]["p95"]


def test_runs_without_a_time_count_as_the_slowest(muster):
    whole = study(muster, runs=20, out="whole")["egress_time_s"]
    rising = sorted(whole["values"])
    one_short = study(muster, "--until", rising[-2], runs=20)
    assert (one_short["complete"], one_short["stopped"]) == (19, 1)
    egress = one_short["egress_time_s"]
    assert egress["values"] == [None if v == rising[-1] else v for v in whole["values"]]
    assert (egress["mean"], egress["max"], egress["p95"]) == (None, None, whole["p95"])
    assert study(muster, "--until", rising[9], runs=20)["egress_time_s"]["p95"] is None


def test_stalled_runs_end_with_code_3(muster):
    muster.write("room.yaml", ROOM + "events: [{at: 0, close: east}]\n")
    found = study(muster, runs=2, code=3)
    assert (found["runs"], found["complete"], found["stalled"]) == (2, 0, 2)
    assert "2 of 2 runs gave no egress time" in (muster.folder / "study/report.html").read_text()


def test_a_changed_file_is_not_mixed_with_stored_runs(muster):
    before = study(muster)
    muster.write("room.yaml", "# A comment changes nothing.\n" + ROOM)
    again = muster("study", "room.yaml", "--runs", 8, "--out", "study")
    assert "6 of 8 runs are done" in again.stderr
    muster.write("room.wkt", PLAN.replace("0 0", "-9 0"))
    assert study(muster) == study(muster, out="fresh") != before


def test_stored_runs_that_do_not_repeat_give_no_figures(muster):
    hashed = study(muster, runs=1)["by_seed"][0]["state_hash"]
    journal = muster.folder / "study/runs.jsonl"
    journal.write_text(journal.read_text().replace(hashed, "0" * 16))
    done = muster("study", "room.yaml", "--runs", 1, "--out", "study", code=1)
    assert "seed 0 now runs otherwise" in done.stderr
    assert not done.stdout
    assert not (muster.folder / "study/study.json").exists()


# As release 0.1.0 wrote it, but for the fingerprint, which is of one release. Never change this.
JOURNAL_OF_FORMAT_1 = """\
{"format": 1, "inputs": "INPUTS", "seed": 1, "status": "complete", "reason": null, "arrived": 8, \
"state_hash": "00c0ffee00c0ffee", "egress_time_s": 2.2999999999999998, "collisions": 1.0}
{"format": 1, "inputs": "0123456789abcdef", "seed": 2, "status": "stalled", "reason": null, \
"arrived": 3, "state_hash": "fedcba9876543210", "egress_time_s": null, "collisions": 0.0}
{"format": 1, "inputs": "INPUTS", "se"""


def test_a_journal_of_format_1_is_read_and_kept(muster):
    fresh = study(muster, runs=3, out="fresh")
    with (muster.folder / "fresh/runs.jsonl").open() as lines:
        stored = JOURNAL_OF_FORMAT_1.replace("INPUTS", json.loads(next(lines))["inputs"])
    journal = muster.write("study/runs.jsonl", stored)
    done = muster("study", "room.yaml", "--runs", 3, "--out", "study", "--json")
    assert "1 of 3 runs are done" in done.stderr
    assert "other inputs, 1 in all" in done.stderr
    recalled = {"state_hash": "00c0ffee00c0ffee", "egress_time_s": 2.3, "collisions": 1}
    fresh["by_seed"][1] |= recalled
    assert json.loads(done.stdout)["by_seed"] == fresh["by_seed"]
    assert journal.read_text().startswith(stored + "\n")


def test_a_case_that_is_not_the_slowest_keeps_its_cautions(muster):
    words = ["--runs", 2, "--out", "study", "--vary", "groups.1={count: 1, kind: orca},{count: 20}"]
    printed = muster("study", "room.yaml", *words).stdout
    page = (muster.folder / "study/report.html").read_text()
    quick, slow = json.loads((muster.folder / "study/study.json").read_text())["cases"]
    assert (len(quick["cautions"]), slow["cautions"]) == (1, [])
    assert "slowest value, <code>{count: 20}" in page
    assert quick["cautions"][0] in printed
    assert quick["cautions"][0] in html.unescape(page)


def test_a_later_format_is_refused_untouched(muster):
    journal = muster.write("study/runs.jsonl", '{"format": 2}')
    done = muster("study", "room.yaml", "--runs", 1, "--out", "study", code=2)
    assert "a later release" in done.stderr
    assert journal.read_text() == '{"format": 2}'


def test_a_study_keeps_its_folder_until_it_is_interrupted(muster):
    process, _ = start_and_await_runs(muster, 1, "--runs", 10_000)
    second = muster("study", "room.yaml", "--runs", 1, "--out", "cut", code=1)
    assert "another study is running" in second.stderr
    process.send_signal(signal.SIGINT)
    assert "the same command resumes" in muster.finish(process, 130).stderr
    assert not (muster.folder / "cut/study.json").exists()


@pytest.mark.parametrize(
    ("vary", "old", "new"),
    [
        ("groups.st.aff.count=2,12", "count: 8", "count: 12"),
        ("groups.1.params.time_gap=0.5,2", "count: 8", "count: 8\n    params: {time_gap: 2}"),
        ("groups.*.premovement=0,{uniform: [9, 20]}", "[0, 4]", "[9, 20]"),
    ],
)
def test_a_varied_case_is_the_study_of_the_edited_scenario(muster, vary, old, new):
    found = study(muster, "--vary", vary, runs=3)
    assert (found["runs"], found["complete"], found["egress_time_s"]) == (6, 6, None)
    muster.write("room.yaml", ROOM.replace(old, new))
    edited = study(muster, runs=3, out="edited")
    assert found["cases"][0]["by_seed"] != found["cases"][1]["by_seed"] == edited["by_seed"]


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ("count", "such as groups.staff.count=80,120"),
        ("seed=1,2", "varies the seed by itself"),
        ("dt=", "1 to 100 values"),
        ("dt=0.05,0.05", "names '0.05' twice"),
        ("dt=0.05,9", "with dt=9: room.yaml"),
        ("groups.guests.count=1", "holds no 'guests'"),
        ("groups.1.cuont=1", "did you mean 'count'"),
        ("exits.east.max_flow=1", "write it as a mapping"),
        ("dt={", "--vary"),
    ],
)
def test_a_bad_vary_is_refused_before_any_run(muster, vary, message):
    done = muster("study", "room.yaml", "--runs", 1, "--out", "study", "--vary", vary, code=2)
    assert message in done.stderr
    assert not (muster.folder / "study").exists()


def test_values_stay_text(muster):
    study(muster, "--vary", 'groups.1.name="=1+1",<script>', runs=2)
    assert "<script>" not in (muster.folder / "study/report.html").read_text()
    for name in ("study.csv", "runs.csv"):
        with (muster.folder / "study" / name).open() as table:
            assert {row["value"] for row in csv.DictReader(table)} == {"'=1+1", "<script>"}


def test_ranks_with_other_files_run_nothing(muster):
    muster.write("other.yaml", ROOM.replace("count: 8", "count: 9"))
    words = ["--runs", 4, "--out", "study"]
    first, second = (
        [muster.program, "study", name, *words] for name in ("room.yaml", "other.yaml")
    )
    done = on_ranks(muster, *first, ":", *second)
    assert done.returncode == 2
    assert done.stderr.count("rank 1 has other files") == 1
    assert not (muster.folder / "study/runs.jsonl").read_text()


def test_open_mpi_is_refused(muster):
    words = ["study", "room.yaml", "--runs", 1, "--out", "study"]
    assert "mpiexec.mpich" in muster(*words, env={"OMPI_COMM_WORLD_SIZE": "2"}, code=2).stderr
