"""Worlds under --state come back from a SIGKILL or a SIGTERM as they were."""

import random
import tempfile
import time

import pytest
from durable import OFFICE, Service, await_rest, checksum, outcome, perform, query, request, script
from keyed import make_keys
from raw_protocol import Progress, acl, document, hall, ontology, reply_of, wait_until
from society import refused

KILLS = 50


@pytest.fixture
def service(tmp_path):
    with Service(tmp_path, "--threads", "1") as started:
        yield started


def undisturbed(client):
    """The outcome, and how long each message took."""
    durations = []
    for message in script(client.register("warden"), "w"):
        began = time.monotonic()
        client.receive(client.send(message))
        durations.append(time.monotonic() - began)
        await_rest(client, "w")
    assert client.ask("w", progress={}).status == Progress.COMPLETE
    return outcome(client, "w"), durations


def kill_during(service, message, delay_s):
    """Returns the answer, if one came before the end."""
    client = service.client
    conversation = client.send(message)
    time.sleep(delay_s)
    service.kill()
    while client.socket.poll(5):
        client.inbox += acl.Envelope.FromString(client.socket.recv()).messages
    return next((one for one in client.inbox if one.conversation_id == conversation), None)


def play_with_a_kill(service, dice, durations):
    """An acknowledged message is never sent again, so its loss would change the outcome."""
    client = service.client
    client.drain()
    messages = script(client, "w")
    fatal, stop = dice.randrange(len(messages)), dice.randrange(2 * len(messages))
    delay_s = dice.uniform(0, 2) * durations[fatal]
    for number, message in enumerate(messages):
        message.conversation_id = f"script {number}"
        if number == stop:  # So that the replay begins at a later snapshot.
            client = service.restart(kill=False).register("warden")
        if number != fatal:
            perform(client, "w", message)
            continue
        answer = kill_during(service, message, delay_s)
        client = service.restart(kill=False).register("warden")
        if answer is None:
            perform(client, "w", message)
        await_rest(client, "w")


def survive_kills(service, seeds):
    expected, durations = undisturbed(service.client)
    assert expected[2], "the recording has no full chunk"
    for seed in seeds:
        service.client.ask("ams", destroy_world={"name": "w"})
        play_with_a_kill(service, random.Random(seed), durations)
        assert outcome(service.client, "w") == expected, f"seed {seed}"


def test_sigkill_on_a_disk_changes_no_result(service):
    survive_kills(service, range(KILLS, KILLS + 3))


@pytest.mark.slow
def test_sigkill_at_50_seeded_moments_changes_no_result(tmp_path):
    """In memory, since a disk would have it wait for thousands of syncs."""
    with (
        tempfile.TemporaryDirectory(dir="/dev/shm") as state,
        Service(tmp_path, "--threads", "1", state=state) as service,
    ):
        survive_kills(service, range(KILLS))


def test_a_command_sent_again_after_a_crash_gets_its_first_answer(service):
    client = service.client.register("warden")
    messages = [one for one in script(client, "w") if one.performative == acl.REQUEST][:8]
    answers = [reply_of(perform(client, "w", message)) for message in messages]
    before = outcome(client, "w")
    for kill in (True, False):  # From the journal, and then from a snapshot.
        client = service.restart(kill=kill).register("warden")
        for message, answer in zip(messages, answers, strict=True):
            again = perform(client, "w", message)
            assert again.performative == acl.AGREE or reply_of(again) == answer
        assert outcome(client, "w") == before


@pytest.mark.parametrize("kill", [True, False])
def test_steps_under_way_are_finished_and_answered(service, kill):
    client = service.client
    client.create("w", hall(20, more="await_alarm: true"))
    steps = request(client, "w", step={"count": 4000})
    client.send(steps)
    client.ask("w", progress={})
    client = service.restart(kill=kill)
    assert client.expect(client.send(steps)).steps == 4000
    assert client.ask("w", progress={}).steps == 4000


