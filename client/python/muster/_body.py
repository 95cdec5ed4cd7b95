"""An agent's body in a world."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Self, TypeAlias

from ._errors import Closed, Error, NotFound, Timeout, Unavailable
from ._exchange import FOREVER, Exchange, Office, checked
from ._mailbox import Deadline
from ._message import ACTS
from ._results import Whereabouts, whereabouts_from
from ._schema import Reply

Vector: TypeAlias = Iterable[float]  # x and y


def pack_vector(vector: Vector) -> dict[str, float]:
    x, y = vector
    return {"x": float(x), "y": float(y)}


class Trip:
    """A walk that the world has agreed to."""

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._end: Whereabouts | Error | None = None
        first = exchange.answers.take(FOREVER, "answer")
        reply = checked(Reply.FromString(first.content))
        if ACTS.get(first.performative) != "agree":
            self._end = whereabouts_from(reply)

    def result(self, timeout: float | None = None) -> Whereabouts:
        """Waits for the arrival. Raises if another order replaces this one, or the body ends."""
        if self._end is None:
            try:
                self._end = whereabouts_from(self._exchange.next(Deadline(timeout), "arrival"))
            except Timeout:
                raise
            except Error as error:
                self._end = error
        if isinstance(self._end, Error):
            raise self._end
        return self._end


class Body:
    """Comes from `Agent.embody`, and stands until it is steered. A `with` block removes it."""

    def __init__(self, world: Office) -> None:
        self._world = world

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(Closed, NotFound, Unavailable):
            self.remove()

    def walk_to(self, goal: str | Vector, *, floor: str | None = None) -> Trip:
        """Heads for a place, a point, or an exit by which the body leaves the world.

        `floor` is that of the point; by default, the one that the body is on.
        """
        order = {"goal": goal} if isinstance(goal, str) else {"point": pack_vector(goal)}
        return Trip(Exchange(self._world, "request", {"steer": {**order, "floor": floor}}))

    def set_velocity(self, velocity: Vector) -> None:
        """Keeps it up as far as walls and others allow; (0, 0) stops the body."""
        self._world.request(steer={"velocity": pack_vector(velocity)})

    def locate(self) -> Whereabouts:
        return whereabouts_from(self._world.query(locate={}))

    def remove(self) -> None:
        self._world.request(disembody={})
