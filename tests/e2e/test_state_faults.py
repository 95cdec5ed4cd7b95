"""Damaged or newer files, full disks and a second daemon give an error and destroy nothing."""

import resource
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from durable import OFFICE, Service, await_rest, outcome, query
from raw_protocol import MUSTERD, PATIENCE_S, Progress, acl, document, hall, reply_of, wait_until
from society import refused
from test_kind_build import DRIFTER

import muster as package

CLOSE = {"event": document("{close: west}")}


@pytest.fixture
def service(tmp_path):
    with Service(tmp_path, "--threads", "1") as started:
        yield started


def rewrite(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


def flip(table, number):
    def damage(path):
        [(body,)] = query(path, f"SELECT body FROM {table} WHERE number = ?", number)
        flipped = body[:-1] + bytes([body[-1] ^ 1])
        query(path, f"UPDATE {table} SET body = ? WHERE number = ?", flipped, number)

    return damage


DAMAGE = {
    "empty": rewrite(lambda _: b""),
    "garbage": rewrite(lambda old: old[::-1]),
    "cut short": rewrite(lambda old: old[:-5000]),
    "a page of zeros": rewrite(lambda old: old[:4096] + bytes(4096) + old[8192:]),
    "head": flip("creation", 0),
    "scenario": flip("creation", 1),
    "position": flip("position", 0),
    "agent": flip("snapshot", 0),
    "world": flip("snapshot", 1),
    "entry": flip("journal", 0),
    "last entry lost": lambda path: query(path, "DELETE FROM journal WHERE number = 1"),
    "table lost": lambda path: query(path, "DROP TABLE snapshot"),
    "another kind": lambda path: query(path, "PRAGMA application_id = 5"),
}
NEWER = {
    "newer": lambda path: query(path, "PRAGMA user_version = 2"),
    "newer with a log": lambda path: [
        query(path, f"PRAGMA {what}") for what in ("user_version = 2", "journal_mode = WAL")
    ],
}


def test_a_damaged_or_newer_file_costs_one_world_and_is_left_as_it_is(service, muster, capfd):
    client, flaws = service.client, DAMAGE | NEWER
    for name in [*flaws, "sound"]:
        client.create(name, OFFICE)
        client.ask(name, run={"speed": 0.0001})  # At rest, it would soon have no journal.
        client.ask(name, event=CLOSE)
    service.kill()
    service.stop()
    for name, damage in flaws.items():
        damage(service.file(name))
    before = {name: service.file(name).read_bytes() for name in flaws}

    client = service.start().client
    assert client.ask("sound", progress={}).status == Progress.RUNNING
    for name in flaws:
        cause = "has state format 2, and this release reads up to 1" if name in NEWER else "damaged"
        with refused(f"world '{name}' cannot be restored: .*{cause}"):
            client.ask(name, step={})
        assert cause in client.worlds()[name].notice
        with refused("already exists"):
            client.create(name, hall())
    assert "is damaged" in muster("world", "list", "--connect", service.daemon.endpoint).stdout
    service.stop()
    assert "world 'empty' cannot be restored" in capfd.readouterr().err
    assert {name: service.file(name).read_bytes() for name in flaws} == before
    assert not list(service.state.glob("worlds/*-[ws][ah][lm]"))

    client = service.start().client
    client.ask("ams", destroy_world={"name": "garbage"})
    assert not service.file("garbage").exists()
    client.create("garbage", hall())


def test_a_damaged_chunk_costs_only_the_recording(service):
    service.client.create("w", OFFICE, record=True)
    service.client.ask("w", step={"count": 300})
    service.stop()
    flip("chunks", 0)(service.file("w"))
    client = service.start().client
    assert client.ask("w", step={}).steps == 301
    with refused("is damaged, and was left as it is: row 0 of its chunks"):
        client.recording("w")


def test_a_file_under_another_name_is_not_taken_for_that_world(service):
    service.client.create("w", hall())
    service.stop()
    service.file("w").rename(service.file("v"))
    unfinished = service.file("u").with_suffix(".sqlite.new")
    unfinished.write_text("half")
    with refused("that of world 'w'"):
        service.start().client.ask("v", progress={})
    assert not unfinished.exists()


@contextmanager
def no_file_may_grow(service):
    pid = service.daemon.process.pid
    limits = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    yield
    resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)


def test_what_cannot_be_stored_is_refused_and_has_no_effect(service):
    client = service.client.register("ann")
    client.create("w", OFFICE, record=True)
    client.ask("w", "ann", embody={"position": {"x": 2, "y": 9}})
    client.ask("w", step={"count": 10})
    before = outcome(client, "w")
    with no_file_may_grow(service):
        for action in [
            {"event": CLOSE},
            {"spawn": {"group": document("{count: 1}")}},
            {"steer": {"goal": "east"}},
            {"step": {}},
            {"run": {}},
        ]:
            with refused("FAILED: world 'w' did nothing, since it cannot write .*w.sqlite"):
                client.ask("w", "ann", **action)
        with refused("did nothing"):
            client.change("w.staff", "DESTROY")
        answer = client.receive(client.send(client.mail("ann", "w.guests", b"alarm")))
        assert answer.performative == acl.FAILURE
        assert "did nothing" in reply_of(answer).failure.message
        with refused("cannot write"):
            client.create("v", hall())
        assert outcome(client, "w") == before
    client = service.restart()
    assert list(client.worlds()) == ["w"]
    assert outcome(client, "w") == before