@pytest.mark.threaded
def test_worlds_come_back_in_order_and_a_running_one_runs_on(service):
    client = service.client
    names = ["zulu", "a/b", "避難 1", "run-1"]
    for name in [*names[:-1], "", "gone"]:
        client.create(name, hall(0))
    client.create("fleeting", hall(), transient=True)
    client.ask("ams", destroy_world={"name": "gone"})
    assert {path.name for path in service.state.glob("worlds/*.sqlite")} == {
        f"{name.replace('/', '@')}.sqlite" for name in names
    }
    client.ask("zulu", run={"speed": 20})
    client.ask("a/b", run={"speed": 20})
    paused = client.ask("a/b", pause={})

    client = service.restart()
    assert list(client.worlds()) == names
    assert client.ask("a/b", progress={}) == paused
    running = client.ask("zulu", progress={})
    assert running.status == Progress.RUNNING
    wait_until(lambda: client.ask("zulu", progress={}).steps > running.steps)
    assert client.create("", hall()).name == "run-2"


@pytest.mark.threaded
def test_a_world_that_is_destroyed_as_it_is_made_or_restored_leaves_no_file(service):
    def destroy(client):
        return client.compose("ams", destroy_world={"name": "w"})

    client = service.client
    for delay_s in (0, 0.001, 0.003, 0.01):
        creation = {"name": "w", "scenario": document(OFFICE)}
        conversation = client.send(client.compose("ams", create_world=creation))
        time.sleep(delay_s)
        client.expect(client.send(destroy(client)))
        assert not service.file("w").exists()
        client.receive(conversation)
    client.create("w", OFFICE)
    client.ask("w", step={"count": 500})
    client = service.restart()
    client.expect(client.send(destroy(client)))
    assert service.restart().worlds() == {}
    assert list((service.state / "worlds").iterdir()) == []


def test_a_destruction_sent_again_after_a_crash_spares_a_namesake(service):
    def destroy(name, waited_ms=0):
        message = request(service.client, "ams", destroy_world={"name": name})
        message.content += ontology.Request(waited_ms=waited_ms).SerializeToString()
        service.client.expect(service.client.send(message))

    for name in ("gone", "reborn", "missed"):
        service.client.create(name, hall(0))
    destroy("gone")
    destroy("reborn")
    service.restart().create("reborn", hall(0))
    for name in ("gone", "reborn", "missed"):
        destroy(name, waited_ms=600_000)
    assert list(service.client.worlds()) == ["reborn"]
    with refused("no world"):
        destroy("gone", 1)
    destroy("reborn", 1)
    assert service.client.worlds() == {}


def test_a_clean_stop_leaves_one_file_and_no_journal(service):
    service.client.create("w", OFFICE)
    service.client.ask("w", run={"speed": 1})
    service.client.ask("w", event={"event": document("{close: west}")})
    service.stop()
    assert list((service.state / "worlds").iterdir()) == [service.file("w")]
    assert query(service.file("w"), "SELECT * FROM journal") == []


def test_a_world_at_rest_gets_a_snapshot(service):
    service.client.create("w", hall())
    service.client.run("w")
    wait_until(lambda: query(service.file("w"), "SELECT * FROM journal") == [])


@pytest.mark.parametrize("kill", [True, False])
def test_mail_is_answered_once(service, kill):
    def answers(client):
        mail = [one for one in client.drain() if one.sender.name.startswith("w.staff")]
        client.acknowledge(*mail)
        return [one.conversation_id for one in mail]

    def ask_speed(client, conversation):
        letter = client.mail("ann", "w.staff.0", b"speed", acl.QUERY_REF, receipt=True)
        letter.conversation_id = conversation
        assert client.receive(client.send(letter)).performative == acl.CONFIRM

    client = service.client.register("ann")
    client.create("w", hall(200, side=30))
    ask_speed(client, "early")
    client.ask("w", step={"count": 200})  # Long enough to replay that Ann is back by then.
    ask_speed(client, "late")
    client.ask("w", step={"count": 2})
    assert answers(client) == ["early", "late"]
    ask_speed(client, "unread")

    client = service.restart(kill=kill).register("ann")
    client.ask("w", step={"count": 2})
    assert answers(client) == ["unread"]


