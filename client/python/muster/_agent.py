"""An agent that lives in this process."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Concatenate, Literal, ParamSpec, Self, TypeVar, Unpack

from . import _ams, _seats
from ._ams import State, Transition
from ._body import Body, Vector, pack_vector
from ._contract_net import Call
from ._directory import Directory
from ._errors import Closed, Error, NotFound, log, number_of
from ._exchange import Office, Subscription
from ._initiator import USUAL_TIMEOUT_S, Asking, Conversation, Informs, continuing, opening
from ._mailbox import Deadline, Filter
from ._message import (
    ACT_NUMBERS,
    Content,
    Message,
    Parameters,
    Performative,
    Template,
    Who,
    Wording,
    name_of,
    pack,
    texts,
    unpack,
)
from ._post import Post, Seat
from ._responder import Commitment
from ._voice import answer, say, say_with_receipt
from ._world import world_name

P = ParamSpec("P")
T = TypeVar("T")


def _filter_for(post: Post, template: Template) -> Filter | None:
    wanted: dict[str, Any] = dict(template)
    if unknown := wanted.keys() - Template.__optional_keys__:
        raise TypeError(f"a template has no parameter {unknown.pop()!r}")
    if not wanted:
        return None
    words = texts(wanted.pop("performative", ACT_NUMBERS))
    acts = {number_of(word, ACT_NUMBERS, "a performative") for word in words}
    sender = post.full_name(name_of(wanted.pop("sender"))) if "sender" in wanted else None
    return lambda message: (
        message.performative in acts
        and sender in (None, message.sender.name)
        and all(getattr(message, key) == value for key, value in wanted.items())
    )


class Agent:
    """Comes from `Platform.agent`. Any thread may use it. A `with` block closes it."""

    __slots__ = ("_seat",)

    def __init__(self, seat: Seat) -> None:
        self._seat = seat

    def __repr__(self) -> str:
        return f"<Agent {self.name!r}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Agent) and other._seat is self._seat

    def __hash__(self) -> int:
        return hash(self._seat)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def name(self) -> str:
        """In full: "local@platform"."""
        return self._seat.name

    @property
    def df(self) -> Directory:
        return Directory(self._office("df"))

    def _office(self, name: str) -> Office:
        return Office(self._seat.post, name, self._seat)

    # Mail

    def send(
        self,
        to: Who | Iterable[Who],
        performative: Performative,
        content: Content = "",
        *,
        receipt: bool = False,
        **parameters: Unpack[Parameters],
    ) -> None:
        """Returns at once; if it cannot be delivered, a message with an `error` comes back.

        With `receipt`, waits until each receiver's mailbox has it, and raises that error instead.
        """
        message = pack(self.name, to, performative, content, parameters)
        (say_with_receipt if receipt else say)(self._seat, message)

    def reply(
        self,
        message: Message,
        performative: Performative,
        content: Content = "",
        **parameters: Unpack[Parameters],
    ) -> None:
        """Answers the message's `reply_to`, or else its sender, in the same conversation."""
        say(self._seat, answer(self._seat, message, performative, content, parameters))

    def receive(self, timeout: float | None = None, **template: Unpack[Template]) -> Message:
        """The oldest message that matches; the others stay. Raises `Timeout` if none comes."""
        wanted = _filter_for(self._seat.post, template)
        return unpack(self._seat.mailbox.take(Deadline(timeout), "message", wanted))

    def __iter__(self) -> Iterator[Message]:
        """Every message, until the agent is closed or removed."""
        with suppress(Closed):
            while True:
                yield self.receive()

    # Conversations

    def request(
        self,
        to: Who,
        content: Content,
        *,
        timeout: float | None = USUAL_TIMEOUT_S,
        **wording: Unpack[Wording],
    ) -> Conversation:
        """Starts a fipa-request, whose result is due within the timeout."""
        message = opening(self._seat, to, "request", content, wording)
        return Conversation(Asking(self._seat, message, timeout))

    def query(
        self,
        to: Who,
        content: Content,
        *,
        performative: Literal["query-ref", "query-if"] = "query-ref",
        timeout: float | None = USUAL_TIMEOUT_S,
        **wording: Unpack[Wording],
    ) -> Conversation:
        """Starts a fipa-query, whose answer is due within the timeout."""
        number_of(performative, {"query-ref": 0, "query-if": 0}, "a query")
        message = opening(self._seat, to, performative, content, wording)
        return Conversation(Asking(self._seat, message, timeout))

    def subscribe(
        self,
        to: Who,
        content: Content,
        *,
        timeout: float | None = USUAL_TIMEOUT_S,
        **wording: Unpack[Wording],
    ) -> Subscription[Message]:
        """Starts a fipa-subscribe, whose first answer is due within the timeout."""
        message = opening(self._seat, to, "subscribe", content, wording)
        return Informs(Asking(self._seat, message, timeout))

    def call_for_proposals(
        self,
        to: Iterable[Who],
        content: Content,
        *,
        timeout: float = USUAL_TIMEOUT_S,
        **wording: Unpack[Wording],
    ) -> Call:
        """Starts a fipa-contract-net, whose bids are due within the timeout."""
        return Call(self._seat, to, content, timeout, wording)

    def propose(
        self,
        call: Message,
        content: Content,
        *,
        timeout: float | None = USUAL_TIMEOUT_S,
        **wording: Unpack[Wording],
    ) -> Conversation:
        """Bids for a `cfp`. The result is the `accept-proposal`; a rejection raises `Refused`.

        The decision is due within the timeout, counted from the call's deadline.
        """
        message = answer(self._seat, call, "propose", content, wording)
        if timeout is not None and call.reply_by:
            timeout += max(0, call.reply_by.timestamp() - time.time())
        return continuing(self._seat, call, message, timeout)

    def agree(self, message: Message) -> Commitment:
        """Takes on a request, a query, a subscription or an accepted proposal."""
        return Commitment(self._seat, message)

    # Life

    def embody(
        self,
        world: Who,
        at: Vector,
        *,
        radius: float | None = None,
        speed: float | None = None,
        floor: str | None = None,
    ) -> Body:
        """Gives the agent a body in the world, which shares its life cycle."""
        office = self._office(world_name(self._seat.post, world))
        office.request(
            embody={"position": pack_vector(at), "radius": radius, "speed": speed, "floor": floor}
        )
        return Body(office)

    def state(self) -> State:
        with suppress(Closed, NotFound):
            return _ams.describe(self._office("ams"), self.name).state
        return "removed"

    def change_state(self, transition: Transition) -> None:
        """The agent's own wish. Only this way can it "wait", until mail wakes it."""
        if transition == "destroy":
            self.close()
            return
        _ams.change_state(self._office("ams"), self.name, transition)
        with self._seat.post.lock:
            self._seat.note_change()

    def wait_until_active(self, timeout: float | None = None) -> None:
        """Waits until the agent is invoked, resumed or woken."""
        seat, deadline = self._seat, Deadline(timeout)
        while True:
            seen = seat.changes
            if self.state() == "active":
                return
            with seat.post.lock:
                seat.mailbox.check()
                if seat.changes == seen:
                    seat.mailbox.wait(deadline, "change of state")

    def modify(self, *, ownership: str = "", group: str = "") -> None:
        """Replaces both in the agent's description."""
        description = {"name": self.name, "ownership": ownership, "group": group}
        self._office("ams").request(modify_agent=description)

    def start(
        self, behaviour: Callable[Concatenate[Self, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> Future[T]:
        """Calls `behaviour(agent, ...)` on a thread of its own, which keeps no program alive.

        If it raises, that is logged and the agent is closed, so that nobody waits for it in vain.
        """
        outcome: Future[T] = Future()
        outcome.set_running_or_notify_cancel()

        def behave() -> None:
            try:
                outcome.set_result(behaviour(self, *args, **kwargs))
            except BaseException as error:
                try:
                    if not (isinstance(error, Error) and self._seat.mailbox.end):
                        log.exception("%s ends, because its behaviour raised", self.name)
                    self.close()
                finally:
                    outcome.set_exception(error)

        threading.Thread(target=behave, name=self.name, daemon=True).start()
        return outcome

    def close(self) -> None:
        """Deregisters it. Whoever sent mail that it has not taken gets a `failure`."""
        _seats.deregister(self._seat)
