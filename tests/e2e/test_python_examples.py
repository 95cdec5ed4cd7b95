"""The Python examples and the manual's programs, run as a user would."""

import re

import pytest
from conftest import ROOT
from python_package import finish, start_python


def printed_by(*words):
    out, err = finish(start_python(*words, cwd=ROOT))
    assert err == ""
    return out


@pytest.mark.slow
def test_one_warning_empties_the_market():
    out = printed_by("examples/word-of-mouth/warn.py")
    standing = [int(count) for count in re.findall(r"(?m)^ ?\d+ s +(\d+)", out)]
    assert standing[0] == 400
    assert standing == sorted(standing, reverse=True)
    assert len(set(standing)) > 3, "word of mouth takes time"
    assert "complete: 400 of 400 out" in out


@pytest.mark.threaded
def test_each_room_goes_to_the_nearest_warden():
    out = printed_by("examples/wardens/wardens.py")
    assert re.findall(r"(\w+)-warden warned (\w+)", out) == [
        ("west", "art"),
        ("east", "drama"),
        ("west", "biology"),
        ("east", "chemistry"),
    ]
    egress_time_s = float(re.search(r"complete: 102 of 102 out by (\S+) s", out)[1])
    warned_s = [float(time) for time in re.findall(r"warned \w+ at (\S+) s", out)]
    assert max(warned_s) < egress_time_s < 600, "the wardens, and not the siren, emptied it"


@pytest.mark.slow
def test_the_manuals_programs_run():
    manual = (ROOT / "docs/python.md").read_text()
    agents, world = re.findall(r"(?s)```python\n(import muster.*?)```", manual)
    assert printed_by("-c", agents) == "FIRE\n"
    shape, egress_time_s = printed_by("-c", world).splitlines()
    assert re.fullmatch(r"\(\d{3}, 2\)", shape)
    assert float(egress_time_s) > 40
