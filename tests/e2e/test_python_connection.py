"""Finding a daemon, starting a private one, and what happens when either side ends."""

import os
import re
import select
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import zmq.auth
from conftest import HANG_S
from python_package import finish, private_daemon, start_python
from raw_protocol import hall, wait_until

import muster


def process_at(endpoint):
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if endpoint.encode() in path.read_bytes().split(b"\0"):
                return int(path.parent.name)
        except OSError:
            continue
    return None


def test_an_endpoint_beats_the_variable_which_beats_the_default(start_daemon, scratch, monkeypatch):
    start_daemon("--platform", "usual")
    other = start_daemon("--platform", "other", "--listen", "tcp://127.0.0.1:*")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(scratch))

    def reached(endpoint=None):
        with muster.connect(endpoint) as platform:
            return platform.name

    monkeypatch.setenv("MUSTER_CONNECT", "")
    assert reached() == "usual"
    monkeypatch.setenv("MUSTER_CONNECT", other.endpoint)
    assert reached() == "other"
    assert reached(f"ipc://{scratch}/muster/bus") == "usual"


def test_no_daemon_is_an_exception(scratch):
    with pytest.raises(muster.Unavailable, match="no daemon answers"):
        muster.connect(f"ipc://{scratch}/nothing")


@pytest.mark.parametrize("endpoint", ["", "bus", "tcp://127.0.0.1", "ipc://" + "x" * 108])
def test_a_bad_endpoint_is_invalid(endpoint):
    with pytest.raises(muster.Invalid, match=re.escape(repr(endpoint))):
        muster.connect(endpoint)


def test_a_daemon_that_dies_ends_every_wait(daemon):
    with ThreadPoolExecutor() as pool, muster.connect(daemon.endpoint, reconnect_s=0) as platform:
        world = platform.create_world("hall", text=hall())
        frames = world.frames()
        waits = [
            pool.submit(world.run, speed=0.001),
            pool.submit(list, frames),
            pool.submit(platform.receive),
        ]
        daemon.process.kill()
        daemon.process.wait()
        for wait in waits:
            assert isinstance(wait.exception(HANG_S), muster.Unavailable)
        with pytest.raises(muster.Unavailable, match="lost the daemon"):
            platform.worlds()


def test_a_daemon_that_freezes_is_given_up(daemon, monkeypatch):
    with muster.connect(daemon.endpoint, reconnect_s=0) as platform:
        daemon.process.send_signal(signal.SIGSTOP)
        os.waitpid(daemon.process.pid, os.WUNTRACED)
        monkeypatch.setattr(muster._link, "_BEAT_S", 0.01)
        with pytest.raises(muster.Unavailable, match="no longer answers"):
            platform.worlds()


def test_a_silent_daemon_is_asked_before_it_is_given_up(daemon, monkeypatch):
    monkeypatch.setattr(muster._link, "_BEAT_S", 0.001)
    monkeypatch.setattr(muster._link, "_BEATS_TO_GIVE_UP", 1000 * HANG_S)
    heard = []
    sort = muster._post.Post.on_message
    monkeypatch.setattr(muster._post.Post, "on_message", lambda *given: heard.append(sort(*given)))
    with muster.connect(daemon.endpoint):
        wait_until(lambda: len(heard) > 3)


def test_a_private_daemon_takes_options_and_ends_with_its_block():
    with private_daemon(platform="mine") as platform:
        assert platform.name == "mine"
        assert process_at(platform.endpoint)
    assert not process_at(platform.endpoint)
    with pytest.raises(muster.Closed):
        platform.worlds()


def test_a_private_daemon_outlives_the_thread_that_started_it():
    block = private_daemon()
    with ThreadPoolExecutor() as pool:
        platform = pool.submit(block.__enter__).result()
    assert platform.create_world("hall", text=hall()).run().status == "complete"
    block.__exit__(None, None, None)


def test_a_private_daemon_dies_with_python():
    script = "import muster\nwith muster.private_daemon() as p: print(p.endpoint); p.receive()"
    python = start_python("-c", script)
    daemon = os.pidfd_open(process_at(python.stdout.readline().strip()))
    python.kill()
    finish(python, -signal.SIGKILL)
    assert select.select([daemon], [], [], HANG_S)[0]
    os.close(daemon)


def test_a_private_daemon_that_dies_says_how():
    with pytest.raises(muster.Unavailable, match="status -9"), private_daemon() as platform:
        os.kill(process_at(platform.endpoint), signal.SIGKILL)
        platform.receive(HANG_S)


def test_a_private_daemon_that_cannot_start_says_why(tmp_path, monkeypatch):
    with pytest.raises(muster.Invalid, match="--threads"), private_daemon(threads=-1):
        pass
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(muster.Unavailable, match="no musterd on PATH"), muster.private_daemon():
        pass


def test_a_forked_child_cannot_use_or_close_its_parents_connection():
    script = """if True:
        import muster, os
        with muster.private_daemon() as platform:
            if not os.fork():
                platform.worlds()
            os.wait()
            print(platform.worlds())
    """
    out, err = finish(start_python("-c", script))
    assert out == "[]\n"
    assert "does not survive fork()" in err


def test_a_private_daemon_passes_on_only_its_trouble(tmp_path, caplog):
    with private_daemon() as platform:
        platform.create_world("hall", text=hall()).destroy()
    assert caplog.messages == []

    zmq.auth.create_certificates(tmp_path, "server")
    (tmp_path / "server.key_secret").chmod(0o600)
    (tmp_path / "ann.key").write_text("damaged")
    with private_daemon("--keys", tmp_path):
        pass
    (said,) = caplog.messages
    assert said.startswith(f"musterd: ignoring {tmp_path}/ann.key") and "\n" not in said
