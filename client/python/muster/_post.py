"""Sorts what arrives on a connection: answers to those who asked, and mail to its agents."""

import itertools
import os
import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol
from weakref import WeakValueDictionary

from . import _renewal
from ._dial import Line
from ._errors import Closed, Error, Failed, log
from ._ledger import Ledger
from ._link import Broken, Link
from ._mailbox import Filter, Mailbox
from ._message import ACTS, PROTOCOLS, answering, pack, platform_error, platform_reply, unpack
from ._schema import Request, Wire, words

# The kinds of conversation whose stragglers are known by their id alone.
EXCHANGE, CALL = "x", "cfp"

_STATES = words("LifeState")


@dataclass(eq=False, frozen=True)
class Claim:
    """Keeps a conversation's messages from whoever else reads the agent's mail."""

    conversation_id: str
    wants: Filter
    put: Callable[[Wire], None]
    wind_up: Callable[[Error], None]  # Called if the agent or the connection ends first.
    mailbox: Mailbox | None = None  # Where `put` keeps them, if it does.


class Question(Protocol):
    """One to the platform's agents, for as long as somebody cares for its answers."""

    answers: Mailbox

    def hear(self, answer: Wire) -> None: ...
    def renew(self) -> None: ...
    def awaits_transient_world(self) -> bool: ...


class Post:
    def __init__(self, line: Line, patience_s: float) -> None:
        self._token = os.urandom(6).hex()
        self._numbers = itertools.count(1)
        question = Request(describe_agent={"name": "ams"}).SerializeToString()
        probe = pack("", "ams", "query-ref", question, self.new_exchange("query-ref"))
        self.link = Link(line, probe, self, patience_s)
        self.lock = self.link.lock
        self.platform = ""
        self.seats: dict[str, Seat] = {}
        self.with_mail: OrderedDict[Seat, None] = OrderedDict()  # Some may be empty by now.
        self.mail_came = threading.Condition(self.lock)
        self.exchanges: WeakValueDictionary[str, Question] = WeakValueDictionary()
        self.ledger = Ledger()
        self.departures = threading.Lock()  # Two threads must not deregister one agent.
        self.link.start()

    def new_id(self, kind: str = "c") -> str:
        return f"{self._token}-{kind}-{next(self._numbers)}"

    def new_exchange(self, act: str) -> dict[str, str]:
        """The parameters of a question to one of the platform's agents."""
        return {
            "language": "protobuf",
            "ontology": "muster",
            "protocol": PROTOCOLS[act],
            "conversation_id": self.new_id(EXCHANGE),
        }

    def made(self, conversation_id: str, kind: str) -> bool:
        return conversation_id.startswith(f"{self._token}-{kind}-")

    def full_name(self, name: str) -> str:
        return name if "@" in name else f"{name}@{self.platform}"

    def on_message(self, message: Wire) -> None:
        if not message.serial and self.made(message.conversation_id, EXCHANGE):
            if exchange := self.exchanges.get(message.conversation_id):
                exchange.hear(message)
        elif not message.serial and self.made(message.conversation_id, _renewal.RENEWAL):
            _renewal.hear(self, message)
        elif seat := self.seats.get(message.delivered_to):
            seat.deliver(message)
        elif message.serial:
            self.link.give_back(message, "its process knows no such agent")
        elif error := platform_error(message):
            if not (message.receivers or message.conversation_id):
                # Nobody can tell whose message or answer was lost, so all would wait for ever.
                raise Failed(f"the daemon gave up on this connection's mail: {error}")
            log.warning("mail was not delivered: %s", error)

    def may_return(self) -> bool:
        """A transient world ends with the link, and its name may then be given to another's."""
        awaited = any(each.awaits_transient_world() for each in self.exchanges.values())
        return not (awaited or self.ledger.transient_worlds)

    def on_break(self) -> None:
        _renewal.note_break(self)

    def on_return(self) -> None:
        _renewal.renew(self)

    def on_end(self, why: Error) -> None:
        if self.link.away and any(seat.mail_at_stake for seat in self.seats.values()):
            log.warning("mail that was on its way may have been lost: %s", why)
        for exchange in self.exchanges.values():
            exchange.answers.notify()
        for seat in list(self.seats.values()):
            seat.vacate(why)
        self.mail_came.notify_all()


class Seat:
    """A registered agent's place at the connection. Its users hold the lock."""

    __slots__ = ("changes", "claims", "mail_at_stake", "mailbox", "name", "post")

    def __init__(self, post: Post, name: str) -> None:
        self.post, self.name = post, name
        self.mailbox = Mailbox(post.link)
        self.claims: dict[str, list[Claim]] = {}
        self.changes = 0  # Of its life-cycle state.
        self.mail_at_stake = False  # A broken link may have lost some.

    @property
    def registered(self) -> bool:
        return self.post.seats.get(self.name) is self

    def claim(self, claim: Claim) -> None:
        self.claims.setdefault(claim.conversation_id, []).append(claim)

    def release(self, claim: Claim) -> None:
        """What the conversation has not read becomes ordinary mail."""
        claims = self.claims.get(claim.conversation_id, [])
        if claim in claims:
            claims.remove(claim)
            if not claims:
                del self.claims[claim.conversation_id]
            for letter in claim.mailbox.remove(lambda _: True) if claim.mailbox else ():
                self.deliver(letter)

    def deliver(self, message: Wire) -> None:
        for claim in reversed(self.claims.get(message.conversation_id, ())):
            if claim.wants(message):
                claim.put(message)
                return
        if not (self._take_news(message) or self._take_late_bid(message)):
            self.mailbox.put(message)
            self.post.with_mail[self] = None
            self.post.mail_came.notify_all()

    def note_change(self) -> None:
        self.changes += 1
        self.mailbox.notify()

    def wind_up(self, why: Error) -> None:
        """From here on the agent takes nothing, and its conversations are over."""
        self.mailbox.close(why)
        for claim in [claim for claims in self.claims.values() for claim in claims]:
            claim.wind_up(why)
            self.release(claim)

    def vacate(self, why: Error) -> None:
        """The daemon knows the agent no more."""
        if self.registered:
            del self.post.seats[self.name]
            self.post.ledger.forget(self.name)
        self.wind_up(why)
        self.post.with_mail.pop(self, None)
        unread = [error for error in map(platform_error, self.mailbox.letters) if error]
        self.mailbox.letters.clear()
        if unread:
            log.warning(
                "%s ended without reading that %d of its messages had not been delivered: %s",
                *(self.name, len(unread), unread[0]),
            )

    def _take_news(self, message: Wire) -> bool:
        reply = platform_reply(message) if message.protocol == "muster-life-cycle" else None
        if reply is None or not reply.HasField("agent"):
            return False
        link = self.post.link
        lapsed = message.conversation_id == "muster-lease"
        if lapsed and link.endpoint.startswith("tcp://") and link.would_return:
            raise Broken("the link was cut for longer than its lease")
        self.note_change()
        self.post.ledger.note_state(self.name, reply.agent.state)
        if _STATES.get(reply.agent.state) == "removed":
            self.vacate(Closed(f"{self.name} was removed from the platform"))
        return True

    def _take_late_bid(self, message: Wire) -> bool:
        """An open call would have claimed it."""
        if not message.serial or not self.post.made(message.conversation_id, CALL):
            return False
        act = ACTS.get(message.performative)
        if act not in ("propose", "refuse"):
            return False
        self.post.link.acknowledge(message)
        if act == "propose":
            bid = unpack(message)
            to = bid.reply_to or bid.sender
            self.post.link.send(pack(self.name, to, "reject-proposal", "late", answering(bid)))
        return True
