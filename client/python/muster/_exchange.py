"""Questions to the AMS, the DF and worlds, which answer in the platform's ontology."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from ._errors import Closed, Error, Failed, Invalid, NotFound, Timeout, Unavailable, error_from
from ._mailbox import Deadline, Mailbox
from ._message import pack
from ._post import Post, Seat
from ._schema import Reply, Request, Wire

T = TypeVar("T")

FOREVER = Deadline(None)  # A daemon that dies ends every wait.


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


class Exchange:
    """A question and its answers. Those that come after it is forgotten are dropped."""

    def __init__(
        self, office: Office, act: str, action: dict[str, Any], answers: Mailbox | None = None
    ) -> None:
        try:
            content = Request(**action).SerializeToString()
        except ValueError as error:
            raise Invalid(f"cannot {next(iter(action)).replace('_', ' ')}: {error}") from None
        post = office.post
        self.office = office
        self.answers = answers or Mailbox(post.link)
        self._parameters = post.new_exchange(act)
        post.link.await_room()
        with post.lock:
            if office.asker:
                office.asker.mailbox.check()
            post.exchanges[self._parameters["conversation_id"]] = self.answers
            self.say(act, content)

    def say(self, act: str, content: bytes = b"") -> None:
        office = self.office
        sender = office.asker.name if office.asker else ""
        office.post.link.send(pack(sender, office.name, act, content, self._parameters))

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
    """A subscription to one of the platform's agents."""

    def __init__(
        self,
        office: Office,
        action: dict[str, Any],
        convert: Callable[[Wire], T],
        answers: Mailbox | None = None,
    ) -> None:
        self._convert = convert
        self._exchange = Exchange(office, "subscribe", action, answers)
        self._agreement = self._exchange.next()

    def receive(self, timeout: float | None = None) -> T:
        deadline = Deadline(timeout)
        try:
            return self._convert(self._exchange.next(deadline, "news"))
        except Timeout:
            raise
        except Error as error:
            with self._exchange.office.post.lock:
                if isinstance(error, Failed) and not self._exchange.answers.end:
                    self._exchange.say("cancel")  # After a loss, the daemon still has it.
                self._exchange.answers.close(error)
            raise

    def cancel(self) -> None:
        exchange = self._exchange
        with exchange.office.post.lock:
            if not exchange.answers.end:
                exchange.answers.close(Closed("the subscription was cancelled"))
                exchange.say("cancel")
