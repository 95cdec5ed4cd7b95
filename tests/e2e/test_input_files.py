"""Bad input gets its file, line and mend; files as people save them read like clean ones."""

import json
import os
import re

import pytest
from rooms import PLAN, names_in

SCENARIO = """\
plan: plan.wkt
exits:
  east: POLYGON ((12.5 3, 13 3, 13 5, 12.5 5, 12.5 3))
groups:
  - name: guests
    positions: guests.csv
"""
GUESTS = "x,y,speed\n1.5,2.25,1.1\n7,6.5,1.4\n2.5,7,0.9\n"
CLEAN = {"s.yaml": SCENARIO, "plan.wkt": PLAN, "guests.csv": GUESTS}
ISLANDS = "MULTIPOLYGON (((0 0, 9 0, 9 8, 0 8, 0 0)), ((10 3, 13 3, 13 5, 10 5, 10 3)))"


def write_site(muster, changes):
    """In another folder than the command's, so that names must be taken from the scenario."""
    for name, content in (CLEAN | changes).items():
        muster.write(f"site/{name}", content)
    return "site/s.yaml"


def edited(old, new):
    return {"s.yaml": SCENARIO.replace(old, new)}


BAD = {
    "yaml": (edited("name: guests", "name: guests: all"), r"s\.yaml:5: .*quot"),
    "wkt": ({"plan.wkt": "POLYGON ((0 0,\n9 0,\n9 x, 0 0))"}, r"plan\.wkt:3: .*number"),
    "crossing": ({"plan.wkt": "POLYGON ((0 0, 9 9, 9 0, 0 9, 0 0))"}, r"plan\.wkt:1: .*4\.5.*;"),
    "nan in a plan": ({"plan.wkt": PLAN.replace("10 8", "10 NaN")}, r"plan\.wkt:1: .*number"),
    "nan in a table": ({"guests.csv": GUESTS.replace("6.5", "NaN")}, r"guests\.csv:3: .*number"),
    "nan in a key": ({"s.yaml": SCENARIO + "dt: .nan\n"}, r"s\.yaml:7: .*number"),
    "unknown key": (edited("positions", "postions"), r"s\.yaml:6: .*'positions'"),
    "missing file": (edited("guests.csv", "gone.csv"), r"s\.yaml:6: .*gone\.csv.*No such file.*;"),
    "folder": (edited("plan.wkt", "../site"), r"s\.yaml:1: .*not a regular file"),
    "out of reach": ({"plan.wkt": ISLANDS}, r"(s\.yaml|guests\.csv):\d+: .*reach"),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_input_is_refused_and_the_daemon_lives_on(muster, daemon, case):
    changes, expected = BAD[case]
    scenario = write_site(muster, changes)
    private = muster("check", scenario, env={"MUSTER_CONNECT": ""}, code=2)
    assert re.match(f"muster: site/{expected}", private.stderr), private.stderr
    for command in (["check"], ["run"], ["world", "create", "w"]):
        done = muster(*command, scenario, code=2)
        assert (done.stdout, done.stderr) == ("", private.stderr)
    assert names_in(muster.folder) == {"site"}
    assert muster.json("world", "list") == []
    assert muster.json("run", write_site(muster, {}))["status"] == "complete"


def test_a_missing_scenario(muster):
    assert "gone.yaml: cannot read it: No such file" in muster("run", "gone.yaml", code=2).stderr
    assert "Is a directory" in muster("check", ".", code=2).stderr


def test_a_pipe_or_a_huge_file_is_not_sent(muster):
    os.mkfifo(muster.folder / "pipe")
    os.truncate(muster.write("huge", ""), 1 << 30)
    for name, expected in (("pipe", "not a regular file"), ("huge", "128 MiB")):
        assert expected in muster("check", muster.write("s.yaml", f"plan: {name}"), code=2).stderr


AS_JSON = {
    "plan": "Büro – 1.wkt",  # noqa: RUF001
    "exits": {"east": "POLYGON ((12.5 3, 13 3, 13 5, 12.5 5, 12.5 3))"},
    "groups": [{"name": "guests", "positions": "guests.csv"}],
}
RENAMED = SCENARIO.replace("plan.wkt", AS_JSON["plan"])
AS_SAVED = {
    "bom": {name: "\ufeff" + text for name, text in CLEAN.items()},
    "crlf": {name: text.replace("\n", "\r\n") for name, text in CLEAN.items()},
    "lower case": {"plan.wkt": PLAN.lower()} | edited("POLYGON", "polygon"),
    "z": {"plan.wkt": re.sub(r"(\d+ \d+)", r"\1 2.5", PLAN).replace("POLYGON", "POLYGON Z")},
    "semicolons": {"guests.csv": GUESTS.replace(",", ";").replace(".", ",")},
    "capitals and blank rows": {"guests.csv": GUESTS.upper().replace("\n", "\n\n") + ",,\n"},
    "json with escapes": {"s.yaml": json.dumps(AS_JSON), AS_JSON["plan"]: PLAN},
    "utf-16": {"s.yaml": RENAMED.encode("utf-16"), AS_JSON["plan"]: PLAN},
    "windows-1252": {"s.yaml": RENAMED.encode("cp1252"), AS_JSON["plan"]: PLAN},
}


@pytest.mark.parametrize("case", AS_SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(muster, case):
    clean = muster.json("run", write_site(muster, {}))
    saved = muster.json("run", write_site(muster, AS_SAVED[case]))
    assert (saved["arrived"], saved["state_hash"]) == (3, clean["state_hash"])