def test_a_body_is_its_agents_again_and_shares_its_life(service):
    client = service.client.register("ann", "ben")
    client.create("w", hall(0))
    for name, x in (("ann", 2), ("ben", 4)):
        client.ask("w", name, embody={"position": {"x": x, "y": 2}})
    client.ask("ams", deregister_agents={"names": ["ben"]})
    walk = request(client, "w", "ann", steer={"point": {"x": 2, "y": 6}})
    client.expect(client.send(walk))
    client.ask("w", step={"count": 10})

    client = service.restart().register("ann", "ben")
    with refused("has no body"):
        client.ask("w", "ben", locate={})
    assert client.receive(client.send(walk)).performative == acl.AGREE
    client.ask("w", step={"count": 100})
    assert client.expect(walk.conversation_id).position.y == pytest.approx(6, abs=0.3)


def test_what_a_limit_refused_stays_refused(service):
    (service.folder / "tight.yaml").write_text("limits: {people: 12}\n")
    client = service.restart("--config", "tight.yaml")
    client.create("w", hall(6))
    client.create("other", hall(4), transient=True)
    with refused("limits.people"):
        client.ask("w", spawn={"group": document("{count: 5}")})
    client.ask("w", spawn={"group": document("{count: 2}")})
    assert service.restart().ask("w", progress={}).agents == 8


def test_a_spawn_is_held_to_the_limits_unless_it_had_been_let_in(service):
    def spawn_and_crash(count):
        service.client.ask("w", run={"speed": 0.0001})  # At rest, it would soon have no journal.
        service.client.ask("w", spawn={"group": document(f"{{count: {count}}}")})
        service.kill()
        service.stop()

    (service.folder / "tight.yaml").write_text("limits: {people: 8}\n")
    service.client.create("w", hall(6))
    spawn_and_crash(5)
    assert service.start("--config", "tight.yaml").client.ask("w", progress={}).agents == 11

    service.restart()
    spawn_and_crash(4)
    [(position,)] = query(service.file("w"), "SELECT body FROM position")
    position += b"\x28\x01"  # unjudged = 1, as if the crash had come before the verdict.
    sql = "UPDATE position SET body = ?, checksum = ?"
    query(service.file("w"), sql, position, checksum("position", 0, position))
    assert service.start("--config", "tight.yaml").client.ask("w", progress={}).agents == 11
    assert service.restart().ask("w", progress={}).agents == 11


@pytest.mark.threaded
def test_a_world_keeps_its_owner(muster, start_daemon):
    allowed = make_keys(muster, muster.folder)
    muster.write("hall.yaml", hall())

    def start():
        words = ["--keys", allowed, "--listen", "tcp://127.0.0.1:*", "--state", "state"]
        daemon = start_daemon(*words)
        muster.environment["MUSTER_CONNECT"] = daemon.endpoint
        muster.environment["MUSTER_SERVER_KEY"] = str(allowed / "server.key")
        return daemon.process

    def act_as(name, *words, **options):
        return muster("world", *words, env={"MUSTER_KEY": f"{name}.key_secret"}, **options)

    first = start()
    act_as("ann", "create", "w", "hall.yaml")
    first.kill()
    first.wait()
    (allowed / "aaron.key").write_text((muster.folder / "eve.key").read_text())  # Read first.
    start()
    for other in ("ben", "eve"):
        assert "belongs to another" in act_as(other, "step", "w", code=None).stderr
    act_as("ann", "step", "w")
