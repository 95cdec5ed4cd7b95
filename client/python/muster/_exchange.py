"""Questions to the AMS, the DF and worlds, which answer in the platform's ontology."""

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from ._errors import Closed, Error, Failed, Invalid, NotFound, Timeout, Unavailable, error_from
from ._mailbox import Deadline, Mailbox
from ._message import ACTS, pack
from ._post import Post, Seat
from ._renewal import broken_off, send_ledger
from ._schema import Reply, Request, Wire

T = TypeVar("T")

FOREVER = Deadline(None)  # A daemon that dies ends every wait.

_MAX_TRIES = 10  # The question itself may be what ends the daemon.
_LAPSING = ("register_agents", "register_entry", "embody")  # The daemon may remember them, gone.


def checked(reply: Wire) -> Wire:
    if reply.HasField("failure"):
        raise error_from(reply.failure)
    return reply


@dataclass(frozen=True)
class Office:
    """One of the platform's agents, as `asker` talks to it. By default that is the operator."""

    post: Post
    name: str
    asker: Seat | None = None

    def request(self, **action: Any) -> Wire:
        return Exchange(self, "request", action).next()

    def query(self, **action: Any) -> Wire:
        return Exchange(self, "query-ref", action).next()

    def search(self, action: str, like: dict[str, Any], found: str) -> Iterator[Wire]:
        """Asks for each page when the one before is used up."""
        page = b""
        while True:
            answer = getattr(self.query(**{action: {"like": like, "page": page}}), found)
            yield from getattr(answer, found)
            if not (page := answer.next_page):
                return


def _needs_id(office: Office, action: str) -> bool:
    """The others change nothing, or only what the ledger puts back before they are sent again."""
    if action in ("modify_entry", "deregister_entry"):
        return not office.asker
    return action not in ("check_scenario", "deregister_agents", "modify_agent")


class Exchange:
    """A question and its answers. Those that come after it is forgotten are dropped.

    Until its last answer, it is asked again whenever the link has broken.
    """

    def __init__(
        self, office: Office, act: str, action: dict[str, Any], answers: Mailbox | None = None
    ) -> None:
        self._action = next(iter(action))
        try:
            self._request = Request(**action)
        except ValueError as error:
            raise Invalid(f"cannot {self._action.replace('_', ' ')}: {error}") from None
        if act == "request" and _needs_id(office, self._action):
            self._request.id = os.urandom(16)
        content = self._request.SerializeToString()
        post = office.post
        self.office = office
        self.answers = answers or Mailbox(post.link)
        self._act, self._parameters = act, post.new_exchange(act)
        self._sender = office.asker.name if office.asker else ""
        self._agreed = self._over = False
        self._tries = 1
        post.link.await_room()
        with post.lock:
            if office.asker:
                office.asker.mailbox.check()
            self._asked_at = time.monotonic()
            self._say(act, content)
            post.exchanges[self._parameters["conversation_id"]] = self
            post.ledger.note_asked(self._sender, office.name, self._request)

    def _say(self, act: str, content: bytes) -> None:
        office = self.office
        office.post.link.send(pack(self._sender, office.name, act, content, self._parameters))

    def cancel(self) -> None:
        self._over = True
        self._say("cancel", b"")

    def hear(self, answer: Wire) -> None:
        act, post, request = ACTS.get(answer.performative), self.office.post, self._request
        if self._act == "subscribe":
            self._over |= act not in ("agree", "inform")
        elif act == "agree" and self._agreed:
            return
        else:
            self._over |= act != "agree"
            if act in ("agree", "inform"):
                post.ledger.note_granted(self._sender, self.office.name, request, answer.content)
            if act == "inform" and request.waited_ms and self._action in _LAPSING:
                send_ledger(post)
        self._agreed |= act == "agree"
        self.answers.put(answer)

    def awaits_transient_world(self) -> bool:
        return not self._over and bool(self._request.create_world.transient)

    def renew(self) -> None:
        if self._over or self.answers.end:
            return
        self._tries += not self._agreed
        if why := self._obstacle():
            self._over = True
            self.answers.close(why)
            return
        if not self._agreed:
            waited_ms = 1 + int(1000 * (time.monotonic() - self._asked_at))
            self._request.waited_ms = min(waited_ms, (1 << 32) - 1)
        self._say(self._act, self._request.SerializeToString())

    def _obstacle(self) -> Error | None:
        if self._tries > _MAX_TRIES:
            return Unavailable(
                f"the link broke {_MAX_TRIES} times before the answer came; look whether the "
                "request was carried out"
            )
        if self._action == "steer":  # An order that a later one has replaced must not come back.
            body = self.office.post.ledger.body(self._sender, self.office.name)
            return None if body and body.order == self._request.id else broken_off()
        return None

    def next_or_failure(self, deadline: Deadline = FOREVER, awaited: str = "answer") -> Wire:
        return Reply.FromString(self.answers.take(deadline, awaited).content)

    def next(self, deadline: Deadline = FOREVER, awaited: str = "answer") -> Wire:
        return checked(self.next_or_failure(deadline, awaited))


class Subscription(ABC, Generic[T]):
    """News, as it comes. Iterate over it, and cancel it or use it in a `with` block."""

    @abstractmethod
    def receive(self, timeout: float | None = None) -> T:
        """The next piece of news."""

    @abstractmethod
    def cancel(self) -> None:
        """Ends it, also for a thread that is waiting in it."""

    def __iter__(self) -> Iterator[T]:
        with suppress(Closed):
            while True:
                yield self.receive()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(Closed, NotFound, Unavailable):  # It is over anyway.
            self.cancel()


class News(Subscription[T]):
    """A subscription to one of the platform's agents.

    If it has to be renewed, `gap` makes news of the daemon's agreement to that.
    """

    def __init__(
        self,
        office: Office,
        action: dict[str, Any],
        convert: Callable[[Wire], T],
        answers: Mailbox | None = None,
        gap: Callable[[Wire], T] | None = None,
    ) -> None:
        self._converters = {"inform": convert, "agree": gap}
        self._exchange = Exchange(office, "subscribe", action, answers)
        self._agreement = self._exchange.next()

    def receive(self, timeout: float | None = None) -> T:
        deadline = Deadline(timeout)
        try:
            while True:
                news = self._exchange.answers.take(deadline, "news")
                reply = checked(Reply.FromString(news.content))
                if convert := self._converters.get(ACTS[news.performative]):
                    return convert(reply)
        except Timeout:
            raise
        except Error as error:
            with self._exchange.office.post.lock:
                if isinstance(error, Failed) and not self._exchange.answers.end:
                    self._exchange.cancel()  # After a loss, the daemon still has it.
                self._exchange.answers.close(error)
            raise

    def cancel(self) -> None:
        exchange = self._exchange
        with exchange.office.post.lock:
            if not exchange.answers.end:
                exchange.answers.close(Closed("the subscription was cancelled"))
                exchange.cancel()
