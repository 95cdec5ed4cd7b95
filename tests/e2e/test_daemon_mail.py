"""Mail between client agents: it arrives as sent, in order and once, or its sender is told."""

import itertools
import random
from collections import Counter

import pytest
from raw_protocol import Daemon, Failure, Refusal, acl, directory, reply_of

NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("mail")) as running:
        yield running


@pytest.fixture
def pair(daemon):
    """Two connections with an agent each, and the agents' names."""
    a, b = (f"{letter}{next(NUMBERS)}" for letter in "ab")
    return daemon.client().register(a), a, daemon.client().register(b), b


def failure_about(sent, answer, receiver):
    assert (answer.performative, answer.sender.name) == (acl.FAILURE, "ams@muster")
    assert (answer.conversation_id, answer.protocol) == (sent.conversation_id, sent.protocol)
    assert (answer.in_reply_to, answer.serial) == (sent.reply_with, 0)
    assert answer.delivered_to == f"{sent.sender.name}@muster"
    failure = reply_of(answer).failure
    assert failure.agent == (receiver if "@" in receiver else f"{receiver}@muster")
    return failure


def test_every_performative_and_parameter_arrives_as_sent(pair):
    alice, a, bob, b = pair
    text = 'Åsa & "co" 火\\'
    extensions = [{"name": "X-odd", "value": text}]
    resolvers = [{"name": "r@far", "addresses": ["http://far/r"]}]
    details = {"addresses": ["http://far/acc"], "resolvers": resolvers, "extensions": extensions}
    texts = ["language", "encoding", "ontology", "protocol", "conversation_id", "reply_with"]
    for performative in range(1, 23):
        sent = acl.Message(
            performative=performative,
            sender={"name": f"{a}@muster", **details},
            receivers=[{"name": f"{b}@muster", **details}],
            reply_to=[{"name": "c@far", **details}, {"name": "d@muster"}],
            content=bytes(range(256)),
            reply_by_ms=1_893_553_445_678,
            extensions=extensions,
            **{name: name + text for name in [*texts, "in_reply_to"]},
        )
        assert len(sent.ListFields()) == 14
        alice.send(sent)
        got = bob.take()
        assert got.serial and got.delivered_to == f"{b}@muster"
        got.serial, got.delivered_to = 0, ""
        assert got == sent
    assert alice.drain() == []


def test_names_arrive_in_full_and_a_receiver_named_twice_gets_one_copy(pair):
    alice, a, bob, b = pair
    odd = f"Åsa & co.{b}\\"
    bob.register(odd)
    sent = alice.mail(a, [b, odd, f"{b}@muster"], reply_to=[{"name": "DF"}], receipt=True)
    sent.serial, sent.delivered_to = 7, "someone"
    alice.send(sent)
    names = [f"{b}@muster", f"{odd}@muster"]
    receipts = alice.drain()
    assert [receipt.performative for receipt in receipts] == [acl.CONFIRM] * 2
    assert [reply_of(receipt).receipt.name for receipt in receipts] == names
    copies = bob.drain()
    assert [copy.delivered_to for copy in copies] == names
    assert (copies[0].sender.name, copies[0].reply_to[0].name) == (f"{a}@muster", "df@muster")
    assert [receiver.name for receiver in copies[0].receivers] == [*names, names[0]]


def test_plain_mail_fares_the_same_by_the_short_cut(daemon, pair):
    """A sniffer makes all mail take the long way. Most of these messages are a little broken."""
    alice, a, bob, b = pair
    texts = {"protocol": "på", "language": "l", "reply_with": "r", "in_reply_to": "x" * 130}
    sound = [
        alice.mail(a, b, b"\x00\xff", reply_by_ms=-1, **texts),
        alice.mail(f"{a}@muster", f"{b}@muster", bytes(3000), reply_with="x" * 1024),
        alice.mail(a, b, reply_with="x" * 1025),
    ]
    dice = random.Random(3)
    envelopes = []
    for trial in range(3000):
        packed = bytearray(sound[trial % 3 if trial < 30 else 0].SerializeToString())
        at = dice.randrange(60 if len(packed) > 1000 else len(packed) - 125)
        if trial >= 3:
            byte = dice.choice([0, 0x80, packed[at] ^ 1 << dice.randrange(8), dice.randrange(128)])
            packed[at : at + dice.randrange(2)] = [byte]
        size = acl.Envelope(version=len(packed)).SerializeToString()[1:]
        envelopes.append(b"\x08\x01\x12" + size + packed)

    def outcome():
        alice.socket.send(b"".join(envelopes))
        answers, copies = alice.drain(), bob.drain()
        bob.acknowledge(*copies)
        for message in answers + copies:
            message.serial = 0
        return answers, copies

    answers, copies = outcome()
    assert min(len(answers), len(copies)) > 100
    sniffer = daemon.client()
    sniffer.expect(sniffing := sniffer.send(sniffer.compose("ams", sniff={"agents": ["none"]})))
    assert outcome() == (answers, copies)
    sniffer.cancel("ams", sniffing)


