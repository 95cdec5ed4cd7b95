"""Clients that cannot get a connection: there are too many, or the socket is not theirs."""

import resource
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace

import pytest
from conftest import HANG_S, ROOT
from raw_protocol import hall

FILES = 128


def is_let_in(held, family, address):
    connection = held.enter_context(socket.socket(family))
    connection.settimeout(HANG_S)
    connection.connect(address)
    return bool(connection.recv(1))  # ZeroMQ greets first.


def test_connections_cannot_use_up_the_daemons_files(start_daemon, scratch, muster):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (FILES // 2, FILES))

    local = muster.environment["MUSTER_CONNECT"] = f"ipc://{scratch}/bus"
    words = ("--listen", "tcp://127.0.0.1:*", "--listen", local, "--state", "state")
    daemon = start_daemon(*words, preexec_fn=limit, stderr=subprocess.PIPE)
    tcp = (socket.AF_INET, ("127.0.0.1", int(daemon.endpoint.rpartition(":")[2])))
    with ExitStack() as held:
        assert FILES / 2 < sum(is_let_in(held, *tcp) for _ in range(FILES)) < FILES * 3 / 4
        muster("world", "create", "hall", muster.write("hall.yaml", hall()))
        by_ipc = [is_let_in(held, socket.AF_UNIX, f"{scratch}/bus") for _ in range(FILES // 2)]
        assert by_ipc[0] and not by_ipc[-1]
        daemon.process.terminate()
        _, log = daemon.process.communicate(timeout=HANG_S)
    assert daemon.process.returncode == 0 and "turned a connection away" in log


@pytest.mark.slow
@pytest.mark.parametrize("locked", ["bus", "."], ids=["socket", "folder"])
def test_a_forbidden_socket_is_not_taken_for_a_missing_daemon(daemon, scratch, muster, locked):
    """In a user namespace of its own, root too has no more than the owner's permissions."""
    unshare = replace(muster, program=shutil.which("unshare"))
    if not unshare.program or unshare("--user", "true", code=None).returncode:
        pytest.skip("no user namespaces here")
    python = (sys.executable, "-c", "import muster; muster.connect()")
    path = {"PYTHONPATH": str(ROOT / "client/python")}
    (scratch / locked).chmod(0)
    try:
        for client in ((muster.program, "status"), python):
            said = unshare("--user", *client, code=1, env=path).stderr
            assert f"you may not use the socket {daemon.endpoint}; join the group" in said
    finally:
        (scratch / locked).chmod(0o700)
