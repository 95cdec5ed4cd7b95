"""Help, and what the command says to a line that it cannot take."""

import re
import socket
from pathlib import Path

import pytest
from rooms import ROOM

COMMANDS = [
    *["run", "check", "compare", "tune", "export", "path", "status", "watch", "agent spawn"],
    *[f"world {verb}" for verb in ("create", "run", "pause", "step", "status", "destroy")],
    *[f"world {verb}" for verb in ("list", "event", "path", "results")],
    *[f"agent {verb}" for verb in ("list", "show", "suspend", "resume", "kill", "invoke", "wake")],
    *["agent listen", "agent send", "sniff", "df register", "df search", "df deregister"],
    *["kind list", "kind build"],
]


@pytest.fixture(autouse=True)
def absent(muster, scratch):
    """An endpoint where nothing listens."""
    muster.environment["MUSTER_CONNECT"] = f"ipc://{scratch}/absent"
    return muster.environment["MUSTER_CONNECT"]


def test_version_and_overview(muster):
    assert re.fullmatch(r"muster \d+\.\d+\.\d+\n", muster("--version").stdout)
    overview = muster("--help").stdout
    assert all(f"muster {command}" in overview for command in COMMANDS)
    assert muster(code=2).stderr == overview
    assert "muster check" not in muster("world", "--help").stdout


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(muster, command):
    text = muster(*command.split(), "--help").stdout
    assert text.startswith(f"Usage: muster {command} ")
    assert all(option in text for option in ("--json", "--connect", "--key", "--server-key"))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("rnu a.yaml", "did you mean 'muster run'?"),
        ("wrold list", "did you mean 'muster world'?"),
        ("world puase w", "did you mean 'muster world pause'?"),
        ("world", "name a command"),
        ("--json status", "options come after"),
        ("run a.yaml --untill 5", "did you mean '--until'?"),
        ("check a.yaml --until 5", "'muster check' has no option '--until'"),
        ("run", "SCENARIO is missing"),
        ("run a.yaml b.yaml", "'b.yaml' is one word too many"),
        ("run a.yaml --out", "--out needs a value"),
        ("run a.yaml --out --json", "--out needs a value"),
        ("run a.yaml --json=yes", "--json takes no value"),
        ("run a.yaml --until -1", "--until takes a number"),
        ("run a.yaml --until nan", "--until takes a number"),
        ("run a.yaml --until 1,5", "--until takes a number"),
        ("run a.yaml --seed -1", "--seed takes a whole number"),
        ("run a.yaml --seed 18446744073709551616", "--seed takes a whole number"),
        ("run a.yaml --threads 0", "--threads takes a whole number from 1"),
        ("run a.yaml --threads 2", "--threads cannot apply"),
        ("run a.yaml --backend cpu", "--backend cannot apply"),
        ("check a.yaml --kinds kinds", "--kinds cannot apply"),
        ("world run w --speed 0", "--speed takes a number"),
        ("world results w", "--out DIR is missing"),
        ("agent kill", "NAME... is missing"),
        ("agent listen a b", "'b' is one word too many"),
        ("agent listen a --count 0", "--count takes a whole number from 1"),
        ("agent send --performative inform", "--to NAME is missing"),
        ("agent send --to a --performative inform --content", "--content needs a value"),
        ("df register a", "--type TYPE is missing"),
        ("watch w --region 0,0,5", "--region takes"),
        ("watch w --region 5,5,0,0", "--region takes"),
        ("export out --output - --format csv", "cannot go to standard output"),
        ("export out --output x --format pedy", "did you mean 'pedpy'?"),
        ("status --key me.key", "give both"),
        ("status --server-key it.key", "give both"),
        ("status --connect nowhere", "write ipc://PATH or tcp://HOST:PORT"),
        ("status --connect tcp://127.0.0.1", "write ipc://PATH or tcp://HOST:PORT"),
        (f"status --connect ipc://{'x' * 200}", "too long for a socket"),
    ],
)
def test_bad_usage(muster, line, expected):
    done = muster(*line.split(), code=2)
    assert expected in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize("variable", ["MUSTER_KEY", "MUSTER_SERVER_KEY"])
def test_a_key_in_the_environment_is_not_ignored(muster, variable):
    assert variable in muster("status", env={variable: "a.key"}, code=2).stderr


def test_a_word_cannot_drive_the_terminal(muster):
    assert "'\\x1b[2J'" in muster("\x1b[2J", code=2).stderr


def test_an_absent_daemon_is_named(muster, absent):
    assert f"no daemon answers at {absent}" in muster("status", code=1).stderr
    assert absent in muster("run", muster.write("room.yaml", ROOM), code=1).stderr


@pytest.mark.parametrize("listening", [False, True])
def test_a_port_without_a_daemon(muster, listening):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        endpoint = f"tcp://127.0.0.1:{port.getsockname()[1]}"
        done = muster("status", "--connect", endpoint, code=1)
    assert f"no daemon answers at {endpoint}" in done.stderr


def test_output_that_cannot_be_written_is_a_failure(muster):
    with Path("/dev/full").open("w") as full:
        assert "No space left" in muster("--version", stdout=full, code=1).stderr
