"""The thread that owns a connection's socket, so that any other thread may use the connection."""

import copy
import os
import threading
import time
from collections import deque
from typing import Protocol

import zmq

from ._dial import Line, redial
from ._errors import Closed, Error, Failed, Invalid, Unavailable
from ._schema import Envelope, Wire

_VERSION = 1
_HEADER: bytes = Envelope(version=_VERSION).SerializeToString()
USUAL_MESSAGE_LIMIT = 128 << 20
_BATCH_BYTES = 64 << 10
_WAITING_BYTES = 1 << 20  # Beyond this, senders wait for the daemon.
_BEAT_S = 1.0
_BEATS_TO_PROBE, _BEATS_TO_GIVE_UP = 2, 10


def limit_named(size: int) -> str:
    return f"the limit of {size >> 20} MiB in a message (musterd's limits.message_mib)"


class Broken(Unavailable):
    """Ends the present line, though another may take its place."""


class Listener(Protocol):
    """The link's thread calls these with the lock held, so they must not wait."""

    def on_message(self, message: Wire) -> None: ...
    def may_return(self) -> bool: ...
    def on_break(self) -> None: ...
    def on_return(self) -> None: ...
    def on_end(self, why: Error) -> None: ...


class _Silence:
    """Counts beats and not seconds, so that a process that was stopped does not blame the daemon.

    ZeroMQ's heartbeats would do, but they can abort a daemon on libzmq 4.3.4.
    """

    def __init__(self) -> None:
        self.beats = 0
        self._due = 0.0

    def beat(self) -> bool:
        if (now := time.monotonic()) < self._due:
            return False
        self._due = now + _BEAT_S
        self.beats += 1
        return True


