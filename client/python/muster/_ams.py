"""What the AMS knows of agents: their descriptions, their states and their mail."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal, TypeAlias

from ._errors import number_of
from ._exchange import News, Office, Subscription
from ._link import Link
from ._mailbox import Mailbox
from ._message import AgentId, Message, time_from, unpack
from ._schema import Reply, Wire, words

State: TypeAlias = Literal["initiated", "active", "suspended", "waiting", "removed"]
Transition: TypeAlias = Literal["invoke", "suspend", "resume", "wait", "wake", "destroy"]

_STATES = words("LifeState")
_STATE_NUMBERS = {word: number for number, word in _STATES.items()}
_TRANSITION_NUMBERS = {word: number for number, word in words("Transition").items()}
_UNREAD_SNIFFS = 10_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Description:
    name: AgentId
    state: State
    ownership: str
    group: str
    container: str
    kind: str
    """One of "client", "foreign", "world" and "service", or a batched agent's kind."""


@dataclass(frozen=True, slots=True)
class Sniffed:
    message: Message | None
    """None if this only says how many were missed; with 0, that a broken link lost some."""
    time: datetime
    missed: int
    """How many were left out before this one, since the reader fell behind."""


def state_number(state: State) -> int:
    return number_of(state, _STATE_NUMBERS, "a state")


def description_from(wire: Wire) -> Description:
    return Description(
        name=AgentId(wire.name, addresses=wire.addresses),
        state=_STATES[wire.state],
        ownership=wire.ownership,
        group=wire.group,
        container=wire.container,
        kind=wire.kind,
    )


def describe(ams: Office, name: str) -> Description:
    return description_from(ams.query(describe_agent={"name": name}).agent)


def change_state(ams: Office, target: str, transition: Transition) -> int:
    number = number_of(transition, _TRANSITION_NUMBERS, "a transition")
    reply = ams.request(change_state={"target": target, "transition": number})
    return int(reply.state_changed.changed)


class _SniffBox(Mailbox):
    """The link reads all that comes, so the daemon cannot tell that this reader is behind."""

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._missed = 0

    def put(self, message: Wire) -> None:
        full = len(self.letters) >= _UNREAD_SNIFFS
        reply = Reply.FromString(message.content) if full or self._missed else None
        if reply is not None and reply.HasField("sniffed"):
            if full:
                self._missed += reply.sniffed.HasField("message") + reply.sniffed.missed
                return
            reply.sniffed.missed += self._missed
            message.content, self._missed = reply.SerializeToString(), 0
        super().put(message)


def _sniffed_from(reply: Wire) -> Sniffed:
    wire = reply.sniffed
    message = unpack(wire.message) if wire.HasField("message") else None
    return Sniffed(message, time_from(wire.time_ms), wire.missed)


def _gap(_: Wire) -> Sniffed:
    return Sniffed(None, datetime.now(UTC), 0)


def sniff(ams: Office, names: list[str]) -> Subscription[Sniffed]:
    return News(ams, {"sniff": {"agents": names}}, _sniffed_from, _SniffBox(ams.post.link), _gap)
