"""`muster run` and `muster check`."""

import json
import re
import resource
import shutil

import pytest
from rooms import EMPTY, ENDLESS, PLAN_AREA_M2, ROOM, SHUT_IN, names_in

TABLES = {"report-people.csv", "report-flows.csv", "report-totals.csv"}
UNRECORDED = {"summary.json", "report.html", *TABLES}
RESULTS = UNRECORDED | {"recording.sqlite", "report-congestion.csv", "report-density.csv"}


@pytest.fixture
def room(muster):
    return muster.write("room.yaml", ROOM)


def limit_files_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_summary(muster, room, scratch):
    done = muster("run", room, "--out", "a/b", "--json")
    summary = json.loads(done.stdout)
    assert done.stderr == ""
    assert names_in(muster.folder / "a/b") == RESULTS
    assert names_in(scratch) == set()
    assert json.loads((muster.folder / "a/b/summary.json").read_text()) == summary

    assert re.fullmatch("[0-9a-f]{16}", summary.pop("state_hash"))
    assert re.fullmatch("cpu-.+|cuda", summary.pop("backend"))
    assert summary.pop("setup_wall_s") > 0
    assert summary.pop("step_wall_s") > 0
    time_s = round(summary["steps"] * 0.05, 2)
    assert time_s > 5
    assert summary == {
        "format": 1,
        "status": "complete",
        "agents": 20,
        "arrived": 20,
        "removed": 0,
        "roaming": 0,
        "egress_time_s": time_s,
        "alarm_s": None,
        "time_s": time_s,
        "steps": summary["steps"],
        "exits": {"east": 20},
        "cautions": [],
        "collisions": 0,
        "queues": {},
        "routed": 0,
        "stuck": [],
    }


def test_results_go_to_a_folder_named_after_the_scenario(muster, room):
    text = muster("run", room).stdout
    assert names_in(muster.folder / "out/room") == RESULTS
    assert all(part in text for part in ("complete", "egress time", "out/room/report.html"))
    assert (
        "out/office/report.html" in muster("run", muster.write("office/scenario.yaml", ROOM)).stdout
    )


@pytest.mark.parametrize("until", [0, 1.5])
def test_a_time_limit_is_not_an_egress_time(muster, room, until):
    summary = muster.json("run", room, "--until", until)
    assert (summary["status"], summary["time_s"]) == ("stopped", until)
    assert summary["egress_time_s"] is None


def test_a_run_ends_before_a_generous_limit(muster, room):
    limited, free = muster.json("run", room, "--until=500"), muster.json("run", room)
    assert (limited["status"], limited["state_hash"]) == ("complete", free["state_hash"])


def test_an_empty_world_runs(muster):
    summary = muster.json("run", muster.write("empty.yaml", EMPTY))
    assert (summary["status"], summary["agents"]) == ("complete", 0)


def test_seed_overrides_the_scenario(muster, room):
    seed = 2**64 - 1
    written = muster.json("run", muster.write("seeded.yaml", f"{ROOM}seed: {seed}\n"))
    assert muster.json("run", room, "--seed", seed)["state_hash"] == written["state_hash"]
    assert muster.json("run", room)["state_hash"] != written["state_hash"]


def test_a_stall_says_who_and_where(muster):
    done = muster("run", muster.write("shut.yaml", SHUT_IN), "--json", code=3)
    summary = json.loads(done.stdout)
    assert (summary["status"], summary["egress_time_s"]) == ("stalled", None)
    assert [person["id"] for person in summary["stuck"]] == list(range(20))
    first = summary["stuck"][0]
    assert set(first) == {"id", "x", "y", "reason", "floor"} and first["floor"] == "ground"
    said = re.search(r"staff\.0, id 0, at \((.+), (.+)\): (.+)", done.stderr)
    assert [float(said[1]), float(said[2])] == pytest.approx([first["x"], first["y"]], abs=0.006)
    assert said[3] == first["reason"]
    assert "and 10 more" in done.stderr


def test_no_record_removes_an_earlier_recording(muster, room):
    recorded = muster.json("run", room, "--out", "out")
    muster.write("out/notes.txt", "mine")
    assert muster.json("run", room, "--out", "out", "--no-record")["steps"] == recorded["steps"]
    assert names_in(muster.folder / "out") == UNRECORDED | {"notes.txt"}
    done = muster("export", "out", "--format", "csv", "--output", "a.csv", code=2)
    assert "--no-record" in done.stderr


