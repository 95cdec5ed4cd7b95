"""A musterd with --keys, and a key of each role."""

import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
import zmq
import zmq.auth
from raw_protocol import Client, Refusal

FOLDERS = {"ann": "", "ben": "", "olga": "observers", "root": "admins"}


def make_keys(muster, folder):
    """Secrets lie in `folder`, and the daemon's folder in `folder/allowed`. Eve is not allowed."""
    muster("keygen", "server", "--out", folder / "allowed")
    muster("keygen", "eve", "--out", folder)
    for name, role in FOLDERS.items():
        muster("keygen", name, "--out", folder)
        (folder / "allowed" / role).mkdir(exist_ok=True)
        (folder / "allowed" / role / f"{name}.key").write_text((folder / f"{name}.key").read_text())
    return folder / "allowed"


@dataclass
class Keyed:
    process: subprocess.Popen
    endpoint: str
    folder: Path
    context: zmq.Context
    sockets: list

    def files(self, name):
        server = self.folder / "allowed/server.key"
        return {"key": self.folder / f"{name}.key_secret", "server_key": server}

    def env(self, name):
        variables = {f"MUSTER_{what.upper()}": str(path) for what, path in self.files(name).items()}
        return variables | {"MUSTER_CONNECT": self.endpoint}

    def socket(self, kind, name):
        socket = self.context.socket(kind)
        self.sockets.append(socket)
        socket.rcvtimeo, socket.reconnect_ivl = 120_000, -1
        if name:
            own, server = map(zmq.auth.load_certificate, self.files(name).values())
            socket.curve_publickey, socket.curve_secretkey = own
            socket.curve_serverkey = server[0]
        return socket

    def client(self, name):
        socket = self.socket(zmq.DEALER, name)
        socket.connect(self.endpoint)
        return Client(socket)

    def log_of_reading(self):
        """The daemon's lines, up to the one that ends a reading of the keys."""
        lines = []
        for line in self.process.stderr:
            lines.append(line)
            if "keys allowed" in line:
                return "".join(lines)
        raise AssertionError(f"the daemon ended: {lines}")

    def reread(self):
        self.process.send_signal(signal.SIGHUP)
        return self.log_of_reading()


@pytest.fixture
def keyed(muster, start_daemon, scratch):
    """On loopback and ipc."""
    words = ["--keys", make_keys(muster, muster.folder), "--backend", "cpu", "--threads", 1]
    words += ["--listen", "tcp://127.0.0.1:*", "--listen", f"ipc://{scratch}/bus"]
    started = start_daemon(*words, stderr=subprocess.PIPE)
    daemon = Keyed(started.process, started.endpoint, muster.folder, zmq.Context(), [])
    assert "observers 1, users 2, administrators 1" in daemon.log_of_reading()
    yield daemon
    daemon.context.destroy(linger=0)


def unauthorised(client, to, sender=None, **action):
    with pytest.raises(Refusal) as refusal:
        client.ask(to, sender, **action)
    return refusal.value.failure.exception == "unauthorised"