def test_a_name_means_what_it_does_at_that_point_of_the_envelope(pair):
    alice, a, bob, b = pair
    alice.register(guest := f"{a}-guest")
    for sender, receiver, code in [(a, guest, "NOT_FOUND"), (guest, b, "REFUSED")]:
        leave = alice.compose("ams", deregister_agents={"names": [guest]})
        early, late = (alice.mail(sender, receiver, word) for word in [b"early", b"late"])
        alice.send(early, leave, late)
        with pytest.raises(Refusal, match=code):
            alice.expect(late.conversation_id)
        assert [got.content for got in alice.drain() + bob.drain() if got.serial] == [b"early"]
        alice.register(guest)

    alice.send(alice.mail(a, b, b"own"), forged := alice.mail(b, b), alice.mail(a, a, b"self"))
    with pytest.raises(Refusal, match="no agent of this connection"):
        alice.expect(forged.conversation_id)
    assert [got.content for got in bob.drain() + alice.drain()] == [b"own", b"self"]


def test_nobody_can_make_a_receivers_envelope_unreadable(pair):
    alice, a, bob, b = pair
    field_zero = b"\x80\x00\x01"  # protobuf-c takes it; other parsers do not.
    packed = alice.mail(a, b, b"tainted").SerializeToString() + field_zero
    alice.socket.send(b"\x08\x01\x12" + bytes([len(packed)]) + packed)
    with pytest.raises(Refusal, match="up to 16384 agents"):
        alice.expect(alice.send(alice.mail(a, b, extensions=[{}] * 16_383)))
    assert [message.content for message in bob.drain()] == [b"tainted"]


def test_a_number_of_over_64_bits_is_not_passed_on_as_it_came(pair):
    alice, a, bob, b = pair
    sound = alice.mail(a, b, reply_by_ms=-1).SerializeToString()
    alice.socket.send(b"\x08\x01\x12" + bytes([len(sound)]) + sound[:-1] + b"\x7f")
    assert alice.drain() == []
    envelopes = iter(bob.socket.recv, None)
    packed = next(each for each in envelopes if acl.Envelope.FromString(each).messages)
    assert b"\xff" * 9 + b"\x01" in packed


def test_the_platforms_own_agents_get_receipts_too(pair):
    alice, a, _, _ = pair
    query = alice.compose("DF", a, search_entries={})
    query.receipt = True
    alice.send(query)
    receipt, answer = alice.drain()
    assert (reply_of(receipt).receipt.name, answer.sender.name) == ("df@muster", "df@muster")


def test_a_call_for_proposals_reaches_1024_bidders(pair):
    alice, a, bob, b = pair
    bidders = [f"{b}.{number}" for number in range(1024)]
    bob.register(*bidders)
    alice.send(alice.mail(a, bidders, performative=acl.CFP))
    assert [bob.receive().delivered_to for _ in bidders] == [f"{name}@muster" for name in bidders]
    with pytest.raises(Refusal, match="1 to 1024 receivers"):
        alice.expect(alice.send(alice.mail(a, [b, *bidders])))
    assert bob.drain() == []


def test_mail_for_an_unknown_or_gone_agent_fails(pair):
    alice, a, bob, b = pair
    untaken, taken = (alice.mail(a, b, protocol="p", reply_with=word) for word in ["one", "two"])
    alice.send(untaken, taken)
    bob.take(taken.conversation_id)
    bob.ask("ams", deregister_agents={"names": [b]})
    assert "deregistered" in failure_about(untaken, alice.receive(), b).message

    for receiver in [b, "nobody", "nobody@far"]:
        alice.send(sent := alice.mail(a, receiver, reply_with="r", receipt=True))
        assert failure_about(sent, alice.receive(), receiver).code == Failure.NOT_FOUND
    assert alice.drain() == []


@pytest.mark.parametrize("suspended", [False, True])
def test_a_full_mailbox_fails_until_mail_is_taken(pair, suspended):
    alice, a, bob, b = pair
    if suspended:
        bob.change(b, "suspend", sender=b)
    sent = [alice.mail(a, b, b"%d" % number) for number in range(10_001)]
    alice.send(*sent)
    assert "is full" in failure_about(sent.pop(), alice.receive(), b).message
    if suspended:
        bob.change(b, "resume", sender=b)
    got = bob.drain()
    assert [message.content for message in got] == [message.content for message in sent]

    bob.acknowledge(got[5], got[5])
    bob.drain()
    alice.send(alice.mail(a, b, b"fits"), last := alice.mail(a, b))
    failure_about(last, alice.receive(), b)
    assert [message.content for message in bob.drain()] == [b"fits"]


