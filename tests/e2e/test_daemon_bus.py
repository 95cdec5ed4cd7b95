"""The bus: ACL, its errors, and clients that misbehave."""

import random

import pytest
import zmq
from raw_protocol import (
    Daemon,
    Failure,
    Progress,
    Refusal,
    acl,
    document,
    hall,
    reply_of,
    wait_until,
)


@pytest.fixture
def daemon(tmp_path):
    with Daemon(tmp_path) as running:
        yield running


def assert_not_understood(answer, cause):
    failure = reply_of(answer).failure
    assert (answer.performative, failure.code) == (acl.NOT_UNDERSTOOD, Failure.INVALID)
    assert cause in failure.message


def test_an_answer_continues_the_conversation(daemon):
    client = daemon.client().register("Åsa & co\\")
    client.create("w", hall())
    client.ask("w", step={"count": 3})
    message = client.compose("w@muster", progress={})
    message.sender.name = "Åsa & co\\"
    message.protocol, message.reply_with = "fipa-query", "ticket"
    answer = client.receive(client.send(message))
    assert (answer.performative, answer.sender.name) == (acl.INFORM, "w@muster")
    assert [receiver.name for receiver in answer.receivers] == ["Åsa & co\\@muster"]
    assert (answer.delivered_to, answer.serial) == ("Åsa & co\\@muster", 0)
    assert (answer.protocol, answer.in_reply_to) == ("fipa-query", "ticket")
    assert (answer.language, answer.ontology, reply_of(answer).tick) == ("protobuf", "muster", 3)


