"""The DF's entries under --state, over the raw protocol."""

import random
import resource
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager

import pytest
from raw_protocol import MUSTERD, Daemon, Refusal, acl, environment, hall, ontology, wait_until

pytestmark = pytest.mark.threaded


@contextmanager
def killed_after(folder, *arguments):
    with Daemon(folder, "--state", "state", *arguments) as daemon:
        yield daemon.client()
        daemon.process.kill()
        daemon.process.wait()


def entry(name, kind="guide", **fields):
    return {"agent": {"name": name}, "services": [{"name": "s", "type": kind}], **fields}


def entries(client):
    return list(client.ask("df", search_entries={}).entries)


def kinds(client):
    return [(found.agent.name, found.services[0].type) for found in entries(client)]


def test_every_acknowledged_change_outlasts_a_kill_in_order(tmp_path):
    rng, expected = random.Random(8), {}
    for life in range(5):
        with killed_after(tmp_path) as client:
            assert kinds(client) == list(expected.items())
            orders = []
            for turn in range(60):
                name, kind = f"n{rng.randrange(12)}@muster", f"kind-{life}-{turn}"
                if name in expected and rng.random() < 0.4:
                    del expected[name]
                    orders.append(client.compose("df", deregister_entry={"name": name}))
                else:
                    action = "modify_entry" if name in expected else "register_entry"
                    expected[name] = kind
                    orders.append(client.compose("df", **{action: entry(name, kind)}))
            client.send(*orders)
            for order in orders:
                assert client.receive(order.conversation_id).performative == acl.INFORM
    with killed_after(tmp_path) as client:
        assert kinds(client) == list(expected.items())


def test_leases_run_on_while_the_daemon_is_down(tmp_path):
    with killed_after(tmp_path) as client:
        lasting = client.ask("df", register_entry=entry("lasting", lease_s=3600))
        brief = client.ask("df", register_entry=entry("brief", lease_s=0.2))
    wait_until(lambda: time.time() * 1000 > brief.expires_ms)
    with killed_after(tmp_path) as client:
        assert entries(client) == [lasting]


def test_entries_follow_a_new_platform_name(tmp_path):
    with killed_after(tmp_path, "--platform", "old") as client:
        client.ask("df", register_entry=entry("desk"))
    with killed_after(tmp_path, "--platform", "new") as client:
        assert kinds(client) == [("desk@new", "guide")]
        client.ask("df", deregister_entry={"name": "desk"})


def test_an_agents_entry_waits_a_minute_for_it(tmp_path):
    with Daemon(tmp_path, "--state", "state") as daemon:
        client = daemon.client().register("ann", "gone")
        for name in ("ann", "gone"):
            client.ask("df", name, register_entry=entry(name))
        client.ask("ams", deregister_agents={"names": ["gone"]})
        daemon.process.terminate()
        assert daemon.process.wait() == 0
    with killed_after(tmp_path) as client:
        (waiting,) = entries(client)
        assert (waiting.agent.name, waiting.lease_s) == ("ann@muster", 60)
        client.register("ann").ask("df", "ann", register_entry=entry("ann", "warden"))
        assert [(e.services[0].type, e.expires_ms) for e in entries(client)] == [("warden", 0)]


def test_a_worlds_entry_is_not_stored_and_ends_the_one_it_replaced(tmp_path):
    with Daemon(tmp_path, "--state", "state") as daemon:
        client = daemon.client()
        client.ask("df", register_entry=entry("w"))
        client.create("w", hall())
        client.ask("ams", destroy_world={"name": "w"})
    with killed_after(tmp_path) as client:
        assert entries(client) == []


def test_the_file_is_there_for_a_backup_before_any_entry(tmp_path):
    path = tmp_path / "state/directory.sqlite"
    with Daemon(tmp_path, "--state", "state"), closing(sqlite3.connect(path)) as db:
        assert db.execute("SELECT count(*) FROM entries").fetchall() == [(0,)]


def test_a_retry_after_a_restart_gets_the_first_answer(tmp_path):
    answers = []
    for _ in range(2):
        with killed_after(tmp_path) as client:
            order = client.compose("df", register_entry={})
            request = ontology.Request(id=b"i" * 16, register_entry=entry("desk", lease_s=900))
            order.content = request.SerializeToString()
            answers.append(client.expect(client.send(order)))
    assert answers[0] == answers[1]


def test_changes_that_cannot_be_stored_fail_and_are_taken_back(tmp_path):
    with Daemon(tmp_path, "--state", "state") as daemon:
        client = daemon.client()
        for name in ("a", "b", "c"):
            client.ask("df", register_entry=entry(name))
        before = entries(client)
        room = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (0, room[1]))
        orders = [
            client.compose("df", deregister_entry={"name": "a"}),
            client.compose("df", modify_entry=entry("b", "other")),
            client.compose("df", register_entry=entry("d")),
        ]
        client.send(*orders)
        for order in orders:
            with pytest.raises(Refusal, match=r"cannot write .*directory\.sqlite"):
                client.expect(order.conversation_id)
        assert entries(client) == before

        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, room)
        before.append(client.ask("df", register_entry=entry("d")))
    with killed_after(tmp_path) as client:
        assert entries(client) == before


def make_newer(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 2")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (make_newer, "format 2"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b"guide", b"guile")), "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_untouched(tmp_path, spoil, cause):
    with Daemon(tmp_path, "--state", "state") as daemon:
        daemon.client().ask("df", register_entry=entry("desk"))
    path = tmp_path / "state/directory.sqlite"
    spoil(path)
    spoilt = path.read_bytes()
    refused = subprocess.run(
        [MUSTERD, "--backend", "cpu", "--state", "state"],
        cwd=tmp_path,
        env=environment(tmp_path),
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
    assert refused.returncode == 1
    assert "directory.sqlite" in refused.stderr
    assert cause in refused.stderr
    assert list(path.parent.glob("directory*")) == [path]
    assert path.read_bytes() == spoilt