@pytest.mark.parametrize("out", ["file", "file/inside", "taken"])
def test_an_unwritable_folder_is_found_before_simulating(muster, out):
    muster.write("file", "")
    muster.write("taken/summary.json/file", "")
    done = muster("run", muster.write("endless.yaml", ENDLESS), "--out", out, code=1)
    assert f"'{out}" in done.stderr
    assert "choose another folder with --out" in done.stderr
    assert done.stdout == ""


def test_a_full_disk_keeps_the_earlier_results_and_prints_the_new_figures(muster, room, daemon):
    muster("run", room, "--out", "out", "--until", 1)
    before = {path: path.read_bytes() for path in (muster.folder / "out").iterdir()}
    done = muster("run", room, "--out", "out", preexec_fn=limit_files_to(4096), code=1)
    assert "cannot write" in done.stderr
    assert "egress time" in done.stdout
    assert {path: path.read_bytes() for path in (muster.folder / "out").iterdir()} == before
    assert muster.json("world", "list") == []


def test_a_run_that_the_daemons_disk_cuts_short_fails_and_keeps_its_results(
    muster, start_daemon, scratch
):
    daemon = start_daemon("--listen", f"ipc://{scratch}/bus", preexec_fn=limit_files_to(64))
    scenario = muster.write("endless.yaml", ENDLESS.replace("fps: 1", "fps: 100"))
    done = muster("run", scenario, "--out", "out", "--connect", daemon.endpoint, code=1)
    assert "cut short" in done.stderr
    assert json.loads((muster.folder / "out/summary.json").read_text())["status"] == "stopped"


@pytest.mark.threaded
@pytest.mark.slow
def test_the_hash_depends_on_neither_daemon_nor_threads(muster, start_daemon, scratch):
    hall = "plan: POLYGON ((0 0, 60 0, 60 60, 0 60, 0 0))\ngroups: [{count: 5000}]\n"
    scenario = muster.write("hall.yaml", hall + "exits:\n  out: LINESTRING (0 20, 0 40)\n")
    ways = [["--threads", 1], ["--threads", 2], ["--backend", "cpu", "--no-record"]]
    for endpoint in (f"ipc://{scratch}/bus", "tcp://127.0.0.1:*"):
        ways.append(["--connect", start_daemon("--listen", endpoint).endpoint])
    hashes = {muster.json("run", scenario, "--until", 2, *way)["state_hash"] for way in ways}
    assert len(hashes) == 1
    assert muster.json("run", scenario, "--until", 1)["state_hash"] not in hashes


def test_the_private_daemons_refusal_is_passed_on(muster, room, scratch):
    assert "abacus" in muster("run", room, "--backend", "abacus", code=2).stderr
    no_gpu = {"CUDA_VISIBLE_DEVICES": ""}
    assert "--backend cpu" in muster("run", room, "--backend", "cuda", env=no_gpu, code=1).stderr
    assert names_in(scratch) == set()
    assert names_in(muster.folder) == {"room.yaml"}


def test_a_temporary_folder_too_deep_for_a_socket_is_passed_over(muster, room):
    deep = muster.write("d" * 120 + "/file", "").parent
    assert muster.json("run", room, env={"TMPDIR": str(deep)})["status"] == "complete"


def test_a_missing_musterd_is_named(muster, room):
    muster.environment["LD_LIBRARY_PATH"] = str(muster.program.parent / "lib")
    muster.program = shutil.copy(muster.program, muster.write("bin/muster", ""))
    assert "there is no musterd in" in muster("check", room, code=1).stderr


def test_check_describes_and_writes_nothing(muster, room):
    assert muster.json("check", room) == {
        "agents": 20,
        "area_m2": PLAN_AREA_M2,
        "groups": {"staff": 20},
        "exits": ["east"],
        "floors": ["ground"],
        "stairs": [],
        "places": [],
        "doors": ["gate"],
        "max_flows": {},
    }
    assert "20 people on 85 m²" in muster("check", room).stdout
    assert names_in(muster.folder) == {"room.yaml"}
