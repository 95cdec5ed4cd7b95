"""A world's positions, as they go out on the daemon's stream."""

import threading
import weakref
from collections import deque
from dataclasses import dataclass

import numpy as np
import zmq
from numpy.typing import NDArray

from . import _schema
from ._dial import locate_stream, open_line
from ._errors import Closed, Invalid, error_from
from ._exchange import Office, Subscription
from ._mailbox import Deadline
from ._post import Post

_WAITING_FRAMES = 8  # A frame of a million people is 12 MB.
_LOOK_AROUND_S = 0.1  # How soon a wait notices a cancellation, or the connection's end.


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
    positions = np.column_stack([np.frombuffer(axis, "<f4") for axis in (wire.x, wire.y)])
    origin = np.array([wire.origin_x, wire.origin_y])
    ids = np.frombuffer(wire.id, "<u4").astype(np.uint32)
    return Frame(round(wire.time_s, 6), wire.floor, ids, positions + origin)


class Frames(Subscription[Frame]):
    def __init__(self, post: Post, watch: _schema.Wire) -> None:
        topic = watch.SerializeToString()
        if len(topic) > 255:
            raise Invalid("no world or floor has so long a name")
        told = Office(post, "ams").query(platform={}).platform.stream_endpoint
        endpoint = locate_stream(post.link.endpoint, told)
        self._link = post.link
        self._serial = 0
        self._cancelled = False
        self._parts: deque[bytes] = deque()  # The floors of a message that are yet to be taken.
        self._turn = threading.Lock()  # A socket is for one thread at a time.
        wanted = bytes([len(topic)]) + topic
        line = open_line(
            zmq.SUB, endpoint, post.link.keys, {zmq.RCVHWM: _WAITING_FRAMES, zmq.SUBSCRIBE: wanted}
        )
        self._socket = line.socket
        self._close = weakref.finalize(self, line.close)
        self._close.atexit = False  # Another thread may still be using it then.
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

    def _next(self, deadline: Deadline) -> Frame:
        while True:
            with self._turn:
                if self._cancelled:
                    raise Closed("the subscription was cancelled")
                self._link.check()
                wait_ms = int(1000 * max(0, min(deadline.left(), _LOOK_AROUND_S)))
                if not self._parts and self._socket.poll(wait_ms):
                    self._parts += self._socket.recv_multipart()[1:]
                if self._parts:
                    wire = _schema.Frame.FromString(self._parts.popleft())
                    if wire.HasField("end"):
                        raise error_from(wire.end)
                    if wire.serial > self._serial:  # The latest frame is repeated.
                        self._serial = wire.serial
                        return _frame_from(wire)
                    continue
            deadline.check("frame")