def test_each_receiver_answers_and_an_unknown_one_fails(daemon):
    client = daemon.client()
    client.create("east", hall())
    message = client.compose("east", progress={})
    message.receivers.extend([acl.AgentId(name=name) for name in ["eats", "east@elsewhere", ""]])
    client.send(message)
    answers = [client.receive() for _ in range(4)]
    failures = [
        reply_of(answer).failure for answer in answers if answer.performative == acl.FAILURE
    ]
    assert [failure.code for failure in failures] == [Failure.NOT_FOUND] * 3
    assert "'eats'; the nearest is 'east'" in failures[0].message


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("performative", acl.CFP, "takes only"),
        ("performative", 99, "takes only"),
        ("performative", acl.REQUEST, "as QUERY_REF"),
        ("ontology", "weather", "ontology"),
        ("language", "fipa-sl", "language"),
        ("content", b"\xff\xff", "not valid protobuf"),
        ("content", b"", "no action"),
        ("content", b"\xfa\x7f\x00", "no action"),
        ("content", b"\x12\x05\x0a\x03a\x00b", "without NUL"),
        ("reply_with", "x" * 1025, "1024 bytes"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_flawed_message_is_not_understood(daemon, field, value, cause):
    client = daemon.client()
    client.create("w", hall())
    for message in [client.compose("ams", worlds={}), client.compose("w", progress={})]:
        setattr(message, field, value)
        assert_not_understood(client.receive(client.send(message)), cause)


def test_a_flawed_envelope_is_not_understood(daemon):
    client = daemon.client()
    sound = client.compose("ams", worlds={})
    assert_not_understood(client.receive(client.send(sound, version=2)), "version 2")
    client.send(client.compose("ams", pause={}))
    assert_not_understood(client.receive(), "must be sent to a world")
    client.send(acl.Message(performative=acl.REQUEST))
    assert_not_understood(client.receive(), "receivers")

    packed = acl.Envelope(version=1, messages=[sound]).SerializeToString()
    for parts, cause in [
        ([packed[:-1]], "not valid protobuf"),
        ([packed.replace(b"ams", b"\xe5ms")], "UTF-8"),
        ([b"", packed], "single"),
        ([packed] * 500, "single"),
        ([b"\x08\x01" + b"\x12\x00" * 1_000_000], "up to 65536 messages"),
        ([b"\x08\x01\x12\x80\x89\x7a" + b"\x1a\x00" * 1_000_000], "too much memory"),
    ]:
        client.socket.send_multipart(parts)
        assert_not_understood(client.receive(""), cause)
    assert client.worlds() == {} and client.inbox == []


def test_an_oversized_envelope_costs_only_its_connection(daemon):
    client, bystander = daemon.client(), daemon.client()
    bystander.create("w", hall(), transient=True)
    closed = client.socket.get_monitor_socket(zmq.EVENT_DISCONNECTED)
    client.socket.send(bytes(129 << 20), copy=False)
    assert closed.poll(60_000)
    assert list(bystander.worlds()) == ["w"]


def test_mutated_requests_each_get_one_answer(daemon):
    client = daemon.client()
    client.create("w", hall(), record=True)
    sound = [
        client.compose("w", event={"event": document("{close: east, at: 5}")}),
        client.compose("w", run={"until_s": 1, "speed": 1000}),
        client.compose("w", arrivals={"first_id": 2**32 - 1}),
        client.compose("w", chunks={"first": 2**64 - 1}),
        client.compose("w", summary={"first_stuck": 7}),
        client.compose("w", spawn={}),
        client.compose("ams", check_scenario={}),
    ]
    dice = random.Random(1)
    for trial in range(700):
        message = acl.Message()
        message.CopyFrom(sound[trial % len(sound)])
        content = bytearray(message.content)
        if trial >= len(sound):
            content[dice.randrange(len(content))] = dice.randrange(256)
        message.content, message.conversation_id = bytes(content), f"trial {trial}"
        answer = client.receive(client.send(message))
        assert reply_of(answer).HasField("failure") == (answer.performative != acl.INFORM)
    assert client.ask("w", pause={}).agents == 10 and client.inbox == []


@pytest.mark.threaded
def test_the_bus_answers_while_a_world_steps(daemon):
    client = daemon.client()
    client.create("w", hall(500, side=40))
    stepping = client.send(client.compose("w", step={"count": 2**32 - 1}))
    wait_until(lambda: client.worlds()["w"].steps > 0)
    assert client.worlds()["w"].status == Progress.RUNNING and client.inbox == []
    with pytest.raises(Refusal, match="taking steps"):
        client.ask("w", run={})
    assert client.ask("w", pause={}) == client.expect(stepping)


@pytest.mark.threaded
def test_the_bus_answers_during_a_set_up_whose_mail_waits_up_to_a_limit(daemon):
    client = daemon.client()
    order = {"name": "w", "scenario": document(hall(100_000, side=400))}
    creation = client.compose("ams", create_world=order)
    queries = [client.compose("w", progress={}) for _ in range(1025)]
    listing = client.send(creation, *queries, client.compose("ams", worlds={}))
    assert list(client.expect(listing).worlds) == []
    with pytest.raises(Refusal, match="REFUSED: the mailbox of 'w' is full"):
        client.expect(queries.pop().conversation_id)
    assert client.expect(creation.conversation_id).name == "w"
    assert [client.receive().conversation_id for _ in queries] == [
        query.conversation_id for query in queries
    ]


@pytest.mark.threaded
def test_a_flood_is_answered_in_full_and_others_keep_their_turn(daemon):
    flooder, other = daemon.client(rcvhwm=1, sndhwm=0), daemon.client()
    sent = [flooder.send(flooder.compose("ams", worlds={})) for _ in range(20_000)]
    assert other.worlds() == {}
    assert [flooder.receive().conversation_id for _ in sent] == sent


def costly_searches(client, count):
    """Each reads every agent, and finds none."""
    search = client.compose("ams", search_agents={"like": {"ownership": "nobody"}})
    return acl.Envelope(version=1, messages=[search] * count).SerializeToString()


def test_one_envelope_of_costly_searches_does_not_take_the_others_turn(daemon):
    flooder, other = daemon.client(), daemon.client()
    flooder.register(*map(str, range(20_000)))
    last = flooder.compose("ams", register_agents={"agents": [{"name": "last"}]})
    tail = acl.Envelope(messages=[last]).SerializeToString()
    flooder.socket.send(costly_searches(flooder, 65_000) + tail)
    flooder.receive()
    for _ in range(10):
        assert other.search(name="last") == []


def test_what_cannot_wait_for_its_turn_fails(daemon):
    flooder = daemon.client()
    flooder.register(*map(str, range(20_000)))
    flooder.socket.send(costly_searches(flooder, 65_000))
    flooder.send(flooder.mail("0", "1", bytes(65 << 20)))
    with pytest.raises(Refusal, match=r"FAILED.*wait for their turn"):
        flooder.expect(flooder.send(flooder.mail("0", "1")))


def nested(depth):
    """Field 2 within itself, which is Envelope.messages, Message.sender and AgentId.addresses."""
    heads, size = [], 0
    for _ in range(depth):
        length = acl.Envelope(version=size).SerializeToString()[1:] or b"\x00"
        heads.append(b"\x12" + length)
        size += len(heads[-1])
    return b"".join(reversed(heads))


def test_deep_or_mutated_envelopes_harm_nobody(daemon):
    client, bystander = daemon.client().register("a"), daemon.client().register("b", "c")
    for deep in [nested(10_000), b"\x0b" * 100_000]:
        client.socket.send(b"\x08\x01" + deep)
        assert client.receive().performative == acl.NOT_UNDERSTOOD
        message = client.compose("ams", worlds={})
        message.content = deep
        assert client.receive(client.send(message)).performative == acl.NOT_UNDERSTOOD

    messages = [
        client.mail("a", ["a", "df", "x@far"], b"hello", receipt=True, reply_to=[{"name": "a"}]),
        client.compose("ams", register_agents={"agents": [{"name": "new", "group": "crew"}]}),
        client.compose("ams", "new", modify_agent={"addresses": ["here"]}),
        client.compose("ams", search_agents={"like": {"group": "crew"}, "page": bytes(16)}),
        client.compose("ams", change_state={"target": "crew", "transition": "SUSPEND"}),
        client.compose("ams", deregister_agents={"names": ["new"]}),
    ]
    sound = acl.Envelope(version=1, messages=messages, taken=[1 << 24], undelivered=[{"serial": 1}])
    dice = random.Random(2)
    for _ in range(2000):
        packed = bytearray(sound.SerializeToString())
        packed[dice.randrange(len(packed))] = dice.choice([0, 0x80, 0xFF, dice.randrange(256)])
        client.socket.send(packed)
    end = client.compose("ams", worlds={})
    end.conversation_id = "the end"
    client.expect(client.send(end))
    bystander.send(bystander.mail("b", "c", b"still here"))
    assert [message.content for message in bystander.drain()] == [b"still here"]


@pytest.mark.threaded
def test_clients_that_leave_in_mid_flood_harm_nobody(daemon):
    bystander = daemon.client()
    for number in range(100):
        leaver = daemon.client(sndhwm=0, linger=number % 3)
        order = {"agents": [{"name": f"a{number}"}], "lease_s": 0.01}
        leaver.send(leaver.compose("ams", register_agents=order))
        if number % 2:
            leaver.receive()
        for _ in range(60):
            leaver.send(leaver.mail(f"a{number}", f"a{number}"))
        leaver.socket.close()
    wait_until(lambda: not bystander.search(kind="client"))


@pytest.mark.slow
def test_a_client_that_reads_nothing_is_told_what_it_lost(daemon):
    deaf, other = daemon.client(rcvhwm=1), daemon.client()
    other.create("w", hall(40_000, side=250))
    queries = [deaf.compose("w", arrivals={}) for _ in range(250)]
    deaf.send(*queries, deaf.compose("w", step={}))
    wait_until(lambda: other.ask("w", progress={}).steps == 1)

    received = 0
    while (answer := deaf.receive()).performative == acl.INFORM:
        received += 1
    assert reply_of(answer).failure.message.startswith(f"{251 - received} messages")
    assert deaf.ask("w", progress={}).steps == 1


@pytest.mark.threaded
def test_what_a_client_held_ends_with_its_connection(daemon):
    leaver, stayer = daemon.client(), daemon.client()
    name = leaver.create("", hall(), transient=True, record=True).name
    leaver.create("named", hall())
    stayer.create("kept", hall(), transient=True)
    for _ in range(256):
        leaver.subscribe("named")
    with pytest.raises(Refusal, match="limit of 256 subscriptions"):
        stayer.subscribe("named")
    subscription = stayer.subscribe(name)

    leaver.socket.close()
    with pytest.raises(Refusal, match=r"NOT_FOUND.*creator has left"):
        stayer.expect(subscription)
    assert list(stayer.worlds()) == ["named", "kept"]
    assert stayer.run("named").status == Progress.COMPLETE
