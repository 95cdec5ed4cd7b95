"""musterd --config."""

import re
import subprocess
from pathlib import Path

import pytest
from conftest import Muster
from raw_protocol import MUSTERD, READY, ROOT

CONFIG = """\
listen:
  - ipc://bus
  - ipc://second
platform: süd  # not ASCII
state: kept
threads: 3
mtp_commands: no
limits:
"""


def status(muster: Muster, *words: object) -> tuple[str, dict[str, object]]:
    """The first endpoint of a daemon that is given these words, and what it says of itself."""
    daemon = Muster(muster.folder, muster.environment, Path(MUSTERD), muster.started)
    process = daemon.start(*words)
    assert process.stdout
    endpoint = process.stdout.readline().removeprefix(READY).strip()
    assert endpoint, daemon.finish(process, None).stderr
    said = muster.json("status", "--connect", endpoint)
    process.terminate()
    daemon.finish(process)
    return endpoint, said


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_paths_are_relative_to_the_file(muster: Muster, scratch: Path, encoding: str) -> None:
    (scratch / "musterd.yaml").write_text(CONFIG, encoding, newline="\r\n")
    endpoint, said = status(muster, "--config", scratch / "musterd.yaml")
    assert (endpoint, said["platform"], said["threads"]) == (f"ipc://{scratch}/bus", "süd", 3)
    assert (scratch / "kept").is_dir() and not (muster.folder / "kept").exists()


def test_flags_override_it_wherever_they_stand(muster: Muster, scratch: Path) -> None:
    (scratch / "musterd.yaml").write_text(CONFIG)
    config = ["--config", scratch / "musterd.yaml"]
    endpoint, said = status(muster, "--threads", 2, *config, "--listen", f"ipc://{scratch}/other")
    assert (endpoint, said["platform"], said["threads"]) == (f"ipc://{scratch}/other", "süd", 2)


def test_a_file_of_comments_changes_nothing(muster: Muster, scratch: Path) -> None:
    muster.write("musterd.yaml", "# threads: 3\n")
    assert status(muster, "--config", "musterd.yaml")[0] == f"ipc://{scratch}/muster/bus"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("mtp-peer: x", "2: unknown key 'mtp-peer'; did you mean 'mtp_peer'?"),
        ("config: other.yaml", "2: unknown key 'config'"),
        ("limits:\n  world: 3", "3: unknown key 'world'; did you mean 'worlds'?"),
        ("limits: {worlds: 0}", "2: 'worlds' must be a whole number from 1 to 1024"),
        ("limits: {file_mib: 5 MiB}", "2: 'file_mib' must be a whole number"),
        ("limits: 3", "2: 'limits' must be a mapping"),
        ("keys:", "2: 'keys' must be DIR, not empty"),
        ("state: [a, b]", "2: 'state' must be DIR, not a list"),
        ("state: ~/muster", "2: only a shell knows"),
        ("threads: many", "2: threads needs a whole number"),
        ("listen:\n - ipc://bus\n - 7700", "4: cannot listen on '7700'"),
        ("mtp_commands: maybe", "2: 'mtp_commands' must be true or false"),
        ("platform: again", "2: 'platform' was already given on line 1"),
    ],
)
def test_a_slip_is_named_with_its_line(tmp_path: Path, text: str, words: str) -> None:
    (tmp_path / "a.yaml").write_text(f"platform: west\n{text}\n")
    command = [MUSTERD, "--config", "a.yaml"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2 and f"a.yaml:{words}" in result.stderr


@pytest.mark.parametrize(("name", "words"), [("none", "No such file"), (".", "Is a directory")])
def test_a_file_that_cannot_be_read(tmp_path: Path, name: str, words: str) -> None:
    command = [MUSTERD, "--config", name]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2 and words in result.stderr


def test_the_manual_lists_the_table_of_limits() -> None:
    source = (ROOT / "base/limit.c").read_text().replace("MUSTER_MOST_WORLDS", "1024")
    rows = re.findall(r'\{"(\w+)",([^"]+),\s*"', source.replace("1 << 30", str(1 << 30)))
    table = {key: [f"{int(number):,}" for number in rest.split(",")] for key, rest in rows}
    table["memory_mib"][0] = "See [below](#memory)"
    listed = re.findall(
        r"^\| `(\w+)` \| (.*) \| .* \|$", (ROOT / "docs/limits.md").read_text(), re.M
    )
    assert {key: numbers.split(" | ") for key, numbers in listed} == table
