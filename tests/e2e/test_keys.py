"""Key files, who gets in, and revocation. All on loopback."""

import os
import stat
from dataclasses import replace
from socket import AF_INET6, create_server

import pytest
import zmq
import zmq.auth
from keyed import Keyed, keyed, make_keys, unauthorised
from raw_protocol import MUSTERD, Client, Refusal, Watcher, hall
from zmq.utils.monitor import recv_monitor_message

import muster as package
from muster._keys import load_keys

__all__ = ["keyed"]


def test_keygen_makes_zeromq_certificates_and_overwrites_none(muster):
    made = muster.json("keygen", "ann", "--out", "new/keys")
    public, secret = (muster.folder / made[file] for file in ("public_file", "secret_file"))
    assert (public.name, secret.name) == ("ann.key", "ann.key_secret")
    assert stat.S_IMODE(secret.stat().st_mode) == 0o600
    pair = zmq.auth.load_certificate(secret)
    assert zmq.curve_public(pair[1]) == pair[0] == made["public_key"].encode()
    assert zmq.auth.load_certificate(public) == (pair[0], None)

    assert "never overwritten" in muster("keygen", "ann", "--out", "new/keys", code=2).stderr
    assert zmq.auth.load_certificate(secret) == pair
    secret.unlink()
    muster("keygen", "ann", "--out", "new/keys", code=2)
    assert list(public.parent.iterdir()) == [public]
    assert "will not do" in muster("keygen", "../ann", "--out", "new/keys", code=2).stderr


def test_the_daemon_needs_its_own_key_kept_secret(muster):
    daemon = type(muster)(
        muster.folder, muster.environment, muster.program.parents[1] / "daemon/musterd"
    )
    assert "muster keygen server --out keys" in daemon("--keys", "keys", code=2).stderr
    muster("keygen", "server", "--out", "keys")
    (muster.folder / "keys/server.key_secret").chmod(0o644)
    assert "chmod 600" in daemon("--keys", "keys", code=2).stderr


def test_those_without_the_right_keys_are_told_why(muster, keyed, scratch):
    ann = keyed.files("ann")
    for files, cause in [
        (keyed.files("eve"), "does not allow your key"),
        ({}, "no key"),
        (ann | {"server_key": keyed.folder / "eve.key"}, "not this daemon's server.key"),
    ]:
        words = [f"--{name.replace('_', '-')}={path}" for name, path in files.items()]
        assert cause in muster("status", "--connect", keyed.endpoint, *words, code=1).stderr
        with pytest.raises(package.Refused, match=cause):
            package.connect(keyed.endpoint, **files)
    eve = zmq.auth.load_certificate(keyed.folder / "eve.key")[0].decode()
    assert f'refused the key "{eve}" from 127.0.0.1' in keyed.reread()
    muster("status", env=keyed.env("ann"))
    muster("status", "--connect", f"ipc://{scratch}/bus", env=keyed.env("eve"))


def test_a_key_never_falls_back_to_plain_text(muster, keyed, start_daemon):
    plain = start_daemon("--listen", "tcp://127.0.0.1:*", "--backend", "cpu")
    done = muster("status", "--connect", plain.endpoint, env=keyed.env("ann"), code=1)
    assert "without --keys" in done.stderr


def test_the_stream_takes_the_same_keys(keyed):
    stream = keyed.client("ann").ask("ams", platform={}).stream_endpoint
    for name in ("olga", "eve", None):
        socket = keyed.socket(zmq.SUB, name)
        monitor = socket.get_monitor_socket(zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_DISCONNECTED)
        keyed.sockets.append(monitor)
        socket.connect(stream)
        admitted = recv_monitor_message(monitor)["event"] == zmq.EVENT_HANDSHAKE_SUCCEEDED
        socket.disable_monitor()
        assert admitted == (name == "olga")


def test_python_scripts_and_watches(keyed, monkeypatch):
    for name, value in keyed.env("ann").items():
        monkeypatch.setenv(name, value)
    with package.connect() as platform:
        world = platform.create_world("hall", text=hall(3))
        assert len(world.frames().receive(120).ids) == 3
        assert world.run().status == "complete"


SAVED = {
    "windows": lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "retyped": lambda text: text.replace(' = "', "='").replace('"', "'").strip().encode(),
    "metadata": lambda text: text.replace("metadata", "metadata\n    public-key = x").encode(),
}
DAMAGED = {
    "no public-key": lambda text: "",
    ":6: the key is damaged": lambda text: text[:-5],
    ":5: the key is damaged": lambda text: text.replace(text.split('"')[1], "~" * 40),
    "second key": lambda text: text * 2,
    "no pair": lambda text: text.replace(text.split('"')[1], "0" * 40),
    "only a public key": lambda text: text.rpartition("    secret-key")[0],
}


def test_key_files_as_people_save_them(muster, keyed):
    files = keyed.files("ann")
    text, keys = files["key"].read_text(), load_keys(**files)
    for save in SAVED.values():
        files["key"].write_bytes(save(text))
        muster("status", env=keyed.env("ann"))
        assert load_keys(**files) == keys
    for cause, damage in DAMAGED.items():
        files["key"].write_text(damage(text))
        message = muster("status", env=keyed.env("ann"), code=2).stderr
        assert cause in message and keys.secret.decode()[:8] not in message
        with pytest.raises(package.Invalid, match=cause):
            load_keys(**files)


