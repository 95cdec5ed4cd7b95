"""A world's positions, as they go out on the daemon's stream."""

import threading
import weakref
from collections import deque
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import zmq
from numpy.typing import NDArray

from . import _schema
from ._dial import locate_stream, open_line
from ._errors import Closed, Error, Invalid, Refused, Unavailable, error_from
from ._exchange import Office, Subscription
from ._mailbox import Deadline
from ._post import Post

_WAITING_FRAMES = 8  # A frame of a million people is 12 MB.
_LOOK_AROUND_S = 0.1  # How soon a wait notices a cancellation, or the connection's end.
_SILENCE_S = 10.0


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """Everyone on one floor or stair, at one moment."""

    time_s: float
    floor: str
    ids: NDArray[np.uint32]
    """Rising."""
    positions: NDArray[np.float64]
    """A row of x and y for each id, in the plan's metres."""


def _frame_from(wire: _schema.Wire) -> Frame:
    ids = np.frombuffer(wire.id, "<u4").astype(np.uint32)
    positions = np.empty((len(ids), 2))
    for axis, (offsets, origin) in enumerate([(wire.x, wire.origin_x), (wire.y, wire.origin_y)]):
        np.add(np.frombuffer(offsets, "<f4"), origin, out=positions[:, axis], dtype=np.float64)
    return Frame(round(wire.time_s, 6), wire.floor, ids, positions)


class Frames(Subscription[Frame]):
    def __init__(self, post: Post, watch: _schema.Wire) -> None:
        topic = watch.SerializeToString()
        if len(topic) > 255:
            raise Invalid("no world or floor has so long a name")
        self._post, self._topic = post, bytes([len(topic)]) + topic
        self._serial = 0
        self._cancelled = False
        self._parts: deque[bytes] = deque()  # The floors of a message that are yet to be taken.
        self._turn = threading.Lock()  # A socket is for one thread at a time.
        self._patience_s = _SILENCE_S
        while True:
            self._returns = post.link.returns
            try:
                self._subscribe()
                break
            except (Unavailable, Refused):
                if not self._has_come_back():
                    raise
        # Once it is here, the daemon has the subscription and nothing that follows is missed.
        self._first = [self._next(Deadline(None))]

    def receive(self, timeout: float | None = None) -> Frame:
        if self._first and not self._cancelled:
            return self._first.pop()
        return self._next(Deadline(timeout))

    def cancel(self) -> None:
        self._cancelled = True
        with self._turn:
            self._close()

    def _subscribe(self) -> None:
        link = self._post.link
        told = Office(self._post, "ams").query(platform={}).platform.stream_endpoint
        returns = link.returns
        options: dict[int, int | bytes] = {zmq.RCVHWM: _WAITING_FRAMES, zmq.SUBSCRIBE: self._topic}
        self._line = open_line(zmq.SUB, locate_stream(link.endpoint, told), link.keys, options)
        self._close = weakref.finalize(self, self._line.close)
        self._close.atexit = False  # Another thread may still be using it then.
        if returns != self._returns:  # It may be another daemon, with its own count.
            self._serial = 0
        self._returns, self._silent_s = returns, 0.0

    def _mend(self) -> None:
        """The daemon repeats itself every second, so silence means that the stream's own link has
        broken, or else that a frame takes very long to cross it."""
        link = self._post.link
        silent = self._silent_s >= self._patience_s
        if not link.away and (silent or link.returns != self._returns):
            self._patience_s *= 2 if silent else 1
            close_old = self._close
            with suppress(Unavailable, Refused):  # The bus will tell what has become of the daemon.
                self._subscribe()
                close_old()

    def _has_come_back(self) -> bool:
        """Whether the bus has broken too, as at a restart. If so, it waits for its return."""
        if not self._post.link.would_return:
            return False
        Office(self._post, "ams").query(platform={})
        return self._post.link.returns != self._returns

    def _judge(self, end: Error) -> None:
        """Returns if it was the daemon's end, and another has taken its place."""
        if not (isinstance(end, Unavailable) and self._has_come_back()):
            raise end

    def _next(self, deadline: Deadline) -> Frame:
        while True:
            with self._turn:
                if self._cancelled:
                    raise Closed("the subscription was cancelled")
                self._post.link.check()
                if not self._parts:
                    self._mend()
                    wait_s = max(0, min(deadline.left(), _LOOK_AROUND_S))
                    self._silent_s += wait_s
                    if self._line.socket.poll(int(1000 * wait_s)):
                        self._parts += self._line.socket.recv_multipart()[1:]
                        self._silent_s = 0
                if self._parts:
                    wire = _schema.Frame.FromString(self._parts.popleft())
                    if wire.HasField("end"):
                        self._judge(error_from(wire.end))
                    elif wire.serial > self._serial:  # The latest frame is repeated.
                        self._serial = wire.serial
                        return _frame_from(wire)
                    continue
            deadline.check("frame")