class Link:
    """Sends at once; what piles up meanwhile shares an envelope.

    `lock` guards all of a connection's state. `probe` is a question for a daemon that has been
    silent. A link that breaks is dialled again for `patience_s`.
    """

    def __init__(self, line: Line, probe: Wire, listener: Listener, patience_s: float) -> None:
        self.lock = threading.RLock()
        self.end: Error | None = None
        self.endpoint, self.keys = line.endpoint, line.keys
        self.message_limit = USUAL_MESSAGE_LIMIT  # Until the daemon has told its own.
        self.away = False
        self.returns = 0
        self._line, self._probe, self._listener = line, probe, listener
        # An abstract socket is a private daemon's, and after its death anyone could take the name.
        self._patience_s = 0 if line.endpoint.startswith("ipc://@") else patience_s
        self._session: bytes = Envelope(session=os.urandom(16)).SerializeToString()
        self._leaving = threading.Event()
        self._room = threading.Condition(self.lock)
        self._outgoing: deque[bytes] = deque()  # Envelopes, which merge when they are joined.
        self._outgoing_bytes = 0
        self._taken: list[int] = []
        self._bell = os.eventfd(0, os.EFD_CLOEXEC | os.EFD_NONBLOCK)
        self._rung = False
        self._process = os.getpid()
        self._thread = threading.Thread(target=self._serve, name="muster", daemon=True)

    def start(self) -> None:
        if self._patience_s:
            self._queue(self._session)
        self._thread.start()

    @property
    def inherited(self) -> bool:
        return self._process != os.getpid()

    @property
    def would_return(self) -> bool:
        with self.lock:
            may_return = self._listener.may_return()
        return may_return and bool(self._patience_s) and not self._leaving.is_set()

    def begin_leaving(self) -> None:
        """From here on, a broken link is the end."""
        self._leaving.set()

    def check(self) -> None:
        if self.end:
            raise copy.copy(self.end)

    def await_room(self) -> None:
        if self.inherited:
            raise Closed("a connection does not survive fork(); connect again in this process")
        with self.lock:
            while (self.away or self._outgoing_bytes > _WAITING_BYTES) and not self.end:
                self._room.wait()
            self.check()

    def send(self, message: Wire) -> None:
        """Never waits. Callers that may wait call `await_room` first."""
        self._queue(Envelope(messages=[message]).SerializeToString())

    def acknowledge(self, message: Wire) -> None:
        """The application has the message. The caller holds the lock."""
        if message.serial:
            self._taken.append(message.serial)
            self._ring()

    def give_back(self, message: Wire, reason: str) -> None:
        returned = {"serial": message.serial, "reason": reason}
        self._queue(Envelope(undelivered=[returned]).SerializeToString())

    def stop(self, why: Error) -> None:
        with self.lock:
            if not self.end:
                self._ring()
                self._leaving.set()
                self.end = why
                self._room.notify_all()
                self._listener.on_end(why)

    def close(self) -> None:
        self.stop(Closed("the connection is closed"))
        self._thread.join()

    def _queue(self, packed: bytes) -> None:
        if len(packed) > self.message_limit:
            raise Invalid(
                f"the message has {len(packed)} bytes, over {limit_named(self.message_limit)}; "
                "send it in parts"
            )
        with self.lock:
            self._outgoing.append(packed)
            self._outgoing_bytes += len(packed)
            self._ring()

    def _ring(self) -> None:
        if not self._rung and not self.end:
            os.eventfd_write(self._bell, 1)
            self._rung = True

    def _next_envelope(self) -> bytes:
        parts, size = [_HEADER], 0
        with self.lock:
            if self._taken:  # First and alone, or a deregistration could count these as lost.
                taken, self._taken = self._taken, []
                return _HEADER + bytes(Envelope(taken=taken).SerializeToString())
            while self._outgoing and (not size or size + len(self._outgoing[0]) <= _BATCH_BYTES):
                parts.append(self._outgoing.popleft())
                size += len(parts[-1])
            self._outgoing_bytes -= size
            self._room.notify_all()
        return b"".join(parts) if size else b""

    def _flush(self, envelope: bytes) -> bytes:
        """Returns the envelope for which the socket had no room, if any."""
        while envelope := envelope or self._next_envelope():
            try:
                self._line.socket.send(envelope, zmq.DONTWAIT)
            except zmq.Again:
                break
            envelope = b""
        return envelope

    def _receive(self) -> None:
        envelope = Envelope.FromString(self._line.socket.recv(zmq.DONTWAIT))
        if envelope.version != _VERSION:
            raise Failed(
                f"the daemon speaks protocol {envelope.version}, and this release speaks {_VERSION}"
            )
        with self.lock:
            for message in envelope.messages:
                if not self.end:
                    self._listener.on_message(message)

    def _pump(self) -> None:
        bus, monitor = self._line.socket, self._line.monitor
        poller = zmq.Poller()
        for source in (bus, monitor, self._bell):
            poller.register(source, zmq.POLLIN)
        unsent, silence = b"", _Silence()
        while not self.end:
            ready = dict(poller.poll(int(1000 * _BEAT_S)))
            if self._bell in ready:
                with self.lock:
                    os.eventfd_read(self._bell)
                    self._rung = False
            if ready.get(bus, 0) & zmq.POLLIN:
                silence.beats = 0
                self._receive()
            elif silence.beat() and silence.beats == _BEATS_TO_PROBE:
                self.send(self._probe)
            elif monitor in ready or silence.beats >= _BEATS_TO_GIVE_UP:
                raise Broken(
                    f"lost the daemon at {self.endpoint}: it has ended, or no longer answers"
                )
            unsent = self._flush(unsent)
            poller.modify(bus, zmq.POLLIN | zmq.POLLOUT if unsent else zmq.POLLIN)

    def _come_back(self, why: Broken) -> None:
        with self.lock:
            if not self.would_return:
                raise Unavailable(str(why))
            self.away = True
            self._listener.on_break()
        self._line.close()
        self._line = redial(self._line, self._patience_s, self._leaving)
        with self.lock:  # What has piled up is either sent anew, or told of as lost.
            self._outgoing.clear()
            self._taken.clear()
            self._outgoing_bytes = 0
            self._queue(self._session)
            self.away = False
            self.returns += 1
            self._listener.on_return()
            self._room.notify_all()

    def _serve(self) -> None:
        try:
            while not self.end:
                try:
                    self._pump()
                except Broken as why:
                    self._come_back(why)
        except Error as error:
            self.stop(error)
        except Exception as error:  # Whatever it is, nobody may be left waiting.
            self.stop(Failed(f"cannot talk to the daemon: {error!r}"))
        with self.lock:
            os.close(self._bell)
        self._line.close()