def test_bad_files_are_logged_and_lock_nobody_out(muster, keyed):
    allowed = keyed.folder / "allowed"
    (allowed / "a\nb.key").write_text("curve\n    public-key = short\n")
    (allowed / "eve.key").write_text((keyed.folder / "eve.key_secret").read_text())
    (allowed / "admins/twin.key").write_text((allowed / "ann.key").read_text())
    (allowed / "admin").mkdir()
    os.mkfifo(allowed / "pipe.key")
    zmq.auth.create_certificates(allowed, "pia", metadata={"name": "Pia"})
    log = keyed.reread()
    for line in [
        "a?b.key:2: the key is damaged",
        "eve.key: it holds a secret key",
        "twin.key: another file has the same key",
        "admin: only NAME.key is read",
        "pipe.key: it is not a plain file",
        "observers 1, users 3, administrators 1",
    ]:
        assert line in log
    assert unauthorised(keyed.client("ann"), "ams", sniff={})
    muster("status", env=keyed.env("allowed/pia"))


def departure_of(keyed, socket):
    """Returns a function that waits until the daemon has hung up."""
    monitor = socket.get_monitor_socket(zmq.EVENT_DISCONNECTED)
    keyed.sockets.append(monitor)

    def wait():
        assert monitor.poll(120_000)
        socket.disable_monitor()

    return wait


def test_a_revoked_key_loses_its_connections_and_agents_but_not_its_worlds(muster, keyed):
    ann, ben = keyed.client("ann").register("amy", lease_s=3600), keyed.client("ben")
    ann.create("hall", hall())
    stream = ann.ask("ams", platform={}).stream_endpoint
    watchers = {name: Watcher(keyed.socket(zmq.SUB, name), world="hall") for name in ("ann", "ben")}
    for watcher in watchers.values():
        watcher.socket.connect(stream)
        watcher.next()
    silent = keyed.socket(zmq.DEALER, "ann")
    silent.immediate = True
    silent.connect(keyed.endpoint)
    assert silent.poll(120_000, zmq.POLLOUT)
    departures = [departure_of(keyed, s) for s in (ann.socket, watchers["ann"].socket, silent)]

    (keyed.folder / "allowed/ann.key").rename(keyed.folder / "revoked")
    assert "users 1" in keyed.reread()
    late = Client(silent)
    late.send(late.compose("ams", destroy_world={"name": "hall"}))
    for wait in departures:
        wait()
    with pytest.raises(Refusal, match="NOT_FOUND"):
        ben.describe("amy")
    assert "does not allow" in muster("status", env=keyed.env("ann"), code=1).stderr
    keyed.client("root").ask("hall", step={"count": 1})
    assert watchers["ben"].next().time_s > 0

    (keyed.folder / "revoked").rename(keyed.folder / "allowed/ann.key")
    keyed.reread()
    keyed.client("ann").ask("ams", destroy_world={"name": "hall"})


def test_a_change_of_role_reaches_live_connections(keyed):
    root, ben = keyed.client("root"), keyed.client("ben")
    root.ask("ams", sniff={})
    assert unauthorised(ben, "ams", sniff={})
    departure = departure_of(keyed, root.socket)
    allowed = keyed.folder / "allowed"
    (allowed / "admins/root.key").rename(allowed / "root.key")
    (allowed / "ben.key").rename(allowed / "admins/ben.key")
    keyed.reread()
    departure()
    assert unauthorised(keyed.client("root"), "ams", sniff={})
    ben.ask("ams", sniff={})


def test_a_revoked_key_cannot_wait_on_the_stream_to_subscribe_later(keyed):
    stream = keyed.client("ben").ask("ams", platform={}).stream_endpoint
    lurker = keyed.socket(zmq.SUB, "ann")
    monitor = lurker.get_monitor_socket(zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_DISCONNECTED)
    keyed.sockets.append(monitor)
    lurker.connect(stream)
    assert recv_monitor_message(monitor)["event"] == zmq.EVENT_HANDSHAKE_SUCCEEDED

    (keyed.folder / "allowed/ben.key").unlink()  # Which has no silent connection.
    keyed.reread()
    keyed.client("root").worlds()
    assert not monitor.poll(50)
    (keyed.folder / "allowed/ann.key").unlink()
    keyed.reread()
    assert monitor.poll(120_000)
    lurker.disable_monitor()


def test_keys_that_anyone_could_have_put_there_do_not_count(muster, keyed):
    allowed = keyed.folder / "allowed"
    (allowed / "admins").chmod(0o777)
    (allowed / "ann.key").chmod(0o666)
    log = keyed.reread()
    assert log.count("chmod o-w") == 2 and "observers 1, users 1, administrators 0" in log
    allowed.chmod(0o1777)
    assert "chmod o-w" in replace(muster, program=MUSTERD)("--keys", allowed, code=2).stderr


@pytest.mark.parametrize("has_keys", [False, True])
def test_ipv6_loopback_carries_bus_and_stream(muster, start_daemon, has_keys):
    try:
        create_server(("::1", 0), family=AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    words = ["--keys", make_keys(muster, muster.folder)] if has_keys else []
    endpoint = start_daemon("--listen", "tcp://[::1]:*", *words).endpoint
    assert endpoint.startswith("tcp://[::1]:")
    files = Keyed(None, endpoint, muster.folder, None, [])
    env = files.env("ann") if has_keys else {"MUSTER_CONNECT": endpoint}
    with package.connect(endpoint, **(files.files("ann") if has_keys else {})) as platform:
        platform.create_world("hall", text=hall(3))
    assert len(muster.json("watch", "hall", "--frames", 1, env=env)["agents"]) == 3
