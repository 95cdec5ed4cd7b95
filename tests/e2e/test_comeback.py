"""The Python package and the command, when the daemon restarts or the link to it breaks."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
import zmq
from conftest import HANG_S
from keyed import keyed
from raw_protocol import Client, Refusal, acl, document, hall, ontology, wait_until
from relay import Relay

import muster as package

__all__ = ["keyed"]

WORDS = ("--backend", "cpu", "--threads", 1)


@pytest.fixture
def direct(start_daemon):
    return start_daemon(*WORDS, "--listen", "tcp://127.0.0.1:*").endpoint


@pytest.fixture
def relay(direct):
    with Relay(direct) as link:
        yield link


@pytest.fixture
def far(relay):
    with package.connect(relay.endpoint) as platform:
        yield platform


@pytest.fixture
def near(direct):
    with package.connect(direct) as platform:
        yield platform


@pytest.fixture
def raw(direct):
    """Makes connections that name this session."""
    context, sockets = zmq.Context(), []

    def connect(session=b""):
        sockets.append(context.socket(zmq.DEALER))
        sockets[-1].connect(direct)
        sockets[-1].send(acl.Envelope(version=1, session=session).SerializeToString())
        return Client(sockets[-1])

    yield connect
    context.destroy(linger=0)


def ask_again(client, to, request_id, waited_ms=0, **action):
    message = client.compose(to, **action)
    request = ontology.Request(id=request_id, waited_ms=waited_ms, **action)
    message.content = request.SerializeToString()
    return client.expect(client.send(message))


def is_warning(message):
    return isinstance(message.error, package.Unavailable) and (
        message.error.exception == "link-broken"
    )


# The daemon


def test_only_its_own_session_takes_an_agent_over(raw):
    session, agents = os.urandom(16), {"agents": [{"name": "ann"}]}
    old = raw(session)
    old.ask("ams", register_agents=agents)
    for other in (raw(), raw(os.urandom(16))):
        with pytest.raises(Refusal, match="no agent of this connection"):
            other.ask("ams", deregister_agents={"names": ["ann"]})
    raw(session).ask("ams", deregister_agents={"names": ["ann"]})


def test_a_repeat_is_answered_from_memory_until_that_is_in_doubt(raw):
    client, first = raw(), os.urandom(16)
    create = {"create_world": {"scenario": document(hall())}}
    assert ask_again(client, "ams", first, **create) == ask_again(client, "ams", first, **create)
    assert len(client.ask("ams", worlds={}).worlds) == 1
    with pytest.raises(Refusal, match="16 bytes"):
        ask_again(client, "ams", b"short", **create)

    flood = [client.compose("ams", register_agents={}) for _ in range(4096)]
    for message in flood:
        message.content += ontology.Request(id=os.urandom(16)).SerializeToString()
    client.expect(client.send(*flood))
    with pytest.raises(Refusal, match="look whether it was carried out"):
        ask_again(client, "ams", first, 1000 * HANG_S, **create)
    assert len(client.ask("ams", worlds={}).worlds) == 1


# The Python package


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_python_registers_again_after_a_restart(daemon, start_daemon, how):
    with package.connect(daemon.endpoint) as platform:
        ann, bob = platform.agents(["ann", "bob"], group="crew")
        ann.df.register(package.Service(name="tours", type="guide"), lease_s=1000)
        bob.change_state("suspend")
        platform.agent("gone").close()
        changes, sniffed = platform.df.subscribe(), platform.sniff("nobody")
        assert changes.receive(HANG_S).afresh
        asked = ann.request("bob", "anything", timeout=None)
        platform.worlds()

        daemon.process.send_signal(how)
        daemon.process.wait()
        start_daemon(*WORDS, "--listen", daemon.endpoint)
        with pytest.raises(package.Unavailable, match="may have been lost"):
            asked.result()
        now = changes.receive(HANG_S)
        assert now.afresh
        assert [(entry.name, bool(entry.expires)) for entry in now.matching] == [(ann.name, True)]
        assert (gap := sniffed.receive(HANG_S)).message is None
        assert gap.missed == 0
        found = {each.name.local: each.state for each in platform.search(group="crew")}
        assert found == {"ann": "active", "bob": "suspended"}
        assert len(list(platform.search(kind="client"))) == 2


def test_python_begins_to_watch_as_the_daemon_restarts(start_daemon, scratch, monkeypatch):
    def open_line_to_nobody(*arguments):
        monkeypatch.undo()
        first.process.kill()
        first.process.wait()
        try:
            return package._frames.open_line(*arguments)
        finally:
            start_daemon(*words)

    words = (*WORDS, "--listen", f"ipc://{scratch}/bus", "--state", scratch / "state")
    first = start_daemon(*words)
    with package.connect(first.endpoint) as platform:
        world = platform.create_world("hall", text=hall())
        monkeypatch.setattr(package._frames, "open_line", open_line_to_nobody)
        assert len(world.frames().receive(HANG_S).ids) == 10


def test_python_applies_a_retried_command_once(relay, far):
    relay.lose_the_answer_to(b"POLYGON")
    world = far.create_world("hall", text=hall())
    relay.lose_the_answer_to(b"late")
    assert len(world.spawn({"name": "late", "count": 5}).ids) == 5
    relay.lose_the_answer_to(b"hall")
    assert world.step(7).steps == 7
    relay.lose_the_answer_to(b"ann")
    ann = far.agent("ann")
    far.describe("ann")
    relay.lose_the_answer_to(b"ann")
    ann.close()
    assert len(relay.calls) == 6
    assert (world.status().steps, world.status().agents) == (7, 15)
    assert not list(far.search(kind="client"))


def test_python_tells_both_ends_of_mail_in_doubt(relay, far, near, monkeypatch):
    ann, held, bob = far.agent("ann"), far.agent("held", initiated=True), near.agent("bob")
    bob.send("held", "inform", "kept", receipt=True)
    relay.silence()
    ann.send("bob", "inform", "lost")
    bob.send("ann", "inform", "lost too", receipt=True)
    with monkeypatch.context() as patch:
        patch.setattr(package._link, "_BEAT_S", 0.02)
        assert is_warning(ann.receive(HANG_S))
    assert "may or may not have been taken" in str(bob.receive(HANG_S).error)
    held.change_state("invoke")
    assert held.receive(HANG_S).content == "kept"
    ann.send("bob", "inform", "new")
    assert bob.receive(HANG_S).content == "new"


def test_python_follows_a_world_over_a_cut(relay, far, near):
    world = far.create_world("hall", text=hall(0))
    body = far.agent("ann").embody(world, (5, 5))
    trip, news = body.walk_to("east"), world.subscribe("arrivals")
    path, frames = world.watch_path((1, 1), (9, 9)), world.frames()
    length = path.receive(HANG_S).length
    with ThreadPoolExecutor() as pool:
        running = pool.submit(world.run, speed=0.001, until_s=100)
        wait_until(lambda: near.world("hall").status().status == "running")
        relay.is_open = False
        relay.cut()
        near.world("hall").run(until_s=1)
        relay.is_open = True
        assert running.result(HANG_S).time_s == 1
    assert news.receive(HANG_S).follows_gap
    assert path.receive(HANG_S).length == length
    end = world.run(until_s=20)
    assert end.agents == 1
    assert trip.result(HANG_S).site == "east"
    assert len(news.receive(HANG_S).arrivals) == 1
    assert any(frame.time_s == end.time_s for frame in frames)


def test_python_puts_back_what_its_lease_has_ended(relay, far, near):
    world = near.create_world("hall", text=hall(0))
    ann, bob = far.agents(["ann", "bob"], lease_s=0.001)
    ann.embody("hall", (2, 3))
    relay.is_open = False
    relay.calls[0].daemon.shutdown(2)
    wait_until(lambda: not list(near.search(kind="client")))
    near.agent("bob")
    relay.is_open = True
    assert "new body" in str(ann.receive(HANG_S).error)
    assert tuple(world.locate("ann").position) == (2, 3)
    with pytest.raises(package.Closed, match="removed"):
        bob.receive(HANG_S)


def test_python_gives_up_in_time_and_at_once_with_a_transient_world(relay, far):
    far.create_world("hall", text=hall(), transient=True)
    with package.connect(relay.endpoint, reconnect_s=0.1) as impatient:
        relay.is_open = False
        relay.cut()
        with pytest.raises(package.Unavailable, match=r"again within 0\.1 s"):
            impatient.worlds()
    with pytest.raises(package.Unavailable, match="it has ended"):
        far.worlds()
    with pytest.raises(package.Invalid, match="reconnect_s"):
        package.connect(relay.endpoint, reconnect_s=-1)


def test_a_transient_world_is_not_asked_for_twice(muster, relay, far):
    relay.lose_the_answer_to(b"POLYGON")
    with pytest.raises(package.Unavailable, match="lost the daemon"):
        far.create_world("", text=hall(), transient=True)
    relay.lose_the_answer_to(b"POLYGON")
    failed = muster("run", muster.write("hall.yaml", hall()), "--connect", relay.endpoint, code=1)
    assert "lost the daemon" in failed.stderr
    assert len(relay.calls) == 2


def test_a_revoked_key_is_not_retried(muster, keyed):
    listener = muster.start("agent", "listen", "lookout", env=keyed.env("ann"))
    assert "listening" in listener.stderr.readline()
    with package.connect(keyed.endpoint, **keyed.files("ann")) as platform:
        (keyed.folder / "allowed/ann.key").unlink()
        keyed.reread()
        with pytest.raises(package.Refused, match="does not allow your key"):
            platform.receive(HANG_S)
    assert "does not allow your key" in muster.finish(listener, code=1).stderr


# The command


def test_the_command_applies_a_retried_request_once(muster, relay, near):
    world = near.create_world("hall", text=hall())
    relay.lose_the_answer_to(b"late")
    muster("agent", "spawn", "hall", "{name: late, count: 5}", "--connect", relay.endpoint)
    assert (len(relay.calls), world.status().agents) == (2, 15)


def test_commands_carry_on_over_a_cut(muster, relay, near):
    muster.environment["MUSTER_CONNECT"] = relay.endpoint
    world, bob = near.create_world("hall", text=hall()), near.agent("bob")
    listener = muster.start("agent", "listen", "ann")
    sniffer = muster.start("sniff", "bob")
    watcher = muster.start("watch", "hall")
    runner = muster.start("world", "run", "hall", "--speed", 0.001, "--json")
    for started in (listener.stderr, sniffer.stderr, watcher.stdout):
        assert started.readline()
    wait_until(lambda: world.status().status == "running")
    bob.send("ann", "inform", "before")
    assert any("before" in line for line in listener.stdout)

    relay.cut()
    assert "may be missing" in sniffer.stderr.readline()
    wait_until(lambda: len(relay.calls) == 8)
    assert world.run().status == "complete"
    assert json.loads(muster.finish(runner).stdout)["status"] == "complete"
    assert any(not json.loads(line)["agents"] for line in watcher.stdout)
    bob.send("ann", "inform", "after")
    for process in (listener, sniffer):
        assert any("after" in line for line in process.stdout)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_run_is_followed_over_a_restart(muster, start_daemon, scratch, how):
    words = (*WORDS, "--listen", f"ipc://{scratch}/bus", "--state", scratch / "state")
    first = start_daemon(*words)
    muster.environment["MUSTER_CONNECT"] = first.endpoint
    with package.connect(first.endpoint) as platform:
        world = platform.create_world("hall", text=hall())
        trip, frames = platform.agent("ann").embody(world, (1, 1)).walk_to("east"), world.frames()
        watcher = muster.start("watch", "hall")
        runner = muster.start("world", "run", "hall", "--speed", 0.001, "--json")
        assert watcher.stdout.readline()
        wait_until(lambda: world.status().status == "running")

        first.process.send_signal(how)
        first.process.wait()
        start_daemon(*words)
        end = world.run()
        assert (end.status, end.agents) == ("complete", 11)
        assert trip.result(HANG_S).site == "east"
        assert any(not len(frame.ids) for frame in frames)
    assert json.loads(muster.finish(runner).stdout)["state_hash"] == end.state_hash
    assert any(not json.loads(line)["agents"] for line in watcher.stdout)