def test_a_run_that_the_disk_has_ended_is_replayed_so(service):
    client = service.client
    client.create("w", hall(0))
    ends = client.subscribe("w")
    client.ask("w", run={"speed": 20})
    with no_file_may_grow(service), refused("has paused, since it cannot write"):
        client.expect(ends)
    stepped = client.ask("w", step={"count": 3})
    assert not stepped.failure
    assert service.restart().ask("w", progress={}) == stepped


def test_those_who_were_away_learn_that_a_run_has_failed(service, muster):
    words = ("--listen", f"ipc://{service.state}/bus")
    client = service.restart(*words).register("ann")
    client.create("w", hall())
    runner = muster.start("world", "run", "w", "--speed", 1, "--connect", service.daemon.endpoint)
    wait_until(lambda: client.ask("w", progress={}).status == Progress.RUNNING)
    runner.send_signal(signal.SIGSTOP)
    client = service.restart(*words).register("ann")
    client.ask("w", run={"speed": 20})
    with no_file_may_grow(service):
        wait_until(lambda: client.ask("w", progress={}).failure)
    client.ask("w", event={"event": document("{at: 100, close: east}")})
    for kill in (True, False):  # From the journal, and then from a snapshot.
        service.restart(*words, kill=kill)
        with (
            package.connect(service.daemon.endpoint) as platform,
            pytest.raises(package.Failed, match="cannot write"),
        ):
            platform.world("w").wait()
    runner.send_signal(signal.SIGCONT)
    assert "the run was cut short: world 'w' has paused" in muster.finish(runner, code=1).stderr


@pytest.fixture
def small_disk(tmp_path):
    """Mounts 1 MiB on tmp_path in a namespace. Gives the way into that, and its path from here."""
    mount = 'mount -t tmpfs -o size=1m muster "$0" && echo mounted && exec cat'
    words = ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, tmp_path]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("this user may not mount a tmpfs")
        enter = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        yield enter, Path(f"/proc/{holder.pid}/root{tmp_path}")


def test_a_disk_that_is_really_full_loses_nothing(small_disk, scratch, tmp_path):
    def evacuate(client, name):
        client.create(name, hall(150, more="record: {fps: 20}"), record=True)
        client.ask(name, step={})

    enter, seen_from_here = small_disk
    with Service(scratch, "--threads", "1", state=tmp_path, launcher=enter) as service:
        client = service.client
        evacuate(client, "undisturbed")
        client.run("undisturbed")
        evacuate(client, "w")
        ballast = seen_from_here / "ballast"
        with suppress(OSError):
            ballast.write_bytes(bytes(1 << 20))
        with refused("did nothing, .* disk is full"):
            client.ask("w", spawn={"group": document("{count: 1} # " + "long " * 20_000)})
        with refused("has paused, .* disk is full"):
            client.run("w")
        client = service.restart()
        assert client.ask("undisturbed", progress={}).status == Progress.COMPLETE
        client.ask("w", summary={})

        ballast.unlink()
        client.run("w")
        assert outcome(client, "w") == outcome(client, "undisturbed")


@pytest.mark.slow
def test_a_world_whose_kind_crashes_or_is_missing_is_left_alone(service, muster):
    def build(kind):
        words = ["build", muster.write("drifter.c", kind), "--out", service.folder / "kinds"]
        muster("kind", *words, env={"NVCC": ""})

    def await_crash():
        assert service.daemon.process.wait(PATIENCE_S) < 0
        service.stop()

    build(DRIFTER.replace("me->vx = me->pace;", "if (++me->age > 5) __builtin_trap();"))
    client = service.restart("--kinds", "kinds")
    client.create("sound", hall(0))
    client.ask("sound", run={"speed": 1})
    client.create("w", hall(0, more="groups: [{kind: drifter, count: 3}]"))
    client.send(client.compose("w", run={"until_s": 1, "speed": 1}))
    await_crash()
    service.start("--kinds", "kinds")
    await_crash()

    client = service.start("--kinds", "kinds").client
    with refused("world 'w' cannot be restored: it has twice crashed the daemon"):
        client.ask("w", progress={})
    assert client.ask("sound", progress={}).status == Progress.RUNNING
    service.stop()
    build(DRIFTER)
    [tally] = service.state.glob("worlds/*-crashes")
    tally.unlink()
    client = service.start("--kinds", "kinds").client
    await_rest(client, "w")
    assert client.ask("w", progress={}).time_s == 1

    client.ask("sound", spawn={"group": document("{kind: drifter, count: 2}")})
    with refused("cannot be restored: a command that it had accepted now fails: .*drifter"):
        service.restart().ask("sound", progress={})
    assert service.restart("--kinds", "kinds").ask("sound", progress={}).agents == 2


def test_two_daemons_cannot_share_a_folder(service):
    service.client.create("w", hall())
    words = [MUSTERD, "--state", service.state, "--listen", "ipc://second"]
    second = subprocess.run(words, cwd=service.folder, capture_output=True, text=True, timeout=120)
    assert second.returncode == 1
    assert "another musterd keeps its state in" in second.stderr
    assert service.client.ask("w", step={}).steps == 1