def test_held_mail_is_limited_in_bytes_too(pair):
    alice, a, _, b = pair
    alice.change(b, "suspend")
    sent = [alice.mail(a, b, bytes(33 << 20)) for _ in range(3)]
    for message in sent:
        alice.send(message)
    assert "is full" in failure_about(sent[2], alice.receive(), b).message
    alice.change(b, "destroy")
    assert [answer.conversation_id for answer in alice.drain()] == [
        message.conversation_id for message in sent[:2]
    ]


def test_only_the_receiver_accounts_for_a_copy(pair):
    alice, a, bob, b = pair
    alice.send(sent := alice.mail(a, b))
    got = bob.receive()
    alice.acknowledge(got)
    alice.drain()
    report = acl.Envelope(version=1, taken=[got.serial + 1, got.serial + (1 << 24), 2**64 - 1])
    report.undelivered.add(serial=got.serial, reason="out to lunch")
    bob.socket.send(report.SerializeToString())
    bob.socket.send(report.SerializeToString())
    assert bob.drain() == []
    (answer,) = alice.drain()
    assert "out to lunch" in failure_about(sent, answer, b).message


def test_a_sender_must_be_an_agent_of_the_connection(pair):
    alice, a, bob, b = pair
    for sender in [b, "nobody", "ams", f"{a}@far"]:
        for receiver in [b, "ams"]:
            with pytest.raises(Refusal, match=r"REFUSED.*no agent of this connection"):
                alice.expect(alice.send(alice.mail(sender, receiver)))
    with pytest.raises(Refusal, match=r"REFUSED.*needs a sender"):
        alice.expect(alice.send(alice.mail(None, b)))
    for performative in [0, 23, -1]:
        with pytest.raises(Refusal, match="22 performatives"):
            alice.expect(alice.send(alice.mail(a, b, performative=performative)))
    assert bob.drain() == []


def test_errors_draw_no_endless_answers(pair):
    alice, a, _, _ = pair
    alice.send(alice.mail(a, ["ams", "DF"], performative=acl.NOT_UNDERSTOOD))
    assert alice.drain() == []
    alice.send(alice.mail(a, "ams", performative=acl.FAILURE))
    assert [answer.performative for answer in alice.drain()] == [acl.NOT_UNDERSTOOD]


@pytest.mark.parametrize("seed", range(3))
def test_each_message_is_taken_once_in_order_or_fails_once(daemon, seed):
    """While agents come, go and change state, and clients are slow to take their mail."""
    dice = random.Random(seed)
    writer = daemon.client().register(*(senders := [f"s{seed}.{i}" for i in range(3)]))
    readers = [daemon.client() for _ in range(3)]
    owners = {f"r{seed}.{i}": readers[i % 3] for i in range(6)}
    sent, taken, untaken = [], [], {name: [] for name in owners}

    def collect(reader):
        for message in reader.drain():
            name = message.delivered_to.removesuffix("@muster")
            if message.serial:
                untaken[name].append(message)
            elif reply_of(message).agent.state == directory.REMOVED:
                untaken[name].clear()

    for step in range(600):
        name, luck = dice.choice(list(owners)), dice.random()
        owner = owners[name]
        try:
            if luck < 0.45:
                receivers = dice.sample(list(owners), dice.randint(1, 3))
                tag = f"step {step:03}"
                writer.send(writer.mail(dice.choice(senders), receivers, conversation_id=tag))
                sent += [(tag, f"{receiver}@muster") for receiver in receivers]
                writer.worlds()
            elif luck < 0.65:
                collect(owner)
                count = dice.randint(0, len(untaken[name]))
                taken += untaken[name][:count]
                owner.acknowledge(*untaken[name][:count])
                del untaken[name][:count]
                owner.worlds()
            elif luck < 0.8:
                owner.register(name, state=dice.choice(["INITIATED", "ACTIVE", "ACTIVE"]))
            elif luck < 0.85:
                owner.change(name, "wait", sender=name)
            else:
                writer.change(name, dice.choice(["invoke", "suspend", "resume"] * 2 + ["destroy"]))
        except Refusal:
            pass
    for reader in readers:
        reader.ask("ams", deregister_agents={"all": True})

    failed = [(m.conversation_id, reply_of(m).failure.agent) for m in writer.drain()]
    arrived = [(message.conversation_id, message.delivered_to) for message in taken]
    assert Counter(arrived + failed) == Counter(sent)
    assert min(len(arrived), len(failed)) > 50
    for name in owners:
        steps = [tag for tag, receiver in arrived if receiver == f"{name}@muster"]
        assert steps == sorted(steps)
