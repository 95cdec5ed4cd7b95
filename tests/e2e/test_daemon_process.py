"""musterd as a program: its flags, its endpoints, its start and its end."""

import json
import os
import shutil
import signal
import socket
import subprocess
import uuid

import pytest
from raw_protocol import MUSTERD, Daemon, Refusal, document, environment, hall


def musterd(folder, *arguments):
    """For a daemon that is expected to exit by itself."""
    return subprocess.run(
        [MUSTERD, *arguments],
        cwd=folder,
        env=environment(folder),
        capture_output=True,
        text=True,
        timeout=60,
    )


def test_help_and_version_start_nothing(tmp_path):
    assert "--listen ENDPOINT" in musterd(tmp_path, "--help").stdout
    version = musterd(tmp_path, "--version")
    assert (version.returncode, list(tmp_path.iterdir())) == (0, [])
    with Daemon(tmp_path) as daemon:
        assert version.stdout == f"musterd {daemon.client().ask('ams', platform={}).version}\n"


@pytest.mark.parametrize(
    ("arguments", "mend"),
    [
        (["--thread", "2"], "--threads"),
        (["--threads", "two"], "from 1 to 256"),
        (["--threads=-1"], "from 1 to 256"),
        (["--state"], "needs a value"),
        (["--state", "--threads", "2"], "needs a value"),
        (["--backend", "abacus"], "abacus"),
        (["--platform", "a@b"], "use '-'"),
        (["--listen", "inproc://bus"], "ipc or tcp"),
        (["--listen", "tcp://127.0.0.1:*", "--mtp", "0.0.0.0:*"], "a tunnel"),
        (["stray"], "--help"),
    ],
)
def test_bad_usage_exits_2(tmp_path, arguments, mend):
    result = musterd(tmp_path, *arguments)
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (2, "", [])
    assert result.stderr.startswith("musterd: ") and mend in result.stderr


def test_cuda_without_a_gpu_exits_1(tmp_path, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    result = musterd(tmp_path, "--backend", "cuda")
    assert (result.returncode, result.stdout) == (1, "")
    assert "cannot use a GPU" in result.stderr


def test_state_must_be_a_folder(tmp_path):
    (tmp_path / "file").touch()
    result = musterd(tmp_path, "--state", "file")
    assert result.returncode == 1 and "'file': Not a directory" in result.stderr


@pytest.mark.threaded
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_it_cleanly_in_mid_run(tmp_path, stop):
    with Daemon(tmp_path) as daemon:
        assert daemon.endpoint == f"ipc://{tmp_path}/muster/bus"
        client = daemon.client()
        client.create("w", hall(), record=True)
        subscription = client.subscribe("w")
        client.ask("w", run={"speed": 0.01})
        daemon.process.send_signal(stop)
        with pytest.raises(Refusal, match="UNAVAILABLE: the daemon was shut down"):
            client.expect(subscription)
        assert daemon.process.wait() == 0
    assert list(tmp_path.rglob("*")) == [tmp_path / "muster"]


@pytest.mark.slow
def test_a_signal_ends_it_during_a_set_up(tmp_path):
    with Daemon(tmp_path) as daemon:
        client = daemon.client()
        order = {"name": "w", "scenario": document(hall(1_000_000, side=1500))}
        client.send(client.compose("ams", create_world=order))
        assert client.worlds() == {}
    assert list(tmp_path.rglob("*")) == [tmp_path / "muster"]


def test_a_second_daemon_cannot_take_the_path(tmp_path):
    with Daemon(tmp_path) as daemon:
        daemon.client().create("mine", hall())
        for _ in range(2):
            second = musterd(tmp_path)
            assert second.returncode == 1 and "already running" in second.stderr
        assert list(daemon.client().worlds()) == ["mine"]


def test_it_starts_again_after_being_killed(tmp_path):
    with Daemon(tmp_path) as daemon:
        daemon.process.kill()
        daemon.process.wait()
    assert (tmp_path / "muster" / "bus").is_socket()
    with Daemon(tmp_path) as daemon:
        assert daemon.client().worlds() == {}


@pytest.mark.parametrize("name", ["notes", "notes.stream"])
def test_it_deletes_no_file_that_is_in_its_way(tmp_path, name):
    (tmp_path / name).write_text("mine")
    result = musterd(tmp_path, "--listen", "ipc://notes")
    assert result.returncode == 1 and f"{name}' exists" in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}


def test_it_takes_over_no_socket_that_is_in_use(tmp_path):
    with socket.socket(socket.AF_UNIX) as unix, socket.create_server(("127.0.0.1", 0)) as tcp:
        unix.bind(str(tmp_path / "other"))
        unix.listen()
        for endpoint in ["ipc://other", f"tcp://127.0.0.1:{tcp.getsockname()[1]}"]:
            result = musterd(tmp_path, "--listen", "ipc://first", "--listen", endpoint)
            assert result.returncode == 1 and "cannot listen" in result.stderr
    assert list(tmp_path.iterdir()) == [tmp_path / "other"]


def test_every_endpoint_serves_the_same_worlds_and_its_own_stream(tmp_path):
    abstract = f"ipc://@muster-test-{uuid.uuid4()}"
    flags = ["--listen", "tcp://127.0.0.1:*", "--listen=ipc://bus", "--listen", abstract]
    with Daemon(tmp_path, *flags, "--platform", "site.example") as daemon:
        daemon.client().create("w", hall())
        assert len(daemon.watch(world="w").next().id) == 10
        for endpoint in [f"ipc://{tmp_path}/bus", abstract]:
            platform = daemon.client(endpoint).ask("ams@site.example", platform={})
            assert platform.stream_endpoint == f"{endpoint}.stream"
            assert (platform.name, platform.threads) == ("site.example", 2)
            assert platform.backend.startswith("cpu") and "walker" in platform.kinds
            assert [world.name for world in platform.worlds] == ["w"]


@pytest.mark.parametrize("runtime", ["", "/run/elsewhere"])
def test_commands_find_a_system_daemon_under_run(runtime):
    """In a mount namespace with an empty /run of its own."""
    private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    mount = "mount -t tmpfs none /run"
    if not shutil.which("unshare") or subprocess.run([*private, mount], check=False).returncode:
        pytest.skip("no mount namespaces here")
    script = f"""{mount}; mkfifo /run/ready
        XDG_RUNTIME_DIR= "$0" --platform system > /run/ready & trap "kill $!" EXIT
        head -n 1 /run/ready
        XDG_RUNTIME_DIR={runtime} "$1" status --json"""
    command = [*private, script, MUSTERD, MUSTERD.parents[1] / "client/muster"]
    plain = {name: value for name, value in os.environ.items() if not name.startswith("MUSTER_")}
    done = subprocess.run(command, env=plain, capture_output=True, text=True, timeout=60)
    ready, status = done.stdout.split("\n", 1)
    assert ready.endswith(" ipc:///run/muster/bus"), done.stderr
    assert json.loads(status)["platform"] == "system"
