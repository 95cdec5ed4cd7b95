"""What each role may do, on the wire."""

import pytest
import zmq
from gateways import platform
from keyed import keyed, make_keys, unauthorised
from other_platform import reserved_address
from raw_protocol import Client, Failure, Refusal, acl, document, hall, reply_of
from viewers import Viewer, view_command

__all__ = ["keyed"]

LOOKS = {
    "ams": ["platform", "worlds", "kinds", "search_agents"],
    "df": ["search_entries", "watch_entries"],
    "hall": ["progress", "summary", "results", "arrivals", "run_ends"],
}
ENROLMENT = ["register_agents", "modify_agent", "deregister_agents"]
COMMANDS = ["run", "pause", "step", "event", "spawn", "embody", "steer", "disembody"]


def entry(name):
    return {"agent": {"name": name}, "services": [{"name": "s", "type": "t"}]}


def test_an_observer_only_looks(keyed):
    keyed.client("ann").create("hall", hall())
    olga = keyed.client("olga")
    for to, actions in LOOKS.items():
        for action in actions:
            olga.ask(to, **{action: {}})
    changes = {
        "ams": ["create_world", "destroy_world", "check_scenario", "change_state", *ENROLMENT],
        "df": ["register_entry", "modify_entry", "deregister_entry"],
        "hall": COMMANDS,
    }
    assert unauthorised(olga, "ams", sniff={})
    for to, actions in changes.items():
        for action in actions:
            assert unauthorised(olga, to, **{action: {}}), action
    with pytest.raises(Refusal, match="another's world"):
        olga.expect(olga.send(olga.mail(None, "hall.staff")))


def test_a_world_obeys_its_creators_key_and_administrators(keyed, scratch):
    keyed.client("ann").create("hall", hall())
    ben = keyed.client("ben").register("bob")
    for action in COMMANDS:
        assert unauthorised(ben, "hall", "bob", **{action: {}}), action
    assert unauthorised(ben, "ams", destroy_world={"name": "hall"})
    for target in ("hall.staff", "hall.staff.0@muster"):
        assert unauthorised(ben, "ams", change_state={"target": target, "transition": "SUSPEND"})
        with pytest.raises(Refusal, match="another's world"):
            ben.expect(ben.send(ben.mail("bob", target)))
    assert ben.ask("hall", progress={}).steps == 0

    local = Client(keyed.socket(zmq.DEALER, None))
    local.socket.connect(f"ipc://{scratch}/bus")
    for steps, client in enumerate((keyed.client("ann"), keyed.client("root"), local), 1):
        assert client.ask("hall", step={"count": 1}).steps == steps
    assert keyed.client("ann").change("hall.staff", "suspend") == (10, 0)
    local.create("local", hall())
    assert unauthorised(ben, "local", pause={})


def test_agents_and_subscriptions_are_their_owners(keyed):
    ann = keyed.client("ann").register("amy", group="wardens")
    ben = keyed.client("ben").register("bob", group="wardens")
    assert unauthorised(ben, "ams", "amy", worlds={})
    with pytest.raises(Refusal, match="no agent of this connection"):
        ben.expect(ben.send(ben.mail("amy", "bob")))
    assert unauthorised(ben, "ams", change_state={"target": "amy", "transition": "DESTROY"})
    assert unauthorised(ben, "ams", deregister_agents={"names": ["amy"]})
    assert unauthorised(ben, "ams", modify_agent={"name": "amy"})
    assert unauthorised(ben, "ams", sniff={"agents": ["amy"]})
    ben.send(ben.mail("bob", "amy", b"hello"))
    assert ann.take().content == b"hello"
    assert ben.change("wardens", "suspend") == (1, 1)
    assert ben.describe("amy").state == ben.describe("ams").state
    assert keyed.client("ann").change("amy", "suspend") == (1, 0)
    assert keyed.client("root").change("wardens", "resume") == (2, 0)

    ann.create("hall", hall())
    subscription = ann.subscribe("hall")
    with pytest.raises(Refusal, match="NOT_FOUND"):
        ben.cancel("hall", subscription)
    ann.cancel("hall", subscription)


def test_an_entry_in_the_df_holds_its_name(keyed):
    ann, ben = keyed.client("ann").register("amy"), keyed.client("ben")
    ann.create("hall", hall())
    ann.ask("df", register_entry=entry("printer"))
    for name in ("amy", "amy@muster", "hall.staff.0", "someone@abroad", "printer"):
        assert unauthorised(ben, "df", register_entry=entry(name)), name
    assert unauthorised(ben, "df", modify_entry=entry("printer"))
    assert unauthorised(ben, "df", deregister_entry={"name": "printer"})
    assert unauthorised(ben, "ams", register_agents={"agents": [{"name": "printer"}]})
    order = {"name": "printer", "scenario": document(hall())}
    assert unauthorised(ben, "ams", create_world=order)

    keyed.client("root").ask("df", modify_entry=entry("printer"))
    ann.register("printer").ask("df", "printer", deregister_entry={})


def test_other_platforms_are_one_user(muster):
    keys = ["--mtp-commands", "--keys", make_keys(muster, muster.folder)]
    with (
        reserved_address() as address,
        platform("west", f"http://{address}/acc") as west,
        platform("east", west.url, address=address, more=keys) as east,
    ):
        west.client.register("wes")
        east.client.create("hall", hall())

        def ask(to, **action):
            message = west.client.compose(f"{to}@east", "wes", **action)
            message.receivers[0].addresses.append(east.url)
            return west.receive(west.client.send(message))

        for answer in (ask("hall", pause={}), ask("ams", sniff={})):
            assert reply_of(answer).failure.code == Failure.REFUSED
        order = {"name": "theirs", "scenario": document(hall())}
        assert ask("ams", create_world=order).performative == acl.INFORM
        assert ask("theirs", pause={}).performative == acl.INFORM


def test_the_viewer_is_an_observer_without_its_token(muster, start_daemon, scratch):
    words = ["--listen", "tcp://127.0.0.1:*", "--http", "127.0.0.1:*", "--backend", "cpu"]
    daemon = start_daemon(*words, "--keys", make_keys(muster, muster.folder))
    keys = ["--key", "ann.key_secret", "--server-key", "allowed/server.key"]
    scenario = muster.write("hall.yaml", hall())
    muster("world", "create", "hall", scenario, "--connect", daemon.endpoint, *keys)
    (file,) = scratch.glob("viewer-*.url")
    viewer = Viewer(file.read_text().strip())
    viewer.post("step", world="hall")
    viewer.get("messages", after=0)

    viewer.token = ""
    assert viewer.frame(world="hall")["steps"] == 1
    viewer.post("step", 401, world="hall")
    viewer.get("messages", 401, after=0)


def test_the_viewer_of_a_run_has_the_commands_key(muster, keyed):
    scenario = muster.write("hall.yaml", hall())
    viewer = view_command(muster, "run", scenario, "--view", env=keyed.env("root"))
    viewer.post("pause", world=viewer.get("session")["world"])
    viewer.get("messages", after=0)
    viewer.token = ""
    viewer.get("messages", 401, after=0)
