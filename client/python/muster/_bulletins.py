"""Arrivals, congestion and stalls, as they happen."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, get_args

from ._errors import Failed, Invalid
from ._exchange import News, Office
from ._link import Link
from ._mailbox import Deadline, Filter, Mailbox
from ._results import Summary, seconds, summary_from
from ._schema import Reply, Wire

Topic: TypeAlias = Literal["arrivals", "congestion", "stalls"]

_TOPICS = get_args(Topic)
_MAX_KEPT_BYTES = 64 << 20
_LETTER_BYTES = 1 << 10  # About what a message takes beside its content.
_FELL_BEHIND = (
    "the subscription has lost news, since too much was left unread; "
    "subscribe again, and take its news sooner"
)


@dataclass(frozen=True, slots=True)
class Arrival:
    id: int
    time_s: float
    site: str
    """The exit or place; "" at a point."""


@dataclass(frozen=True, slots=True)
class DenseArea:
    """Connected ground on which the density has been above 4 persons per m² for 3 s."""

    floor: str
    x: float
    y: float
    per_m2: float
    """At x and y, where it is densest."""
    area_m2: float


@dataclass(frozen=True, slots=True)
class Congestion:
    """With neither queues nor dense areas, it says that the last have cleared."""

    queues: Mapping[str, int]
    """Of the sites that have one."""
    dense_areas: tuple[DenseArea, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Bulletin:
    """What has happened since the last one."""

    tick: int
    time_s: float
    arrivals: tuple[Arrival, ...]
    congestion: Congestion | None
    stall: Summary | None
    """It lists at most 16,384 of the stuck."""
    follows_gap: bool = False
    """It is empty, and says that a broken link may have lost those before it."""


def _congestion_from(wire: Wire) -> Congestion:
    dense_areas = (
        DenseArea(at.floor, at.x, at.y, at.per_m2, at.area_m2) for at in wire.dense_areas
    )
    return Congestion({queue.site: queue.people for queue in wire.queues}, tuple(dense_areas))


class _Tray(Mailbox):
    """Once it has overflowed, it holds a failure behind the news that it kept."""

    __slots__ = ("_bytes", "_overflowed")

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._bytes, self._overflowed = 0, False

    def put(self, message: Wire) -> None:
        if self._overflowed:
            return
        if self._bytes > _MAX_KEPT_BYTES:
            self._overflowed = True
            failure = {"code": "FAILED", "message": _FELL_BEHIND}
            message.content = Reply(failure=failure).SerializeToString()
        self._bytes += _LETTER_BYTES + len(message.content)
        super().put(message)

    def take(self, deadline: Deadline, awaited: str, wanted: Filter | None = None) -> Wire:
        with self._link.lock:
            message = super().take(deadline, awaited, wanted)
            self._bytes -= _LETTER_BYTES + len(message.content)
            return message


class Bulletins(News[Bulletin]):
    def __init__(self, world: Office, topics: Iterable[Topic]) -> None:
        asked = dict.fromkeys(topics or _TOPICS, True)
        for topic in asked.keys() - _TOPICS:
            raise Invalid(f"there is no topic {topic!r}; choose from {', '.join(_TOPICS)}")
        super().__init__(world, {"bulletins": asked}, self._read, _Tray(world.post.link), self._gap)
        self._serial = self._agreement.bulletin.serial

    def _gap(self, agreement: Wire) -> Bulletin:
        self._serial = agreement.bulletin.serial - 1
        return replace(self._read(agreement), follows_gap=True)

    def _read(self, reply: Wire) -> Bulletin:
        wire = reply.bulletin
        self._serial += 1
        if wire.serial != self._serial:
            raise Failed(_FELL_BEHIND)
        return Bulletin(
            tick=reply.tick,
            time_s=seconds(wire.time_s),
            arrivals=tuple(Arrival(one.id, seconds(one.time_s), one.site) for one in wire.arrivals),
            congestion=_congestion_from(wire.congestion) if wire.HasField("congestion") else None,
            stall=summary_from(wire.stall) if wire.HasField("stall") else None,
        )
